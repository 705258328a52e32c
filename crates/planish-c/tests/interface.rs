//! The header is current, and C programs build against the installed library and run.

use std::fs;
use std::path::Path;

use anyhow::Result;
use assert_cmd::Command;
use planish::{Goal, Options, Prepared, Spec};
use planish_testkit::{compile_glsl, to_words, validate};

const SHADER: &str = "#version 450
    #extension GL_EXT_shader_explicit_arithmetic_types : require
    layout(constant_id = 0) const bool ON = true;
    layout(constant_id = 1) const int16_t BIAS = -1s;
    layout(constant_id = 2) const float GAIN = 1.0;
    layout(constant_id = 3) const uint LENGTH = 4u;
    layout(constant_id = 4) const uint UNUSED = 4u;
    layout(binding = 0) buffer Data { uint x; float y; };
    layout(binding = 1) buffer Unused { uint z; };
    shared float tile[LENGTH];
    void main() { tile[x] = y + GAIN; if (ON) y = sin(tile[0]); x += BIAS; }";

#[test]
fn the_header_is_current() -> Result<()> {
    let config = cbindgen::Config::from_file("cbindgen.toml").map_err(anyhow::Error::msg)?;
    let mut header = Vec::new();
    cbindgen::Builder::new().with_config(config).with_src("src/lib.rs").generate()?.write(&mut header);
    if std::env::var_os("BLESS").is_some_and(|value| value == "1") {
        fs::write("include/planish.h", &header)?;
    }
    let committed = fs::read_to_string("include/planish.h")?.replace("\r\n", "\n");
    assert!(committed.as_bytes() == header, "run BLESS=1 cargo test -p planish-c header");
    Ok(())
}

fn stdout(command: &mut Command) -> String {
    String::from_utf8_lossy(&command.assert().success().get_output().stdout).into_owned()
}

/// Builds a program as a user would, and gives the command that runs it in `prefix`.
fn build(prefix: &Path, source: &str, linking: &[&str]) -> Command {
    let mut pkg_config = Command::new("pkg-config");
    pkg_config.env("PKG_CONFIG_PATH", "lib/pkgconfig").current_dir(prefix);
    let flags = stdout(pkg_config.args(linking).args(["--cflags", "--libs", "planish"]));
    let strict = ["-std=c99", "-Wall", "-Wextra", "-pedantic", "-Werror", "-pthread", "-I.", "-o", "program"];
    let source = Path::new(env!("CARGO_MANIFEST_DIR")).join(source);
    stdout(Command::new("cc").current_dir(prefix).args(strict).arg(source).args(flags.split_whitespace()));
    let mut program = Command::new(prefix.join("program"));
    program.current_dir(prefix).env("LD_LIBRARY_PATH", prefix.join("lib"));
    program
}

fn run_the_example(prefix: &Path, linking: &[&str]) -> Result<()> {
    fs::copy("../../examples/raymarch.spv", prefix.join("in.spv"))?;
    stdout(build(prefix, "examples/variants.c", linking).args(["in.spv", "low.spv", "high.spv"]));
    let [input, low, high] =
        ["in.spv", "low.spv", "high.spv"].map(|name| to_words(&fs::read(prefix.join(name)).unwrap()));
    let mut options = Options::default();
    options.strip_debug = true;
    let prepared = Prepared::with_options(&input, &options)?;
    assert_eq!(low, prepared.specialize(&[Spec::new(0, 32), Spec::new(1, false)])?);
    assert!(low.len() < high.len());
    validate(&low).and(validate(&high))
}

fn make_every_call(prefix: &Path, linking: &[&str]) -> Result<()> {
    let module = compile_glsl(SHADER)?;
    let list = |words: &[u32], end: &str| words.iter().map(|word| format!("{word}{end}")).collect::<String>();
    fs::write(prefix.join("shader.h"), format!("static const uint32_t shader[] = {{{}}};\n", list(&module, "u,")))?;

    let mut options = Options::default();
    (options.goal, options.strip_debug, options.preserve_spec_constants) = (Goal::Size, true, true);
    (options.preserve_bindings, options.preserve_interface) = (true, true);
    let optimized = planish::optimize(&module, &options)?.words;
    let values = [Spec::new(0, false), Spec::new(1, -3), Spec::new(2, 0.0), Spec::new(3, 16)];
    let variant = Prepared::new(&module)?.specialize(&values)?;
    let expected = format!("{}\n{}\n{}\n", env!("CARGO_PKG_VERSION"), list(&optimized, " "), list(&variant, " "));
    assert_eq!(stdout(&mut build(prefix, "tests/calls.c", linking)), expected);
    Ok(())
}

#[test]
fn c_programs_run_with_the_shared_and_the_static_library() -> Result<()> {
    let folder = tempfile::tempdir()?;
    let prefix = folder.path();
    stdout(Command::new("../../scripts/install-c").arg("--debug").arg(prefix));
    run_the_example(prefix, &[])?;
    make_every_call(prefix, &[])?;

    // A linker takes the static library only if there is no other.
    fs::remove_file(prefix.join("lib/libplanish_c").with_extension(std::env::consts::DLL_EXTENSION))?;
    run_the_example(prefix, &["--static"])?;
    make_every_call(prefix, &["--static"])
}
