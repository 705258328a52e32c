//! What the source's variables hold, and from where on.
//!
//! A `DebugDeclare` or `DebugValue` has a place in a body, but is not one of its instructions: it is
//! kept in a list beside them. So it counts towards no budget, keeps nothing alive and breaks no
//! pattern, and the code is the same without it. A pass that knows nothing of this list can only lose it.

use crate::{Code, Note, Op, Role, Type, Value};

/// What a [`DebugRecord`] says that a variable holds or, in a declaration, where it lives.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Subject {
    /// A local one is defined earlier in the body, but may be out of scope.
    Value(Value),
    /// A value of this type that the code no longer computes.
    Lost(Type),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct DebugRecord {
    /// It takes effect just before this instruction, which is not a `Param`, a divider or an `End`.
    pub before: Value,
    pub subject: Subject,
    /// The `DebugDeclare` or `DebugValue`, less its second operand: variable, expression, indexes.
    pub about: Note,
    /// The `DebugScope` in force, which tells apart the inlined copies of a variable.
    pub scope: Note,
}

impl DebugRecord {
    /// How many debug records may be made or copied along with this many instructions.
    pub fn limit_for(instructions: usize) -> usize {
        64 + 8 * instructions
    }

    /// Whether `op` makes a debug record.
    pub fn is_made_by(op: Op) -> bool {
        matches!(op, Op::DebugDeclare | Op::DebugValue | Op::ClDebugDeclare | Op::ClDebugValue)
    }

    /// The same of what `map` gives for a subject in `body`, which is lost if that is nothing.
    #[inline]
    pub fn mapped(self, body: &Code, map: impl FnOnce(Value) -> Option<Value>) -> DebugRecord {
        let subject = match self.subject {
            Subject::Value(old) if old.is_local() => map(old).map_or(Subject::Lost(body[old].ty), Subject::Value),
            other => other,
        };
        DebugRecord { subject, ..self }
    }
}

impl Code {
    /// Adds a debug record that takes effect before the next instruction to be added.
    #[inline]
    pub fn describe(&mut self, subject: Subject, about: Note, scope: Note) {
        self.debug_records.push(DebugRecord { before: self.end(), subject, about, scope });
    }

    /// The debug records that take effect before any of the instructions from `first` up to `end`.
    pub fn debug_records_within(&self, first: Value, end: Value) -> &[DebugRecord] {
        let rest = &self.debug_records[self.debug_records.partition_point(|each| each.before < first)..];
        &rest[..rest.iter().take_while(|each| each.before < end).count()]
    }

    #[inline]
    pub fn debug_records_before(&self, at: Value) -> &[DebugRecord] {
        if self.debug_records.is_empty() { &[] } else { self.debug_records_within(at, at.next()) }
    }

    /// Gives the debug records the new `numbers` of the instructions, which are still in their old order.
    /// One whose instruction goes waits for the next in its region, unless that whole region goes.
    #[cold]
    pub(crate) fn renumber_debug_records(&mut self, numbers: &[Value], replacement: impl Fn(Value) -> Value) {
        let mut places = numbers.to_vec();
        let (mut following, mut outside) = (Value::NONE, Vec::new());
        for at in self.iter().rev() {
            match self.role(at) {
                _ if numbers[at.index()] != Value::NONE => following = numbers[at.index()],
                Role::End => outside.push(std::mem::replace(&mut following, Value::NONE)),
                Role::Opener => following = outside.pop().unwrap_or(Value::NONE),
                _ => {}
            }
            places[at.index()] = following;
        }
        let mut debug_records = std::mem::take(&mut self.debug_records);
        debug_records.retain_mut(|record| {
            let before = places[record.before.index()];
            let renumbered = |mut old: Value| {
                while old.is_local() && numbers[old.index()] == Value::NONE {
                    old = replacement(old);
                }
                let new = if old.is_local() { numbers[old.index()] } else { old };
                new.some().filter(|new| new.precedes(before))
            };
            *record = DebugRecord { before, ..record.mapped(self, renumbered) };
            before != Value::NONE
        });
        debug_records.sort_by_key(|record| record.before);
        self.debug_records = debug_records;
    }
}

/// The debug records before each instruction while an [`Editor`](crate::Editor) is at work, as linked
/// lists, so that handing them on takes constant time. It is empty for a body that has none.
#[derive(Default)]
pub(crate) struct Queues {
    /// For each instruction, its first and last debug record.
    ends: Vec<Option<(usize, usize)>>,
    items: Vec<(DebugRecord, Option<usize>)>,
}

impl Queues {
    pub fn of(debug_records: &[DebugRecord]) -> Queues {
        let mut queues = Queues::default();
        debug_records.iter().for_each(|&record| queues.push(record));
        queues
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.items.is_empty()
    }

    #[cold]
    pub fn push(&mut self, record: DebugRecord) {
        let (own, added) = (self.take(record.before), self.items.len());
        self.items.push((record, None));
        self.put(record.before, own, Some((added, added)));
    }

    pub fn before(&self, at: Value) -> impl Iterator<Item = DebugRecord> {
        let first = self.ends.get(at.index()).copied().flatten().map(|(first, _)| first);
        let items = std::iter::successors(first, |&item| self.items[item].1);
        items.map(move |item| DebugRecord { before: at, ..self.items[item].0 })
    }

    /// Those of the instructions in `order`. They wait for the last `Param`, and none follows a terminator.
    #[cold]
    pub fn in_order(&self, body: &Code, order: impl Iterator<Item = Value>) -> Vec<DebugRecord> {
        let (mut debug_records, mut placed) = (Vec::with_capacity(self.items.len()), 0);
        for at in order {
            debug_records.extend(self.before(at));
            match body.role(at) {
                Role::Param => continue,
                Role::Divider | Role::End => debug_records.truncate(placed),
                _ => debug_records[placed..].iter_mut().for_each(|record| record.before = at),
            }
            placed = debug_records.len();
        }
        debug_records.truncate(placed);
        debug_records
    }

    /// Moves those before `from` to the front of those before `to`.
    #[inline]
    pub fn pass(&mut self, from: Value, to: Value) {
        if let Some(passed) = self.take(from).filter(|_| to != Value::NONE) {
            let own = self.take(to);
            self.put(to, Some(passed), own);
        }
    }

    #[inline]
    pub fn take(&mut self, at: Value) -> Option<(usize, usize)> {
        self.ends.get_mut(at.index())?.take()
    }

    #[cold]
    fn put(&mut self, at: Value, front: Option<(usize, usize)>, back: Option<(usize, usize)>) {
        self.ends.resize(self.ends.len().max(at.index() + 1), None);
        self.ends[at.index()] = match (front, back) {
            (Some((first, middle)), Some((next, last))) => {
                self.items[middle].1 = Some(next);
                Some((first, last))
            }
            _ => front.or(back),
        };
    }
}
