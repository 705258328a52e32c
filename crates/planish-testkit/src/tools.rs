//! The Khronos reference tools, run as programs from `PATH`.

use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result, bail, ensure};

use crate::{to_bytes, to_words};

/// What to say when something that the tests need is not installed.
pub(crate) const INSTALL_ADVICE: &str = "run scripts/test, which installs what the tests need";

/// Assembles SPIR-V 1.5.
pub fn assemble(text: &str) -> Result<Vec<u32>> {
    transform("spirv-as", &["--target-env", "spv1.5"], "in.spvasm", text.as_bytes())
}

/// Compiles a compute shader for Vulkan 1.2.
pub fn compile_glsl(source: &str) -> Result<Vec<u32>> {
    compile_glsl_with(source, "comp", &["--target-env", "vulkan1.2"])
}

/// Compiles a shader for the stage that glslang knows by the file extension `stage`.
pub fn compile_glsl_with(source: &str, stage: &str, flags: &[&str]) -> Result<Vec<u32>> {
    transform("glslangValidator", &[&["-V"], flags].concat(), &format!("in.{stage}"), source.as_bytes())
}

/// Builds a `.spvasm` or `.comp` file.
pub fn build(path: &Path) -> Result<Vec<u32>> {
    let text = fs::read_to_string(path)?;
    match path.extension().and_then(|extension| extension.to_str()) {
        Some("spvasm") => assemble(&text),
        Some("comp") => compile_glsl(&text),
        _ => bail!("{} is neither SPIR-V assembly nor a compute shader", path.display()),
    }
}

pub fn disassemble(module: &[u32]) -> Result<String> {
    let text = run("spirv-dis", &["-o", OUTPUT], "in.spv", &to_bytes(module))?;
    Ok(String::from_utf8_lossy(&text).into_owned())
}

/// Fails with the validator's complaint unless the module is valid for Vulkan.
pub fn validate(module: &[u32]) -> Result<()> {
    run("spirv-val", &["--target-env", "vulkan1.3"], "in.spv", &to_bytes(module)).map(drop)
}

pub fn spirv_opt(module: &[u32], flags: &[&str]) -> Result<Vec<u32>> {
    transform("spirv-opt", flags, "in.spv", &to_bytes(module))
}

const OUTPUT: &str = "out";

fn transform(tool: &str, flags: &[&str], input_name: &str, input: &[u8]) -> Result<Vec<u32>> {
    run(tool, &[flags, &["-o", OUTPUT]].concat(), input_name, input).map(|bytes| to_words(&bytes))
}

/// Runs a tool on one file in a fresh folder. Gives the file [`OUTPUT`] if `flags` name it.
fn run(tool: &str, flags: &[&str], input_name: &str, input: &[u8]) -> Result<Vec<u8>> {
    let folder = tempfile::tempdir()?;
    fs::write(folder.path().join(input_name), input)?;
    let done = Command::new(tool).args(flags).arg(input_name).current_dir(&folder).output();
    let done = done.with_context(|| format!("cannot start {tool}: {INSTALL_ADVICE}"))?;
    let messages = [done.stdout, done.stderr].concat();
    ensure!(
        done.status.success(),
        "{tool} failed ({}): {}",
        done.status,
        String::from_utf8_lossy(&messages).trim_end()
    );
    Ok(if flags.contains(&OUTPUT) { fs::read(folder.path().join(OUTPUT))? } else { Vec::new() })
}
