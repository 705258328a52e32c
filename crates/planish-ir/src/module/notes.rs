//! What travels with an instruction without being part of the computation: decorations, its name,
//! and its place in the source. None of it stands in a function's body, so no pass can trip on it.

use std::hash::{Hash, Hasher};

use bitflags::bitflags;
use hashbrown::HashTable;
use planish_spec::binary::decode_string;
use planish_spec::{BuiltIn, Decoration};
use rustc_hash::FxHasher;

use crate::{Code, Decorations, Inst, Note, Op, Origin, Value};

/// Where an instruction came from.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Source {
    /// `Name`
    pub name: Note,
    /// `Line`
    pub line: Note,
    /// `DebugLine`
    pub debug_line: Note,
    /// `DebugScope`
    pub scope: Note,
    /// A function's `DebugFunctionDefinition`, less its second operand.
    pub describes: Note,
}

bitflags! {
    /// What a set of decorations means to the optimiser, those of a struct's members included.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct Marks: u16 {
        const RELAXED = 1;
        const NON_UNIFORM = 1 << 1;
        /// `NoContraction`, or a float mode of the instruction's own.
        const PRECISE = 1 << 2;
        /// Overflow is undefined behaviour.
        const NO_WRAP = 1 << 3;
        /// Memory whose every access must stay: `Volatile`, `Coherent`, or a built-in that changes.
        const VOLATILE = 1 << 4;
        const INVARIANT = 1 << 5;
        /// Any decoration not named above.
        const OTHER = 1 << 6;
    }
}

#[derive(Clone, Debug)]
struct Set {
    notes: std::ops::Range<u32>,
    marks: Marks,
}

#[derive(Clone, Debug)]
pub struct Notes {
    code: Code,
    sets: Vec<Set>,
    set_index: HashTable<(u64, Decorations)>,
    sources: Vec<Source>,
}

impl Default for Notes {
    fn default() -> Notes {
        let mut code = Code::default();
        code.push(Inst::untyped(Op::Nop), &[], &[]);
        let sets = vec![Set { notes: 0..0, marks: Marks::empty() }];
        let mut notes = Notes { code, sets, set_index: HashTable::new(), sources: vec![Source::default()] };
        for (decoration, set) in
            [(Decoration::RelaxedPrecision, Decorations::RELAXED), (Decoration::NonUniform, Decorations::NON_UNIFORM)]
        {
            let added = notes.decorations(|notes| {
                notes.add(Op::Decorate, &[], &[decoration]);
            });
            debug_assert_eq!(added, set);
        }
        notes
    }
}

impl Notes {
    pub fn add(&mut self, op: Op, values: &[Value], literals: &[u32]) -> Note {
        Note(self.code.push(Inst::untyped(op), values, literals).index() as u32)
    }

    /// A note's opcode, values and literals.
    #[inline]
    pub fn get(&self, note: Note) -> (Op, &[Value], &[u32]) {
        let at = Value::local(note.0 as usize);
        (self.code[at].op, self.code.values(at), self.code.literals(at))
    }

    pub fn is_declaration(&self, note: Note) -> bool {
        matches!(self.get(note).0, Op::DebugDeclare | Op::ClDebugDeclare)
    }

    /// Makes a set of what `fill` adds: `Decorate`, `MemberDecorate`, their `Id` and `String` forms,
    /// and `MemberName`.
    pub fn decorations(&mut self, fill: impl FnOnce(&mut Notes)) -> Decorations {
        let first = self.code.end();
        fill(self);
        let notes = first.index() as u32..self.code.len() as u32;
        if notes.is_empty() {
            return Decorations::NONE;
        }
        let contents = || notes.clone().map(|note| self.get(Note(note)));
        let mut hasher = FxHasher::default();
        contents().for_each(|note| note.hash(&mut hasher));
        let hash = hasher.finish();
        let same = |&(_, set): &(u64, Decorations)| self.members(set).map(|note| self.get(note)).eq(contents());
        if let Some(&(_, set)) = self.set_index.find(hash, same) {
            self.code.truncate(first);
            return set;
        }
        let marks = contents().map(|(op, _, literals)| marks_of(op, literals)).collect();
        let set = Decorations(self.sets.len() as u32);
        self.sets.push(Set { notes, marks });
        self.set_index.insert_unique(hash, (hash, set), |&(hash, _)| hash);
        set
    }

