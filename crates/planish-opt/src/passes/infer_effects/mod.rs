//! Infers what each function does, and trims what is passed to it and from it.
//!
//! ```text
//! fn f(p: ptr, mode, unused) { Store p (Load p + mode) }         fn f(x) -> u32 { ReturnValue x + 2 }
//! FunctionCall f v 2 a; FunctionCall f w 2 b                     Store v (FunctionCall f (Load v)); ..
//! ```
//!
//! One pass over the call graph, callees first, gives each function a [`Summary`](planish_ir::Summary):
//! the classes of memory that it reads and writes, what it does with each pointer parameter, and whether
//! it depends on other invocations, may end the invocation or may not return. A function with no body,
//! or in a cycle of calls, gets none, which is the worst case. The effects table answers for a call from the
//! summary, so the other passes delete, merge and hoist calls like any other instruction.
//!
//! `plan` then decides which parameters are unused, constant, or pointers that could be values, and `rewrite`
//! changes the functions and their calls. Only a function whose every call is known is changed. The cost
//! is linear.

mod plan;
mod rewrite;

use planish_ir::{Function, FunctionId, Globals, Module};
use planish_spec::FunctionControl;

use crate::analysis::calls::CallGraph;
use crate::analysis::summary::summarise;
use crate::context::{Analyses, Goal};

pub fn run(module: &mut Module, calls: &CallGraph, _: Goal) -> Vec<FunctionId> {
    summarise_missing(module, calls);
    let changed = rewrite::apply(module, calls, &plan::plan(module, calls));
    changed.iter().for_each(|&index| module.globals.set_summary(module.functions[index].id, None));
    summarise_missing(module, calls);
    for index in calls.internal() {
        mark_purity(&module.globals, &mut module.functions[index]);
    }
    changed
}

/// Gives a summary to every function that can have one.
pub fn summarise_all(module: &mut Module) {
    let calls = CallGraph::of(module);
    calls.order.iter().for_each(|&index| summarise_one(module, &calls, index, None));
}

/// Gives a summary to each function that is called and has none.
pub fn summarise_missing(module: &mut Module, calls: &CallGraph) {
    for &index in &calls.order {
        if calls.nodes[index].calls > 0 && module.globals.summary(module.functions[index].id).is_none() {
            summarise_one(module, calls, index, None);
        }
    }
}

/// Gives a function its summary, from the analyses of its body if the caller has them.
pub fn summarise_one(module: &mut Module, calls: &CallGraph, index: FunctionId, analyses: Option<Analyses>) {
    let function = &module.functions[index];
    if function.is_defined() && !calls.nodes[index].recursive {
        let (view, analyses) = (module.view(index), analyses.unwrap_or_else(|| Analyses::of(&function.body)));
        let summary = summarise(view, analyses.effect_map(view));
        module.globals.set_summary(function.id, Some(summary));
    }
}

fn mark_purity(globals: &Globals, function: &mut Function) {
    if let Some(effects) =
        globals.summary(function.id).map(|summary| summary.effects).filter(|effects| effects.is_movable())
    {
        function.control &= !(FunctionControl::Pure | FunctionControl::Const);
        function.control |= if effects.reads.is_empty() { FunctionControl::Const } else { FunctionControl::Pure };
    }
}
