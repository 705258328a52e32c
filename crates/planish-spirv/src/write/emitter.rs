//! Hands out ids and encodes instructions.

use planish_ir::{Code, Decorations, Globals, Inst, Note, Op, Origin, Type, Value};
use planish_spec::ExtSet;
use planish_spec::binary::{MAGIC, decode_string, encode_string, first_word};
use planish_spec::grammar::Kind;
use planish_spec::operands::{self, Visitor};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::WriteError;
use crate::section::Section;

pub type Id = u32;
pub type Ids = SmallVec<[Id; 8]>;

pub struct Emitter {
    pub globals: Globals,
    pub strip_debug: bool,
    pub words: Words,
    numbering: Numbering,
    /// The import of each [`ExtSet`].
    imports: [Option<Value>; 3],
    /// For each type, the `Undef` that tells a debugger of a value that is lost. It is not the `Undef` that code uses.
    lost_values: FxHashMap<Type, Value>,
}

/// The sections of the output. The first failure is kept until the end, to spare every caller a check.
pub struct Words {
    sections: [Vec<u32>; Section::COUNT],
    error: Option<WriteError>,
}

struct Numbering {
    /// The id of each global, or 0 while it is unused.
    ids: Vec<Id>,
    /// The globals that have an id, in the order in which they got it.
    used: Vec<Value>,
    visited: usize,
    bound: Id,
}

impl Numbering {
    #[inline]
    fn fresh(&mut self) -> Id {
        self.bound += 1;
        self.bound - 1
    }

    #[inline]
    fn id(&mut self, global: Value) -> Id {
        match self.ids.get(global.index()) {
            Some(&id) if id != 0 => id,
            _ => self.number(global),
        }
    }

    #[inline(never)]
    fn number(&mut self, global: Value) -> Id {
        if global.index() >= self.ids.len() {
            self.ids.resize(global.index() + 1, 0);
        }
        self.ids[global.index()] = self.fresh();
        self.used.push(global);
        self.bound - 1
    }
}

impl Emitter {
    pub fn new(mut globals: Globals, strip_debug: bool) -> Emitter {
        let mut imports = [None; 3];
        for global in globals.iter().rev().filter(|&global| globals[global].op == Op::ExtInstImport) {
            if let Some(set) = ExtSet::from_import(&decode_string(globals.literals(global))) {
                imports[set as usize] = Some(global);
            }
        }
        imports[ExtSet::Glsl as usize].get_or_insert_with(|| {
            globals.intern(Inst::untyped(Op::ExtInstImport), &[], &encode_string("GLSL.std.450"))
        });
        // Writing adds a few globals of its own.
        let count = globals.len() + 16;
        let numbering = Numbering { ids: vec![0; count], used: Vec::with_capacity(count), visited: 0, bound: 1 };
        let mut words = Words { sections: Default::default(), error: None };
        for section in [Section::Names, Section::Annotations, Section::Declarations] {
            words.section(section).reserve(count * 5);
        }
        Emitter { globals, strip_debug, words, numbering, imports, lost_values: FxHashMap::default() }
    }

    #[inline]
    pub fn fresh(&mut self) -> Id {
        self.numbering.fresh()
    }

    /// The id of a global. This marks it as used.
    #[inline]
    pub fn id(&mut self, global: Value) -> Id {
        self.numbering.id(global)
    }

    #[inline]
    pub fn is_used(&self, global: Value) -> bool {
        self.numbering.ids.get(global.index()).is_some_and(|&id| id != 0)
    }

    pub fn lost_value(&mut self, ty: Type) -> Value {
        *self.lost_values.entry(ty).or_insert_with(|| self.globals.declare(Inst::new(Op::Undef, ty), &[], &[]))
    }

    pub fn is_lost_value(&self, global: Value) -> bool {
        self.lost_values.get(&self.globals[global].ty) == Some(&global)
    }

    /// Records an error, which is returned when writing ends.
    pub fn fail(&mut self, error: WriteError) {
        self.words.error.get_or_insert(error);
    }

