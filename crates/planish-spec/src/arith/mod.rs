//! SPIR-V's arithmetic on scalars, which gives the same bits on every host.
//!
//! A number is its bits, zero-extended to a `u64`. The answer is `None` where SPIR-V or Vulkan
//! leaves the result undefined or up to the device, and for an opcode that is not scalar arithmetic.

mod float;
mod int;
mod range;
mod word;

pub use float::{decode_float, encode_float, is_correctly_rounded, is_normal_or_zero};
pub use int::{int_binary, int_extended, mask, sign_extend};
pub use range::{Range, RangeOf};
pub use word::Word;

use crate::Op;

/// The type of a scalar, with its width. Signedness belongs to opcodes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scalar {
    Bool,
    /// 8, 16, 32 or 64 bits.
    Int(u32),
    /// IEEE 754, of 16, 32 or 64 bits.
    Float(u32),
}

impl Scalar {
    pub fn width(self) -> u32 {
        match self {
            Scalar::Bool => 1,
            Scalar::Int(width) | Scalar::Float(width) => width,
        }
    }

    pub fn is_float(self) -> bool {
        matches!(self, Scalar::Float(_))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Number {
    pub ty: Scalar,
    pub bits: u64,
}

impl Number {
    /// Its value, if it is a float.
    pub fn real(self) -> Option<f64> {
        self.ty.is_float().then(|| decode_float(self.bits, self.ty.width()))
    }
}

/// One component of the result of a component-wise instruction, core or GLSL.std.450.
///
/// Floats round to nearest even and keep denormals, and every NaN that arithmetic makes is the same one.
pub fn evaluate(op: Op, result: Scalar, operands: &[Number]) -> Option<u64> {
    match (op, operands) {
        (Op::Select, [condition, yes, no]) => Some(if condition.bits != 0 { yes.bits } else { no.bits }),
        (Op::Bitcast, [x]) => (x.ty.width() == result.width()).then_some(x.bits),
        _ if result.is_float() || operands.first()?.ty.is_float() => float::evaluate(op, result, operands),
        _ => int::evaluate(op, result.width(), operands),
    }
}
