//! The changes that reshape code and resources for a driver's sake. Each keeps its promise in the written
//! module, also with `-O` before or after it.

mod calls;
mod descriptors;
mod half;
mod hlsl;

use std::collections::HashMap;

use anyhow::{Result, ensure};
use planish::{Change, Options, Step};
use planish_testkit::{disassemble, validate};

fn take(words: &[u32], steps: &[Step]) -> Result<Vec<u32>> {
    let mut options = Options::default();
    options.steps = steps.to_vec();
    let optimized = planish::optimize(words, &options)?;
    ensure!(optimized.notices.is_empty(), "declined: {}", optimized.notices[0]);
    Ok(optimized.words)
}

fn make(words: &[u32], change: Change) -> Result<Vec<u32>> {
    let changed = take(words, &[Step::Change(change)])?;
    validate(&changed)?;
    Ok(changed)
}

/// The change alone, after `-O` and before `-O`. Each result is valid.
fn in_every_order(words: &[u32], change: Change) -> Result<[Vec<u32>; 3]> {
    let step = Step::Change(change.clone());
    let results =
        [make(words, change)?, take(words, &[Step::Optimize, step.clone()])?, take(words, &[step, Step::Optimize])?];
    results[1..].iter().try_for_each(|result| validate(result))?;
    Ok(results)
}

/// The message of a change that must fail.
fn refusal(words: &[u32], change: Change) -> String {
    take(words, &[Step::Change(change)]).map(drop).expect_err("the change cannot be made").to_string()
}

/// The opcodes of each function, without the `Op`.
fn functions(words: &[u32]) -> Result<Vec<Vec<String>>> {
    let text = disassemble(words)?;
    let opcodes = |function: &str| {
        function.split_whitespace().filter_map(|word| word.strip_prefix("Op")).map(str::to_owned).collect()
    };
    Ok(text.split("= OpFunction ").skip(1).map(opcodes).collect())
}

/// What each access to an image, and each interpolation, is of: `maps[2]+sampler`, with `?` for a computed index.
fn uses(words: &[u32]) -> Result<Vec<String>> {
    fn spell(definitions: &HashMap<&str, &[&str]>, id: &str) -> String {
        let index = |id: &&str| {
            if let ["OpConstant", _, value] = definitions[id] { format!("[{value}]") } else { "[?]".into() }
        };
        match definitions[id] {
            ["OpLoad" | "OpImage" | "OpCopyObject", _, source] => spell(definitions, source),
            ["OpSampledImage", _, image, sampler] => spell(definitions, image) + "+" + &spell(definitions, sampler),
            ["OpAccessChain", _, base, indices @ ..] => {
                spell(definitions, base) + &indices.iter().map(index).collect::<String>()
            }
            _ => id[1..].to_owned(),
        }
    }
    let text = disassemble(words)?;
    let lines: Vec<Vec<&str>> = text.lines().map(|line| line.split_whitespace().collect()).collect();
    let definitions = lines.iter().filter(|line| line.get(1) == Some(&"=")).map(|line| (line[0], &line[2..])).collect();
    let subjects = lines.iter().filter_map(|line| match line[..] {
        ["OpImageWrite", image, ..] => Some(image),
        [_, _, "OpExtInst", _, _, op, input, ..] if op.starts_with("InterpolateAt") => Some(input),
        [_, _, op, _, image, ..] if op.starts_with("OpImage") && op != "OpImage" => Some(image),
        _ => None,
    });
    Ok(subjects.map(|subject| spell(&definitions, subject)).collect())
}
