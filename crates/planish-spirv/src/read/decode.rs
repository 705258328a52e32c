//! Decodes one instruction: its ids become values, set apart from its literals.

use planish_ir::{Decorations, Note, Notes, Op, Type, Value};
use planish_spec::ExtSet;
use planish_spec::binary::{decode_string, split_first_word};
use planish_spec::grammar::{self, Info, Kind};
use planish_spec::operands::{self, Mismatch, Visitor};
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::ids::{Annotation, Ids};
use super::{ReadError, Result, malformed, unsupported};
use crate::limits::Growth;

/// An instruction whose framing is known. An extended instruction has its own opcode where it can.
#[derive(Clone, Copy)]
pub struct Raw<'a> {
    pub offset: usize,
    pub end: usize,
    pub op: Op,
    /// These two are 0 where it has none.
    pub type_id: u32,
    pub result: u32,
    pub operands: &'a [u32],
    info: &'static Info,
}

impl<'a> Raw<'a> {
    /// The instruction at `offset`, which the scan has passed. An extended instruction is left as `OpExtInst`.
    #[inline(always)]
    pub fn core(words: &'a [u32], offset: usize) -> Raw<'a> {
        let (op, length) = split_first_word(words[offset]);
        let end = offset + length;
        let info = op.info().unwrap_or(&grammar::instructions()[0]);
        let operands = &words[offset + 1..end];
        let (type_id, operands) = if info.has_type { (operands[0], &operands[1..]) } else { (0, operands) };
        let (result, operands) = if info.has_result { (operands[0], &operands[1..]) } else { (0, operands) };
        Raw { offset, end, op, type_id, result, operands, info }
    }

    /// The instructions with this core opcode from `offset` to `end`.
    #[inline]
    pub fn all(op: Op, words: &'a [u32], mut offset: usize, end: usize) -> impl Iterator<Item = Raw<'a>> + Clone {
        std::iter::from_fn(move || {
            while offset < end {
                let (at, (found, length)) = (offset, split_first_word(words[offset]));
                offset += length;
                if found == op {
                    return Some(Raw::core(words, at));
                }
            }
            None
        })
    }

    /// Its ids and its literals, if the number of its operands is enough to tell them apart.
    #[inline]
    pub fn plain_operands(&self) -> Option<(&'a [u32], &'a [u32])> {
        self.operands.split_at_checked(self.info.form.ids_among(self.operands.len())?)
    }

    #[cold]
    pub fn error(&self, cause: impl std::fmt::Display) -> ReadError {
        malformed(self.offset, format_args!("{}: {cause}", self.op))
    }
}

pub struct Decoder<'a> {
    pub words: &'a [u32],
    pub ids: Ids,
    /// The operands of the instruction that was decoded last.
    pub values: Vec<Value>,
    pub literals: Vec<u32>,
    sets: FxHashMap<u32, ExtSet>,
    /// For the words that decoration groups stand for.
    pub growth: Growth,
}

impl<'a> Decoder<'a> {
    pub fn new(words: &'a [u32], ids: Ids) -> Decoder<'a> {
        let values = Vec::with_capacity(32);
        let literals = Vec::with_capacity(32);
        let growth = Growth::of(words.len());
        Decoder { words, ids, values, literals, sets: FxHashMap::default(), growth }
    }

    /// The instruction at `offset`, which the scan has passed.
    #[inline(always)]
    pub fn raw(&self, offset: usize) -> Raw<'a> {
        let raw = Raw::core(self.words, offset);
        if let (Op::ExtInst | Op::ExtInstWithForwardRefsKHR, [set, number, operands @ ..]) = (raw.op, raw.operands)
            && let Some(info) = self.extended(*set, *number)
        {
            return Raw { op: info.op, operands, info, ..raw };
        }
        raw
    }

    fn extended(&self, set: u32, number: u32) -> Option<&'static Info> {
        self.sets.get(&set)?.op(number)?.info()
    }

    /// Notes an `OpExtInstImport`.
    pub fn import(&mut self, raw: &Raw) -> Result<()> {
        let name = decode_string(raw.operands);
        match ExtSet::from_import(&name) {
            Some(set) => {
                self.sets.insert(raw.result, set);
            }
            None if ExtSet::takes_only_ids(&name) => {}
            None => {
                return Err(unsupported(
                    raw.offset,
                    format_args!("the instruction set {name:?} is not in the grammar"),
                ));
            }
        }
        Ok(())
    }

