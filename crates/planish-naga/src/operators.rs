//! Which of naga's operators and built-in functions are which opcodes. Both directions read these tables.

use naga::ScalarKind::{self, Bool, Float, Sint, Uint};
use naga::{BinaryOperator as B, MathFunction as M};
use planish_spec::Op;

/// What the operands of an opcode must be.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Takes {
    Kind(ScalarKind),
    /// Signed or unsigned, to the same effect.
    Integers,
}

use Takes::{Integers, Kind};

impl Takes {
    fn admits(self, kind: ScalarKind) -> bool {
        self == Kind(kind) || (self == Integers && matches!(kind, Sint | Uint))
    }
}

/// Where an opcode has two rows, the first is how it is written.
const BINARY: &[(Op, B, Takes)] = &[
    (Op::IAdd, B::Add, Integers),
    (Op::ISub, B::Subtract, Integers),
    (Op::IMul, B::Multiply, Integers),
    (Op::FAdd, B::Add, Kind(Float)),
    (Op::FSub, B::Subtract, Kind(Float)),
    (Op::FMul, B::Multiply, Kind(Float)),
    (Op::FDiv, B::Divide, Kind(Float)),
    (Op::FRem, B::Modulo, Kind(Float)),
    (Op::UDiv, B::Divide, Kind(Uint)),
    (Op::SDiv, B::Divide, Kind(Sint)),
    (Op::UMod, B::Modulo, Kind(Uint)),
    (Op::SRem, B::Modulo, Kind(Sint)),
    (Op::BitwiseAnd, B::And, Integers),
    (Op::BitwiseOr, B::InclusiveOr, Integers),
    (Op::BitwiseXor, B::ExclusiveOr, Integers),
    (Op::ShiftLeftLogical, B::ShiftLeft, Integers),
    (Op::ShiftRightLogical, B::ShiftRight, Kind(Uint)),
    (Op::ShiftRightArithmetic, B::ShiftRight, Kind(Sint)),
    (Op::IEqual, B::Equal, Integers),
    (Op::INotEqual, B::NotEqual, Integers),
    (Op::ULessThan, B::Less, Kind(Uint)),
    (Op::ULessThanEqual, B::LessEqual, Kind(Uint)),
    (Op::UGreaterThan, B::Greater, Kind(Uint)),
    (Op::UGreaterThanEqual, B::GreaterEqual, Kind(Uint)),
    (Op::SLessThan, B::Less, Kind(Sint)),
    (Op::SLessThanEqual, B::LessEqual, Kind(Sint)),
    (Op::SGreaterThan, B::Greater, Kind(Sint)),
    (Op::SGreaterThanEqual, B::GreaterEqual, Kind(Sint)),
    (Op::FOrdEqual, B::Equal, Kind(Float)),
    (Op::FOrdNotEqual, B::NotEqual, Kind(Float)),
    (Op::FOrdLessThan, B::Less, Kind(Float)),
    (Op::FOrdLessThanEqual, B::LessEqual, Kind(Float)),
    (Op::FOrdGreaterThan, B::Greater, Kind(Float)),
    (Op::FOrdGreaterThanEqual, B::GreaterEqual, Kind(Float)),
    (Op::LogicalAnd, B::LogicalAnd, Kind(Bool)),
    (Op::LogicalOr, B::LogicalOr, Kind(Bool)),
    (Op::LogicalAnd, B::And, Kind(Bool)),
    (Op::LogicalOr, B::InclusiveOr, Kind(Bool)),
    (Op::LogicalEqual, B::Equal, Kind(Bool)),
    (Op::LogicalNotEqual, B::NotEqual, Kind(Bool)),
];

