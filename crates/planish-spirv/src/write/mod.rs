//! IR to SPIR-V.
//!
//! Writing starts from the entry points and follows references, so what nothing uses is left out and
//! ids come out compact. For each function, `static_rules` hides the constants that would break a rule, `exits` and
//! `loops` choose control flow that other tools can read, `aggregates` does that for structs, and
//! `function` turns constructs into blocks.
//! `declarations` then writes the globals that were used.
//!
//! No pass has to know of those shapes and rules. Nor can one cause a phi or an undefined value of a type that may not
//! have it: that is an error here.

mod aggregates;
mod declarations;
mod emitter;
mod exits;
mod function;
mod loops;
mod roots;
mod static_rules;

use planish_ir::{Module, Op, Value};
use rustc_hash::FxHashSet;

use crate::edit::prune_interfaces;
use emitter::Emitter;

#[derive(Clone, Copy, Debug, Default)]
pub struct WriteOptions {
    /// Keep resources that nothing uses.
    pub preserve_bindings: bool,
    /// Keep every variable that an entry point lists.
    pub preserve_interface: bool,
    /// Keep specialisation constants that nothing uses.
    pub preserve_spec_constants: bool,
    /// Leave out names, lines, source text and debug information.
    pub strip_debug: bool,
}

/// The module cannot be written as SPIR-V.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum WriteError {
    #[error("an Op{0} instruction would pass SPIR-V's limit of 65,535 words")]
    TooLong(Op),
    #[error("the operands of an Op{0} instruction do not fit the grammar")]
    Ungrammatical(Op),
    #[error("{0} is used, but its instruction set is not imported")]
    NotImported(Op),
    #[error("the values that exits carry out of nested constructs are past the limit on growth")]
    TooManyExits,
    #[error("the result would need an Op{0} of an image, a pointer or a type that may only be stored")]
    Rigid(Op),
}

pub fn write(module: Module, options: WriteOptions) -> Result<Vec<u32>, WriteError> {
    let Module { generator, directives, globals, mut functions } = module;
    let mut emitter = Emitter::new(globals, options.strip_debug);
    let mesh = static_rules::MeshLimits::of(&directives);
    for root in roots::find(&emitter.globals, &directives, options) {
        emitter.id(root);
    }
    while let Some(global) = emitter.next_unvisited() {
        emitter.use_operands(global);
        if let Some(index) = emitter.globals.function_index(global) {
            static_rules::hide_violations(&mut emitter.globals, &mut functions[index].body, mesh);
            function::write(&mut emitter, &mut functions[index])?;
        }
    }
    declarations::write(&mut emitter, &directives);
    let entry_points = directives.iter().filter(|&at| directives[at].op == Op::EntryPoint).count();
    if entry_points < 2 || options.preserve_interface {
        return emitter.finish(generator);
    }
    // DXC lists every resource of a library for each of its entry points, and reflection reports what is listed.
    let is_kept = |&global: &Value| emitter.is_used(global) && roots::is_root(&emitter.globals, global, options);
    let kept: Vec<Value> = emitter.globals.iter().filter(is_kept).collect();
    let kept: FxHashSet<u32> = kept.into_iter().map(|global| emitter.id(global)).collect();
    let words = emitter.finish(generator)?;
    prune_interfaces(&words, |id| kept.contains(&id)).map_err(|_| WriteError::Ungrammatical(Op::EntryPoint))
}
