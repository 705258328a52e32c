//! A pass for GPUs. A workgroup takes its part a tile at a time. It orders the tile by digit in workgroup memory, so
//! that neighbouring invocations read neighbouring items and, mostly, write neighbouring items too.

use planish_gpu::prelude::*;

use super::teams::Team;
use super::{Items, PartsFields};
use crate::order::key::DIGITS;
use crate::{Sum, Tuning, workgroup};

/// A workgroup: its teams, and what each invocation holds of a tile.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Shape {
    pub teams: u32,
    /// A power of two, up to 32.
    pub team_size: u32,
    /// How many words of a ballot the device may fill. It is zero if it has no subgroups.
    pub ballot_words: u32,
    /// How many items an invocation holds.
    rounds: u32,
}

impl Shape {
    pub fn new<T: Data>(device: &Device, tuning: &Tuning) -> Shape {
        let sizes = &device.info().subgroup_sizes;
        let team_size = if tuning.subgroups { 1 << sizes.start().clamp(&1, &32).ilog2() } else { 32 };
        let mut shape = Shape {
            teams: 8,
            team_size: tuning.workgroup_size.min(team_size),
            ballot_words: if tuning.subgroups { sizes.end().div_ceil(32).clamp(1, 4) } else { 0 },
            // What an invocation holds must stay in registers.
            rounds: (128 / T::LAYOUT.stride() as u32).clamp(4, 16).min(tuning.items),
        };
        let fits = |it: Shape| it.invocations() <= tuning.workgroup_size && it.bytes() <= tuning.workgroup_bytes;
        while shape.teams > 1 && !fits(shape) {
            shape.teams /= 2;
        }
        shape
    }

    /// The workgroup memory that [`spread`] takes.
    fn bytes(self) -> u32 {
        4 * (self.counters() + self.stage_len() + DIGITS) + workgroup::bytes::<u32>(self.invocations()) + 16
    }

    /// There is one for each team and digit.
    fn counters(self) -> u32 {
        self.teams * DIGITS
    }

    fn stage_len(self) -> u32 {
        self.tile().max(self.counters())
    }

    fn invocations(self) -> u32 {
        self.teams * self.team_size
    }

    fn tile(self) -> u32 {
        self.invocations() * self.rounds
    }

    /// The digits whose totals an invocation keeps, in order.
    fn own_digits(self) -> impl Iterator<Item = Val<u32>> {
        let each = DIGITS / self.invocations();
        (0..each).map(move |i| lane() * each + i)
    }

    pub fn clear_counts(self, counts: Shared<u32>) {
        for i in 0..self.counters() / self.invocations() {
            counts.set(i * self.invocations() + lane(), 0);
        }
    }
}

/// A part is one tile until the device is full, and then grows, so that the table stays small. It stops short of the
/// 65,535 steps after which lavapipe ends a loop.
pub fn part_len(shape: Shape, len: u32, tuning: &Tuning) -> u32 {
    len.div_ceil(shape.tile()).div_ceil(tuning.groups).min(1024) * shape.tile()
}

pub fn count(shape: Shape, parts: PartsFields, digit_at: &dyn Fn(Val<u32>) -> Val<u32>, table: InOut<u32>) {
    /// Neighbours count in different copies, so that equal keys do not all queue for one counter.
    const COPIES: u32 = 4;
    for_each_group(parts.count, shape.invocations(), |part, lane| {
        let counts = Shared::<u32>::new(DIGITS * COPIES);
        let range = parts.range(part);
        for_step(range.clone(), shape.tile(), |first| {
            let left = range.end - first;
            let offsets: Vec<_> = (0..shape.rounds).map(|round| round * shape.invocations() + lane).collect();
            // All the loads start before any is needed.
            let digits: Vec<_> = offsets.iter().map(|&offset| digit_at(first + offset)).collect();
            for (offset, digit) in offsets.into_iter().zip(digits) {
                if_(offset.lt(left), || counts.atomic_add(digit * COPIES + lane % COPIES, 1));
            }
        });
        barrier();
        for digit in shape.own_digits() {
            let total = (0..COPIES).fold(val(0), |total, copy| total + counts.at(digit * COPIES + copy));
            table.set(parts.entry(part, digit), total);
        }
    });
}

