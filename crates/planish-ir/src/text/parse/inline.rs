//! References to values, and the types and constants that are written in place.

use super::{Operands, Parser, Result};
use crate::text::lexer::{Token, error_at};
use crate::text::scalars::{NumberType, parse_word};
use crate::text::{MAX_INLINE_PARTS, operand_signature};
use crate::{Inst, Op, Type, Value};

/// The type that a word such as `vec4` starts, with the literals that the word gives.
fn type_keyword(word: &str) -> Option<(Op, Vec<u32>)> {
    let sized = |prefix: &str, op: Op| Some((op, vec![word.strip_prefix(prefix)?.parse().ok()?]));
    let op = match word {
        "void" => Op::TypeVoid,
        "bool" => Op::TypeBool,
        "array" => Op::TypeArray,
        "struct" => Op::TypeStruct,
        "ptr" => Op::TypePointer,
        _ => {
            let number = NumberType::named(word).map(NumberType::declaration);
            return number.or_else(|| sized("vec", Op::TypeVector)).or_else(|| sized("mat", Op::TypeMatrix));
        }
    };
    Some((op, Vec::new()))
}

impl<'a> Parser<'a> {
    pub(super) fn at_value(&self) -> bool {
        match self.peek() {
            Token::Local(_) | Token::Global(_) | Token::Word("true" | "false" | "null" | "undef") => true,
            Token::Word(word) => NumberType::split(word).is_some() || type_keyword(word).is_some(),
            _ => false,
        }
    }

    /// A local, a global, a type or a constant.
    pub(super) fn value(&mut self) -> Result<Value> {
        let Token::Local(name) = self.peek() else { return self.global(0) };
        let local = self.locals.get(name).copied();
        local
            .ok_or_else(|| self.error(format_args!("`%{name}` is not defined before this use")))
            .inspect(|_| self.advance())
    }

    /// Whether it really is a type is left to the verifier.
    pub(super) fn ty(&mut self) -> Result<Type> {
        self.global(0).map(Type)
    }

    pub(super) fn void_type(&mut self) -> Type {
        Type(self.intern(self.offset(), Op::TypeVoid, Type::NONE, Operands::default()))
    }

    /// A global within `depth` others that are written in place.
    fn global(&mut self, depth: usize) -> Result<Value> {
        let offset = self.offset();
        if depth > MAX_INLINE_PARTS {
            return Err(self.error("this is nested too deeply: declare a part of it by name"));
        }
        let global = match self.peek() {
            Token::Global(name) => self.named(name, depth)?,
            Token::Word(word @ ("true" | "false")) => {
                self.advance();
                let ty = Type(self.intern(offset, Op::TypeBool, Type::NONE, Operands::default()));
                let op = if word == "true" { Op::ConstantTrue } else { Op::ConstantFalse };
                return Ok(self.intern(offset, op, ty, Operands::default()));
            }
            Token::Word(word @ ("null" | "undef")) => {
                self.advance();
                self.expect("<")?;
                let ty = Type(self.global(depth + 1)?);
                self.expect(">")?;
                let op = if word == "null" { Op::ConstantNull } else { Op::Undef };
                return Ok(self.intern(offset, op, ty, Operands::default()));
            }
            Token::Word(word) if NumberType::split(word).is_some() => {
                let (ty, literals) = self.typed_number()?;
                return Ok(self.number(offset, ty, literals));
            }
            _ => self.structural_type(depth)?,
        };
        if !self.eat(Token::Mark("(")) {
            return Ok(global);
        }
        if global.index() >= self.globals.len() {
            return Err(error_at(self.text, offset, "the type of a constant must be declared before it"));
        }
        let values = self.list(")", |parser| parser.global(depth + 1))?;
        Ok(self.intern(offset, Op::ConstantComposite, Type(global), Operands { values, literals: Vec::new() }))
    }

    fn named(&mut self, name: &str, depth: usize) -> Result<Value> {
        let global = match (self.declared.get(name), self.all_names) {
            (Some(&global), _) => global,
            _ if depth > 0 => return Err(self.error(format_args!("`@{name}` is not declared before this use"))),
            (None, Some(all)) => *all.get(name).ok_or_else(|| self.error(format_args!("`@{name}` is not declared")))?,
            (None, None) => Value::NONE,
        };
        self.advance();
        Ok(global)
    }

    fn structural_type(&mut self, depth: usize) -> Result<Value> {
        let offset = self.offset();
        let (mut op, literals) = self.word_as("a type or a value", type_keyword)?;
        let mut operands = Operands { values: Vec::new(), literals };
        if !matches!(op, Op::TypeVoid | Op::TypeBool | Op::TypeInt | Op::TypeFloat) {
            self.expect("<")?;
            if op == Op::TypePointer {
                operands = self.leading_operands(operand_signature(op, 0))?;
            }
            operands.values = self.list(">", |parser| match parser.peek() {
                Token::Word(_) if op == Op::TypeArray && !parser.at_value() => parser.array_length(),
                _ => parser.global(depth + 1),
            })?;
        }
        if op == Op::TypeArray && operands.values.len() == 1 {
            op = Op::TypeRuntimeArray;
        }
        Ok(self.intern(offset, op, Type::NONE, operands))
    }

    /// A length with no type after it is a `u32`.
    fn array_length(&mut self) -> Result<Value> {
        let offset = self.offset();
        let (ty, len) = self.word_as("a type or a length", |word| NumberType::named("u32").zip(parse_word(word)))?;
        Ok(self.number(offset, ty, vec![len]))
    }

    /// The type and the literal words of a number such as `3u32`.
    pub(super) fn typed_number(&mut self) -> Result<(NumberType, Vec<u32>)> {
        self.word_as("a number that its type can hold", |word| {
            let (digits, ty) = NumberType::split(word)?;
            Some((ty, ty.parse(digits)?))
        })
    }

    fn number(&mut self, offset: usize, ty: NumberType, literals: Vec<u32>) -> Value {
        let (op, declaration) = ty.declaration();
        let ty = Type(self.intern(offset, op, Type::NONE, Operands { values: Vec::new(), literals: declaration }));
        self.intern(offset, Op::Constant, ty, Operands { values: Vec::new(), literals })
    }

    fn intern(&mut self, offset: usize, op: Op, ty: Type, operands: Operands) -> Value {
        let key = (op, ty, operands);
        self.interned.get(&key).copied().unwrap_or_else(|| {
            let global = self.add_global(offset, Inst::new(op, ty), &key.2);
            self.interned.insert(key, global);
            global
        })
    }
}
