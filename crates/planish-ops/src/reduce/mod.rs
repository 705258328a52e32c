//! Folding a sequence into one value.
//!
//! Each workgroup folds a tile, and the tiles' totals are folded likewise until one is left. So the input is read once,
//! and the rounding of floats is that of a tree, and the same in every run.

use planish_gpu::prelude::*;

use crate::sequence::{Input, Reader};
use crate::tile::Tile;
use crate::{And, Max, Min, OnDevice, Operator, Or, Result, Sequence, Sum, Tuning};

/// The reductions of a [`Sequence`]. Each reads it once, and leaves its result [on the device](OnDevice).
///
/// # Errors
/// Each fails if zipped lengths differ, or if the device fails or lacks the element's type.
pub trait Reduce: Sequence {
    /// Combines all the elements, in their order. With none, it gives the identity.
    fn reduce(self, op: impl Operator<Self::Item>) -> Result<OnDevice<Self::Item>> {
        let tile = Tile::for_folding::<Self::Item>(&Tuning::of(self.device()));
        let mut totals = tile_totals(self, op, tile)?;
        while totals.len() > 1 {
            totals = tile_totals(&totals, op, tile)?;
        }
        OnDevice::from_buffer(totals)
    }

    /// Integers wrap.
    fn sum(self) -> Result<OnDevice<Self::Item>>
    where
        Self::Item: Number,
    {
        self.reduce(Sum)
    }

    /// It passes over NaN. With no number, it gives the greatest integer, or infinity.
    fn min(self) -> Result<OnDevice<Self::Item>>
    where
        Self::Item: Number,
    {
        self.reduce(Min)
    }

    /// It passes over NaN. With no number, it gives the least integer, or minus infinity.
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

    /// Of how many elements `test` holds.
    fn count(self, test: impl Fn(Self::Element) -> Val<bool> + Copy + 'static) -> Result<OnDevice<u32>> {
        self.map(move |element| test(element).cast::<u32>()).sum()
    }
}

impl<S: Sequence> Reduce for S {}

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
