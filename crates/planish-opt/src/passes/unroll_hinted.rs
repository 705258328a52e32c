//! Unrolls the loops that ask for it, as `[[unroll]]` does, whatever that does to their size.
//!
//! ```text
//! Loop (i = 0) Unroll { If i >= 21 { Exit loop }  A(i); Next (i + 1) }       A(0); A(1); .. A(20)
//! ```
//!
//! The trip count must be a constant, at least once the loops round it have been unrolled, so each level of a nest is
//! simplified before the next is judged. A loop that stays keeps its hint for the driver. The cost is linear in the
//! output, whose growth is limited for the whole module.

use planish_ir::{Code, Value};
use planish_spec::LoopControl;

use super::{simplify, unroll};
use crate::context::{Context, Known};

pub const MAX_TRIPS: u64 = 1024;
/// Each copy of an early exit adds to a phi, whose length is limited.
const MAX_EXITS: usize = 1 << 13;
const MAX_LEVELS: usize = 16;

pub fn run(cx: &mut Context, body: &mut Code, known: &Known) -> bool {
    if !unroll_level(cx, body, known) {
        return false;
    }
    for level in 1..=MAX_LEVELS {
        simplify::run(cx, body, &Known::of(body));
        if level == MAX_LEVELS || !unroll_level(cx, body, &Known::of(body)) {
            break;
        }
    }
    true
}

pub fn is_hinted(control: u32) -> bool {
    control & (LoopControl::Unroll | LoopControl::DontUnroll) == LoopControl::Unroll
}

fn unroll_level(cx: &mut Context, body: &mut Code, known: &Known) -> bool {
    let calls = cx.calls;
    unroll::unroll_chosen(cx, body, known, |view, structure, construct, counted| {
        let code = construct.until(structure.end(construct));
        let fits = |trips: usize| {
            let leaves = |&at: &Value| view.body.exit_target(at).is_some_and(|target| target <= construct);
            let exits = code.clone().filter(leaves).count();
            exits * trips <= MAX_EXITS && calls.rooms.hinted_loops.take(code.len() * trips)
        };
        is_hinted(view.literals(construct)[0])
            && counted.trips.is_some_and(|trips| trips <= MAX_TRIPS && fits(trips as usize))
    })
}
