//! Values whose bits are cut into components in another way. The first component takes the lowest bits.

use planish_spec::Op;
use planish_spec::arith::{Scalar, mask};

use super::emitter::{Emitter, F32, U32};
use super::{Inst, Loader, Result};
use crate::code::Term;

pub const F16: Scalar = Scalar::Float(16);

/// An integer that stands for a fraction, from -1 or 0 up to 1.
#[derive(Clone, Copy)]
pub struct Norm {
    pub width: u32,
    pub is_signed: bool,
}

impl Norm {
    fn scale(self) -> f64 {
        mask(self.width - u32::from(self.is_signed)) as f64
    }

    fn clamp(self, emit: &mut Emitter, x: Term) -> Term {
        emit.clamp(x, if self.is_signed { -1.0 } else { 0.0 }, 1.0)
    }

    pub fn encode(self, emit: &mut Emitter, x: Term) -> Term {
        let clamped = self.clamp(emit, x);
        let scaled = emit.with_float(Op::FMul, clamped, self.scale());
        let whole = emit.unary(Op::RoundEven, scaled);
        emit.compute(if self.is_signed { Op::ConvertFToS } else { Op::ConvertFToU }, Scalar::Int(self.width), &[whole])
    }

    pub fn decode(self, emit: &mut Emitter, x: Term) -> Term {
        let whole = emit.compute(if self.is_signed { Op::ConvertSToF } else { Op::ConvertUToF }, F32, &[x]);
        let fraction = emit.with_float(Op::FDiv, whole, self.scale());
        self.clamp(emit, fraction)
    }
}

impl Loader<'_> {
    pub(super) fn packing(&mut self, inst: &Inst<'_>) -> Result<Option<Vec<Term>>> {
        let encodes = matches!(inst.op, Op::PackSnorm4x8 | Op::PackUnorm4x8 | Op::PackSnorm2x16 | Op::PackUnorm2x16);
        let is_packing = encodes
            || matches!(inst.op, Op::UnpackSnorm4x8 | Op::UnpackUnorm4x8 | Op::UnpackSnorm2x16 | Op::UnpackUnorm2x16)
            || matches!(inst.op, Op::PackHalf2x16 | Op::UnpackHalf2x16)
            || matches!(inst.op, Op::ConvertUToAccelerationStructureKHR)
            || matches!(inst.op, Op::Bitcast | Op::PackDouble2x32 | Op::UnpackDouble2x32);
        if !is_packing {
            return Ok(None);
        }
        let (terms, ty) = (self.terms(inst, 0)?, self.result_component(inst)?);
        let is_narrow =
            matches!(inst.op, Op::PackSnorm4x8 | Op::PackUnorm4x8 | Op::UnpackSnorm4x8 | Op::UnpackUnorm4x8);
        let is_signed =
            matches!(inst.op, Op::PackSnorm4x8 | Op::PackSnorm2x16 | Op::UnpackSnorm4x8 | Op::UnpackSnorm2x16);
        let norm = Norm { width: if is_narrow { 8 } else { 16 }, is_signed };
        Ok(Some(match inst.op {
            Op::Bitcast | Op::PackDouble2x32 | Op::UnpackDouble2x32 => {
                self.needs.has_split_addresses |= terms.len() == 2 && self.pointer_type(self.ty(inst.ty)?).is_ok();
                self.recut(&terms, ty)
            }
            Op::ConvertUToAccelerationStructureKHR => self.recut(&terms, ty),
            Op::PackHalf2x16 => {
                let halves = self.convert_all(Op::FConvert, F16, &terms);
                self.recut(&halves, U32)
            }
            Op::UnpackHalf2x16 => {
                let halves = self.recut(&terms, F16);
                self.convert_all(Op::FConvert, F32, &halves)
            }
            _ if encodes => {
                let pieces: Vec<Term> = terms.iter().map(|&x| norm.encode(&mut self.emit, x)).collect();
                self.recut(&pieces, U32)
            }
            _ => self
                .recut(&terms, Scalar::Int(norm.width))
                .into_iter()
                .map(|x| norm.decode(&mut self.emit, x))
                .collect(),
        }))
    }

    /// The same bits, as scalars of type `ty`.
    pub(super) fn recut(&mut self, terms: &[Term], ty: Scalar) -> Vec<Term> {
        let (from, to) = (terms.first().map_or(1, |term| term.ty.width()), ty.width());
        let (emit, wide) = (&mut self.emit, Scalar::Int(from.max(to)));
        let mut pieces = Vec::new();
        if from == to {
            pieces.extend(terms);
        } else if from > to {
            for (term, shift) in
                terms.iter().flat_map(|term| (0..from).step_by(to as usize).map(move |shift| (term, shift)))
            {
                let lowered = emit.with_bits(Op::ShiftRightLogical, Term { ty: wide, ..*term }, shift.into());
                pieces.push(emit.with_bits(Op::BitwiseAnd, lowered, mask(to)));
            }
        } else {
            for group in terms.chunks((to / from) as usize) {
                let raise = |(index, term): (u32, &Term)| {
                    emit.with_bits(Op::ShiftLeftLogical, Term { ty: wide, ..*term }, (index * from).into())
                };
                let raised: Vec<Term> = (0..).zip(group).map(raise).collect();
                pieces.push(emit.reduce(Op::BitwiseOr, &raised));
            }
        }
        pieces.into_iter().map(|piece: Term| Term { ty, ..piece }).collect()
    }
}
