//! Writing elements at given indices.

use planish_gpu::prelude::*;

use crate::error::check_shape;
use crate::sequence::{Input, Reader};
use crate::tile::Tile;
use crate::{Result, Sequence, Tuning};

/// Each index first claims its place with an atomic maximum. Each place then fetches the element that won it.
pub fn last_wins<S: Sequence, I: Sequence<Item = u32>>(
    input: S,
    indices: I,
    target: &mut Buffer<S::Item>,
) -> Result<()> {
    check_shape("scatter", "the number of indices", input.length()?, indices.length()?)?;
    let (device, input_reader, index_reader) = (input.device(), input.reader(), indices.reader());
    let claim = move |&tile: &Tile| {
        kernel("scatter: claim", |indices: Input<I>, winners: InOut<u32>| {
            let indices = index_reader.open(indices);
            for_each_index(tile, indices.len(), |i| {
                let place = indices.at(i);
                if_(place.lt(winners.len()), || winners.atomic_max(place, i + 1));
            });
        })
    };
    let fetch = move |&tile: &Tile| {
        kernel("scatter: fetch", |input: Input<S>, winners: In<u32>, target: InOut<S::Item>| {
            for_each_index(tile, target.len(), |place| {
                let winner = winners.at(place);
                if_(winner.ne(0), || target.set(place, input_reader.open(input).at(winner - 1)));
            });
        })
    };
    let (tile, mut winners) = (Tile::for_streaming(&Tuning::of(device)), device.zeros(target.len())?);
    device.cached(tile, claim)?.run(device, (indices.argument(), &mut winners))?;
    Ok(device.cached(tile, fetch)?.run(device, (input.argument(), &winners, target))?)
}

pub fn distinct<S: Sequence, I: Sequence<Item = u32>>(
    input: S,
    indices: I,
    target: &mut Buffer<S::Item>,
) -> Result<()> {
    check_shape("scatter_distinct", "the number of indices", input.length()?, indices.length()?)?;
    let (device, input_reader, index_reader) = (input.device(), input.reader(), indices.reader());
    let build = move |&tile: &Tile| {
        kernel("scatter", |input: Input<S>, indices: Input<I>, target: InOut<S::Item>| {
            let (input, indices) = (input_reader.open(input), index_reader.open(indices));
            for_each_index(tile, input.len(), |i| {
                let (element, place) = (input.at(i), indices.at(i));
                if_(place.lt(target.len()), || target.set(place, element));
            });
        })
    };
    let tile = Tile::for_streaming(&Tuning::of(device));
    Ok(device.cached(tile, build)?.run(device, (input.argument(), indices.argument(), target))?)
}

fn for_each_index(tile: Tile, len: Val<u32>, body: impl Fn(Val<u32>)) {
    tile.for_each(len, |span| span.striped().for_each(body));
}
