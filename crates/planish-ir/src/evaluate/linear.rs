//! Linear algebra on constants, by the specification's formulas, rounding at each step as a device would.

use planish_spec::arith::Number;

use super::{Floats, Layout, Numbers, scalar};
use crate::Op;

pub(super) fn compute(op: Op, result: Layout, operands: &[Numbers]) -> Option<Numbers> {
    let one = |number: Number| Numbers::from_elem(number, 1);
    match (op, operands) {
        (Op::Dot, [x, y]) => dot(x, y).map(one),
        (Op::VectorTimesMatrix, [row, matrix]) => product(row, matrix, 1),
        (Op::MatrixTimesVector | Op::MatrixTimesMatrix | Op::OuterProduct, [x, y]) => product(x, y, result.rows),
        (Op::Length, [x]) => length(x).map(one),
        (Op::Distance, [x, y]) => length(&difference(x, y)?).map(one),
        (Op::Normalize, [x]) => scale(Op::FDiv, x, length(x)?),
        (Op::Reflect, [incident, normal]) => {
            let along = dot(normal, incident)?;
            difference(incident, &scale(Op::FMul, normal, step(Op::FAdd, along, along)?)?)
        }
        (Op::Cross, [x, y]) if x.len() == 3 => {
            let term = |i: usize, j: usize| step(Op::FMul, *x.get(i)?, *y.get(j)?);
            [(1, 2), (2, 0), (0, 1)].into_iter().map(|(i, j)| step(Op::FSub, term(i, j)?, term(j, i)?)).collect()
        }
        _ => None,
    }
}

pub(super) fn transpose(matrix: &[Number], result: Layout) -> Option<Numbers> {
    let source = |index: usize| matrix.get(index % result.rows * result.columns + index / result.rows).copied();
    (0..matrix.len()).map(source).collect()
}

fn step(op: Op, x: Number, y: Number) -> Option<Number> {
    scalar(op, x.ty, &[x, y], Floats::Any)
}

fn dot<'a>(x: impl IntoIterator<Item = &'a Number>, y: &[Number]) -> Option<Number> {
    let terms = x.into_iter().zip(y).map(|(&x, &y)| step(Op::FMul, x, y));
    terms.reduce(|sum, term| step(Op::FAdd, sum?, term?))?
}

fn length(x: &[Number]) -> Option<Number> {
    let squared = dot(x, x)?;
    scalar(Op::Sqrt, squared.ty, &[squared], Floats::Any)
}

fn difference(x: &[Number], y: &[Number]) -> Option<Numbers> {
    x.iter().zip(y).map(|(&x, &y)| step(Op::FSub, x, y)).collect()
}

fn scale(op: Op, vector: &[Number], by: Number) -> Option<Numbers> {
    vector.iter().map(|&component| step(op, component, by)).collect()
}

/// The product of two matrices, of which the left has this many `rows`.
fn product(left: &[Number], right: &[Number], rows: usize) -> Option<Numbers> {
    let inner = Some(left.len() / rows).filter(|&inner| inner != 0)?;
    let column_of_result = |column| (0..rows).map(move |row| dot(left[row..].iter().step_by(rows), column));
    right.chunks(inner).flat_map(column_of_result).collect()
}
