//! A value for a specialisation constant, as the user gives it.

use std::fmt;
use std::str::FromStr;

/// A value for one specialisation constant.
///
/// It parses from `ID_OR_NAME=VALUE`, where digits alone are an id, and the value is
/// [text](SpecValue::Text).
#[derive(Clone, Debug, PartialEq)]
pub struct Spec {
    /// Which constant.
    pub key: SpecKey,
    /// Its value.
    pub value: SpecValue,
}

impl Spec {
    /// As in `Spec::new(3, true)` and `Spec::new("EXPOSURE", 1.5)`.
    pub fn new(key: impl Into<SpecKey>, value: impl Into<SpecValue>) -> Spec {
        Spec { key: key.into(), value: value.into() }
    }
}

/// Which specialisation constant is meant.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum SpecKey {
    /// Its `SpecId`: `constant_id` in GLSL, `@id` in WGSL.
    Id(u32),
    /// Its debug name.
    Name(String),
}

/// A value, which is checked against the type of the constant that it is given to.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum SpecValue {
    /// For a boolean.
    Bool(bool),
    /// For an integer whose type can hold it.
    Int(i128),
    /// For a float, rounded to the nearest. A finite value may not become infinite.
    Float(f64),
    /// For any type, as Vulkan takes it: `size` bytes, or 4 for a boolean, which is true unless it is 0.
    Raw {
        /// The bytes as a number, zero-extended.
        bits: u64,
        /// How many bytes were given.
        size: usize,
    },
    /// For any type that it spells a value of: `true`, `-12`, `1.5e3`, or bits as `0x3f800000`.
    Text(String),
}

/// Text that is not `ID_OR_NAME=VALUE`.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct SpecSyntaxError(&'static str);

impl FromStr for Spec {
    type Err = SpecSyntaxError;

    fn from_str(text: &str) -> Result<Spec, SpecSyntaxError> {
        // A debug name may hold an equals sign, and a value cannot.
        let sides = text.rsplit_once('=').map(|(key, value)| (key.trim(), value.trim()));
        let (key, value) = sides
            .filter(|(key, value)| !key.is_empty() && !value.is_empty())
            .ok_or(SpecSyntaxError("expected ID_OR_NAME=VALUE"))?;
        let key = match key.parse() {
            Ok(id) => SpecKey::Id(id),
            Err(_) if key.bytes().all(|byte| byte.is_ascii_digit()) => {
                return Err(SpecSyntaxError("an id has at most 32 bits"));
            }
            Err(_) => key.into(),
        };
        Ok(Spec { key, value: SpecValue::Text(value.to_owned()) })
    }
}

impl fmt::Display for SpecKey {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            SpecKey::Id(id) => write!(f, "{id}"),
            SpecKey::Name(name) => write!(f, "`{}`", name.escape_debug()),
        }
    }
}

impl fmt::Display for SpecValue {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            SpecValue::Bool(value) => write!(f, "{value}"),
            SpecValue::Int(value) => write!(f, "{value}"),
            SpecValue::Float(value) => write!(f, "{value:?}"),
            SpecValue::Raw { bits, size } => write!(f, "{bits:#x} in {size} byte{}", if *size == 1 { "" } else { "s" }),
            SpecValue::Text(text) => write!(f, "`{}`", text.escape_debug()),
        }
    }
}

macro_rules! conversions {
    ($($target:ident::$variant:ident from $($source:ty),+;)+) => {
        $($(impl From<$source> for $target {
            fn from(value: $source) -> $target {
                $target::$variant(value.into())
            }
        })+)+
    };
}

conversions! {
    SpecKey::Id from u32;
    SpecKey::Name from &str, String;
    SpecValue::Bool from bool;
    SpecValue::Int from i8, i16, i32, i64, u8, u16, u32, u64;
    SpecValue::Float from f32, f64;
}
