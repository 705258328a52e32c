//! A module's specialisation constants, and the check of values against them.

use std::fmt;
use std::ops::Range;

use planish_ir::{Globals, Module, Op, Shape, Value};
use planish_spec::Decoration;
use planish_spec::arith::{Scalar, mask};
use planish_spec::binary::decode_string;
use planish_spec::literal::{self, LiteralError};
use rustc_hash::FxHashMap;

use super::{Spec, SpecKey, SpecValue};

/// Why a module cannot be specialised with some values.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum SpecError {
    /// No constant has this id or name.
    #[error("there is no specialisation constant {key}; {known}")]
    Unknown {
        /// What was asked for.
        key: SpecKey,
        /// What the module has, in words.
        known: String,
    },
    /// Constants with different ids have this name.
    #[error("several specialisation constants are named {0}; give an id")]
    Ambiguous(SpecKey),
    /// The value is of another type than its constant, or is out of its range.
    #[error("specialisation constant {key} has the type {ty}, and cannot be {value}: {cause}")]
    WrongValue {
        /// The constant, as it was asked for.
        key: SpecKey,
        /// The constant's type.
        ty: SpecType,
        /// The value, in words.
        value: String,
        /// What is wrong with it.
        cause: String,
    },
    /// The values would make the module invalid, as by giving an array no elements.
    #[error("with these specialisation constants, {0}")]
    Invalid(String),
}

/// The type of a specialisation constant. Widths are in bits.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum SpecType {
    /// A boolean.
    Bool,
    /// A signed integer.
    Signed(u32),
    /// An unsigned integer.
    Unsigned(u32),
    /// An IEEE 754 float.
    Float(u32),
    /// Any other number, such as a bfloat16. Its value is given as bits.
    Other(u32),
}

impl SpecType {
    /// The bytes that a value takes in a `VkSpecializationInfo`.
    pub fn size(self) -> usize {
        self.width().div_ceil(8) as usize
    }

    fn width(self) -> u32 {
        match self {
            SpecType::Bool => 32,
            SpecType::Signed(width) | SpecType::Unsigned(width) | SpecType::Float(width) | SpecType::Other(width) => {
                width
            }
        }
    }

    #[inline]
    fn bits_of(self, value: &SpecValue) -> Result<u64, String> {
        use SpecType::*;
        let signed = matches!(self, Signed(_));
        let bits = match (self, value) {
            (_, &SpecValue::Raw { size, .. }) if size != self.size() => {
                return Err(format!("its size is {}", self.size()));
            }
            (Bool, &SpecValue::Raw { bits, .. }) => Ok((bits != 0).into()),
            (_, &SpecValue::Raw { bits, .. }) => literal::from_bits(bits, self.width()),
            (Bool, &SpecValue::Bool(value)) => Ok(value.into()),
            (Bool, SpecValue::Text(text)) => literal::parse(text, Scalar::Bool, false),
            (Bool, _) => Err(LiteralError::NotBoolean),
            (Signed(width) | Unsigned(width), &SpecValue::Int(value)) => literal::from_integer(value, width, signed),
            (Signed(width) | Unsigned(width), SpecValue::Text(text)) => {
                literal::parse(text, Scalar::Int(width), signed)
            }
            (Signed(_) | Unsigned(_), _) => Err(LiteralError::NotInteger),
            (Float(width), &SpecValue::Float(value)) => literal::from_float(value, width),
            (Float(width), SpecValue::Text(text)) => literal::parse(text, Scalar::Float(width), false),
            (Float(_), _) => return Err("expected a float".into()),
            (Other(width), SpecValue::Text(text)) if text.starts_with("0x") => {
                literal::parse(text, Scalar::Int(width), false)
            }
            (Other(_), _) => return Err("expected its bits, as in 0x3f80".into()),
        };
        bits.map_err(|error| error.to_string())
    }
}

impl fmt::Display for SpecType {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            SpecType::Bool => f.write_str("bool"),
            SpecType::Signed(width) => write!(f, "i{width}"),
            SpecType::Unsigned(width) => write!(f, "u{width}"),
            SpecType::Float(width) => write!(f, "f{width}"),
            SpecType::Other(width) => write!(f, "of a {width}-bit number"),
        }
    }
}

/// A scalar constant that has a `SpecId`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SpecConstant {
    /// Its `SpecId`. Several constants may share one, and then share their value.
    pub id: u32,
    /// Its debug name.
    pub name: Option<String>,
    /// Its type.
    pub ty: SpecType,
    /// The bits of its default, zero-extended.
    pub default: u64,
    global: Value,
}

impl SpecConstant {
    fn of(globals: &Globals, global: Value) -> Option<SpecConstant> {
        let inst = globals[global];
        let default = scalar_default(globals, global)?;
        let id = *globals.decoration(global, Decoration::SpecId)?.first()?;
        let ty = match globals.shape(inst.ty) {
            Shape::Bool => SpecType::Bool,
            Shape::Int { width, signed: true } => SpecType::Signed(width.into()),
            Shape::Int { width, .. } => SpecType::Unsigned(width.into()),
            Shape::Float { width } => SpecType::Float(width.into()),
            _ => SpecType::Other(*globals.literals(inst.ty.0).first().filter(|&&width| width <= 64)?),
        };
        let name = globals.notes.source(inst.origin).name.some().map(|name| decode_string(globals.notes.get(name).2));
        Some(SpecConstant {
            id,
            name: name.filter(|name| !name.is_empty()),
            ty,
            default: default & mask(ty.width()),
            global,
        })
    }
}

