//! Tools for walks that would otherwise branch at every instruction.
//!
//! A processor cannot guess what opcode comes next, how many operands it has or which are global, and one wrong
//! guess costs as much as all else that most walks do for an instruction. So a walk that concerns few instructions
//! takes an [`InstSet`] of them, and one that concerns all takes their [padded values](Inst::padded_values)
//! to a [`ValueMap`].

use std::hint::select_unpredictable;
use std::ops::{Index, IndexMut, Range};

use smallvec::SmallVec;

use crate::{Code, Construct, Inst, Op, Value};

/// Some instructions of a body, in order. It does not borrow the body.
#[derive(Clone)]
pub struct InstSet {
    /// A bit for each instruction.
    words: SmallVec<[u64; 8]>,
    /// What is left of the word before the one with this index.
    next: usize,
    current: u64,
}

impl Code {
    /// The instructions that pass a test, which should join its parts with `&` and `|` and not with `&&` and `||`.
    #[inline(always)]
    pub fn select(&self, test: impl Fn(Value, &Inst) -> bool) -> InstSet {
        let mut words = SmallVec::with_capacity(self.len().div_ceil(64));
        for (chunk, first) in self.insts().chunks(64).zip((0..).step_by(64)) {
            let bit = |(index, inst)| u64::from(test(Value::local(first + index), inst));
            words.push(chunk.iter().enumerate().rev().fold(0, |word, entry| word * 2 + bit(entry)));
        }
        InstSet { words, next: 0, current: 0 }
    }

    /// The instructions that have this opcode.
    pub fn find_all(&self, op: Op) -> InstSet {
        self.select(|_, inst| inst.op == op)
    }
}

impl InstSet {
    /// Adds an instruction, before the first has been taken.
    pub fn insert(&mut self, at: Value) {
        self.words[at.index() / 64] |= 1 << (at.index() % 64);
    }
}

impl Iterator for InstSet {
    type Item = Value;

    #[inline(always)]
    fn next(&mut self) -> Option<Value> {
        while self.current == 0 {
            self.current = *self.words.get(self.next)?;
            self.next += 1;
        }
        let index = (self.next - 1) * 64 + self.current.trailing_zeros() as usize;
        self.current &= self.current - 1;
        Some(Value::local(index))
    }

    #[inline]
    fn size_hint(&self) -> (usize, Option<usize>) {
        let count = self.words[self.next..].iter().chain([&self.current]).map(|word| word.count_ones() as usize).sum();
        (count, Some(count))
    }
}

impl ExactSizeIterator for InstSet {}

/// Something for each instruction of a body. All other values, such as globals and `NONE`, share one spare entry.
#[derive(Clone)]
pub struct ValueMap<T>(Vec<T>);

impl<T: Clone> ValueMap<T> {
    #[inline]
    pub fn new(body: &Code, initial: T) -> ValueMap<T> {
        ValueMap(vec![initial; body.len() + 1])
    }
}

impl<T> ValueMap<T> {
    /// The entries of the body's own instructions.
    pub fn into_vec(mut self) -> Vec<T> {
        self.0.pop();
        self.0
    }

    /// The entry of all that is not local.
    #[inline]
    pub fn spare(&self) -> &T {
        &self[Value::NONE]
    }

    #[inline]
    pub fn spare_mut(&mut self) -> &mut T {
        &mut self[Value::NONE]
    }

    /// The entries of some of the body's own instructions.
    #[inline]
    pub fn run_mut(&mut self, run: Range<Value>) -> &mut [T] {
        &mut self.0[run.start.index()..run.end.index()]
    }

    #[inline(always)]
    fn position(&self, value: Value) -> usize {
        let (own, spare) = (value.bits() as usize, self.0.len().wrapping_sub(1));
        select_unpredictable(own < spare, own, spare)
    }
}

impl<T> Index<Value> for ValueMap<T> {
    type Output = T;

    #[inline(always)]
    fn index(&self, value: Value) -> &T {
        &self.0[self.position(value)]
    }
}

impl<T> Index<Construct> for ValueMap<T> {
    type Output = T;

    #[inline(always)]
    fn index(&self, construct: Construct) -> &T {
        &self[construct.opener()]
    }
}

impl<T> IndexMut<Construct> for ValueMap<T> {
    #[inline(always)]
    fn index_mut(&mut self, construct: Construct) -> &mut T {
        &mut self[construct.opener()]
    }
}

impl<T> IndexMut<Value> for ValueMap<T> {
    #[inline(always)]
    fn index_mut(&mut self, value: Value) -> &mut T {
        let position = self.position(value);
        &mut self.0[position]
    }
}

impl Value {
    /// A local's entry in a table, or `default` if it has none or is not local.
    #[inline(always)]
    pub fn look_up<'a, T>(self, table: &'a [T], default: &'a T) -> &'a T {
        table.get(self.bits() as usize).unwrap_or(default)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn selects_across_words() {
        for len in [0, 1, 63, 64, 65, 700] {
            let mut body = Code::default();
            for _ in 0..len {
                body.push(Inst::untyped(Op::Nop), &[], &[]);
            }
            for stride in [1, 3, 64, 200] {
                let selection = body.select(|at, _| at.index() % stride == 0);
                assert_eq!(selection.len(), body.iter().step_by(stride).len());
                assert!(selection.eq(body.iter().step_by(stride)));
            }
        }
    }

    #[test]
    fn globals_share_no_entry_with_locals() {
        let mut body = Code::default();
        let local = body.push(Inst::untyped(Op::Nop), &[], &[]);
        let mut map = ValueMap::new(&body, 0);
        map[Value::global(local.index())] = 1;
        assert_eq!((map[local], map[Value::NONE]), (0, 1));
        assert_eq!([local, Value::global(0)].map(|value| *value.look_up(&[7], &9)), [7, 9]);
    }
}
