//! Chooses how each value is referred to: by an identifier, or by its contents written in place.

use planish_spec::binary::string_bytes;
use rustc_hash::FxHashMap;

use super::operands::spell_literals;
use crate::text::lexer::is_name_character;
use crate::text::scalars::NumberType;
use crate::text::{MAX_INLINE_PARTS, operand_signature, stem};
use crate::{Code, Decorations, Globals, Inst, Module, Note, Notes, Op, Shape, Subject, Type, Value};

/// Hands out distinct identifiers: debug names where it can, and otherwise numbers.
#[derive(Default)]
pub struct Namer {
    numbers: usize,
    uses: FxHashMap<String, usize>,
}

impl Namer {
    pub fn identifier(&mut self, notes: &Notes, inst: &Inst) -> String {
        const LONGEST: usize = 48;
        let name = notes.source(inst.origin).name.some().map_or(&[][..], |name| notes.get(name).2);
        // glslang appends a function's signature to its name.
        let characters = string_bytes(name).map(char::from).take_while(|&character| character != '(').take(LONGEST);
        let name: String =
            characters.map(|character| if is_name_character(character) { character } else { '_' }).collect();
        if stem(&name).is_none() {
            self.numbers += 1;
            return (self.numbers - 1).to_string();
        }
        let uses = self.uses.entry(name.clone()).or_default();
        *uses += 1;
        if *uses == 1 { name } else { format!("{name}.{uses}") }
    }
}

/// How to refer to each global.
#[derive(Default)]
pub struct GlobalNames {
    /// Empty for one that is left out.
    spellings: Vec<String>,
    /// How many types and constants each spelling holds.
    sizes: Vec<usize>,
    namer: Namer,
    /// The globals that need a declaration, functions apart.
    pub declared: Vec<Value>,
}

impl GlobalNames {
    pub fn new(module: &Module) -> GlobalNames {
        GlobalNames::of(module, &printed_globals(module))
    }

    /// Names the functions, and the globals that are to be `printed`.
    pub fn of(module: &Module, printed: &[bool]) -> GlobalNames {
        let globals = &module.globals;
        let mut can_inline = unique_globals(globals, printed);
        let (spellings, sizes) = (vec![String::new(); globals.len()], vec![1; globals.len()]);
        let mut names = GlobalNames { spellings, sizes, ..GlobalNames::default() };
        for at in globals.iter().filter(|&at| printed[at.index()] && globals[at].op != Op::Function) {
            for later in parts(globals, at).filter(|&part| part >= at) {
                can_inline[at.index()] = false;
                can_inline.get_mut(later.index()).into_iter().for_each(|flag| *flag = false);
            }
            names.spell(globals, at, can_inline[at.index()]);
        }
        for function in &module.functions {
            let identifier = names.namer.identifier(&globals.notes, &globals[function.id]);
            names.spellings[function.id.index()] = format!("@{identifier}");
        }
        names
    }

    /// Names the globals that passes have added, which refer only to earlier ones.
    pub fn add_new(&mut self, globals: &Globals) {
        for at in (self.spellings.len()..globals.len()).map(Value::global) {
            self.spellings.push(String::new());
            self.sizes.push(1);
            self.spell(globals, at, true);
        }
    }

    fn spell(&mut self, globals: &Globals, at: Value, can_inline: bool) {
        // The type of a scalar constant is not written apart from it.
        let is_scalar = matches!(globals[at].op, Op::Constant | Op::ConstantTrue | Op::ConstantFalse);
        let inner = parts(globals, at).filter(|_| !is_scalar).filter_map(|part| self.sizes.get(part.index()));
        let size = 1 + inner.sum::<usize>();
        let may_inline = can_inline && is_plain(globals, at) && size <= MAX_INLINE_PARTS;
        match may_inline.then(|| self.in_place(globals, at)).flatten() {
            Some(spelling) => (self.spellings[at.index()], self.sizes[at.index()]) = (spelling, size),
            None => {
                self.spellings[at.index()] = format!("@{}", self.namer.identifier(&globals.notes, &globals[at]));
                self.declared.push(at);
            }
        }
    }

    pub fn get(&self, global: Value) -> &str {
        self.spellings.get(global.index()).filter(|_| !global.is_local()).map_or("@?", String::as_str)
    }

