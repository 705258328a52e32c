//! Hands out ids and encodes instructions.

use planish_ir::{Decorations, Globals, Inst, Note, Op, Value};
use planish_spec::ExtSet;
use planish_spec::binary::{MAGIC, decode_string, encode_string, first_word};
use planish_spec::grammar::Kind;
use planish_spec::operands::{self, Visitor};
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

    fn number(&mut self, global: Value) -> Id {
        self.ids.resize(self.ids.len().max(global.index() + 1), 0);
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
        let numbering = Numbering { ids: vec![0; globals.len()], used: Vec::new(), visited: 0, bound: 1 };
        Emitter { globals, strip_debug, words: Words { sections: Default::default(), error: None }, numbering, imports }
    }

    #[inline]
    pub fn fresh(&mut self) -> Id {
        self.numbering.fresh()
    }

    /// The id of a global, which from now on is used.
    #[inline]
    pub fn id(&mut self, global: Value) -> Id {
        self.numbering.id(global)
    }

    pub fn is_used(&self, global: Value) -> bool {
        self.numbering.ids.get(global.index()).is_some_and(|&id| id != 0)
    }

    /// Gives each used global once.
    pub fn next_unvisited(&mut self) -> Option<Value> {
        let global = *self.numbering.used.get(self.numbering.visited)?;
        self.numbering.visited += 1;
        Some(global)
    }

    /// Marks the globals that a note refers to as used.
    pub fn use_note(&mut self, note: Note) {
        self.globals.notes.get(note).1.iter().for_each(|&global| _ = self.numbering.id(global));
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

    /// Writes a note, with `subject`, if it has one, among its ids at `position`.
    pub fn emit_note(&mut self, section: Section, note: Note, subject: Option<(usize, Id)>) {
        let op = self.globals.notes.get(note).0;
        let head = if op.is_core() { [0, 0] } else { self.void_result() };
        let import = self.import(op);
        let (_, values, literals) = self.globals.notes.get(note);
        let mut ids: Ids = values.iter().map(|&global| self.numbering.id(global)).collect();
        if let Some((position, subject)) = subject {
            ids.insert(position.min(ids.len()), subject);
        }
        self.words.encode(section, op, import, head, &ids, literals);
    }

    pub fn void_result(&mut self) -> [Id; 2] {
        let void = self.globals.void_type();
        [self.id(void.0), self.fresh()]
    }

    /// Writes the decorations and name of an instruction whose result is `id`.
    #[inline]
    pub fn annotate(&mut self, inst: &Inst, id: Id) {
        if inst.decorations != Decorations::NONE {
            for note in self.globals.notes.members(inst.decorations) {
                match self.globals.notes.get(note).0 {
                    Op::MemberName if self.strip_debug => {}
                    Op::MemberName => self.emit_note(Section::Names, note, Some((0, id))),
                    _ => self.emit_note(Section::Annotations, note, Some((0, id))),
                }
            }
        }
        if let Some(name) = self.globals.notes.source(inst.origin).name.some().filter(|_| !self.strip_debug) {
            self.emit_note(Section::Names, name, Some((0, id)));
        }
    }

    pub fn finish(self, generator: u32) -> Result<Vec<u32>, WriteError> {
        let header = [MAGIC, self.globals.features.version.0, generator, self.numbering.bound, 0];
        let parts: Vec<&[u32]> =
            [&header[..]].into_iter().chain(self.words.sections.iter().map(Vec::as_slice)).collect();
        self.words.error.map_or_else(|| Ok(parts.concat()), Err)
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
        self.encode(section, op, 0, [0, 0], operands, &[]);
    }

    #[inline]
    pub fn encode(&mut self, section: Section, op: Op, import: Id, head: [Id; 2], ids: &[Id], literals: &[u32]) {
        let out = &mut self.sections[section as usize];
        let start = out.len();
        out.push(0);
        out.extend(head.into_iter().filter(|&id| id != 0));
        let opcode = op.extended().map_or(op, |(_, number)| {
            out.extend([import, number]);
            Op::ExtInst
        });
        if literals.is_empty() {
            out.extend_from_slice(ids);
        } else if ids.is_empty() {
            out.extend_from_slice(literals);
        } else if op
            .info()
            .is_none_or(|info| operands::walk(info.operands, &mut Merger { ids, literals, out }).is_err())
        {
            self.error.get_or_insert(WriteError::Ungrammatical(op));
        }
        match first_word(opcode, out.len() - start) {
            Some(word) => out[start] = word,
            None => drop(self.error.get_or_insert(WriteError::TooLong(op))),
        }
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
