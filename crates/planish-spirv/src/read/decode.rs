//! Decodes one instruction: its ids become values, set apart from its literals.

use planish_ir::{Decorations, Note, Notes, Op, Type, Value};
use planish_spec::ExtSet;
use planish_spec::binary::{decode_string, split_first_word};
use planish_spec::grammar::{Kind, Operand};
use planish_spec::operands::{self, Mismatch, Visitor};
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::scan::{Annotation, Ids};
use super::{ReadError, Result, malformed, unsupported};
use crate::limits::Growth;

const FIRST_EXTENSION_OPCODE: Op = Op(4096);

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
    signature: &'static [Operand],
}

impl Raw<'_> {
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
        let growth = Growth::of(words.len());
        Decoder { words, ids, values: Vec::new(), literals: Vec::new(), sets: FxHashMap::default(), growth }
    }

    /// The instruction at `offset`, which the scan has passed.
    #[inline]
    pub fn raw(&self, offset: usize) -> Raw<'a> {
        let (op, length) = split_first_word(self.words[offset]);
        let end = offset + length;
        let (has_type, has_result, signature) =
            op.info().map_or((false, false, &[][..]), |i| (i.has_type, i.has_result, i.operands));
        let operands = &self.words[offset + 1..end];
        let (type_id, operands) = if has_type { (operands[0], &operands[1..]) } else { (0, operands) };
        let (result, operands) = if has_result { (operands[0], &operands[1..]) } else { (0, operands) };
        let raw = Raw { offset, end, op, type_id, result, operands, signature };
        if let (Op::ExtInst | Op::ExtInstWithForwardRefsKHR, [set, number, operands @ ..]) = (op, operands)
            && let Some(info) = self.sets.get(set).and_then(|set| set.op(*number)?.info())
        {
            return Raw { op: info.op, operands, signature: info.operands, ..raw };
        }
        raw
    }

    /// The instructions from `offset` to `end`.
    pub fn between(&self, offset: usize, end: usize) -> impl Iterator<Item = Raw<'a>> {
        let get = move |offset: usize| (offset < end).then(|| self.raw(offset));
        std::iter::successors(get(offset), move |raw| get(raw.end))
    }

    /// Notes an `OpExtInstImport`.
    pub fn import(&mut self, raw: &Raw) -> Result<()> {
        let name = decode_string(raw.operands);
        match ExtSet::from_import(&name) {
            Some(set) => drop(self.sets.insert(raw.result, set)),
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
        if let (Op::ExtInst | Op::ExtInstWithForwardRefsKHR, [set, number, ..]) = (raw.op, raw.operands) {
            if !self.ids.definition(*set).is_some_and(|at| at < raw.offset && self.raw(at).op == Op::ExtInstImport) {
                return Err(raw.error(format_args!("id {set} is not imported before this use")));
            }
            if self.sets.get(set).is_some_and(|&set| set != ExtSet::ShaderDebugInfo) {
                return Err(unsupported(
                    raw.offset,
                    format_args!("extended instruction {number} is not in the grammar"),
                ));
            }
        }
        self.split_after(raw, 0)?;
        self.result_type(raw)
    }

    #[inline]
    pub fn result_type(&self, raw: &Raw) -> Result<Type> {
        match self.ids.value(raw.type_id) {
            Some(ty) if !ty.is_local() => Ok(Type(ty)),
            _ if raw.type_id == 0 && raw.op.info().is_some_and(|info| !info.has_type) => Ok(Type::NONE),
            _ => Err(raw.error(format_args!("its type, id {}, is not a type", raw.type_id))),
        }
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
        if self.ids.annotations(id).next().is_none() {
            return Ok((Decorations::NONE, Note::NONE));
        }
        self.gather_annotations(id, notes)
    }

    fn gather_annotations(&mut self, id: u32, notes: &mut Notes) -> Result<(Decorations, Note)> {
        // Each decoration, with the member that a group applies it to.
        let mut found: SmallVec<[(Raw, Option<u32>); 4]> = SmallVec::new();
        let (mut name, mut grouped) = (None, false);
        for Annotation { offset, member, .. } in self.ids.annotations(id) {
            let raw = self.raw(offset as usize);
            match raw.op {
                Op::Name => name = Some(raw),
                Op::GroupDecorate | Op::GroupMemberDecorate => {
                    grouped = true;
                    let member = (raw.op == Op::GroupMemberDecorate).then_some(member);
                    for each in self.ids.annotations(raw.operands[0]) {
                        let each = self.raw(each.offset as usize);
                        let too_much = || unsupported(raw.offset, "decoration groups are past the limit on growth");
                        self.growth.take(each.end - each.offset).ok_or_else(too_much)?;
                        if matches!(each.op, Op::Decorate | Op::DecorateId | Op::DecorateString) {
                            found.push((each, member));
                        }
                    }
                }
                _ => found.push((raw, None)),
            }
        }
        if grouped {
            // Groups may repeat a decoration, which on its own may not be.
            let mut seen = FxHashSet::default();
            found.retain(|(raw, member)| seen.insert((raw.op, &raw.operands[1..], *member)));
        }
        let mut outcome = Ok(());
        let decorations = notes.decorations(|notes| {
            outcome = found.iter().rev().try_for_each(|(raw, member)| self.add_decoration(raw, *member, notes));
        });
        outcome?;
        Ok((decorations, name.map_or(Ok(Note::NONE), |raw| self.note(&raw, 1, notes))?))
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
    #[inline]
    pub fn split_after(&mut self, raw: &Raw, skip: usize) -> Result<()> {
        let (signature, words) = (&raw.signature[skip..], raw.operands.get(skip..).unwrap_or_default());
        self.values.clear();
        self.literals.clear();
        let mut splitter =
            Splitter { words, ids: &self.ids, values: &mut self.values, literals: &mut self.literals, undefined: None };
        match (operands::walk(signature, &mut splitter), splitter.undefined) {
            (Ok(()), _) => Ok(()),
            (_, Some(id)) => self.value(raw, id).map(drop),
            (Err(unknown @ Mismatch::Unknown { .. }), _) => {
                Err(unsupported(raw.offset, format_args!("{}: {unknown}", raw.op)))
            }
            // Extensions gain and lose operands from one revision to the next.
            (Err(mismatch), _) if raw.op >= FIRST_EXTENSION_OPCODE && raw.op.is_core() => {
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
