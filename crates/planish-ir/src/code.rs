//! Flat storage for instructions.

use std::fmt;
use std::ops::{Index, IndexMut};

use crate::{Decorations, Description, Op, Origin, Type};

/// The index of an instruction, in the current function's body or among the module's globals.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Value(u32);

/// A short list of operands.
pub type Values = smallvec::SmallVec<[Value; 8]>;

impl Value {
    const GLOBAL: u32 = 1 << 31;
    /// No value. It is not local.
    pub const NONE: Value = Value(u32::MAX);

    #[inline]
    pub const fn local(index: usize) -> Value {
        Value(index as u32)
    }

    #[inline]
    pub const fn global(index: usize) -> Value {
        Value(index as u32 | Value::GLOBAL)
    }

    #[inline]
    pub const fn index(self) -> usize {
        (self.0 & !Value::GLOBAL) as usize
    }

    #[inline]
    pub const fn is_local(self) -> bool {
        self.0 < Value::GLOBAL
    }

    #[inline]
    pub fn some(self) -> Option<Value> {
        (self != Value::NONE).then_some(self)
    }

    /// The instruction that is stored after this one.
    #[inline]
    pub const fn next(self) -> Value {
        Value(self.0 + 1)
    }

    /// The instruction that is stored before this one.
    #[inline]
    pub const fn previous(self) -> Value {
        Value(self.0.wrapping_sub(1))
    }

    /// The instructions from this one up to, but without, `end`.
    #[inline]
    pub fn until(self, end: Value) -> impl DoubleEndedIterator<Item = Value> + ExactSizeIterator + Clone + use<> {
        (self.0..end.0).map(Value)
    }

    /// Whether this is a global, or a local that is defined before `position`.
    #[inline]
    pub fn precedes(self, position: Value) -> bool {
        !self.is_local() || self < position
    }
}

impl fmt::Debug for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Value::NONE => f.write_str("none"),
            value => write!(f, "{}{}", if value.is_local() { '%' } else { '@' }, value.index()),
        }
    }
}

/// An instruction without its operands, which the [`Code`] that holds it keeps in pools.
#[derive(Clone, Copy, Debug)]
pub struct Inst {
    pub op: Op,
    /// [`Type::NONE`] where the opcode has no result type.
    pub ty: Type,
    pub decorations: Decorations,
    pub origin: Origin,
    first_value: u32,
    value_count: u32,
    first_literal: u32,
    literal_count: u16,
}

impl Inst {
    #[inline]
    pub const fn new(op: Op, ty: Type) -> Inst {
        let (decorations, origin) = (Decorations::NONE, Origin::NONE);
        Inst { op, ty, decorations, origin, first_value: 0, value_count: 0, first_literal: 0, literal_count: 0 }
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
}

/// A sequence of instructions. It ignores whether an index is marked local or global.
#[derive(Clone, Debug, Default)]
pub struct Code {
    insts: Vec<Inst>,
    values: Vec<Value>,
    literals: Vec<u32>,
    /// What a debugger is told between the instructions, in their order.
    pub descriptions: Vec<Description>,
}

impl Code {
    pub fn with_capacity(instructions: usize) -> Code {
        Code {
            insts: Vec::with_capacity(instructions),
            values: Vec::with_capacity(instructions * 2),
            literals: Vec::with_capacity(instructions / 4),
            descriptions: Vec::new(),
        }
    }

