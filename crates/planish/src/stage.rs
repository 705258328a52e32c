//! A look at a module between passes.

use planish_ir::{FunctionId, Module, text};

use crate::Pass;

pub(crate) type Observer<'a> = &'a mut dyn FnMut(Stage<'_>);

/// A module as the reader, a change or one run of a pass has left it. Nothing is computed until it is asked for.
#[derive(Clone, Copy)]
pub struct Stage<'a> {
    pub(crate) name: &'static str,
    pub(crate) pass: Option<Pass>,
    pub(crate) module: &'a Module,
    pub(crate) function: Option<FunctionId>,
}

impl<'a> Stage<'a> {
    /// The stage after something other than a pass.
    pub(crate) fn after(name: &'static str, module: &'a Module) -> Stage<'a> {
        Stage { name, pass: None, module, function: None }
    }

    /// What has just been done: `read`, `spec`, or the name of a pass or of a [`Change`](crate::Change).
    pub fn name(self) -> &'static str {
        self.name
    }

    /// The pass that has just run, or `None` if the module has just been read or changed.
    pub fn pass(self) -> Option<Pass> {
        self.pass
    }

    /// The number of IR instructions in all of the module's functions.
    pub fn instructions(self) -> usize {
        self.module.functions.values().map(|function| function.body.len()).sum()
    }

    /// The IR of what this stage worked on: one function, or the whole module.
    pub fn text(self) -> String {
        match self.function {
            Some(function) => text::print_function(self.module, function),
            None => text::print(self.module),
        }
    }
}
