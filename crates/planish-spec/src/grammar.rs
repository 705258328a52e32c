//! The Khronos grammar as tables: each instruction's operands, and each enumeration's cases.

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
    pub fn get(index: u8) -> &'static Enumeration {
        &tables::ENUMERATIONS[usize::from(index)]
    }

    pub fn named(name: &str) -> Option<&'static Enumeration> {
        tables::ENUMERATIONS.iter().find(|enumeration| enumeration.name == name)
    }

    pub fn case(&self, value: u32) -> Option<&'static Case> {
        self.cases.binary_search_by_key(&value, |case| case.value).ok().map(|index| &self.cases[index])
    }
}

pub fn instructions() -> &'static [Info] {
    &tables::INSTRUCTIONS
}

#[inline]
pub(crate) fn lookup(op: Op) -> Option<&'static Info> {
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
        Info { op: Op::Foreign, name: "Foreign", has_type: true, has_result: true, operands }
    };
    match INDEX.get(usize::from(op.0)) {
        Some(&index) => tables::INSTRUCTIONS.get(usize::from(index)),
        None => (op == Op::Foreign).then_some(&FOREIGN),
    }
}

#[allow(non_upper_case_globals)]
mod tables {
    use super::Kind::*;
    use super::Operand::*;
    use super::*;

    const fn info(op: Op, name: &'static str, has_type: bool, has_result: bool, operands: &'static [Operand]) -> Info {
        Info { op, name, has_type, has_result, operands }
    }

    const fn case(value: u32, name: &'static str, parameters: &'static [Operand]) -> Case {
        Case { value, name, parameters }
    }

    include!("generated/instructions.rs");
    include!("generated/enumerations.rs");
}
