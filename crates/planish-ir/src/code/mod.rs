//! Flat storage for instructions, and what works on it without knowing the module.

pub mod branchless;
pub mod debug_records;
pub mod edit;
pub mod structure;
pub mod table;

use std::ops::{Index, IndexMut, Range};

use crate::{Construct, DebugRecord, Decorations, Op, Origin, Type, Value, ValueMap};

/// How many values an instruction can have without a pool.
const SLOTS: usize = 3;

/// The first three values, with `NONE` for any that are missing.
#[inline(always)]
pub fn first_three(values: &[Value]) -> [Value; SLOTS] {
    match *values {
        [] => [Value::NONE; SLOTS],
        [a] => [a, Value::NONE, Value::NONE],
        [a, b] => [a, b, Value::NONE],
        [a, b, c, ..] => [a, b, c],
    }
}

/// An instruction. Its operands are given and read through the [`Code`] that holds it.
#[derive(Clone, Copy, Debug)]
pub struct Inst {
    pub op: Op,
    /// [`Type::NONE`] where the opcode has no result type.
    pub ty: Type,
    pub decorations: Decorations,
    pub origin: Origin,
    /// The values if they fit, and then `NONE`s. Otherwise their position in the pool and their number, as globals.
    slots: [Value; SLOTS],
    /// The only literal, or else the position of the first in the pool, where their number comes before it.
    literal: u32,
    /// These two are `POOLED` for a list that does not fit.
    value_count: u8,
    literal_count: u8,
}

const POOLED: u8 = u8::MAX;
const _: () = assert!(size_of::<Inst>() == 32, "passes copy whole bodies, and two of these fill a cache line");

impl Inst {
    #[inline]
    pub const fn new(op: Op, ty: Type) -> Inst {
        let (decorations, origin) = (Decorations::NONE, Origin::NONE);
        Inst { op, ty, decorations, origin, slots: [Value::NONE; SLOTS], value_count: 0, literal: 0, literal_count: 0 }
    }

    #[inline]
    pub const fn untyped(op: Op) -> Inst {
        Inst::new(op, Type::NONE)
    }

    #[inline]
    pub const fn at(self, origin: Origin) -> Inst {
        Inst { origin, ..self }
    }

    #[inline]
    pub const fn decorated(self, decorations: Decorations) -> Inst {
        Inst { decorations, ..self }
    }

    #[inline]
    pub const fn with_op(self, op: Op) -> Inst {
        Inst { op, ..self }
    }

    pub fn with_type(self, ty: Type) -> Inst {
        Inst { ty, ..self }
    }

    #[inline(always)]
    pub const fn value_count(&self) -> usize {
        if self.is_long() { self.slots[1].index() } else { self.value_count as usize }
    }

    /// Its values and then `NONE`s. If it [is long](Inst::is_long), three that mean nothing and are not local.
    #[inline(always)]
    pub const fn padded_values(&self) -> [Value; SLOTS] {
        self.slots
    }

    /// Whether it has more than three values.
    #[inline(always)]
    pub const fn is_long(&self) -> bool {
        self.value_count as usize > SLOTS
    }

    /// Its values and its literal, padded with `NONE` and 0, if it has nothing in a pool.
    #[inline(always)]
    pub(crate) fn short_operands(&self) -> Option<([Value; SLOTS], u32)> {
        if !self.is_long() & (self.literal_count <= 1) { Some((self.slots, self.literal)) } else { None }
    }

    /// Where a long instruction's values are in the pool.
    #[inline(always)]
    fn pooled(&self) -> Range<usize> {
        self.slots[0].index()..self.slots[0].index() + self.slots[1].index()
    }
}

/// A sequence of instructions, indexed by local values. A global is out of its bounds: a [`View`](crate::View) takes both.
#[derive(Clone, Debug, Default)]
pub struct Code {
    insts: Vec<Inst>,
    values: Vec<Value>,
    literals: Vec<u32>,
    /// What a debugger is told between the instructions, in their order.
    pub debug_records: Vec<DebugRecord>,
}

impl Code {
    pub fn with_capacity(instructions: usize) -> Code {
        Code {
            insts: Vec::with_capacity(instructions),
            values: Vec::new(),
            literals: Vec::new(),
            debug_records: Vec::new(),
        }
    }

    /// An empty body that is to take this one's place.
    pub fn successor(&self) -> Code {
        let (values, literals) = (Vec::with_capacity(self.values.len()), Vec::with_capacity(self.literals.len()));
        Code { values, literals, ..Code::with_capacity(self.room()) }
    }

    /// The capacity for the next version of this body. Keeping it equal lets the allocator reuse earlier bodies.
    fn room(&self) -> usize {
        self.insts.capacity().min(self.len() * 2)
    }

    #[inline]
    pub fn len(&self) -> usize {
        self.insts.len()
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.insts.is_empty()
    }

    /// The first instruction.
    #[inline]
    pub fn start(&self) -> Value {
        Value::local(0)
    }

