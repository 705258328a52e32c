//! Loops in 8 bits with a second counter that stops them, which starts close to where it would expire.

use fastrand::Rng;

use crate::{COMPARISONS, check, constant, function, only, pick};

/// A counter `%fuel`, a test `%empty` of it, and its next value `%left`.
struct Guard {
    ty: &'static str,
    start: String,
    test: String,
    step: String,
}

/// A 16-bit counter in two halves, which expires after `distance` steps. A `flaw` below 6 breaks its carry.
fn pair(rng: &mut Rng, distance: u16, flaw: u8) -> Guard {
    let (low, is_up) = (rng.usize(..2), rng.bool());
    let high = 1 - low;
    let ordered = |l: &str, h: &str| if low == 0 { [l, h].map(str::to_owned) } else { [h, l].map(str::to_owned) };
    let vector = |number: u16| {
        let halves = number.to_le_bytes().map(|half| constant(half.into(), 8));
        format!("vec2<u8>({})", ordered(&halves[0], &halves[1]).join(", "))
    };
    let end: u16 = pick(rng, &[0, 0xffff, 0x100, 0x1ff, 0x4203]);
    let (op, other, start, before, after) = match is_up {
        true => ("IAdd", "ISub", end.wrapping_sub(distance), 255, 0),
        false => ("ISub", "IAdd", end.wrapping_add(distance), 0, 255),
    };
    let (is_by_halves, tests_new) = pick(rng, &[(false, false), (true, false), (true, true)]);
    let (tested, edge) = if tests_new { ("%new_low", after) } else { ("%low", before) };
    let tested = if flaw == 0 { "%high" } else { tested };
    let edge = constant(if flaw == 1 { 255 - edge } else { edge }, 8);
    let carries = if flaw == 2 { "0u8 1u8" } else { "1u8 0u8" };
    let one = if flaw == 3 { "2u8" } else { "1u8" };
    let (high_op, old_high) = (if flaw == 4 { other } else { op }, if flaw == 5 { "%low" } else { "%high" });
    let whole = match is_by_halves {
        true => format!(
            "%new_high: u8 = {high_op} {old_high} %carry
            %left: vec2<u8> = CompositeConstruct {}",
            ordered("%new_low", "%new_high").join(" ")
        ),
        false => format!(
            "%amounts: vec2<u8> = CompositeConstruct {}
            %left: vec2<u8> = {op} %fuel %amounts",
            ordered(one, "%carry").join(" ")
        ),
    };
    Guard {
        ty: "vec2<u8>",
        start: vector(start),
        test: format!("%halves: vec2<bool> = IEqual %fuel {}; %empty: bool = All %halves", vector(end)),
        step: format!(
            "%low: u8 = CompositeExtract %fuel {low}; %high: u8 = CompositeExtract %fuel {high}
            %new_low: u8 = {op} %low {one}
            %wraps: bool = IEqual {tested} {edge}; %carry: u8 = Select %wraps {carries}
            {whole}"
        ),
    }
}

fn scalar(rng: &mut Rng, distance: u16) -> Guard {
    let (op, direction) = pick(rng, &[("IAdd", 1), ("ISub", -1)]);
    let (amount, end): (i64, i64) = (pick(rng, &[1, 1, -1, 2, -3]), pick(rng, &[0, 255, 127, 128, 100]));
    let start = end - direction * amount * i64::from(distance);
    let [start, amount, end] = [start, amount, end].map(|number| constant(number as u64, 8));
    let comparison = if rng.bool() { "IEqual" } else { pick(rng, &COMPARISONS) };
    Guard {
        ty: "u8",
        start,
        test: format!("%empty: bool = {comparison} %fuel {end}"),
        step: format!("%left: u8 = {op} %fuel {amount}"),
    }
}

/// A loop's first value, step, test and limit. Some of these never end for some `%x`.
const COUNTS: [[&str; 4]; 14] = [
    ["0u8", "IAdd $ 1u8", "ULessThan", "0u8"],
    ["0u8", "IAdd $ 1u8", "ULessThan", "3u8"],
    ["0u8", "IAdd $ 1u8", "ULessThan", "%few"],
    ["0u8", "IAdd $ 1u8", "SLessThanEqual", "%few"],
    ["%few", "IAdd $ 2u8", "ULessThan", "6u8"],
    ["4u8", "ISub $ 1u8", "INotEqual", "0u8"],
    ["%x", "ShiftRightLogical $ 1u8", "INotEqual", "0u8"],
    ["1u8", "IMul $ 2u8", "ULessThan", "128u8"],
    // The rest are too long to nest.
    ["0u8", "IAdd $ 1u8", "ULessThan", "%x"],
    ["%x", "ISub $ 1u8", "UGreaterThan", "0u8"],
    ["%x", "IAdd $ 3u8", "INotEqual", "1u8"],
    ["0u8", "IAdd $ 1u8", "ULessThanEqual", "%x"],
    ["0u8", "IAdd $ 2u8", "ULessThan", "%x"],
    ["1u8", "IMul $ 2u8", "ULessThan", "%x"],
];
const SHORT_COUNTS: usize = 8;

