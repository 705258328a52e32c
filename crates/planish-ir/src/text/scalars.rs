//! How scalar types and their values are spelled: `u32` and `3u32`, `f16` and `1.5f16`.

use planish_spec::arith::{Scalar, decode_float, mask, sign_extend};
use planish_spec::literal;

use crate::{Op, Shape};

const NUMBER_TYPES: [(&str, Shape); 11] = [
    ("u8", Shape::Int { width: 8, signed: false }),
    ("u16", Shape::Int { width: 16, signed: false }),
    ("u32", Shape::Int { width: 32, signed: false }),
    ("u64", Shape::Int { width: 64, signed: false }),
    ("i8", Shape::Int { width: 8, signed: true }),
    ("i16", Shape::Int { width: 16, signed: true }),
    ("i32", Shape::Int { width: 32, signed: true }),
    ("i64", Shape::Int { width: 64, signed: true }),
    ("f16", Shape::Float { width: 16 }),
    ("f32", Shape::Float { width: 32 }),
    ("f64", Shape::Float { width: 64 }),
];

/// An integer or float type that has a name of its own.
#[derive(Clone, Copy)]
pub struct NumberType {
    pub name: &'static str,
    shape: Shape,
}

impl NumberType {
    fn all() -> impl Iterator<Item = NumberType> {
        NUMBER_TYPES.into_iter().map(|(name, shape)| NumberType { name, shape })
    }

    pub fn named(name: &str) -> Option<NumberType> {
        NumberType::all().find(|ty| ty.name == name)
    }

    pub fn of(shape: Shape) -> Option<NumberType> {
        NumberType::all().find(|ty| ty.shape == shape)
    }

    pub fn declared_by(op: Op, literals: &[u32]) -> Option<NumberType> {
        NumberType::all().find(|ty| ty.declaration() == (op, literals.to_vec()))
    }

    /// Parts a number such as `3u32` into its digits and its type.
    pub fn split(word: &str) -> Option<(&str, NumberType)> {
        let (digits, ty) = NumberType::all().find_map(|ty| Some((word.strip_suffix(ty.name)?, ty)))?;
        let is_number = digits.trim_start_matches('-').starts_with(|first: char| first.is_ascii_digit());
        // `0xf32` is an integer, and `0x0_f32` the bits of a float.
        let is_all_hex = ty.is_float() && digits.contains('x') && !digits.ends_with('_');
        (is_number && !is_all_hex).then(|| (digits.trim_end_matches('_'), ty))
    }

    fn is_float(self) -> bool {
        matches!(self.shape, Shape::Float { .. })
    }

    fn is_signed(self) -> bool {
        matches!(self.shape, Shape::Int { signed: true, .. })
    }

    fn width(self) -> u32 {
        if let Shape::Int { width, .. } | Shape::Float { width } = self.shape { width.into() } else { 0 }
    }

    /// The opcode and literals that declare it.
    pub fn declaration(self) -> (Op, Vec<u32>) {
        if self.is_float() {
            (Op::TypeFloat, vec![self.width()])
        } else {
            (Op::TypeInt, vec![self.width(), self.is_signed().into()])
        }
    }

    /// The literal words of a value. Hexadecimal digits give its bits.
    pub fn parse(self, digits: &str) -> Option<Vec<u32>> {
        let width = self.width();
        let scalar = if self.is_float() { Scalar::Float(width) } else { Scalar::Int(width) };
        let bits = literal::parse(digits, scalar, self.is_signed()).ok()?;
        let bits = if self.is_signed() { sign_extend(bits, width) as u64 } else { bits };
        Some([bits as u32, (bits >> 32) as u32][..width.div_ceil(32) as usize].to_vec())
    }

    /// The digits that [`NumberType::parse`] turns into exactly these words, if there are any.
    pub fn digits(self, words: &[u32]) -> Option<String> {
        let width = self.width();
        let bits = words.iter().rev().fold(0, |high, &word| high << 32 | u64::from(word)) & mask(width);
        let digits = match self.is_float().then(|| decode_float(bits, width)) {
            Some(value) if !value.is_finite() => format!("{bits:#x}"),
            Some(value) if width == 64 => format!("{value:?}"),
            Some(value) => format!("{:?}", value as f32),
            None if self.is_signed() => sign_extend(bits, width).to_string(),
            None if bits > 0xFFFF => format!("{bits:#x}"),
            None => bits.to_string(),
        };
        (self.parse(&digits)? == words).then_some(digits)
    }

    /// The digits of a value with this type after them.
    pub fn spell(self, words: &[u32]) -> Option<String> {
        let digits = self.digits(words)?;
        Some(format!("{digits}{}{}", if digits.contains('x') { "_" } else { "" }, self.name))
    }
}

/// A literal word, in decimal or hexadecimal. A negative one is stored in two's complement.
pub fn parse_word(text: &str) -> Option<u32> {
    match text.strip_prefix("0x") {
        Some(hex) => u32::from_str_radix(hex, 16).ok(),
        None => text.parse().ok().or_else(|| text.parse().ok().map(i32::cast_unsigned)),
    }
}
