//! Reads the instructions within a function's blocks, and the debug information between them.

use planish_ir::{
    Builder, Class, DebugRecord, FunctionId, Globals, Inst, Marks, Note, Op, Origin, PrimaryMap, Shape, Source,
    Subject, Type, Value, Values, View,
};

use super::Result;
use super::decode::{Decoder, Raw};

/// The type of each function.
pub type Signatures = PrimaryMap<FunctionId, Type>;

pub struct Reader<'a, 'w> {
    pub decoder: &'a mut Decoder<'w>,
    pub globals: &'a mut Globals,
    pub out: Builder,
    /// A value of the wrong type is cast, and not an error.
    pub makes_casts: bool,
    signatures: &'a Signatures,
    function: Value,
    /// The line and scope in force. `out.origin` follows it, unless `moved`.
    source: Source,
    moved: bool,
}

impl<'a, 'w> Reader<'a, 'w> {
    pub fn new(
        decoder: &'a mut Decoder<'w>,
        globals: &'a mut Globals,
        signatures: &'a Signatures,
        function: Value,
        size: usize,
    ) -> Self {
        let out = Builder::with_capacity(size);
        Reader {
            decoder,
            globals,
            out,
            makes_casts: false,
            signatures,
            function,
            source: Source::default(),
            moved: false,
        }
    }

