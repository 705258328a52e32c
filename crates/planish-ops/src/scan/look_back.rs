//! How a tile of a scan learns the fold of the tiles before it, in the launch in which they run.
//!
//! Each tile posts its total as soon as it has that, and later the fold up to its end. To look back is to combine totals
//! as far as the nearest such fold. No device promises that another workgroup runs while this one waits. So the wait is
//! short, and then this workgroup folds the late tile itself, as in "Decoupled Fallback" (Smith, Levien and Owens).
//!
//! Atomics order nothing, so a value is posted in pieces of 16 bits, each in one word with its state. A tile posts one
//! value in each state, and so pieces that agree on the state belong together.

use std::marker::PhantomData;

use planish_gpu::prelude::*;

use crate::{Operator, workgroup};

/// The states of a tile's post. The buffer starts as zeros.
const NOTHING: u32 = 0;
const TOTAL: u32 = 1;
const PREFIX: u32 = 2;

/// How often a post is read before its tile is taken to be late.
const MAX_POLLS: u32 = 16;

/// What some neighbouring tiles have posted: how many tiles are still to be looked at, and the fold of those after them.
/// The count is 0 once a prefix is found, and [`ALL`] if all have posted totals. Otherwise tile `count - 1` is late.
type LookBack<T> = (u32, T);
const ALL: u32 = u32::MAX;

/// The length of the buffer of a [`Board`]: a counter, and the pieces of each tile's post.
pub fn words<T: Data>(tiles: u32) -> u32 {
    tiles.saturating_mul(pieces::<T>()).saturating_add(1)
}

fn pieces<T: Data>() -> u32 {
    2 * Val::<T>::word_count() as u32
}

/// The workgroup memory that looking back takes, with that of one reduction of a late tile.
pub fn bytes<T: Data>(lanes: u32) -> u32 {
    workgroup::bytes::<LookBack<T>>(lanes) + workgroup::bytes::<T>(lanes) + 2 * workgroup::bytes::<u32>(1)
}

/// Where tiles post.
pub struct Board<T, O> {
    words: InOut<u32>,
    op: O,
    stalls: bool,
    item: PhantomData<T>,
}

impl<T: Data, O: Operator<T>> Board<T, O> {
    /// `stalls` is that of the [`Tuning`](crate::Tuning).
    pub fn new(words: InOut<u32>, op: O, stalls: bool) -> Self {
        Board { words, op, stalls, item: PhantomData }
    }

    /// Tiles are handed out in the order in which workgroups start. So one that is late has at least started, and no
    /// more can be late at once than the device runs at once.
    pub fn take_tile(&self) -> Val<u32> {
        workgroup::broadcast(if_else(lane().eq(0), || self.words.atomic_add(0, 1), || val(0)))
    }

    /// The fold of the tiles before `tile`, in every invocation. `total_of` folds another tile with the whole workgroup.
    pub fn prefix(&self, tile: Val<u32>, total: Val<T>, total_of: impl Fn(Val<u32>) -> Val<T>) -> Val<T> {
        let (op, lanes) = (self.op, workgroup_size());
        self.post(tile, TOTAL, total);
        let (left, prefix) = (var::<u32>(tile), var::<T>(op.identity()));
        while_(
            || left.get().gt(0),
            || {
                let back = lanes - lane();
                let own = if_else(back.le(left), || self.watch(left - back), || val((val::<u32>(0), op.identity())));
                let (still_left, seen) = workgroup::reduce(Nearest(op), own).fields();
                let still_left = workgroup::broadcast::<u32>(still_left);
                prefix.set(op.combine(seen, prefix.get()));
                left.set(still_left.eq(ALL).select::<u32>(left - lanes, still_left.saturating_sub(1)));
                if_(still_left.ne(ALL) & still_left.ne(0), || {
                    prefix.set(op.combine(total_of(left.get()), prefix.get()))
                });
            },
        );
        self.post(tile, PREFIX, op.combine(prefix.get(), total));
        prefix.get()
    }

    fn place(tile: Val<u32>, piece: u32) -> Val<u32> {
        tile * pieces::<T>() + (1 + piece)
    }

    fn post(&self, tile: Val<u32>, state: u32, value: Val<T>) {
        let mut posts = lane().eq(0);
        if self.stalls {
            // The furthest state that each tile reaches: late ones alone and in a row, and a long run of totals.
            let pattern = [PREFIX, NOTHING, TOTAL, NOTHING, NOTHING, PREFIX].into_iter().chain([TOTAL; 18]);
            let furthest = Table::of(pattern.collect::<Vec<u32>>());
            posts &= furthest.at(tile % furthest.len()).ge(state);
        }
        if_(posts, || {
            let halves = value.to_words().into_iter().flat_map(|word| [word & 0xffff, word >> 16]);
            for (piece, half) in (0..).zip(halves) {
                self.words.atomic_store(Self::place(tile, piece), half | (state << 16));
            }
        });
    }

    /// Waits a short while for a tile's post.
    fn watch(&self, tile: Val<u32>) -> Val<LookBack<T>> {
        let outcome = var::<LookBack<T>>((tile + 1, self.op.identity()));
        for_(0..MAX_POLLS, |_| {
            let read = |piece| self.words.atomic_load(Self::place(tile, piece));
            let pieces: Vec<Val<u32>> = (0..pieces::<T>()).map(read).collect();
            let state = pieces[0] >> 16;
            let is_whole = pieces[1..].iter().fold(state.ne(NOTHING), |so_far, &piece| so_far & state.eq(piece >> 16));
            if_(is_whole, || {
                let words: Vec<_> = pieces.chunks(2).map(|halves| (halves[0] & 0xffff) | (halves[1] << 16)).collect();
                outcome.set((state.eq(PREFIX).select::<u32>(0, ALL), Val::<T>::from_words(&words)));
                break_();
            });
        });
        outcome.get()
    }
}

/// Joins look-backs, as far back as the nearest tile that has posted a prefix or is late.
#[derive(Clone, Copy)]
struct Nearest<O>(O);

impl<T: Data, O: Operator<T>> Operator<LookBack<T>> for Nearest<O> {
    fn identity(self) -> Val<LookBack<T>> {
        val((val::<u32>(ALL), self.0.identity()))
    }

    fn combine(self, earlier: Val<LookBack<T>>, later: Val<LookBack<T>>) -> Val<LookBack<T>> {
        let ((left, before), (stop, after)) = (earlier.fields(), later.fields());
        stop.eq(ALL).select((left, self.0.combine(before, after)), later)
    }
}
