//! Takes each module under `tests/modules` through a round trip, `-O` and `-Os`, with and without its debug
//! information, and validates what is written.
//!
//! A module is SPIR-V assembly, or GLSL whose extension names its stage. Its comments say what to check
//! in the disassembly, where `*` stands for anything within a line:
//!
//! | comment | meaning |
//! | --- | --- |
//! | `keeps: TEXT` | every output has it |
//! | `drops: TEXT` | the input has it, and no optimised output does |
//! | `debug: TEXT` | the input has it, and an output does just if it is not stripped |
//! | `gains: TEXT` | an output has it just if it is optimised and not stripped |
//! | `version: 1.N` | the module's version, if not 1.5 |
//!
//! Compute shaders that use only buffers are run as well, by the tests of the `planish` crate.

use std::path::Path;

use datatest_stable::Result;
use planish_opt::{Config, Goal, optimize};
use planish_spec::binary::Version;
use planish_spirv::{WriteOptions, read, write};
use planish_testkit::{assemble, compile_glsl_with, disassemble, spirv_opt, validate};

datatest_stable::harness! {
    { test = module, root = "tests/modules", pattern = r".*" },
}

fn module(path: &Path, source: String) -> Result<()> {
    let settings = |key: &'static str| {
        let setting =
            move |line: &'_ str| Some(line.trim_start_matches([';', '/', ' ']).strip_prefix(key)?.trim().to_owned());
        source.lines().filter_map(setting)
    };
    let mut input = match path.extension().and_then(|extension| extension.to_str()).ok_or("it has no extension")? {
        "spvasm" => assemble(&source)?,
        stage => compile_glsl_with(&source, stage, &["--target-env", "vulkan1.2"])?,
    };
    if let Some(minor) = settings("version: 1.").next() {
        input[1] = Version::new(1, minor.parse()?).0;
    }
    let original = validated(&input)?;
    assert!(settings("keeps:").count() > 0, "the module does not say what must survive");
    for pattern in ["drops:", "debug:"].into_iter().flat_map(settings) {
        assert!(has(&original, &pattern), "the input lacks `{pattern}`\n{original}");
    }

    let round_trip = Config { only: Some(Vec::new()), ..Config::default() };
    let size = Config { goal: Goal::Size, ..Config::default() };
    for (name, config) in [("a round trip", round_trip), ("-O", Config::default()), ("-Os", size)] {
        let mut module = read(&input)?;
        planish_ir::verify(&module)?;
        optimize(&mut module, &config, &mut |_, _, _| {});
        for strip_debug in [false, true].into_iter().filter(|&strip| !strip || settings("debug:").count() > 0) {
            let output = write(module.clone(), WriteOptions { strip_debug, ..WriteOptions::default() })?;
            let text = validated(&output).map_err(|error| format!("after {name}: {error}"))?;
            assert_eq!(output[1], input[1], "{name} changes the version");
            planish_ir::verify(&read(&output)?)?;

            let expected = settings("keeps:").map(|pattern| (pattern, true));
            let expected = expected.chain(settings("debug:").map(|pattern| (pattern, !strip_debug)));
            let gains = config.only.is_none() && !strip_debug;
            let expected = expected.chain(settings("gains:").map(|pattern| (pattern, gains)));
            let dropped = settings("drops:").filter(|_| config.only.is_none()).map(|pattern| (pattern, false));
            for (pattern, is_wanted) in expected.chain(dropped) {
                assert_eq!(has(&text, &pattern), is_wanted, "whether `{pattern}` is there after {name}\n{text}");
            }
        }
    }
    Ok(())
}

/// The disassembly of a module that is valid.
fn validated(words: &[u32]) -> Result<String> {
    let text = disassemble(words)?;
    // Vulkan has no linkage. With no passes, spirv-opt only validates, by SPIR-V's own rules.
    let verdict = if has(&text, "OpCapability Linkage") { spirv_opt(words, &[]).map(drop) } else { validate(words) };
    verdict.map_err(|error| format!("{error}\n{text}"))?;
    Ok(text)
}

fn has(text: &str, pattern: &str) -> bool {
    let after = |rest: &'_ str, part: &str| rest.find(part).map(|start| start + part.len());
    text.lines().any(|line| pattern.split('*').try_fold(0, |at, part| Some(at + after(&line[at..], part)?)).is_some())
}