    /// The value that the next instruction to be added will have.
    #[inline]
    pub fn end(&self) -> Value {
        Value::local(self.len())
    }

    #[inline]
    pub fn iter(&self) -> impl DoubleEndedIterator<Item = Value> + ExactSizeIterator + Clone + use<> {
        Value::local(0).until(self.end())
    }

    #[inline]
    pub fn insts(&self) -> &[Inst] {
        &self.insts
    }

    /// Each instruction with its value.
    #[inline]
    pub fn entries(&self) -> impl DoubleEndedIterator<Item = (Value, &Inst)> {
        self.insts.iter().enumerate().map(|(index, inst)| (Value::local(index), inst))
    }

    pub fn contains_op(&self, op: Op) -> bool {
        self.insts.iter().any(|inst| inst.op == op)
    }

    /// Adds an instruction.
    #[inline(always)]
    pub fn push(&mut self, mut inst: Inst, values: &[Value], literals: &[u32]) -> Value {
        (inst.slots, inst.value_count) = self.store_values(values);
        (inst.literal, inst.literal_count) = self.store_literals(literals);
        self.insts.push(inst);
        Value::local(self.insts.len() - 1)
    }

    /// Adds a copy of an instruction of `source`. `map` gives its operands, and must leave what is not local as it is.
    #[inline(always)]
    pub(crate) fn push_mapped(&mut self, source: &Code, value: Value, map: impl Fn(Value) -> Value) -> Value {
        let (original, mut inst) = (&source[value], source[value]);
        inst.slots = inst.slots.map(&map);
        if inst.is_long() {
            inst.slots[0] = Value::global(self.values.len());
            self.values.extend(source.values_of(original).iter().copied().map(map));
        }
        if inst.literal_count > 1 {
            inst.literal = self.store_literals(source.literals_of(original)).0;
        }
        self.insts.push(inst);
        Value::local(self.insts.len() - 1)
    }

    #[inline(always)]
    fn store_values(&mut self, values: &[Value]) -> ([Value; SLOTS], u8) {
        if values.len() <= SLOTS {
            return (first_three(values), values.len() as u8);
        }
        let position = add_to_pool(&mut self.values, None, values);
        ([Value::global(position), Value::global(values.len()), Value::NONE], POOLED)
    }

    #[inline(always)]
    fn store_literals(&mut self, literals: &[u32]) -> (u32, u8) {
        if literals.len() <= 1 {
            (literals.first().copied().unwrap_or(0), literals.len() as u8)
        } else {
            (add_to_pool(&mut self.literals, Some(literals.len() as u32), literals) as u32, POOLED)
        }
    }

    /// Keeps these runs of instructions, in this order, and renumbers them. An operand that is not among them is given
    /// to `substitute`, until that returns one that is.
    #[inline]
    pub fn rearrange(
        &mut self,
        runs: impl Iterator<Item = Range<Value>>,
        substitute: impl FnMut(Value, &Inst) -> Value,
    ) {
        self.rearrange_with(runs, substitute, |_| Value::NONE);
    }

    /// As [`Code::rearrange`], given what has exactly the value of each instruction that goes, or `NONE`.
    #[inline]
    pub(crate) fn rearrange_with(
        &mut self,
        runs: impl Iterator<Item = Range<Value>>,
        mut substitute: impl FnMut(Value, &Inst) -> Value,
        replacement: impl Fn(Value) -> Value,
    ) {
        // The bits in which each value's new number differs from its old: none for a global, and the sign if it goes.
        const GONE: u32 = Value::GLOBAL;
        let (mut flips, mut insts) = (ValueMap::new(self, GONE), Vec::with_capacity(self.room()));
        flips[Value::NONE] = 0;
        for run in runs {
            let (old, new) = (run.start.0, insts.len() as u32);
            for (step, flip) in flips.run_mut(run.clone()).iter_mut().enumerate() {
                *flip = (old + step as u32) ^ (new + step as u32);
            }
            insts.extend_from_slice(&self.insts[run.start.index()..run.end.index()]);
        }
        for inst in &mut insts {
            let [a, b, c] = inst.slots.map(|operand| flips[operand]);
            if !inst.is_long() & ((a | b | c) & GONE == 0) {
                inst.slots.iter_mut().zip([a, b, c]).for_each(|(operand, flip)| operand.0 ^= flip);
                continue;
            }
            for operand in if inst.is_long() { &mut self.values[inst.pooled()] } else { &mut inst.slots } {
                while flips[*operand] == GONE {
                    *operand = substitute(*operand, &self.insts[operand.index()]);
                }
                operand.0 ^= flips[*operand];
            }
        }
        if !self.debug_records.is_empty() {
            let number = |at: Value| if flips[at] == GONE { Value::NONE } else { Value(at.0 ^ flips[at]) };
            self.renumber_debug_records(&self.iter().map(number).collect::<Vec<_>>(), replacement);
        }
        self.insts = insts;
    }

    /// Drops the instructions from `first` on. Their operands stay in the pools.
    #[inline]
    pub fn truncate(&mut self, first: Value) {
        self.insts.truncate(first.index());
        while self.debug_records.pop_if(|last| last.before > first).is_some() {}
    }

