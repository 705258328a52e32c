//! Counting how many elements fall in each bin.

use std::ops::Range;

use planish_gpu::prelude::*;

use crate::sequence::{Element, Input, Reader};
use crate::tile::Tile;
use crate::{Error, Result, Sequence, Target, Tuning};

/// The histograms of a [`Sequence`]. Each reads it once, and takes any number of bins.
///
/// # Errors
/// Each fails if zipped lengths differ, or if the device fails.
pub trait Histogram: Sequence {
    /// For each number under `bins`, how many elements are equal to it. Greater elements are not counted.
    ///
    /// ```
    /// # use planish_ops::prelude::*;
    /// let numbers = Device::best()?.upload(&[12u32, 25, 17, 90])?;
    /// assert_eq!(numbers.map(|x| x / 10).histogram(3)?.download()?, [0, 2, 1]);
    /// # Ok::<(), planish_ops::Error>(())
    /// ```
    fn histogram(self, bins: u32) -> Result<Buffer<u32>>
    where
        Self: Sequence<Item = u32>,
    {
        count(self, bins)
    }

    /// The counts in `bins` equal parts of `range`. NaN and what is outside the range are not counted. An element that is
    /// within rounding of the edge between two bins may be counted in either.
    ///
    /// # Errors
    /// Also if the range is empty, or its width or the bins in a unit are more than an `f32` holds.
    fn histogram_over(self, range: Range<f32>, bins: u32) -> Result<Buffer<u32>>
    where
        Self: Sequence<Item = f32>,
    {
        let width = range.end - range.start;
        let scale = bins as f32 / width;
        if range.is_empty() || !width.is_finite() || !scale.is_finite() {
            let cause = format!("the range {range:?} cannot be divided into {bins} bins");
            return Err(Error::Argument { operation: "histogram_over", cause });
        }
        let numbers = self.map_with((range.start, range.end, scale, bins), |x, parts| {
            let (x, (start, end, scale, bins)) = (x.pack(), parts.fields());
            (x.ge(start) & x.lt(end)).select::<u32>(((x - start) * scale).cast::<u32>().min(bins - 1), bins)
        });
        count(numbers, bins)
    }
}

impl<S: Sequence> Histogram for S {}

/// Where a workgroup counts. The number is how many bins there is room for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Counters {
    /// Each lane has its own in workgroup memory, and needs no atomics, which a CPU does one lane at a time.
    PerLane(u32),
    /// The lanes share theirs in workgroup memory.
    PerGroup(u32),
    /// In the result itself.
    Global,
}

impl Counters {
    fn new(tuning: &Tuning, tile: Tile, bins: u32) -> Counters {
        // Clearing and adding up more counters than a tile has elements would cost more than it saves.
        let max_counters = (tuning.workgroup_bytes / 4).min(tile.len());
        match bins.checked_next_power_of_two() {
            Some(room) if tuning.target == Target::Cpu && room <= max_counters / tile.lanes => Counters::PerLane(room),
            Some(room) if room <= max_counters => Counters::PerGroup(room),
            _ => Counters::Global,
        }
    }
}

fn count<S: Sequence<Item = u32>>(input: S, bins: u32) -> Result<Buffer<u32>> {
    let device = input.device();
    let reader = input.reader();
    let tuning = Tuning::to_read(input)?;
    input.length()?;
    let build = move |&(tile, counters): &(Tile, Counters)| {
        kernel("histogram", |input: Input<S>, counts: InOut<u32>| {
            let input = reader.open(input);
            tile.for_each(input.len(), |span| {
                let count_with = |add_one: &dyn Fn(Val<u32>)| {
                    span.striped()
                        .for_each_loaded(|i| input.at(i), |_, bin| if_(bin.lt(counts.len()), || add_one(bin)));
                };
                match counters {
                    Counters::PerLane(room) => {
                        let cells = Shared::<u32>::new(room * tile.lanes);
                        let cell = |bin: Val<u32>| bin * tile.lanes + lane();
                        count_with(&|bin| cells.set(cell(bin), cells.at_clamped(cell(bin)) + 1));
                        add_up(cells, tile.lanes, counts);
                    }
                    Counters::PerGroup(room) => {
                        let cells = Shared::<u32>::new(room);
                        count_with(&|bin| _ = cells.atomic_add(bin, 1));
                        add_up(cells, 1, counts);
                    }
                    Counters::Global => count_with(&|bin| _ = counts.atomic_add(bin, 1)),
                }
            });
        })
    };
    let tile = Tile { lanes: tuning.workgroup_size, items: tuning.items };
    let mut counts = device.zeros(bins)?;
    device.cached((tile, Counters::new(&tuning, tile, bins)), build)?.run(device, (input.argument(), &mut counts))?;
    Ok(counts)
}

/// Adds a workgroup's counters to the result. Each bin has `copies` of them, next to each other.
fn add_up(cells: Shared<u32>, copies: u32, counts: InOut<u32>) {
    barrier();
    for_step(lane()..counts.len(), workgroup_size(), |bin| {
        let mut count = var(0u32);
        for_(0..copies, |copy| count += cells.at(bin * copies + copy));
        if_(count.get().ne(0), || counts.atomic_add(bin, count));
    });
}
