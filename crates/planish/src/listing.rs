//! The text of a module, as it is read and from stage to stage.

use planish_ir::text::LastingPrinter;
use planish_ir::{Code, FunctionId, Inst, Module, Op, PerFunction, PrimaryMap};

use crate::{Error, Stage, ir};

/// A module's IR as text, unoptimised, with the effects that are inferred for each function.
///
/// # Errors
/// [`Error::Malformed`] as for [`optimize`](crate::optimize), and [`Error::Unsupported`] where that would give a notice.
///
/// ```
/// # let words = planish::words_from_bytes(include_bytes!("../examples/scale.spv"))?;
/// assert!(planish::print(&words)?.contains("fn @main()"));
/// # Ok::<(), planish::Error>(())
/// ```
pub fn print(words: &[u32]) -> Result<String, Error> {
    let mut module = ir::read(words)?;
    planish_opt::infer_effects(&mut module);
    Ok(planish_ir::text::print(&module))
}

/// The IR of a module as text, kept up to date as it is optimised. Globals keep their names from one
/// pass to the next, and an update costs what the stage worked on rather than the whole module.
///
/// ```
/// # fn main() -> Result<(), Box<dyn std::error::Error>> {
/// # let words = planish::words_from_bytes(include_bytes!("../examples/scale.spv"))?;
/// let mut listing = planish::Listing::default();
/// let mut changes = Vec::new();
/// planish::optimize_observed(&words, &Default::default(), &mut |stage| {
///     changes.extend(listing.update(stage).into_iter().map(|part| (stage.name(), part.name)));
/// })?;
/// assert!(changes.contains(&("promote", "@main".to_owned())));
/// # Ok(())
/// # }
/// ```
#[derive(Default)]
pub struct Listing {
    printer: LastingPrinter,
    declarations: String,
    functions: PrimaryMap<FunctionId, Function>,
    /// The functions that something outside the module's code can call.
    roots: Vec<FunctionId>,
    instructions: usize,
    /// How many globals the module had at the last stage.
    globals: usize,
}

/// A function, or all of a module that stands outside its functions.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Part {
    /// A function's name in the IR, such as `@main`, or [`Part::DECLARATIONS`].
    pub name: String,
    /// `None` for a function that is no longer called.
    pub text: Option<String>,
}

impl Part {
    /// The name of the part that is not a function.
    pub const DECLARATIONS: &str = "declarations";
}

#[derive(Clone, Default)]
struct Function {
    name: String,
    /// `None` unless a root calls it, directly or not.
    text: Option<String>,
    callees: Vec<FunctionId>,
    instructions: usize,
    /// What `text` was printed from. Most passes change nothing, and comparing is far cheaper than printing.
    printed: Option<(Inst, planish_ir::Function)>,
}

impl Function {
    fn is_up_to_date(&self, module: &Module, index: FunctionId) -> bool {
        let now = &module.functions[index];
        self.printed.as_ref().is_some_and(|(header, was)| {
            attributes(header) == attributes(&module.globals[now.id])
                && was.control == now.control
                && is_same(&was.body, &now.body)
        })
    }
}

/// All of an instruction but its operands.
fn attributes(inst: &Inst) -> impl Eq + use<> {
    (inst.op, inst.ty, inst.decorations, inst.origin)
}

fn is_same(a: &Code, b: &Code) -> bool {
    let agree = |at| {
        attributes(&a[at]) == attributes(&b[at])
            && a.values(at).iter().eq(b.values(at))
            && a.literals(at).iter().eq(b.literals(at))
    };
    a.len() == b.len() && a.debug_records == b.debug_records && a.iter().all(agree)
}

