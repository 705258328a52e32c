//! A stable radix sort, from the lowest digit up.
//!
//! The input is cut into parts. A pass counts each part's digits into a table, scans that, digit by digit and then
//! part by part, and spreads each part's items from the places that the scan gave it. No workgroup waits for another.
//! A pass reads the keys twice and the values once, and writes each once. How a part is counted and spread is all that
//! differs between a GPU ([`tiles`]) and a CPU ([`runs`]).

mod runs;
mod teams;
mod tiles;

use std::ops::Range;

use planish_gpu::prelude::*;

use super::key::{DIGITS, Digit, Key, Order};
use crate::{Result, Scan, Sum, Target, Tuning};
use tiles::Shape;

/// Sorts `keys`, and moves `values`, which is as long, with them.
pub fn sort<K: Key, V: Data>(keys: &mut Buffer<K>, values: Option<&mut Buffer<V>>, order: Order) -> Result<()> {
    let (device, tuning) = (keys.device(), Tuning::of(keys.device()));
    let strategy = match tuning.target {
        Target::Cpu => Strategy::Runs,
        Target::Gpu if values.is_some() => Strategy::Tiles(Shape::new::<(K, V)>(device, &tuning)),
        Target::Gpu => Strategy::Tiles(Shape::new::<K>(device, &tuning)),
    };
    sort_with(strategy, keys, values, order)
}

fn sort_with<K: Key, V: Data>(
    strategy: Strategy,
    keys: &mut Buffer<K>,
    values: Option<&mut Buffer<V>>,
    order: Order,
) -> Result<()> {
    if keys.len() < 2 {
        return Ok(());
    }
    let device = &keys.device().clone();
    let parts = strategy.divide(keys.len(), &Tuning::of(device));
    let mut counts = device.scratch(parts.count * DIGITS)?;
    let mut places = device.scratch(parts.count * DIGITS)?;
    let mut keys = Alternating::new(keys)?;
    let mut values = values.map(Alternating::new).transpose()?;
    for digit in order.digits::<K>() {
        let keys = keys.step();
        device.cached(strategy, count::<K>)?.run(device, (parts, digit, keys.0, &mut counts))?;
        counts.exclusive_scan_into(Sum, &mut places)?;
        let pass = (parts, digit, &places);
        match &mut values {
            None => device.cached(strategy, spread_keys::<K>)?.run(device, (pass, keys))?,
            Some(values) => device.cached(strategy, spread_pairs::<K, V>)?.run(device, (pass, keys, values.step()))?,
        }
    }
    keys.finish()?;
    if let Some(values) = values {
        values.finish()?;
    }
    Ok(())
}

/// The caller's buffer and a spare one, each of which is read in one pass and written in the next.
struct Alternating<'a, T: Data> {
    own: &'a mut Buffer<T>,
    spare: Buffer<T>,
    is_in_spare: bool,
}

impl<'a, T: Data> Alternating<'a, T> {
    fn new(own: &'a mut Buffer<T>) -> Result<Self> {
        Ok(Alternating { spare: own.device().scratch(own.len())?, own, is_in_spare: false })
    }

    /// The source and the target of the next pass.
    fn step(&mut self) -> (&Buffer<T>, &mut Buffer<T>) {
        self.is_in_spare = !self.is_in_spare;
        if self.is_in_spare { (self.own, &mut self.spare) } else { (&self.spare, self.own) }
    }

    fn finish(self) -> Result<()> {
        if self.is_in_spare {
            self.own.copy_from(&self.spare)?;
        }
        Ok(())
    }
}

/// `len` items, as `count` parts of `part_len`. The last may be short.
#[derive(Clone, Copy, Data)]
struct Parts {
    len: u32,
    part_len: u32,
    count: u32,
}

impl PartsFields {
    fn range(self, part: Val<u32>) -> Range<Val<u32>> {
        let first = part * self.part_len;
        first..first + self.part_len.min(self.len - first)
    }

    /// Where the table has a part's count of a digit.
    fn entry(self, part: Val<u32>, digit: Val<u32>) -> Val<u32> {
        digit * self.count + part
    }
}

/// How a kernel reaches what is sorted. A read past the end gives any item.
struct Items<'a, T> {
    read: &'a dyn Fn(Val<u32>) -> Val<T>,
    digit: &'a dyn Fn(Val<T>) -> Val<u32>,
    write: &'a dyn Fn(Val<u32>, Val<T>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Strategy {
    Runs,
    Tiles(Shape),
}