/// The start of the counter `name`, and code that steps it and leaves its loop with `results` once it runs out.
fn count(rng: &mut Rng, choices: usize, name: &str, results: &str) -> (&'static str, String) {
    let [start, step, test, limit] = pick(rng, &COUNTS[..choices]);
    let (step, tested) = (step.replace('$', &format!("%{name}")), pick(rng, &["", "", "_next"]));
    let code = format!(
        "%{name}_next: u8 = {step}; %{name}_more: bool = {test} %{name}{tested} {limit}
        If %{name}_more {{ Exit }} else {{ Exit ^{name} ({results}) }}"
    );
    (start, code)
}

/// A function whose result says how often its guard was passed, and whether it expired.
fn guarded(rng: &mut Rng, guard: &Guard, is_nested: bool) -> String {
    let Guard { ty, start, test, step } = guard;
    let check = format!("{test}; If %empty {{ Exit ^i (%fuel, %expired) }} else {{ Exit }}");
    let (first, exit) = count(rng, if is_nested { SHORT_COUNTS } else { COUNTS.len() }, "i", "%fuel, %total");
    let stepped_exit = exit.replace("%fuel", "%left");
    let body = match rng.u8(..3) {
        0 => [&check, step, &stepped_exit],
        1 => [&check, &exit, step],
        _ => [&exit, &check, step],
    };
    let inner = |fuel: &str, sum: &str| {
        format!(
            "%rest: {ty}, %inner: u32 = Loop ^i (%fuel: {ty} = {fuel}, %i: u8 = {first}, %sum: u32 = {sum}) {{
                %total: u32 = IAdd %sum 1u32; %expired: u32 = IAdd %sum 1000u32
                {}
                Next (%left, %i_next, %total)
            }}",
            body.map(String::as_str).join("\n")
        )
    };
    if !is_nested {
        return format!("%few: u8 = BitwiseAnd %x 3u8\n{}\nReturnValue %inner", inner(start, "0u32"));
    }
    // naga starts each counter once for the whole function.
    let inner = inner(if rng.u8(..4) == 0 { start } else { "%kept" }, "%outer");
    let is_tested_first = rng.bool();
    let (first, exit) = count(rng, SHORT_COUNTS, "o", if is_tested_first { "%outer" } else { "%inner" });
    let body = if is_tested_first { [exit, inner] } else { [inner, exit] }.join("\n");
    format!(
        "%few: u8 = BitwiseAnd %x 3u8
        %result: u32 = Loop ^o (%kept: {ty} = {start}, %o: u8 = {first}, %outer: u32 = 0u32) {{
            {body}
            Next (%rest, %o_next, %inner)
        }}
        ReturnValue %result"
    )
}

#[test]
fn a_guard_goes_only_if_it_cannot_expire() {
    const SEEDS: u64 = 12_000;
    // With these, every count takes both its fewest and its most trips.
    let inputs = [0, 1, 2, 3, 4, 128, 254, 255].map(|x| [x]);
    let mut dropped = [0; 4];
    for seed in 0..SEEDS {
        let rng = &mut Rng::with_seed(seed);
        let (is_nested, is_pair) = (rng.bool(), rng.u8(..3) > 0);
        let distance = match rng.u8(..16) {
            0 if !is_nested => rng.u16(252..260),
            1..4 => rng.u16(..90),
            _ => rng.u16(..if is_nested { 22 } else { 11 }),
        };
        let flaw = rng.u8(..18);
        let guard = if is_pair { pair(rng, distance, flaw) } else { scalar(rng, distance) };
        let module = function(8, &["%x"], "u32", &guarded(rng, &guard, is_nested));
        let is_dropped = check(&module, &only(&["drop-guards"]), inputs);
        dropped[usize::from(is_nested) * 2 + usize::from(is_pair)] += u64::from(is_dropped);
    }
    assert!(dropped.iter().all(|&count| count > SEEDS / 100), "too few guards went: {dropped:?}");
}
