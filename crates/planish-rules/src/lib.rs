//! Reads a table of algebraic rules, and generates the Rust that applies them.
//!
//! The table is `algebra.rules` in `planish-opt`, which opens with a description of the language. `syntax` parses a
//! line, `expand` makes one [`Case`] for each choice of opcodes and order of operands, and `lower` resolves its names.
//! The [`matcher`] and the proofs in `planish-prove` are both made from those cases.

mod case;
mod expand;
mod lower;
mod matcher;
mod opcode;
mod syntax;
mod table;

pub use case::{Case, Condition, Contract, Infix, Literal, Output, Pattern, Relation, TypeOf, Word};
pub use matcher::matcher;
pub use opcode::{Opcode, Signature};
pub use table::{Error, Rule, Table};
