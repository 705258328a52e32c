//! The proofs of the rules and of ranges, and the tests of the prover.

mod planted;
mod ranges;
mod rules;
mod semantics;
