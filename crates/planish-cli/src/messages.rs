//! What the user reads: text on standard output, and errors and notices on standard error.

use std::fmt::Display;
use std::io::{self, Write};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;
use std::process::ExitCode;

use anyhow::{Context, Result, bail};
use planish::Notice;

use crate::files::input_name;
use crate::persona::is_spirv_opt;

/// Writes text to standard output, whose reader may stop early as `head` does.
pub fn print_stdout(text: &str) -> Result<ExitCode> {
    match io::stdout().write_all(text.as_bytes()) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => Err(error).context("cannot write standard output"),
        _ => Ok(ExitCode::SUCCESS),
    }
}

/// Writes whole lines to standard error at once, so that those of two threads never mix.
pub fn print_stderr(lines: &str) {
    // There is nowhere to report a failure, and it is no reason to abandon the work.
    let _ = io::stderr().write_all(lines.as_bytes());
}

pub fn error_line(error: &anyhow::Error) -> String {
    // spirv-opt starts a message about a module with a line number, which its clients parse. 0 means none.
    let line = if is_spirv_opt() && error.is::<planish::Error>() { "line 0: " } else { "" };
    format!("error: {line}{error:#}\n")
}

pub fn notice_line(input: &Path, notice: &Notice) -> String {
    warning_line(format_args!("{}: {notice}", input_name(input)))
}

pub fn warning_line(text: impl Display) -> String {
    format!("{}: {text}\n", if is_spirv_opt() { "warning: line 0" } else { "notice" })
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

/// The library catches naga's panics, and reports them as errors in the shader.
pub fn silence_naga_panics() {
    let report = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |panic| {
        let mut folders = panic.location().map_or("", |place| place.file()).split(['/', '\\']);
        if !folders.any(|folder| folder.starts_with("naga-")) {
            report(panic);
        }
    }));
}
