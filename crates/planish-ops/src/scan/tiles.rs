use planish_gpu::prelude::*;

use super::{Arguments, Prefix, Scan};
use crate::reduce::tile_totals;
use crate::sequence::{Input, Reader};
use crate::tile::Tile;
use crate::{Operator, Result, Sequence, Tuning, workgroup};

pub fn scan<S: Sequence, A: Arguments>(
    input: S,
    op: impl Operator<S::Item>,
    arguments: A,
    body: impl Fn(A::Param, Prefix<S::Element>) + Copy + 'static,
) -> Result<()> {
    let (device, reader) = (input.device(), input.reader());
    let tile = Tile::for_folding::<S::Item>(&Tuning::of(device));
    let totals = if input.length()? > tile.len() {
        tile_totals(input, op, tile)?.inclusive_scan(op)?
    } else {
        device.scratch(0)?
    };
    let build = move |&tile: &Tile| {
        kernel("scan", |input: Input<S>, totals: In<S::Item>, param: A::Param| {
            let input = reader.open(input);
            tile.for_each(input.len(), |span| {
                let run = span.blocked();
                let before_run = workgroup::exclusive_scan(op, run.fold(op, |i| input.at(i)));
                let so_far = var(op.combine(totals.get_or(span.index - 1, op.identity()), before_run));
                run.for_each(|index| {
                    let (element, exclusive) = (input.element(index), so_far.get());
                    so_far.set(op.combine(exclusive, crate::sequence::Element::pack(element)));
                    body(param, Prefix { index, element, exclusive, inclusive: so_far.get() });
                });
            });
        })
    };
    Ok(device.cached(tile, build)?.run(device, (input.argument(), &totals, arguments.argument()))?)
}
