//! Reductions and scans of one value from each invocation of a workgroup, for your own kernels.
//!
//! ```
//! # use planish_ops::prelude::*;
//! let shares = kernel("shares", |x: InOut<f32>| {
//!     for_each_group(1, 100, |_, lane| x.set(lane, x.at(lane) / workgroup::reduce(Sum, x.at(lane))));
//! })?;
//! # Ok::<(), planish_ops::Error>(())
//! ```
//!
//! They take any type, any [`Operator`] and any size of workgroup, and combine in the order of [`lane`]. They have
//! barriers, so the whole workgroup must come to them, and they may stand in a loop. They need no subgroups.
//!
//! The values go to workgroup memory, where a few invocations each fold a row of 17, and so on up a tree. For 256
//! invocations that takes 3 barriers and 273 elements of memory, at each place in the kernel that calls one.

use planish_gpu::prelude::*;

use crate::Operator;

/// It is odd, so that invocations that walk their rows in step are in different banks.
const ROW: u32 = 17;

/// What [`scan`] gives an invocation.
#[derive(Clone, Copy, Debug)]
pub struct Scanned<T> {
    /// The fold of the values of the lanes before this one.
    pub before: Val<T>,
    /// The fold of all the values.
    pub total: Val<T>,
}

/// The fold of all the values, in every invocation.
#[track_caller]
pub fn reduce<T: Data>(op: impl Operator<T>, value: impl IntoVal<T>) -> Val<T> {
    fold_up(op, value.into_val(), false).1
}

/// The fold of the values up to and including this invocation's.
#[track_caller]
pub fn inclusive_scan<T: Data>(op: impl Operator<T>, value: impl IntoVal<T>) -> Val<T> {
    let value = value.into_val();
    op.combine(exclusive_scan(op, value), value)
}

/// The fold of the values before this invocation's. In lane 0 it is the identity.
#[track_caller]
pub fn exclusive_scan<T: Data>(op: impl Operator<T>, value: impl IntoVal<T>) -> Val<T> {
    scan(op, value).before
}

/// [`exclusive_scan`] and [`reduce`], for the cost of one.
#[track_caller]
pub fn scan<T: Data>(op: impl Operator<T>, value: impl IntoVal<T>) -> Scanned<T> {
    let (levels, total) = fold_up(op, value.into_val(), true);
    let prefixes = levels.iter().zip(0..).map(|(level, height)| level.at_clamped(lane() / ROW.pow(height)));
    let before = prefixes.reduce(|within_row, before_row| op.combine(before_row, within_row));
    Scanned { before: before.unwrap_or_else(|| op.identity()), total }
}

/// Lane 0's value, in every invocation. A barrier may stand under a condition that is made from it.
#[track_caller]
pub fn broadcast<T: Data>(value: impl IntoVal<T>) -> Val<T> {
    let (cell, value) = (Shared::uninit(1), value.into_val());
    if_(lane().eq(0), || cell.set(0, value));
    cell.uniform_at(0)
}

/// The most workgroup memory that a reduction or a scan takes.
pub(crate) fn bytes<T: Data>(workgroup_size: u32) -> u32 {
    let lens = std::iter::successors(Some(workgroup_size), |&len| if len > 1 { Some(len.div_ceil(ROW)) } else { None });
    lens.map(|len| (len * T::LAYOUT.stride() as u32).next_multiple_of(16)).sum()
}

/// Gives the levels of the tree from the leaves up, and its root. With `leave_prefixes`, each cell ends as the fold of
/// those before it in its row.
///
/// A loop needs no further barrier: after the last, an invocation reads only its own leaf, and the other levels are not
/// written again until after the first.
#[track_caller]
fn fold_up<T: Data>(op: impl Operator<T>, value: Val<T>, leave_prefixes: bool) -> (Vec<Shared<T>>, Val<T>) {
    let (lane, mut len, mut levels) = (lane(), workgroup_size(), Vec::new());
    if len == 1 {
        return (levels, value);
    }
    let mut cells = Shared::uninit(len);
    cells.set(lane, value);
    barrier();
    while len > 1 {
        let rows = len.div_ceil(ROW);
        let totals = Shared::uninit(rows);
        if_(lane.lt(rows), || {
            let total = var(op.identity());
            for column in 0..ROW.min(len) {
                let cell = lane * ROW + column;
                let step = || {
                    let (before, value) = (total.get(), cells.at_clamped(cell));
                    if leave_prefixes {
                        cells.set(cell, before);
                    }
                    total.set(if column == 0 { value } else { op.combine(before, value) });
                };
                let is_in_every_row = (rows - 1) * ROW + column < len;
                if is_in_every_row { step() } else { if_(cell.lt(len), step) }
            }
            totals.set(lane, total);
        });
        barrier();
        levels.push(cells);
        cells = totals;
        len = rows;
    }
    (levels, cells.at(0))
}
