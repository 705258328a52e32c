//! Printing the functions of a module again and again while passes change them.

use super::names::GlobalNames;
use super::{Printer, body};
use crate::{FunctionId, Module};

/// Prints a function in time that follows its own size, and calls each global the same throughout.
/// Between its calls the module may gain globals, but those that it has must not change.
#[derive(Default)]
pub struct LastingPrinter {
    names: GlobalNames,
    added: String,
}

impl LastingPrinter {
    pub fn of(module: &Module) -> LastingPrinter {
        LastingPrinter { names: GlobalNames::of(module, &vec![true; module.globals.len()]), added: String::new() }
    }

    /// All that stands before the functions.
    pub fn declarations(&self, module: &Module) -> String {
        self.printer(module).preamble(module).join("\n")
    }

    /// The declarations of the globals that the module has gained.
    pub fn added_declarations(&self) -> &str {
        &self.added
    }

    pub fn function_name(&self, module: &Module, index: FunctionId) -> &str {
        self.names.get(module.functions[index].id)
    }

    /// It leaves out the summary, which is worked out between passes and is no change of theirs.
    pub fn function(&mut self, module: &Module, index: FunctionId) -> String {
        let first_new = self.names.declared.len();
        self.names.add_new(&module.globals);
        let printer = self.printer(module);
        let added: String =
            self.names.declared[first_new..].iter().map(|(at, name)| printer.declaration(*at, name)).collect();
        let text = body::print(&printer, &module.functions[index], None);
        self.added += &added;
        text
    }

    fn printer<'a>(&'a self, module: &'a Module) -> Printer<'a> {
        Printer { globals: &module.globals, names: &self.names }
    }
}
