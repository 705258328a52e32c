//! What a fragment knows of its neighbours: derivatives, and inputs at other points than its centre.

use planish_spec::Op;

use super::emitter::F32;
use super::variables::is_private;
use super::{Inst, Loader, Result};
use crate::code::{Instruction, Term};
use crate::error::malformed;

impl Loader<'_> {
    /// The derivative along an axis, or with none the sum of the magnitudes of both.
    pub(super) fn derivative(&mut self, inst: &Inst<'_>, axis: Option<u32>) -> Result<Vec<Term>> {
        let terms = self.terms(inst, 0)?;
        Ok(match axis {
            None => {
                let [x, y] = [0, 1].map(|axis| -> Vec<Term> {
                    self.slope(inst.op, &terms, axis).into_iter().map(|x| self.emit.unary(Op::FAbs, x)).collect()
                });
                self.emit.pairwise(Op::FAdd, &x, &y)
            }
            Some(axis) => self.slope(inst.op, &terms, axis),
        })
    }

    fn slope(&mut self, op: Op, terms: &[Term], axis: u32) -> Vec<Term> {
        match op {
            Op::DPdxCoarse | Op::DPdyCoarse | Op::FwidthCoarse => self.difference(terms, axis, true),
            Op::DPdxFine | Op::DPdyFine | Op::FwidthFine => self.difference(terms, axis, false),
            _ => {
                let [fine, coarse] = [false, true].map(|is_coarse| self.difference(terms, axis, is_coarse));
                self.emit.either(&fine, &coarse)
            }
        }
    }

    /// An input is taken to be linear across a quad. The stand-in says where the centroid and each sample lie.
    pub(super) fn interpolate(&mut self, inst: &Inst<'_>) -> Result<Vec<Term>> {
        let pointer = self.operand(inst, 0)?;
        let mut values = self.load(&pointer)?;
        let operands = self.concatenate(inst.rest(1))?;
        let offset = match inst.op {
            Op::InterpolateAtOffset => operands,
            op => {
                let point = self.ask(op, &operands, [F32; 2]);
                point.into_iter().map(|coordinate| self.emit.with_float(Op::FSub, coordinate, 0.5)).collect()
            }
        };
        let are_floats = values.iter().chain(&offset).all(|term| term.ty.is_float());
        if offset.len() != 2 || !are_floats || !is_private(self.pointer_type(pointer.ty)?.0) {
            return malformed("it takes an input of floats and a point");
        }
        for (axis, distance) in (0..).zip(offset) {
            for (component, value) in (0..).zip(&mut values) {
                let (to, pointer) = (self.emit.fresh(value.ty), pointer.terms[0].row);
                self.emit.push(Instruction::Slope { to, pointer, component, axis });
                let distance = self.emit.compute(Op::FConvert, value.ty, &[distance]);
                let change = self.emit.binary(Op::FMul, to, distance);
                *value = self.emit.binary(Op::FAdd, *value, change);
            }
        }
        Ok(values)
    }
}