    #[inline]
    pub fn len(&self) -> usize {
        self.insts.len()
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.insts.is_empty()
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

    pub fn contains_op(&self, op: Op) -> bool {
        self.insts.iter().any(|inst| inst.op == op)
    }

    #[inline]
    pub fn push(&mut self, inst: Inst, values: &[Value], literals: &[u32]) -> Value {
        self.push_from(inst, values.iter().copied(), literals)
    }

    /// Adds an instruction. It has at most 65,535 literals, as in SPIR-V.
    #[inline(always)]
    pub fn push_from(&mut self, mut inst: Inst, values: impl IntoIterator<Item = Value>, literals: &[u32]) -> Value {
        inst.first_value = self.values.len() as u32;
        // Lists are short: a loop beats the call to `memcpy` that `extend` would make.
        values.into_iter().for_each(|value| self.values.push(value));
        inst.value_count = self.values.len() as u32 - inst.first_value;
        inst.first_literal = self.literals.len() as u32;
        inst.literal_count = literals.len() as u16;
        if !literals.is_empty() {
            self.literals.extend_from_slice(literals);
        }
        self.insts.push(inst);
        Value::local(self.insts.len() - 1)
    }

    /// Adds a copy of an instruction of `source`, whose local operands become `map[operand]`.
    #[inline]
    pub fn push_mapped(&mut self, source: &Code, value: Value, map: &[Value]) -> Value {
        let values = source.values(value).iter().map(|&v| if v.is_local() { map[v.index()] } else { v });
        self.push_from(source[value], values, source.literals(value))
    }

    /// Keeps the instructions in `order`, and renumbers them. An operand that does not come before its
    /// user there is given to `substitute`, until that returns one that does.
    #[inline]
    pub fn rearrange(&mut self, order: impl Iterator<Item = Value>, substitute: impl FnMut(Value, &Inst) -> Value) {
        self.rearrange_with(order, substitute, |_| Value::NONE);
    }

    /// As [`Code::rearrange`], given what has exactly the value of each instruction that goes, or `NONE`.
    #[inline]
    pub(crate) fn rearrange_with(
        &mut self,
        order: impl Iterator<Item = Value>,
        mut substitute: impl FnMut(Value, &Inst) -> Value,
        replacement: impl Fn(Value) -> Value,
    ) {
        let mut numbers = vec![Value::NONE; self.len()];
        let mut insts = Vec::with_capacity(self.len());
        for at in order {
            let inst = self.insts[at.index()];
            for operand in &mut self.values[inst.first_value as usize..][..inst.value_count as usize] {
                while operand.is_local() {
                    if let Some(number) = numbers[operand.index()].some() {
                        *operand = number;
                        break;
                    }
                    *operand = substitute(*operand, &self.insts[operand.index()]);
                }
            }
            numbers[at.index()] = Value::local(insts.len());
            insts.push(inst);
        }
        if !self.descriptions.is_empty() {
            self.renumber_descriptions(&numbers, replacement);
        }
        self.insts = insts;
    }

    /// Drops the instructions from `first` on. Their operands stay in the pools.
    pub fn truncate(&mut self, first: Value) {
        self.insts.truncate(first.index());
        while self.descriptions.pop_if(|last| last.before > first).is_some() {}
    }

    #[inline(always)]
    pub fn values(&self, value: Value) -> &[Value] {
        let inst = &self[value];
        &self.values[inst.first_value as usize..][..inst.value_count as usize]
    }

    #[inline]
    pub fn values_mut(&mut self, value: Value) -> &mut [Value] {
        let inst = self[value];
        &mut self.values[inst.first_value as usize..][..inst.value_count as usize]
    }

    pub fn set_values(&mut self, value: Value, values: &[Value]) {
        if values.len() > self[value].value_count as usize {
            self[value].first_value = self.values.len() as u32;
            self.values.resize(self.values.len() + values.len(), Value::NONE);
        }
        self[value].value_count = values.len() as u32;
        self.values_mut(value).copy_from_slice(values);
    }

    #[inline]
    pub fn literals(&self, value: Value) -> &[u32] {
        let inst = &self[value];
        &self.literals[inst.first_literal as usize..][..usize::from(inst.literal_count)]
    }

    pub fn set_literals(&mut self, value: Value, literals: &[u32]) {
        self[value].first_literal = self.literals.len() as u32;
        self[value].literal_count = literals.len() as u16;
        self.literals.extend_from_slice(literals);
    }
}

impl Index<Value> for Code {
    type Output = Inst;

    #[inline]
    fn index(&self, value: Value) -> &Inst {
        &self.insts[value.index()]
    }
}

impl IndexMut<Value> for Code {
    #[inline]
    fn index_mut(&mut self, value: Value) -> &mut Inst {
        &mut self.insts[value.index()]
    }
}
