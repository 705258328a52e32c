//! Everything outside function bodies that has an id.

use std::ops::Index;

use planish_spec::StorageClass;
use planish_spec::binary::Version;
use rustc_hash::FxHashMap;

use super::types::TypeInfo;
use crate::{
    Code, Decorations, Features, FunctionId, Inst, InstTable, Key, Marks, Notes, Op, Origin, PerFunction, Place, Shape,
    Summary, Type, Value,
};

/// Types, constants, variables, strings, imports, debug information, data graphs and functions, in an order in
/// which SPIR-V can declare them. Nothing is ever removed: the writer leaves out what is not used.
///
/// A function is an [`Op::Function`] whose type is its return type, and whose one literal is its
/// [`FunctionId`].
#[derive(Clone, Debug)]
pub struct Globals {
    code: Code,
    pub(crate) types: Vec<TypeInfo>,
    /// For each global variable, the memory that it names.
    pub(crate) places: Vec<Place>,
    /// Types and constants, by their contents.
    index: InstTable,
    /// What is known of each function. One that is missing may do anything.
    summaries: PerFunction<Option<Summary>>,
    /// The most that each component of some built-in inputs can be. One that is missing may be anything.
    pub input_limits: FxHashMap<Value, [u32; 3]>,
    pub notes: Notes,
    pub features: Features,
}

impl Globals {
    /// Takes over the declarations in `code`, whose types and values must be globals within it.
    /// Also returns, for each of them, the value to use: the first of several equal constants, or of
    /// types that have become equal with their constants.
    pub fn new(version: Version, directives: &Code, code: Code, notes: Notes) -> (Globals, Vec<Value>) {
        let count = code.len();
        let mut globals = Globals {
            features: Features::of(version, directives, &code, &notes),
            code,
            types: Vec::with_capacity(count),
            places: Vec::new(),
            index: InstTable::with_capacity(count + count / 2 + 16),
            summaries: PerFunction::new(),
            input_limits: FxHashMap::default(),
            notes,
        };
        let mut canonical: Vec<Value> = Vec::with_capacity(count);
        for at in globals.iter() {
            for operand in globals.code.values_mut(at.position()) {
                *operand = canonical.get(operand.index()).copied().unwrap_or(*operand);
            }
            let ty = &mut globals.code[at.position()].ty.0;
            *ty = canonical.get(ty.index()).copied().unwrap_or(*ty);
            globals.types.push(globals.describe_type(at));
            let is_type = globals.shape(Type(at)) != Shape::None;
            let shared = is_type || globals.is_constant(at) || globals.is_undef(at);
            let first = if shared && globals[at].decorations == Decorations::NONE {
                Value::global(globals.index.entry_of(&globals.code, at.position()).index())
            } else {
                at
            };
            canonical.push(if globals.is_nominal(Type(at)) { at } else { first });
        }
        globals.describe_memory();
        (globals, canonical)
    }

    /// No globals yet, for a module with these features. Once they are all there, call
    /// [`Module::refresh`](crate::Module::refresh).
    pub fn empty(features: Features) -> Globals {
        const CAPACITY: usize = 256;
        Globals {
            code: Code::with_capacity(CAPACITY),
            types: Vec::with_capacity(CAPACITY),
            places: Vec::new(),
            index: InstTable::with_capacity(CAPACITY),
            summaries: PerFunction::new(),
            input_limits: FxHashMap::default(),
            notes: Notes::default(),
            features,
        }
    }

    #[inline]
    pub fn len(&self) -> usize {
        self.code.len()
    }

    pub fn is_empty(&self) -> bool {
        self.code.is_empty()
    }

    pub fn iter(&self) -> impl DoubleEndedIterator<Item = Value> + use<> {
        (0..self.len()).map(Value::global)
    }

    #[inline]
    pub(crate) fn code(&self) -> &Code {
        &self.code
    }

    pub fn contains_op(&self, op: Op) -> bool {
        self.code.contains_op(op)
    }

    #[inline]
    pub fn values(&self, global: Value) -> &[Value] {
        self.code.values(global.position())
    }