pub fn spread<T: Data>(shape: Shape, parts: PartsFields, items: &Items<'_, T>, table: In<u32>) {
    for_each_group(parts.count, shape.invocations(), |part, lane| {
        let team = Team::join(shape);
        let counts = Shared::<u32>::uninit(shape.counters());
        let stage = Shared::<u32>::uninit(shape.stage_len());
        // For each digit, the offset from a place in the ordered tile to its place in the output.
        let shifts = Shared::<u32>::uninit(DIGITS);
        let next_places: Vec<_> = shape.own_digits().map(|digit| var(table.at(parts.entry(part, digit)))).collect();

        let range = parts.range(part);
        for_step(range.clone(), shape.tile(), |first| {
            let left = range.end - first;
            let own_offset = team.index * (shape.team_size * shape.rounds) + team.member;
            let offsets: Vec<_> = (0..shape.rounds).map(|round| own_offset + round * shape.team_size).collect();
            let held: Vec<_> = offsets.iter().map(|&offset| (items.read)(first + offset)).collect();
            // What is past the end is given the last digit, and so stays past the end.
            let digit_of = |(offset, &item): (&Val<u32>, _)| offset.lt(left).select((items.digit)(item), DIGITS - 1);
            let digits: Vec<_> = offsets.iter().zip(&held).map(digit_of).collect();

            shape.clear_counts(counts);
            barrier();
            let ranks = team.rank(&digits, counts, stage);
            barrier();
            counts_to_starts(shape, counts, shifts, &next_places);
            barrier();
            let places: Vec<_> = digits.iter().zip(ranks).map(|(&it, rank)| counts.at(team.slot(it)) + rank).collect();

            for (round, item) in (0..).zip(exchange(stage, &held, &places)) {
                let place = round * shape.invocations() + lane;
                if_(place.lt(left), || (items.write)(shifts.at((items.digit)(item)) + place, item));
            }
        });
    });
}

/// Replaces each team's count of each digit with where those items start in the ordered tile, sets `shifts`, and moves
/// `next_places` past the tile.
fn counts_to_starts(shape: Shape, counts: Shared<u32>, shifts: Shared<u32>, next_places: &[Var<u32>]) {
    let slots = |digit: Val<u32>| (0..shape.teams).map(move |team| team * DIGITS + digit);
    let own: Vec<Vec<_>> = shape.own_digits().map(|it| slots(it).map(|slot| counts.at(slot)).collect()).collect();
    let total = own.iter().flatten().fold(val(0), |total, &count| total + count);
    let mut start = workgroup::exclusive_scan(Sum, total);
    for ((digit, by_team), next_place) in shape.own_digits().zip(own).zip(next_places) {
        let shift = *next_place - start;
        for (slot, count) in slots(digit).zip(by_team) {
            counts.set(slot, start);
            start += count;
        }
        shifts.set(digit, shift);
        next_place.set(shift + start);
    }
}

/// Sends each item to its place, and gives those at `lane()`, `lane() + workgroup_size()` and so on. They go a word at a
/// time, so that one array serves items of any size.
fn exchange<T: Data>(stage: Shared<u32>, items: &[Val<T>], places: &[Val<u32>]) -> Vec<Val<T>> {
    let mut words: Vec<_> = items.iter().map(|item| item.to_words()).collect();
    for word in 0..words[0].len() {
        if word > 0 {
            barrier();
        }
        for (item, &place) in words.iter().zip(places) {
            stage.set(place, item[word]);
        }
        barrier();
        for (round, item) in (0..).zip(&mut words) {
            item[word] = stage.at(round * workgroup_size() + lane());
        }
    }
    words.iter().map(|item| Val::from_words(item)).collect()
}