    fn in_place(&self, globals: &Globals, at: Value) -> Option<String> {
        let (inst, values, literals) = (&globals[at], globals.values(at), globals.literals(at));
        let list = || values.iter().map(|&value| self.get(value)).collect::<Vec<&str>>().join(", ");
        let ty = self.get(inst.ty.0);
        let number_type = |ty: Type| NumberType::of(globals.shape(ty));
        Some(match (inst.op, values, literals) {
            (Op::TypeVoid, ..) => "void".into(),
            (Op::TypeBool, ..) => "bool".into(),
            (Op::TypeInt | Op::TypeFloat, ..) => number_type(Type(at))?.name.into(),
            (Op::TypeVector, _, [len]) => format!("vec{len}<{}>", list()),
            (Op::TypeMatrix, _, [len]) => format!("mat{len}<{}>", list()),
            (Op::TypeArray, &[element, len], _) => {
                let len = self.get(len);
                let digits = len.strip_suffix("u32").filter(|digits| digits.bytes().all(|byte| byte.is_ascii_digit()));
                format!("array<{}, {}>", self.get(element), digits.unwrap_or(len))
            }
            (Op::TypeRuntimeArray, ..) => format!("array<{}>", list()),
            (Op::TypeStruct, ..) => format!("struct<{}>", list()),
            (Op::TypePointer, ..) => {
                format!("ptr<{}, {}>", spell_literals(operand_signature(Op::TypePointer, 0), literals), list())
            }
            (Op::ConstantTrue, ..) if ty == "bool" => "true".into(),
            (Op::ConstantFalse, ..) if ty == "bool" => "false".into(),
            (Op::Constant, ..) => number_type(inst.ty).filter(|number| number.name == ty)?.spell(literals)?,
            (Op::ConstantComposite, ..) => format!("{ty}({})", list()),
            (Op::ConstantNull, ..) => format!("null<{ty}>"),
            (Op::Undef, ..) => format!("undef<{ty}>"),
            _ => return None,
        })
    }
}

fn parts(globals: &Globals, at: Value) -> impl Iterator<Item = Value> {
    globals.values(at).iter().copied().chain(globals[at].ty.0.some())
}

/// Whether it is a type or constant that is nothing more than its contents.
fn is_plain(globals: &Globals, at: Value) -> bool {
    let inst = &globals[at];
    (globals.shape(Type(at)) != Shape::None || globals.is_constant(at) || globals.is_undef(at))
        && inst.decorations == Decorations::NONE
        && globals.notes.source(inst.origin).name == Note::NONE
}

/// The notes of an instruction: its decorations, then those of its origin.
pub fn notes_of(notes: &Notes, inst: &Inst) -> impl Iterator<Item = Note> + use<> {
    let source = notes.source(inst.origin);
    let origin = [source.name, source.line, source.debug_line, source.scope, source.describes];
    notes.members(inst.decorations).chain(origin.into_iter().filter_map(Note::some))
}

/// Every global but the plain ones that nothing refers to.
fn printed_globals(module: &Module) -> Vec<bool> {
    let globals = &module.globals;
    let push_references = |code: &Code, at: Value, pending: &mut Vec<Value>| {
        let from_notes = notes_of(&globals.notes, &code[at]).flat_map(|note| globals.notes.get(note).1);
        pending
            .extend(code.values(at).iter().chain(from_notes).chain([&code[at].ty.0]).filter(|value| !value.is_local()));
    };
    let mut pending: Vec<Value> = globals.iter().filter(|&at| !is_plain(globals, at)).collect();
    for code in module.functions.iter().map(|function| &function.body).chain([&module.directives]) {
        code.iter().for_each(|at| push_references(code, at, &mut pending));
        for record in &code.debug_records {
            let (Subject::Value(subject) | Subject::Lost(Type(subject))) = record.subject;
            let operands = [record.about, record.scope].map(|note| globals.notes.get(note).1);
            pending.extend(operands.into_iter().flatten().chain([&subject]).filter(|value| !value.is_local()));
        }
    }
    let mut printed = vec![false; globals.len()];
    while let Some(at) = pending.pop() {
        if printed.get_mut(at.index()).is_some_and(|seen| !std::mem::replace(seen, true)) {
            push_references(globals.code(), at, &mut pending);
        }
    }
    printed
}

/// Whether each global is the only printed, undecorated one with its contents. Types are nominal,
/// so two with the same contents must be told apart by name.
fn unique_globals(globals: &Globals, printed: &[bool]) -> Vec<bool> {
    let mut is_unique = vec![true; globals.len()];
    let mut seen = FxHashMap::default();
    for at in globals.iter().filter(|&at| printed[at.index()] && globals[at].decorations == Decorations::NONE) {
        let contents = (globals[at].op, globals[at].ty, globals.values(at), globals.literals(at));
        if let Some(earlier) = seen.insert(contents, at) {
            (is_unique[earlier.index()], is_unique[at.index()]) = (false, false);
        }
    }
    is_unique
}
