//! The matrix product: which kernel suits a shape, and what the kernels have in common.

mod direct;
mod tiled;

use planish_gpu::prelude::*;

use super::Matrix;
use crate::error::check_shape;
use crate::tuning::LOOP_BUDGET;
use crate::{Result, Summand, Target, Tuning};

/// The most terms of a sum that one launch adds. Each kernel takes at least one in a round of its loop.
const TERMS_PER_LAUNCH: u32 = LOOP_BUDGET;

/// How invocations share the elements of a product.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Strategy {
    /// One for each invocation, for matrices so narrow that a tile would be mostly empty.
    Elements,
    /// A block for each invocation, read straight from the buffers.
    Blocks,
    /// A square of this side for each workgroup, read through workgroup memory.
    Tiles(u32),
}

impl Strategy {
    fn choose(tuning: &Tuning, shape: Shape) -> Strategy {
        /// Large tiles read half as much, which pays only if there are enough of them to fill a GPU.
        const ENOUGH_TILES: u32 = 128;
        let narrowest = shape.rows.min(shape.columns);
        let large_tiles = shape.batch * shape.rows.div_ceil(tiled::LARGE) * shape.columns.div_ceil(tiled::LARGE);
        match narrowest {
            0..16 => Strategy::Elements,
            _ if tuning.target == Target::Cpu || tuning.workgroup_size < tiled::LANES => Strategy::Blocks,
            _ if narrowest > tiled::SMALL && large_tiles >= ENOUGH_TILES => Strategy::Tiles(tiled::LARGE),
            _ => Strategy::Tiles(tiled::SMALL),
        }
    }
}

/// `batch` products, each of `rows` by `columns` sums of `terms` terms.
#[derive(Clone, Copy, Data)]
struct Shape {
    batch: u32,
    rows: u32,
    columns: u32,
    terms: u32,
}

impl<T: Summand> Matrix<'_, T> {
    /// The product `self * right`, row by row. For batches it is the product of each pair, one after another, and a batch
    /// of one matrix is paired with each of the other's.
    ///
    /// Integers wrap. Sums of `f16`s are made in `f32`, and rounded once for each launch.
    ///
    /// The cost is a multiplication and an addition for each term, and one launch for every 32,768 columns
    /// of `self`. Each sum belongs to one invocation, so [`matvec`](Matrix::matvec) and [`dot`](super::Linear::dot) are
    /// faster where there are few.
    ///
    /// # Errors
    /// If the columns of `self` are not as many as the rows of `right`, if the batches differ, or if the product is too
    /// large for a buffer.
    pub fn matmul(self, right: Matrix<'_, T>) -> Result<Buffer<T>> {
        check_shape("matmul", "the number of rows on the right", self.columns, right.rows)?;
        if self.batch != 1 && right.batch != 1 {
            check_shape("matmul", "the number of matrices on the right", self.batch, right.batch)?;
        }
        let batch = if self.batch == 1 { right.batch } else { self.batch };
        let shape = Shape { batch, rows: self.rows, columns: right.columns, terms: self.columns };
        let device = self.elements.device();
        let len = super::volume("matmul", [batch, shape.rows, shape.columns])?;
        if len == 0 || shape.terms == 0 {
            return Ok(device.zeros(len)?);
        }

        let key = (Strategy::choose(&Tuning::of(device), shape), !self.is_transposed, right.is_transposed);
        let multiply = device.cached(key, |&(strategy, left_terms_adjoin, right_terms_adjoin)| {
            kernel("matmul", |shape: Val<Shape>, first: Val<u32>, left: Operand<T>, right: Operand<T>, out| {
                let shape = shape.fields();
                let product = Product {
                    left: Factor::new(left, shape.rows, shape.terms, left_terms_adjoin),
                    right: Factor::new(right, shape.columns, shape.terms, right_terms_adjoin),
                    batch: shape.batch,
                    terms: first..first.saturating_add(TERMS_PER_LAUNCH).min(shape.terms),
                    out,
                };
                match strategy {
                    Strategy::Elements => direct::by_elements(&product),
                    Strategy::Blocks => direct::by_blocks(&product),
                    Strategy::Tiles(side) => tiled::by_tiles(&product, side),
                }
            })
        })?;
        let mut out = device.scratch(len)?;
        for first in (0..shape.terms).step_by(TERMS_PER_LAUNCH as usize) {
            multiply
                .run(device, (shape, first, (self.elements, self.step()), (right.elements, right.step()), &mut out))?;
        }
        Ok(out)
    }
}

