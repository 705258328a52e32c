//! Loops.

use std::ops::{Range, RangeTo};

use super::values::{IntoVal, Val, val};
use crate::data::{Integer, Scalar};
use crate::record::{Handle, record};

/// Records the part of the innermost loop that `continue` leaves.
#[track_caller]
fn iteration(body: impl FnOnce()) {
    record(|r| r.open_loop_body());
    body();
    record(|r| {
        r.close_loop_body();
        Ok(())
    });
}

#[track_caller]
fn stay_if(condition: Val<bool>) {
    record(|r| r.stay_if(r.value(condition.handle)?));
}

#[track_caller]
fn close_loop<const N: usize>(next: [Handle; N]) {
    record(|r| r.close_loop(&r.values(next)?));
}

/// Runs `body` until it comes to a [`break_`].
#[track_caller]
pub fn loop_(body: impl FnOnce()) {
    record(|r| r.open_loop(&[]));
    iteration(body);
    close_loop([]);
}

/// Runs `body` for as long as `condition` gives `true`.
#[track_caller]
pub fn while_(condition: impl FnOnce() -> Val<bool>, body: impl FnOnce()) {
    record(|r| r.open_loop(&[]));
    stay_if(condition());
    iteration(body);
    close_loop([]);
}

/// What [`for_`] counts through: `a..b` of two constants or of two [`Val`]s, or `..b`, which starts at zero.
pub trait Counting<T> {
    #[track_caller]
    fn bounds(self) -> Range<Val<T>>;
}

impl<T: Integer + Scalar, B: IntoVal<T>> Counting<T> for Range<B> {
    fn bounds(self) -> Range<Val<T>> {
        self.start.into_val()..self.end.into_val()
    }
}

impl<T: Integer + Scalar, B: IntoVal<T>> Counting<T> for RangeTo<B> {
    fn bounds(self) -> Range<Val<T>> {
        val(T::ZERO)..self.end.into_val()
    }
}

/// Runs `body` for each number of a range, in one invocation. Rust's own `for` repeats its body in the kernel instead.
#[track_caller]
pub fn for_<T: Integer + Scalar>(range: impl Counting<T>, body: impl FnOnce(Val<T>)) {
    for_step(range, T::ONE, body);
}

/// As [`for_`], in steps. The counter never wraps, and the loop runs at most once if the step is not positive.
#[track_caller]
pub fn for_step<T: Integer + Scalar>(range: impl Counting<T>, step: impl IntoVal<T>, body: impl FnOnce(Val<T>)) {
    let (Range { start, end }, step) = (range.bounds(), step.into_val());
    let counter = Val::<T>::try_compute([start.handle], |r, initial| Ok(r.open_loop(&initial)?[0]));
    stay_if(counter.lt(end));
    iteration(|| body(counter));
    let next = counter + step;
    if record(|r| Ok(r.always_advances(r.values([end.handle, step.handle])?))) != Some(true) {
        let is_positive = step.gt(T::ZERO);
        stay_if(is_positive & next.gt(counter));
    }
    close_loop([next.handle]);
}

/// Leaves the innermost loop.
#[track_caller]
pub fn break_() {
    record(|r| r.leave_iteration(false));
}

/// Goes on with the next round of the innermost loop.
#[track_caller]
pub fn continue_() {
    record(|r| r.leave_iteration(true));
}