    /// The set of those members of `set` whose opcode and literals pass the test.
    pub fn filtered(&mut self, set: Decorations, keep: impl Fn(Op, &[u32]) -> bool) -> Decorations {
        self.decorations(|notes| notes.add_from(set, keep))
    }

    /// Adds again those members of `set` whose opcode and literals pass the test.
    pub fn add_from(&mut self, set: Decorations, keep: impl Fn(Op, &[u32]) -> bool) {
        for note in self.members(set) {
            let (op, values, literals) = self.get(note);
            if keep(op, literals) {
                let (values, literals) = (values.to_vec(), literals.to_vec());
                self.add(op, &values, &literals);
            }
        }
    }

    /// What a value that stands in for one with these `decorations` may take over: its precision.
    pub fn precision_of(&self, decorations: Decorations) -> Decorations {
        if self.marks(decorations).contains(Marks::RELAXED) { Decorations::RELAXED } else { Decorations::NONE }
    }

    #[inline]
    pub fn members(&self, set: Decorations) -> impl Iterator<Item = Note> + use<> {
        self.sets[set.0 as usize].notes.clone().map(Note)
    }

    #[inline]
    pub fn marks(&self, set: Decorations) -> Marks {
        self.sets[set.0 as usize].marks
    }

    /// The marks of every set together.
    pub fn all_marks(&self) -> Marks {
        self.sets.iter().map(|set| set.marks).collect()
    }

    /// The literal operands of `decoration`, if the set has it for the object as a whole.
    pub fn find(&self, set: Decorations, decoration: u32) -> Option<&[u32]> {
        self.members(set).find_map(|note| match self.get(note) {
            (Op::Decorate, _, [kind, operands @ ..]) if *kind == decoration => Some(operands),
            _ => None,
        })
    }

    /// Each member for which the set has `decoration`, with the literal operands of that.
    pub fn on_members(&self, set: Decorations, decoration: u32) -> impl Iterator<Item = (u32, &[u32])> {
        self.members(set).filter_map(move |note| match self.get(note) {
            (Op::MemberDecorate, _, [member, kind, operands @ ..]) if *kind == decoration => Some((*member, operands)),
            _ => None,
        })
    }

    pub fn origin(&mut self, source: Source) -> Origin {
        if source == Source::default() {
            return Origin::NONE;
        }
        self.sources.push(source);
        Origin(self.sources.len() as u32 - 1)
    }

    #[inline]
    pub fn source(&self, origin: Origin) -> Source {
        self.sources[origin.0 as usize]
    }

    /// The same place in the source, for an instruction that is not the thing that was named there.
    #[inline]
    pub fn location_of(&mut self, origin: Origin) -> Origin {
        let source = self.source(origin);
        let location = Source { name: Note::NONE, describes: Note::NONE, ..source };
        if location == source { origin } else { self.origin(location) }
    }

    /// What to call an instruction in a message: its name in quotes, or else `unnamed`.
    pub fn describe(&self, origin: Origin, unnamed: &str) -> String {
        let name = self.source(origin).name.some().map(|name| decode_string(self.get(name).2));
        name.filter(|name| !name.is_empty()).map_or(unnamed.to_owned(), |name| format!("`{}`", name.escape_debug()))
    }

    /// The name alone, for a value that stands in for a variable.
    pub fn name_of(&mut self, origin: Origin) -> Origin {
        self.origin(Source { name: self.source(origin).name, ..Source::default() })
    }
}

fn marks_of(op: Op, literals: &[u32]) -> Marks {
    let decoration = match (op, literals) {
        (Op::MemberName, _) => return Marks::empty(),
        (Op::MemberDecorate | Op::MemberDecorateString | Op::MemberDecorateIdEXT, [_, rest @ ..]) => rest,
        _ => literals,
    };
    match *decoration {
        [Decoration::RelaxedPrecision] => Marks::RELAXED,
        [Decoration::NonUniform] => Marks::NON_UNIFORM,
        [Decoration::NoContraction] | [Decoration::FPFastMathMode, _] => Marks::PRECISE,
        [Decoration::FPRoundingMode, _] => Marks::PRECISE | Marks::OTHER,
        [Decoration::NoSignedWrap | Decoration::NoUnsignedWrap] => Marks::NO_WRAP,
        [Decoration::Volatile | Decoration::Coherent] => Marks::VOLATILE,
        [Decoration::BuiltIn, BuiltIn::HelperInvocation | BuiltIn::RayTmaxKHR] => Marks::VOLATILE,
        [Decoration::Invariant] => Marks::INVARIANT,
        _ => Marks::OTHER,
    }
}