    #[inline]
    pub fn literals(&self, global: Value) -> &[u32] {
        self.code.literals(global.position())
    }

    #[inline]
    pub fn marks(&self, global: Value) -> Marks {
        self.notes.marks(self[global].decorations)
    }

    /// The literal operands of `decoration`, if the global has it.
    pub fn decoration(&self, global: Value, decoration: u32) -> Option<&[u32]> {
        self.notes.find(self[global].decorations, decoration)
    }

    pub fn set_origin(&mut self, global: Value, origin: Origin) {
        self.code[global.position()].origin = origin;
    }

    /// Changes the decorations of a variable, function, struct or other global that is not shared by contents.
    pub fn set_decorations(&mut self, global: Value, decorations: Decorations) {
        self.code[global.position()].decorations = decorations;
    }

    /// Completes a forward reference of a global that was [declared](Globals::declare) without it.
    pub fn set_operand(&mut self, global: Value, position: usize, operand: Value) {
        self.code.values_mut(global.position())[position] = operand;
    }

    /// Adds a global that stands for no other, such as a variable or a function. After the last of a
    /// batch of variables, call [`Module::refresh`](crate::Module::refresh).
    pub fn declare(&mut self, inst: Inst, values: &[Value], literals: &[u32]) -> Value {
        let at = Value::global(self.code.push(inst, values, literals).index());
        self.types.push(self.describe_type(at));
        at
    }

    /// Makes a variable that no code uses a bare private one, so that no option keeps it in the output.
    pub fn retire(&mut self, variable: Value) {
        let pointee = self.pointee(self[variable].ty).unwrap_or(self[variable].ty);
        self.code[variable.position()].ty = self.pointer_type(StorageClass::Private, pointee);
        self.code.set_literals(variable.position(), &[StorageClass::Private]);
        self.set_decorations(variable, Decorations::NONE);
    }

    /// Works out again what follows from the declarations, the directives and `features.free_handles`.
    pub(crate) fn refresh(&mut self, directives: &Code) {
        let Features { version, free_handles, .. } = self.features;
        self.features = Features { free_handles, ..Features::of(version, directives, &self.code, &self.notes) };
        self.types.clear();
        for at in self.iter() {
            self.types.push(self.describe_type(at));
        }
        self.describe_memory();
    }

    fn describe_memory(&mut self) {
        self.places = self.describe_variables();
        self.features.has_descriptor_arrays = self.iter().any(|global| self.is_descriptor_array(global));
    }

    /// The undecorated type or constant with these contents, which is added if there is none.
    pub fn intern(&mut self, inst: Inst, values: &[Value], literals: &[u32]) -> Value {
        let next = self.code.end();
        let at = Value::global(self.index.entry(&self.code, Key::new(inst, values, literals), next).index());
        if at.position() == next {
            self.code.push(inst, values, literals);
            self.types.push(self.describe_type(at));
        }
        at
    }

    /// The function that `value` names, if it is one.
    #[inline]
    pub fn as_function(&self, value: Value) -> Option<FunctionId> {
        let is_function = !value.is_local() && self[value].op == Op::Function;
        if is_function { Some(FunctionId::from_u32(self.literals(value)[0])) } else { None }
    }

    /// Changes what a function returns, and drops the decorations of its old result.
    pub fn set_return_type(&mut self, function: Value, ty: Type) {
        self.code[function.position()].ty = ty;
        self.code[function.position()].decorations = Decorations::NONE;
    }

    pub fn summary(&self, function: Value) -> Option<&Summary> {
        self.summaries[self.as_function(function)?].as_ref()
    }

    pub fn set_summary(&mut self, function: Value, summary: Option<Summary>) {
        if let Some(index) = self.as_function(function) {
            self.summaries[index] = summary;
        }
    }
}

impl Index<Value> for Globals {
    type Output = Inst;

    #[inline]
    fn index(&self, global: Value) -> &Inst {
        debug_assert!(!global.is_local());
        &self.code[global.position()]
    }
}