/// The elements of a batch, and the distance from one matrix to the next.
type Operand<T> = (In<T>, Val<u32>);

/// One side of a product. Its *lines* are the rows on the left and the columns on the right, so both sides read alike.
#[derive(Clone, Copy)]
struct Factor<T> {
    elements: In<T>,
    matrix_step: Val<u32>,
    lines: Val<u32>,
    line_step: Val<u32>,
    term_step: Val<u32>,
    /// The terms of a line lie next to each other in memory. Otherwise the lines do.
    terms_adjoin: bool,
}

impl<T: Summand> Factor<T> {
    fn new((elements, matrix_step): Operand<T>, lines: Val<u32>, terms: Val<u32>, terms_adjoin: bool) -> Self {
        let (line_step, term_step) = if terms_adjoin { (terms, val(1)) } else { (val(1), lines) };
        Factor { elements, matrix_step, lines, line_step, term_step, terms_adjoin }
    }

    /// Where a line starts. The last stands in for those past the edge, whose sums are never stored.
    fn start(self, matrix: Val<u32>, line: Val<u32>) -> Val<u32> {
        matrix * self.matrix_step + line.min(self.lines - 1) * self.line_step
    }

    fn term(self, start: Val<u32>, term: Val<u32>) -> Val<T::Wide> {
        self.elements.at_clamped(start + term * self.term_step).cast()
    }
}

/// What one launch is to do.
struct Product<T> {
    left: Factor<T>,
    right: Factor<T>,
    batch: Val<u32>,
    terms: std::ops::Range<Val<u32>>,
    out: InOut<T>,
}

impl<T: Summand> Product<T> {
    /// Gives a workgroup to each tile of `height` by `width`. `body` takes its matrix, its first row and column, and the lane.
    fn for_each_tile(&self, [height, width]: [u32; 2], lanes: u32, body: impl FnOnce([Val<u32>; 3], Val<u32>)) {
        let down = self.left.lines.div_ceil(height);
        let across = self.right.lines.div_ceil(width);
        for_each_group(self.batch * down * across, lanes, |tile, lane| {
            let band = tile / across;
            body([band / down, band % down * height, tile % across * width], lane);
        });
    }

    /// Adds the sums to what earlier launches left.
    fn store(&self, matrix: Val<u32>, rows: &[Val<u32>], columns: &[Val<u32>], sums: &Sums<T::Wide>) {
        let (height, width) = (self.left.lines, self.right.lines);
        for (&row, sums) in rows.iter().zip(&sums.0) {
            for (&column, sum) in columns.iter().zip(sums) {
                if_(row.lt(height) & column.lt(width), || {
                    let at = (matrix * height + row) * width + column;
                    let earlier = if_else(self.terms.start.eq(0), Val::zeroed, || self.out.at(at));
                    self.out.set(at, (sum.get() + earlier.cast::<T::Wide>()).cast::<T>());
                });
            }
        }
    }
}

/// A block of the product, in one invocation's registers.
struct Sums<T>(Vec<Vec<Var<T>>>);

impl<T: Number> Sums<T> {
    fn new(rows: usize, columns: usize) -> Self {
        Sums((0..rows).map(|_| (0..columns).map(|_| var(T::ZERO)).collect()).collect())
    }

    /// Adds one term to each sum of a row.
    fn add(&self, row: usize, left: Val<T>, right: &[Val<T>]) {
        for (&sum, &right) in self.0[row].iter().zip(right) {
            sum.set(sum + left * right);
        }
    }
}
