//! The layers of neural networks that scale each row by a total of that row.

pub mod activation;
mod totals;

use planish_gpu::Param;
use planish_gpu::prelude::*;

use crate::error::check_shape;
use crate::rows::{Extent, Team, fold_rows};
use crate::sequence::{Input, Reader};
use crate::{Arguments, Error, Operator, Result, Sequence, Sum, Summand, Tuning};
use totals::{Exponentials, Merge, Moments};

/// `f32` or `f16`. The arithmetic is done in `f32`.
pub trait Real: Summand<Wide = f32> {}

impl Real for f32 {}
impl Real for f16 {}

/// Operations on each row of a [`Sequence`] that is a matrix, stored row by row.
///
/// ```
/// # use planish_ops::prelude::*;
/// let logits = Device::best()?.upload(&[3.0, 3.0, f32::NEG_INFINITY, 8.0])?;
/// let shares = logits.map_with(0.7, |x, temperature| x / temperature).softmax(2)?;
/// assert!((shares.read(0)? - 0.5).abs() < 1e-6);
/// # Ok::<(), planish_ops::Error>(())
/// ```
///
/// Each reads the sequence twice. On a GPU that is one launch for rows of up to 16,384 elements.
///
/// # Errors
/// Each fails if the sequence is no whole number of rows, or if the device fails.
pub trait Neural: Sequence<Item: Real> {
    /// `exp(x)` over the row's sum of that. Large elements do not overflow. Minus infinity masks an element, and a row
    /// that has nothing else gives NaN.
    fn softmax(self, columns: u32) -> Result<Buffer<Self::Item>> {
        normalize(self, "softmax", columns, (Exponentials::of, Merge), (), |(), total, x, _| {
            (x - total.fields().shift).exp() / total.fields().sum
        })
    }

    /// The logarithm of [`softmax`](Neural::softmax), also where that would round to zero.
    fn log_softmax(self, columns: u32) -> Result<Buffer<Self::Item>> {
        normalize(self, "log_softmax", columns, (Exponentials::of, Merge), (), |(), total, x, _| {
            // `min` keeps a driver from adding the two totals first, which would lose the smaller.
            (x - total.fields().shift).min(0.0) - total.fields().sum.ln()
        })
    }

    /// `(x - mean) / sqrt(variance + epsilon) * weight + bias`, with the mean and the population variance of the row. A row
    /// is as long as `weights`, and `biases` must be too.
    fn layer_norm(
        self,
        weights: &Buffer<Self::Item>,
        biases: &Buffer<Self::Item>,
        epsilon: f32,
    ) -> Result<Buffer<Self::Item>> {
        check_shape("layer_norm", "the number of biases", weights.len(), biases.len())?;
        let finish = |layer: (In<Self::Item>, In<Self::Item>, Val<f32>), total: Val<Moments>, x: Val<f32>, column| {
            let ((weights, biases, epsilon), row) = (layer, total.fields());
            let scaled = (x - row.mean) * (row.spread / row.count + epsilon).inverse_sqrt();
            scaled * weights.at_clamped(column).cast::<f32>() + biases.at_clamped(column).cast::<f32>()
        };
        normalize(self, "layer_norm", weights.len(), (Moments::of, Merge), (weights, biases, epsilon), finish)
    }

    /// `x / sqrt(mean(x²) + epsilon) * weight`. A row is as long as `weights`.
    fn rms_norm(self, weights: &Buffer<Self::Item>, epsilon: f32) -> Result<Buffer<Self::Item>> {
        let finish = |(weights, epsilon): (In<Self::Item>, Val<f32>), squares: Val<f32>, x: Val<f32>, column| {
            let scale = (squares / weights.len().cast::<f32>() + epsilon).inverse_sqrt();
            x * scale * weights.at_clamped(column).cast::<f32>()
        };
        normalize(self, "rms_norm", weights.len(), (|x| x * x, Sum), (weights, epsilon), finish)
    }
}

impl<S: Sequence<Item: Real>> Neural for S {}

/// A sequence among the [`Arguments`] of a kernel.
struct Source<S>(S);

impl<S: Sequence> Arguments for Source<S> {
    type Param = Input<S>;

    fn argument<'a>(self) -> <Input<S> as Param>::Argument<'a>
    where
        Self: 'a,
    {
        self.0.argument()
    }
}

/// Folds what `lift` makes of each row's elements. `finish` takes the parameter, that total, an element and its column.
fn normalize<S: Sequence<Item: Real>, T: Data, A: Arguments>(
    input: S,
    operation: &'static str,
    columns: u32,
    (lift, op): (impl Fn(Val<f32>) -> Val<T> + Copy + 'static, impl Operator<T>),
    arguments: A,
    finish: impl Fn(A::Param, Val<T>, Val<f32>, Val<u32>) -> Val<f32> + Copy + 'static,
) -> Result<Buffer<S::Item>> {
    let (device, reader, len) = (input.device(), input.reader(), input.length()?);
    if !len.is_multiple_of(columns) {
        return Err(Error::Argument { operation, cause: format!("{len} elements do not make rows of {columns}") });
    }
    let extent = Extent { rows: len / columns.max(1), columns };
    let team = Team::along_rows::<T>(&Tuning::to_read(input)?, columns);
    let read = move |input: Input<S>, index: Val<u32>| reader.open(input).at(index).cast::<f32>();

    // A team that has a whole row finds its total itself, and then reads the row again from the cache.
    let has_whole_rows = team.pieces(columns) == 1;
    let totals = if has_whole_rows {
        device.scratch(0)?
    } else {
        let item = move |(input, columns): (Input<S>, Val<u32>), row, column| lift(read(input, columns * row + column));
        fold_rows(device, (team, extent), op, (Source(input), columns), item)?
    };
    let build = move |&(team, has_whole_rows): &(Team, bool)| {
        kernel(
            "normalize",
            |input: Input<S>, param: A::Param, extent: Val<Extent>, totals: In<T>, output: InOut<S::Item>| {
                team.for_each_piece(extent, |piece| {
                    let first = piece.row * extent.fields().columns;
                    let total = if has_whole_rows {
                        piece.fold(op, |column| lift(read(input, first + column)))
                    } else {
                        totals.at(piece.row)
                    };
                    piece.columns.for_each(|column| {
                        let result = finish(param, total, read(input, first + column), column);
                        output.set(first + column, result.cast::<S::Item>());
                    });
                });
            },
        )
    };
    let mut output = device.scratch(len)?;
    let arguments = (input.argument(), arguments.argument(), extent, &totals, &mut output);
    device.cached((team, has_whole_rows), build)?.run(device, arguments)?;
    Ok(output)
}
