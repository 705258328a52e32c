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

use planish_ir::{Code, Globals, Module, Op, Role, Structure, Value, Values, View};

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
    sweep(cx.globals, body, &known.structure, &demand, |_, _| false)
}

/// Rebuilds the body without what is dead, and without the live inserts for which `is_idle` holds.
pub fn sweep(
    globals: &mut Globals,
    body: &mut Code,
    structure: &Structure,
    demand: &Demand,
    is_idle: impl Fn(View, Value) -> bool,
) -> bool {
    let parameters = Value::local(body.function_params().len());
    let is_dead = |at: Value| {
        matches!(body.role(at), Role::Plain | Role::Opener | Role::Param) && at >= parameters && !demand.is_live(at)
    };
    if !body.iter().any(|at| is_dead(at) || is_idle(View::new(globals, body), at)) {
        return false;
    }
    let mut out = Code::with_capacity(body.len());
    let mut map = vec![Value::NONE; body.len()];
    let mut at = Value::local(0);
    while at != body.end() {
        if is_dead(at) {
            at = structure.after(body, at);
            continue;
        }
        let is_idle = is_idle(View::new(globals, body), at);
        // An operand is dead only if nothing is wanted of the part that it gives.
        let mut mapped = |value: Value| {
            if value.is_local() {
                map[value.index()].some().unwrap_or_else(|| globals.undef(body[value].ty))
            } else {
                value
            }
        };
        let values = body.values(at);
        map[at.index()] = match structure.destination(body, at) {
            _ if is_idle => mapped(values[1]),
            Some((marker, first)) => {
                let live = values[first..].iter().zip(body.params(marker)).filter(|&(_, param)| demand.is_live(param));
                let values: Values =
                    values[..first].iter().chain(live.map(|(value, _)| value)).map(|&value| mapped(value)).collect();
                out.push(body[at], &values, body.literals(at))
            }
            None => out.push_from(body[at], values.iter().map(|&value| mapped(value)), body.literals(at)),
        };
        at = at.next();
    }
    debug_assert!(out.insts().last().is_some_and(|last| last.op != Op::End));
    *body = out;
    true
}
