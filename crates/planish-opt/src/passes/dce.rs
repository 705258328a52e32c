//! Removes code that no effect depends on.
//!
//! ```text
//! Loop (i = 0, waste = 1) { .. Next (i + 1, waste * 3) }         Loop (i = 0) { .. Next (i + 1) }
//! r = If c { Exit (a / b) } else { Exit (0) }   (r unused)
//! ```
//!
//! Everything is dead until [`Demand`] finds it live, so this removes dead cycles, unused results and
//! parameters, constructs with no effect, calls with no effect, and stores to the function's own
//! variables that no load can see. A loop goes only if it provably ends. The cost is linear.

use planish_ir::{Code, FunctionId, Globals, Inst, Module, Op, Role, Structure, Value};
use rustc_hash::FxHashMap;

use crate::analysis::calls::CallGraph;
use crate::analysis::demand::{Demand, Request};
use crate::analysis::privates;
use crate::context::{Analyses, Context, Goal};

pub fn run(cx: &mut Context, body: &mut Code, analyses: &Analyses) -> bool {
    let privates = cx.owned_privates(body);
    remove_dead(cx, body, analyses, &privates)
}

/// Also removes, from every function, the stores to private variables that no function reads.
pub fn run_on_module(module: &mut Module, calls: &CallGraph, goal: Goal) -> Vec<FunctionId> {
    let unread = privates::never_read(module, &calls.order);
    let changes = |&index: &FunctionId| {
        module.functions[index].is_defined()
            && Context::lend(module, calls, goal, index, |cx, body| {
                let mut privates = cx.owned_privates(body);
                for inst in body.insts().iter().filter(|_| !unread.is_empty()) {
                    privates.extend(body.values_of(inst).iter().filter(|operand| unread.contains(operand)));
                }
                privates.sort_unstable();
                privates.dedup();
                remove_dead(cx, body, &Analyses::of(body), &privates)
            })
    };
    calls.order.iter().copied().filter(changes).collect()
}

fn remove_dead(cx: &mut Context, body: &mut Code, analyses: &Analyses, privates: &[Value]) -> bool {
    let view = cx.view(body);
    let demand = Demand::of(
        view,
        &analyses.structure,
        analyses.effect_map(view),
        Request { by_parts: false, returned: None, privates },
    );
    sweep(cx.globals, body, &analyses.structure, &demand, &[])
}

/// Removes what is dead, and the `idle` inserts, which are in order.
pub fn sweep(globals: &mut Globals, body: &mut Code, structure: &Structure, demand: &Demand, idle: &[Value]) -> bool {
    let parameters = body.after_function_params();
    // Dividers, `End`s and jumps go only with their construct.
    let mut gone = body.select(|at, inst| {
        let is_dependent = matches!(Role::of(inst.op), Role::Divider | Role::End | Role::Jump);
        !demand.is_live(at) & !is_dependent & (inst.op != Op::Unreachable)
    });
    // What stands for an instruction that goes. An operand that has nothing here is dead, so nothing is
    // wanted of the part that it gives.
    let mut substitutes = FxHashMap::default();
    for &insert in idle {
        let whole = body.values(insert)[1];
        substitutes.insert(insert, substitutes.get(&whole).copied().unwrap_or(whole));
        gone.insert(insert);
    }
    let (mut kept, mut from, mut trimmed) = (Vec::with_capacity(gone.len()), body.start(), None);
    for at in gone {
        if at < from.max(parameters) {
            continue;
        }
        if at > from {
            kept.push(from..at);
        }
        from = structure.after(body, at);
        if body[at].op == Op::Param
            && let Some((marker, _)) = structure.param_position(at)
            && trimmed.replace(marker) != Some(marker)
        {
            drop_dead_arguments(body, structure, demand, marker);
        }
    }
    let changed = from != body.start();
    if changed {
        let substitute =
            |gone: Value, inst: &Inst| substitutes.get(&gone).copied().unwrap_or_else(|| globals.undef(inst.ty));
        body.rearrange(kept.into_iter().chain(std::iter::once(from..body.end())), substitute);
    }
    changed
}

/// Takes the values for the dead `Param`s after `marker` from all that pass them.
fn drop_dead_arguments(body: &mut Code, structure: &Structure, demand: &Demand, marker: Value) {
    for (edge, first) in structure.edges(body, marker) {
        let is_kept = |position: usize| position < first || demand.is_live(marker.param(position - first));
        body.retain_values(edge, is_kept);
    }
}
