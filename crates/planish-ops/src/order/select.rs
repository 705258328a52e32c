//! Finds the first `k` keys of an order without sorting: a radix select.
//!
//! The *pivot* is the last key that is taken. Its digits are found from the highest down, each from a histogram of the
//! keys that agree with it so far. One scan then takes the keys before it, and as many of its equals as are wanted.

use planish_gpu::prelude::*;

use super::key::{DIGITS, Digit, Key, Order, is_less};
use crate::movement::{Counted, lookup};
use crate::{Histogram, OnDevice, Result, Scan, Sequence, Sum};

/// One word of the pivot's rank.
#[derive(Clone, Copy, Data)]
struct PivotWord {
    bits: u32,
    /// Which of them have been found.
    known: u32,
}

/// The first `k` keys and their indices, in the order of the indices. There must be at least `k`.
pub fn first<K: Key>(keys: &Buffer<K>, order: Order, k: u32) -> Result<(Buffer<K>, Buffer<u32>)> {
    let device = keys.device();
    let (mut taken, mut indices) = (device.scratch(k)?, device.scratch(k)?);
    if k == 0 {
        return Ok((taken, indices));
    }
    let mut pivot = device.zeros::<PivotWord>(K::BITS.div_ceil(32))?;
    // How many keys are still wanted among those that match the pivot's known digits.
    let mut wanted = OnDevice::new(device, k)?;
    for digit in order.digits::<K>().rev() {
        let candidates = against(keys, order, &pivot)
            .map_with(digit, |(key, _, agrees), digit| agrees.select::<u32>(digit.fields().of(key), DIGITS));
        wanted = find_digit(&candidates.histogram(DIGITS)?, digit, &wanted, &mut pivot)?;
    }

    let marked = against(keys, order, &pivot).map(|(key, is_before, is_equal)| Counted {
        element: key,
        count: vec2::<u32>(is_before.cast(), is_equal.cast()),
    });
    marked.for_each_prefix(Sum, (&mut taken, &mut indices, wanted.buffer()), |(taken, indices, wanted), at| {
        let place = |counts: Val<Vec2<u32>>| counts.x() + counts.y().min(wanted.at(0));
        if_(place(at.inclusive).gt(place(at.exclusive)), || {
            taken.set(place(at.exclusive), at.element.element);
            indices.set(place(at.exclusive), at.index);
        });
    })?;
    Ok((taken, indices))
}

/// Each key, whether it is before the pivot, and whether it matches the pivot's known digits.
fn against<K: Key>(
    keys: &Buffer<K>,
    order: Order,
    pivot: &Buffer<PivotWord>,
) -> impl Sequence<Item = (K, bool, bool), Element = (Val<K>, Val<bool>, Val<bool>)> {
    lookup(keys.with(order.ranking()), pivot, |(key, ranking), pivot| {
        let rank = ranking.fields().of(key);
        let pivot: Vec<_> = (0..rank.len() as u32).map(|word| pivot.at(word).fields()).collect();
        let agrees = rank.iter().zip(&pivot).fold(val(true), |all, (&word, it)| all & (word & it.known).eq(it.bits));
        (key, is_less(&rank, &pivot.iter().map(|it| it.bits).collect::<Vec<_>>()), agrees)
    })
}

/// Adds to the pivot the digit whose bin has the last wanted key, and gives how many keys of that bin are wanted.
fn find_digit(
    counts: &Buffer<u32>,
    digit: Digit,
    wanted: &OnDevice<u32>,
    pivot: &mut Buffer<PivotWord>,
) -> Result<OnDevice<u32>> {
    let mut still_wanted = counts.device().scratch(1)?;
    let counts =
        counts.with(wanted).map_with(digit, |(count, wanted), digit| Counted { element: (wanted, digit), count });
    counts.for_each_prefix(Sum, (pivot, &mut still_wanted), |(pivot, still_wanted), at| {
        let (wanted, digit) = (at.element.element.0, at.element.element.1.fields());
        if_(at.exclusive.lt(wanted) & at.inclusive.ge(wanted), || {
            let PivotWordFields { bits, known } = pivot.at(digit.word).fields();
            let bits = bits | (at.index << digit.shift);
            let known = known | (digit.mask << digit.shift);
            pivot.set(digit.word, PivotWordFields { bits, known });
            still_wanted.set(0, wanted - at.exclusive);
        });
    })?;
    OnDevice::from_buffer(still_wanted)
}
