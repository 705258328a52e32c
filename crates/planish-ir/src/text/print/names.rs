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
        const MAX_LENGTH: usize = 48;
        let name = notes.source(inst.origin).name.some().map_or(&[][..], |name| notes.get(name).2);
        // glslang appends a function's signature to its name.
        let characters = string_bytes(name).map(char::from).take_while(|&character| character != '(').take(MAX_LENGTH);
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
    /// The globals that need a declaration, functions apart, with their identifiers.
    pub declared: Vec<(Value, String)>,
}

impl GlobalNames {
    pub fn new(module: &Module) -> GlobalNames {
        GlobalNames::of(module, &printed_globals(module))
    }

    /// Names the functions, and the globals that are to be `printed`.
    pub fn of(module: &Module, printed: &[bool]) -> GlobalNames {
        let globals = &module.globals;
        let Duplicates { is_repeat, is_repeated } = Duplicates::among(globals, printed);
        // The parser adds a global where it first meets its contents. So one that is declared goes by its name if
        // it is used before that, by a directive, a note or another global.
        let mut is_forward = vec![false; globals.len()];
        let mut is_mentioned = vec![false; globals.len()];
        for at in module.directives.iter() {
            mark(&mut is_mentioned, module.directives.values(at));
        }
        let (spellings, sizes) = (vec![String::new(); globals.len()], vec![1; globals.len()]);
        let mut names = GlobalNames { spellings, sizes, ..GlobalNames::default() };
        for at in globals.iter().filter(|&at| printed[at.index()] && globals[at].op != Op::Function) {
            for later in parts(globals, at).filter(|&part| part >= at) {
                mark(&mut is_forward, &[at, later]);
            }
            let is_first = !is_repeat[at.index()] && !is_forward[at.index()];
            if is_first && !is_repeated[at.index()] && names.write_in_place(globals, at) {
                continue;
            }
            names.declare(globals, at);
            for note in notes_of(&globals.notes, &globals[at]) {
                mark(&mut is_mentioned, globals.notes.get(note).1);
            }
            if is_first && !is_mentioned[at.index()] {
                names.refer_by_value(globals, at);
            }
        }
        for function in module.functions.values() {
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
            if !self.write_in_place(globals, at) {
                self.declare(globals, at);
            }
        }
    }

    /// Spells a global by its contents, if it needs no declaration. Says whether it did.
    fn write_in_place(&mut self, globals: &Globals, at: Value) -> bool {
        let mut size = 1;
        // The type of a scalar constant is not written apart from it.
        if !is_scalar_constant(&globals[at]) {
            size += parts(globals, at).filter_map(|part| self.sizes.get(part.index())).sum::<usize>();
        }
        if !is_plain(globals, at) || size > MAX_INLINE_PARTS {
            return false;
        }
        let Some(contents) = self.contents(globals, at) else { return false };
        self.spellings[at.index()] = contents;
        self.sizes[at.index()] = size;
        true
    }

    fn declare(&mut self, globals: &Globals, at: Value) {
        let name = format!("@{}", self.namer.identifier(&globals.notes, &globals[at]));
        self.spellings[at.index()] = name.clone();
        self.declared.push((at, name));
    }

    /// Spells the uses of a declared scalar constant by its value. All equal constants are one, so the name of
    /// one says nothing about most of its uses.
    fn refer_by_value(&mut self, globals: &Globals, at: Value) {
        if is_scalar_constant(&globals[at])
            && globals[at].decorations == Decorations::NONE
            && let Some(value) = self.contents(globals, at)
        {
            self.spellings[at.index()] = value;
        }
    }

    pub fn get(&self, global: Value) -> &str {
        self.spellings.get(global.index()).filter(|_| !global.is_local()).map_or("@?", String::as_str)
    }

    fn contents(&self, globals: &Globals, at: Value) -> Option<String> {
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

fn is_scalar_constant(inst: &Inst) -> bool {
    matches!(inst.op, Op::Constant | Op::ConstantTrue | Op::ConstantFalse)
}

/// Sets the flags of some globals. In a broken module, they may not exist.
fn mark(flags: &mut [bool], globals: &[Value]) {
    for global in globals {
        if let Some(flag) = flags.get_mut(global.index()) {
            *flag = true;
        }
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
    for code in module.functions.values().map(|function| &function.body).chain([&module.directives]) {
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
            push_references(globals.code(), at.position(), &mut pending);
        }
    }
    printed
}

/// The printed, undecorated globals that have the same contents as another. Types are nominal, so two with the
/// same contents must be told apart by name.
struct Duplicates {
    /// For each global, whether an earlier one has its contents, and whether a later one does.
    is_repeat: Vec<bool>,
    is_repeated: Vec<bool>,
}

impl Duplicates {
    fn among(globals: &Globals, printed: &[bool]) -> Duplicates {
        let (mut is_repeat, mut is_repeated) = (vec![false; globals.len()], vec![false; globals.len()]);
        let mut seen = FxHashMap::default();
        for at in globals.iter().filter(|&at| printed[at.index()] && globals[at].decorations == Decorations::NONE) {
            let contents = (globals[at].op, globals[at].ty, globals.values(at), globals.literals(at));
            if let Some(earlier) = seen.insert(contents, at) {
                is_repeated[earlier.index()] = true;
                is_repeat[at.index()] = true;
            }
        }
        Duplicates { is_repeat, is_repeated }
    }
}
