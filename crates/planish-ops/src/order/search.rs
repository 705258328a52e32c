//! A binary search for each of many needles.

use planish_gpu::prelude::*;

use super::key::{Key, Order, Ranking, is_less};
use crate::sequence::{Input, Reader};
use crate::{Result, Sequence};

/// Where a needle is placed among the keys that equal it.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Side {
    BeforeEquals,
    AfterEquals,
}

/// How many keys come before each needle.
pub fn bounds<S: Sequence<Item: Key>>(
    keys: &Buffer<S::Item>,
    order: Order,
    needles: S,
    side: Side,
) -> Result<Buffer<u32>> {
    let (device, reader) = (keys.device(), needles.reader());
    let mut bounds = device.scratch(needles.length()?)?;
    let build = move |&side: &Side| {
        kernel("search", |keys: In<S::Item>, ranking: Val<Ranking>, needles: Input<S>, bounds: InOut<u32>| {
            for_each(bounds.len(), |i| {
                let needle = ranking.fields().of(reader.open(needles).at(i));
                let is_before = |index| {
                    let key = ranking.fields().of(keys.at_clamped(index));
                    if side == Side::BeforeEquals { is_less(&key, &needle) } else { !is_less(&needle, &key) }
                };
                bounds.set(i, partition_point(keys.len(), is_before));
            });
        })
    };
    device.cached(side, build)?.run(device, (keys, order.ranking(), needles.argument(), &mut bounds))?;
    Ok(bounds)
}

/// The first index under `len` at which `is_before` fails, or else `len`. Every invocation takes the same steps.
fn partition_point(len: Val<u32>, is_before: impl Fn(Val<u32>) -> Val<bool>) -> Val<u32> {
    let (first, left) = (var(0), var(len));
    let halve = || {
        let half = left / 2;
        first.set(is_before(first + half).select::<u32>(first + (left - half), first));
        left.set(half);
    };
    while_(|| left.get().gt(0), halve);
    first.get()
}