/// The functions that mean the same on both sides, for every argument on which WGSL defines them.
const MATH: &[(Op, M, Takes)] = &[
    (Op::FAbs, M::Abs, Kind(Float)),
    (Op::SAbs, M::Abs, Kind(Sint)),
    (Op::FMin, M::Min, Kind(Float)),
    (Op::UMin, M::Min, Kind(Uint)),
    (Op::SMin, M::Min, Kind(Sint)),
    (Op::FMax, M::Max, Kind(Float)),
    (Op::UMax, M::Max, Kind(Uint)),
    (Op::SMax, M::Max, Kind(Sint)),
    (Op::FClamp, M::Clamp, Kind(Float)),
    (Op::FSign, M::Sign, Kind(Float)),
    (Op::SSign, M::Sign, Kind(Sint)),
    (Op::Floor, M::Floor, Kind(Float)),
    (Op::Ceil, M::Ceil, Kind(Float)),
    (Op::RoundEven, M::Round, Kind(Float)),
    (Op::Fract, M::Fract, Kind(Float)),
    (Op::Trunc, M::Trunc, Kind(Float)),
    (Op::Sqrt, M::Sqrt, Kind(Float)),
    (Op::InverseSqrt, M::InverseSqrt, Kind(Float)),
    (Op::Dot, M::Dot, Kind(Float)),
    (Op::Length, M::Length, Kind(Float)),
    (Op::Distance, M::Distance, Kind(Float)),
    (Op::Normalize, M::Normalize, Kind(Float)),
    (Op::Cross, M::Cross, Kind(Float)),
    (Op::FMix, M::Mix, Kind(Float)),
    (Op::Step, M::Step, Kind(Float)),
    (Op::SmoothStep, M::SmoothStep, Kind(Float)),
    (Op::Fma, M::Fma, Kind(Float)),
    (Op::Sin, M::Sin, Kind(Float)),
    (Op::Cos, M::Cos, Kind(Float)),
    (Op::Tan, M::Tan, Kind(Float)),
    (Op::Asin, M::Asin, Kind(Float)),
    (Op::Acos, M::Acos, Kind(Float)),
    (Op::Atan, M::Atan, Kind(Float)),
    (Op::Atan2, M::Atan2, Kind(Float)),
    (Op::Sinh, M::Sinh, Kind(Float)),
    (Op::Cosh, M::Cosh, Kind(Float)),
    (Op::Tanh, M::Tanh, Kind(Float)),
    (Op::Asinh, M::Asinh, Kind(Float)),
    (Op::Acosh, M::Acosh, Kind(Float)),
    (Op::Atanh, M::Atanh, Kind(Float)),
    (Op::Radians, M::Radians, Kind(Float)),
    (Op::Degrees, M::Degrees, Kind(Float)),
    (Op::Exp, M::Exp, Kind(Float)),
    (Op::Exp2, M::Exp2, Kind(Float)),
    (Op::Log, M::Log, Kind(Float)),
    (Op::Log2, M::Log2, Kind(Float)),
    (Op::Pow, M::Pow, Kind(Float)),
    (Op::FaceForward, M::FaceForward, Kind(Float)),
    (Op::Reflect, M::Reflect, Kind(Float)),
    (Op::Refract, M::Refract, Kind(Float)),
    (Op::Transpose, M::Transpose, Kind(Float)),
    (Op::Determinant, M::Determinant, Kind(Float)),
    (Op::MatrixInverse, M::Inverse, Kind(Float)),
    (Op::OuterProduct, M::Outer, Kind(Float)),
    (Op::QuantizeToF16, M::QuantizeToF16, Kind(Float)),
    (Op::BitCount, M::CountOneBits, Integers),
    (Op::BitReverse, M::ReverseBits, Integers),
    (Op::FindILsb, M::FirstTrailingBit, Integers),
    (Op::FindUMsb, M::FirstLeadingBit, Kind(Uint)),
    (Op::FindSMsb, M::FirstLeadingBit, Kind(Sint)),
    (Op::PackUnorm4x8, M::Pack4x8unorm, Kind(Float)),
    (Op::PackSnorm4x8, M::Pack4x8snorm, Kind(Float)),
    (Op::PackUnorm2x16, M::Pack2x16unorm, Kind(Float)),
    (Op::PackSnorm2x16, M::Pack2x16snorm, Kind(Float)),
    (Op::PackHalf2x16, M::Pack2x16float, Kind(Float)),
    (Op::UnpackUnorm4x8, M::Unpack4x8unorm, Kind(Uint)),
    (Op::UnpackSnorm4x8, M::Unpack4x8snorm, Kind(Uint)),
    (Op::UnpackUnorm2x16, M::Unpack2x16unorm, Kind(Uint)),
    (Op::UnpackSnorm2x16, M::Unpack2x16snorm, Kind(Uint)),
    (Op::UnpackHalf2x16, M::Unpack2x16float, Kind(Uint)),
];

/// Opcodes that are defined on fewer arguments than the function. Each may be lowered to it, but not imported from it.
const LOOSER_MATH: &[(Op, M, Takes)] = &[
    (Op::UClamp, M::Clamp, Kind(Uint)),
    (Op::SClamp, M::Clamp, Kind(Sint)),
    (Op::Round, M::Round, Kind(Float)),
    (Op::FmaKHR, M::Fma, Kind(Float)),
];

fn opcode<T: PartialEq + Copy>(table: &[(Op, T, Takes)], wanted: T, kind: ScalarKind) -> Option<Op> {
    table.iter().find(|&&(_, it, takes)| it == wanted && takes.admits(kind)).map(|&(op, ..)| op)
}

fn meaning<T: Copy>(table: &[(Op, T, Takes)], wanted: Op) -> Option<(T, Takes)> {
    table.iter().find(|&&(op, ..)| op == wanted).map(|&(_, it, takes)| (it, takes))
}

/// The opcode that agrees with `operator` on scalars and vectors, wherever it is defined.
pub fn binary_op(operator: B, kind: ScalarKind) -> Option<Op> {
    opcode(BINARY, operator, kind)
}

pub fn binary_operator(op: Op) -> Option<(B, Takes)> {
    meaning(BINARY, op)
}

pub fn math_op(function: M, kind: ScalarKind) -> Option<Op> {
    opcode(MATH, function, kind)
}

pub fn looser_math_op(function: M, kind: ScalarKind) -> Option<Op> {
    opcode(LOOSER_MATH, function, kind)
}

pub fn math_function(op: Op) -> Option<(M, Takes)> {
    meaning(MATH, op).or_else(|| meaning(LOOSER_MATH, op))
}

/// The comparison of integers that is true where this one is false.
pub fn opposite(operator: B) -> Option<B> {
    Some(match operator {
        B::Equal => B::NotEqual,
        B::NotEqual => B::Equal,
        B::Less => B::GreaterEqual,
        B::GreaterEqual => B::Less,
        B::Greater => B::LessEqual,
        B::LessEqual => B::Greater,
        _ => return None,
    })
}
