//! What the size of the workgroup says of an invocation's place in it.

use planish_ir::opcodes::is_chain;
use planish_ir::{Globals, Module, Op, Value, View};
use planish_spec::{BuiltIn, Capability, Decoration, ExecutionMode};
use rustc_hash::FxHashMap;

/// A number of invocations, or an index of one, for each of the three axes. `u32::MAX` says nothing.
type Extent = [u32; 3];

const UNKNOWN: Extent = [u32::MAX; 3];

pub fn is_workgroup_size(globals: &Globals, global: Value) -> bool {
    globals.decoration(global, Decoration::BuiltIn) == Some(&[BuiltIn::WorkgroupSize])
}

/// Each `LocalInvocationId` and `LocalInvocationIndex`, with the most that its components can be in any entry
/// point that lists it. An axis whose size is a specialisation constant has no limit.
pub fn input_limits(module: &Module) -> FxHashMap<Value, Extent> {
    let Module { globals, directives, .. } = module;
    let mut limits = FxHashMap::default();
    let sizes = highest_ids(module);
    // A linker may give an exported function to an entry point of any size.
    if sizes.is_empty() || module.has_capability(Capability::Linkage) {
        return limits;
    }
    for entry in directives.iter().filter(|&at| directives[at].op == Op::EntryPoint) {
        let [function, interface @ ..] = directives.values(entry) else { continue };
        let ids = sizes.get(function).copied().unwrap_or(UNKNOWN);
        let invocations = ids.iter().map(|&id| u128::from(id) + 1).product::<u128>();
        for &variable in interface {
            let limit = match globals.decoration(variable, Decoration::BuiltIn) {
                Some(&[BuiltIn::LocalInvocationId]) => ids,
                Some(&[BuiltIn::LocalInvocationIndex]) => [u32::try_from(invocations - 1).unwrap_or(u32::MAX); 3],
                _ => continue,
            };
            limits.entry(variable).and_modify(|known| *known = greater(*known, limit)).or_insert(limit);
        }
    }
    limits
}

/// The most that a `Load` or `CompositeExtract` of a 32-bit scalar can give, if it reads such a built-in.
#[inline]
pub fn limit_of_read(view: View, op: Op, operand: Value, literals: &[u32]) -> Option<u32> {
    let limits = &view.globals.input_limits;
    let (variable, axis) = match (op, view.op(operand), view.values(operand)) {
        _ if limits.is_empty() => return None,
        (Op::Load, Op::Variable, _) => (operand, 0),
        (Op::Load, chain, &[variable, axis]) if is_chain(chain) => (variable, view.globals.as_int(axis)?),
        (Op::CompositeExtract, Op::Load, &[variable, ..]) => (variable, literals[0].into()),
        _ => return None,
    };
    limits.get(&variable)?.get(usize::try_from(axis).ok()?).copied()
}

/// The last invocation's id in the workgroup of each function that declares a size.
fn highest_ids(module: &Module) -> FxHashMap<Value, Extent> {
    let Module { globals, directives, .. } = module;
    let of_constants = |sizes: &[Value]| match *sizes {
        [x, y, z] => [x, y, z].map(|size| highest_id(globals.as_int(size))),
        _ => UNKNOWN,
    };
    let mut ids = FxHashMap::default();
    for at in directives.iter() {
        let own = match (directives[at].op, directives.literals(at)) {
            (Op::ExecutionMode, &[ExecutionMode::LocalSize, x, y, z]) => {
                [x, y, z].map(|size| highest_id(Some(size.into())))
            }
            (Op::ExecutionModeId, [ExecutionMode::LocalSizeId]) => of_constants(&directives.values(at)[1..]),
            _ => continue,
        };
        ids.entry(directives.values(at)[0]).and_modify(|known| *known = greater(*known, own)).or_insert(own);
    }
    if ids.is_empty() {
        return ids;
    }
    // The built-in overrides every execution mode. Drivers disagree on which of several does.
    let overriding = globals.iter().filter(|&global| is_workgroup_size(globals, global)).map(|size| {
        let is_composite = matches!(globals[size].op, Op::ConstantComposite | Op::SpecConstantComposite);
        if is_composite { of_constants(globals.values(size)) } else { UNKNOWN }
    });
    if let Some(overriding) = overriding.reduce(greater) {
        ids.values_mut().for_each(|own| *own = greater(*own, overriding));
    }
    ids
}

fn highest_id(size: Option<u64>) -> u32 {
    size.and_then(|size| u32::try_from(size.checked_sub(1)?).ok()).unwrap_or(u32::MAX)
}

fn greater(a: Extent, b: Extent) -> Extent {
    [0, 1, 2].map(|axis| a[axis].max(b[axis]))
}
