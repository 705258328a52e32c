//! The spellings of scalars, and the edges of each type's range.

use planish_spec::arith::Scalar::{Bool, Float, Int};
use planish_spec::literal::LiteralError::*;
use planish_spec::literal::parse;

#[test]
fn booleans() {
    for (text, expected) in [("true", Ok(1)), ("0", Ok(0)), ("2", Err(NotBoolean)), ("", Err(NotBoolean))] {
        assert_eq!(parse(text, Bool, false), expected, "{text}");
    }
}

#[test]
fn integers() {
    for (text, width, signed, expected) in [
        ("255", 8, false, Ok(255)),
        ("256", 8, false, Err(OutOfRange)),
        ("-1", 32, false, Err(OutOfRange)),
        ("-128", 8, true, Ok(0x80)),
        ("-129", 8, true, Err(OutOfRange)),
        ("128", 8, true, Err(OutOfRange)),
        ("0xFF", 8, true, Ok(0xFF)),
        ("0x100", 8, true, Err(OutOfRange)),
        ("-0x10", 16, true, Ok(0xFFF0)),
        ("+7", 32, true, Ok(7)),
        ("18446744073709551615", 64, false, Ok(u64::MAX)),
        ("18446744073709551616", 64, false, Err(OutOfRange)),
        ("-9223372036854775808", 64, true, Ok(1 << 63)),
        ("1.0", 32, true, Err(NotInteger)),
        ("-+1", 32, true, Err(NotInteger)),
        ("true", 32, false, Err(NotInteger)),
    ] {
        assert_eq!(parse(text, Int(width), signed), expected, "{text}");
    }
}

#[test]
fn floats() {
    for (text, width, expected) in [
        ("1.5", 16, Ok(0x3E00)),
        ("65504", 16, Ok(0x7BFF)),
        ("65520", 16, Err(OutOfRange)),
        ("-0", 32, Ok(0x8000_0000)),
        // Just above half way between two `f32`s, by less than an `f64` can tell.
        ("1.00000005960464477539062500001", 32, Ok(0x3F80_0001)),
        ("1e39", 32, Err(OutOfRange)),
        ("1e39", 64, Ok(1e39f64.to_bits())),
        ("-inf", 32, Ok(0xFF80_0000)),
        ("nan", 16, Ok(0x7E00)),
        ("0x7fc00001", 32, Ok(0x7FC0_0001)),
        ("-0x1.8p-2", 32, Ok((-0.375f32).to_bits().into())),
        ("0x1p16", 16, Err(OutOfRange)),
        ("0x1.8", 32, Err(NotNumber)),
        ("true", 32, Err(NotNumber)),
    ] {
        assert_eq!(parse(text, Float(width), false), expected, "{text}");
    }
}
