//! Scalars as people write them.

use std::num::IntErrorKind;

use crate::arith::{Number, Scalar, decode_float, encode_float, mask, sign_extend};

/// Why some text or number is not a value of a type.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum LiteralError {
    #[error("expected true or false")]
    NotBoolean,
    #[error("expected an integer")]
    NotInteger,
    #[error("expected a number")]
    NotNumber,
    #[error("it is out of range")]
    OutOfRange,
}

/// The bits, zero-extended, of the value that `text` spells. `signed` matters only for an integer.
///
/// | type | spellings |
/// | --- | --- |
/// | boolean | `true`, `false`, `1`, `0` |
/// | integer | `-12`, `-0xc` |
/// | float | `2`, `-1.5e3`, `0x1.8p-2`, `inf`, `nan` |
/// | any number | its bits, as `0x3f800000` |
pub fn parse(text: &str, ty: Scalar, signed: bool) -> Result<u64, LiteralError> {
    let magnitude = text.strip_prefix(['-', '+']).unwrap_or(text);
    let hex = magnitude.strip_prefix("0x").or_else(|| magnitude.strip_prefix("0X"));
    let is_negative = text.starts_with('-');
    match (ty, hex) {
        (Scalar::Bool, _) => match text {
            "true" | "1" => Ok(1),
            "false" | "0" => Ok(0),
            _ => Err(LiteralError::NotBoolean),
        },
        (Scalar::Int(width), Some(hex)) if !is_negative => from_bits(digits(hex, 16)?, width),
        (Scalar::Int(width), _) => {
            let value = i128::from(hex.map_or_else(|| digits(magnitude, 10), |hex| digits(hex, 16))?);
            from_integer(if is_negative { -value } else { value }, width, signed)
        }
        (Scalar::Float(width), Some(hex)) => match hex.split_once(['p', 'P']) {
            Some((significand, exponent)) => {
                let value = hex_float(significand, exponent).ok_or(LiteralError::NotNumber)?;
                finite(if is_negative { -value } else { value }, width)
            }
            None if is_negative => Err(LiteralError::NotNumber),
            None => from_bits(digits(hex, 16).or(Err(LiteralError::NotNumber))?, width),
        },
        (Scalar::Float(width), None) => {
            // By way of an `f64`, an `f32` would be rounded twice.
            let value = if width == 32 { text.parse::<f32>().map(f64::from) } else { text.parse() };
            let value = value.or(Err(LiteralError::NotNumber))?;
            if magnitude.starts_with(char::is_alphabetic) { from_float(value, width) } else { finite(value, width) }
        }
    }
}

/// Text that [`parse`] gives this number for, or any NaN for a NaN.
pub fn format(Number { ty, bits }: Number, signed: bool) -> String {
    match ty {
        Scalar::Bool => (bits != 0).to_string(),
        Scalar::Int(width) if signed => sign_extend(bits, width).to_string(),
        Scalar::Int(_) => bits.to_string(),
        Scalar::Float(64) => format!("{:?}", f64::from_bits(bits)),
        Scalar::Float(width) => format!("{:?}", decode_float(bits, width) as f32),
    }
}

/// `bits`, if a scalar of this width has room for them.
pub fn from_bits(bits: u64, width: u32) -> Result<u64, LiteralError> {
    if bits <= mask(width) { Ok(bits) } else { Err(LiteralError::OutOfRange) }
}

/// The bits of an integer, if its type can hold it.
pub fn from_integer(value: i128, width: u32, signed: bool) -> Result<u64, LiteralError> {
    let range = if signed { -(1 << (width - 1))..1 << (width - 1) } else { 0..1 << width };
    if range.contains(&value) { Ok(value as u64 & mask(width)) } else { Err(LiteralError::OutOfRange) }
}

/// The bits of the nearest float of this width, unless that would make a finite value infinite.
pub fn from_float(value: f64, width: u32) -> Result<u64, LiteralError> {
    if value.is_finite() { finite(value, width) } else { Ok(encode_float(value, width)) }
}

fn finite(value: f64, width: u32) -> Result<u64, LiteralError> {
    let bits = encode_float(value, width);
    if decode_float(bits, width).is_finite() { Ok(bits) } else { Err(LiteralError::OutOfRange) }
}

fn digits(text: &str, radix: u32) -> Result<u64, LiteralError> {
    match u64::from_str_radix(text, radix) {
        Ok(value) if !text.starts_with('+') => Ok(value),
        Err(error) if *error.kind() == IntErrorKind::PosOverflow => Err(LiteralError::OutOfRange),
        _ => Err(LiteralError::NotInteger),
    }
}

fn hex_float(significand: &str, exponent: &str) -> Option<f64> {
    let (whole, fraction) = significand.split_once('.').unwrap_or((significand, ""));
    let fraction = fraction.trim_end_matches('0');
    let all = digits(&[whole, fraction].concat(), 16).ok()?;
    let places = i32::try_from(fraction.len()).ok()?.checked_mul(4)?;
    Some(libm::scalbn(all as f64, exponent.parse::<i32>().ok()?.checked_sub(places)?))
}
