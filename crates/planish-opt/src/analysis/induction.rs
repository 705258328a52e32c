//! Loops that count: a parameter moves by a fixed step or factor, and each trip tests it against a limit.

use planish_ir::analysis::{Recurrence, Step};
use planish_ir::opcodes::{is_int_comparison, mirrored, negated};
use planish_ir::{Class, Construct, Marks, Op, Shape, Structure, Value, View};
use planish_spec::arith::{int_binary, mask, sign_extend};

use super::range::{self, Range};

/// Only this many tests at the top level of a loop are tried.
const MAX_TESTS: usize = 4;

/// A loop that is certain to end.
#[derive(Clone, Copy)]
pub struct Counted {
    /// The `If` at the top level of the loop that leaves it when the count runs out.
    pub test: Construct,
    pub counter: Value,
    /// Every value that the counter takes.
    pub range: Range,
    /// How many times the test is passed, if no other exit is taken.
    pub trips: Option<u64>,
    /// It is never passed more often than this.
    pub most_trips: u64,
}

pub fn counted(view: View, structure: &Structure, construct: Construct) -> Option<Counted> {
    counts(view, structure, construct).min_by_key(|counted| (counted.trips.unwrap_or(u64::MAX), counted.most_trips))
}

/// Each of the reasons why a loop ends.
pub fn counts<'a>(
    view: View<'a>,
    structure: &'a Structure,
    construct: Construct,
) -> impl Iterator<Item = Counted> + 'a {
    let next = structure.region(construct).terminator;
    let max_tests = if view.op(next) == Op::Next { MAX_TESTS } else { 0 };
    let stays_when =
        move |test: Construct| Some((test, structure.only_exit(test)? == structure.region(test).terminator));
    let selections = structure.children(structure.region(construct)).filter(move |&at| view.body[at].op == Op::If);
    let tests = selections.filter_map(stays_when);
    tests.take(max_tests).filter_map(move |(test, stays)| {
        let (op, &[a, b]) = view.relaxed_definition(view.values(test)[0]) else { return None };
        if !is_int_comparison(op) {
            return None;
        }
        let op = if stays { op } else { negated(op) };
        [(op, a, b), (mirrored(op), b, a)].into_iter().find_map(|(op, tested, limit)| {
            // A limit that moves can dodge the counter, but cannot leave its own range.
            let is_fixed = limit.precedes(construct) && !view.globals.is_undef(limit);
            let is_usable = is_fixed || !matches!(op, Op::IEqual | Op::INotEqual);
            if is_usable { Test { next, test, op, tested, limit }.count(view) } else { None }
        })
    })
}

fn is_signed_order(op: Op) -> bool {
    matches!(op, Op::SLessThan | Op::SLessThanEqual | Op::SGreaterThan | Op::SGreaterThanEqual)
}

/// At relaxed precision a counter may wrap early. Sixteen bits are certain.
const RELAXED_LIMIT: u64 = i16::MAX as u64;

/// The loop goes on while `tested op limit`.
struct Test {
    next: Value,
    test: Construct,
    op: Op,
    tested: Value,
    limit: Value,
}

impl Test {
    fn count(&self, view: View) -> Option<Counted> {
        let width = view.globals.int_width(view.ty(self.tested))?;
        // What is tested is the counter, or the counter after its step.
        let recurrence = Recurrence::all(view.body, self.next)
            .find(|recurrence| self.tested == recurrence.counter || self.tested == recurrence.stepped)?;
        let Recurrence { counter, initial, stepped } = recurrence;
        let ranges = || (range::of_value(view, initial), range::of_value(view, self.limit));
        let finish = |limit: Range, range: Range, trips: Option<u64>, most_trips: u64| {
            let is_relaxed = [counter, stepped, view.values(self.test)[0]]
                .iter()
                .any(|&value| view.marks(value).contains(Marks::RELAXED));
            let is_exact = !is_relaxed
                || (range.max <= RELAXED_LIMIT && limit.max <= RELAXED_LIMIT)
                || (trips.is_some() && self.stays_short(view, recurrence));
            is_exact.then_some(Counted { test: self.test, counter, range, trips, most_trips })
        };
        let step = match recurrence.step(view) {
            Some(Step::Add(step)) => step,
            Some(Step::Apply(op, amount)) => {
                let (initial, limit) = ranges();
                let range = self.range_if_scaled(op, amount, initial, limit, width)?;
                let bounds = initial.constant().zip(limit.constant()).filter(|_| self.tested == counter);
                let trips = bounds.and_then(|(first, limit)| self.scaled_trips(op, amount, first, limit, width));
                return finish(limit, range, trips, trips.unwrap_or(width.into()));
            }
            // `simplify` knows the counter within a loop of one trip, and so has folded the step.
            None if self.tested == counter && !stepped.is_local() => {
                view.globals.as_int(stepped)?.wrapping_sub(view.globals.as_int(initial)?) & mask(width)
            }
            None => return None,
        };
        let (initial, limit) = ranges();
        let lead = if self.tested == counter { 0 } else { step };
        let trips = initial
            .constant()
            .zip(limit.constant())
            .and_then(|(first, limit)| self.trips(first.wrapping_add(lead) & mask(width), limit, step, width));
        if !stepped.is_local() && trips.is_none_or(|trips| trips > 1) {
            return None;
        }
        let signed_step = sign_extend(step, width);
        let range = match trips {
            Some(trips) => {
                let last = i128::from(initial.min) + i128::from(trips) * i128::from(signed_step);
                let last = u64::try_from(last).ok().filter(|&last| last <= mask(width));
                last.map_or(Range::full(width), |last| Range::between(initial.min.min(last), initial.min.max(last)))
            }
            None => self.range_if_it_ends(initial, limit, signed_step, width, lead == 0)?,
        };
        // The counter takes no value twice, and the last one fails.
        finish(limit, range, trips, trips.unwrap_or(range.max - range.min))
    }

