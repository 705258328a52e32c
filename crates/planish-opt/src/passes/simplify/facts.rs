//! The range of each value, and what the enclosing conditions add to it and say of its order with others.

use planish_ir::opcodes::{is_int_comparison, mirrored, negated};
use planish_ir::{Globals, Op, Value, View};
use rustc_hash::FxHashMap;

use crate::analysis::range::{self, Range};

/// How far into `&&`, `||` and `!` a condition is followed.
const MAX_DEPTH: u32 = 3;
/// How many of the latest comparisons between two values are searched.
const MAX_ORDERS: usize = 8;

#[derive(Default)]
pub struct Facts {
    locals: Vec<Range>,
    /// Specialisation constants that a condition has said something of.
    globals: FxHashMap<Value, Range>,
    undo: Vec<(Value, Range)>,
    orders: Vec<Order>,
}

/// Without sign, `low + gap <= high`.
struct Order {
    low: Value,
    high: Value,
    gap: u64,
}

/// A point that `forget` can go back to.
#[derive(Clone, Copy)]
pub struct Mark {
    undo: usize,
    orders: usize,
}

impl Facts {
    pub fn with_capacity(values: usize, depth: usize) -> Facts {
        Facts { locals: Vec::with_capacity(values), undo: Vec::with_capacity(depth * 4), ..Facts::default() }
    }

    /// Gives the next value its range.
    #[inline(always)]
    pub fn push(&mut self, range: Range) {
        self.locals.push(range);
    }

    pub fn truncate(&mut self, first: Value) {
        self.locals.truncate(first.index());
    }

    #[inline(always)]
    pub fn range(&self, globals: &Globals, value: Value) -> Range {
        if value.is_local() { self.locals[value.index()] } else { self.global_range(globals, value) }
    }

    /// A quick test that a value passes if it is not a constant, but can only have one value here.
    #[inline(always)]
    pub fn may_be_constant(&self, value: Value) -> bool {
        if value.is_local() { self.locals[value.index()].constant().is_some() } else { !self.globals.is_empty() }
    }

    fn global_range(&self, globals: &Globals, value: Value) -> Range {
        let narrowed = if globals[value].op == Op::Constant { None } else { self.globals.get(&value) };
        narrowed.copied().unwrap_or_else(|| range::of_global(globals, value))
    }

    /// The least that `high` exceeds `low` by, if a condition has said that it is no less.
    #[inline]
    pub fn gap(&self, low: Value, high: Value) -> Option<u64> {
        let latest = self.orders.iter().rev().take(MAX_ORDERS);
        latest.filter(|order| (order.low, order.high) == (low, high)).map(|order| order.gap).max()
    }

    pub fn mark(&self) -> Mark {
        Mark { undo: self.undo.len(), orders: self.orders.len() }
    }

    pub fn forget(&mut self, mark: Mark) {
        self.orders.truncate(mark.orders);
        while self.undo.len() > mark.undo {
            let Some((value, range)) = self.undo.pop() else { break };
            self.set(value, range);
        }
    }

    /// The range of each value where it is defined, without what later conditions said of it.
    pub fn into_ranges(mut self) -> Vec<Range> {
        self.forget(Mark { undo: 0, orders: 0 });
        self.locals
    }

    pub fn narrow(&mut self, globals: &Globals, value: Value, range: Range) {
        let old = self.range(globals, value);
        let new = old.and(range);
        // Each use of an undefined value may see another.
        if new != old && !globals.is_undef(value) {
            self.undo.push((value, old));
            self.set(value, new);
        }
    }

    pub fn assume(&mut self, view: View, condition: Value, holds: bool) {
        self.assume_within(view, condition, holds, MAX_DEPTH);
    }

    fn assume_within(&mut self, view: View, condition: Value, holds: bool, depth: u32) {
        self.narrow(view.globals, condition, Range::exactly(holds.into()));
        let Some(depth) = depth.checked_sub(1) else { return };
        match (view.definition(condition), holds) {
            ((Op::LogicalNot, &[inner]), _) => self.assume_within(view, inner, !holds, depth),
            ((Op::LogicalAnd, both), true) | ((Op::LogicalOr, both), false) => {
                both.iter().for_each(|&inner| self.assume_within(view, inner, holds, depth));
            }
            // This is how `&&` and `||` are written where their second operand may be poison.
            ((Op::Select, &[first, a, b]), _)
                if [a, b].iter().any(|&arm| view.globals.as_bool(arm) == Some(!holds)) =>
            {
                let chose_a = view.globals.as_bool(b) == Some(!holds);
                self.assume_within(view, first, chose_a, depth);
                self.assume_within(view, if chose_a { a } else { b }, holds, depth);
            }
            ((op, &[a, b]), _) if is_int_comparison(op) => {
                let Some(width) = view.globals.int_width(view.ty(a)) else { return };
                let op = if holds { op } else { negated(op) };
                let (left, right) = (self.range(view.globals, a), self.range(view.globals, b));
                self.narrow(view.globals, a, left.given(op, right, width));
                // A range says all there is of a constant.
                if !view.globals.is_constant(b) {
                    self.narrow(view.globals, b, right.given(mirrored(op), left, width));
                    self.note_order(view, op, a, b, width);
                }
            }
            _ => {}
        }
    }

    fn note_order(&mut self, view: View, op: Op, a: Value, b: Value, width: u32) {
        let globals = view.globals;
        // A range says all there is of a constant, and each use of an undefined value may see another.
        let is_varying = |value: &Value| !globals.is_constant(*value) && !globals.is_undef(*value);
        if ![a, b].iter().all(is_varying) {
            return;
        }
        let order = [(op, a, b), (mirrored(op), b, a)].into_iter().find_map(|(op, low, high)| {
            let is_signed = matches!(op, Op::SLessThan | Op::SLessThanEqual);
            let gap = match op {
                _ if is_signed && !self.range(globals, low).is_non_negative(width) => return None,
                Op::ULessThan | Op::SLessThan => 1,
                Op::ULessThanEqual | Op::SLessThanEqual => 0,
                _ => return None,
            };
            Some(Order { low, high, gap })
        });
        let Some(order) = order else { return };
        // What is under the shorter of two lengths is under both.
        if let (Op::UMin, both) = view.definition(order.high) {
            self.orders.extend(both.iter().copied().filter(is_varying).map(|high| Order { high, ..order }));
        }
        self.orders.push(order);
    }

    fn set(&mut self, value: Value, range: Range) {
        if value.is_local() {
            self.locals[value.index()] = range;
        } else {
            self.globals.insert(value, range);
        }
    }
}
