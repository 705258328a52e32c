//! Reading a function together with the globals that it refers to.

use crate::{Code, Decorations, Globals, Inst, Marks, Op, Shape, Type, Value};

/// The decorations that must not be lost.
const OPAQUE: Marks = Marks::NON_UNIFORM.union(Marks::OTHER);

/// Answers questions about any value, local or global.
#[derive(Clone, Copy)]
pub struct View<'a> {
    pub globals: &'a Globals,
    pub body: &'a Code,
}

impl<'a> View<'a> {
    #[inline]
    pub fn new(globals: &'a Globals, body: &'a Code) -> View<'a> {
        View { globals, body }
    }

    #[inline]
    fn code(self, value: Value) -> &'a Code {
        if value.is_local() { self.body } else { self.globals.code() }
    }

    #[inline]
    pub fn inst(self, value: Value) -> &'a Inst {
        &self.code(value)[value.position()]
    }

    #[inline]
    pub fn op(self, value: impl Into<Value>) -> Op {
        self.inst(value.into()).op
    }

    #[inline]
    pub fn ty(self, value: Value) -> Type {
        self.inst(value).ty
    }

    #[inline]
    pub fn shape(self, value: Value) -> Shape {
        self.globals.shape(self.ty(value))
    }

    #[inline]
    pub fn values(self, value: impl Into<Value>) -> &'a [Value] {
        let value = value.into();
        self.code(value).values(value.position())
    }

    #[inline]
    pub fn literals(self, value: impl Into<Value>) -> &'a [u32] {
        let value = value.into();
        self.code(value).literals(value.position())
    }

    #[inline]
    pub fn marks(self, value: Value) -> Marks {
        self.globals.notes.marks(self.inst(value).decorations)
    }

    /// The opcode and operands from which a local's value follows exactly. It is `Nop` for a value that a driver may
    /// compute with fewer bits, or that has a decoration which a rewrite would lose.
    #[inline(always)]
    pub fn definition(self, value: Value) -> (Op, &'a [Value]) {
        self.definition_unless(value, Marks::RELAXED | OPAQUE)
    }

    /// The same, but also for a value of relaxed precision. It serves a rewrite that computes a result again from
    /// these operands, since more precision is always allowed. Nothing follows from it about `value` itself.
    #[inline(always)]
    pub fn relaxed_definition(self, value: Value) -> (Op, &'a [Value]) {
        self.definition_unless(value, OPAQUE)
    }

    #[inline(always)]
    fn definition_unless(self, value: Value, marks: Marks) -> (Op, &'a [Value]) {
        match self.body.insts().get(value.bits() as usize) {
            Some(inst) if !self.has_any(inst, marks) => (inst.op, self.body.values_of(inst)),
            _ => (Op::Nop, &[]),
        }
    }

    #[inline(always)]
    fn has_any(self, inst: &Inst, marks: Marks) -> bool {
        inst.decorations != Decorations::NONE && self.globals.notes.marks(inst.decorations).intersects(marks)
    }

    /// Whether nothing is lost if a rewrite does without this instruction's decorations.
    #[inline(always)]
    pub fn is_transparent(self, inst: &Inst) -> bool {
        !self.has_any(inst, OPAQUE)
    }

    /// The selector values of a `Case`, zero-extended, given the type of the selector.
    pub fn case_values(self, case: Value, selector: Type) -> impl Iterator<Item = u64> + 'a {
        let width = self.globals.int_width(selector).unwrap_or(32);
        self.literals(case)[1..].chunks(width.div_ceil(32) as usize).map(move |words| {
            words.iter().rev().fold(0, |high, &word| high << 32 | u64::from(word)) & (u64::MAX >> (64 - width))
        })
    }
}
