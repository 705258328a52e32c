//! IR to SPIR-V.
//!
//! Writing starts from the entry points and follows references, so what nothing uses is left out and
//! ids come out compact. For each function, `static_rules` hides the constants that would break a rule, `exits` and
//! `loops` choose control flow that other tools can read, `aggregates` does that for structs, and
//! `function` turns constructs into blocks.
//! `declarations` then writes the globals that were used.
//!
//! No pass has to know of those shapes and rules. A phi or an undefined value of a type that may not have one is an
//! error here, so a pass cannot make the output invalid that way.

mod aggregates;
mod declarations;
mod emitter;
mod exits;
mod function;
mod interfaces;
mod loops;
mod roots;
mod static_rules;

use planish_ir::{Module, Op};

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
    let Module { generator, mut directives, globals, mut functions } = module;
    let mut emitter = Emitter::new(globals, options.strip_debug);
    let mesh = static_rules::MeshLimits::of(&directives);
    for root in roots::find(&emitter.globals, &directives, options) {
        emitter.id(root);
    }
    while let Some(global) = emitter.next_unvisited() {
        emitter.use_operands(global);
        if let Some(index) = emitter.globals.as_function(global) {
            static_rules::hide_violations(&mut emitter.globals, &mut functions[index].body, mesh);
            function::write(&mut emitter, &mut functions[index])?;
        }
    }
    interfaces::prune(&emitter.globals, &mut directives, &functions, options);
    declarations::write(&mut emitter, &directives);
    emitter.finish(generator)
}
