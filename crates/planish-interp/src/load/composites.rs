//! Building values and taking them apart, which mostly renames rows.

use std::ops::Range;

use planish_spec::Op;

use super::{Inst, Loader, Result, Value};
use crate::code::{Term, UNDEFINED};
use crate::error::malformed;
use crate::types::Shape;

impl Loader<'_> {
    pub(super) fn concatenate(&mut self, ids: &[u32]) -> Result<Vec<Term>> {
        let mut terms = Vec::new();
        for &id in ids {
            terms.extend(self.value(id)?.terms.iter());
        }
        Ok(terms)
    }

    pub(super) fn composite(&mut self, inst: &Inst<'_>) -> Result<Option<Vec<Term>>> {
        Ok(Some(match inst.op {
            Op::Undef => self.undefined(self.ty(inst.ty)?)?,
            Op::CopyObject | Op::CopyLogical | Op::ExpectKHR => self.terms(inst, 0)?.to_vec(),
            Op::CooperativeMatrixLengthKHR | Op::CooperativeMatrixLengthNV => {
                let (matrix, _) = self.matrix_parts(self.ty(inst.word(0)?)?)?;
                vec![self.emit.uint(matrix.length())]
            }
            Op::CompositeConstruct | Op::SampledImage if self.matrix(self.ty(inst.ty)?).is_none() => {
                self.concatenate(inst.operands)?
            }
            Op::CompositeConstruct | Op::CompositeConstructReplicateEXT => {
                let count = self.fields(self.ty(inst.ty)?)?.len();
                self.terms(inst, 0)?.iter().copied().cycle().take(count).collect()
            }
            Op::CompositeExtract => {
                // Charging for the whole of a large array at each extraction would put ordinary programs over the
                // limit.
                let id = inst.word(0)?;
                let whole = self.values.get(&id).cloned().map_or_else(|| self.value(id), Ok)?;
                whole.terms[self.span(&whole, inst.rest(1))?].to_vec()
            }
            Op::CompositeInsert => {
                let (part, whole) = (self.terms(inst, 0)?, self.operand(inst, 1)?);
                let mut terms = whole.terms.to_vec();
                terms.splice(self.span(&whole, inst.rest(2))?, part.iter().copied());
                terms
            }
            Op::VectorShuffle => {
                let (ty, both) = (self.result_component(inst)?, self.concatenate(&[inst.word(0)?, inst.word(1)?])?);
                inst.rest(2)
                    .iter()
                    .map(|&index| both.get(index as usize).copied().unwrap_or(Term { row: UNDEFINED, ty }))
                    .collect()
            }
            Op::VectorExtractDynamic => {
                let (vector, index) = (self.terms(inst, 0)?, self.scalar(inst, 1)?);
                vec![self.pick(&vector, index)]
            }
            Op::VectorInsertDynamic => {
                let (vector, part, index) = (self.terms(inst, 0)?, self.scalar(inst, 1)?, self.scalar(inst, 2)?);
                let length = self.emit.constant(index.ty, vector.len() as u64);
                let is_inside = self.emit.compare(Op::ULessThan, index, length);
                let insert = |(at, &old): (u64, &Term)| {
                    let is_here = self.emit.equals(index, at);
                    let new = self.emit.select(is_here, part, old);
                    self.emit.select(is_inside, new, Term { row: UNDEFINED, ..old })
                };
                (0..).zip(vector.iter()).map(insert).collect()
            }
            Op::Select => {
                let (conditions, yes, no) = (self.terms(inst, 0)?, self.terms(inst, 1)?, self.terms(inst, 2)?);
                let triples = conditions.iter().cycle().zip(yes.iter().zip(no.iter()));
                triples.map(|(&condition, (&yes, &no))| self.emit.select(condition, yes, no)).collect()
            }
            _ => return Ok(None),
        }))
    }

    /// The term at a run-time index, which is undefined if there is none.
    pub(super) fn pick(&mut self, terms: &[Term], index: Term) -> Term {
        let nothing = Term { row: UNDEFINED, ty: terms.first().map_or(index.ty, |term| term.ty) };
        (0..).zip(terms).fold(nothing, |other, (at, &term)| {
            let is_here = self.emit.equals(index, at);
            self.emit.select(is_here, term, other)
        })
    }

    /// Which of a value's scalars make the part that `indices` lead to.
    fn span(&self, whole: &Value, indices: &[u32]) -> Result<Range<usize>> {
        let (mut ty, mut start) = (whole.ty, 0);
        for &index in indices {
            (ty, start) = match &self.types[ty].shape {
                &Shape::Array { element, length: Some(length), .. } if index < length => {
                    (element, start + u64::from(index) * self.types[element].scalars)
                }
                Shape::Struct { members, .. } if (index as usize) < members.len() => {
                    (members[index as usize].ty, start + members[index as usize].first_scalar)
                }
                _ => return malformed(format!("the index {index} is out of range")),
            };
        }
        Ok(start as usize..(start + self.types[ty].scalars) as usize)
    }
}
