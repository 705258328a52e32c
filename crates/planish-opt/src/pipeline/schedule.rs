//! The order in which passes run. Every repetition has a fixed bound, so the cost stays linear.

use planish_ir::PerFunction;

use super::handles;
use super::runner::{FunctionRunner, Runner};
use crate::context::Goal;
use crate::passes::*;

/// How often a function goes through the passes that feed each other.
const ROUNDS: usize = 4;
/// How often the functions that remain are optimised again for what their callers and callees became.
const PHASES: usize = 3;
/// How deep a nest of loops that are marked `Unroll` may be.
const HINTED_LEVELS: usize = 16;

pub fn module(runner: &mut Runner, is_variant: bool) {
    // A load that is still to be forwarded in the callers must stay whole until it is there.
    let mut has_wide_loads = PerFunction::<bool>::new();
    let mut optimise = |f: &mut FunctionRunner| {
        let keeps_wide_loads = f.node().passes_buffer_data;
        has_wide_loads[f.id] |= keeps_wide_loads;
        function(f, is_variant, keeps_wide_loads);
    };
    handles::promote(runner);
    runner.each_function(&INLINE, |_| true, &mut optimise);
    for _ in 0..PHASES {
        if !runner.has_calls() {
            break;
        }
        let changed = if dead_inserts::returning_composites(runner.module, &runner.calls).next().is_some() {
            runner.run(&[&DCE, &DEAD_INSERTS, &INFER_EFFECTS])
        } else {
            runner.run(&[&DCE, &INFER_EFFECTS])
        };
        if !runner.each_function(&INLINE, |id| changed[id], &mut optimise) {
            break;
        }
    }
    // What was loaded only to fill an unread variable may be unread in turn.
    for _ in 0..ROUNDS {
        let lost_stores = runner.run(&[&UNREAD_SHARED]);
        if !runner.each_function(&DEAD_INSERTS, |id| lost_stores[id], |f| f.run(&[&DEAD_INSERTS, &SIMPLIFY, &DCE])) {
            break;
        }
    }
    runner.each_function(&NARROW_LOADS, |id| has_wide_loads[id], narrow_loads);
    runner.run(&[&SPLIT_LOADS]);
}

fn function(f: &mut FunctionRunner, is_variant: bool, keeps_wide_loads: bool) {
    f.run(&[&INLINE, &PROMOTE, &SIMPLIFY]);
    if is_variant {
        settle_variant(f);
    }
    f.run(&[&DEAD_INSERTS]);
    unroll_and_promote(f);
    if f.run(&[&FORWARD_COPIES]) {
        f.run(&[&PROMOTE, &SIMPLIFY, &DEAD_INSERTS]);
    }
    if !keeps_wide_loads {
        narrow_loads(f);
    }
    if f.run(&[&NEST_EXITS, &MEMORY]) {
        f.run(&[&SIMPLIFY, &NEST_EXITS]);
    }
    // Each run reaches one level further in.
    f.repeat(ROUNDS, |f| f.run(&[&FUSE_SELECTIONS]));
    f.run(&[&LICM, &SHARE]);
    if f.run(&[&MERGE_TAILS]) {
        f.run(&[&MEMORY]);
    }
    f.run(&[&IF_CONVERT, &SIMPLIFY, &NEST_EXITS, &DCE]);
}

/// Unrolling makes indices constant, which lets arrays be promoted, and outer loops be unrolled.
fn unroll_and_promote(f: &mut FunctionRunner) {
    // Each run takes one level of a nest. `-Os` allows no growth, so it judges each level once the last is cleaned up.
    let (mut levels, at_once) = (ROUNDS, if f.goal() == Goal::Size { 1 } else { ROUNDS });
    for _ in 0..ROUNDS {
        if f.run(&[&DROP_GUARDS]) {
            f.run(&[&SIMPLIFY, &DEAD_INSERTS]);
        }
        let obeyed = f.goal() == Goal::Speed && unroll_hinted(f);
        let unrolled = f.repeat(levels.min(at_once), |f| f.run(&[&UNROLL]) && f.run(&[&SIMPLIFY]));
        levels -= unrolled;
        let promoted = f.run(&[&PROMOTE]) && f.run(&[&SIMPLIFY]);
        if unrolled == 0 && !obeyed && !promoted {
            break;
        }
        f.run(&[&DEAD_INSERTS]);
    }
}

/// An inner loop's trip count may be constant only once the outer loop has been unrolled and simplified.
fn unroll_hinted(f: &mut FunctionRunner) -> bool {
    let mut levels = 0;
    while levels < HINTED_LEVELS && f.run(&[&UNROLL_HINTED]) {
        f.run(&[&SIMPLIFY]);
        levels += 1;
    }
    levels > 0
}

fn narrow_loads(f: &mut FunctionRunner) {
    if f.run(&[&NARROW_LOADS]) {
        f.run(&[&SIMPLIFY]);
    }
}

/// For code that was optimal until it was specialised, one round of cleaning is enough, unless another
/// pass then finds something. Without composites, `dead-inserts` would only repeat `dce`.
fn settle_variant(f: &mut FunctionRunner) {
    f.run(&[&DCE]);
    f.settle(&[&SIMPLIFY, &DCE]);
    let view = f.view();
    if view.body.insts().iter().all(|inst| view.globals.leaves(inst.ty) <= 1) {
        f.settle(&[&DEAD_INSERTS]);
    }
}

/// What `--passes` runs for one name.
pub fn one_pass(runner: &mut Runner, pass: &'static Pass) {
    if !runner.skips(&INFER_EFFECTS) {
        infer_effects::summarise_missing(runner.module, &runner.calls);
    }
    if pass == &PROMOTE_HANDLES {
        handles::promote(runner);
    } else if pass == &UNROLL_HINTED {
        runner.each_function(pass, |_| true, unroll_hinted);
    } else if pass.on_module.is_some() {
        runner.run(&[pass]);
    } else {
        runner.each_function(pass, |_| true, |f| f.run(&[pass]));
    }
    runner.calls.update(runner.module);
}
