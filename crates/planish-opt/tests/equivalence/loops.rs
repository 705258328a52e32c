//! Loops that count in 8 bits, where the counter may wrap or step over its limit: their trip counts, the
//! ranges of their counters, and whether they end.

use fastrand::Rng;
use planish_ir::{FunctionId, Op};

use crate::{COMPARISONS, check, constant, edges, function, only, optimized, pick};

const STEPS: [u64; 11] = [0, 1, 1, 2, 3, 64, 127, 128, 253, 254, 255];

/// A loop that adds up something of each value of its counter. `initial` and `limit` may use `%x` and `%few`.
fn counting_loop(rng: &mut Rng, initial: &str, limit: &str) -> String {
    let step = format!("{} %i {}", pick(rng, &["IAdd", "ISub"]), constant(pick(rng, &STEPS), 8));
    loop_with_step(rng, initial, &step, limit)
}

/// `limit` may also be `%moving` or `%moving_few`, which change with the counter.
fn loop_with_step(rng: &mut Rng, initial: &str, step: &str, limit: &str) -> String {
    let tested = pick(rng, &["%i", "%next"]);
    let operands = if rng.bool() { format!("{tested} {limit}") } else { format!("{limit} {tested}") };
    let arms = pick(rng, &["{ Exit } else { Exit ^loop (%total) }", "{ Exit ^loop (%total) } else { Exit }"]);
    let (test, probe, probed) = (pick(rng, &COMPARISONS), pick(rng, &COMPARISONS), number(rng));
    format!(
        "%few: u8 = BitwiseAnd %x 15u8
        %result: u32 = Loop ^loop (%i: u8 = {initial}, %sum: u32 = 0u32) {{
            %next: u8 = {step}
            %moving: u8 = IAdd %i %x; %moving_few: u8 = BitwiseAnd %moving 15u8
            %probe: bool = {probe} %i {probed}
            %weight: u32 = Select %probe 1u32 1000u32
            %total: u32 = IAdd %sum %weight
            %test: bool = {test} {operands}
            If %test {arms}
            Next (%next, %total)
        }}"
    )
}

fn number(rng: &mut Rng) -> String {
    constant(if rng.u8(..3) == 0 { rng.u64(..) } else { pick(rng, &edges(8)) }, 8)
}

/// Checks the loop for its result, and again with its result unused. Returns whether `passes` then removed it.
fn check_loop(code: &str, passes: &[&str], inputs: &[[u64; 1]]) -> bool {
    let config = only(passes);
    check(&function(8, &["%x"], "u32", &format!("{code}\nReturnValue %result")), &config, inputs);
    let unused = function(8, &["%x"], "u32", &format!("{code}\nReturnValue 0u32"));
    // A loop that stays has only lost its sum.
    let is_removed = !optimized(&unused, &config).functions[FunctionId::FIRST].body.contains_op(Op::Loop);
    is_removed && check(&unused, &config, inputs)
}

#[test]
fn constant_bounds() {
    const SEEDS: u64 = 4000;
    let is_unrolled = |&seed: &u64| {
        let rng = &mut Rng::with_seed(seed);
        let (initial, limit) = (number(rng), number(rng));
        let code = counting_loop(rng, &initial, &limit);
        check_loop(&code, &["simplify", "dce"], &[[0]]);
        check_loop(&code, &["unroll", "simplify"], &[[0]])
    };
    let unrolled = (0..SEEDS).filter(is_unrolled).count() as u64;
    assert!(unrolled > SEEDS / 3, "only {unrolled} loops were unrolled");
}

#[test]
fn unknown_bounds() {
    const SEEDS: u64 = 1500;
    let inputs = [0, 1, 2, 7, 15, 126, 127, 128, 129, 254, 255].map(|x| [x]);
    let is_removed = |&seed: &u64| {
        let rng = &mut Rng::with_seed(seed);
        let bounds = [number(rng), "%x".to_owned(), "%few".to_owned()];
        let (initial, limit) = (pick(rng, &bounds), pick(rng, &bounds));
        check_loop(&counting_loop(rng, &initial, &limit), &["simplify", "dce"], &inputs)
    };
    let removed = (0..SEEDS).filter(is_removed).count() as u64;
    assert!(removed > SEEDS / 10, "only {removed} loops were removed");
}

#[test]
fn bounds_that_are_multiples_of_the_step() {
    let mut removed = 0;
    for (step, first, second) in (0..=255).flat_map(|step| [(2, 2), (3, 6), (6, 3)].map(|(a, b)| (step, a, b))) {
        let code = format!(
            "%initial: u8 = ShiftLeftLogical %x {first}u8; %top: u8 = ShiftRightLogical %x 3u8
            %limit: u8 = ShiftLeftLogical %top {second}u8
            %result: u32 = Loop ^loop (%i: u8 = %initial) {{
                %more: bool = INotEqual %i %limit; If %more {{ Exit }} else {{ Exit ^loop (0u32) }}
                %next: u8 = IAdd %i {step}u8; Next (%next)
            }}"
        );
        removed += usize::from(check_loop(&code, &["dce"], &[1, 8, 9, 77, 255].map(|x| [x])));
    }
    // Every step with no more than two, or three, low bits clear.
    assert_eq!(removed, 224 + 240 + 240);
}

#[test]
fn limits_that_move() {
    const SEEDS: u64 = 1000;
    let is_removed = |&seed: &u64| {
        let rng = &mut Rng::with_seed(seed);
        let (initial, limit) = (number(rng), pick(rng, &["%moving", "%moving_few"]));
        check_loop(&counting_loop(rng, &initial, limit), &["simplify", "dce"], &[0, 1, 2, 7, 128, 255].map(|x| [x]))
    };
    let removed = (0..SEEDS).filter(is_removed).count() as u64;
    assert!(removed > SEEDS / 10, "only {removed} loops were removed");
}

#[test]
fn counters_that_are_scaled() {
    const SEEDS: u64 = 3000;
    let every: Vec<[u64; 1]> = crate::inputs(8).into_iter().map(|x| [x]).collect();
    let is_removed = |&seed: &u64| {
        let rng = &mut Rng::with_seed(seed);
        let step =
            match pick(rng, &["ShiftLeftLogical", "ShiftRightLogical", "ShiftRightArithmetic", "IMul", "UDiv", "SDiv"])
            {
                shift if shift.starts_with("Shift") => format!("{shift} %i {}u8", pick(rng, &[0, 1, 1, 2, 7])),
                op => format!("{op} %i {}u8", pick(rng, &[1, 2, 2, 3, 128, 255])),
            };
        let mut bound = |others: &[&str]| if rng.u8(..3) > 0 { number(rng) } else { pick(rng, others).to_owned() };
        let (initial, limit) = (bound(&["%x", "%few"]), bound(&["%x", "%few", "%moving_few"]));
        let inputs = if initial.starts_with('%') || limit.starts_with('%') { &every[..] } else { &every[..1] };
        let code = loop_with_step(rng, &initial, &step, &limit);
        // A loop that stays may hang, and trying that on every input is slow.
        let sample: Vec<[u64; 1]> = inputs.iter().copied().step_by(51).collect();
        check_loop(&code, &["simplify", "dce"], &sample) && check_loop(&code, &["simplify", "dce"], inputs)
    };
    let removed = (0..SEEDS).filter(is_removed).count() as u64;
    assert!(removed > SEEDS / 10, "only {removed} loops were removed");
}
