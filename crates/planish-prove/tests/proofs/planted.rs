//! The prover rejects what is wrong, and says where.

use planish_prove::ranges::{self, Operand, Range, are_in_range, bounds, result};
use planish_prove::rules::{Rejection, prove};
use planish_prove::{Failure, Solver};
use planish_rules::Table;
use planish_spec::arith::Word;

use crate::ranges::opcode;
use crate::rules::TABLE;

/// Adds a rule to the real table. The prover goes from narrow types to wide ones, and stops at the first failure.
fn rejection(rule: &str) -> Rejection {
    let table = Table::parse(&format!("{TABLE}planted: {rule}")).unwrap();
    let rejection = prove(&table, table.rules.last().unwrap()).expect_err(rule);
    assert_eq!(rejection.line, TABLE.lines().count() + 1);
    rejection
}

#[track_caller]
fn assert_refuted(rule: &str, details: &[&str]) {
    let rejection = rejection(rule);
    assert!(matches!(rejection.failure, Failure::Counterexample(_)), "{rejection}");
    assert!(details.iter().all(|detail| rejection.to_string().contains(detail)), "{rejection}");
}

#[test]
fn a_rule_that_forgets_wrap_around() {
    assert_refuted("UGreaterThan(IAdd(x, 1), x) => true", &["x: Int(8)", "x = 0xff"]);
}

#[test]
fn a_rule_that_is_wrong_only_at_64_bits() {
    assert_refuted("BitwiseAnd(x, #c) if c == ones & 4294967295 => x", &["(Int(64)", "c = 0x00000000ffffffff"]);
}

#[test]
fn a_rule_that_is_wrong_only_for_poison() {
    assert_refuted("Select(c, a, false) if same_type(c) => LogicalAnd(c, a)", &["c = false", "a is poison"]);
}

#[test]
fn a_rule_that_makes_poison() {
    let rule = "ShiftLeftLogical(ShiftLeftLogical(a, #c), #d) if c + d <= width => ShiftLeftLogical(a, c + d)";
    assert_refuted(rule, &["(Int(8)"]);
}

#[test]
fn a_rule_that_adds_undefined_behaviour() {
    assert_refuted("IMul(x, 0) => IMul(UDiv(x, x), 0)", &["(Int(8)"]);
}

#[test]
fn a_wrong_rule_that_divides_wide_numbers() {
    let rule = "UDiv(UDiv(a, #c), #d) if c == 65536 && d == 65536 => UDiv(a, c * d)";
    assert_refuted(rule, &["(Int(32)", "c = 0x00010000"]);
}

#[test]
fn float_rules_that_lack_a_guard() {
    assert_refuted("FAdd(x, 0.0) if may_keep_denormal(x) => x", &["the sign of zero counts", "x = 0x8000"]);
    assert_refuted("FMul(x, 1.0) => x", &["denormals are flushed"]);
    assert_refuted("FMul(x, 0.0) if may_ignore_zero_sign(x) => 0.0", &["x = 0x"]);
}

#[test]
fn a_guard_that_never_holds() {
    assert!(matches!(rejection("IAdd(x, #c) if c > ones => x").failure, Failure::Vacuous));
    assert!(matches!(rejection("UDiv(x, 0) => x").failure, Failure::Vacuous));
}

#[test]
fn a_result_of_another_type() {
    assert!(matches!(rejection("Select(c, true, false) => c").failure, Failure::IllTyped));
}

/// The first width at which a range of sums is refuted.
fn first_wrong_width(sum: fn(Range, Range, u32) -> Range) -> Option<u32> {
    let mut solver = Solver::new().unwrap();
    [8, 16, 32, 64].into_iter().find(|&width| {
        let outcome = ranges::prove(&mut solver, || {
            let both = [Operand::new("a", width), Operand::new("b", width)];
            bounds(sum(both[0].range, both[1].range, width), are_in_range(&both), result(opcode("IAdd"), width, &both))
        });
        assert!(matches!(outcome, Ok(()) | Err(Failure::Counterexample(_))), "{outcome:?}");
        outcome.is_err()
    })
}

#[test]
fn a_range_that_forgets_wrap_around() {
    let sum = |a: Range, b: Range, width| {
        let top = Range::full(width).max;
        Range::between(a.min.saturating_add(b.min).min(top), a.max.saturating_add(b.max).min(top))
    };
    assert_eq!(first_wrong_width(sum), Some(8));
}

#[test]
fn a_range_whose_arithmetic_overflows_only_at_64_bits() {
    let sum = |a: Range, b: Range, width| {
        let full = Range::full(width);
        full.union(Range::exactly((a.max + b.max) & full.max))
    };
    assert_eq!(first_wrong_width(sum), Some(64));
}
