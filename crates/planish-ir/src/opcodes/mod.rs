//! What the compiler knows of each opcode: its class, its effect, its cost and its algebraic properties.
//!
//! `table.rs` has the rows, which compile to an array indexed by opcode. An opcode with no row is of
//! [`Class::Other`], has every effect and may give poison. Opcodes have no order, so a family is a class or a flag
//! here, and never a range of numbers.

mod class;
mod table;

use bitflags::bitflags;

pub use class::{Class, Role};

use crate::Op;

#[derive(Clone, Copy)]
struct Row {
    class: Class,
    effect: Effect,
    cost: u8,
    flags: Flags,
}

bitflags! {
    #[derive(Clone, Copy)]
    struct Flags: u8 {
        const COMMUTATIVE = 1;
        const COMPONENTWISE = 1 << 1;
        const NO_POISON = 1 << 2;
    }
}

/// What an opcode does besides computing a value. [`View::effects`](crate::View::effects) combines it with an
/// instruction's operands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Effect {
    Pure,
    /// It only directs control flow.
    Control,
    /// It is undefined on some operands.
    Traps,
    /// It traps unless its divisor is a constant that is safe.
    Divides,
    /// It gives new memory each time.
    Allocates,
    Loads,
    Stores,
    /// It loads through its second operand and stores through its first.
    Copies,
    /// It stores part of its result through its second operand.
    StoresPart,
    AtomicAccess,
    Synchronises,
    /// It reads memory that nothing writes, through a descriptor.
    ReadsDescriptor,
    /// It reads memory that nothing writes, and depends on the other invocations of its quad.
    ReadsWithQuad,
    ReadsTexel,
    WritesTexel,
    /// It depends on which invocations are active.
    Convergent,
    /// The active invocations run it together.
    Collective,
    LoadsTogether,
    StoresTogether,
    /// The callee's summary says.
    Calls,
    /// The instruction's literal says.
    Foreign,
    /// It may do anything.
    Unknown,
}

const UNLISTED: Row = Row { class: Class::Other, effect: Effect::Unknown, cost: 1, flags: Flags::empty() };

#[inline(always)]
fn row(op: Op) -> &'static Row {
    static BY_OPCODE: [Row; Op::LIMIT] = {
        let mut rows = [UNLISTED; Op::LIMIT];
        let mut index = 0;
        while index < table::ROWS.len() {
            let (op, row) = table::ROWS[index];
            rows[op.0 as usize] = row;
            index += 1;
        }
        rows
    };
    BY_OPCODE.get(usize::from(op.0)).unwrap_or(&UNLISTED)
}

#[inline(always)]
pub(crate) fn effect(op: Op) -> Effect {
    row(op).effect
}

/// Roughly what it costs to run, in simple operations.
#[inline]
pub fn cost(op: Op) -> u32 {
    row(op).cost.into()
}

/// Whether its two operands may be exchanged.
#[inline]
pub fn commutes(op: Op) -> bool {
    row(op).flags.contains(Flags::COMMUTATIVE)
}

/// Whether, on vectors, each component of the result depends only on the same component of each vector
/// operand, and any value there is harmless. The same opcode then works on scalars.
#[inline]
pub fn is_componentwise(op: Op) -> bool {
    row(op).flags.contains(Flags::COMPONENTWISE)
}

/// Whether, with no decoration, it may give poison when no operand is poison.
#[inline]
pub fn may_give_poison(op: Op) -> bool {
    !row(op).flags.contains(Flags::NO_POISON)
}

/// Whether it is of [`Class::Chain`].
#[inline]
pub fn is_chain(op: Op) -> bool {
    Class::of(op) == Class::Chain
}

#[inline]
pub fn is_int_comparison(op: Op) -> bool {
    Class::of(op) == Class::IntComparison
}

#[inline(always)]
pub fn is_float_equality(op: Op) -> bool {
    matches!(op, Op::FOrdEqual | Op::FUnordEqual | Op::FOrdNotEqual | Op::FUnordNotEqual)
}

