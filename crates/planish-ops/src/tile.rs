//! The part of a sequence that one workgroup takes, and how its invocations walk through that.

use planish_gpu::prelude::*;

use crate::{Operator, Target, Tuning, workgroup};

/// The most steps of a run that are written out, so that their loads are all in flight at once.
const MAX_UNROLLED: u32 = 16;

/// `lanes` invocations, with `items` elements each.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Tile {
    pub lanes: u32,
    pub items: u32,
}

impl Tile {
    /// For a kernel whose invocations have nothing to tell each other.
    pub fn for_streaming(tuning: &Tuning) -> Tile {
        let items = if tuning.target == Target::Gpu { tuning.items.min(4) } else { tuning.items };
        Tile { lanes: tuning.workgroup_size, items }
    }

    /// For a kernel that ends in one [`workgroup::reduce`] of `T`s.
    pub fn for_folding<T: Data>(tuning: &Tuning) -> Tile {
        Tile { lanes: tuning.lanes_within(workgroup::bytes::<T>), items: tuning.items }
    }

    pub fn len(self) -> u32 {
        self.lanes * self.items
    }

    /// The grid of a kernel: a workgroup for each tile of `len` elements.
    pub fn for_each(self, len: Val<u32>, body: impl FnOnce(Span)) {
        for_each_group(len.div_ceil(self.len()), self.lanes, |index, _| body(self.span(index, len)));
    }

    /// The tile at `index`, of `len` elements in all.
    pub fn span(self, index: Val<u32>, len: Val<u32>) -> Span {
        let first = index * self.len();
        Span { tile: self, index, first, len: len.saturating_sub(first).min(self.len()) }
    }
}

/// One tile of a sequence. The last may be short.
#[derive(Clone, Copy)]
pub struct Span {
    pub tile: Tile,
    pub index: Val<u32>,
    pub first: Val<u32>,
    pub len: Val<u32>,
}

impl Span {
    /// All of it, for an invocation that works alone.
    pub fn whole(self) -> Run {
        Run { first: self.first, step: 1, len: self.len, max_len: self.tile.len() }
    }

    /// This invocation's share, if each takes elements that are next to each other.
    pub fn blocked(self) -> Run {
        let (items, offset) = (self.tile.items, lane() * self.tile.items);
        Run { first: self.first + offset, step: 1, len: self.len.saturating_sub(offset).min(items), max_len: items }
    }

    /// This invocation's share, in no order, if elements are dealt out in turn. A GPU then reads whole lines at once.
    pub fn striped(self) -> Run {
        let Tile { lanes, items } = self.tile;
        Run {
            first: self.first + lane(),
            step: lanes,
            len: self.len.saturating_sub(lane()).div_ceil(lanes),
            max_len: items,
        }
    }

    /// The fold of the tile's elements, in every invocation.
    pub fn reduce<T: Data, O: Operator<T>>(self, op: O, element: impl Fn(Val<u32>) -> Val<T>) -> Val<T> {
        let run = if O::COMMUTES { self.striped() } else { self.blocked() };
        workgroup::reduce(op, run.fold(op, element))
    }
}

/// The indices that one invocation takes.
#[derive(Clone, Copy)]
pub struct Run {
    first: Val<u32>,
    step: u32,
    len: Val<u32>,
    /// The value of `len` in every tile but the last.
    max_len: u32,
}

impl Run {
    pub fn for_each(self, body: impl Fn(Val<u32>)) {
        self.for_each_batch(|indices| {
            for &index in indices {
                body(index);
            }
        });
    }

    /// As [`for_each`](Run::for_each), but a whole batch is loaded before any of it is used, since a driver may not move
    /// a load up past a store.
    pub fn for_each_loaded<T>(self, load: impl Fn(Val<u32>) -> T, body: impl Fn(Val<u32>, T)) {
        self.for_each_batch(|indices| {
            let loaded: Vec<T> = indices.iter().map(|&index| load(index)).collect();
            for (&index, value) in indices.iter().zip(loaded) {
                body(index, value);
            }
        });
    }

    /// The fold of the elements. Each batch is folded by itself first, which shortens the chain of roundings.
    pub fn fold<T: Data>(self, op: impl Operator<T>, element: impl Fn(Val<u32>) -> Val<T>) -> Val<T> {
        let total = var(op.identity());
        self.for_each_batch(|indices| {
            let batch = indices.iter().map(|&index| element(index)).reduce(|a, b| op.combine(a, b));
            if let Some(batch) = batch {
                total.set(op.combine(total.get(), batch));
            }
        });
        total.get()
    }

    /// Gives `body` several indices at a time, and those that are left over singly.
    pub fn for_each_batch(self, body: impl Fn(&[Val<u32>])) {
        let batch = self.max_len.min(MAX_UNROLLED);
        let batches = self.len / batch;
        // A striped batch is spread over the whole run. A CPU's gathers then wait for many lines of memory at once,
        // and not for each in turn, which makes them nearly twice as fast.
        let (between, within) = if self.step == 1 { (batch, val(1)) } else { (self.step, batches * self.step) };
        for_(..batches, |done: Val<u32>| {
            let first = self.first + done * between;
            body(&(0..batch).map(|offset| first + within * offset).collect::<Vec<_>>());
        });
        for_(batches * batch..self.len, |done: Val<u32>| body(&[self.first + done * self.step]));
    }
}
