//! Where a builder puts its instructions.

use super::Remap;
use crate::{Code, DebugRecord, Editor, Inst, Value};

/// The end of a [`Code`], or a [`Cursor`].
pub trait Sink {
    fn code(&self) -> &Code;

    /// The instruction that the next to be added will follow.
    fn last(&self) -> Option<Value>;

    fn add(&mut self, inst: Inst, values: &[Value], literals: &[u32]) -> Value;

    /// Adds a copy of an instruction of `source`, which takes the debug records that have just been added.
    fn add_copy(&mut self, source: &Code, at: Value, map: &Remap) -> Value;

    fn add_record(&mut self, record: DebugRecord);
}

impl Sink for Code {
    #[inline(always)]
    fn code(&self) -> &Code {
        self
    }

    #[inline(always)]
    fn last(&self) -> Option<Value> {
        self.iter().next_back()
    }

    #[inline(always)]
    fn add(&mut self, inst: Inst, values: &[Value], literals: &[u32]) -> Value {
        self.push(inst, values, literals)
    }

    #[inline(always)]
    fn add_copy(&mut self, source: &Code, at: Value, map: &Remap) -> Value {
        self.push_mapped(source, at, |operand| map.get(operand))
    }

    fn add_record(&mut self, record: DebugRecord) {
        self.describe(record.subject, record.about, record.scope);
    }
}

/// The place just before one instruction of a body that is being edited.
pub struct Cursor<'a, 'b> {
    pub(super) editor: &'a mut Editor<'b>,
    pub(super) before: Value,
}

impl Sink for Cursor<'_, '_> {
    #[inline]
    fn code(&self) -> &Code {
        self.editor
    }

    fn last(&self) -> Option<Value> {
        self.editor.previous(self.before).some()
    }

    #[inline]
    fn add(&mut self, inst: Inst, values: &[Value], literals: &[u32]) -> Value {
        self.editor.insert(self.before, inst, values, literals)
    }

    fn add_copy(&mut self, source: &Code, at: Value, map: &Remap) -> Value {
        let copy = self.add(source[at], &map.all(source.values(at)), source.literals(at));
        self.editor.pass_debug_records(self.before, copy);
        copy
    }

    fn add_record(&mut self, record: DebugRecord) {
        self.editor.add_debug_record(DebugRecord { before: self.before, ..record });
    }
}
