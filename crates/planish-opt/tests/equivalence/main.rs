//! Generated functions compute the same before and after they are optimised.
//!
//! Each module writes functions in the IR's text form, and `machine` evaluates them. All randomness is seeded.

mod control_flow;
mod guards;
mod integers;
mod loops;
mod machine;
mod rules;

use planish_ir::text::{parse, print};
use planish_ir::{Module, verify};
use planish_opt::{Config, Pass, optimize};
use planish_spec::arith::mask;

use machine::Machine;

const COMPARISONS: [&str; 10] = [
    "IEqual",
    "INotEqual",
    "ULessThan",
    "ULessThanEqual",
    "UGreaterThan",
    "UGreaterThanEqual",
    "SLessThan",
    "SLessThanEqual",
    "SGreaterThan",
    "SGreaterThanEqual",
];

/// The values at which arithmetic of this width changes its behaviour.
fn edges(width: u32) -> [u64; 12] {
    let (ones, positive) = (mask(width), mask(width) >> 1);
    [0, 1, 3, positive, positive + 1, ones, 2, u64::from(width) - 1, width.into(), positive - 1, positive + 2, ones - 1]
}

/// Every value at 8 bits, and the edges at any other width.
fn inputs(width: u32) -> Vec<u64> {
    if width == 8 { (0..256).collect() } else { edges(width).to_vec() }
}

fn constant(bits: u64, width: u32) -> String {
    format!("{:#x}_u{width}", bits & mask(width))
}

fn pick<T: Clone>(rng: &mut fastrand::Rng, choices: &[T]) -> T {
    choices[rng.usize(..choices.len())].clone()
}

fn parsed(text: &str) -> Module {
    parse(text).unwrap_or_else(|error| panic!("{error}\n{text}"))
}

/// A module whose one function has these parameters and this code, on integers of one width.
fn function(width: u32, params: &[&str], result: &str, code: &str) -> Module {
    let params: Vec<String> = params.iter().map(|name| format!("{name}: u{width}")).collect();
    let params = params.join(", ");
    parsed(&format!(
        "Capability Int8; Capability Int16; EntryPoint GLCompute @f \"f\"\nfn @f({params}) -> {result} {{\n{code}\n}}"
    ))
}

fn only(passes: &[&str]) -> Config {
    let passes = passes.iter().map(|name| Pass::named(name).expect("the pass exists"));
    Config { only: Some(passes.collect()), ..Config::default() }
}

fn optimized(original: &Module, config: &Config) -> Module {
    let mut module = original.clone();
    optimize(&mut module, config, &mut |_, _, _| {});
    verify(&module).unwrap_or_else(|error| panic!("{error}\n{}", print(original)));
    module
}

fn differs(a: &Module, b: &Module) -> bool {
    let same_code = |(a, b): (&planish_ir::Function, &planish_ir::Function)| {
        let (a, b) = (&a.body, &b.body);
        a.len() == b.len() && a.iter().all(|at| planish_ir::Key::of(a, at).matches(b, at))
    };
    !a.functions.values().zip(b.functions.values()).all(same_code)
}

/// Panics unless `after` does what `before` does, on each input for which that is defined.
fn assert_equivalent(before: &Module, after: &Module, inputs: impl IntoIterator<Item = impl AsRef<[u64]>>) {
    let (mut original, mut changed) = (Machine::new(before), Machine::new(after));
    for input in inputs {
        let input = input.as_ref();
        if let Some(expected) = original.run(input) {
            let actual = changed.run(input);
            assert!(
                actual.as_ref() == Some(&expected),
                "on {input:?}, {expected:?} became {actual:?}\n{}\nbecame\n\n{}",
                print(before),
                print(after)
            );
        }
    }
}

/// Runs passes on a function and compares it with the original. Returns whether they changed it.
fn check(original: &Module, config: &Config, inputs: impl IntoIterator<Item = impl AsRef<[u64]>>) -> bool {
    let result = optimized(original, config);
    let is_changed = differs(original, &result);
    if is_changed {
        assert_equivalent(original, &result, inputs);
    }
    is_changed
}