    /// Gives each used global once.
    pub fn next_unvisited(&mut self) -> Option<Value> {
        let global = *self.numbering.used.get(self.numbering.visited)?;
        self.numbering.visited += 1;
        Some(global)
    }

    /// Marks a global's dependencies as used.
    pub fn use_operands(&mut self, global: Value) {
        let (globals, inst) = (&self.globals, self.globals[global]);
        // Debug information keeps no variable or function alive.
        let is_weak =
            |operand: Value| inst.op.is_debug_info() && matches!(globals[operand].op, Op::Variable | Op::Function);
        if let Some(ty) = inst.ty.0.some() {
            self.numbering.id(ty);
        }
        for &operand in globals.values(global).iter().filter(|&&operand| !is_weak(operand)) {
            self.numbering.id(operand);
        }
        self.import(inst.op);
        for note in self.globals.notes.members(inst.decorations) {
            for &operand in self.globals.notes.get(note).1.iter() {
                self.numbering.id(operand);
            }
        }
    }

    /// The id of the import that an extended instruction needs.
    #[inline]
    pub fn import(&mut self, op: Op) -> Id {
        let Some((set, _)) = op.extended() else { return 0 };
        let import = self.imports[set as usize];
        if import.is_none() {
            self.words.error.get_or_insert(WriteError::NotImported(op));
        }
        import.map_or(0, |import| self.id(import))
    }

    /// Writes an instruction. `head` is its type and its result, or 0 for one that it lacks.
    #[inline]
    pub fn emit(&mut self, section: Section, op: Op, head: [Id; 2], ids: &[Id], literals: &[u32]) {
        let import = self.import(op);
        self.words.encode(section, op, import, head, ids, literals);
    }

    /// Writes an instruction of a body if its ids all come before its literals, as most do, and gives its
    /// result, or 0. `locals` has the id of each local operand.
    #[inline]
    pub fn emit_plain(&mut self, body: &Code, at: Value, locals: &[Id]) -> Option<Id> {
        let (inst, values, literals) = (&body[at], body.values(at), body.literals(at));
        let operands = values.len() + literals.len();
        if !inst.op.is_core() || inst.op.info()?.form.ids_among(operands)? != values.len() {
            return None;
        }
        let head = if inst.ty.0.some().is_some() { 3 } else { 1 };
        let first = first_word(inst.op, head + operands)?;
        let out = self.words.section(Section::Functions);
        let numbering = &mut self.numbering;
        let start = out.len();
        out.extend([first, 0, 0]);
        out.truncate(start + head);
        out.extend(
            values.iter().map(|&value| if value.is_local() { locals[value.index()] } else { numbering.id(value) }),
        );
        for &literal in literals.iter() {
            out.push(literal);
        }
        let Some(ty) = inst.ty.0.some() else { return Some(0) };
        let (ty, result) = (numbering.id(ty), numbering.fresh());
        out[start + 1..start + 3].copy_from_slice(&[ty, result]);
        self.annotate(inst, result);
        Some(result)
    }

    /// Writes a note, with `subject`, if it has one, among its ids at `position`.
    pub fn emit_note(&mut self, section: Section, note: Note, subject: Option<(usize, Id)>) {
        let op = self.globals.notes.get(note).0;
        let head = if op.is_core() { [0, 0] } else { self.void_result() };
        let import = self.import(op);
        let (_, values, literals) = self.globals.notes.get(note);
        let mut ids = Ids::new();
        for &global in values.iter() {
            ids.push(self.numbering.id(global));
        }
        if let Some((position, subject)) = subject {
            ids.insert(position.min(ids.len()), subject);
        }
        self.words.encode(section, op, import, head, &ids, literals);
    }

    fn void_result(&mut self) -> [Id; 2] {
        let void = self.globals.void_type();
        [self.id(void.0), self.fresh()]
    }

    /// Writes the decorations and name of an instruction whose result is `id`.
    #[inline]
    pub fn annotate(&mut self, inst: &Inst, id: Id) {
        if inst.decorations != Decorations::NONE {
            for note in self.globals.notes.members(inst.decorations) {
                self.emit_annotation(note, id);
            }
        }
        if inst.origin != Origin::NONE
            && let Some(name) = self.globals.notes.source(inst.origin).name.some()
        {
            self.emit_annotation(name, id);
        }
    }

