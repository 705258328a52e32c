//! Debug information changes none of the code that is written, and what it says stays true.

use std::collections::HashMap;
use std::path::Path;

use anyhow::{Context, Result};
use planish::{Goal, Options};
use planish_testkit::{BINDINGS, BUFFER_WORDS, Device, Memory};
use planish_testkit::{assemble, compile_glsl_with, disassemble, validate};

/// How many probes `watched.comp` has.
const PROBES: usize = 14;

fn compile(path: &Path, flag: &str) -> Result<Vec<u32>> {
    compile_glsl_with(&std::fs::read_to_string(path)?, "comp", &["--target-env", "vulkan1.2", flag])
}

fn optimize(words: &[u32], goal: Goal, strip_debug: bool) -> Result<Vec<u32>> {
    let mut options = Options::default();
    (options.goal, options.strip_debug) = (goal, strip_debug);
    let optimized = planish::optimize(words, &options)?;
    assert_eq!(optimized.notices, []);
    Ok(optimized.words)
}

/// The instructions of a module, each as its words in assembly.
fn instructions(module: &[u32]) -> Result<Vec<Vec<String>>> {
    let text = disassemble(module)?;
    // This leaves out the second and later lines of a string.
    let is_instruction = |line: &&str| line.trim_start().starts_with("Op") || line.contains(" = Op");
    let words = |line: &str| line.split_whitespace().take_while(|&word| word != ";").map(String::from).collect();
    Ok(text.lines().filter(is_instruction).map(words).collect())
}

/// The name of a debug instruction, and its operands.
fn debug_instruction(words: &[String]) -> Option<(&str, &[String])> {
    let name = words.get(5).filter(|name| words[2] == "OpExtInst" && name.starts_with("Debug"))?;
    Some((name, &words[6..]))
}

fn stripped(module: &[u32]) -> Result<Vec<Vec<String>>> {
    const DEBUG: [&str; 7] =
        ["OpLine", "OpNoLine", "OpName", "OpMemberName", "OpString", "OpSource", "OpModuleProcessed"];
    let mut all = instructions(module)?;
    all.retain(|words| debug_instruction(words).is_none() && !words.iter().any(|word| DEBUG.contains(&word.as_str())));
    Ok(all)
}

fn assemble_all(instructions: &[Vec<String>]) -> Result<Vec<u32>> {
    assemble(&instructions.iter().map(|words| words.join(" ") + "\n").collect::<String>())
}

/// The functions without their debug instructions, then the globals that they use. Ids are numbered as they come.
fn code(module: &[u32]) -> Result<Vec<String>> {
    let all = stripped(module)?;
    let first = all.iter().position(|words| words.iter().any(|word| word == "OpFunction")).context("no function")?;
    let (globals, mut listed) = (&all[..first], all[first..].iter().collect::<Vec<_>>());
    let (mut numbers, mut code) = (HashMap::new(), Vec::new());
    while let Some(&words) = listed.get(code.len()) {
        let mut line = String::new();
        for word in words {
            if word.starts_with('%') && !numbers.contains_key(word) {
                numbers.insert(word, format!("%{}", numbers.len()));
                let is_about = |global: &&Vec<String>| global[usize::from(global[0].contains("Decorate"))] == *word;
                listed.extend(globals.iter().filter(is_about));
            }
            line.extend([numbers.get(word).unwrap_or(word), " "]);
        }
        code.push(line);
    }
    Ok(code)
}

