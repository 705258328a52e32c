//! The capabilities and extensions that the grammar lists for instructions and enumerants. Of several,
//! any one enables it. What only the specification's prose requires is not here.

use crate::Op;

/// Something that a module may have to enable before it uses it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Feature {
    Op(Op),
    /// A case or one bit of the enumeration with this index.
    Case(u8, u32),
}

impl Feature {
    /// The declaration of a capability. Its own [`capabilities`](Feature::capabilities) are those that it implies.
    pub fn capability(capability: u32) -> Feature {
        Feature::Case(tables::CAPABILITY, capability)
    }

    /// Whether the grammar has it.
    pub fn is_known(self) -> bool {
        match self {
            Feature::Op(op) => op.info().is_some(),
            Feature::Case(index, value) => crate::grammar::Enumeration::get(index).case(value).is_some(),
        }
    }

    pub fn capabilities(self) -> impl Iterator<Item = u32> {
        self.rows(&tables::CAPABILITIES)
    }

    pub fn extensions(self) -> impl Iterator<Item = &'static str> {
        self.rows(&tables::EXTENSIONS).map(|index| tables::EXTENSION_NAMES[index as usize])
    }

    /// The order of the tables.
    fn sort_key(self) -> (Option<u8>, u32) {
        match self {
            Feature::Op(op) => (None, op.0.into()),
            Feature::Case(index, value) => (Some(index), value),
        }
    }

    fn rows(self, table: &'static [(Feature, u32)]) -> impl Iterator<Item = u32> {
        let first = table.partition_point(|row| row.0.sort_key() < self.sort_key());
        table[first..].iter().take_while(move |row| row.0 == self).map(|row| row.1)
    }
}

/// By rising feature. They hold no pointers, which the loader would have to fix up at every start.
mod tables {
    use super::Feature::{self, Case, Op as Inst};
    use crate::Op;

    include!("generated/enablers.rs");
}
