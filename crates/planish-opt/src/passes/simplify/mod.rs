//! Rebuilds a function in a forward walk, simplifying each instruction as it is added.
//!
//! ```text
//! a = IAdd x 0; b = IMul a 4; c = IMul x 4                 b = IMul x 4
//! If true { Store p (ISub b c) }                           Store p 0
//! ```
//!
//! `control` walks the constructs, and prunes and flattens them. `emitter` takes each instruction: it
//! folds constants, tries the rules in `algebra.rules` and `composite`, and reuses an equal
//! instruction that is in scope. `facts` keeps the range of each value, narrowed by the conditions
//! under which the current code runs.
//!
//! No instruction is moved or made to run when it did not, and each rule holds for every value of its
//! type. The cost is linear: a rule looks a bounded number of definitions deep.

mod composite;
mod control;
mod emitter;
mod facts;
mod float;
mod float_uses;
mod foreign;
mod guards;
mod offsets;
mod params;
mod rules;

use planish_ir::{Code, Structure};

use crate::analysis::range::Range;
use crate::context::{Analyses, Context};
pub use rules::RULES;

pub fn run(cx: &mut Context, body: &mut Code, analyses: &Analyses) -> bool {
    let first = walk(cx, body, &analyses.structure);
    if first.found_invariant {
        *body = walk(cx, &first.body, &Structure::of(&first.body)).body;
    } else if first.changed {
        *body = first.body;
    }
    first.changed || first.found_invariant
}

/// Simplifies a body once, and gives the range that was found for each value of the result.
pub fn run_for_ranges(cx: &mut Context, body: &mut Code) -> Vec<Range> {
    let outcome = walk(cx, body, &Structure::of(body));
    *body = outcome.body;
    outcome.facts.into_ranges()
}

fn walk(cx: &mut Context, body: &Code, structure: &Structure) -> control::Outcome {
    let float_uses = float_uses::FloatUses::new(cx, body, structure);
    let emitter = emitter::Emitter::new(cx.globals, float_uses, body, structure.depth);
    control::Walk::new(emitter, body, structure).run()
}