    pub fn view(&self) -> View<'_> {
        View::new(self.globals, &self.out.body)
    }

    /// Reads the function's parameters, which lie between two offsets.
    pub fn parameters(&mut self, start: usize, end: usize) -> Result<()> {
        for raw in Raw::all(Op::FunctionParameter, self.decoder.words, start, end) {
            let inst = self.annotated(&raw, Op::Param)?;
            let param = self.out.body.push(inst, &[], &[]);
            self.decoder.ids.bind(raw.result, param);
            self.check(&raw, param)?;
        }
        let types = self.out.body.insts().iter().map(|param| param.ty);
        if !self.takes(self.function, types) {
            return Err(self.decoder.raw(start).error("its parameters do not match its type"));
        }
        Ok(())
    }

    /// Lines and scopes end with their block.
    pub fn start_block(&mut self) {
        self.source = Source::default();
        self.moved = false;
        self.out.origin = Origin::NONE;
    }

    /// Brings `out.origin` up to date.
    #[inline]
    pub fn locate(&mut self) {
        if std::mem::take(&mut self.moved) {
            self.out.origin = self.globals.notes.origin(self.source);
        }
    }

    /// A `Param` for an `OpPhi`.
    pub fn param_for(&mut self, phi: &Raw) -> Result<Value> {
        let inst = self.annotated(phi, Op::Param)?;
        let precision = self.globals.notes.precision_of(inst.decorations);
        Ok(self.out.body.push(inst.decorated(precision), &[], &[]))
    }

    /// Makes `value` stand for an `OpPhi`.
    pub fn bind_phi(&mut self, phi: &Raw, mut value: Value) -> Result<()> {
        let (decorations, _) = self.decoder.annotations(phi.result, &mut self.globals.notes)?;
        // Passes add and remove parameters, so a copy carries the decorations that must stay.
        if self.globals.notes.marks(decorations).contains(Marks::NON_UNIFORM) {
            let copy = Inst::new(Op::CopyObject, self.view().ty(value)).decorated(decorations);
            value = self.out.body.push(copy, &[value], &[]);
        }
        self.decoder.ids.bind(phi.result, value);
        Ok(())
    }

    /// Reads the instructions between two offsets, none of which is a branch.
    pub fn instructions(&mut self, mut offset: usize, end: usize) -> Result<()> {
        while offset < end {
            let raw = self.decoder.raw(offset);
            if !self.plain_computation(&raw) {
                self.instruction(offset)?;
            }
            offset = raw.end;
        }
        Ok(())
    }

    /// The fast path for most instructions. It reads nothing if `raw` is unusual or wrong in any way.
    #[inline(always)]
    fn plain_computation(&mut self, raw: &Raw) -> bool {
        let class = Class::of(raw.op);
        let computes = class.is_computation()
            || class.accesses_image()
            || matches!(class, Class::Memory | Class::Chain | Class::ImageHandle | Class::Atomic | Class::Barrier);
        if !computes {
            return false;
        }
        let Some((operands, literals)) = raw.plain_operands() else { return false };
        let Some(ty) = self.decoder.type_of(raw) else { return false };
        if self.decoder.ids.is_annotated(raw.result) {
            return false;
        }
        let mut values = [Value::NONE; 4];
        let Some(values) = values.get_mut(..operands.len()) else { return false };
        for (value, &id) in values.iter_mut().zip(operands) {
            let Some(defined) = self.decoder.ids.value(id) else { return false };
            *value = defined;
        }
        self.locate();
        let value = self.out.body.push(Inst::new(raw.op, ty).at(self.out.origin), values, literals);
        if planish_ir::check_instruction(self.view(), value).is_err() {
            self.out.body.truncate(value);
            return false;
        }
        if raw.result != 0 {
            self.decoder.ids.bind(raw.result, value);
        }
        true
    }

    /// Reads any instruction that is not a branch.
    #[inline(never)]
    pub fn instruction(&mut self, offset: usize) -> Result<()> {
        let raw = &self.decoder.raw(offset);
        match raw.op {
            Op::Phi | Op::SelectionMerge | Op::LoopMerge | Op::Nop => Ok(()),
            Op::Line | Op::NoLine => self.debug_information(raw),
            Op::Undef => {
                let undef = self.globals.undef(self.decoder.result_type(raw)?);
                self.decoder.ids.bind(raw.result, undef);
                planish_ir::check_global(self.globals, undef).map_err(|cause| raw.error(cause))
            }
            op if op.is_debug_info() => self.debug_information(raw),
            op => {
                let start = self.out.body.end();
                let mut outcome = self.computation(raw);
                if op == Op::Store {
                    outcome = outcome.or_else(|error| self.mend_store(raw, error));
                }
                if self.makes_casts {
                    outcome = outcome.or_else(|error| self.cast_to_fit(raw, start, error));
                }
                outcome
            }
        }
    }

    #[inline]
    fn computation(&mut self, raw: &Raw) -> Result<()> {
        self.locate();
        let inst = self.annotated(raw, raw.op)?;
        self.decoder.decode(raw)?;
        let initialiser = if raw.op == Op::Variable { self.decoder.values.pop() } else { None };
        let value = self.out.body.push(inst, &self.decoder.values, &self.decoder.literals);
        // Once such a call is inlined, nothing stands for it.
        let is_void_call = raw.op == Op::FunctionCall && self.globals.shape(inst.ty) == Shape::Void;
        if raw.result != 0 && !is_void_call {
            self.decoder.ids.bind(raw.result, value);
        }
        self.check(raw, value)?;
        if let Some(initialiser) = initialiser {
            let store = self.out.store(value, initialiser);
            self.check(raw, store)?;
        }
        Ok(())
    }

    #[inline]
    pub fn check(&self, raw: &Raw, value: Value) -> Result<()> {
        let view = self.view();
        let returned = || self.globals[self.function].ty;
        planish_ir::check_instruction(view, value).map_err(|cause| raw.error(cause))?;
        let fits = match (view.op(value), view.values(value)) {
            (Op::FunctionCall, [callee, arguments @ ..]) => {
                view.ty(*callee) == view.ty(value)
                    && self.takes(*callee, arguments.iter().map(|&argument| view.ty(argument)))
            }
            (Op::ReturnValue, &[result]) => view.ty(result) == returned(),
            (Op::Return, _) => self.globals.shape(returned()) == Shape::Void,
            _ => true,
        };
        if fits { Ok(()) } else { Err(raw.error("it does not match the function's type")) }
    }

    /// The types of a function's parameters.
    pub fn parameter_types(&self, function: Value) -> Option<&[Value]> {
        Some(&self.globals.values(self.signatures[self.globals.as_function(function)?].0)[1..])
    }

    /// Whether `function` is a function with parameters of these types.
    fn takes(&self, function: Value, types: impl Iterator<Item = Type>) -> bool {
        self.parameter_types(function).is_some_and(|parameters| parameters.iter().copied().map(Type).eq(types))
    }

    #[inline]
    pub fn annotated(&mut self, raw: &Raw, op: Op) -> Result<Inst> {
        let (decorations, name) = self.decoder.annotations(raw.result, &mut self.globals.notes)?;
        let origin = match name.some() {
            Some(name) => self.globals.notes.origin(Source { name, ..self.source }),
            None => self.out.origin,
        };
        Ok(Inst::new(op, self.decoder.result_type(raw)?).decorated(decorations).at(origin))
    }

    fn debug_information(&mut self, raw: &Raw) -> Result<()> {
        self.moved = true;
        // A location that is computed at run time is valid, but cannot move with the code, so it is dropped.
        let is_local = |&id: &u32| self.decoder.ids.value(id).is_some_and(Value::is_local);
        let is_computed = raw.op.is_debug_info() && raw.operands.iter().any(is_local);
        let mut note = || if is_computed { Ok(Note::NONE) } else { self.decoder.note(raw, 0, &mut self.globals.notes) };
        match raw.op {
            Op::Line => self.source.line = note()?,
            Op::NoLine => self.source.line = Note::NONE,
            Op::DebugLine => self.source.debug_line = note()?,
            Op::DebugNoLine => self.source.debug_line = Note::NONE,
            Op::DebugScope | Op::ClDebugScope => self.source.scope = note()?,
            Op::DebugNoScope | Op::ClDebugNoScope => self.source.scope = Note::NONE,
            op if op == Op::DebugFunctionDefinition || DebugRecord::is_made_by(op) => self.describe(raw),
            _ => self.computation(raw)?,
        }
        Ok(())
    }

    /// Records debug information about the second operand. It is dropped unless all the other operands are globals.
    fn describe(&mut self, raw: &Raw) {
        let operands: Option<Values> = raw.operands.iter().map(|&id| self.decoder.ids.value(id)).collect();
        let Some(mut operands) = operands.filter(|operands| operands.len() >= 2) else { return };
        let (subject, scope) = (operands.remove(1), self.source.scope);
        if operands.iter().any(|operand| operand.is_local()) {
            return;
        }
        let about = self.globals.notes.add(raw.op, &operands, &[]);
        if raw.op != Op::DebugFunctionDefinition {
            if operands.len() >= 2 && !matches!(self.view().shape(subject), Shape::None | Shape::Void) {
                self.out.body.describe(Subject::Value(subject), about, scope);
            }
        } else if subject == self.function {
            let source = self.globals.notes.source(self.globals[subject].origin);
            let origin = self.globals.notes.origin(Source { describes: about, scope, ..source });
            self.globals.set_origin(subject, origin);
        }
    }
}