    /// Fills `values` and `literals`, and returns the result type.
    #[inline]
    pub fn decode(&mut self, raw: &Raw) -> Result<Type> {
        if let (Op::ExtInst | Op::ExtInstWithForwardRefsKHR, &[set, number, ..]) = (raw.op, raw.operands) {
            self.check_unlisted(raw, set, number)?;
        }
        self.split_after(raw, 0)?;
        self.result_type(raw)
    }

    /// Checks that an extended instruction which the grammar lacks is one that takes only ids.
    fn check_unlisted(&self, raw: &Raw, set: u32, number: u32) -> Result<()> {
        if !self.ids.definition(set).is_some_and(|at| at < raw.offset && self.raw(at).op == Op::ExtInstImport) {
            return Err(raw.error(format_args!("id {set} is not imported before this use")));
        }
        if self.sets.get(&set).is_some_and(|&set| set != ExtSet::ShaderDebugInfo) {
            return Err(unsupported(raw.offset, format_args!("extended instruction {number} is not in the grammar")));
        }
        Ok(())
    }

    #[inline]
    pub fn result_type(&self, raw: &Raw) -> Result<Type> {
        self.type_of(raw).ok_or_else(|| raw.error(format_args!("its type, id {}, is not a type", raw.type_id)))
    }

    #[inline]
    pub fn type_of(&self, raw: &Raw) -> Option<Type> {
        if !raw.info.has_type {
            return Some(Type::NONE);
        }
        self.ids.value(raw.type_id).filter(|ty| !ty.is_local()).map(Type)
    }

    #[inline]
    pub fn value(&self, raw: &Raw, id: u32) -> Result<Value> {
        self.ids.value(id).ok_or_else(|| self.no_value(raw, id))
    }

    #[cold]
    fn no_value(&self, raw: &Raw, id: u32) -> ReadError {
        let definition = |id: u32| self.ids.definition(id).map(|offset| self.raw(offset));
        let call = definition(id).filter(|call| call.op == Op::FunctionCall);
        match call.and_then(|call| definition(call.type_id)).map(|ty| ty.op) {
            Some(Op::TypeVoid) => unsupported(raw.offset, format_args!("{}: id {id} is a call with no result", raw.op)),
            _ => raw.error(format_args!("id {id} is not defined before this use")),
        }
    }

    /// Decodes an instruction into a note, less its first `skip` operands.
    pub fn note(&mut self, raw: &Raw, skip: usize, notes: &mut Notes) -> Result<Note> {
        self.split_after(raw, skip)?;
        if self.values.iter().any(|value| value.is_local()) {
            return Err(raw.error("an operand is not a global"));
        }
        let is_string = |id| self.ids.definition(id).is_some_and(|at| split_first_word(self.words[at]).0 == Op::String);
        if raw.op == Op::Line && !is_string(raw.operands[0]) {
            return Err(raw.error("its file is not a string"));
        }
        Ok(notes.add(raw.op, &self.values, &self.literals))
    }

    /// The decorations and the name of `id`. It overwrites `values` and `literals`.
    #[inline]
    pub fn annotations(&mut self, id: u32, notes: &mut Notes) -> Result<(Decorations, Note)> {
        if !self.ids.is_annotated(id) {
            return Ok((Decorations::NONE, Note::NONE));
        }
        self.gather_annotations(id, notes)
    }

