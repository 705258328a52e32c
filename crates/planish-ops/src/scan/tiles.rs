//! The scan of a GPU. A workgroup brings a tile into its memory, scans it there, and adds what comes before the tile.
//! It learns that by looking back in the same launch, or else from an earlier pass over the input.

use planish_gpu::prelude::*;

use super::look_back::Board;
use super::{Arguments, Prefix, Scan};
use crate::reduce::tile_totals;
use crate::sequence::{Elements, Input, Reader};
use crate::tile::{Span, Tile};
use crate::{Operator, Result, Sequence, Tuning, workgroup};

/// An invocation keeps its elements in registers. With more words than this, too few workgroups would fit on a core.
const MAX_WORDS: u32 = 19;
/// Looking back takes an atomic access for each two bytes of an element, so for larger ones a second pass is cheaper.
const MAX_SINGLE_PASS_BYTES: usize = 32;

pub fn scan<S: Sequence, A: Arguments>(
    input: S,
    op: impl Operator<S::Item>,
    arguments: A,
    body: impl Fn(A::Param, Prefix<S::Element>) + Copy + 'static,
    tuning: &Tuning,
) -> Result<()> {
    let device = input.device();
    let reader = input.reader();
    let tile = tile_for::<S::Item>(tuning);
    let tiles = input.length()?.div_ceil(tile.len());
    if tuning.single_pass && S::Item::LAYOUT.stride() <= MAX_SINGLE_PASS_BYTES {
        let build = move |&(tile, stalls): &(Tile, bool)| {
            kernel("scan_looking_back", |input: Input<S>, words: InOut<u32>, param: A::Param| {
                let (input, board) = (reader.open(input), Board::new(words, op, stalls));
                for_each_group(input.len().div_ceil(tile.len()), tile.lanes, |_, _| {
                    let span = tile.span(board.take_tile(), input.len());
                    let total_of = |other| tile.span(other, input.len()).reduce(op, |i| input.at(i));
                    scan_tile(span, input, op, |total| board.prefix(span.index, total, total_of), |at| body(param, at));
                });
            })
        };
        let mut words = device.zeros(super::look_back::words::<S::Item>(tiles))?;
        let scan = device.cached((tile, tuning.stalls), build)?;
        return Ok(scan.run(device, (input.argument(), &mut words, arguments.argument()))?);
    }
    let prefixes = if tiles > 1 { tile_totals(input, op, tile)?.exclusive_scan(op)? } else { device.scratch(0)? };
    let build = move |&tile: &Tile| {
        kernel("scan_tiles", |input: Input<S>, prefixes: In<S::Item>, param: A::Param| {
            let input = reader.open(input);
            tile.for_each(input.len(), |span| {
                scan_tile(span, input, op, |_| prefixes.get_or(span.index, op.identity()), |at| body(param, at));
            });
        })
    };
    Ok(device.cached(tile, build)?.run(device, (input.argument(), &prefixes, arguments.argument()))?)
}

/// The largest tile that fits. An odd number of items puts the runs of neighbouring lanes in different banks.
fn tile_for<T: Data>(tuning: &Tuning) -> Tile {
    const MIN_ITEMS: u32 = 3;
    let stride = T::LAYOUT.stride() as u32;
    let bytes = |lanes: u32, items: u32| {
        (lanes * items * stride).next_multiple_of(16)
            + workgroup::bytes::<T>(lanes)
            + super::look_back::bytes::<T>(lanes)
    };
    let lanes = tuning.lanes_within(|lanes| bytes(lanes, MIN_ITEMS));
    let mut odd = (MIN_ITEMS..=tuning.items.min(MAX_WORDS / stride.div_ceil(4))).rev().filter(|items| items % 2 == 1);
    Tile { lanes, items: odd.find(|&items| bytes(lanes, items) <= tuning.workgroup_bytes).unwrap_or(MIN_ITEMS) }
}

/// `before_tile` is given the tile's total. Buffers are reached in stripes, and each lane scans a block of the cells.
fn scan_tile<R: Reader>(
    span: Span,
    input: Elements<R>,
    op: impl Operator<R::Item>,
    before_tile: impl FnOnce(Val<R::Item>) -> Val<R::Item>,
    body: impl Fn(Prefix<R::Element>),
) {
    let Tile { lanes, items } = span.tile;
    let cells = Shared::uninit(span.tile.len());
    let stripe: Vec<Val<u32>> = (0..items).map(|k| lane() + k * lanes).collect();
    let block: Vec<Val<u32>> = (0..items).map(|k| lane() * items + k).collect();

    // A short tile is padded with its last element, which needs no branch. No prefix that is used takes it in.
    let loaded: Vec<_> = stripe.iter().map(|&cell| input.at(span.first + cell.min(span.len - 1))).collect();
    for (&cell, element) in stripe.iter().zip(loaded) {
        cells.set(cell, element);
    }
    barrier();

    let mut within_block: Vec<Val<R::Item>> = Vec::new();
    for &cell in &block {
        let element = cells.at_clamped(cell);
        within_block.push(within_block.last().map_or(element, |&before| op.combine(before, element)));
    }
    let blocks = workgroup::scan(op, within_block[items as usize - 1]);
    let before_tile = before_tile(blocks.total);
    let before_block = op.combine(before_tile, blocks.before);
    for (&cell, within) in block.iter().zip(within_block) {
        cells.set(cell, op.combine(before_block, within));
    }
    barrier();

    for cell in stripe {
        if_(cell.lt(span.len), || {
            let index = span.first + cell;
            let exclusive = cell.eq(0).select(before_tile, cells.at_clamped(cell - 1));
            body(Prefix { index, element: input.element(index), exclusive, inclusive: cells.at_clamped(cell) });
        });
    }
}
