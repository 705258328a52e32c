//! The `planish` command, run as a user runs it.

mod batch;
#[cfg(feature = "device")]
mod device;
mod explain;
mod glsl;
mod inspection;
mod languages;
#[cfg(unix)]
mod outputs;
mod run;
mod single;
mod spec;
mod spirv_opt;
mod verify;

use std::fs;
use std::path::{Path, PathBuf};

use assert_cmd::Command;
use planish::Options;

const EXAMPLE: &[u8] = include_bytes!("../../../../examples/raymarch.spv");

/// What the library makes of the example.
fn optimized(change: impl FnOnce(&mut Options)) -> Vec<u8> {
    optimized_module(EXAMPLE, change)
}

fn optimized_module(module: &[u8], change: impl FnOnce(&mut Options)) -> Vec<u8> {
    let mut options = Options::default();
    change(&mut options);
    planish::bytes_from_words(&planish::optimize(&planish::words_from_bytes(module).unwrap(), &options).unwrap().words)
}

/// The example with an opcode that no grammar has, after the header and the first instruction.
fn from_the_future() -> Vec<u8> {
    let (start, end) = EXAMPLE.split_at(7 * 4);
    [start, &[0xFF, 0x3F, 1, 0], end].concat()
}

/// A folder to work in, which starts with the example in `in.spv`.
struct Desk(tempfile::TempDir);

impl Desk {
    fn new() -> Desk {
        let desk = Desk(tempfile::tempdir().unwrap());
        desk.write("in.spv", EXAMPLE);
        desk
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn write(&self, name: &str, bytes: &[u8]) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), bytes).unwrap();
    }

    /// Compiles GLSL with line information. `name` is a stem and a stage, such as `a.comp` for `a.spv`.
    fn compile(&self, name: &str, source: &str) {
        let (stem, stage) = name.split_once('.').unwrap();
        let words = planish_testkit::compile_glsl_with(&format!("#version 460\n{source}"), stage, &["-g"]).unwrap();
        self.write(&format!("{stem}.spv"), &planish_testkit::to_bytes(&words));
    }

    fn text(&self, arguments: &str) -> String {
        String::from_utf8(self.output(arguments)).unwrap()
    }

    fn holds(&self, name: &str, bytes: &[u8]) -> bool {
        fs::read(self.path(name)).is_ok_and(|contents| contents == bytes)
    }

    /// Every file under `folder`, in order of name.
    fn files(&self, folder: &str) -> Vec<String> {
        let root = self.path(folder);
        let entries = walkdir::WalkDir::new(&root).sort_by_file_name().into_iter().map(Result::unwrap);
        let relative = |path: &Path| path.strip_prefix(&root).unwrap().to_string_lossy().replace('\\', "/");
        entries.filter(|entry| !entry.file_type().is_dir()).map(|entry| relative(entry.path())).collect()
    }

    fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_planish"));
        command.current_dir(&self.0).env("TMPDIR", self.0.path()).args(arguments.split(' '));
        command
    }

    /// Expects this exit status, and gives standard error.
    #[track_caller]
    fn run(&self, arguments: &str, status: i32) -> String {
        String::from_utf8(self.command(arguments).assert().code(status).get_output().stderr.clone()).unwrap()
    }

    /// Expects success with nothing on standard error, and gives standard output.
    #[track_caller]
    fn output(&self, arguments: &str) -> Vec<u8> {
        self.command(arguments).assert().success().stderr("").get_output().stdout.clone()
    }
}

#[track_caller]
fn assert_mentions(text: &str, parts: &[&str]) {
    for part in parts {
        assert!(text.contains(part), "no `{part}` in:\n{text}");
    }
}
