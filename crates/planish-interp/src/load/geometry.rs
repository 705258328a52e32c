//! Vectors and matrices, by the specification's formulas. A matrix is its columns, one after another.

use planish_spec::Op;

use super::emitter::Emitter;
use super::{Inst, Loader, Result};
use crate::code::Term;
use crate::error::malformed;
use crate::types::Shape;

impl Loader<'_> {
    pub(super) fn geometry(&mut self, inst: &Inst<'_>) -> Result<Option<Vec<Term>>> {
        let is_geometry = matches!(inst.op, Op::VectorTimesMatrix | Op::MatrixTimesVector | Op::MatrixTimesMatrix)
            || matches!(inst.op, Op::OuterProduct | Op::Transpose | Op::Determinant | Op::MatrixInverse)
            || matches!(inst.op, Op::Dot | Op::Length | Op::Distance | Op::Cross | Op::Normalize)
            || matches!(inst.op, Op::FaceForward | Op::Reflect | Op::Refract);
        if !is_geometry {
            return Ok(None);
        }
        let values = inst.operands.iter().map(|&id| self.value(id)).collect::<Result<Vec<_>>>()?;
        let operands: Vec<&[Term]> = values.iter().map(|value| &value.terms[..]).collect();
        if operands.is_empty() || operands.iter().any(|terms| !(1..=16).contains(&terms.len())) {
            return malformed("its operands are not vectors or matrices");
        }
        // The height of the first operand, as a matrix or as a column.
        let rows = match self.types[values[0].ty].shape {
            Shape::Array { element, is_vector: false, .. } => self.types[element].scalars as usize,
            _ => operands[0].len(),
        };
        let emit = &mut self.emit;
        Ok(Some(match (inst.op, &operands[..]) {
            (Op::Dot, [x, y]) => vec![emit.dot(x, y)],
            (Op::VectorTimesMatrix, [row, matrix]) => emit.product(row, matrix, 1),
            (Op::MatrixTimesVector | Op::MatrixTimesMatrix | Op::OuterProduct, [x, y]) => emit.product(x, y, rows),
            (Op::Transpose, [matrix]) => (0..rows).flat_map(|row| row_of(matrix, row, rows)).collect(),
            (Op::Determinant, [matrix]) if matrix.len() == rows * rows => vec![emit.determinant(matrix, rows)],
            (Op::MatrixInverse, [matrix]) if matrix.len() == rows * rows && rows > 1 => {
                let determinant = emit.determinant(matrix, rows);
                let adjugate: Vec<Term> =
                    (0..matrix.len()).map(|at| emit.cofactor(matrix, rows, at % rows, at / rows)).collect();
                emit.scale(Op::FDiv, &adjugate, determinant)
            }
            (Op::Length, [x]) => vec![emit.length(x)],
            (Op::Distance, [x, y]) => {
                let difference = emit.pairwise(Op::FSub, x, y);
                vec![emit.length(&difference)]
            }
            (Op::Normalize, [x]) => {
                let length = emit.length(x);
                emit.scale(Op::FDiv, x, length)
            }
            (Op::Cross, &[&[x0, x1, x2], &[y0, y1, y2]]) => {
                let forward = emit.pairwise(Op::FMul, &[x1, x2, x0], &[y2, y0, y1]);
                let backward = emit.pairwise(Op::FMul, &[x2, x0, x1], &[y1, y2, y0]);
                emit.pairwise(Op::FSub, &forward, &backward)
            }
            (Op::FaceForward, [normal, incident, reference]) => {
                let along = emit.dot(reference, incident);
                let faces = emit.is_negative(along);
                let turn = |&x: &Term| {
                    let negated = emit.unary(Op::FNegate, x);
                    emit.select(faces, x, negated)
                };
                normal.iter().map(turn).collect()
            }
            (Op::Reflect, [incident, normal]) => {
                let along = emit.dot(normal, incident);
                let twice = emit.with_float(Op::FMul, along, 2.0);
                let bounce = emit.scale(Op::FMul, normal, twice);
                emit.pairwise(Op::FSub, incident, &bounce)
            }
            (Op::Refract, &[incident, normal, &[ratio]]) => emit.refract(incident, normal, ratio),
            _ => return malformed("its operands do not suit it"),
        }))
    }
}

fn row_of(matrix: &[Term], row: usize, rows: usize) -> Vec<Term> {
    matrix.iter().skip(row).step_by(rows).copied().collect()
}

impl Emitter {
    fn dot(&mut self, x: &[Term], y: &[Term]) -> Term {
        let products = self.pairwise(Op::FMul, x, y);
        self.reduce(Op::FAdd, &products)
    }

    pub fn length(&mut self, x: &[Term]) -> Term {
        let squared = self.dot(x, x);
        self.unary(Op::Sqrt, squared)
    }

    fn is_negative(&mut self, x: Term) -> Term {
        let zero = self.float(x.ty, 0.0);
        self.compare(Op::FOrdLessThan, x, zero)
    }

    /// The product of two matrices, of which the left has this many `rows`.
    fn product(&mut self, left: &[Term], right: &[Term], rows: usize) -> Vec<Term> {
        let cells = right.chunks(left.len() / rows).flat_map(|column| (0..rows).map(move |row| (column, row)));
        cells.map(|(column, row)| self.dot(&row_of(left, row, rows), column)).collect()
    }

    fn determinant(&mut self, matrix: &[Term], size: usize) -> Term {
        if size == 1 {
            return matrix[0];
        }
        let cofactors: Vec<Term> = (0..size).map(|row| self.cofactor(matrix, size, 0, row)).collect();
        self.dot(&matrix[..size], &cofactors)
    }

    fn cofactor(&mut self, matrix: &[Term], size: usize, column: usize, row: usize) -> Term {
        let kept = (0..matrix.len()).filter(|at| at / size != column && at % size != row);
        let minor = self.determinant(&kept.map(|at| matrix[at]).collect::<Vec<Term>>(), size - 1);
        if (column + row).is_multiple_of(2) { minor } else { self.unary(Op::FNegate, minor) }
    }

    fn refract(&mut self, incident: &[Term], normal: &[Term], ratio: Term) -> Vec<Term> {
        let cosine = self.dot(normal, incident);
        let (ratio, one, zero) =
            (self.compute(Op::FConvert, cosine.ty, &[ratio]), self.float(cosine.ty, 1.0), self.float(cosine.ty, 0.0));
        let cosine_squared = self.binary(Op::FMul, cosine, cosine);
        let sine_squared = self.binary(Op::FSub, one, cosine_squared);
        let bent_sine_squared = self.reduce(Op::FMul, &[ratio, ratio, sine_squared]);
        let bent_cosine_squared = self.binary(Op::FSub, one, bent_sine_squared);
        let is_reflected = self.is_negative(bent_cosine_squared);
        let parts = [self.binary(Op::FMul, ratio, cosine), self.unary(Op::Sqrt, bent_cosine_squared)];
        let depth = self.reduce(Op::FAdd, &parts);
        let (onward, inward) = (self.scale(Op::FMul, incident, ratio), self.scale(Op::FMul, normal, depth));
        self.pairwise(Op::FSub, &onward, &inward).into_iter().map(|x| self.select(is_reflected, zero, x)).collect()
    }
}
