//! Changes that are made on a module's words, with no IR in between.
//!
//! An edit alters what it promises and nothing else: every other instruction stays word for word. One that
//! need not tell ids from literals also works on a module that the reader declines. Each takes a module in
//! the host's byte order, and its cost is linear unless its file says otherwise.

pub mod binary;
mod capabilities;
mod descriptor_sets;
mod ids;
mod interface;
mod operands;
mod strip;
mod volatile;

use planish_spec::{LoopControl, Op};

pub use capabilities::trim_capabilities;
pub use descriptor_sets::{switch_binding, switch_descriptor_set};
pub use ids::{canonicalize_ids, compact_ids};
pub use interface::remove_unused_interface_variables;
pub use strip::{strip_debug, strip_non_semantic};
pub use volatile::spread_volatile_semantics;

/// How many loops are marked `Unroll`.
pub fn count_hinted_loops(words: &[u32]) -> usize {
    let is_hinted = |inst: &binary::Instruction| {
        inst.op == Op::LoopMerge && inst.operands.get(2).is_some_and(|control| control & LoopControl::Unroll != 0)
    };
    binary::instructions(words).filter(is_hinted).count()
}

/// Why an edit cannot be made.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("word {offset}: {cause}")]
pub struct EditError {
    offset: usize,
    cause: String,
}

type Result<T> = std::result::Result<T, EditError>;
