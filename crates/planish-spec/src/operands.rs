//! Walks an instruction's operands in their binary order, telling ids from literals. Decoding,
//! encoding and printing are each a [`Visitor`] on this one walk.

use crate::Op;
use crate::grammar::{Case, Enumeration, Kind, Operand};

/// Why an instruction's operands do not fit the grammar.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Mismatch {
    #[error("an operand is missing")]
    Missing,
    #[error("it has more operands than the grammar allows")]
    Excess,
    /// The module may be newer than the grammar.
    #[error("{kind} {value} is not in the grammar")]
    Unknown { kind: &'static str, value: u32 },
}

/// A source of operands. `None` means that it has run out.
pub trait Visitor {
    fn has_id(&self) -> bool;
    fn has_literal(&self) -> bool;
    /// Consumes the next id.
    fn id(&mut self) -> Option<()>;
    /// Consumes and returns the next literal word, which is all or part of an operand of this `kind`.
    fn literal(&mut self, kind: Kind) -> Option<u32>;
}

/// Visits all of an instruction's operands.
#[inline]
pub fn walk(signature: &[Operand], visitor: &mut impl Visitor) -> Result<(), Mismatch> {
    walk_list(signature, visitor)?;
    if visitor.has_id() || visitor.has_literal() { Err(Mismatch::Excess) } else { Ok(()) }
}

fn walk_list(signature: &[Operand], visitor: &mut impl Visitor) -> Result<(), Mismatch> {
    for &operand in signature {
        match operand {
            Operand::One(Kind::Id) => visitor.id().ok_or(Mismatch::Missing)?,
            Operand::One(Kind::Integer) => {
                visitor.literal(Kind::Integer).ok_or(Mismatch::Missing)?;
            }
            Operand::One(kind) => walk_one(kind, visitor)?,
            Operand::Optional(kind) if is_present(kind, visitor) => walk_one(kind, visitor)?,
            Operand::Optional(_) => {}
            Operand::Many(kind) => {
                while is_present(kind, visitor) {
                    walk_one(kind, visitor)?;
                }
            }
        }
    }
    Ok(())
}

#[inline]
fn is_present(kind: Kind, visitor: &impl Visitor) -> bool {
    match kind {
        Kind::Id | Kind::IdAndId | Kind::IdAndInteger => visitor.has_id(),
        _ => visitor.has_literal(),
    }
}

#[inline]
fn walk_one(kind: Kind, visitor: &mut impl Visitor) -> Result<(), Mismatch> {
    use Operand::One;
    let mut literal = || visitor.literal(kind).ok_or(Mismatch::Missing);
    match kind {
        Kind::Id => visitor.id().ok_or(Mismatch::Missing)?,
        Kind::Integer => {
            literal()?;
        }
        Kind::Text => while !has_zero_byte(literal()?) {},
        Kind::Number => {
            literal()?;
            while visitor.has_literal() && visitor.literal(kind).is_some() {}
        }
        Kind::Opcode => {
            let value = literal()?;
            // Refusing OpSpecConstantOp within itself bounds the recursion.
            let op = u16::try_from(value).map(Op).ok().filter(|&op| op.is_core() && op != Op::SpecConstantOp);
            let info = op.and_then(Op::info).ok_or(Mismatch::Unknown { kind: "opcode", value })?;
            walk_list(info.operands, visitor)?;
        }
        Kind::IntegerAndId => walk_list(&[One(Kind::Integer), One(Kind::Id)], visitor)?,
        Kind::IdAndInteger => walk_list(&[One(Kind::Id), One(Kind::Integer)], visitor)?,
        Kind::IdAndId => walk_list(&[One(Kind::Id), One(Kind::Id)], visitor)?,
        Kind::Enum(index) => walk_enum(Enumeration::get(index), literal()?, visitor)?,
    }
    Ok(())
}

#[inline]
fn has_zero_byte(word: u32) -> bool {
    word.wrapping_sub(0x0101_0101) & !word & 0x8080_8080 != 0
}

#[inline]
fn walk_enum(enumeration: &Enumeration, word: u32, visitor: &mut impl Visitor) -> Result<(), Mismatch> {
    let mut walk_case = |value: u32| match enumeration.case(value) {
        Some(Case { parameters: [], .. }) => Ok(()),
        Some(case) => walk_list(case.parameters, visitor),
        // These only name something, so an unknown value does not change how the other operands are read.
        None if matches!(enumeration.name, "Capability" | "SourceLanguage") => Ok(()),
        None => Err(Mismatch::Unknown { kind: enumeration.name, value }),
    };
    if !enumeration.is_mask {
        return walk_case(word);
    }
    let mut rest = word;
    while rest != 0 {
        walk_case(1 << rest.trailing_zeros())?;
        rest &= rest - 1;
    }
    Ok(())
}
