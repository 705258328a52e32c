//! Adds instructions to the new body, in their simplest form and only once.

use planish_ir::{Code, Globals, Inst, InstTable, Key, Marks, Memory, Op, Place, Shape, Type, Value, Values, View};

use super::facts::Facts;
use super::offsets::with_constant_offset;
use crate::analysis::opcodes::{commutes, is_chain, is_int_comparison};
use crate::analysis::range::Range;

/// How many rules may be applied within each other.
const MOST_NESTING: u32 = 8;

pub struct Emitter<'a> {
    pub globals: &'a mut Globals,
    pub out: Code,
    pub facts: Facts,
    /// Whether anything has come out otherwise than it went in.
    pub changed: bool,
    /// The module asks somewhere whether a float is NaN or infinite.
    pub tests_floats: bool,
    /// The instruction that is being simplified.
    pub inst: Inst,
    table: InstTable,
    /// The first instruction of each open region, and the runs of the body that are out of scope.
    regions: Vec<Value>,
    hidden: Vec<std::ops::Range<Value>>,
    nesting: u32,
}

impl<'a> Emitter<'a> {
    pub fn new(globals: &'a mut Globals, tests_floats: bool, size: usize) -> Emitter<'a> {
        Emitter {
            globals,
            out: Code::with_capacity(size),
            facts: Facts::with_capacity(size),
            changed: false,
            tests_floats,
            inst: Inst::untyped(Op::Nop),
            table: InstTable::with_capacity(size * 3 / 4),
            regions: Vec::new(),
            hidden: Vec::new(),
            nesting: 0,
        }
    }

    #[inline]
    pub fn view(&self) -> View<'_> {
        View::new(self.globals, &self.out)
    }

    #[inline]
    pub fn range(&self, value: Value) -> Range {
        self.facts.range(self.globals, value)
    }

    #[inline]
    pub fn ty(&self, value: Value) -> Type {
        self.view().ty(value)
    }

    /// The opcode and first three operands of a value's definition, padded with `NONE`.
    #[inline]
    pub fn definition(&self, value: Value) -> (Op, [Value; 3]) {
        let (op, values) = self.view().definition(value);
        (op, [0, 1, 2].map(|index| values.get(index).copied().unwrap_or(Value::NONE)))
    }

    pub fn open_region(&mut self) {
        self.regions.push(self.out.end());
    }

    pub fn close_region(&mut self) {
        let Some(first) = self.regions.pop() else { return };
        self.hidden.truncate(self.hidden.partition_point(|inner| inner.start < first));
        self.hidden.push(first..self.out.end());
    }

    /// Drops a construct that has no code in it.
    pub fn retract(&mut self, first: Value) {
        self.out.truncate(first);
        self.facts.truncate(first);
        self.hidden.truncate(self.hidden.partition_point(|inner| inner.start < first));
        self.changed = true;
    }

    /// Adds an instruction as it is.
    #[inline]
    pub fn append(&mut self, inst: Inst, values: &[Value], literals: &[u32], range: Range) -> Value {
        self.facts.push(range);
        self.out.push(inst, values, literals)
    }

    /// `value`, or the constant that it is known to be here.
    #[inline(always)]
    pub fn settled(&mut self, value: Value) -> Value {
        let may_be_known = value.is_local() || (self.facts.covers_globals() && !self.globals.is_constant(value));
        match may_be_known.then(|| self.range(value).constant()).flatten() {
            Some(bits) if self.globals.is_first_class(self.ty(value)) => {
                self.changed = true;
                self.globals.constant(self.ty(value), bits)
            }
            _ => value,
        }
    }

