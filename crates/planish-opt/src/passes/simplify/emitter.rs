//! Adds instructions to the new body, in their simplest form and only once.

use planish_ir::opcodes::{commutes, is_chain, is_int_comparison, mirrored, negated};
use planish_ir::{
    Class, Code, Effects, Globals, Inst, InstTable, Key, Marks, Memory, Op, Place, Shape, Type, Value, Values, View,
    first_three,
};

use super::facts::Facts;
use super::float_uses::FloatUses;
use super::offsets::with_constant_offset;
use crate::analysis::range::{self, Range};

/// How many rules may be applied within each other.
const MAX_NESTING: u32 = 8;

pub struct Emitter<'a> {
    pub globals: &'a mut Globals,
    pub out: Code,
    pub facts: Facts,
    /// Whether anything has come out otherwise than it went in.
    pub changed: bool,
    pub float_uses: FloatUses<'a>,
    /// The instruction of the old body that all that is now emitted stands for.
    pub source: Value,
    /// The instruction that is being simplified.
    pub inst: Inst,
    table: InstTable,
    /// The first instruction of each open region, and the runs of the body that are out of scope.
    regions: Vec<Value>,
    hidden: Vec<std::ops::Range<Value>>,
    nesting: u32,
}

impl<'a> Emitter<'a> {
    pub fn new(globals: &'a mut Globals, float_uses: FloatUses<'a>, old: &Code, depth: usize) -> Emitter<'a> {
        let size = old.len();
        Emitter {
            globals,
            out: old.successor(),
            facts: Facts::with_capacity(size, depth),
            changed: false,
            float_uses,
            source: old.start(),
            inst: Inst::untyped(Op::Nop),
            table: InstTable::with_capacity(size),
            regions: Vec::with_capacity(depth),
            hidden: Vec::with_capacity(depth * 4),
            nesting: 0,
        }
    }

    #[inline]
    pub fn view(&self) -> View<'_> {
        View::new(self.globals, &self.out)
    }

    #[inline(always)]
    pub fn range(&self, value: Value) -> Range {
        self.facts.range(self.globals, value)
    }

    #[inline]
    pub fn ty(&self, value: Value) -> Type {
        self.view().ty(value)
    }

    /// The width of each component, which is 1 for a boolean and 0 for what is no number.
    #[inline]
    pub fn width(&self, ty: Type) -> u32 {
        match self.globals.scalar_shape(ty) {
            Shape::Int { width, .. } | Shape::Float { width } => width.into(),
            shape => (shape == Shape::Bool).into(),
        }
    }

    /// The opcode and first three operands of a value's definition, padded with `NONE`.
    #[inline(always)]
    pub fn definition(&self, value: Value) -> (Op, [Value; 3]) {
        let (op, values) = self.view().relaxed_definition(value);
        (op, first_three(values))
    }

    /// A quick test that every value with such a definition passes.
    #[inline(always)]
    pub fn may_be(&self, value: Value, op: Op) -> bool {
        value.is_local() && self.out[value].op == op
    }

    pub fn open_region(&mut self) {
        self.regions.push(self.out.end());
    }

    pub fn close_region(&mut self) {
        let Some(first) = self.regions.pop() else { return };
        while self.hidden.pop_if(|inner| inner.start >= first).is_some() {}
        self.hidden.push(first..self.out.end());
    }

    /// Adds an instruction as it is.
    #[inline(always)]
    pub fn append(&mut self, inst: Inst, values: &[Value], literals: &[u32], range: Range) -> Value {
        self.facts.push(range);
        self.out.push(inst, values, literals)
    }

    /// `value`, or the constant that it is known to be here.
    #[inline(always)]
    pub fn settled(&mut self, value: Value) -> Value {
        if self.facts.may_be_constant(value) { self.as_constant(value) } else { value }
    }

    #[inline(never)]
    fn as_constant(&mut self, value: Value) -> Value {
        match (!self.globals.is_constant(value)).then(|| self.range(value).constant()).flatten() {
            Some(bits) if self.globals.is_first_class(self.ty(value)) => {
                self.changed = true;
                self.globals.constant(self.ty(value), bits)
            }
            _ => value,
        }
    }

    /// The value of an instruction that a rule has made.
    #[inline(never)]
    fn emit_nested(&mut self, inst: &Inst, values: &mut [Value], literals: &[u32]) -> Value {
        let outer = self.inst;
        self.nesting += 1;
        let value = self.emit(inst, values, literals);
        (self.inst, self.nesting) = (outer, self.nesting - 1);
        value
    }

    /// The value of an instruction that is not control flow.
    #[inline(always)]
    pub fn emit(&mut self, inst: &Inst, values: &mut [Value], literals: &[u32]) -> Value {
        self.canonicalise(inst.op, values);
        if let Some(image_operands) = with_constant_offset(self.globals, inst.op, values, literals) {
            self.changed = true;
            return self.emit_nested(inst, values, &image_operands);
        }
        let shape = self.globals.shape(inst.ty);
        let is_open = self.view().is_transparent(inst) && shape != Shape::Cooperative;
        if is_open
            && self.nesting < MAX_NESTING
            && let Some(simpler) = self.apply_rules(inst, values, literals)
        {
            self.changed = true;
            return simpler;
        }

        let is_ranged = matches!(shape, Shape::Int { .. } | Shape::Bool);
        let range = if is_ranged { self.range_of(inst, values, literals) } else { Range::ANYTHING };
        if let Some(bits) = range.constant().filter(|_| is_open && self.globals.is_first_class(inst.ty)) {
            self.changed = true;
            return self.globals.constant(inst.ty, bits);
        }
        let value = self.append(*inst, values, literals, range);
        let is_repeatable = |effects: Effects| effects.is_mergeable() && !effects.reads_writable();
        if inst.ty != Type::NONE && (self.view().is_plainly_pure(inst) || is_repeatable(self.view().effects(value))) {
            let equal = self.table.entry_of(&self.out, value);
            if *equal != value && is_visible(&self.hidden, *equal) {
                let equal = *equal;
                return self.reuse(equal, value);
            }
            *equal = value;
        }
        value
    }

    /// Takes back `added`, the last instruction, in favour of an equal one.
    fn reuse(&mut self, equal: Value, added: Value) -> Value {
        let range = self.range(added);
        self.out.truncate(added);
        self.facts.truncate(added);
        self.changed = true;
        // More may be known of its operands here than where it stands.
        if range != Range::ANYTHING {
            self.facts.narrow(self.globals, equal, range);
        }
        equal
    }

    #[inline(never)]
    fn range_of(&self, inst: &Inst, values: &[Value], literals: &[u32]) -> Range {
        let range = range::of_instruction(self.view(), inst, values, literals, |operand| self.range(operand));
        if let (Op::ISub, &[high, low]) = (inst.op, values)
            && let Some(gap) = self.facts.gap(low, high)
            && !self.globals.notes.marks(inst.decorations).contains(Marks::RELAXED)
        {
            return range.and(Range::difference(self.range(high), self.range(low), gap));
        }
        range
    }

    /// An instruction that replaces the current one, or helps to. It has none of its decorations:
    /// dropping `RelaxedPrecision` or a promise not to wrap is always safe, and keeping them is not.
    pub fn make(&mut self, op: Op, ty: Type, values: &[Value]) -> Value {
        self.emit_nested(&Inst::new(op, ty).at(self.inst.origin), &mut Values::from_slice(values), &[])
    }

    /// The current instruction as another that only moves data, and so keeps its decorations.
    pub fn rearrange(&mut self, op: Op, values: &[Value], literals: &[u32]) -> Option<Value> {
        Some(self.emit_nested(&self.inst.with_op(op), &mut Values::from_slice(values), literals))
    }

    /// `value` in place of the current instruction, whose type may differ from its own in signedness.
    pub fn same_as(&mut self, value: Value) -> Option<Value> {
        let ty = self.inst.ty;
        if self.ty(value) == ty {
            return Some(value);
        }
        self.globals.is_first_class(ty).then(|| self.make(Op::Bitcast, ty, &[value]))
    }

    /// A constant with these bits in every component, if the type can have one.
    pub fn constant(&mut self, ty: Type, bits: u64) -> Option<Value> {
        self.globals.is_first_class(ty).then(|| self.globals.constant(ty, bits))
    }

    /// An instruction with these contents that is in scope.
    fn find(&self, op: Op, ty: Type, values: &[Value]) -> Option<Value> {
        self.table
            .get(&self.out, Key::new(Inst::new(op, ty), values, &[]))
            .filter(|&found| is_visible(&self.hidden, found))
    }

    /// Gives equal instructions equal operands: constants go last, and most integer operations need no
    /// cast between signed and unsigned.
    #[inline(always)]
    fn canonicalise(&mut self, op: Op, values: &mut [Value]) {
        let ignores_signedness = matches!(Class::of(op), Class::IntComparison | Class::Shift | Class::Bitwise)
            || matches!(op, Op::IAdd | Op::ISub | Op::IMul | Op::AccessChain | Op::ConvertSToF | Op::ConvertUToF);
        if ignores_signedness && values.iter().any(|&value| self.may_be(value, Op::Bitcast)) {
            values.iter_mut().for_each(|value| *value = self.without_cast(*value));
        }
        if let [a, b] = values
            && (a > b || !a.is_local())
            && commutes(op)
        {
            (*a, *b) = (*a.min(b), *a.max(b));
            // Of two globals, the constant.
            if self.globals.is_constant(*a) {
                std::mem::swap(a, b);
            }
        }
    }

    fn without_cast(&mut self, value: Value) -> Value {
        let is_word = |value: Value| matches!(self.globals.scalar_shape(self.ty(value)), Shape::Int { width: 32, .. });
        match self.view().relaxed_definition(value) {
            (Op::Bitcast, &[source]) if is_word(source) && is_word(value) => {
                self.changed = true;
                source
            }
            _ => value,
        }
    }

    #[inline(always)]
    fn apply_rules(&mut self, inst: &Inst, values: &[Value], literals: &[u32]) -> Option<Value> {
        let op = inst.op;
        self.inst = *inst;
        match op {
            Op::Load | Op::Variable | Op::FunctionCall | Op::Cast => return None,
            Op::Store => return self.is_idle_store(values, literals).then_some(Value::NONE),
            Op::CopyObject => return Some(values[0]),
            Op::Foreign => return self.foreign(Op(literals[2] as u16), values),
            _ if is_chain(op) => return self.access_chain(values),
            _ if Class::of(op) == Class::Composite => {
                return self.composite(values, literals);
            }
            _ => {}
        }
        if self.is_opaque_number(inst.ty) || values.iter().any(|&value| self.is_opaque_number(self.ty(value))) {
            return None;
        }
        if values.first().is_none_or(|first| !first.is_local())
            && literals.is_empty()
            && values.iter().all(|&value| self.globals.is_constant(value))
            && let Some(constant) = self.evaluate(self.inst, values)
        {
            return Some(constant);
        }
        if let &[x, y] = values
            && is_int_comparison(op)
            && let Some(known) = self.known_comparison(op, x, y)
        {
            return Some(known);
        }
        self.rewrite(values)
    }

    /// Whether it is a number or a vector that no rule is proved for, such as an integer of 4 bits.
    #[inline(always)]
    fn is_opaque_number(&self, ty: Type) -> bool {
        let scalar = self.globals.scalar_type(ty);
        self.globals.shape(scalar) == Shape::Opaque
            && matches!(self.globals[scalar.0].op, Op::TypeInt | Op::TypeFloat | Op::TypeVector | Op::TypeVectorIdEXT)
    }

    /// The same question may have been asked the other way round, or its opposite answered.
    fn known_comparison(&mut self, op: Op, x: Value, y: Value) -> Option<Value> {
        let ty = self.inst.ty;
        if mirrored(op) != op
            && let Some(same) = self.find(mirrored(op), ty, &[y, x])
        {
            return Some(same);
        }
        let opposite = self.find(negated(op), ty, &[x, y]).or_else(|| self.find(mirrored(negated(op)), ty, &[y, x]))?;
        self.constant(ty, self.range(opposite).constant()? ^ 1)
    }

    /// What was there before serves as well as any undefined value. Not so for an output: drivers treat one
    /// that is never written differently.
    fn is_idle_store(&self, values: &[Value], literals: &[u32]) -> bool {
        let is_own = |place: Place| Memory::LOCAL.contains(place.memory) && !place.volatile;
        self.globals.is_undef(values[1]) && literals.is_empty() && is_own(self.view().place(values[0]))
    }

    #[inline(always)]
    fn access_chain(&mut self, values: &[Value]) -> Option<Value> {
        if let [base] = *values {
            return (self.ty(base) == self.inst.ty).then_some(base);
        }
        if values[0].is_local() { self.join_chains(values) } else { None }
    }

    fn join_chains(&mut self, values: &[Value]) -> Option<Value> {
        let (inner, first) = self.view().relaxed_definition(values[0]);
        if !is_chain(inner) || self.view().inst(values[0]).decorations != self.inst.decorations {
            return None;
        }
        let joined: Values = first.iter().chain(&values[1..]).copied().collect();
        self.rearrange(if inner == self.inst.op { inner } else { Op::AccessChain }, &joined, &[])
    }
}

#[inline]
fn is_visible(hidden: &[std::ops::Range<Value>], value: Value) -> bool {
    hidden.get(hidden.partition_point(|run| run.end <= value)).is_none_or(|run| value < run.start)
}
