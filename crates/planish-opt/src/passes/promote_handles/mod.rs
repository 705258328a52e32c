//! Takes images, samplers and pointers to buffers out of variables, structs and phis.
//!
//! ```text
//! s = Variable; Store s.map (Load @albedo); FunctionCall f s          ImageFetch (Load @albedo) ..
//! fn f(s) { ImageFetch (Load s.map) .. }
//! ```
//!
//! Compilers of HLSL write such code, and Vulkan forbids it: it must see, at each use of a *handle*, which
//! descriptor that is. So handles are made first-class for a while, calls are inlined, and `promote` and
//! `simplify` run until nothing is left for `loose` to find. Between their runs, `forward-copies` and `narrow-loads`
//! turn copies of descriptor arrays back into the arrays, `casts` mends types that do not match, `joins` removes the
//! phis that have only one answer, `members` splits what `promote` could not, and loops that still hold a loose handle
//! are unrolled. Each step keeps the code's meaning.
//!
//! The pass is all or nothing: if a handle is really chosen at run time, the module stays as it was. The
//! cost is linear in the output, whose growth is limited.

mod addresses;
mod casts;
mod joins;
mod loose;
mod members;

use planish_ir::{Code, Function, Module, Op, Value, View};
use planish_spec::{FunctionControl, LoopControl, StorageClass};

use super::inline::{MAX_INSTRUCTIONS, inline_fully};
use super::{dce, dead_inserts, forward_copies, narrow_loads, promote, simplify, unroll, unroll_hinted};
use crate::analysis::calls::CallGraph;
use crate::context::{Analyses, Context, Goal};
pub use loose::Rules;

/// A bound on the steps that feed each other. A nest of loops takes about two for each level.
const ROUNDS: usize = 48;
/// As an optimisation, it may multiply the size of the module by this, and add this.
const GROWTH: (usize, usize) = (16, 1 << 14);

/// How far to go.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Effort {
    /// Inline only the functions that touch a loose handle, and their callers.
    Least,
    /// Inline all that `DontInline` allows.
    Permitted,
    /// Also inline what must be in spite of `DontInline`, and unroll every loop that is marked `Unroll`.
    Utmost,
}

pub fn run(module: &mut Module, calls: &CallGraph, _: Goal) -> Vec<usize> {
    let Some(rules) = Rules::if_broken_by_variables(module, calls) else { return Vec::new() };
    let size: usize = calls.order.iter().map(|&index| module.functions[index].body.len()).sum();
    let limit = (size * GROWTH.0 + GROWTH.1).min(MAX_INSTRUCTIONS);
    for effort in [Effort::Least, Effort::Permitted] {
        let mut attempt = module.clone();
        if resolve(&mut attempt, rules, effort, limit).is_ok() {
            *module = attempt;
            return calls.order.clone();
        }
    }
    Vec::new()
}

/// Does all that can be done, and says why if a handle is still loose after that.
pub fn resolve_all(module: &mut Module) -> Result<(), String> {
    resolve(module, Rules::of(module), Effort::Utmost, MAX_INSTRUCTIONS)
}

/// Lets handles pass through variables and phis like any other value during `work`.
pub fn with_free_handles<T>(module: &mut Module, work: impl FnOnce(&mut Module) -> T) -> T {
    let set = |module: &mut Module, free: bool| {
        module.globals.features.free_handles = free;
        module.refresh();
    };
    set(module, true);
    let result = work(module);
    set(module, false);
    result
}

fn resolve(module: &mut Module, rules: Rules, effort: Effort, limit: usize) -> Result<(), String> {
    with_free_handles(module, |module| -> Result<(), String> {
        let calls = CallGraph::of(module);
        let wanted = to_inline(module, &calls, rules, effort);
        inline_fully(module, &calls, &wanted, limit).map_err(|excess| excess.to_string())?;
        let calls = CallGraph::of(module);
        let mut room = limit.saturating_sub(calls.order.iter().map(|&index| module.functions[index].body.len()).sum());
        for &index in &calls.order {
            if module.functions[index].is_defined() {
                let resolver = |cx: &mut Context, body: &mut Code| resolve_in(cx, body, rules, effort, &mut room);
                Context::lend(module, &calls, Goal::Speed, index, resolver)?;
            }
        }
        Ok(())
    })?;
    // No code uses them now, and `--preserve-interface` must not keep them.
    let unused: Vec<Value> = module.globals.iter().filter(|&at| rules.is_variable(&module.globals, at)).collect();
    module.edit_interfaces(|variable, listed| {
        listed.extend(unused.binary_search(&variable).is_err().then_some(variable))
    });
    Ok(())
}

