//! Runs each `tests/passes/<pass>/<case>.pir`. The IR's syntax is in `docs/ir.md`.
//!
//! ```text
//! // What this case shows.
//! passes: simplify, dce
//! goal: size                  (optional)
//!
//! the input module
//! ---
//! its functions afterwards, or the word `unchanged`
//! ```
//!
//! Summaries of functions are compared only where the last pass is `infer-effects`.
//!
//! `BLESS=1 cargo test -p planish-opt --test filetests` writes the expectations, and the `---` if it
//! is missing. It never overwrites `unchanged`: that a pass holds back is a rule and not a snapshot.

use std::path::Path;

use datatest_stable::Result;
use planish_ir::text::{parse, print, print_function};
use planish_ir::{Module, verify};
use planish_opt::{Config, Goal, Pass, optimize};
use similar_asserts::SimpleDiff;

const SEPARATOR: &str = "\n---\n";
const UNCHANGED: &str = "unchanged";

datatest_stable::harness! {
    { test = passes, root = "tests/passes", pattern = r"\.pir$" },
}

fn passes(path: &Path, file: String) -> Result<()> {
    let file = file.trim_start_matches('\u{FEFF}').replace("\r\n", "\n");
    let (input, expected) = file.split_once(SEPARATOR).unwrap_or((file.trim_end(), ""));
    let (config, source) = settings(input)?;
    let mut module = parse(&source).map_err(|error| format!("{}: {error}", path.display()))?;
    if !module.external_functions().values().any(|&is_external| is_external) {
        return Err("the case has no entry point, so no pass would run".into());
    }
    let last_pass = config.only.as_ref().and_then(|passes| passes.last()).ok_or("the case names no pass")?;
    let with_summaries = last_pass.name == "infer-effects";

    let before = functions(module.clone(), with_summaries);
    optimize(&mut module, &config, &mut |pass, module, _| {
        verify(module).unwrap_or_else(|error| panic!("after {}: {error}\n{}", pass.name, print(module)));
    });
    let after = functions(module, with_summaries);

    let (expected, actual) = (expected.trim(), if after == before { UNCHANGED } else { after.trim() });
    if actual == expected {
        Ok(())
    } else if expected == UNCHANGED {
        panic!("the passes must hold back\n{}", SimpleDiff::from_str(&before, &after, "before", "after"))
    } else if std::env::var_os("BLESS").is_some_and(|value| value == "1") {
        Ok(std::fs::write(path, format!("{input}{SEPARATOR}{actual}\n"))?)
    } else {
        panic!("BLESS=1 accepts this change\n{}", SimpleDiff::from_str(expected, actual, "expected", "actual"))
    }
}

/// The configuration, and the input with its settings blanked so that errors give the file's line numbers.
fn settings(input: &str) -> Result<(Config, String)> {
    if !input.starts_with("//") {
        return Err("a case starts with a comment that says what it shows".into());
    }
    let (mut config, mut source) = (Config::default(), String::new());
    for line in input.lines() {
        match line.split_once(':').map(|(key, value)| (key, value.trim())) {
            Some(("passes", names)) => {
                let named = |name: &str| Pass::named(name).ok_or_else(|| format!("there is no pass {name:?}"));
                config.only = Some(names.split(',').map(str::trim).map(named).collect::<std::result::Result<_, _>>()?);
            }
            Some(("goal", "size")) => config.goal = Goal::Size,
            Some(("goal", "speed")) => config.goal = Goal::Speed,
            _ => source += line,
        }
        source.push('\n');
    }
    Ok((config, source))
}

fn functions(mut module: Module, with_summaries: bool) -> String {
    if !with_summaries {
        module.functions.values().for_each(|function| module.globals.set_summary(function.id, None));
    }
    module.functions.keys().map(|index| print_function(&module, index)).collect::<Vec<String>>().join("\n")
}