    /// Whether a signed counter stays within 16 bits, since its start, its limit and its step are small constants.
    fn stays_short(&self, view: View, recurrence: Recurrence) -> bool {
        let is_small = |bits: u64| (bits as i32).unsigned_abs() < 1 << 13;
        is_signed_order(self.op)
            && view.shape(recurrence.stepped) == Shape::Int { width: 32, signed: true }
            && [recurrence.initial, self.limit].iter().all(|&bound| view.globals.as_int(bound).is_some_and(is_small))
            && matches!(recurrence.step(view), Some(Step::Add(step)) if is_small(step))
    }

    /// The range of a counter that is at least halved or doubled on each trip, if that ends the loop. It then
    /// does so within as many trips as it has bits.
    fn range_if_scaled(&self, op: Op, amount: u64, initial: Range, limit: Range, width: u32) -> Option<Range> {
        let is_shift = Class::of(op) == Class::Shift;
        if is_shift && amount >= width.into() {
            return None;
        }
        let factor = if is_shift { 1 << amount } else { amount };
        let positive = mask(width) >> 1;
        let top = match (op, self.op) {
            _ if factor < 2 => return None,
            (Op::ShiftRightArithmetic | Op::SDiv, _) if initial.max > positive || factor > positive => return None,
            (Op::ShiftRightLogical | Op::ShiftRightArithmetic | Op::UDiv | Op::SDiv, _) => {
                let stops_at_zero = Range::compare(self.op, Range::exactly(0), limit, width) == Some(false);
                return stops_at_zero.then(|| Range::between(0, initial.max));
            }
            (Op::ShiftLeftLogical | Op::IMul, Op::ULessThan | Op::ULessThanEqual) => mask(width),
            (Op::ShiftLeftLogical | Op::IMul, Op::SLessThan | Op::SLessThanEqual) => positive,
            _ => return None,
        };
        let is_strict = matches!(self.op, Op::ULessThan | Op::SLessThan);
        let highest = limit.max.saturating_sub(is_strict.into()).max(initial.max).checked_mul(factor)?;
        (initial.min > 0 && highest <= top).then(|| Range::between(initial.min, highest))
    }

    /// The trips of such a counter, found by taking them.
    fn scaled_trips(&self, op: Op, amount: u64, mut counter: u64, limit: u64, width: u32) -> Option<u64> {
        for trips in 0..=u64::from(width) {
            if int_binary(self.op, width, counter, limit)? == 0 {
                return Some(trips);
            }
            counter = int_binary(op, width, counter, amount)?;
        }
        None
    }

    /// How many of `first`, `first + step`, ... pass the test, if one fails before they wrap.
    fn trips(&self, first: u64, limit: u64, step: u64, width: u32) -> Option<u64> {
        if int_binary(self.op, width, first, limit)? == 0 {
            return Some(0);
        }
        let is_signed = is_signed_order(self.op);
        let number = |bits: u64| if is_signed { i128::from(sign_extend(bits, width)) } else { i128::from(bits) };
        let (distance, step) = (number(limit) - number(first), i128::from(sign_extend(step, width)));
        let trips = match self.op {
            _ if step == 0 => return None,
            Op::IEqual => return Some(1),
            Op::INotEqual if distance % step == 0 => distance / step,
            Op::ULessThan | Op::SLessThan if step > 0 => (distance - 1) / step + 1,
            Op::ULessThanEqual | Op::SLessThanEqual if step > 0 => distance / step + 1,
            Op::UGreaterThan | Op::SGreaterThan if step < 0 => (distance + 1) / step + 1,
            Op::UGreaterThanEqual | Op::SGreaterThanEqual if step < 0 => distance / step + 1,
            _ => return None,
        };
        let last = number(first) + trips * step;
        if number(last as u64 & mask(width)) == last { u64::try_from(trips).ok() } else { None }
    }

    /// The counter's range, if it cannot step over the limit and wrap round.
    fn range_if_it_ends(
        &self,
        initial: Range,
        limit: Range,
        step: i64,
        width: u32,
        tests_counter: bool,
    ) -> Option<Range> {
        let (full, positive) = (Range::full(width), mask(width) >> 1);
        let top = if matches!(self.op, Op::ULessThan | Op::ULessThanEqual) { full.max } else { positive };
        let overshoot = match self.op {
            Op::ULessThan | Op::SLessThan if step > 0 => step as u64 - 1,
            Op::ULessThanEqual | Op::SLessThanEqual if step > 0 => step as u64,
            Op::UGreaterThan | Op::SGreaterThan if step == -1 => return Some(full),
            Op::SGreaterThan | Op::SGreaterThanEqual if step < 0 && limit.is_non_negative(width) => return Some(full),
            // The counter comes to every multiple of the power of two in its step.
            Op::INotEqual if (initial.may | limit.may).trailing_zeros() >= step.trailing_zeros() => return Some(full),
            _ => return None,
        };
        let highest = limit.max.min(top).checked_add(overshoot).filter(|&highest| highest <= top)?;
        Some(if tests_counter && initial.max <= top {
            Range::between(initial.min, highest.max(initial.max))
        } else {
            full
        })
    }
}