impl Strategy {
    fn divide(self, len: u32, tuning: &Tuning) -> Parts {
        let part_len = match self {
            Strategy::Runs => runs::part_len(len, tuning),
            Strategy::Tiles(shape) => tiles::part_len(shape, len, tuning),
        };
        Parts { len, part_len, count: len.div_ceil(part_len) }
    }

    fn spread<T: Data>(self, parts: Val<Parts>, items: &Items<'_, T>, places: In<u32>) {
        match self {
            Strategy::Runs => runs::spread(parts.fields(), items, places),
            Strategy::Tiles(shape) => tiles::spread(shape, parts.fields(), items, places),
        }
    }
}

type Built<P> = planish_gpu::Result<Kernel<P>>;
/// The parts, the digit, and where each part's items with each value of that digit start in the output.
type Pass = (Val<Parts>, Val<Digit>, In<u32>);
/// A source and a target.
type Column<T> = (In<T>, InOut<T>);
type Counting<K> = (Val<Parts>, Val<Digit>, In<K>, InOut<u32>);

fn count<K: Key>(&strategy: &Strategy) -> Built<Counting<K>> {
    kernel("sort: count", |(parts, digit, keys, counts): Counting<K>| {
        let digit_at = |i| digit.fields().of(keys.at_clamped(i));
        match strategy {
            Strategy::Runs => runs::count(parts.fields(), &digit_at, counts),
            Strategy::Tiles(shape) => tiles::count(shape, parts.fields(), &digit_at, counts),
        }
    })
}

fn spread_keys<K: Key>(&strategy: &Strategy) -> Built<(Pass, Column<K>)> {
    kernel("sort: spread keys", |(parts, digit, places): Pass, keys: Column<K>| {
        let items = Items {
            read: &|i| keys.0.at_clamped(i),
            digit: &|key| digit.fields().of(key),
            write: &|place, key| keys.1.set(place, key),
        };
        strategy.spread(parts, &items, places);
    })
}

fn spread_pairs<K: Key, V: Data>(&strategy: &Strategy) -> Built<(Pass, Column<K>, Column<V>)> {
    kernel("sort: spread pairs", |(parts, digit, places): Pass, keys: Column<K>, values: Column<V>| {
        let items = Items::<(K, V)> {
            read: &|i| val((keys.0.at_clamped(i), values.0.at_clamped(i))),
            digit: &|pair| digit.fields().of(pair.fields().0),
            write: &|place, pair| {
                let (key, value) = pair.fields();
                keys.1.set(place, key);
                values.1.set(place, value);
            },
        };
        strategy.spread(parts, &items, places);
    })
}

#[cfg(test)]
mod tests {
    use planish_gpu::Interpreter;

    use super::*;

    /// As on a device that runs smaller subgroups than it announces.
    #[test]
    fn teams_that_do_not_fit_in_a_subgroup_meet_in_memory() -> Result<()> {
        let with_subgroups = |subgroup_size| Device::interpreter(Interpreter { subgroup_size, ..Default::default() });
        let mut tuning = Tuning::new(Target::Gpu);
        tuning.workgroup_size = 64;
        tuning.items = 2;
        let shape = Shape::new::<(u32, u32)>(&with_subgroups(32), &tuning);
        assert_eq!((shape.team_size, shape.ballot_words), (32, 1));

        let (device, mut indices) = (with_subgroups(4), (0..300).collect::<Vec<u32>>());
        let key = |index: &u32| index * index % 23;
        let mut keys = device.upload(&indices.iter().map(key).collect::<Vec<_>>())?;
        let mut values = device.upload(&indices)?;
        sort_with(Strategy::Tiles(shape), &mut keys, Some(&mut values), Order::ASCENDING.low_bits(8))?;
        indices.sort_by_key(key);
        assert_eq!(values.download()?, indices);
        Ok(())
    }

    #[test]
    fn a_tile_keeps_to_the_memory_that_it_may_use() -> Result<()> {
        let device = Device::interpreter(Interpreter { subgroup_size: 32, ..Default::default() });
        for (bytes, teams) in [(16 << 10, 4), (32 << 10, 8)] {
            let tuning = Tuning { workgroup_bytes: bytes, ..Tuning::new(Target::Gpu) };
            let shape = Shape::new::<(u32, f32)>(&device, &tuning);
            assert_eq!(shape.teams, teams);
            assert!(spread_pairs::<u32, f32>(&Strategy::Tiles(shape))?.needs().workgroup_bytes <= bytes);
        }
        Ok(())
    }
}
