//! Inlining that must happen, whatever it costs.

use planish_ir::{Function, FunctionId, Marks, Module, Op, PerFunction, Role, View};
use planish_spec::StorageClass;

use crate::analysis::calls::{CallGraph, returns_can_be_exits, returns_early};
use crate::context::{Context, Goal};

/// SPIR-V promises no more ids than this, and nearly every instruction takes one.
pub const MAX_INSTRUCTIONS: usize = 4_194_303;
/// SPIR-V's limit on the nesting of control flow.
const MAX_NESTING: usize = 1023;

/// Why nothing was inlined.
#[derive(Clone, Copy, Debug, thiserror::Error)]
pub enum Excess {
    #[error("inlining would make more than {0} instructions")]
    Size(usize),
    #[error("inlining would nest control flow more than {MAX_NESTING} deep")]
    Nesting,
}

/// A function with all its chosen callees inlined.
#[derive(Clone, Copy, Default)]
struct Extent {
    /// It counts the calls too, so it bounds the work even if the callees are empty.
    size: usize,
    depth: usize,
}

/// Inlines every call to a wanted function, unless the module would then have more than `limit` instructions.
/// Only functions that stay are rewritten, so the cost is linear in the output.
pub fn inline_fully(
    module: &mut Module,
    calls: &CallGraph,
    wanted: &PerFunction<bool>,
    limit: usize,
) -> Result<(), Excess> {
    let mut chosen = PerFunction::<bool>::new();
    let mut extents = PerFunction::<Extent>::new();
    for &index in &calls.order {
        let view = module.view(index);
        extents[index] = measure(view, |callee| chosen[callee].then_some(extents[callee]));
        chosen[index] = wanted[index] && !calls.nodes[index].recursive && is_possible(view, &module.functions[index]);
        // The block that its early returns will leave.
        extents[index].depth += usize::from(chosen[index] && returns_early(view));
    }
    let staying = || calls.order.iter().copied().filter(|&index| calls.nodes[index].pinned || !chosen[index]);
    if staying().fold(0, |total: usize, index| total.saturating_add(extents[index].size)) > limit {
        return Err(Excess::Size(limit));
    }
    if staying().any(|index| extents[index].depth > MAX_NESTING) {
        return Err(Excess::Nesting);
    }
    for index in staying() {
        Context::lend(module, calls, Goal::Speed, index, |cx, body| {
            super::expand(cx, body, |_, callee, _| chosen[callee])
        });
    }
    Ok(())
}

fn measure(view: View, inlined: impl Fn(FunctionId) -> Option<Extent>) -> Extent {
    let (mut extent, mut depth) = (Extent { size: view.body.len(), depth: 0 }, 0);
    for at in view.body.iter() {
        depth = depth + usize::from(view.body.role(at) == Role::Opener) - usize::from(view.op(at) == Op::End);
        extent.depth = extent.depth.max(depth);
        if view.op(at) == Op::FunctionCall
            && let Some(callee) = view.globals.as_function(view.values(at)[0]).and_then(&inlined)
        {
            extent =
                Extent { size: extent.size.saturating_add(callee.size), depth: extent.depth.max(depth + callee.depth) };
        }
    }
    extent
}

fn is_possible(view: View, function: &Function) -> bool {
    // The mark would be lost. A descriptor has its own.
    let makes_volatile = |param| {
        let class = view.globals.storage_class(view.ty(param));
        view.marks(param).contains(Marks::VOLATILE)
            && class.is_some_and(|class| {
                ![StorageClass::UniformConstant, StorageClass::Uniform, StorageClass::StorageBuffer].contains(&class)
            })
    };
    function.is_defined() && !function.params().any(makes_volatile) && returns_can_be_exits(view)
}
