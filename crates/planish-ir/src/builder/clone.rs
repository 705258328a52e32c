//! Copying code, with its operands remapped to the copies.

use std::hint::select_unpredictable;
use std::ops::Range;

use smallvec::SmallVec;

use super::{Builder, Sink};
use crate::{Code, DebugRecord, Editor, Value, Values};

/// What stands for each value of a run of code. Values from outside the run, and globals, stand for themselves.
pub struct Remap {
    first: Value,
    /// One for each value of the run, and then a spare, so that a look-up takes no branch.
    entries: Vec<Value>,
    keeps_records: bool,
}

impl Remap {
    #[inline]
    pub fn new(run: Range<Value>) -> Remap {
        let entries = vec![Value::NONE; run.end.index() - run.start.index() + 1];
        Remap { first: run.start, entries, keeps_records: true }
    }

    #[inline]
    pub fn of(body: &Code) -> Remap {
        Remap::new(body.start()..body.end())
    }

    /// For one of several copies of a run. No budget of a pass counts debug records, so they would multiply in code
    /// that folds away. They are left out if the run has too many.
    pub fn for_duplicate(source: &Code, run: Range<Value>) -> Remap {
        let records = source.debug_records_within(run.start, run.end).len();
        Remap { keeps_records: records <= DebugRecord::limit_for(run.start.until(run.end).len()), ..Remap::new(run) }
    }

    /// What stands for an operand. If it is in the run, it has been given something.
    #[inline(always)]
    pub fn get(&self, value: Value) -> Value {
        let (index, spare) = (self.index(value), self.entries.len().wrapping_sub(1));
        select_unpredictable(index < spare, self.entries[index.min(spare)], value)
    }

    /// What stands for a value, unless it is in the run and has been given nothing.
    #[inline]
    pub fn find(&self, value: Value) -> Option<Value> {
        self.get(value).some()
    }

    #[inline]
    pub fn all(&self, values: &[Value]) -> Values {
        values.iter().map(|&value| self.get(value)).collect()
    }

    #[inline(always)]
    pub fn set(&mut self, old: Value, new: Value) {
        let index = self.index(old);
        self.entries[index] = new;
    }

    /// Lets `arguments` stand for `params`.
    #[inline]
    pub fn bind(&mut self, params: impl Iterator<Item = Value>, arguments: &[Value]) {
        for (param, &argument) in params.zip(arguments) {
            self.set(param, argument);
        }
    }

    #[inline(always)]
    fn index(&self, value: Value) -> usize {
        value.bits().wrapping_sub(self.first.bits()) as usize
    }
}

impl<S: Sink> Builder<S> {
    /// Copies a run of `source`, with its debug records. Each copy goes into `map`.
    #[inline]
    pub fn clone_region(&mut self, source: &Code, run: Range<Value>, map: &mut Remap) {
        for at in run.start.until(run.end) {
            self.clone_debug_records(source, at, map);
            self.clone_inst(source, at, map);
        }
    }

    /// Copies one instruction, without the debug records before it.
    #[inline(always)]
    pub fn clone_inst(&mut self, source: &Code, at: Value, map: &mut Remap) -> Value {
        let copy = self.body.add_copy(source, at, map);
        map.set(at, copy);
        copy
    }

    /// Copies the debug records that stand before `at`.
    #[inline]
    pub fn clone_debug_records(&mut self, source: &Code, at: Value, map: &Remap) {
        source.clone_debug_records(at, map, &mut self.body);
    }
}

impl Code {
    /// Gives `sink` the debug records that stand before `at`.
    #[inline]
    pub fn clone_debug_records(&self, at: Value, map: &Remap, sink: &mut impl Sink) {
        /// Out of line, so that the loops round it stay small.
        #[cold]
        fn clone(source: &Code, at: Value, map: &Remap, sink: &mut impl Sink) {
            for record in source.debug_records_before(at) {
                sink.add_record(record.mapped(source, |old| map.find(old)));
            }
        }
        if !self.debug_records.is_empty() && map.keeps_records {
            clone(self, at, map, sink);
        }
    }
}

/// What stands for a few values, which may lie far apart. It serves edits within one body.
#[derive(Default)]
pub struct Substitution(SmallVec<[(Value, Value); 8]>);

impl FromIterator<(Value, Value)> for Substitution {
    fn from_iter<I: IntoIterator<Item = (Value, Value)>>(pairs: I) -> Substitution {
        Substitution(pairs.into_iter().collect())
    }
}

impl Substitution {
    pub fn get(&self, value: Value) -> Value {
        self.0.iter().find(|&&(old, _)| old == value).map_or(value, |&(_, new)| new)
    }

    pub fn all(&self, values: &[Value]) -> Values {
        values.iter().map(|&value| self.get(value)).collect()
    }

    /// Inserts a copy of `at` that has the substitutes as its operands. From then on, the copy stands for `at`.
    pub fn repeat(&mut self, editor: &mut Editor, at: Value, before: Value) -> Value {
        let copy = editor.insert_copy(before, at, &self.all(editor.values(at)));
        self.0.push((at, copy));
        copy
    }

    /// Gives a run of code the substitutes as its operands. What they stand for is defined before the run.
    pub fn apply(&self, editor: &mut Editor, run: Range<Value>) {
        let Some(first) = self.0.iter().map(|&(old, _)| old).min() else { return };
        for at in run.start.until(run.end) {
            let mut may_change = false;
            editor.visit_padded(&editor[at], |operand| may_change |= (first <= operand) & (operand < run.start));
            if may_change {
                editor.set_values(at, &self.all(editor.values(at)));
            }
        }
    }
}