impl Listing {
    /// Takes in the next stage, and returns the parts that may have changed. It must be given every stage.
    pub fn update(&mut self, stage: Stage<'_>) -> Vec<Part> {
        let module = stage.module;
        // A pass that takes back an attempt also takes back the globals that it added.
        let lost_globals = module.globals.len() < std::mem::replace(&mut self.globals, module.globals.len());
        if stage.pass().is_none() || lost_globals {
            return self.reset(module);
        }
        let worked_on = stage.function.map_or_else(|| module.functions.keys().collect(), |index| vec![index]);
        let mut calls_changed = false;
        for &index in &worked_on {
            let callees = callees(module, index);
            calls_changed |= callees != self.functions[index].callees;
            self.functions[index].callees = callees;
        }
        let mut parts = if calls_changed { self.follow_calls(module) } else { Vec::new() };
        for index in worked_on {
            if self.functions[index].text.is_some() {
                parts.extend(self.refresh(module, index, true));
            }
        }
        parts
    }

    /// The number of IR instructions in the functions that are still called.
    pub fn instructions(&self) -> usize {
        self.instructions
    }

    /// The name of the one function that a stage worked on, unless that was the whole module.
    pub fn subject(&self, stage: Stage<'_>) -> Option<&str> {
        Some(&self.functions.get(stage.function?)?.name)
    }

    /// The module's directives and globals, with those that passes have added.
    pub fn declarations(&self) -> String {
        self.declarations.clone() + self.printer.added_declarations()
    }

    /// Anything but a pass may have changed the globals, or the order of the functions.
    fn reset(&mut self, module: &Module) -> Vec<Part> {
        let printer = LastingPrinter::of(module);
        let function = |index: FunctionId| {
            let name = printer.function_name(module, index).to_owned();
            Function { name, callees: callees(module, index), ..Function::default() }
        };
        let functions = module.functions.keys().map(function).collect();
        let is_root = module.external_functions();
        let roots = module.functions.keys().filter(|&index| is_root[index]).collect();
        let declarations = printer.declarations(module);
        let new = Listing { printer, declarations, functions, roots, instructions: 0, globals: self.globals };
        let old = std::mem::replace(self, new);

        let mut parts = vec![Part { name: Part::DECLARATIONS.into(), text: Some(self.declarations.clone()) }];
        parts.extend(self.follow_calls(module));
        let listed: std::collections::HashSet<&String> = parts.iter().map(|part| &part.name).collect();
        let gone = Vec::from(old.functions)
            .into_iter()
            .filter(|function| function.text.is_some() && !listed.contains(&function.name));
        let gone: Vec<Part> = gone.map(|function| Part { name: function.name, text: None }).collect();
        parts.extend(gone);
        parts
    }

    /// Lists the functions that have come to be called, and drops those that no longer are.
    fn follow_calls(&mut self, module: &Module) -> Vec<Part> {
        let mut is_called = PerFunction::<bool>::new();
        let mut pending = self.roots.clone();
        while let Some(index) = pending.pop() {
            if !is_called[index] {
                is_called[index] = true;
                pending.extend(&self.functions[index].callees);
            }
        }
        let mut parts = Vec::new();
        for index in module.functions.keys() {
            if is_called[index] != self.functions[index].text.is_some() {
                parts.extend(self.refresh(module, index, is_called[index]));
            }
        }
        parts
    }

    fn refresh(&mut self, module: &Module, index: FunctionId, is_called: bool) -> Option<Part> {
        let function = &mut self.functions[index];
        if is_called && function.is_up_to_date(module, index) {
            return None;
        }
        self.instructions -= function.instructions;
        let mut text = None;
        function.printed = None;
        function.instructions = 0;
        if is_called {
            let now = &module.functions[index];
            function.printed = Some((module.globals[now.id], now.clone()));
            function.instructions = now.body.len();
            text = Some(self.printer.function(module, index));
        }
        self.instructions += function.instructions;
        if text == function.text {
            return None;
        }
        function.text.clone_from(&text);
        Some(Part { name: function.name.clone(), text })
    }
}

fn callees(module: &Module, index: FunctionId) -> Vec<FunctionId> {
    let body = &module.functions[index].body;
    let calls = body.iter().filter(|&at| body[at].op == Op::FunctionCall);
    let mut callees: Vec<FunctionId> =
        calls.filter_map(|call| module.globals.as_function(body.values(call)[0])).collect();
    callees.sort_unstable();
    callees.dedup();
    callees
}
