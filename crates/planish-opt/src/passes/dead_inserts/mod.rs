//! Removes the parts of composites that nothing reads.
//!
//! ```text
//! Loop (v = (x, y)) { .. Next (v.x * 3, v.y * 5) }               Loop (a = x) { .. Next (a * 3) }
//! Store out v.x                                                  Store out a
//! ```
//!
//! [`Demand`] follows each leaf of vectors, matrices, structs and arrays through inserts, extracts,
//! constructs, shuffles, component-wise arithmetic, results, loop parameters and returns. An insert
//! whose part is overwritten or never read is skipped, and an operand of which nothing is wanted becomes
//! undefined; no such value reaches an instruction that could trap on it. `narrow` then keeps only the
//! live members of a value, where that is smaller. All that `dce` removes goes too.
//!
//! The cost is linear for composites of bounded size.

mod narrow;

use planish_ir::{Code, FunctionId, Module, Op, PerFunction, Value, View};

use super::dce::sweep;
use crate::analysis::calls::CallGraph;
use crate::analysis::demand::{Demand, Request};
use crate::analysis::leaves::tracked;
use crate::context::{Analyses, Context, Goal};

pub fn run(cx: &mut Context, body: &mut Code, analyses: &Analyses) -> bool {
    remove_parts(cx, body, analyses, None, |_, _| {})
}

/// Goes from callers to callees, so that each computes only the parts of its result that are used.
pub fn run_on_module(module: &mut Module, calls: &CallGraph, goal: Goal) -> Vec<FunctionId> {
    let mut returned: PerFunction<Option<Vec<u64>>> = PerFunction::new();
    // In a cycle of calls, not every caller comes before its callee.
    if !calls.nodes.values().any(|node| node.recursive) {
        returning_composites(module, calls).for_each(|index| returned[index] = Some(Vec::new()));
    }
    let changes = |&index: &FunctionId| {
        let own = returned[index].take();
        let note_calls = |view: View, demand: &Demand| {
            for call in view.body.find_all(Op::FunctionCall) {
                let callee = view.globals.as_function(view.values(call)[0]);
                if let Some(leaves) = callee.and_then(|callee| returned[callee].as_mut()) {
                    leaves.resize(leaves.len().max(demand.leaves(call).len()), 0);
                    leaves.iter_mut().zip(demand.leaves(call)).for_each(|(all, wanted)| *all |= wanted);
                }
            }
        };
        module.functions[index].is_defined()
            && Context::lend(module, calls, goal, index, |cx, body| {
                remove_parts(cx, body, &Analyses::of(body), own.as_deref(), note_calls)
            })
    };
    calls.order.iter().rev().copied().filter(changes).collect()
}

/// The functions for which the pass can do more across the module than on each alone.
pub fn returning_composites(module: &Module, calls: &CallGraph) -> impl Iterator<Item = FunctionId> {
    calls.internal().filter(|&index| tracked(&module.globals, module.globals[module.functions[index].id].ty) > 1)
}

fn remove_parts(
    cx: &mut Context,
    body: &mut Code,
    analyses: &Analyses,
    returned: Option<&[u64]>,
    note_calls: impl FnOnce(View, &Demand),
) -> bool {
    let privates = cx.owned_privates(body);
    let analyse = |view: View, analyses: &Analyses| {
        Demand::of(
            view,
            &analyses.structure,
            analyses.effect_map(view),
            Request { by_parts: true, returned, privates: &privates },
        )
    };
    let mut demand = analyse(cx.view(body), analyses);
    note_calls(cx.view(body), &demand);

    let narrowed = narrow::narrow(cx.globals, body, &analyses.structure, &demand).then(|| Analyses::of(body));
    if let Some(analyses) = &narrowed {
        demand = analyse(cx.view(body), analyses);
    }
    let view = cx.view(body);
    let is_idle = |&at: &Value| demand.is_live(at) && !demand.wants_part(view, at, view.literals(at));
    let idle: Vec<Value> = body.find_all(Op::CompositeInsert).filter(is_idle).collect();
    forget_spoilt(body, &demand, &idle);
    sweep(cx.globals, body, &narrowed.as_ref().unwrap_or(analyses).structure, &demand, &idle) || narrowed.is_some()
}

/// A debugger must not be shown a composite whose unwanted parts may no longer be what the source says.
fn forget_spoilt(body: &mut Code, demand: &Demand, idle: &[Value]) {
    let mut debug_records = std::mem::take(&mut body.debug_records);
    if debug_records.is_empty() {
        return;
    }
    let (mut is_spoilt, parameters) = (vec![false; body.len()], body.after_function_params());
    for at in body.iter() {
        let has_spoilt_operand =
            || body.values(at).iter().any(|operand| operand.is_local() && is_spoilt[operand.index()]);
        let may_change = || matches!(body[at].op, Op::Param | Op::FunctionCall) || has_spoilt_operand();
        let is_kept = demand.is_live(at) || at < parameters;
        let is_partial = demand.has_parts(at) && !demand.wants_all(at);
        is_spoilt[at.index()] = !is_kept || idle.binary_search(&at).is_ok() || (is_partial && may_change());
    }
    for record in &mut debug_records {
        *record = record.mapped(body, |value| if is_spoilt[value.index()] { None } else { Some(value) });
    }
    body.debug_records = debug_records;
}
