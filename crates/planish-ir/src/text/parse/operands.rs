//! Reads operands as the grammar directs.

use std::collections::VecDeque;

use planish_spec::binary::encode_string;
use planish_spec::grammar::{Enumeration, Kind, Operand};
use planish_spec::operands::{Mismatch, Visitor, walk};

use super::{Operands, Parser, Result};
use crate::Op;
use crate::text::ParseError;
use crate::text::lexer::{Token, unquote};
use crate::text::scalars::parse_word;

impl Parser<'_> {
    /// An opcode of the grammar, and its operands.
    pub(super) fn operation(&mut self) -> Result<(Op, Operands)> {
        let info = self.word_as("an instruction", |word| Op::from_name(word)?.info())?;
        let operands = if info.op == Op::Foreign { self.foreign_operands()? } else { self.operands(info.operands)? };
        Ok((info.op, operands))
    }

    /// `number like(Opcode) effects values..`, where only the number is required.
    fn foreign_operands(&mut self) -> Result<Operands> {
        let number = self.word_as("a number", parse_word)?;
        let mut like = Op::Nop;
        if self.eat(Token::Word("like")) {
            self.expect("(")?;
            like = self.word_as("an opcode", Op::from_name)?;
            self.expect(")")?;
        }
        let literals = vec![number, self.effects()?.to_word(), like.0.into()];
        Ok(Operands { literals, ..self.operands(&[Operand::Many(Kind::Id)])? })
    }

    pub(super) fn operands(&mut self, signature: &[Operand]) -> Result<Operands> {
        self.walk(signature, false)
    }

    /// Operands that others may follow.
    pub(super) fn leading_operands(&mut self, signature: &[Operand]) -> Result<Operands> {
        self.walk(signature, true)
    }

    fn walk(&mut self, signature: &[Operand], allows_more: bool) -> Result<Operands> {
        let mut reader = Reader { parser: self, operands: Operands::default(), words: VecDeque::new(), error: None };
        let outcome = walk(signature, &mut reader);
        let Reader { operands, error, .. } = reader;
        match (error, outcome) {
            (Some(error), _) => Err(error),
            (_, Err(mismatch)) if !(allows_more && mismatch == Mismatch::Excess) => Err(self.error(mismatch)),
            _ => self.limit_literals(&operands.literals).map(|()| operands),
        }
    }

    pub(super) fn limit_literals(&self, literals: &[u32]) -> Result<()> {
        if literals.len() > u16::MAX.into() {
            return Err(self.error("an instruction has at most 65,535 literal words"));
        }
        Ok(())
    }

    /// The words of one literal.
    fn literal(&mut self, kind: Kind) -> Result<Vec<u32>> {
        let word = match kind {
            Kind::Text => {
                let Token::Text(text) = self.peek() else { return Err(self.expected("a string")) };
                let bytes = unquote(text).ok_or_else(|| self.error("this string has a bad escape or a zero byte"))?;
                self.advance();
                return Ok(encode_string(bytes));
            }
            Kind::Number if self.at_value() => return Ok(self.typed_number()?.1),
            Kind::Opcode => self.word_as("an opcode", Op::from_name)?.0.into(),
            Kind::Enum(index) => {
                let enumeration = Enumeration::get(index);
                self.word_as(format_args!("a case of {}", enumeration.name), |word| enumerant(enumeration, word))?
            }
            _ => self.word_as("a number", parse_word)?,
        };
        Ok(vec![word])
    }
}

fn enumerant(enumeration: &Enumeration, word: &str) -> Option<u32> {
    let case = |name: &str| {
        enumeration.cases.iter().find(|case| case.name == name).map(|case| case.value).or_else(|| parse_word(name))
    };
    if enumeration.is_mask { word.split('|').try_fold(0, |mask, name| Some(mask | case(name)?)) } else { case(word) }
}

struct Reader<'p, 'a> {
    parser: &'p mut Parser<'a>,
    operands: Operands,
    /// What is left of a literal of several words.
    words: VecDeque<u32>,
    /// Says more than the [`Mismatch`] that it causes.
    error: Option<ParseError>,
}

impl Visitor for Reader<'_, '_> {
    fn has_id(&self) -> bool {
        self.error.is_none() && self.parser.at_value()
    }

    fn has_literal(&self) -> bool {
        let at_literal = matches!(self.parser.peek(), Token::Word(_) | Token::Text(_)) && !self.parser.at_value();
        self.error.is_none() && (at_literal || !self.words.is_empty())
    }

    fn id(&mut self) -> Option<()> {
        let value = self.parser.value().map_err(|error| self.error = Some(error)).ok()?;
        self.operands.values.push(value);
        Some(())
    }

    fn literal(&mut self, kind: Kind) -> Option<u32> {
        if self.words.is_empty() {
            self.words = self.parser.literal(kind).map_err(|error| self.error = Some(error)).ok()?.into();
        }
        self.words.pop_front().inspect(|&word| self.operands.literals.push(word))
    }
}
