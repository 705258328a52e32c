//! Cooperative matrices: products, the exchange of elements, and the addresses of those.

use planish_spec::arith::{Scalar, decode_float, encode_float, mask, sign_extend};

use super::tensors::{Place, Tensor};
use super::{Machine, Result, precision};
use crate::FaultKind;
use crate::code::address;
use crate::code::matrices::{Addressing, Locate, Matrix, MatrixOperation, MatrixValue};

/// The active lanes that share one matrix, each with its index among the matrix's invocations.
type Sharers = [(usize, u32)];

impl Machine<'_> {
    pub(super) fn matrix(&mut self, operation: &MatrixOperation) -> Result {
        let matrix = match operation {
            MatrixOperation::Locate(Locate { matrix, .. })
            | MatrixOperation::Constant { to: MatrixValue { matrix, .. }, .. }
            | MatrixOperation::Rearrange { to: MatrixValue { matrix, .. }, .. }
            | MatrixOperation::MulAdd { to: MatrixValue { matrix, .. }, .. } => *matrix,
        };
        let depth =
            if let MatrixOperation::MulAdd { operands, .. } = operation { operands[0].matrix.columns } else { 0 };
        let steps = u64::from(matrix.length()) * u64::from(2 + depth / 8);
        self.steps += steps;
        self.report.work += steps * self.active.list.len() as u64;

        let index = |&lane: &usize| (lane, (lane - self.batch.cluster(lane, matrix.invocations)) as u32);
        let lanes: Vec<(usize, u32)> = self.active.list.iter().map(index).collect();
        for sharers in lanes.chunk_by(|a, b| a.0 - a.1 as usize == b.0 - b.1 as usize) {
            if sharers.len() < matrix.invocations as usize {
                self.complain(FaultKind::DivergentBarrier, sharers[0].0, |_| {
                    format!(
                        "only {} of a cooperative matrix's {} invocations come to it",
                        sharers.len(),
                        matrix.invocations
                    )
                })?;
            }
            match operation {
                MatrixOperation::Constant { to, values } => {
                    self.deal(to, sharers, |element| Some(values[element].into()))
                }
                MatrixOperation::Rearrange { to, from, sources } => {
                    let elements = self.collect(from, sharers);
                    self.deal(to, sharers, |element| *elements.get(sources[element] as usize)?);
                }
                MatrixOperation::MulAdd { to, operands, saturates } => self.mul_add(to, operands, *saturates, sharers),
                MatrixOperation::Locate(locate) => {
                    sharers.iter().for_each(|&(lane, index)| self.locate(locate, lane, index))
                }
            }
        }
        Ok(())
    }

    /// All the elements of a matrix. Those of inactive invocations are undefined.
    fn collect(&self, from: &MatrixValue, sharers: &Sharers) -> Vec<Option<u64>> {
        let mut elements = vec![None; from.matrix.elements() as usize];
        for (component, term) in (0..).zip(&from.components) {
            for &(lane, index) in sharers.iter().filter(|&&(_, index)| !from.matrix.is_padding(index, component)) {
                elements[from.matrix.element(index, component) as usize] = self.rows.get(term.row, lane);
            }
        }
        elements
    }

    fn deal(&self, to: &MatrixValue, sharers: &Sharers, value: impl Fn(usize) -> Option<u64>) {
        for (component, term) in (0..).zip(&to.components) {
            for &(lane, index) in sharers {
                self.rows.set(term.row, lane, value(to.matrix.element(index, component) as usize));
            }
        }
    }

    /// Vulkan leaves the order and the precision of the sum to the device. Here it is rounded once, from `f64`, and a
    /// variation moves it by up to a last place of its terms.
    fn mul_add(&self, to: &MatrixValue, operands: &[MatrixValue; 3], saturates: bool, sharers: &Sharers) {
        let (ty, shapes) = (to.components[0].ty, [operands[0].matrix, operands[1].matrix]);
        if ty.is_float() || to.small_float.is_some() {
            let [a, b, c] = operands.each_ref().map(|operand| self.numbers(operand, sharers, real));
            self.deal(to, sharers, |element| {
                let mut sum = c[element]? + dot(&a, &b, shapes, element, |sum, x, y| sum + x * y)?;
                if self.checks.variation != 0 {
                    let terms = c[element]?.abs() + dot(&a, &b, shapes, element, |sum, x, y| sum + (x * y).abs())?;
                    let width = if ty.is_float() { ty.width() } else { 16 };
                    sum += terms * precision::ulp(width) * precision::share(sum.to_bits(), self.checks.variation).0;
                }
                Some(to.small_float.map_or_else(|| encode_float(sum, ty.width()), |format| format.encode(sum, false)))
            });
        } else {
            let [a, b, c] = operands.each_ref().map(|operand| self.numbers(operand, sharers, integer));
            let highest = i128::from(mask(ty.width() - u32::from(to.is_signed)));
            let range = if to.is_signed { !highest } else { 0 }..=highest;
            self.deal(to, sharers, |element| {
                let product = dot(&a, &b, shapes, element, |sum: i128, x, y| sum.wrapping_add(x.wrapping_mul(y)))?;
                let mut sum = product.wrapping_add(c[element]?);
                if saturates {
                    // Only the last addition saturates. An overflow before it has no defined result.
                    if !range.contains(&product) {
                        return None;
                    }
                    sum = sum.clamp(*range.start(), *range.end());
                }
                Some(sum as u64 & mask(ty.width()))
            });
        }
    }

    fn numbers<T>(&self, from: &MatrixValue, sharers: &Sharers, read: fn(&MatrixValue, u64) -> T) -> Vec<Option<T>> {
        self.collect(from, sharers).into_iter().map(|bits| Some(read(from, bits?))).collect()
    }

    fn locate(&self, locate: &Locate, lane: usize, invocation: u32) {
        let (rows, matrix) = (self.rows, locate.matrix);
        let tensor = Tensor::read(&locate.addressing, |term| rows.get(term.row, lane).map(|bits| bits as u32));
        let place = |element: u32| match locate.addressing {
            Addressing::Strided { stride, unit, is_column_major } => {
                let [row, column] = matrix.coordinates(element).map(u64::from);
                let (line, along) = if is_column_major { (column, row) } else { (row, column) };
                let start = line.saturating_mul(rows.get(stride, lane)?).saturating_mul(unit);
                Some(Place::at(start.saturating_add(along * locate.size)))
            }
            Addressing::Tensor { .. } => tensor.as_ref()?.place(locate, element),
        };
        for (component, to) in (0..).zip(&locate.to) {
            let place = match place(matrix.element(invocation, component)) {
                _ if locate.is_store && matrix.is_padding(invocation, component) => Some(Place::Clipped),
                place => place,
            };
            let pointer = rows.get(locate.pointer, lane).zip(place).map(|(base, place)| match place {
                Place::Memory { offset, .. } => self.memory.within_variable(base, offset, locate.size),
                // A decode function is called all the same, and its result is dropped.
                _ if !to.coordinates.is_empty() => base,
                _ => address::NOWHERE,
            });
            rows.set(to.pointer.row, lane, pointer);
            rows.set(to.is_clipped.row, lane, place.map(|place| matches!(place, Place::Clipped).into()));
            rows.set(to.is_clamped.row, lane, place.map(|place| matches!(place, Place::Clamped).into()));
            let axes = to.coordinates.len() / 2;
            for (index, term) in to.coordinates.iter().enumerate() {
                let coordinate = place.map(|place| match place {
                    Place::Memory { coordinates, .. } => coordinates[index / axes][index % axes].into(),
                    _ => 0,
                });
                rows.set(term.row, lane, coordinate);
            }
        }
    }
}

fn real(of: &MatrixValue, bits: u64) -> f64 {
    match (of.small_float, of.components[0].ty) {
        (Some(format), _) => format.decode(bits),
        (None, Scalar::Float(width)) => decode_float(bits, width),
        _ => integer(of, bits) as f64,
    }
}

fn integer(of: &MatrixValue, bits: u64) -> i128 {
    if of.is_signed { sign_extend(bits, of.components[0].ty.width()).into() } else { bits.into() }
}

/// One element of the product of two matrices.
fn dot<T: Copy + Default>(
    a: &[Option<T>],
    b: &[Option<T>],
    [left, right]: [Matrix; 2],
    element: usize,
    add_product: impl Fn(T, T, T) -> T,
) -> Option<T> {
    let (depth, columns) = (left.columns as usize, right.columns as usize);
    let (row, column) = (&a[element / columns * depth..][..depth], b[element % columns..].iter().step_by(columns));
    row.iter().zip(column).try_fold(T::default(), |sum, (&x, &y)| Some(add_product(sum, x?, y?)))
}
