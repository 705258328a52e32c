//! Proves Planish's algebraic rules and its arithmetic on ranges, with the SMT solver z3. The proofs are this crate's
//! tests.
//!
//! [`semantics`] says what each opcode computes, as a [`Term`]. [`rules`] and [`ranges`] state their claims in those
//! terms, and the [`Solver`] looks for a counterexample to each.

mod encoding;
mod explore;
pub mod lemmas;
pub mod ranges;
pub mod rules;
pub mod semantics;
mod solver;
mod symbol;
mod term;

pub use encoding::Encoding;
pub use explore::{choose, explore};
pub use solver::{Failure, Solver};
pub use symbol::Symbol;
pub use term::{Sort, Term};
