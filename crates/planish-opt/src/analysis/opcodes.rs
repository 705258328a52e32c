//! Families of opcodes.

use planish_ir::Op;

pub fn is_chain(op: Op) -> bool {
    matches!(op, Op::AccessChain | Op::InBoundsAccessChain)
}

/// Float addition and multiplication commute too, but the order of their operands is left alone: it
/// can decide which multiplication a driver fuses.
pub fn commutes(op: Op) -> bool {
    matches!(
        op,
        Op::IAdd
            | Op::IMul
            | Op::BitwiseAnd
            | Op::BitwiseOr
            | Op::BitwiseXor
            | Op::IEqual
            | Op::INotEqual
            | Op::LogicalAnd
            | Op::LogicalOr
            | Op::LogicalEqual
            | Op::LogicalNotEqual
            | Op::UMin
            | Op::UMax
            | Op::SMin
            | Op::SMax
    )
}

pub fn is_int_comparison(op: Op) -> bool {
    (Op::IEqual..=Op::SLessThanEqual).contains(&op)
}

/// The integer comparison that gives the same answer with its operands exchanged.
pub fn mirrored(op: Op) -> Op {
    const PAIRS: [(Op, Op); 4] = [
        (Op::ULessThan, Op::UGreaterThan),
        (Op::SLessThan, Op::SGreaterThan),
        (Op::ULessThanEqual, Op::UGreaterThanEqual),
        (Op::SLessThanEqual, Op::SGreaterThanEqual),
    ];
    partner(op, &PAIRS)
}

/// The integer comparison that gives the opposite answer.
pub fn negated(op: Op) -> Op {
    const PAIRS: [(Op, Op); 5] = [
        (Op::IEqual, Op::INotEqual),
        (Op::ULessThan, Op::UGreaterThanEqual),
        (Op::SLessThan, Op::SGreaterThanEqual),
        (Op::ULessThanEqual, Op::UGreaterThan),
        (Op::SLessThanEqual, Op::SGreaterThan),
    ];
    partner(op, &PAIRS)
}

#[inline(always)]
fn partner(op: Op, pairs: &[(Op, Op)]) -> Op {
    pairs.iter().find_map(|&(a, b)| (op == a).then_some(b).or((op == b).then_some(a))).unwrap_or(op)
}

/// Whether, on vectors, each component of the result depends only on the same component of each vector
/// operand, and any value there is harmless. The same opcode then works on scalars.
pub fn is_componentwise(op: Op) -> bool {
    let between = |first: Op, last: Op| (first..=last).contains(&op);
    between(Op::ConvertSToF, Op::QuantizeToF16)
        || between(Op::SNegate, Op::FMul)
        || matches!(op, Op::FDiv | Op::FRem | Op::FMod | Op::IsNan | Op::IsInf | Op::Ldexp)
        || between(Op::LogicalEqual, Op::Not)
        || between(Op::Round, Op::InverseSqrt)
        || between(Op::FMin, Op::Fma)
        || between(Op::NMin, Op::NClamp)
}

/// Roughly what it costs to run, in simple operations.
pub fn cost(op: Op) -> u32 {
    match op {
        Op::AccessChain | Op::Bitcast | Op::FNegate | Op::FAbs | Op::LogicalNot => 0,
        _ if (Op::VectorShuffle..=Op::CopyObject).contains(&op) => 0,
        Op::UDiv | Op::SDiv | Op::UMod | Op::SRem | Op::SMod | Op::FDiv | Op::FRem | Op::FMod => 4,
        Op::FunctionCall | Op::MatrixTimesMatrix | Op::MatrixInverse | Op::Determinant => 64,
        Op::MatrixTimesVector | Op::VectorTimesMatrix | Op::MatrixTimesScalar | Op::OuterProduct => 8,
        _ if (Op::Sin..=Op::InverseSqrt).contains(&op) || (Op::Length..=Op::Refract).contains(&op) => 4,
        _ => 1,
    }
}
