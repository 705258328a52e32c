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
//! are unrolled. Each step keeps the code's meaning, and `pipeline::handles` has their order.
//!
//! The pass is all or nothing: if a handle is really chosen at run time, the module stays as it was. The
//! cost is linear in the output, whose growth is limited.

pub mod addresses;
pub mod casts;
pub mod joins;
pub mod loose;
pub mod members;

use planish_ir::{Code, Module, Op, PerFunction, Value, View};
use planish_spec::{FunctionControl, LoopControl, StorageClass};

use super::{unroll, unroll_hinted};
use crate::analysis::calls::CallGraph;
use crate::context::{Analyses, Context};
pub use loose::Rules;

/// How far to go.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Effort {
    /// Inline only the functions that touch a loose handle, and their callers.
    Least,
    /// Inline all that `DontInline` allows.
    Permitted,
    /// Also inline what must be in spite of `DontInline`, and unroll every loop that is marked `Unroll`.
    Utmost,
}

/// Says whether handles may pass through variables and phis like any other value.
pub fn set_free_handles(module: &mut Module, free: bool) {
    module.globals.features.free_handles = free;
    module.refresh();
}

pub fn to_inline(module: &Module, calls: &CallGraph, rules: Rules, effort: Effort) -> PerFunction<bool> {
    let (mut needed, mut wanted) = (PerFunction::<bool>::new(), PerFunction::new());
    for &id in &calls.order {
        let (view, function) = (module.view(id), &module.functions[id]);
        needed[id] = calls.nodes[id].callees.iter().any(|&callee| needed[callee])
            || rules.forbids_signature(view, function)
            || view.body.iter().any(|at| rules.is_loose(view, at) || needs_caller(view, at));
        let is_allowed = function.control & FunctionControl::DontInline == 0;
        wanted[id] = match effort {
            Effort::Least => is_allowed && needed[id],
            Effort::Permitted => is_allowed,
            Effort::Utmost => is_allowed || needed[id],
        };
    }
    wanted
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

/// Unrolls the innermost counted loops that hold one of the `loose` instructions, or that ask for it.
pub fn unroll_loops(
    cx: &mut Context,
    body: &mut Code,
    analyses: &Analyses,
    loose: &[Value],
    effort: Effort,
    room: &mut usize,
) -> bool {
    unroll::unroll_chosen(cx, body, analyses, |view, structure, construct, counted| {
        let (control, end) = (view.literals(construct)[0], structure.end(construct));
        let holds_loose =
            loose.get(loose.partition_point(|&at| at < construct)).is_some_and(|&at| at < view.body.skip_params(end));
        let is_hinted =
            unroll_hinted::is_hinted(control) && counted.trips.is_some_and(|trips| trips <= unroll_hinted::MAX_TRIPS);
        let is_wanted = holds_loose || (effort == Effort::Utmost && is_hinted);
        let size = counted
            .trips
            .and_then(|trips| usize::try_from(trips).ok()?.checked_mul(construct.opener().until(end).len()));
        let Some(left) = size.and_then(|size| room.checked_sub(size)) else { return false };
        let is_chosen = is_wanted && control & LoopControl::DontUnroll == 0;
        if is_chosen {
            *room = left;
        }
        is_chosen
    })
}
