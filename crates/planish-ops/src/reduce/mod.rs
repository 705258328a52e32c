//! Folding a sequence into one value.
//!
//! Each workgroup folds a tile, and the tiles' totals are folded likewise until one is left. So the input is read once,
//! and the rounding of floats is that of a tree, and the same in every run.

mod extremes;
mod moments;
mod segments;

use planish_gpu::prelude::*;

use crate::sequence::{Input, Reader};
use crate::strips::Strips;
use crate::tile::Tile;
use crate::{And, Max, Min, OnDevice, Operator, Or, Result, Sequence, Sum, Target, Tuning};

/// The reductions of a [`Sequence`]. Each reads it once, unless it says otherwise, and leaves its result on the device.
///
/// # Errors
/// Each fails if zipped lengths differ, or if the device fails or lacks the element's type.
pub trait Reduce: Sequence {
    /// Combines all the elements, in their order. With none, it gives the identity.
    fn reduce(self, op: impl Operator<Self::Item>) -> Result<OnDevice<Self::Item>> {
        let mut totals = shorten(self, op)?;
        while totals.len() > 1 {
            totals = shorten(&totals, op)?;
        }
        OnDevice::from_buffer(totals)
    }

    /// Integers wrap. The sum has the type of the elements, so cast `f16`s to `f32` first.
    fn sum(self) -> Result<OnDevice<Self::Item>>
    where
        Self::Item: Number,
    {
        self.reduce(Sum)
    }

    /// It ignores NaN. With no number, it gives the greatest integer, or infinity.
    fn min(self) -> Result<OnDevice<Self::Item>>
    where
        Self::Item: Number,
    {
        self.reduce(Min)
    }

    /// It ignores NaN. With no number, it gives the least integer, or minus infinity.
    fn max(self) -> Result<OnDevice<Self::Item>>
    where
        Self::Item: Number,
    {
        self.reduce(Max)
    }

    /// Whether `test` holds of some element.
    fn any(self, test: impl Fn(Self::Element) -> Val<bool> + Copy + 'static) -> Result<OnDevice<bool>> {
        self.map(test).reduce(Or)
    }

    /// Whether `test` holds of every element.
    fn all(self, test: impl Fn(Self::Element) -> Val<bool> + Copy + 'static) -> Result<OnDevice<bool>> {
        self.map(test).reduce(And)
    }

    /// The number of elements for which `test` holds.
    fn count(self, test: impl Fn(Self::Element) -> Val<bool> + Copy + 'static) -> Result<OnDevice<u32>> {
        self.map(move |element| test(element).cast::<u32>()).sum()
    }

    /// The index and the value of the first least element. It ignores NaN. With no number, the index is `u32::MAX`.
    fn argmin(self) -> Result<OnDevice<(u32, Self::Item)>>
    where
        Self::Item: Number + Scalar,
    {
        extremes::find::<_, true>(self)
    }

    /// As [`argmin`](Reduce::argmin), for the first greatest element.
    fn argmax(self) -> Result<OnDevice<(u32, Self::Item)>>
    where
        Self::Item: Number + Scalar,
    {
        extremes::find::<_, false>(self)
    }

    /// The [`sum`](Reduce::sum) of `f32`s or `f64`s, over their number. With none, it is NaN.
    fn mean(self) -> Result<OnDevice<Self::Item>>
    where
        Self::Item: Float + Scalar + HasBits,
    {
        moments::mean(self)
    }

    /// The mean of the squares of the distances from the mean. With no elements, it is NaN.
    ///
    /// It reads the sequence twice, and keeps its precision where the mean is far larger than the spread.
    fn variance(self) -> Result<OnDevice<Self::Item>>
    where
        Self::Item: Float + Scalar + HasBits,
    {
        Ok(self.mean_and_variance()?.1)
    }

    /// Both, for the cost of the [`variance`](Reduce::variance).
    #[allow(clippy::type_complexity, reason = "it is a pair")]
    fn mean_and_variance(self) -> Result<(OnDevice<Self::Item>, OnDevice<Self::Item>)>
    where
        Self::Item: Float + Scalar + HasBits,
    {
        let mean = self.mean()?;
        let variance = moments::variance(self, &mean)?;
        Ok((mean, variance))
    }

    /// The fold of each segment. Segment `i` runs from `offsets[i]` up to `offsets[i + 1]`, so there is one offset more
    /// than there are segments.
    ///
    /// An offset past the end stands for the end, and a segment that does not end after its start gives the identity.
    /// The sequence is read at most twice if no segments overlap, and the work is spread evenly whatever their sizes.
    ///
    /// ```
    /// # use planish_ops::prelude::*;
    /// # let device = Device::best()?;
    /// let sums = device.upload(&[1, 2, 3, 4, 5])?.segmented_reduce(&device.upload(&[0, 2, 2, 5])?, Sum)?;
    /// assert_eq!(sums.download()?, [3, 0, 12]);
    /// # Ok::<(), planish_ops::Error>(())
    /// ```
    fn segmented_reduce(
        self,
        offsets: impl Sequence<Item = u32>,
        op: impl Operator<Self::Item>,
    ) -> Result<Buffer<Self::Item>> {
        segments::reduce(self, offsets, op)
    }
}

impl<S: Sequence> Reduce for S {}

/// One round of a reduction: a shorter sequence with the same fold.
fn shorten<S: Sequence, O: Operator<S::Item>>(input: S, op: O) -> Result<Buffer<S::Item>> {
    let tuning = Tuning::to_fold(input, op)?;
    if tuning.target == Target::Cpu && !O::COMMUTES && input.length()? > 0 {
        Strips::new(&tuning).totals(input, op)
    } else {
        tile_totals(input, op, Tile::for_folding::<S::Item>(&tuning))
    }
}

/// The fold of each tile. An empty sequence has one tile.
pub(crate) fn tile_totals<S: Sequence>(input: S, op: impl Operator<S::Item>, tile: Tile) -> Result<Buffer<S::Item>> {
    let (device, reader) = (input.device(), input.reader());
    let mut totals = device.scratch(input.length()?.div_ceil(tile.len()).max(1))?;
    let build = move |&tile: &Tile| {
        kernel("reduce", |input: Input<S>, totals: InOut<S::Item>| {
            let input = reader.open(input);
            for_each_group(totals.len(), tile.lanes, |index, lane| {
                let total = tile.span(index, input.len()).reduce(op, |i| input.at(i));
                if_(lane.eq(0), || totals.set(index, total));
            });
        })
    };
    device.cached(tile, build)?.run(device, (input.argument(), &mut totals))?;
    Ok(totals)
}
