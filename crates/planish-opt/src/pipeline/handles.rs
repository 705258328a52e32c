//! The order of the steps of [`promote-handles`](crate::passes::promote_handles).

use planish_ir::{Module, Op, Value, View};

use super::runner::{FunctionRunner, Runner};
use crate::context::Goal;
use crate::passes::inline::{MAX_INSTRUCTIONS, inline_fully};
use crate::passes::promote_handles::*;
use crate::passes::{
    DCE, DEAD_INSERTS, FORWARD_COPIES, INLINE, NARROW_LOADS, PROMOTE, PROMOTE_HANDLES, PassSet, SIMPLIFY, UNROLL,
};

/// A bound on the steps that feed each other. A nest of loops takes about two for each level.
const ROUNDS: usize = 48;
/// As an optimisation, it may multiply the size of the module by this, and add this.
const GROWTH: (usize, usize) = (16, 1 << 14);

/// As an optimisation, with the least effort that removes every loose handle.
pub(super) fn promote(runner: &mut Runner) {
    if runner.skips(&PROMOTE_HANDLES) {
        return;
    }
    let Some(rules) = Rules::if_broken_by_variables(runner.module, &runner.calls) else {
        return runner.finish(&PROMOTE_HANDLES, false);
    };
    let limit = (size(runner) * GROWTH.0 + GROWTH.1).min(MAX_INSTRUCTIONS);
    let try_without = |runner: &mut Runner, skipped: PassSet| {
        let mut efforts = [Effort::Least, Effort::Permitted].into_iter();
        efforts.any(|effort| {
            runner.attempt(&PROMOTE_HANDLES, skipped, |runner| resolve(runner, rules, effort, limit).is_ok())
        })
    };
    // A pass that is skipped to find a fault still runs here if the module would be illegal without it.
    if !try_without(runner, runner.skipped) && runner.skipped != PassSet::default() {
        try_without(runner, PassSet::default());
    }
}

/// Does all that can be done, and says why if a handle is still loose after that.
pub fn resolve_all(module: &mut Module) -> Result<(), String> {
    let rules = Rules::of(module);
    resolve(&mut Runner::new(module, Goal::Speed, &[], &mut |_, _, _| {}), rules, Effort::Utmost, MAX_INSTRUCTIONS)
}

fn size(runner: &Runner) -> usize {
    runner.calls.order.iter().map(|&id| runner.module.functions[id].body.len()).sum()
}

fn resolve(runner: &mut Runner, rules: Rules, effort: Effort, limit: usize) -> Result<(), String> {
    set_free_handles(runner.module, true);
    runner.calls.update(runner.module);
    if !runner.skips(&INLINE) {
        let wanted = to_inline(runner.module, &runner.calls, rules, effort);
        inline_fully(runner.module, &runner.calls, &wanted, limit).map_err(|excess| excess.to_string())?;
        runner.finish(&INLINE, true);
    }
    let mut room = limit.saturating_sub(size(runner));
    for id in runner.calls.order.clone() {
        if runner.module.functions[id].is_defined() {
            resolve_in(&mut runner.function(id), rules, effort, &mut room)?;
        }
    }
    let module = &mut *runner.module;
    set_free_handles(module, false);
    // No code uses them now, and `--preserve-interface` must not keep them.
    let unused: Vec<Value> = module.globals.iter().filter(|&at| rules.is_variable(&module.globals, at)).collect();
    module.edit_interfaces(|variable, listed| {
        if unused.binary_search(&variable).is_err() {
            listed.push(variable);
        }
    });
    Ok(())
}

fn resolve_in(f: &mut FunctionRunner, rules: Rules, effort: Effort, room: &mut usize) -> Result<(), String> {
    let find_loose = |view: View| -> Vec<Value> { view.body.iter().filter(|&at| rules.is_loose(view, at)).collect() };
    let own = &PROMOTE_HANDLES;
    f.run_as(own, |cx, body, _| casts::convert_layouts(cx.globals, body, room));
    f.run_as(own, |cx, body, _| addresses::take_by_value(cx.globals, body));
    f.repeat(ROUNDS, |f| {
        let (promoted, simplified) = (f.run(&[&PROMOTE]), f.run(&[&SIMPLIFY]));
        f.run(&[&DCE]);
        if promoted {
            return true;
        }
        let loose = find_loose(f.view());
        if f.run_as(own, |cx, body, _| casts::fold(cx.globals, body)) {
            f.run_as(own, |cx, body, _| casts::convert_layouts(cx.globals, body, room));
            return true;
        }
        f.run(&[&FORWARD_COPIES])
            || (!loose.is_empty() && f.run_as(own, |cx, body, _| joins::resolve(cx.globals, body)))
            || (!loose.is_empty() && f.run_as(own, |cx, body, _| members::split(cx, body, room)))
            || f.run_as(&UNROLL, |cx, body, analyses| unroll_loops(cx, body, analyses, &loose, effort, room))
            || (!loose.is_empty() && simplified)
            || f.run(&[&NARROW_LOADS])
            || (f.view().body.contains_op(Op::Cast) && f.run(&[&DEAD_INSERTS]))
    });
    if let Some(complaint) = casts::complaint(f.view().body) {
        return Err(complaint);
    }
    let mut traced = Ok(false);
    let changed = f.run_as(own, |cx, body, _| {
        traced = addresses::take_by_address(cx.globals, body);
        traced == Ok(true)
    });
    traced?;
    if changed {
        f.run(&[&DCE]);
    }
    find_loose(f.view()).first().map_or(Ok(()), |&at| Err(loose::complaint(f.view(), at)))
}