fn check_that_the_code_is_the_same(flag: &str) -> Result<()> {
    let mut checked = 0;
    for folder in ["hazards", "missed", "debug"] {
        for entry in std::fs::read_dir(Path::new("tests/shaders").join(folder))? {
            let path = entry?.path();
            if path.extension().is_none_or(|extension| extension != "comp") {
                continue;
            }
            let annotated = compile(&path, flag)?;
            let bare = assemble_all(&stripped(&annotated)?)?;
            let is_valid = validate(&annotated).is_ok();
            for goal in [Goal::Speed, Goal::Size] {
                let (expected, output) = (optimize(&bare, goal, false)?, optimize(&annotated, goal, false)?);
                // Older validators refuse what glslang says of an array whose length is specialisable.
                let verdict = validate(&output);
                assert_eq!(verdict.is_ok(), is_valid, "{path:?} for {goal:?}: {verdict:?}");
                assert!(output.len() > expected.len(), "{path:?} has lost its debug information");
                assert_eq!(code(&output)?, code(&expected)?, "{path:?} for {goal:?}");
            }
            checked += usize::from(is_valid);
        }
    }
    assert!(checked > 20);
    Ok(())
}

#[test]
fn lines_and_names_do_not_change_the_code() -> Result<()> {
    check_that_the_code_is_the_same("-g")
}

#[test]
fn scopes_and_variables_do_not_change_the_code() -> Result<()> {
    check_that_the_code_is_the_same("-gVS")
}

#[test]
fn passes_do_the_same_work_with_debug_information() -> Result<()> {
    let work = |words: &[u32]| {
        let mut runs = Vec::new();
        let mut count = |stage: planish::Stage| runs.push((stage.pass(), stage.instructions()));
        planish::optimize_observed(words, &Options::default(), &mut count).map(|_| runs)
    };
    let annotated = compile(Path::new("tests/shaders/debug/watched.comp"), "-gVS")?;
    assert_eq!(work(&annotated)?, work(&assemble_all(&stripped(&annotated)?)?)?);
    Ok(())
}

#[test]
fn stripping_gives_the_code_of_a_shader_that_was_built_bare() -> Result<()> {
    let path = Path::new("tests/shaders/debug/watched.comp");
    let expected = code(&optimize(&compile(path, "-g0")?, Goal::Speed, true)?)?;
    for flag in ["-g", "-gV"] {
        let output = optimize(&compile(path, flag)?, Goal::Speed, true)?;
        assert!(!disassemble(&output)?.contains("%void %"), "{flag} leaves a debug instruction");
        assert_eq!(code(&output)?, expected, "{flag}");
    }
    Ok(())
}

/// Does what a debugger would: each `DebugValue` of a variable called `x` becomes a store to `told`, which
/// the shader compares with `x` as it goes.
#[test]
fn a_debugger_sees_the_values_that_a_variable_has() -> Result<()> {
    let annotated = compile(Path::new("tests/shaders/debug/watched.comp"), "-gV")?;
    let mut device = Device::open()?;
    for goal in [Goal::Speed, Goal::Size] {
        let mut module = instructions(&optimize(&annotated, goal, false)?)?;
        let name =
            module.iter().find(|words| words.join(" ").ends_with("OpString \"x\"")).context("no `x`")?[0].clone();
        let mut watched = Vec::new();
        for words in &mut module {
            match debug_instruction(words) {
                Some(("DebugLocalVariable", operands)) if operands[0] == name => watched.push(words[0].clone()),
                Some(("DebugValue", [variable, value, _])) if watched.contains(variable) => {
                    *words = vec![format!("OpStore %told {value}")];
                }
                _ => {}
            }
        }
        let watching = assemble_all(&module)?;
        validate(&watching)?;

        let input = |seed: u32| {
            let mut buffers = vec![0; BINDINGS * BUFFER_WORDS];
            buffers[..16]
                .iter_mut()
                .zip(1..)
                .for_each(|(word, index)| *word = (seed * index).wrapping_mul(0x9E37_79B9) >> 24);
            Memory { buffers, push_constants: Default::default() }
        };
        let outputs = device.run(&watching, &[], &(1..=32).map(input).collect::<Vec<_>>())?;
        for probe in 0..PROBES {
            let count =
                |at: usize| outputs.iter().map(|memory| memory.buffers[BUFFER_WORDS + 2 * probe + at]).sum::<u32>();
            assert!(count(0) > 0, "probe {probe} never saw the right value for {goal:?}");
            assert_eq!(count(1), 0, "probe {probe} saw a wrong value for {goal:?}");
        }
    }
    Ok(())
}
