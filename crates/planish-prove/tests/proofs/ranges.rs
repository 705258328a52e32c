//! Every function on ranges is right.

use std::cell::RefCell;

use planish_prove::ranges::{Operand, Range, are_in_range, bounds, has, prove, result};
use planish_prove::semantics::INT_WIDTHS;
use planish_prove::{Solver, Term, lemmas};
use planish_rules::{Opcode, Signature};
use planish_spec::{Op, grammar};

thread_local! {
    /// Each test keeps one, so that a claim that two opcodes share is proved once.
    static SOLVER: RefCell<Solver> = RefCell::new(Solver::new().unwrap_or_else(|failure| panic!("{failure}")));
}

fn prove_at_each_width(what: &str, run: impl Fn(u32) -> Term) {
    for width in INT_WIDTHS {
        let outcome = SOLVER.with_borrow_mut(|solver| prove(solver, || run(width)));
        outcome.unwrap_or_else(|failure| panic!("{what} at {width} bits: {failure}"));
    }
}

pub fn opcode(name: &str) -> Opcode {
    Opcode::named(name).unwrap()
}

pub fn op(opcode: Opcode) -> Op {
    Op::from_name(opcode.name).unwrap()
}

fn two(width: u32) -> [Operand; 2] {
    [Operand::new("a", width), Operand::new("b", width)]
}

fn holds(comparison: &str, a: Operand, b: Operand) -> Term {
    result(opcode(comparison), 1, &[a, b]).equals(Term::number(1, 1))
}

#[test]
fn the_lemmas() {
    for (encoding, claim) in lemmas::claims() {
        SOLVER.with_borrow_mut(|solver| solver.prove_as(encoding, claim)).unwrap();
    }
}

#[test]
fn constructors() {
    prove_at_each_width("full", |width| bounds(Range::full(width), Term::truth(true), Operand::new("a", width).value));
    prove_at_each_width("exactly", |width| {
        let a = Operand::new("a", width);
        bounds(Range::exactly(a.word()), Term::truth(true), a.value)
    });
    prove_at_each_width("between", |width| {
        let ([a, b], x) = (two(width), Operand::new("x", width));
        let is_between = holds("ULessThanEqual", a, x) & holds("ULessThanEqual", x, b);
        holds("ULessThanEqual", a, b).implies(bounds(Range::between(a.word(), b.word()), is_between, x.value))
    });
}

#[test]
fn unions_and_intersections() {
    prove_at_each_width("union", |width| {
        let [a, b] = two(width);
        bounds(a.range.union(b.range), a.is_in_range() | has(b.range, a.value), a.value)
    });
    prove_at_each_width("intersection", |width| {
        let [a, b] = two(width);
        let is_in_both = a.is_in_range() & has(b.range, a.value);
        a.range.intersection(b.range).map_or(!is_in_both, |range| bounds(range, is_in_both, a.value))
    });
    prove_at_each_width("and", |width| {
        let [a, b] = two(width);
        bounds(a.range.and(b.range), a.is_in_range() & has(b.range, a.value), a.value)
    });
}

#[test]
fn questions() {
    type Question = fn(Operand, Operand, u32) -> (bool, Term);
    let questions: [(&str, Question); 6] = [
        ("constant", |a, b, _| (a.range.constant() == Some(b.word()), a.value.equals(b.value))),
        ("contains", |a, _, _| (!a.range.contains(a.word()), Term::truth(false))),
        ("covers", |a, b, _| (a.range.covers(b.range), (a.value & b.value).equals(b.value))),
        ("is_disjoint", |a, b, width| {
            (a.range.is_disjoint(b.range), (a.value & b.value).equals(Term::number(0, width)))
        }),
        ("is_non_negative", |a, _, width| {
            (
                a.range.is_non_negative(width),
                holds("SGreaterThanEqual", a, Operand { value: Term::number(0, width), ..a }),
            )
        }),
        ("fits_in", |a, _, width| (a.range.fits_in(width / 2), has(Range::full(width / 2), a.value))),
    ];
    for (name, question) in questions {
        prove_at_each_width(name, |width| {
            let [a, b] = two(width);
            let (answer, meaning) = question(a, b, width);
            (Term::truth(answer) & are_in_range(&[a, b])).implies(meaning)
        });
    }
}

