//! The passes. Each file opens with what its pass does, why that is legal, and what it costs.

pub mod convert;
mod dce;
pub mod dead_inserts;
mod drop_guards;
mod forward_copies;
mod fuse_selections;
mod if_convert;
pub mod infer_effects;
pub mod inline;
mod licm;
mod memory;
mod merge_tails;
mod narrow_loads;
mod nest_exits;
mod partial_load;
mod promote;
pub mod promote_handles;
mod share;
pub mod simplify;
mod split_loads;
mod unroll;
mod unroll_hinted;

use planish_ir::{Code, Module};

use crate::analysis::calls::CallGraph;
use crate::context::{Analyses, Context, Goal};

/// Works on one function, and returns whether it changed it.
type Local = fn(&mut Context, &mut Code, &Analyses) -> bool;
/// Works across functions, and returns those that it changed.
type Global = fn(&mut Module, &CallGraph, Goal) -> Vec<usize>;

#[derive(Debug)]
pub struct Pass {
    pub name: &'static str,
    pub about: &'static str,
    /// Its own bit, in a set of passes.
    pub(crate) bit: u32,
    pub(crate) local: Option<Local>,
    /// A pass that has both forms does more in this one.
    pub(crate) global: Option<Global>,
}

impl Pass {
    pub fn named(name: &str) -> Option<&'static Pass> {
        PASSES.iter().copied().find(|pass| pass.name == name)
    }
}

macro_rules! passes {
    ($($constant:ident $name:literal $about:literal: $local:expr, $global:expr;)*) => {
        #[allow(non_camel_case_types, clippy::upper_case_acronyms)]
        enum Position { $($constant),* }
        $(pub(crate) static $constant: Pass = Pass {
            name: $name, about: $about, bit: 1 << Position::$constant as u32, local: $local, global: $global
        };)*
        pub static PASSES: &[&Pass] = &[$(&$constant),*];
    };
}

passes! {
    INLINE "inline" "Replace calls with the body of the callee":
        Some(inline::run), None;
    PROMOTE "promote" "Split variables into their members, and turn those into SSA values":
        Some(promote::run), None;
    PROMOTE_HANDLES "promote-handles" "Take images, samplers and buffers out of variables and structs":
        None, Some(promote_handles::run);
    SIMPLIFY "simplify" "Fold constants, apply algebraic rules, number values and prune branches":
        Some(simplify::run), None;
    MEMORY "memory" "Forward stores to loads, and remove repeated loads and overwritten stores":
        Some(memory::run), None;
    DCE "dce" "Remove code that no effect depends on":
        Some(dce::run), Some(dce::run_on_module);
    DEAD_INSERTS "dead-inserts" "Remove the parts of composites that nothing reads":
        Some(dead_inserts::run), Some(dead_inserts::run_on_module);
    NEST_EXITS "nest-exits" "Turn early exits into if and else":
        Some(nest_exits::run), None;
    IF_CONVERT "if-convert" "Turn small branches into selects":
        Some(if_convert::run), None;
    FUSE_SELECTIONS "fuse-selections" "Merge a selection into the construct that decides it":
        Some(fuse_selections::run), None;
    SHARE "share" "Compute once what several branches compute":
        Some(share::run), None;
    MERGE_TAILS "merge-tails" "Move what both arms of an if end with below it":
        Some(merge_tails::run), None;
    DROP_GUARDS "drop-guards" "Remove the tests of loop counters that cannot expire":
        Some(drop_guards::run), None;
    UNROLL "unroll" "Unroll loops with a small, constant trip count":
        Some(unroll::run), None;
    UNROLL_HINTED "unroll-hinted" "Unroll the loops that are marked Unroll and have a constant trip count":
        Some(unroll_hinted::run), None;
    LICM "licm" "Hoist invariant code out of loops":
        Some(licm::run), None;
    FORWARD_COPIES "forward-copies" "Read memory itself, and not a variable that is a copy of it":
        Some(forward_copies::run), None;
    NARROW_LOADS "narrow-loads" "Load only the parts of a struct or an array that are used":
        Some(narrow_loads::run), None;
    SPLIT_LOADS "split-loads" "Load member by member the aggregates that other tools cannot read whole":
        None, Some(split_loads::run);
    INFER_EFFECTS "infer-effects" "Summarise functions, and trim their parameters and results":
        None, Some(infer_effects::run);
}
