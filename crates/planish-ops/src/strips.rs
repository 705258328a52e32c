//! A sequence cut into short strips, each of which one invocation folds in order, with no barrier.

use planish_gpu::prelude::*;

use crate::sequence::{Input, Reader};
use crate::{Operator, Result, Sequence, Target, Tuning};

/// Each of a workgroup's `lanes` takes `depth` strips of `width` elements.
///
/// It takes one step along each of its strips in turn. A CPU then waits for all their lines of memory at once, which is
/// several times as fast as to walk one long run.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Strips {
    pub width: u32,
    depth: u32,
    lanes: u32,
}

impl Strips {
    pub fn new(tuning: &Tuning) -> Strips {
        let (width, depth) = if tuning.target == Target::Cpu { (32, 16) } else { (16, 1) };
        Strips { width: tuning.items.min(width), depth: tuning.items.min(depth), lanes: tuning.workgroup_size }
    }

    /// The grid of a kernel over `len` elements. A strip's state is made by `start` from its number, goes through `step`
    /// with the index of each element, and is given to `finish`.
    pub fn walk<T: Data>(
        self,
        len: Val<u32>,
        start: impl Fn(Val<u32>) -> Val<T>,
        step: impl Fn(Val<T>, Val<u32>) -> Val<T>,
        finish: impl Fn(Val<u32>, Val<T>),
    ) {
        let Strips { width, depth, lanes } = self;
        let walk_together = |strips: &[Val<u32>], width_here: Val<u32>| {
            let states: Vec<(Val<u32>, Var<T>)> = strips.iter().map(|&strip| (strip, var(start(strip)))).collect();
            for_(..width_here, |column: Val<u32>| {
                for &(strip, state) in states.iter() {
                    state.set(step(state.get(), strip * width + column));
                }
            });
            for &(strip, state) in states.iter() {
                finish(strip, state.get());
            }
        };
        let (per_group, count) = (lanes * depth, len.div_ceil(width));
        for_each_group(count.div_ceil(per_group), lanes, |group, lane| {
            let own = group * per_group + lane;
            if_else(
                group.lt(len / (per_group * width)),
                || walk_together(&(0..depth).map(|k| own + k * lanes).collect::<Vec<_>>(), val(width)),
                || for_step(own..count, lanes, |strip| walk_together(&[strip], (len - strip * width).min(width))),
            );
        });
    }

    /// The grid of a kernel that gives `store` the number and the fold of each strip.
    pub fn fold<T: Data>(
        self,
        len: Val<u32>,
        op: impl Operator<T>,
        element: impl Fn(Val<u32>) -> Val<T>,
        store: impl Fn(Val<u32>, Val<T>),
    ) {
        self.walk(len, |_| op.identity(), |total, index| op.combine(total, element(index)), store);
    }

    /// The fold of each strip.
    pub fn totals<S: Sequence>(self, input: S, op: impl Operator<S::Item>) -> Result<Buffer<S::Item>> {
        let mut totals = input.device().scratch(input.length()?.div_ceil(self.width))?;
        self.totals_into(input, op, &mut totals)?;
        Ok(totals)
    }

    /// Writes the fold of each strip at the start of `totals`.
    pub fn totals_into<S: Sequence>(
        self,
        input: S,
        op: impl Operator<S::Item>,
        totals: &mut Buffer<S::Item>,
    ) -> Result<()> {
        let (device, reader) = (input.device(), input.reader());
        let build = move |&strips: &Strips| {
            kernel("fold_strips", |input: Input<S>, totals: InOut<S::Item>| {
                let input = reader.open(input);
                strips.fold(input.len(), op, |i| input.at(i), |strip, total| totals.set(strip, total));
            })
        };
        Ok(device.cached(self, build)?.run(device, (input.argument(), totals))?)
    }
}
