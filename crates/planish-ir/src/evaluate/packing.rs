//! Constants whose bits are cut into components in another way. The first component takes the lowest bits.

use planish_spec::arith::{self, Number, Scalar};

use super::{Floats, Numbers, scalar};
use crate::Op;

const F16: Scalar = Scalar::Float(16);
const F32: Scalar = Scalar::Float(32);

/// The same bits, as scalars of type `ty`.
pub(super) fn recut(numbers: &[Number], ty: Scalar) -> Numbers {
    let (from, to) = (numbers.first().map_or(1, |number| number.ty.width()), ty.width());
    if from >= to {
        let piece = |bits: u64, index: u32| Number { ty, bits: bits >> (index * to) & arith::mask(to) };
        numbers.iter().flat_map(|number| (0..from / to).map(move |index| piece(number.bits, index))).collect()
    } else {
        let join = |pieces: &[Number]| pieces.iter().rev().fold(0, |high, piece| high << from | piece.bits);
        numbers.chunks((to / from) as usize).map(|pieces| Number { ty, bits: join(pieces) }).collect()
    }
}

/// The instructions of GLSL.std.450 that pack floats into a 32-bit integer, or unpack them.
pub(super) fn convert(op: Op, numbers: &[Number]) -> Option<Numbers> {
    let pack = |narrow: &dyn Fn(Number) -> Option<Number>| {
        Some(recut(&numbers.iter().map(|&x| narrow(x)).collect::<Option<Numbers>>()?, Scalar::Int(32)))
    };
    let unpack =
        |ty: Scalar, widen: &dyn Fn(Number) -> Option<Number>| recut(numbers, ty).into_iter().map(widen).collect();
    let pack_norm = |width, signed| pack(&|x| Norm { width, signed }.encode(x));
    let unpack_norm = |width, signed| unpack(Scalar::Int(width), &|x| Norm { width, signed }.decode(x));
    match op {
        Op::PackHalf2x16 => pack(&|x| step(Op::FConvert, F16, &[x])),
        Op::PackSnorm4x8 | Op::PackUnorm4x8 => pack_norm(8, op == Op::PackSnorm4x8),
        Op::PackSnorm2x16 | Op::PackUnorm2x16 => pack_norm(16, op == Op::PackSnorm2x16),
        Op::UnpackHalf2x16 => unpack(F16, &|x| step(Op::FConvert, F32, &[x])),
        Op::UnpackSnorm4x8 | Op::UnpackUnorm4x8 => unpack_norm(8, op == Op::UnpackSnorm4x8),
        Op::UnpackSnorm2x16 | Op::UnpackUnorm2x16 => unpack_norm(16, op == Op::UnpackSnorm2x16),
        _ => None,
    }
}

/// An integer that stands for a fraction, from -1 or 0 up to 1.
struct Norm {
    width: u32,
    signed: bool,
}

impl Norm {
    fn encode(&self, x: Number) -> Option<Number> {
        let scaled = step(Op::FMul, F32, &[self.clamp(x)?, self.scale()])?;
        let convert = if self.signed { Op::ConvertFToS } else { Op::ConvertFToU };
        step(convert, Scalar::Int(self.width), &[step(Op::Round, F32, &[scaled])?])
    }

    fn decode(&self, x: Number) -> Option<Number> {
        let whole = step(if self.signed { Op::ConvertSToF } else { Op::ConvertUToF }, F32, &[x])?;
        self.clamp(step(Op::FDiv, F32, &[whole, self.scale()])?)
    }

    fn scale(&self) -> Number {
        float(arith::mask(self.width - u32::from(self.signed)) as f32)
    }

    fn clamp(&self, x: Number) -> Option<Number> {
        step(Op::FClamp, F32, &[x, float(if self.signed { -1.0 } else { 0.0 }), float(1.0)])
    }
}

fn float(value: f32) -> Number {
    Number { ty: F32, bits: value.to_bits().into() }
}

fn step(op: Op, ty: Scalar, operands: &[Number]) -> Option<Number> {
    scalar(op, ty, operands, Floats::Any)
}
