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

use planish_ir::{Code, Globals, Module, Role, Structure, Value, Values};
use rustc_hash::FxHashMap;

use crate::analysis::calls::CallGraph;
use crate::analysis::demand::{Demand, Request};
use crate::analysis::privates;
use crate::context::{Context, Goal, Known};

pub fn run(cx: &mut Context, body: &mut Code, known: &Known) -> bool {
    let privates = cx.owned_privates(body);
    remove_dead(cx, body, known, &privates)
}

/// Also removes, from every function, the stores to private variables that no function reads.
pub fn run_on_module(module: &mut Module, calls: &CallGraph, goal: Goal) -> Vec<usize> {
    let unread = privates::never_read(module, &calls.order);
    let changes = |&index: &usize| {
        module.functions[index].is_defined()
            && Context::lend(module, calls, goal, index, |cx, body| {
                let mut privates = cx.owned_privates(body);
                privates.extend(body.iter().flat_map(|at| body.values(at)).filter(|operand| unread.contains(operand)));
                privates.sort_unstable();
                privates.dedup();
                remove_dead(cx, body, &Known::of(body), &privates)
            })
    };
    calls.order.iter().copied().filter(changes).collect()
}

fn remove_dead(cx: &mut Context, body: &mut Code, known: &Known, privates: &[Value]) -> bool {
    let view = cx.view(body);
    let demand =
        Demand::of(view, &known.structure, known.survey(view), Request { by_parts: false, returned: None, privates });
    sweep(cx.globals, body, &known.structure, &demand, &[])
}

/// Removes what is dead, and the `idle` inserts, which are in order.
pub fn sweep(
    globals: &mut Globals,
    body: &mut Code,
    structure: &Structure,
    demand: &Demand,
    mut idle: &[Value],
) -> bool {
    let mut kept = Vec::with_capacity(body.len());
    kept.extend(body.function_params());
    let mut at = Value::local(kept.len());
    // What stands for an instruction that goes. An operand that has nothing here is dead, so nothing is
    // wanted of the part that it gives.
    let mut substitutes = FxHashMap::default();
    while at != body.end() {
        if !demand.is_live(at) && matches!(body.role(at), Role::Plain | Role::Opener | Role::Param) {
            at = structure.after(body, at);
            continue;
        }
        if idle.first() == Some(&at) {
            let whole = body.values(at)[1];
            substitutes.insert(at, substitutes.get(&whole).copied().unwrap_or(whole));
            idle = &idle[1..];
        } else {
            kept.push(at);
        }
        if let Some((marker, first)) = structure.destination(body, at)
            && !body.params(marker).all(|param| demand.is_live(param))
        {
            let (own, passed) = body.values(at).split_at(first);
            let live = passed.iter().zip(body.params(marker)).filter(|&(_, param)| demand.is_live(param));
            body.set_values(at, &own.iter().chain(live.map(|(value, _)| value)).copied().collect::<Values>());
        }
        at = at.next();
    }
    let changed = kept.len() != body.len();
    if changed {
        body.rearrange(kept.into_iter(), |gone, inst| {
            substitutes.get(&gone).copied().unwrap_or_else(|| globals.undef(inst.ty))
        });
    }
    changed
}