#[test]
fn comparisons() {
    for opcode in Opcode::all().filter(|opcode| opcode.signature == Signature::IntTest) {
        prove_at_each_width(opcode.name, |width| {
            let [a, b] = two(width);
            let Some(answer) = Range::compare(op(opcode), a.range, b.range, width) else { return Term::truth(true) };
            are_in_range(&[a, b]).implies(holds(opcode.name, a, b).equals(Term::truth(answer)))
        });
    }
}

#[test]
fn what_a_comparison_implies() {
    for opcode in Opcode::all().filter(|opcode| opcode.signature == Signature::IntTest) {
        prove_at_each_width(opcode.name, |width| {
            let [a, b] = two(width);
            bounds(a.range.given(op(opcode), b.range, width), are_in_range(&[a, b]) & holds(opcode.name, a, b), a.value)
        });
    }
    for (comparison, gap) in [("ULessThanEqual", 0), ("ULessThan", 1)] {
        prove_at_each_width("difference", |width| {
            let [low, high] = two(width);
            let premise = are_in_range(&[low, high]) & holds(comparison, low, high);
            bounds(
                Range::difference(high.range, low.range, gap.into()),
                premise,
                result(opcode("ISub"), width, &[high, low]),
            )
        });
    }
}

#[test]
fn conversions() {
    for (opcode, from) in
        ["UConvert", "SConvert"].into_iter().flat_map(|name| INT_WIDTHS.map(|from| (opcode(name), from)))
    {
        prove_at_each_width(&format!("{} from {from} bits", opcode.name), |width| {
            let a = Operand::new("a", from);
            bounds(Range::convert(op(opcode), a.range, from, width), a.is_in_range(), result(opcode, width, &[a]))
        });
    }
}

#[test]
fn binary_operations() {
    for opcode in Opcode::all().filter(|opcode| matches!(opcode.signature, Signature::Int(2) | Signature::Shift)) {
        prove_at_each_width(opcode.name, |width| {
            // A range of a narrower amount is also one of 64 bits.
            let second_width = if opcode.signature == Signature::Shift { 64 } else { width };
            let [a, b] = [Operand::new("a", width), Operand::new("b", second_width)];
            bounds(
                Range::binary(op(opcode), a.range, b.range, width),
                are_in_range(&[a, b]),
                result(opcode, width, &[a, b]),
            )
        });
    }
}

#[test]
fn ternary_operations() {
    for opcode in Opcode::all().filter(|opcode| matches!(opcode.signature, Signature::Int(3) | Signature::BitField)) {
        prove_at_each_width(opcode.name, |width| {
            let other_width = if opcode.signature == Signature::BitField { 64 } else { width };
            let [a, b, c] = [Operand::new("a", width), Operand::new("b", other_width), Operand::new("c", other_width)];
            bounds(
                Range::ternary(op(opcode), b.range, c.range, width),
                are_in_range(&[b, c]),
                result(opcode, width, &[a, b, c]),
            )
        });
    }
}

/// So a new arm for an opcode cannot escape the proofs above.
#[test]
fn nothing_is_concluded_of_other_opcodes() {
    let is_proved = |op: Op, signatures: &[Signature]| {
        op.name().and_then(Opcode::named).is_some_and(|opcode| signatures.contains(&opcode.signature))
    };
    let fields = |range: Range| [range.min.0, range.max.0, range.may.0, range.must.0];
    for op in grammar::instructions().iter().map(|info| info.op) {
        prove_at_each_width(&op.to_string(), |width| {
            let [a, b] = two(width).map(|operand| operand.range);
            let full = fields(Range::full(width));
            Term::truth(
                (is_proved(op, &[Signature::Int(2), Signature::Shift])
                    || fields(Range::binary(op, a, b, width)) == full)
                    && (is_proved(op, &[Signature::Int(3), Signature::BitField])
                        || fields(Range::ternary(op, a, b, width)) == full)
                    && (is_proved(op, &[Signature::IntTest])
                        || Range::compare(op, a, b, width).is_none() && fields(a.given(op, b, width)) == fields(a)),
            )
        });
    }
}
