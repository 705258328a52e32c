//! A module's specialisation constants, as C reads them.

use std::ffi::{CString, c_char};

use planish::{SpecConstant, SpecConstants, SpecType};

use crate::arguments::Kind;
use crate::output::c_string;

/// A specialisation constant. Several may share an id, and then share their value.
#[repr(C)]
pub struct Constant {
    /// Its debug name, or NULL.
    pub name: *const c_char,
    pub id: u32,
    /// The kind of value that suits it. It is `PLANISH_KIND_BYTES` for a number such as a bfloat16.
    pub kind: Kind,
    /// Its size in bytes. A boolean has 4.
    pub size: usize,
    /// The bits of its default, zero-extended.
    pub default_bits: u64,
}

pub struct Constants {
    list: Vec<Constant>,
    /// What `list` points into.
    _names: Vec<Option<CString>>,
}

impl Constants {
    pub fn of(constants: &SpecConstants) -> Constants {
        let names: Vec<_> = constants.all().iter().map(|constant| constant.name.as_deref().map(c_string)).collect();
        let describe = |(constant, name): (&SpecConstant, &Option<CString>)| Constant {
            name: name.as_deref().map_or(std::ptr::null(), |name| name.as_ptr()),
            id: constant.id,
            kind: match constant.ty {
                SpecType::Bool => Kind::Bool,
                SpecType::Signed(_) => Kind::Int,
                SpecType::Unsigned(_) => Kind::Uint,
                SpecType::Float(_) => Kind::Float,
                _ => Kind::Bytes,
            },
            size: constant.ty.size(),
            default_bits: constant.default,
        };
        Constants { list: constants.all().iter().zip(&names).map(describe).collect(), _names: names }
    }

    pub fn list(&self) -> &[Constant] {
        &self.list
    }
}
