//! From a module to text. A body that breaks the IR's rules is printed too, so that it can be debugged.

mod body;
mod lasting;
mod names;
mod operands;

use bitflags::Flags;
use planish_spec::binary::string_bytes;

use super::scalars::NumberType;
use super::{note_signature, stem};
use crate::{Code, Function, Globals, Inst, Module, Note, Op, Summary, Type, Value};
pub use lasting::LastingPrinter;
use names::{GlobalNames, notes_of};

/// The whole module. It leaves out the plain types and constants that nothing refers to, and the
/// source lines of those that it writes in place.
pub fn print(module: &Module) -> String {
    let printer = Printer { globals: &module.globals, names: &GlobalNames::new(module) };
    let mut sections = printer.preamble(module);
    sections.extend(module.functions.iter().map(|function| printer.function(function)));
    sections.join("\n")
}

/// The function with this index, as [`print()`] shows it. It takes time in proportion to the whole module.
pub fn print_function(module: &Module, index: usize) -> String {
    Printer { globals: &module.globals, names: &GlobalNames::new(module) }.function(&module.functions[index])
}

struct Printer<'a> {
    globals: &'a Globals,
    names: &'a GlobalNames,
}

impl Printer<'_> {
    /// The directives, and the declarations if there are any.
    fn preamble(&self, module: &Module) -> Vec<String> {
        let mut header = format!("version {}\n", module.globals.features.version);
        if module.generator != 0 {
            header += &format!("generator {:#x}\n", module.generator);
        }
        header.extend(module.directives.iter().map(|at| self.directive(&module.directives, at)));
        let declarations: String = self.names.declared.iter().map(|&at| self.declaration(at)).collect();
        [header, declarations].into_iter().filter(|section| !section.is_empty()).collect()
    }

    fn function(&self, function: &Function) -> String {
        body::print(self, function, self.globals.summary(function.id))
    }

    fn directive(&self, code: &Code, at: Value) -> String {
        format!("{}\n", self.operation(code[at].op, &self.global_ids(code.values(at)), code.literals(at)))
    }

    fn declaration(&self, at: Value) -> String {
        let (inst, name, literals) = (&self.globals[at], self.names.get(at), self.globals.literals(at));
        let number = NumberType::of(self.globals.shape(inst.ty)).and_then(|ty| ty.spell(literals));
        let operation = match number.filter(|_| matches!(inst.op, Op::Constant | Op::SpecConstant)) {
            Some(number) => format!("{} {number}", inst.op),
            None => self.operation(inst.op, &self.global_ids(self.globals.values(at)), literals),
        };
        let notes = self.notes(inst, name);
        // A block's layout does not fit on a line.
        let separator = if notes.len() > 4 { "\n    " } else { " " };
        format!("{} = {operation}{}\n", self.typed(name, inst.ty), prefixed(separator, &notes))
    }

    fn global_ids(&self, values: &[Value]) -> Vec<&str> {
        values.iter().map(|&value| self.names.get(value)).collect()
    }

    fn operation(&self, op: Op, ids: &[&str], literals: &[u32]) -> String {
        format!("{op}{}", operands::spell(op.info().map_or(&[], |info| info.operands), ids, literals))
    }

    fn typed(&self, name: &str, ty: Type) -> String {
        if ty == Type::NONE { name.into() } else { format!("{name}: {}", self.names.get(ty.0)) }
    }

    /// The notes of an instruction that is called `name`, with its sigil, or else nothing.
    fn notes(&self, inst: &Inst, name: &str) -> Vec<String> {
        notes_of(&self.globals.notes, inst).filter_map(|note| self.note(note, name)).collect()
    }

    fn note(&self, note: Note, name: &str) -> Option<String> {
        let (op, values, literals) = self.globals.notes.get(note);
        if op == Op::Name && name.get(1..).and_then(stem).is_some_and(|stem| stem.bytes().eq(string_bytes(literals))) {
            return name.starts_with('%').then(|| "[named]".into());
        }
        let operands = operands::spell(note_signature(op), &self.global_ids(values), literals);
        Some(match op {
            Op::Decorate => format!("[{}]", operands.trim_start()),
            Op::MemberDecorate => format!("[member{operands}]"),
            _ => format!("[{op}{operands}]"),
        })
    }
}

fn prefixed(separator: &str, items: &[String]) -> String {
    items.iter().flat_map(|item| [separator, item]).collect()
}

fn summary(summary: &Summary) -> String {
    fn names(flags: &impl Flags) -> String {
        let names: Vec<String> = flags.iter_names().map(|(name, _)| name.to_lowercase()).collect();
        if names.is_empty() { "none".into() } else { names.join("|") }
    }
    let effects = &summary.effects;
    let parts = [
        ("hazards", vec![names(&effects.hazards)]),
        ("reads", vec![names(&effects.reads)]),
        ("writes", vec![names(&effects.writes)]),
        ("params", summary.params.iter().map(names).collect()),
    ];
    let told = parts.iter().filter(|(_, sets)| sets.iter().any(|set| set != "none"));
    format!("[summary{}]", told.map(|(part, sets)| format!(" {part}({})", sets.join(", "))).collect::<String>())
}
