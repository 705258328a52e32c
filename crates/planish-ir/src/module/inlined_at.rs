//! The chains of `DebugInlinedAt` that say where inlined code was called from.

use crate::{Globals, Note, Op, Value};

impl Globals {
    /// The `DebugInlinedAt` that a `DebugScope` names.
    pub fn inlined_at(&self, scope: Note) -> Option<Value> {
        self.notes.get(scope).1.get(1).copied().filter(|&call| self.is_inlined_at(call))
    }

    /// The next `DebugInlinedAt` in a chain. It is declared earlier, so every chain ends.
    pub fn outer_call(&self, call: Value) -> Option<Value> {
        self.values(call).last().copied().filter(|&outer| outer < call && self.is_inlined_at(outer))
    }

    /// A chain of `DebugInlinedAt`s, from `innermost` outwards.
    pub fn calls_from(&self, innermost: Option<Value>) -> impl Iterator<Item = Value> {
        std::iter::successors(innermost, |&call| self.outer_call(call))
    }

    pub fn is_inlined_at(&self, global: Value) -> bool {
        matches!(self[global].op, Op::DebugInlinedAt | Op::ClDebugInlinedAt)
    }
}
