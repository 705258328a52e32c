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
//! | `speed drops: TEXT` | the input has it, and the output of `-O` does not |
//! | `lacks: TEXT` | no output has it |
//! | `debug: TEXT` | the input has it, and an output does just if it is not stripped |
//! | `gains: TEXT` | an output has it just if it is optimised and not stripped |
//! | `version: 1.N` | the module's version, if not 1.5 |
//!
//! Those under `next-tool/` must also have the shapes that other tools read.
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
    for pattern in ["drops:", "speed drops:", "debug:"].into_iter().flat_map(settings) {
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
            if path.components().any(|part| part.as_os_str() == "next-tool") {
                assert_plain_shapes(&text);
            }

            let expected = settings("keeps:").map(|pattern| (pattern, true));
            let expected = expected.chain(settings("debug:").map(|pattern| (pattern, !strip_debug)));
            let gains = config.only.is_none() && !strip_debug;
            let expected = expected.chain(settings("gains:").map(|pattern| (pattern, gains)));
            let dropped = settings("drops:").filter(|_| config.only.is_none());
            let dropped = dropped.chain(settings("speed drops:").filter(|_| name == "-O")).chain(settings("lacks:"));
            let dropped = dropped.map(|pattern| (pattern, false));
            for (pattern, is_wanted) in expected.chain(dropped) {
                assert_eq!(has(&text, &pattern), is_wanted, "whether `{pattern}` is there after {name}\n{text}");
            }
        }
    }
    Ok(())
}

/// Each loop has a merge block of its own and only a step in its continue block, and each operation that depends on
/// a sign has an operand of that sign.
fn assert_plain_shapes(text: &str) {
    let lines: Vec<Vec<&str>> = text.lines().map(|line| line.split_whitespace().collect()).collect();
    let block = |label: &str| -> Vec<&str> {
        let from_label = lines.iter().skip_while(|line| line[..] != [label, "=", "OpLabel"]).skip(1);
        let words = from_label.take_while(|line| !line.contains(&"OpLabel")).flatten().copied();
        words.filter(|word| word.starts_with("Op")).collect()
    };
    let type_of = |id: &str| lines.iter().find(|line| line.starts_with(&[id, "="])).map(|line| line[3]);
    for line in &lines {
        match line[..] {
            ["OpLoopMerge", merge, target, ..] => {
                assert!(!block(merge).contains(&"OpLoopMerge"), "{merge} is also a header\n{text}");
                let is_step = |op: &&str| {
                    ["OpPhi", "OpLoad", "OpIAdd", "OpStore", "OpBranch", "OpBranchConditional"].contains(op)
                };
                assert!(block(target).iter().all(is_step), "{target} has more than a step\n{text}");
            }
            [_, _, "OpShiftRightArithmetic" | "OpConvertSToF", _, operand, ..] => {
                assert_eq!(type_of(operand), Some("%int"), "{text}");
            }
            _ => {}
        }
    }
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
