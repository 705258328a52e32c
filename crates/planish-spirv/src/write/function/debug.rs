//! Writes lines, scopes, and what the source's variables hold. None of it changes the code round it.

use planish_ir::{DebugRecord, Marks, Note, Op, Origin, Source, Subject, Value, View};
use rustc_hash::{FxHashMap, FxHashSet};

use super::Writer;
use crate::write::emitter::Id;

/// A variable of the source, and the inlined call that it belongs to.
type Instance = (Option<Value>, Option<Value>);

/// The debug records of a body that have not been written yet.
#[derive(Default)]
pub struct Waiting {
    /// In order, the last first.
    ahead: Vec<DebugRecord>,
    due: Vec<DebugRecord>,
}

impl Writer<'_> {
    /// Writes whatever part of a source location is not in force. Code without one keeps the last.
    #[inline]
    pub(super) fn locate(&mut self, origin: Origin) {
        if origin != Origin::NONE && !self.emitter.strip_debug {
            self.move_to(self.emitter.globals.notes.source(origin));
        }
    }

    #[inline(never)]
    fn move_to(&mut self, wanted: Source) {
        let current = &mut self.source;
        let parts = [
            (wanted.scope, &mut current.scope),
            (wanted.debug_line, &mut current.debug_line),
            (wanted.line, &mut current.line),
        ];
        for (note, current) in parts.into_iter().filter(|&(note, _)| note != Note::NONE) {
            let last = std::mem::replace(current, note);
            let notes = &self.emitter.globals.notes;
            if last != note && notes.get(last) != notes.get(note) {
                self.emitter.emit_note(self.section, note, None);
            }
        }
    }

    /// Writes the `DebugFunctionDefinition` of the function that has this origin and id.
    pub(super) fn describe_function(&mut self, origin: Origin, id: Id) {
        let definition = self.emitter.globals.notes.source(origin).describes;
        if definition != Note::NONE && !self.emitter.strip_debug {
            self.locate(origin);
            self.emitter.emit_note(self.section, definition, Some((1, id)));
        }
    }

    /// Chooses the debug records to write. A lost value is recorded only for a variable that has a value elsewhere.
    pub(super) fn plan_debug_records(&mut self) {
        if self.emitter.strip_debug || self.body.debug_records.is_empty() {
            return;
        }
        let mut ahead: Vec<DebugRecord> =
            self.body.debug_records.iter().rev().filter_map(|&each| self.writable(each)).collect();
        let is_known = |each: &DebugRecord| matches!(each.subject, Subject::Value(_));
        let known: FxHashSet<Instance> =
            ahead.iter().filter(|each| is_known(each)).map(|each| self.instance(each)).collect();
        ahead.retain(|each| is_known(each) || known.contains(&self.instance(each)));
        self.waiting.ahead = ahead;
    }

    fn instance(&self, record: &DebugRecord) -> Instance {
        let globals = &self.emitter.globals;
        (globals.notes.get(record.about).1.first().copied(), globals.inlined_at(record.scope))
    }

    /// The record with a subject that can be referred to at its position, or `None` if it should be dropped.
    fn writable(&self, record: DebugRecord) -> Option<DebugRecord> {
        let view = View::new(&self.emitter.globals, self.body);
        let declares = view.globals.notes.is_declaration(record.about);
        let ty = match record.subject {
            Subject::Lost(ty) => ty,
            Subject::Value(value) => {
                let is_parameter = || view.op(value) == Op::Param && self.structure.param_position(value).is_none();
                let can_name = match view.op(value) {
                    // Debug information keeps nothing alive.
                    _ if !value.is_local() && !view.globals.is_constant(value) && !self.emitter.is_used(value) => false,
                    op if declares => op == Op::Variable || (value.is_local() && is_parameter()),
                    Op::Undef | Op::SampledImage | Op::Function => false,
                    // A conversion with a rounding mode may only be stored.
                    _ if view.marks(value).contains(Marks::PRECISE | Marks::OTHER) => false,
                    _ => self.structure.is_visible(value, record.before),
                };
                if can_name {
                    return Some(record);
                }
                view.ty(value)
            }
        };
        let can_be_undefined = !declares && view.globals.is_first_class(ty) && !view.globals.has_pointer(ty);
        if can_be_undefined { Some(DebugRecord { subject: Subject::Lost(ty), ..record }) } else { None }
    }

    /// Writes the debug records that take effect before `at`. Those in an arm or case that has no block
    /// of its own are passed over: the join that follows says the same.
    #[inline]
    pub(super) fn describe(&mut self, at: Value) {
        if !self.waiting.ahead.is_empty() || !self.waiting.due.is_empty() {
            self.catch_up(at);
        }
    }

    #[cold]
    fn catch_up(&mut self, at: Value) {
        while let Some(record) = self.waiting.ahead.pop_if(|record| record.before <= at) {
            if record.before == at {
                self.waiting.due.push(record);
            }
        }
        let writes_nothing = || matches!(self.body[at].op, Op::Param | Op::Variable | Op::SampledImage);
        if !self.waiting.due.is_empty() && !writes_nothing() {
            self.write_due();
        }
    }

    /// If a part of a variable takes several values with no code between them, only the last is written.
    fn write_due(&mut self) {
        let mut due = std::mem::take(&mut self.waiting.due);
        if due.len() > 1 {
            let globals = &self.emitter.globals;
            let part = |each: &DebugRecord| {
                let (op, operands, _) = globals.notes.get(each.about);
                // A front end's indexes may be signed, and ours are not.
                let indexes = operands.iter().skip(2).map(|&index| globals.as_int(index).ok_or(index));
                (op, self.instance(each), indexes.collect::<smallvec::SmallVec<[_; 4]>>())
            };
            let last: FxHashMap<_, usize> = due.iter().map(part).zip(0..).collect();
            let mut kept: Vec<usize> = last.into_values().collect();
            kept.sort_unstable();
            due = kept.into_iter().map(|index| due[index]).collect();
        }
        for DebugRecord { subject, about, scope, .. } in due.drain(..) {
            let value = match subject {
                Subject::Value(value) => value,
                Subject::Lost(ty) => self.emitter.lost_value(ty),
            };
            self.move_to(Source { scope, ..Source::default() });
            let id = self.id(value);
            self.emitter.emit_note(self.section, about, Some((1, id)));
        }
        self.waiting.due = due;
    }
}
