//! What the user reads: text on standard output, and errors and notices on standard error.

use std::io::{self, Write};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;
use std::process::ExitCode;

use anyhow::{Context, Result, bail};
use planish::Notice;

use crate::files::input_name;

/// Writes text to standard output, whose reader may stop early as `head` does.
pub fn show(text: &str) -> Result<ExitCode> {
    match io::stdout().write_all(text.as_bytes()) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => Err(error).context("cannot write standard output"),
        _ => Ok(ExitCode::SUCCESS),
    }
}

/// Writes whole lines to standard error at once, so that those of two threads never mix.
pub fn tell(lines: &str) {
    // There is nowhere to report a failure, and it is no reason to abandon the work.
    let _ = io::stderr().write_all(lines.as_bytes());
}

pub fn error_line(error: &anyhow::Error) -> String {
    format!("error: {error:#}\n")
}

pub fn notice_line(input: &Path, notice: &Notice) -> String {
    format!("notice: {}: {notice}\n", input_name(input))
}

/// Calls the library, naming `input` in any error. A bug that one module meets must not end a batch.
pub fn guarded<T>(input: &Path, call: impl FnOnce() -> Result<T, planish::Error>) -> Result<T> {
    match catch_unwind(AssertUnwindSafe(call)) {
        Ok(result) => result.with_context(|| input_name(input)),
        Err(_) => bail!(
            "{}: internal error; check the module with spirv-val, and report this as a bug in Planish",
            input_name(input)
        ),
    }
}
