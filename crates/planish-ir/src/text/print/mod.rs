//! From a module to text. A body that breaks the IR's rules is printed too, so that it can be debugged.

mod body;
mod lasting;
mod names;
mod operands;

use bitflags::Flags;
use planish_spec::binary::string_bytes;

use super::scalars::NumberType;
use super::{note_signature, stem};
use crate::{Code, Effects, Function, FunctionId, Globals, Inst, Module, Note, Op, Summary, Type, Value};
pub use lasting::LastingPrinter;
use names::{GlobalNames, notes_of};

/// The whole module. It leaves out the plain types and constants that nothing refers to, and the
/// source lines of those that it writes in place.
pub fn print(module: &Module) -> String {
    let printer = Printer { globals: &module.globals, names: &GlobalNames::new(module) };
    let mut sections = printer.preamble(module);
    sections.extend(module.functions.values().map(|function| printer.function(function)));
    sections.join("\n")
}

/// One function, as [`print()`] shows it. It takes time in proportion to the whole module.
pub fn print_function(module: &Module, index: FunctionId) -> String {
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
        let declarations: String = self.names.declared.iter().map(|(at, name)| self.declaration(*at, name)).collect();
        [header, declarations].into_iter().filter(|section| !section.is_empty()).collect()
    }

    fn function(&self, function: &Function) -> String {
        body::print(self, function, self.globals.summary(function.id))
    }

    fn directive(&self, code: &Code, at: Value) -> String {
        format!("{}\n", self.operation(code[at].op, &self.global_ids(code.values(at)), code.literals(at)))
    }

    fn declaration(&self, at: Value, name: &str) -> String {
        let (inst, literals) = (&self.globals[at], self.globals.literals(at));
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
        if let (Op::Foreign, &[number, effects_word, like]) = (op, literals) {
            let like = if like == Op::Nop.0.into() { String::new() } else { format!(" like({})", Op(like as u16)) };
            return format!("{op} {number}{like}{}{}", effects(Effects::from_word(effects_word)), prefixed(" ", ids));
        }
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

fn prefixed(separator: &str, items: &[impl AsRef<str>]) -> String {
    items.iter().flat_map(|item| [separator, item.as_ref()]).collect()
}

fn summary(summary: &Summary) -> String {
    format!("[summary{}{}]", effects(summary.effects), flag_sets("params", &summary.params))
}

fn effects(Effects { hazards, reads, writes }: Effects) -> String {
    [flag_sets("hazards", &[hazards]), flag_sets("reads", &[reads]), flag_sets("writes", &[writes])].concat()
}

/// ` part(a|b, none)`, or nothing if every set is empty.
fn flag_sets<F: Flags>(part: &str, sets: &[F]) -> String {
    if sets.iter().all(F::is_empty) {
        return String::new();
    }
    let spell = |set: &F| {
        let names: Vec<String> = set.iter_names().map(|(name, _)| name.to_lowercase()).collect();
        if names.is_empty() { "none".into() } else { names.join("|") }
    };
    format!(" {part}({})", sets.iter().map(spell).collect::<Vec<String>>().join(", "))
}
