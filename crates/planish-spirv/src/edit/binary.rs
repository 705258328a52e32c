//! A module as a list of instructions.

use std::fmt::Display;

use planish_spec::Op;
use planish_spec::binary::{HEADER_WORDS, Version, decode_string, split_first_word};
use planish_spec::grammar::Info;
use rustc_hash::FxHashMap;

use super::EditError;

#[derive(Clone, Copy)]
pub struct Instruction<'a> {
    pub offset: usize,
    pub op: Op,
    /// All its words but the first, so the result type and the result too.
    pub operands: &'a [u32],
}

impl<'a> Instruction<'a> {
    pub fn info(self) -> Option<&'static Info> {
        if self.op.is_core() { self.op.info() } else { None }
    }

    pub fn result_type(self) -> Option<u32> {
        self.info().filter(|info| info.has_type).and(self.operands.first().copied())
    }

    pub fn result(self) -> Option<u32> {
        let info = self.info().filter(|info| info.has_result)?;
        self.operands.get(usize::from(info.has_type)).copied()
    }

    /// The id that a name or a decoration is about.
    pub fn subject(self) -> Option<u32> {
        let annotates = matches!(self.op, Op::Name | Op::Decorate | Op::DecorateId | Op::DecorateString)
            || matches!(self.op, Op::MemberName | Op::MemberDecorate | Op::MemberDecorateString);
        if annotates { self.operands.first().copied() } else { None }
    }

    /// The import and the arguments of an extended instruction.
    pub fn extended(self) -> Option<(u32, &'a [u32])> {
        match (self.op, self.operands) {
            (Op::ExtInst | Op::ExtInstWithForwardRefsKHR, [_, _, set, _, arguments @ ..]) => Some((*set, arguments)),
            _ => None,
        }
    }

    /// The id and the name of an `OpExtInstImport`.
    pub fn import(self) -> Option<(u32, String)> {
        match (self.op, self.operands) {
            (Op::ExtInstImport, [id, name @ ..]) => Some((*id, decode_string(name))),
            _ => None,
        }
    }

    pub fn error(self, cause: impl Display) -> EditError {
        EditError { offset: self.offset, cause: cause.to_string() }
    }
}

pub fn version(words: &[u32]) -> Version {
    Version(words.get(1).copied().unwrap_or_default())
}

/// The instructions of a module, up to the first that is cut short.
pub fn instructions(words: &[u32]) -> impl Iterator<Item = Instruction<'_>> + Clone {
    let at = move |offset: usize| {
        let (op, length) = split_first_word(*words.get(offset)?);
        Some(Instruction { offset, op, operands: words.get(offset + 1..offset + length)? })
    };
    std::iter::successors(at(HEADER_WORDS), move |last| at(last.offset + 1 + last.operands.len()))
}

/// The instructions before the first function.
pub fn declarations(words: &[u32]) -> impl Iterator<Item = Instruction<'_>> + Clone {
    instructions(words).take_while(|inst| inst.op != Op::Function)
}

/// The operand of a decoration that has one, for each id that has it directly or through a group.
pub fn decorated(words: &[u32], decoration: u32) -> FxHashMap<u32, u32> {
    let mut found = FxHashMap::default();
    for inst in declarations(words) {
        match (inst.op, inst.operands) {
            (Op::Decorate, &[id, kind, operand]) if kind == decoration => {
                found.insert(id, operand);
            }
            (Op::GroupDecorate, [group, ids @ ..]) => {
                let operand = found.get(group).copied();
                found.extend(ids.iter().filter_map(|&id| Some((id, operand?))));
            }
            _ => {}
        }
    }
    found
}

/// A module that is being written.
pub struct Output(pub Vec<u32>);

impl Output {
    /// Starts with the header of `words`.
    pub fn like(words: &[u32]) -> Output {
        let mut out = Vec::with_capacity(words.len());
        out.extend(words.iter().take(HEADER_WORDS));
        Output(out)
    }

    /// The instruction must be short enough for its first word.
    pub fn push(&mut self, op: Op, operands: &[u32]) {
        self.0.push((operands.len() as u32 + 1) << 16 | u32::from(op.0));
        self.0.extend_from_slice(operands);
    }

    pub fn copy(&mut self, inst: Instruction) {
        self.push(inst.op, inst.operands);
    }
}

/// The module with only the instructions that pass the test.
pub fn filter(words: &[u32], mut keep: impl FnMut(Instruction) -> bool) -> Vec<u32> {
    let mut out = Output::like(words);
    for inst in instructions(words).filter(|&inst| keep(inst)) {
        out.copy(inst);
    }
    out.0
}
