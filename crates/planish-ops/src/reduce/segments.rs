//! Folding each of many ranges of a sequence.
//!
//! The strips' totals are cut into strips in turn, and so on, which makes a tree. One invocation folds each
//! segment: its ragged ends from the sequence, and the whole strips between them likewise from the level above. So no
//! invocation takes more than two strips' worth of steps on a level, however long its segment is.

use planish_gpu::prelude::*;

use crate::sequence::{Input, Reader};
use crate::strips::Strips;
use crate::{Operator, Result, Sequence, Tuning};

pub fn reduce<S: Sequence, B: Sequence<Item = u32>>(
    input: S,
    offsets: B,
    op: impl Operator<S::Item>,
) -> Result<Buffer<S::Item>> {
    let segments = crate::offsets::count("segmented_reduce", offsets.length()?)?;
    let device = input.device();
    let reader = input.reader();
    let offset_reader = offsets.reader();
    let strips = Strips::new(&Tuning::to_fold(input, op)?);
    let tree = tree(input, op, strips)?;
    let build = move |&width: &u32| {
        kernel("fold_segments", |input: Input<S>, offsets: Input<B>, tree: In<S::Item>, totals: InOut<S::Item>| {
            let (input, offsets) = (reader.open(input), offset_reader.open(offsets));
            for_each(totals.len(), |segment| {
                let end = offsets.at(segment + 1).min(input.len());
                let range = Range::new(offsets.at(segment).min(end), end, op);
                range.trim(width, op, |i| input.at(i));
                let (mut level, level_len) = (var(0u32), var::<u32>(input.len().div_ceil(width)));
                while_(
                    || range.start.get().lt(range.end),
                    || {
                        range.trim(width, op, |i| tree.at(level + i));
                        level += level_len;
                        level_len.set(level_len.get().div_ceil(width));
                    },
                );
                totals.set(segment, op.combine(range.before.get(), range.after.get()));
            });
        })
    };
    let mut totals = device.scratch(segments)?;
    device.cached(strips.width, build)?.run(device, (input.argument(), offsets.argument(), &tree, &mut totals))?;
    Ok(totals)
}

/// The levels above the sequence, one after another, up to the first that has no whole strip.
fn tree<S: Sequence>(input: S, op: impl Operator<S::Item>, strips: Strips) -> Result<Buffer<S::Item>> {
    let (device, width) = (input.device(), strips.width);
    let above = |&len: &u32| if len >= width { Some(len.div_ceil(width)) } else { None };
    let lens: Vec<u32> = std::iter::successors(Some(input.length()?.div_ceil(width)), above).collect();
    let mut tree = device.scratch(lens.iter().fold(0, |sum: u32, &len| sum.saturating_add(len)))?;
    strips.totals_into(input, op, &mut tree)?;
    let build = move |&strips: &Strips| {
        kernel("fold_level", |tree: InOut<S::Item>, level: Val<u32>, len: Val<u32>| {
            strips.fold(len, op, |i| tree.at(level + i), |strip, total| tree.set(level + len + strip, total));
        })
    };
    let (fold_level, mut level) = (device.cached(strips, build)?, 0);
    for &len in &lens[..lens.len() - 1] {
        fold_level.run(device, (&mut tree, level, len))?;
        level += len;
    }
    Ok(tree)
}

/// What is left of a segment on some level, and the folds of what has been taken from before and after that.
struct Range<T> {
    start: Var<u32>,
    end: Var<u32>,
    before: Var<T>,
    after: Var<T>,
}

impl<T: Data> Range<T> {
    fn new(start: Val<u32>, end: Val<u32>, op: impl Operator<T>) -> Self {
        Range { start: var(start), end: var(end), before: var(op.identity()), after: var(op.identity()) }
    }

    /// Takes the elements that are in no whole strip, and goes up a level.
    fn trim(&self, width: u32, op: impl Operator<T>, element: impl Fn(Val<u32>) -> Val<T>) {
        let fold = |indices: std::ops::Range<Val<u32>>| {
            let total = var::<T>(op.identity());
            for_(indices, |i: Val<u32>| total.set(op.combine(total.get(), element(i))));
            total.get()
        };
        let (start, end) = (self.start.get(), self.end.get());
        let (first_strip, end_strip) = (start.div_ceil(width), end / width);
        let edge = |strip: Val<u32>| first_strip.lt(end_strip).select::<u32>(strip * width, end);
        self.before.set(op.combine(self.before.get(), fold(start..edge(first_strip))));
        self.after.set(op.combine(fold(edge(end_strip)..end), self.after.get()));
        self.start.set(first_strip);
        self.end.set(end_strip);
    }
}
