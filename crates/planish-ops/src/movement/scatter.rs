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
    let device = input.device();
    let input_reader = input.reader();
    let index_reader = indices.reader();
    let claim = move |&tile: &Tile| {
        kernel("scatter: claim", |indices: Input<I>, winners: InOut<u32>| {
            let indices = index_reader.open(indices);
            let claim = |i, place: Val<u32>| if_(place.lt(winners.len()), || winners.atomic_max(place, i + 1));
            for_each_loaded(tile, indices.len(), |i| indices.at(i), claim);
        })
    };
    let fetch = move |&tile: &Tile| {
        kernel("scatter: fetch", |input: Input<S>, winners: In<u32>, target: InOut<S::Item>| {
            let input = input_reader.open(input);
            let fetch = |place, winner: Val<u32>| if_(winner.ne(0), || target.set(place, input.at(winner - 1)));
            for_each_loaded(tile, target.len(), |place| winners.at(place), fetch);
        })
    };
    let tile = Tile::for_streaming(&Tuning::to_read(input.zip(indices))?);
    let mut winners = device.zeros(target.len())?;
    device.cached(tile, claim)?.run(device, (indices.argument(), &mut winners))?;
    Ok(device.cached(tile, fetch)?.run(device, (input.argument(), &winners, target))?)
}

pub fn distinct<S: Sequence, I: Sequence<Item = u32>>(
    input: S,
    indices: I,
    target: &mut Buffer<S::Item>,
) -> Result<()> {
    check_shape("scatter_distinct", "the number of indices", input.length()?, indices.length()?)?;
    let device = input.device();
    let input_reader = input.reader();
    let index_reader = indices.reader();
    let build = move |&tile: &Tile| {
        kernel("scatter", |input: Input<S>, indices: Input<I>, target: InOut<S::Item>| {
            let (input, indices) = (input_reader.open(input), index_reader.open(indices));
            let store = |_, (element, place): (_, Val<u32>)| if_(place.lt(target.len()), || target.set(place, element));
            for_each_loaded(tile, input.len(), |i| (input.at(i), indices.at(i)), store);
        })
    };
    let tile = Tile::for_streaming(&Tuning::to_read(input.zip(indices))?);
    Ok(device.cached(tile, build)?.run(device, (input.argument(), indices.argument(), target))?)
}

fn for_each_loaded<T>(tile: Tile, len: Val<u32>, load: impl Fn(Val<u32>) -> T, body: impl Fn(Val<u32>, T)) {
    tile.for_each(len, |span| span.striped().for_each_loaded(load, body));
}
