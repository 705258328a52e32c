//! Compiles GLSL by running glslang, the reference compiler.

use std::ffi::OsString;
use std::fs::{self, File};
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, bail, ensure};

use crate::files::{folder_of, input_name};

const PROGRAM: &str = "glslangValidator";

#[derive(Clone, Default, clap::Args)]
pub struct Preprocessor {
    /// Define a macro in GLSL input
    #[arg(short = 'D', value_name = "NAME[=VALUE]")]
    defines: Vec<String>,
    /// Search this folder for the files that GLSL input includes
    #[arg(short = 'I', value_name = "DIR")]
    includes: Vec<PathBuf>,
}

impl Preprocessor {
    pub fn is_used(&self) -> bool {
        !self.defines.is_empty() || !self.includes.is_empty()
    }
}

/// `source` is the contents of `path`, and `stage` is glslang's name for its stage.
pub fn compile(path: &Path, source: &[u8], stage: &str, preprocessor: &Preprocessor) -> Result<Vec<u32>> {
    let name = input_name(path);
    // glslang reads only UTF-8. Other bytes can stand only in comments, so it does not matter what becomes of them.
    let (text, ..) = encoding_rs::UTF_8.decode(source);
    let _deferred = crate::interrupts::defer();
    let folder = tempfile::tempdir().context("cannot make a temporary folder")?;
    let (input, output) = (folder.path().join("in"), folder.path().join("out.spv"));
    fs::write(&input, text.replace("\r\n", "\n")).context("cannot write a temporary file")?;

    // The other stages need SPIR-V 1.4.
    let is_classic = ["vert", "tesc", "tese", "geom", "frag", "comp"].contains(&stage);
    let mut command = Command::new(PROGRAM);
    command.args(["-V", "--target-env", if is_classic { "vulkan1.1" } else { "vulkan1.2" }, "--stdin", "-S", stage]);
    command.args(preprocessor.defines.iter().map(|define| format!("-D{define}")));
    for folder in [folder_of(path)].into_iter().chain(preprocessor.includes.iter().map(PathBuf::as_path)) {
        let folder = std::path::absolute(folder).with_context(|| format!("{name}: cannot search {folder:?}"))?;
        let mut flag = OsString::from("-I");
        flag.push(folder);
        command.arg(flag);
    }
    // With `--stdin`, glslang searches its working folder before all others.
    let empty = folder.path().join("empty");
    fs::create_dir(&empty).context("cannot make a temporary folder")?;
    command.current_dir(empty);
    let done = match command.arg("-o").arg(&output).stdin(File::open(&input)?).output() {
        Err(error) if error.kind() == ErrorKind::NotFound => bail!(
            "{name}: GLSL is compiled by {PROGRAM}, which is not on PATH. Install the Vulkan SDK, or the package \
             glslang-tools (Debian, Ubuntu) or glslang (Homebrew, conda-forge)"
        ),
        done => done.with_context(|| format!("{name}: cannot run {PROGRAM}"))?,
    };
    ensure!(done.status.success(), "{}", diagnostics(&name, &[done.stdout, done.stderr].concat()));
    planish::words_from_bytes(&fs::read(&output)?).with_context(|| name)
}

/// glslang's messages, with the file's own name.
fn diagnostics(name: &str, output: &[u8]) -> String {
    let mut lines = vec![format!("{name}: {PROGRAM} cannot compile it")];
    for line in String::from_utf8_lossy(output).lines().filter(|line| !["", "stdin"].contains(&line.trim())) {
        lines.push(line.trim_end().replacen(" stdin:", &format!(" {name}:"), 1));
    }
    lines.join("\n")
}