    /// The value of an instruction that is not control flow.
    #[inline]
    pub fn emit(&mut self, inst: Inst, values: &mut [Value], literals: &[u32]) -> Value {
        self.canonicalise(inst.op, values);
        let image_operands = with_constant_offset(self.globals, inst.op, values, literals);
        self.changed |= image_operands.is_some();
        let literals = image_operands.as_ref().map_or(literals, |operands| operands);
        let marks = self.globals.notes.marks(inst.decorations);
        let is_open =
            !marks.intersects(Marks::NON_UNIFORM | Marks::OTHER) && self.globals.shape(inst.ty) != Shape::Cooperative;
        if is_open && self.nesting < MOST_NESTING {
            let outer = std::mem::replace(&mut self.inst, inst);
            self.nesting += 1;
            let simpler = self.apply_rules(values, literals);
            (self.inst, self.nesting) = (outer, self.nesting - 1);
            if let Some(simpler) = simpler {
                self.changed = true;
                return simpler;
            }
        }

        let mut range = Range::of_instruction(self.view(), &inst, values, literals, |operand| self.range(operand));
        if let (Op::ISub, &[high, low]) = (inst.op, &*values)
            && let Some(gap) = self.facts.gap(low, high).filter(|_| !marks.contains(Marks::RELAXED))
        {
            let most = self.range(high).max.saturating_sub(self.range(low).min);
            range = range.and(Range::between(gap, most.max(gap)));
        }
        if let Some(bits) = range.constant().filter(|_| is_open && self.globals.is_first_class(inst.ty)) {
            self.changed = true;
            return self.globals.constant(inst.ty, bits);
        }
        let value = self.append(inst, values, literals, range);
        let effects = self.view().effects(value);
        if effects.is_mergeable() && !effects.reads_writable() && inst.ty != Type::NONE {
            let equal = self.table.entry(&self.out, Key::new(inst, values, literals), value);
            if *equal != value && is_visible(&self.hidden, *equal) {
                let equal = *equal;
                self.retract(value);
                // More may be known of its operands here than where it stands.
                self.facts.narrow(self.globals, equal, range);
                return equal;
            }
            *equal = value;
        }
        value
    }

    /// An instruction that replaces the current one, or helps to. It has none of its decorations:
    /// dropping `RelaxedPrecision` or a promise not to wrap is always safe, and keeping them is not.
    pub fn make(&mut self, op: Op, ty: Type, values: &[Value]) -> Value {
        self.emit(Inst::new(op, ty).at(self.inst.origin), &mut Values::from_slice(values), &[])
    }

    /// The current instruction as another operation.
    pub fn become_(&mut self, op: Op, values: &[Value]) -> Option<Value> {
        Some(self.make(op, self.inst.ty, values))
    }

    /// The current instruction as another that only moves data, and so keeps its decorations.
    pub fn rearrange(&mut self, op: Op, values: &[Value], literals: &[u32]) -> Option<Value> {
        Some(self.emit(self.inst.with_op(op), &mut Values::from_slice(values), literals))
    }

    /// `value` in place of the current instruction, whose type may differ from its own in signedness.
    pub fn same_as(&mut self, value: Value) -> Option<Value> {
        if self.ty(value) == self.inst.ty { Some(value) } else { self.become_(Op::Bitcast, &[value]) }
    }

    /// A constant of the current instruction's type, in every component.
    pub fn constant(&mut self, bits: u64) -> Option<Value> {
        self.globals.is_first_class(self.inst.ty).then(|| self.globals.constant(self.inst.ty, bits))
    }

    /// An instruction with these contents that is in scope.
    pub fn find(&self, op: Op, ty: Type, values: &[Value]) -> Option<Value> {
        self.table
            .get(&self.out, Key::new(Inst::new(op, ty), values, &[]))
            .filter(|&found| is_visible(&self.hidden, found))
    }

