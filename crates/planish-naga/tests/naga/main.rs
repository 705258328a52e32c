//! WGSL and GLSL in, and text out, through the library.

mod browsers;
mod dawn;
mod dialect;
mod execution;
mod inputs;
mod interface;
mod ir_text;
mod layouts;
mod losses;
mod minifying;
mod overrides;
mod random;
mod reading;
mod samplers;
mod spirv;

use planish::shader::{Language, Shader, Text};
use planish::{Goal, Notice, Options};
use planish_interp::{Binding, Buffer, Checks, Program, Resources, Setup};

/// Declares `data`, which [`run`] binds.
const DATA: &str = "@group(0) @binding(0) var<storage, read_write> data: array<u32>;\n";

/// A compute shader with this body, and then these declarations.
fn kernel(body: &str, declarations: &str) -> String {
    let signature = "fn main(@builtin(local_invocation_index) id: u32, @builtin(workgroup_id) group: vec3u)";
    format!("{DATA}@compute @workgroup_size(1)\n{signature} {{\n{body}\n}}\n{declarations}")
}

fn options(change: impl FnOnce(&mut Options)) -> Options {
    let mut options = Options::default();
    change(&mut options);
    options
}

/// No passes, `-O`, and `-Os --minify`.
fn variants() -> [(Options, Text<'static>); 3] {
    [
        (options(|it| it.passes = Some(Vec::new())), Text::Wgsl),
        (Options::default(), Text::Wgsl),
        (options(|it| it.goal = Goal::Size), Text::MinifiedWgsl),
    ]
}

#[track_caller]
fn parse(wgsl: &str) -> Shader {
    Shader::parse(wgsl, Language::Wgsl, "test.wgsl").unwrap_or_else(|error| panic!("{error}\n{wgsl}"))
}

/// There must be no notice but of wgpu's extensions, and WGSL must be valid. With `PLANISH_KEEP=FOLDER`, it is saved for other tools.
#[track_caller]
fn write(shader: Shader, text: Text, options: &Options) -> String {
    let output = shader.optimize_to_text(text, options, &mut |_| {}).unwrap_or_else(|error| panic!("{error}"));
    assert!(output.notices.iter().all(|it| matches!(it, Notice::OnlyWgpu { .. })), "{:?}", output.notices);
    if matches!(text, Text::Wgsl | Text::MinifiedWgsl) {
        parse(&output.code);
        keep(&output.code);
    }
    output.code
}

fn keep(wgsl: &str) {
    use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
    if let Some(folder) = std::env::var_os("PLANISH_KEEP") {
        let name = format!("{:x}.wgsl", BuildHasherDefault::<DefaultHasher>::new().hash_one(wgsl));
        std::fs::write(std::path::Path::new(&folder).join(name), wgsl).unwrap();
    }
}

#[track_caller]
fn optimized(wgsl: &str) -> String {
    write(parse(wgsl), Text::Wgsl, &Options::default())
}

#[track_caller]
fn refusal(shader: Shader, text: Text) -> String {
    shader.optimize_to_text(text, &Options::default(), &mut |_| {}).unwrap_err().to_string()
}

/// What one workgroup leaves in `data`. Anything that SPIR-V leaves undefined is a failure.
#[track_caller]
fn run(words: &[u32], constants: &[(u32, u64)], data: &[u32]) -> Vec<u32> {
    let program = Program::new(words, &Setup { constants: constants.into(), ..Setup::default() }).unwrap();
    let mut resources = Resources::default();
    let buffer = resources.add_buffer(Buffer::from_words(data));
    resources.bind(Binding { set: 0, binding: 0 }, buffer);
    program.dispatch([1, 1, 1], &mut resources, &Checks::default()).unwrap();
    planish_testkit::to_words(resources.buffer(buffer).bytes())
}

#[track_caller]
fn spirv_of(wgsl: &str) -> Vec<u32> {
    parse(wgsl).into_spirv().unwrap()
}

/// The second module must do what the first does.
#[track_caller]
fn assert_agree(before: &[u32], after: &[u32]) {
    let mut settings = planish::verify::Settings::default();
    (settings.trials, settings.defined_only) = (40, true);
    let verdict = planish::verify::verify(before, after, &settings);
    assert!(matches!(verdict.outcome, planish::verify::Outcome::Agree), "{verdict}");
}

#[track_caller]
fn assert_mentions(text: &str, parts: &[&str]) {
    for part in parts {
        assert!(text.contains(part), "no `{part}` in:\n{text}");
    }
}
