//! What the IR's globals are in naga's terms. `import` fills this in from the module that it reads, so
//! declarations come out as they went in. For SPIR-V, `lower::spirv` works it out.

use naga::{Constant, EntryPoint, Expression, GlobalVariable, Handle, Override, Statement};
use planish_ir::{FunctionId, Type, Value};
use rustc_hash::FxHashMap;

use crate::operands::Expr;

/// The deepest nesting of statements, types and constants. Walks over naga's trees recurse.
pub const MAX_DEPTH: usize = 200;

#[derive(Default)]
pub struct Bridge {
    /// The output. It has no functions until they are lowered.
    pub(crate) module: naga::Module,
    pub(crate) types: FxHashMap<Type, Handle<naga::Type>>,
    pub(crate) meanings: FxHashMap<Value, Meaning>,
    /// What each `Foreign` instruction does, by its first literal.
    pub(crate) templates: Vec<Template>,
    pub(crate) entries: Vec<Entry>,
    /// The functions of a module that has no entry point. They all stay.
    pub(crate) exports: Vec<FunctionId>,
}

#[derive(Clone, Copy)]
pub enum Meaning {
    Variable(Handle<GlobalVariable>),
    Constant(Handle<Constant>),
    Override(Handle<Override>),
    /// A global expression that depends on overrides.
    Derived(Expr),
}

/// Something of naga's, whose operands are to be replaced by an instruction's.
#[derive(Clone)]
pub enum Template {
    Expression(Expression),
    /// With the expression that it defines.
    Statement(Statement, Option<Expression>),
}

pub struct Entry {
    pub function: FunctionId,
    /// Its attributes and signature.
    pub shell: EntryPoint,
    /// The bindings that it must go on using, because a pipeline's automatic layout has only those.
    pub resources: Vec<Handle<GlobalVariable>>,
    /// Its input and output variables, if it comes from SPIR-V.
    pub interface: Vec<Value>,
}