    #[inline(always)]
    pub fn values(&self, at: impl Into<Value>) -> &[Value] {
        self.values_of(&self[at.into()])
    }

    /// The values of one of this code's own instructions.
    #[inline(always)]
    pub fn values_of<'a>(&'a self, inst: &'a Inst) -> &'a [Value] {
        if inst.is_long() { &self.values[inst.pooled()] } else { &inst.slots[..inst.value_count.into()] }
    }

    /// For a walk that cares only for locals: calls `visit` with each value of one of this code's own
    /// instructions, and with some others that are not local.
    #[inline(always)]
    pub fn visit_padded(&self, inst: &Inst, mut visit: impl FnMut(Value)) {
        inst.slots.into_iter().for_each(&mut visit);
        if inst.is_long() {
            self.values[inst.pooled()].iter().copied().for_each(visit);
        }
    }

    #[inline]
    pub fn values_mut(&mut self, value: Value) -> &mut [Value] {
        let inst = &mut self.insts[value.bits() as usize];
        if inst.is_long() { &mut self.values[inst.pooled()] } else { &mut inst.slots[..inst.value_count.into()] }
    }

    pub fn set_values(&mut self, value: Value, values: &[Value]) {
        if (SLOTS + 1..=self[value].value_count()).contains(&values.len()) {
            self.values_mut(value)[..values.len()].copy_from_slice(values);
            self[value].slots[1] = Value::global(values.len());
        } else {
            (self[value].slots, self[value].value_count) = self.store_values(values);
        }
    }

    /// Keeps those of an instruction's values whose positions pass the test.
    #[inline]
    pub fn retain_values(&mut self, value: Value, is_kept: impl Fn(usize) -> bool) {
        let (values, mut count) = (self.values_mut(value), 0);
        for position in 0..values.len() {
            values[count] = values[position];
            count += usize::from(is_kept(position));
        }
        if count <= SLOTS {
            (self[value].slots, self[value].value_count) = (first_three(&values[..count]), count as u8);
        } else {
            self[value].slots[1] = Value::global(count);
        }
    }

    #[inline]
    pub fn literals(&self, at: impl Into<Value>) -> &[u32] {
        self.literals_of(&self[at.into()])
    }

    /// The literals of one of this code's own instructions.
    #[inline(always)]
    pub fn literals_of<'a>(&'a self, inst: &'a Inst) -> &'a [u32] {
        match usize::from(inst.literal_count) {
            count @ ..=1 => &std::slice::from_ref(&inst.literal)[..count],
            _ => &self.literals[inst.literal as usize..][..self.literals[inst.literal as usize - 1] as usize],
        }
    }

    pub fn set_literals(&mut self, value: Value, literals: &[u32]) {
        (self[value].literal, self[value].literal_count) = self.store_literals(literals);
    }
}

/// Returns the position of the first of the items.
#[inline(never)]
fn add_to_pool<T: Copy>(pool: &mut Vec<T>, header: Option<T>, items: &[T]) -> usize {
    // Growing from nothing would take several small steps.
    if pool.capacity() == 0 {
        pool.reserve(64);
    }
    pool.extend(header);
    pool.extend_from_slice(items);
    pool.len() - items.len()
}

impl Index<Value> for Code {
    type Output = Inst;

    #[inline]
    fn index(&self, value: Value) -> &Inst {
        &self.insts[value.bits() as usize]
    }
}

impl Index<Construct> for Code {
    type Output = Inst;

    #[inline]
    fn index(&self, construct: Construct) -> &Inst {
        &self[construct.opener()]
    }
}

impl IndexMut<Value> for Code {
    #[inline]
    fn index_mut(&mut self, value: Value) -> &mut Inst {
        &mut self.insts[value.bits() as usize]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn operands_move_between_an_instruction_and_the_pools() {
        let values = |count: usize| (0..count).map(Value::local).collect::<Vec<_>>();
        let literals = |count: usize| (1..=count as u32).collect::<Vec<_>>();
        for (before, after) in (0..7).flat_map(|before| (0..7).map(move |after| (before, after))) {
            let mut code = Code::default();
            let [at, other] = [(); 2].map(|()| code.push(Inst::untyped(Op::Nop), &values(before), &literals(before)));
            code.set_values(at, &values(after));
            code.set_literals(at, &literals(after));
            assert_eq!((code.values(at), code.literals(at)), (&values(after)[..], &literals(after)[..]));
            assert_eq!((code.values(other), code.literals(other)), (&values(before)[..], &literals(before)[..]));

            code.retain_values(at, |position| position % 3 != 1);
            let expected: Vec<Value> = values(after).into_iter().filter(|value| value.index() % 3 != 1).collect();
            let mut visited = Vec::new();
            code.visit_padded(&code[at], |value| {
                if value.is_local() {
                    visited.push(value)
                }
            });
            assert_eq!((code.values(at), &visited), (&expected[..], &expected));
        }
    }
}
