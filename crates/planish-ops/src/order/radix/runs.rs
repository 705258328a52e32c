//! A pass for CPUs. Each invocation makes a counting sort of a long run of its own, and meets no barrier.

use planish_gpu::prelude::*;

use super::{Items, PartsFields};
use crate::Tuning;
use crate::order::key::DIGITS;

/// The lanes of one SIMD register.
const INVOCATIONS: u32 = 8;

/// A run is long enough to pay for its counters, and well short of the 65,535 steps after which lavapipe ends a loop.
pub fn part_len(len: u32, tuning: &Tuning) -> u32 {
    let wanted = len.div_ceil(tuning.groups * INVOCATIONS).clamp(tuning.items, 16_384);
    // With an odd number of cache lines in each, the runs of a vector fall in different sets of the cache.
    wanted.next_multiple_of(32) + 16
}

/// Runs `body` for each part, with a counter for each digit, and a function that gives the counter's index.
fn for_each_run(parts: PartsFields, body: impl FnOnce(Val<u32>, Shared<u32>, &dyn Fn(Val<u32>) -> Val<u32>)) {
    for_each_group(parts.count.div_ceil(INVOCATIONS), INVOCATIONS, |group, lane| {
        let part = group * INVOCATIONS + lane;
        let counters = Shared::uninit(DIGITS * INVOCATIONS);
        if_(part.lt(parts.count), || body(part, counters, &|digit| digit * INVOCATIONS + lane));
    });
}

pub fn count(parts: PartsFields, digit_at: &dyn Fn(Val<u32>) -> Val<u32>, table: InOut<u32>) {
    for_each_run(parts, |part, counts, slot| {
        for_(..DIGITS, |digit| counts.set(slot(digit), 0));
        for_(parts.range(part), |i| {
            let slot = slot(digit_at(i));
            counts.set(slot, counts.at(slot) + 1);
        });
        for_(..DIGITS, |digit| table.set(parts.entry(part, digit), counts.at(slot(digit))));
    });
}

pub fn spread<T: Data>(parts: PartsFields, items: &Items<'_, T>, table: In<u32>) {
    for_each_run(parts, |part, places, slot| {
        for_(..DIGITS, |digit| places.set(slot(digit), table.at(parts.entry(part, digit))));
        for_(parts.range(part), |i| {
            let item = (items.read)(i);
            let slot = slot((items.digit)(item));
            let place = places.at(slot);
            places.set(slot, place + 1);
            (items.write)(place, item);
        });
    });
}