    fn emit_annotation(&mut self, note: Note, target: Id) {
        let (op, values, literals) = self.globals.notes.get(note);
        let section = if matches!(op, Op::Name | Op::MemberName) { Section::Names } else { Section::Annotations };
        if section == Section::Names && self.strip_debug {
            return;
        }
        if !values.is_empty() {
            return self.emit_note(section, note, Some((0, target)));
        }
        let first = self.words.first_word(op, op, 2 + literals.len());
        let out = self.words.section(section);
        out.extend([first, target]);
        out.extend_from_slice(literals);
    }

    pub fn finish(self, generator: u32) -> Result<Vec<u32>, WriteError> {
        let header = [MAGIC, self.globals.features.version.0, generator, self.numbering.bound, 0];
        let mut words = Vec::with_capacity(header.len() + self.words.sections.iter().map(Vec::len).sum::<usize>());
        words.extend(header);
        for section in self.words.sections.iter() {
            words.extend_from_slice(section);
        }
        match self.words.error {
            Some(error) => Err(error),
            None => Ok(words),
        }
    }
}

impl Words {
    #[inline]
    pub fn section(&mut self, section: Section) -> &mut Vec<u32> {
        &mut self.sections[section as usize]
    }

    /// Writes a core instruction whose operands are already in order.
    #[inline]
    pub fn raw(&mut self, section: Section, op: Op, operands: &[u32]) {
        let first = self.first_word(op, op, 1 + operands.len());
        let out = self.section(section);
        out.push(first);
        out.extend_from_slice(operands);
    }

    pub fn encode(&mut self, section: Section, op: Op, import: Id, head: [Id; 2], ids: &[Id], literals: &[u32]) {
        let out = &mut self.sections[section as usize];
        let (start, operands) = (out.len(), ids.len() + literals.len());
        // The small sections grow at most once or twice.
        out.reserve(operands + if start == 0 { 32 } else { 5 });
        out.push(0);
        for id in head.into_iter().filter(|&id| id != 0) {
            out.push(id);
        }
        let opcode = op.extended().map_or(op, |(_, number)| {
            out.extend([import, number]);
            Op::ExtInst
        });
        let ids_come_first = || op.info().is_some_and(|info| info.form.ids_among(operands) == Some(ids.len()));
        if literals.is_empty() || ids.is_empty() || ids_come_first() {
            for &id in ids.iter() {
                out.push(id);
            }
            for &literal in literals.iter() {
                out.push(literal);
            }
        } else if op
            .info()
            .is_none_or(|info| operands::walk(info.operands, &mut Merger { ids, literals, out }).is_err())
        {
            self.error.get_or_insert(WriteError::Ungrammatical(op));
        }
        let length = out.len() - start;
        self.sections[section as usize][start] = self.first_word(op, opcode, length);
    }

    /// The first word of an `op`, which is written as `opcode`.
    #[inline]
    fn first_word(&mut self, op: Op, opcode: Op, length: usize) -> u32 {
        first_word(opcode, length).unwrap_or_else(|| {
            self.error.get_or_insert(WriteError::TooLong(op));
            0
        })
    }
}

/// Interleaves ids and literals as the grammar says.
struct Merger<'a> {
    ids: &'a [Id],
    literals: &'a [u32],
    out: &'a mut Vec<u32>,
}

impl Visitor for Merger<'_> {
    fn has_id(&self) -> bool {
        !self.ids.is_empty()
    }

    fn has_literal(&self) -> bool {
        !self.literals.is_empty()
    }

    fn id(&mut self) -> Option<()> {
        self.out.push(*self.ids.split_off_first()?);
        Some(())
    }

    fn literal(&mut self, _: Kind) -> Option<u32> {
        let word = *self.literals.split_off_first()?;
        self.out.push(word);
        Some(word)
    }
}
