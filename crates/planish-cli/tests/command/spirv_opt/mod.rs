//! The command in `spirv-opt`'s place.

mod arguments;
mod changes;
mod client;

use std::env::consts::EXE_SUFFIX;
use std::fs;
use std::path::PathBuf;
use std::sync::LazyLock;

use assert_cmd::Command;
use planish_testkit::{to_bytes, to_words};

use crate::Desk;

/// A folder whose one program is ours, under the name `spirv-opt`.
static FOLDER: LazyLock<PathBuf> = LazyLock::new(|| {
    let folder = PathBuf::from(env!("CARGO_TARGET_TMPDIR")).join("drop-in");
    fs::create_dir_all(&folder).unwrap();
    // Renamed into place, because another process may be running the old one.
    let link = folder.join(std::process::id().to_string());
    fs::hard_link(env!("CARGO_BIN_EXE_planish"), &link).unwrap();
    fs::rename(&link, folder.join(format!("spirv-opt{EXE_SUFFIX}"))).unwrap();
    // A rename onto another link to the same file leaves both.
    let _ = fs::remove_file(link);
    folder
});

impl Desk {
    fn spirv_opt<S: AsRef<std::ffi::OsStr>>(&self, arguments: impl IntoIterator<Item = S>) -> Command {
        let mut command = Command::new(FOLDER.join("spirv-opt"));
        command.current_dir(&self.0).args(arguments);
        command
    }
}

/// What the flags make of a module. They must succeed in silence.
#[track_caller]
fn apply(module: &[u32], flags: &[&str]) -> Vec<u32> {
    let done = Desk::new().spirv_opt(flags).args(["-o", "-"]).write_stdin(to_bytes(module)).assert();
    to_words(&done.success().stderr("").get_output().stdout)
}

/// What is said when the flags fail on a module.
#[track_caller]
fn failure(module: &[u32], flags: &[&str]) -> String {
    let done = Desk::new().spirv_opt(flags).args(["-o", "-"]).write_stdin(to_bytes(module)).assert();
    String::from_utf8(done.code(1).stdout("").get_output().stderr.clone()).unwrap()
}
