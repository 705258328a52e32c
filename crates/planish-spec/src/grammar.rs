//! The Khronos grammar as tables: each instruction's operands, and each enumeration's cases.

use std::fmt;

use crate::{ExtSet, Op};

/// One instruction of the grammar.
#[derive(Debug)]
pub struct Info {
    pub op: Op,
    pub name: &'static str,
    pub has_type: bool,
    pub has_result: bool,
    /// What follows the result type and the result. For an extended instruction, what follows its number.
    pub operands: &'static [Operand],
    pub form: Form,
}

/// The operand lists of an instruction that are some ids and then some plain literals. Most instructions have
/// no others, and can be split or joined without a [walk](crate::operands::walk).
#[derive(Clone, Copy, Debug)]
pub struct Form {
    max_ids: u16,
    min_words: u16,
    max_words: u16,
}

impl Form {
    const fn of(mut operands: &[Operand]) -> Form {
        let mut words = 0;
        while let [Operand::One(Kind::Id), rest @ ..] = operands {
            (words, operands) = (words + 1, rest);
        }
        let ids = words;
        while let [Operand::One(Kind::Integer), rest @ ..] = operands {
            (words, operands) = (words + 1, rest);
        }
        let (max_ids, min_words, max_words) = match operands {
            [Operand::Many(Kind::Id)] if ids == words => (u16::MAX, words, u16::MAX),
            [Operand::Many(Kind::Integer)] => (ids, words, u16::MAX),
            [Operand::One(Kind::Number)] => (ids, words + 1, u16::MAX),
            [] | [Operand::Optional(_)] => (ids, words, words),
            // No length is between these.
            _ => (ids, u16::MAX, 0),
        };
        Form { max_ids, min_words, max_words }
    }

    /// How many of this many operand words are ids, unless that takes a walk to tell.
    #[inline]
    pub fn ids_among(self, words: usize) -> Option<usize> {
        (usize::from(self.min_words) <= words && words <= usize::from(self.max_words))
            .then_some(words.min(self.max_ids.into()))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operand {
    One(Kind),
    Optional(Kind),
    Many(Kind),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Id,
    /// One literal word.
    Integer,
    /// A string that ends in a zero byte.
    Text,
    /// A literal as wide as the result type, which takes the rest of the instruction.
    Number,
    /// An opcode followed by that instruction's operands, as in `OpSpecConstantOp`.
    Opcode,
    IntegerAndId,
    IdAndInteger,
    IdAndId,
    /// A case or a mask of the enumeration with this index, followed by its parameters.
    Enum(u8),
}

#[derive(Debug)]
pub struct Enumeration {
    pub name: &'static str,
    pub is_mask: bool,
    /// By rising value.
    pub cases: &'static [Case],
}

#[derive(Debug)]
pub struct Case {
    pub value: u32,
    pub name: &'static str,
    pub parameters: &'static [Operand],
}

impl Enumeration {
    /// The enumeration that [`Kind::Enum`] names.
    #[inline]
    pub fn get(index: u8) -> &'static Enumeration {
        &tables::ENUMERATIONS[usize::from(index)]
    }

    pub fn named(name: &str) -> Option<&'static Enumeration> {
        tables::ENUMERATIONS.iter().find(|enumeration| enumeration.name == name)
    }

    #[inline]
    pub fn case(&self, value: u32) -> Option<&'static Case> {
        // The usual cases are numbered from 0 with hardly a gap, so they stand at their own value or just before.
        let near = |index: u32| self.cases.get(index as usize).filter(|case| case.value == value);
        let search = || self.cases.binary_search_by_key(&value, |case| case.value).ok().map(|index| &self.cases[index]);
        near(value).or_else(|| near(value.wrapping_sub(1))).or_else(search)
    }
}

const STRUCTURED_NAMES: [&str; 12] =
    ["Block", "If", "Loop", "Else", "Case", "End", "Param", "Exit", "Next", "Fallthrough", "Foreign", "Cast"];

impl Op {
    /// The grammar's entry, if it has one.
    #[inline]
    pub fn info(self) -> Option<&'static Info> {
        lookup(self)
    }

    /// The specification's name, without its `Op` prefix.
    pub fn name(self) -> Option<&'static str> {
        let structured = || STRUCTURED_NAMES.get(usize::from(self.0.checked_sub(Op::Block.0)?)).copied();
        self.info().map(|info| info.name).or_else(structured)
    }

    pub fn from_name(name: &str) -> Option<Op> {
        let structured = (Op::Block.0..).zip(STRUCTURED_NAMES).map(|(number, name)| (Op(number), name));
        let listed = instructions().iter().map(|info| (info.op, info.name));
        structured.chain(listed).find(|&(_, candidate)| candidate == name).map(|(op, _)| op)
    }
}

impl fmt::Display for Op {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.name() {
            Some(name) => f.write_str(name),
            None => write!(f, "opcode {}", self.0),
        }
    }
}

impl fmt::Debug for Op {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl ExtSet {
    /// The opcode of this set's instruction `number`, if the grammar has it.
    #[inline]
    pub fn op(self, number: u32) -> Option<Op> {
        let op = self.numbered(number.try_into().ok()?);
        op.info().map(|_| op)
    }
}

pub fn instructions() -> &'static [Info] {
    &tables::INSTRUCTIONS
}

#[inline]
fn lookup(op: Op) -> Option<&'static Info> {
    static INDEX: [u16; ExtSet::LIMIT] = {
        let mut index = [u16::MAX; ExtSet::LIMIT];
        let mut at = 0;
        while at < tables::INSTRUCTIONS.len() {
            index[tables::INSTRUCTIONS[at].op.0 as usize] = at as u16;
            at += 1;
        }
        index
    };
    static FOREIGN: Info = {
        const WORD: Operand = Operand::One(Kind::Integer);
        let operands = &[WORD, WORD, WORD, Operand::Many(Kind::Id)];
        Info { op: Op::Foreign, name: "Foreign", has_type: true, has_result: true, operands, form: Form::of(operands) }
    };
    static CAST: Info = {
        let operands = &[Operand::One(Kind::Integer), Operand::Many(Kind::Id)];
        Info { op: Op::Cast, name: "Cast", has_type: true, has_result: true, operands, form: Form::of(operands) }
    };
    match INDEX.get(usize::from(op.0)) {
        Some(&index) => tables::INSTRUCTIONS.get(usize::from(index)),
        None => [&FOREIGN, &CAST].into_iter().find(|info| info.op == op),
    }
}

#[allow(non_upper_case_globals)]
mod tables {
    use super::Kind::*;
    use super::Operand::*;
    use super::*;

    const fn info(op: Op, name: &'static str, has_type: bool, has_result: bool, operands: &'static [Operand]) -> Info {
        Info { op, name, has_type, has_result, operands, form: Form::of(operands) }
    }

    const fn case(value: u32, name: &'static str, parameters: &'static [Operand]) -> Case {
        Case { value, name, parameters }
    }

    include!("generated/instructions.rs");
    include!("generated/enumerations.rs");
}