/// The integer comparison that gives the same answer with its operands exchanged.
#[inline]
pub fn mirrored(op: Op) -> Op {
    match op {
        Op::ULessThan => Op::UGreaterThan,
        Op::UGreaterThan => Op::ULessThan,
        Op::SLessThan => Op::SGreaterThan,
        Op::SGreaterThan => Op::SLessThan,
        Op::ULessThanEqual => Op::UGreaterThanEqual,
        Op::UGreaterThanEqual => Op::ULessThanEqual,
        Op::SLessThanEqual => Op::SGreaterThanEqual,
        Op::SGreaterThanEqual => Op::SLessThanEqual,
        _ => op,
    }
}

/// The integer comparison that gives the opposite answer.
#[inline]
pub fn negated(op: Op) -> Op {
    match op {
        Op::IEqual => Op::INotEqual,
        Op::INotEqual => Op::IEqual,
        Op::ULessThan => Op::UGreaterThanEqual,
        Op::UGreaterThanEqual => Op::ULessThan,
        Op::SLessThan => Op::SGreaterThanEqual,
        Op::SGreaterThanEqual => Op::SLessThan,
        Op::ULessThanEqual => Op::UGreaterThan,
        Op::UGreaterThan => Op::ULessThanEqual,
        Op::SLessThanEqual => Op::SGreaterThan,
        Op::SGreaterThan => Op::SLessThanEqual,
        _ => op,
    }
}

#[cfg(test)]
mod tests {
    use planish_spec::arith::{Number, Scalar, evaluate};
    use planish_spec::{ExtSet, grammar};
    use rustc_hash::FxHashSet;

    use super::*;

    fn listed() -> impl Iterator<Item = Op> {
        table::ROWS.iter().map(|&(op, _)| op)
    }

    /// The result of `op` on each pair of some 8-bit integers, or of booleans, with the pair.
    fn results(op: Op) -> Vec<(u64, u64, u64)> {
        let (operand, values): (_, &[u64]) = match Class::of(op) {
            Class::Logical => (Scalar::Bool, &[0, 1]),
            _ => (Scalar::Int(8), &[0, 1, 2, 127, 128, 255]),
        };
        let result = if is_int_comparison(op) { Scalar::Bool } else { operand };
        let pairs = values.iter().flat_map(|&a| values.iter().map(move |&b| (a, b)));
        let apply = |a, b| evaluate(op, result, &[a, b].map(|bits| Number { ty: operand, bits }));
        pairs.map(|(a, b)| (a, b, apply(a, b).unwrap_or_else(|| panic!("{op} has no result")))).collect()
    }

    #[test]
    fn no_opcode_has_two_rows() {
        let mut seen = FxHashSet::default();
        for op in listed() {
            assert!(seen.insert(op), "{op}");
        }
    }

    #[test]
    fn only_the_glsl_instructions_that_take_a_pointer_have_effects() {
        let all = grammar::instructions().iter().map(|info| info.op);
        let glsl = all.filter(|op| matches!(op.extended(), Some((ExtSet::Glsl, _))));
        assert_eq!(
            glsl.filter(|&op| effect(op) != Effect::Pure).collect::<Vec<_>>(),
            [Op::Modf, Op::Frexp, Op::InterpolateAtCentroid, Op::InterpolateAtSample, Op::InterpolateAtOffset]
        );
    }

    #[test]
    fn commutative_opcodes_commute() {
        for op in listed().filter(|&op| commutes(op)) {
            let results = results(op);
            assert!(results.iter().all(|&(a, b, result)| results.contains(&(b, a, result))), "{op}");
        }
    }

    #[test]
    fn comparisons_agree_with_their_mirrors_and_negations() {
        for op in listed().filter(|&op| is_int_comparison(op)) {
            let (mirror, negation) = (results(mirrored(op)), results(negated(op)));
            for (a, b, result) in results(op) {
                assert!(mirror.contains(&(b, a, result)) && negation.contains(&(a, b, result ^ 1)), "{op} {a} {b}");
            }
        }
    }
}