    /// Gives equal instructions equal operands: constants go last, and most integer operations need no
    /// cast between signed and unsigned.
    #[inline]
    fn canonicalise(&mut self, op: Op, values: &mut [Value]) {
        let ignores_signedness = is_int_comparison(op)
            || (Op::ShiftRightLogical..=Op::Not).contains(&op)
            || matches!(op, Op::IAdd | Op::ISub | Op::IMul | Op::AccessChain | Op::ConvertSToF | Op::ConvertUToF);
        if ignores_signedness {
            for value in values.iter_mut() {
                if let (Op::Bitcast, &[source]) = self.view().definition(*value)
                    && let [Shape::Int { width: 32, .. }, Shape::Int { width: 32, .. }] =
                        [source, *value].map(|v| self.globals.scalar_shape(self.ty(v)))
                {
                    (*value, self.changed) = (source, true);
                }
            }
        }
        if let [a, b] = values
            && a > b
            && commutes(op)
        {
            std::mem::swap(a, b);
        }
        // Of two globals, the constant.
        if let [a, b] = values
            && self.globals.is_constant(*a)
            && commutes(op)
        {
            std::mem::swap(a, b);
        }
    }

    #[inline]
    fn apply_rules(&mut self, values: &[Value], literals: &[u32]) -> Option<Value> {
        let op = self.inst.op;
        match op {
            Op::Load | Op::Variable | Op::FunctionCall => return None,
            Op::Store => return self.is_idle_store(values, literals).then_some(Value::NONE),
            Op::CopyObject => return Some(values[0]),
            Op::Foreign => return self.foreign(Op(literals[2] as u16), values),
            _ if is_chain(op) => return self.access_chain(values),
            _ if (Op::VectorExtractDynamic..=Op::CompositeInsert).contains(&op) => {
                return self.composite(values, literals);
            }
            _ => {}
        }
        if literals.is_empty()
            && values.iter().all(|&value| self.globals.is_constant(value))
            && let Some(constant) = self.globals.evaluate(self.inst, values)
        {
            return Some(constant);
        }
        if let &[operand] = values
            && let Some(select) = self.convert_choices(operand)
        {
            return Some(select);
        }
        match self.globals.scalar_shape(self.inst.ty) {
            _ if op == Op::Select => self.select(values),
            _ if op == Op::Bitcast => self.bitcast(values[0]),
            Shape::Int { width, .. } => self.integer(values, width.into()),
            Shape::Bool => self.logic(values),
            Shape::Float { width } => self.float(values, width.into()),
            _ => None,
        }
    }

    /// What was there before serves as well as any undefined value. Not so for an output: drivers treat one
    /// that is never written differently.
    fn is_idle_store(&self, values: &[Value], literals: &[u32]) -> bool {
        let is_own = |place: Place| Memory::LOCAL.contains(place.memory) && !place.volatile;
        self.globals.is_undef(values[1]) && literals.is_empty() && is_own(self.view().place(values[0]))
    }

    fn access_chain(&mut self, values: &[Value]) -> Option<Value> {
        if let [base] = *values {
            return (self.ty(base) == self.inst.ty).then_some(base);
        }
        let (inner, first) = self.view().definition(values[0]);
        if !is_chain(inner) || self.view().inst(values[0]).decorations != self.inst.decorations {
            return None;
        }
        let joined: Values = first.iter().chain(&values[1..]).copied().collect();
        self.rearrange(if inner == self.inst.op { inner } else { Op::AccessChain }, &joined, &[])
    }

    fn bitcast(&mut self, source: Value) -> Option<Value> {
        let is_number = |ty: Type| matches!(self.globals.scalar_shape(ty), Shape::Int { .. } | Shape::Float { .. });
        match self.definition(source) {
            _ if self.ty(source) == self.inst.ty => Some(source),
            (Op::Bitcast, [original, ..])
                if [self.ty(original), self.ty(source), self.inst.ty].into_iter().all(is_number) =>
            {
                self.same_as(original)
            }
            _ => None,
        }
    }
}

#[inline]
fn is_visible(hidden: &[std::ops::Range<Value>], value: Value) -> bool {
    hidden.get(hidden.partition_point(|run| run.end <= value)).is_none_or(|run| value < run.start)
}
