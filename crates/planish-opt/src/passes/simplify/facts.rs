//! The range of each value, and what the enclosing conditions add to it.

use planish_ir::{Globals, Marks, Op, Value, View};
use rustc_hash::FxHashMap;

use crate::analysis::opcodes::{is_int_comparison, mirrored, negated};
use crate::analysis::range::Range;

/// How far into `&&`, `||` and `!` a condition is followed.
const MOST_DEPTH: u32 = 3;

#[derive(Default)]
pub struct Facts {
    locals: Vec<Range>,
    /// Specialisation constants that a condition has said something of.
    globals: FxHashMap<Value, Range>,
    undo: Vec<(Value, Range)>,
}

impl Facts {
    pub fn with_capacity(values: usize) -> Facts {
        Facts { locals: Vec::with_capacity(values), ..Facts::default() }
    }

    /// Gives the next value its range.
    #[inline]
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

    /// Whether a condition has said something of any global.
    #[inline]
    pub fn covers_globals(&self) -> bool {
        !self.globals.is_empty()
    }

    fn global_range(&self, globals: &Globals, value: Value) -> Range {
        if globals[value].op == Op::Constant {
            Range::of_global(globals, value)
        } else {
            self.globals.get(&value).copied().unwrap_or_else(|| Range::of_global(globals, value))
        }
    }

    /// A point that `forget` can go back to.
    pub fn mark(&self) -> usize {
        self.undo.len()
    }

    pub fn forget(&mut self, mark: usize) {
        while self.undo.len() > mark {
            let Some((value, range)) = self.undo.pop() else { break };
            self.set(value, range);
        }
    }

    pub fn narrow(&mut self, globals: &Globals, value: Value, range: Range) {
        let old = self.range(globals, value);
        // Each use of an undefined value may see another.
        if old.and(range) != old && !globals.is_undef(value) {
            self.undo.push((value, old));
            self.set(value, old.and(range));
        }
    }

    pub fn assume(&mut self, view: View, condition: Value, holds: bool) {
        self.assume_within(view, condition, holds, MOST_DEPTH);
    }

    fn assume_within(&mut self, view: View, condition: Value, holds: bool, depth: u32) {
        self.narrow(view.globals, condition, Range::exactly(holds.into()));
        let Some(depth) = depth.checked_sub(1) else { return };
        match (view.definition(condition), holds) {
            ((Op::LogicalNot, &[inner]), _) => self.assume_within(view, inner, !holds, depth),
            ((Op::LogicalAnd, both), true) | ((Op::LogicalOr, both), false) => {
                both.iter().for_each(|&inner| self.assume_within(view, inner, holds, depth));
            }
            ((op, &[a, b]), _) if is_int_comparison(op) && !view.marks(condition).contains(Marks::RELAXED) => {
                let Some(width) = view.globals.int_width(view.ty(a)) else { return };
                let op = if holds { op } else { negated(op) };
                let (left, right) = (self.range(view.globals, a), self.range(view.globals, b));
                self.narrow(view.globals, a, left.given(op, right, width));
                self.narrow(view.globals, b, right.given(mirrored(op), left, width));
            }
            _ => {}
        }
    }

    fn set(&mut self, value: Value, range: Range) {
        match value.is_local() {
            true => self.locals[value.index()] = range,
            false => drop(self.globals.insert(value, range)),
        }
    }
}