    fn gather_annotations(&mut self, id: u32, notes: &mut Notes) -> Result<(Decorations, Note)> {
        // The offset of each decoration, with the member that a group applies it to.
        let mut found: SmallVec<[(u32, Option<u32>); 32]> = SmallVec::new();
        let (words, mut name, mut grouped) = (self.words, None, false);
        for Annotation { offset, member, .. } in self.ids.annotations(id) {
            match split_first_word(words[offset as usize]).0 {
                Op::Name => name = Some(offset),
                op @ (Op::GroupDecorate | Op::GroupMemberDecorate) => {
                    grouped = true;
                    let member = if op == Op::GroupMemberDecorate { Some(member) } else { None };
                    let too_much = || unsupported(offset as usize, "decoration groups are past the limit on growth");
                    for each in self.ids.annotations(words[offset as usize + 1]) {
                        let (op, length) = split_first_word(words[each.offset as usize]);
                        self.growth.take(length).ok_or_else(too_much)?;
                        if matches!(op, Op::Decorate | Op::DecorateId | Op::DecorateString) {
                            found.push((each.offset, member));
                        }
                    }
                }
                _ => found.push((offset, None)),
            }
        }
        let raw = |offset: u32| Raw::core(words, offset as usize);
        if grouped {
            // Groups may repeat a decoration, which direct decorations may not.
            let mut seen = FxHashSet::default();
            found.retain(|&mut (at, member)| seen.insert((raw(at).op, &raw(at).operands[1..], member)));
        }
        let (mut decorations, mut outcome) = (Decorations::NONE, Ok(()));
        if !found.is_empty() {
            decorations = notes.decorations(|notes| {
                outcome = found.iter().rev().try_for_each(|&(at, member)| self.add_decoration(&raw(at), member, notes));
            });
        }
        outcome?;
        let name = match name {
            Some(at) => self.note(&raw(at), 1, notes)?,
            None => Note::NONE,
        };
        Ok((decorations, name))
    }

    fn add_decoration(&mut self, raw: &Raw, member: Option<u32>, notes: &mut Notes) -> Result<()> {
        let Some(member) = member else { return self.note(raw, 1, notes).map(drop) };
        self.split_after(raw, 1)?;
        self.literals.insert(0, member);
        match raw.op {
            Op::Decorate => notes.add(Op::MemberDecorate, &[], &self.literals),
            Op::DecorateString => notes.add(Op::MemberDecorateString, &[], &self.literals),
            _ => return Err(raw.error("a group cannot apply this to a member")),
        };
        Ok(())
    }

    /// Fills `values` and `literals` with all but the first `skip` operands, each of which is one word.
    pub fn split_after(&mut self, raw: &Raw, skip: usize) -> Result<()> {
        self.values.clear();
        self.literals.clear();
        if skip == 0
            && let Some((ids, literals)) = raw.plain_operands()
        {
            for &id in ids {
                self.values.push(self.value(raw, id)?);
            }
            for &literal in literals.iter() {
                self.literals.push(literal);
            }
            return Ok(());
        }
        let signature = &raw.info.operands[skip..];
        let words = raw.operands.get(skip..).unwrap_or_default();
        let mut splitter =
            Splitter { words, ids: &self.ids, values: &mut self.values, literals: &mut self.literals, undefined: None };
        match (operands::walk(signature, &mut splitter), splitter.undefined) {
            (Ok(()), _) => Ok(()),
            (_, Some(id)) => self.value(raw, id).map(drop),
            (Err(unknown @ Mismatch::Unknown { .. }), _) => {
                Err(unsupported(raw.offset, format_args!("{}: {unknown}", raw.op)))
            }
            // Extensions gain and lose operands from one revision to the next.
            (Err(mismatch), _) if raw.op.is_from_extension() => {
                Err(unsupported(raw.offset, format_args!("{}: {mismatch}", raw.op)))
            }
            (Err(mismatch), _) => Err(raw.error(mismatch)),
        }
    }
}

struct Splitter<'a> {
    words: &'a [u32],
    ids: &'a Ids,
    values: &'a mut Vec<Value>,
    literals: &'a mut Vec<u32>,
    undefined: Option<u32>,
}

impl Visitor for Splitter<'_> {
    #[inline]
    fn has_id(&self) -> bool {
        !self.words.is_empty()
    }

    #[inline]
    fn has_literal(&self) -> bool {
        !self.words.is_empty()
    }

    #[inline]
    fn id(&mut self) -> Option<()> {
        let id = *self.words.split_off_first()?;
        let Some(value) = self.ids.value(id) else {
            self.undefined = Some(id);
            return None;
        };
        self.values.push(value);
        Some(())
    }

    #[inline]
    fn literal(&mut self, _: Kind) -> Option<u32> {
        let word = *self.words.split_off_first()?;
        self.literals.push(word);
        Some(word)
    }
}
