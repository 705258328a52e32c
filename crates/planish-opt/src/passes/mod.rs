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
mod unread_shared;
pub mod unroll;
pub mod unroll_hinted;

use planish_ir::{Code, FunctionId, Module};

use crate::analysis::calls::CallGraph;
use crate::context::{Analyses, Context, Goal};

/// Returns whether it changed the function.
type FunctionPass = fn(&mut Context, &mut Code, &Analyses) -> bool;
/// Returns the functions that it changed.
type ModulePass = fn(&mut Module, &CallGraph, Goal) -> Vec<FunctionId>;

#[derive(Debug)]
pub struct Pass {
    pub name: &'static str,
    pub about: &'static str,
    /// Its position in [`PASSES`].
    index: u32,
    pub(crate) on_function: Option<FunctionPass>,
    /// A pass that has both forms does more in this one.
    pub(crate) on_module: Option<ModulePass>,
    pub(crate) allows_rigid_results: bool,
}

impl Pass {
    pub fn named(name: &str) -> Option<&'static Pass> {
        PASSES.iter().copied().find(|pass| pass.name == name)
    }

    const fn on_function(self, run: FunctionPass) -> Pass {
        Pass { on_function: Some(run), ..self }
    }

    const fn on_module(self, run: ModulePass) -> Pass {
        Pass { on_module: Some(run), ..self }
    }

    /// Lets it run on a function that [has rigid results](planish_ir::exits::has_rigid_results). It must give no
    /// construct another exit.
    const fn even_if_rigid(self) -> Pass {
        Pass { allows_rigid_results: true, ..self }
    }
}

impl PartialEq for Pass {
    fn eq(&self, other: &Pass) -> bool {
        self.index == other.index
    }
}

#[derive(Clone, Copy, Default, PartialEq)]
pub struct PassSet(u64);

impl PassSet {
    pub fn of(passes: &[&Pass]) -> PassSet {
        PassSet(passes.iter().fold(0, |bits, pass| bits | 1 << pass.index))
    }

    pub fn extend(&mut self, passes: &[&Pass]) {
        self.0 |= PassSet::of(passes).0;
    }

    pub fn contains(self, pass: &Pass) -> bool {
        self.0 >> pass.index & 1 != 0
    }
}

macro_rules! passes {
    ($($constant:ident $name:literal $about:literal $(.$property:ident($($argument:expr)?))*;)*) => {
        #[allow(non_camel_case_types, clippy::upper_case_acronyms)]
        enum Position { $($constant),* }
        $(pub(crate) static $constant: Pass = Pass {
            name: $name, about: $about, index: Position::$constant as u32,
            on_function: None, on_module: None, allows_rigid_results: false,
        }$(.$property($($argument)?))*;)*
        pub static PASSES: &[&Pass] = &[$(&$constant),*];
    };
}

passes! {
    INLINE "inline" "Replace calls with the body of the callee"
        .on_function(inline::run).even_if_rigid();
    PROMOTE "promote" "Split variables into their members, and turn those into SSA values"
        .on_function(promote::run).even_if_rigid();
    PROMOTE_HANDLES "promote-handles" "Take images, samplers and buffers out of variables and structs"
        .even_if_rigid();
    SIMPLIFY "simplify" "Fold constants, apply algebraic rules, number values and prune branches"
        .on_function(simplify::run).even_if_rigid();
    MEMORY "memory" "Forward stores to loads, and remove repeated loads and overwritten stores"
        .on_function(memory::run).even_if_rigid();
    DCE "dce" "Remove code that no effect depends on"
        .on_function(dce::run).on_module(dce::run_on_module).even_if_rigid();
    DEAD_INSERTS "dead-inserts" "Remove the parts of composites that nothing reads"
        .on_function(dead_inserts::run).on_module(dead_inserts::run_on_module).even_if_rigid();
    NEST_EXITS "nest-exits" "Turn early exits into if and else"
        .on_function(nest_exits::run);
    IF_CONVERT "if-convert" "Turn small branches into selects"
        .on_function(if_convert::run).even_if_rigid();
    FUSE_SELECTIONS "fuse-selections" "Merge a selection into the construct that decides it"
        .on_function(fuse_selections::run);
    SHARE "share" "Compute once what several branches compute"
        .on_function(share::run).even_if_rigid();
    MERGE_TAILS "merge-tails" "Move what both arms of an if end with below it"
        .on_function(merge_tails::run).even_if_rigid();
    DROP_GUARDS "drop-guards" "Remove the tests of loop counters that cannot expire"
        .on_function(drop_guards::run).even_if_rigid();
    UNROLL "unroll" "Unroll loops with a small, constant trip count"
        .on_function(unroll::run);
    UNROLL_HINTED "unroll-hinted" "Unroll the loops that are marked Unroll and have a constant trip count"
        .on_function(unroll_hinted::run);
    LICM "licm" "Hoist invariant code out of loops"
        .on_function(licm::run).even_if_rigid();
    FORWARD_COPIES "forward-copies" "Read memory itself, and not a variable that is a copy of it"
        .on_function(forward_copies::run).even_if_rigid();
    NARROW_LOADS "narrow-loads" "Load only the parts of a struct or an array that are used"
        .on_function(narrow_loads::run).even_if_rigid();
    SPLIT_LOADS "split-loads" "Load member by member the aggregates that other tools cannot read whole"
        .on_module(split_loads::run);
    UNREAD_SHARED "unread-shared" "Remove the stores to workgroup variables that nothing reads"
        .on_module(unread_shared::run);
    INFER_EFFECTS "infer-effects" "Summarise functions, and trim their parameters and results"
        .on_module(infer_effects::run);
}