fn to_inline(module: &Module, calls: &CallGraph, rules: Rules, effort: Effort) -> Vec<bool> {
    let mut needed = vec![false; module.functions.len()];
    for &index in &calls.order {
        let view = module.view(index);
        needed[index] = calls.nodes[index].callees.iter().any(|&callee| needed[callee])
            || rules.forbids_signature(view, &module.functions[index])
            || view.body.iter().any(|at| rules.is_loose(view, at) || needs_caller(view, at));
    }
    let is_wanted = |(function, needed): (&Function, bool)| {
        let is_allowed = function.control & FunctionControl::DontInline == 0;
        match effort {
            Effort::Least => is_allowed && needed,
            Effort::Permitted => is_allowed,
            Effort::Utmost => is_allowed || needed,
        }
    };
    module.functions.iter().zip(needed).map(is_wanted).collect()
}

/// Whether an instruction can be made legal only together with the code of the function's callers.
fn needs_caller(view: View, at: Value) -> bool {
    matches!(view.op(at), Op::BeginInvocationInterlockEXT | Op::EndInvocationInterlockEXT | Op::Cast)
        || (addresses::needs_address(view.op(at))
            && view
                .globals
                .storage_class(view.ty(view.values(at)[0]))
                .is_none_or(|class| class == StorageClass::Function))
}

fn resolve_in(cx: &mut Context, body: &mut Code, rules: Rules, effort: Effort, room: &mut usize) -> Result<(), String> {
    let run = |cx: &mut Context, body: &mut Code, pass: super::Local| pass(cx, body, &Analyses::of(body));
    let find_loose = |view: View| -> Vec<Value> { view.body.iter().filter(|&at| rules.is_loose(view, at)).collect() };
    casts::convert_layouts(cx.globals, body, room);
    addresses::take_by_value(cx.globals, body);
    for _ in 0..ROUNDS {
        let [promoted, simplified, _] = [promote::run, simplify::run, dce::run].map(|pass| run(cx, body, pass));
        if promoted {
            continue;
        }
        let loose = find_loose(cx.view(body));
        let folded = casts::fold(cx.globals, body);
        if folded {
            casts::convert_layouts(cx.globals, body, room);
        }
        let progressed = folded
            || run(cx, body, forward_copies::run)
            || (!loose.is_empty() && joins::resolve(cx.globals, body))
            || (!loose.is_empty() && members::split(cx, body, room))
            || unroll_loops(cx, body, &loose, effort, room)
            || (!loose.is_empty() && simplified)
            || run(cx, body, narrow_loads::run)
            || (body.contains_op(Op::Cast) && run(cx, body, dead_inserts::run));
        if !progressed {
            break;
        }
    }
    if let Some(complaint) = casts::complaint(body) {
        return Err(complaint);
    }
    if addresses::take_by_address(cx.globals, body)? {
        run(cx, body, dce::run);
    }
    let view = cx.view(body);
    find_loose(view).first().map_or(Ok(()), |&at| Err(loose::complaint(view, at)))
}

/// Unrolls the innermost counted loops that hold one of the `loose` instructions, or that ask for it.
fn unroll_loops(cx: &mut Context, body: &mut Code, loose: &[Value], effort: Effort, room: &mut usize) -> bool {
    unroll::unroll_chosen(cx, body, &Analyses::of(body), |view, structure, construct, counted| {
        let (control, end) = (view.literals(construct)[0], structure.end(construct));
        let holds_loose =
            loose.get(loose.partition_point(|&at| at < construct)).is_some_and(|&at| at < view.body.skip_params(end));
        let is_hinted =
            unroll_hinted::is_hinted(control) && counted.trips.is_some_and(|trips| trips <= unroll_hinted::MAX_TRIPS);
        let is_wanted = holds_loose || (effort == Effort::Utmost && is_hinted);
        let size = counted.trips.and_then(|trips| usize::try_from(trips).ok()?.checked_mul(construct.until(end).len()));
        let left = size.and_then(|size| room.checked_sub(size));
        left.filter(|_| is_wanted && control & LoopControl::DontUnroll == 0).map(|left| *room = left).is_some()
    })
}
