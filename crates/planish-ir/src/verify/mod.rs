//! Checks the rules that the [crate's documentation](crate) lays down, and the types that passes
//! rely on. It is no SPIR-V validator: it accepts whatever no pass looks into.
//!
//! Nothing here panics, whatever the operands refer to.

mod composite;
mod control;
mod global;
mod instruction;
mod typing;

use std::fmt;

use planish_spec::grammar::{Kind, Operand};
use planish_spec::operands::{self, Mismatch, Visitor};

pub use global::check_global;
pub use instruction::check_instruction;
pub(crate) use typing::value_type;

use crate::{Code, FunctionId, Module, Op, Shape, Type, Value};

/// The first broken rule that was found.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{site} ({op}): {cause}")]
pub struct VerifyError {
    pub site: Site,
    pub op: Op,
    pub cause: String,
}

/// An instruction anywhere in a module, by its index.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Site {
    Directive(usize),
    Global(usize),
    Local { function: usize, index: usize },
}

impl fmt::Display for Site {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Site::Directive(index) => write!(f, "directive {index}"),
            Site::Global(index) => write!(f, "global {index}"),
            Site::Local { function, index } => write!(f, "function {function}, instruction {index}"),
        }
    }
}

/// Checks a whole module, in linear time.
pub fn verify(module: &Module) -> Result<(), VerifyError> {
    for at in module.globals.iter() {
        let error = |cause| VerifyError { site: Site::Global(at.index()), op: module.globals[at].op, cause };
        verify_global(module, at).map_err(error)?;
    }
    for at in module.directives.iter() {
        let error = |cause| VerifyError { site: Site::Directive(at.index()), op: module.directives[at].op, cause };
        verify_directive(module, at).map_err(error)?;
    }
    module.functions.keys().try_for_each(|index| verify_function(module, index))
}

/// Checks the body of one function, in linear time.
pub fn verify_function(module: &Module, index: FunctionId) -> Result<(), VerifyError> {
    let error = |at: usize, op, cause| VerifyError {
        site: Site::Local { function: index.as_u32() as usize, index: at },
        op,
        cause,
    };
    match module.functions.get(index).filter(|function| as_function(module, function.id) == Some(index)) {
        Some(function) => {
            control::check_body(module, function).map_err(|(at, cause)| error(at.index(), function.body[at].op, cause))
        }
        None => Err(error(0, Op::Function, "no global names this function".into())),
    }
}

fn verify_global(module: &Module, at: Value) -> Result<(), String> {
    let globals = &module.globals;
    if globals[at].op == Op::Function {
        ensure(as_function(module, at).is_some(), "its index is not that of its function")?;
    } else {
        fits_grammar(globals.code(), at.position())?;
    }
    Ok(check_global(globals, at)?)
}

fn verify_directive(module: &Module, at: Value) -> Result<(), String> {
    fits_grammar(&module.directives, at)?;
    Ok(check_directive(module, at)?)
}

/// Checks what a directive refers to, given that its operands fit the grammar.
pub fn check_directive(module: &Module, at: Value) -> Result<(), &'static str> {
    let (op, values, globals) = (module.directives[at].op, module.directives.values(at), &module.globals);
    ensure(op.info().is_some_and(|info| !info.has_result), "a directive has no result")?;
    ensure(values.iter().all(|&value| global::exists(globals, value)), "an operand is not a global")?;
    if matches!(op, Op::EntryPoint | Op::ExecutionMode | Op::ExecutionModeId) {
        ensure(as_function(module, values[0]).is_some(), "its entry point is not a function")?;
    }
    // Directives come first in the text, where no other type or constant could be spelled yet.
    let is_plain = |&value: &Value| match globals[value].op {
        Op::Function | Op::Variable | Op::UntypedVariableKHR | Op::TypeInt | Op::TypeFloat => true,
        _ if globals[value].ty == Type::NONE => globals.shape(Type(value)) == Shape::None,
        _ => typing::Numeric::of(globals, globals[value].ty).is_some_and(typing::Numeric::is_scalar),
    };
    ensure(values.iter().all(is_plain), "an operand of a directive is a composite or a pointer")
}

/// The function that `id` names, if that function agrees.
fn as_function(module: &Module, id: Value) -> Option<FunctionId> {
    let globals = &module.globals;
    if !global::exists(globals, id) || globals[id].op != Op::Function {
        return None;
    }
    let index = *globals.literals(id).first()?;
    let function = FunctionId::from_bits(index);
    if module.functions.get(function)?.id == id { Some(function) } else { None }
}

/// The outcome of one check. The cause is static so that checking never allocates.
type Check = Result<(), &'static str>;

#[inline]
fn ensure(holds: bool, cause: &'static str) -> Check {
    if holds { Ok(()) } else { Err(cause) }
}

fn fits_grammar(code: &Code, at: Value) -> Result<(), String> {
    let info = code[at].op.info().ok_or("the grammar has no such instruction")?;
    fits(info.operands, code.values(at).len(), code.literals(at)).map_err(|mismatch| mismatch.to_string())
}

/// Whether this many ids and these literals are a whole list of operands.
fn fits(signature: &[Operand], ids: usize, literals: &[u32]) -> Result<(), Mismatch> {
    struct Remaining<'a> {
        ids: usize,
        literals: &'a [u32],
    }

    impl Visitor for Remaining<'_> {
        fn has_id(&self) -> bool {
            self.ids != 0
        }

        fn has_literal(&self) -> bool {
            !self.literals.is_empty()
        }

        fn id(&mut self) -> Option<()> {
            self.ids.checked_sub(1).map(|ids| self.ids = ids)
        }

        fn literal(&mut self, _: Kind) -> Option<u32> {
            self.literals.split_off_first().copied()
        }
    }

    operands::walk(signature, &mut Remaining { ids, literals })
}

/// The grammar of the literals of an `If`, `Switch` or `Loop`: the control of its merge instruction.
pub(crate) fn control_signature(opener: Op) -> &'static [Operand] {
    let merge = if opener == Op::Loop { Op::LoopMerge } else { Op::SelectionMerge };
    merge.info().map_or(&[], |info| &info.operands[info.operands.len() - 1..])
}
