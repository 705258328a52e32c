//! Whether the program is `planish` or stands in for `spirv-opt`, and how that changes its version and usage errors.

use std::path::Path;
use std::sync::LazyLock;

use anyhow::anyhow;
use clap::error::ErrorKind;

/// Build scripts look for the name and version of SPIRV-Tools.
pub const VERSION: &str = concat!("(Planish ", env!("CARGO_PKG_VERSION"), ") in place of SPIRV-Tools v2026.4");

/// Whether the program was started through a link or copy of that name.
pub fn is_spirv_opt() -> bool {
    static ANSWER: LazyLock<bool> = LazyLock::new(|| {
        let program = std::env::args_os().next().unwrap_or_default();
        Path::new(&program).file_stem().is_some_and(|name| name.eq_ignore_ascii_case("spirv-opt"))
    });
    *ANSWER
}

/// Exits with status 2, except under the name of spirv-opt, which has only status 1.
pub fn usage_error(error: &clap::Error) -> anyhow::Error {
    if !is_spirv_opt() || !error.use_stderr() {
        error.exit();
    }
    if error.kind() == ErrorKind::MissingRequiredArgument {
        return anyhow!("-o required");
    }
    anyhow!("{}", error.to_string().trim_start_matches("error: ").trim_end())
}
