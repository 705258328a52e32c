//! What the SPIR-V specification says, with no knowledge of Planish's IR: the grammar, how
//! words are laid out, and arithmetic on scalars.

pub mod arith;
pub mod binary;
pub mod enablers;
pub mod grammar;
pub mod literal;
mod op;
pub mod operands;

pub use op::{ExtSet, Op};

/// The values of the enumerations that the compiler names, spelled as in the specification.
#[allow(non_snake_case, non_upper_case_globals)]
mod names {
    include!("generated/names.rs");
}
pub use names::*;
