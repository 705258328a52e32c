//! Unrolls the loops that ask for it, as `[[unroll]]` does.
//!
//! ```text
//! Loop (i = 0) Unroll { If i >= 21 { Exit loop }  A(i); Next (i + 1) }       A(0); A(1); .. A(20)
//! ```
//!
//! The trip count must be a constant, at least once the loops round it have been unrolled, so each run takes one level
//! of a nest, and the schedule simplifies between runs. A loop that stays keeps its hint for the driver. The cost is linear
//! in the output, whose growth is limited for the whole module.

use planish_ir::{Code, Op, Role, Value};
use planish_spec::LoopControl;

use super::unroll;
use crate::context::{Analyses, Context};

pub const MAX_TRIPS: u64 = 1024;
/// How large a loop may become if it has an early exit or holds a loop that stays. Its copies cannot be merged or
/// scheduled together, so they gain little.
const MAX_IRREGULAR: usize = 1024;

pub fn is_hinted(control: u32) -> bool {
    control & (LoopControl::Unroll | LoopControl::DontUnroll) == LoopControl::Unroll
}

pub fn run(cx: &mut Context, body: &mut Code, analyses: &Analyses) -> bool {
    let calls = cx.calls;
    unroll::unroll_chosen(cx, body, analyses, |view, structure, construct, counted| {
        let Some(trips) = counted.trips.filter(|&trips| trips <= MAX_TRIPS) else { return false };
        let code = construct.opener().next().until(structure.end(construct));
        let size = code.len() * trips as usize;
        let leaves = |&at: &Value| {
            view.body.exit_target(at).is_some_and(|target| target <= construct) || view.body.role(at) == Role::Leave
        };
        // The counter's test is one way out.
        let is_simple = || code.clone().all(|at| view.op(at) != Op::Loop) && code.clone().filter(leaves).count() <= 1;
        is_hinted(view.literals(construct)[0])
            && (size <= MAX_IRREGULAR || is_simple())
            && calls.rooms.hinted_loops.take(size)
    })
}
