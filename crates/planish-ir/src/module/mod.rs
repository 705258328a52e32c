//! Modules, their globals and functions, and what those say about an instruction.

mod constants;
pub mod effects;
pub mod features;
pub mod globals;
mod inlined_at;
pub mod memory;
pub mod notes;
pub mod types;
pub mod view;

use cranelift_entity::PrimaryMap;
use planish_spec::Decoration;

use crate::{Class, Code, FunctionId, Globals, Op, PerFunction, Value, View};

pub type Functions = PrimaryMap<FunctionId, Function>;

#[derive(Clone, Debug)]
pub struct Module {
    /// The header's word that names the tool which made the module.
    pub generator: u32,
    /// The module-level instructions that have no result, in their order: capabilities, extensions,
    /// the memory model, entry points, execution modes and source information. Their values are globals.
    pub directives: Code,
    pub globals: Globals,
    pub functions: Functions,
}

#[derive(Clone, Debug)]
pub struct Function {
    /// The global that names this function, and carries its return type, decorations and origin.
    pub id: Value,
    /// A `FunctionControl` mask.
    pub control: u32,
    /// Its parameters, then its code. An imported function has only the former.
    pub body: Code,
}

impl Function {
    pub fn is_defined(&self) -> bool {
        self.body.insts().last().is_some_and(|inst| inst.op != Op::Param)
    }

    pub fn params(&self) -> impl DoubleEndedIterator<Item = Value> + ExactSizeIterator + Clone + use<> {
        self.body.function_params()
    }
}

impl Module {
    pub fn view(&self, function: FunctionId) -> View<'_> {
        View::new(&self.globals, &self.functions[function].body)
    }

    pub fn has_capability(&self, capability: u32) -> bool {
        let directives = &self.directives;
        directives.iter().any(|at| directives[at].op == Op::Capability && directives.literals(at) == [capability])
    }

    /// Brings what is known of types and memory up to date, after a change to capabilities, variables
    /// or their decorations. The cost is linear in the globals.
    pub fn refresh(&mut self) {
        self.globals.refresh(&self.directives);
    }

    /// Rewrites the variables that each entry point lists: `edit` adds to the new list what stands for each.
    pub fn edit_interfaces(&mut self, mut edit: impl FnMut(Value, &mut Vec<Value>)) {
        for at in self.directives.iter() {
            if let (Op::EntryPoint, [function, interface @ ..]) = (self.directives[at].op, self.directives.values(at)) {
                let mut listed = vec![*function];
                interface.iter().for_each(|&variable| edit(variable, &mut listed));
                self.directives.set_values(at, &listed);
            }
        }
    }

    /// Each entry point's function.
    pub fn entry_points(&self) -> impl Iterator<Item = FunctionId> {
        let entries = self.directives.iter().filter(|&at| self.directives[at].op == Op::EntryPoint);
        entries.filter_map(|at| self.globals.as_function(self.directives.values(at)[0]))
    }

    /// For each function, whether something outside the module's code can call or name it.
    pub fn external_functions(&self) -> PerFunction<bool> {
        let globals = &self.globals;
        let mut external = PerFunction::with_capacity(self.functions.len());
        for (index, function) in &self.functions {
            external[index] = globals.decoration(function.id, Decoration::LinkageAttributes).is_some();
        }
        for code in [&self.directives, globals.code()] {
            // Types and plain constants, which are most of them, name no function.
            for at in code.select(|_, inst| (inst.value_count() > 0) & (Class::of(inst.op) != Class::Type)) {
                let inst = &code[at];
                for index in code.values_of(inst).iter().filter_map(|&value| globals.as_function(value)) {
                    external[index] |= !inst.op.is_debug_info();
                }
            }
        }
        external
    }
}
