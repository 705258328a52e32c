//! Conversions and dot products of bfloat16 and the 8-bit floats.

use planish_spec::arith::Scalar;
use planish_spec::{Decoration, Op};

use super::emitter::F32;
use super::{Inst, Loader, Result};
use crate::TypeId;
use crate::code::{Conversion, Instruction, Term};
use crate::error::unsupported;
use crate::small_floats::SmallFloat;
use crate::types::Shape;

impl Loader<'_> {
    /// The format of a scalar or of the components of a vector or a cooperative matrix, if it is not IEEE's.
    pub(super) fn small_float(&self, mut ty: TypeId) -> Option<SmallFloat> {
        if let Shape::Array { element, .. } = self.types[ty].shape {
            ty = element;
        }
        self.types[ty].small_float
    }

    /// Lowers arithmetic whose result or first operand is of such a format.
    pub(super) fn small_float_arithmetic(&mut self, inst: &Inst<'_>) -> Result<Option<Vec<Term>>> {
        if self.opaque.is_empty() {
            return Ok(None);
        }
        let result = self.type_ids.get(&inst.ty).and_then(|&ty| self.small_float(ty));
        let first = inst.operands.first().and_then(|id| self.values.get(id));
        if result.is_none() && first.and_then(|value| self.small_float(value.ty)).is_none() {
            return Ok(None);
        }
        let ty = if result.is_some() { Scalar::Float(64) } else { self.result_component(inst)? };
        let x = self.widened(inst, 0)?;
        let terms = match inst.op {
            Op::FConvert | Op::ConvertFToS | Op::ConvertFToU | Op::ConvertSToF | Op::ConvertUToF => {
                self.convert_all(inst.op, ty, &x)
            }
            Op::Dot | Op::FDot2MixAcc32VALVE | Op::FDot2MixAcc16VALVE | Op::FDot4MixAcc32VALVE => {
                let y = self.widened(inst, 1)?;
                let mut summands = self.emit.pairwise(Op::FMul, &x, &y);
                if inst.op != Op::Dot {
                    summands.extend(self.widened(inst, 2)?);
                }
                let sum = self.emit.reduce(Op::FAdd, &summands);
                self.convert_all(Op::FConvert, ty, &[sum])
            }
            op => return unsupported(format!("Op{op} on bfloat16 or 8-bit floats")),
        };
        let Some(format) = result else { return Ok(Some(terms)) };
        let saturates = self.module.has((inst.id, None), Decoration::SaturatedToLargestFloat8NormalConversionEXT);
        let conversion = Conversion::Narrow { format, saturates };
        Ok(Some(terms.into_iter().map(|term| self.recode(conversion, Scalar::Int(format.width()), term)).collect()))
    }

    /// An operand, as 32-bit floats if it is of a small format.
    fn widened(&mut self, inst: &Inst<'_>, index: usize) -> Result<Vec<Term>> {
        let value = self.operand(inst, index)?;
        let Some(format) = self.small_float(value.ty) else { return Ok(value.terms.to_vec()) };
        Ok(value.terms.iter().map(|&term| self.recode(Conversion::Widen(format), F32, term)).collect())
    }

    fn recode(&mut self, conversion: Conversion, ty: Scalar, from: Term) -> Term {
        match self.emit.known(from) {
            Some(bits) => self.emit.constant(ty, conversion.apply(bits)),
            None => self.emit.result(ty, |to| Instruction::Convert { to, from: from.row, conversion }),
        }
    }
}