/// The default of a scalar specialisation constant. A narrow one may be sign-extended.
fn scalar_default(globals: &Globals, global: Value) -> Option<u64> {
    match globals[global].op {
        Op::SpecConstantTrue => Some(1),
        Op::SpecConstantFalse => Some(0),
        Op::SpecConstant => Some(globals.literals(global).iter().rfold(0, |high, &word| high << 32 | u64::from(word))),
        _ => None,
    }
}

/// The specialisation constants of a module.
#[derive(Clone, Debug)]
pub struct SpecConstants {
    list: Vec<SpecConstant>,
    by_id: FxHashMap<u32, Range<usize>>,
    /// `None` for a name that several ids have.
    by_name: FxHashMap<String, Option<u32>>,
    /// One past the index of the last constant among the globals.
    end: usize,
}

/// The bits that have been given to each constant, by its index among the globals.
pub struct Given(Vec<Option<u64>>);

impl Given {
    #[inline]
    pub fn get(&self, global: Value) -> Option<u64> {
        *self.0.get(global.index())?
    }
}

impl SpecConstants {
    #[doc(hidden)]
    pub fn of(module: &Module) -> SpecConstants {
        let globals = &module.globals;
        let mut list: Vec<SpecConstant> =
            globals.iter().filter_map(|global| SpecConstant::of(globals, global)).collect();
        let end = list.last().map_or(0, |last| last.global.index() + 1);
        list.sort_by_key(|constant| constant.id);
        let (mut by_id, mut by_name) = (FxHashMap::default(), FxHashMap::default());
        for (position, constant) in list.iter().enumerate() {
            by_id.entry(constant.id).or_insert(position..position).end = position + 1;
            if let Some(name) = &constant.name {
                let id: &mut Option<u32> = by_name.entry(name.clone()).or_insert(Some(constant.id));
                *id = id.filter(|&id| id == constant.id);
            }
        }
        SpecConstants { list, by_id, by_name, end }
    }

    /// Every constant, used or not, in the order of their ids.
    pub fn all(&self) -> &[SpecConstant] {
        &self.list
    }

    /// The id and the bits, zero-extended, of each constant that `specs` name. The last value counts.
    ///
    /// # Errors
    /// An id or name that the module lacks, or a value that does not suit its constant.
    pub fn resolve(&self, specs: &[Spec]) -> Result<Vec<(u32, u64)>, SpecError> {
        let given = self.given(specs)?;
        let mut values: Vec<(u32, u64)> =
            self.list.iter().filter_map(|constant| Some((constant.id, given.get(constant.global)?))).collect();
        values.dedup_by_key(|&mut (id, _)| id);
        Ok(values)
    }

    pub(super) fn globals(&self) -> impl Iterator<Item = Value> {
        self.list.iter().map(|constant| constant.global)
    }

    #[inline]
    pub(super) fn with_id(&self, id: u32) -> &[SpecConstant] {
        self.by_id.get(&id).map_or(&[], |range| &self.list[range.clone()])
    }

    pub(super) fn given<'a>(&self, specs: impl IntoIterator<Item = &'a Spec>) -> Result<Given, SpecError> {
        let mut given = vec![None; self.end];
        for Spec { key, value } in specs {
            let constants = match key {
                SpecKey::Id(id) => self.with_id(*id),
                SpecKey::Name(name) => match self.by_name.get(name) {
                    Some(id) => self.with_id(id.ok_or_else(|| SpecError::Ambiguous(key.clone()))?),
                    None => &[],
                },
            };
            if constants.is_empty() {
                return Err(SpecError::Unknown { key: key.clone(), known: self.describe() });
            }
            for &SpecConstant { ty, global, .. } in constants {
                let wrong = |cause| SpecError::WrongValue { key: key.clone(), ty, value: value.to_string(), cause };
                given[global.index()] = Some(ty.bits_of(value).map_err(wrong)?);
            }
        }
        Ok(Given(given))
    }

    #[cold]
    fn describe(&self) -> String {
        const MAX_LISTED: usize = 12;
        let entry = |sharing: &[SpecConstant]| match sharing.iter().find_map(|constant| constant.name.as_ref()) {
            Some(name) => format!("{} ({})", sharing[0].id, name.escape_debug()),
            None => sharing[0].id.to_string(),
        };
        let listed: Vec<String> = self.list.chunk_by(|a, b| a.id == b.id).take(MAX_LISTED).map(entry).collect();
        match self.by_id.len() {
            0 => "the module has none".into(),
            1..=MAX_LISTED => format!("the module has {}", listed.join(", ")),
            count => format!("the module has {} and {} more", listed.join(", "), count - MAX_LISTED),
        }
    }
}
