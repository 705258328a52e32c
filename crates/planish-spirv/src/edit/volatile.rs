//! Marks as volatile the built-ins that can change while an invocation runs, as Vulkan requires: on the
//! variable, or under the Vulkan memory model on each load. The cost is as for `interface`.

use planish_spec::binary::Version;
use planish_spec::grammar::{Enumeration, Kind};
use planish_spec::{BuiltIn, Capability, Decoration, ExecutionModel, MemoryAccess, Op};
use rustc_hash::{FxHashMap, FxHashSet};

use super::Result;
use super::binary::{Output, declarations, decorated, instructions, version};
use super::interface::{EntryPoint, References};
use super::operands::Grammar;

pub fn spread_volatile_semantics(words: &[u32]) -> Result<Vec<u32>> {
    let built_ins = decorated(words, Decoration::BuiltIn);
    let version = version(words);
    // Each entry point's function, with one of its variables.
    let mut changing: Vec<(u32, u32)> = Vec::new();
    for entry in declarations(words).filter_map(EntryPoint::of) {
        let is_changing =
            |id: &&u32| built_ins.get(id).is_some_and(|&built_in| changes(built_in, entry.model, version));
        changing.extend(entry.interface.iter().filter(is_changing).map(|&variable| (entry.function, variable)));
    }
    let has_memory_model =
        declarations(words).any(|inst| inst.op == Op::Capability && inst.operands == [Capability::VulkanMemoryModel]);
    if has_memory_model && !changing.is_empty() {
        mark_loads(words, &changing)
    } else {
        Ok(mark_variables(words, changing.into_iter().map(|(_, variable)| variable).collect()))
    }
}

fn changes(built_in: u32, model: u32, version: Version) -> bool {
    use ExecutionModel::{CallableKHR, ClosestHitKHR, Fragment, IntersectionKHR, MissKHR, RayGenerationKHR};
    match built_in {
        BuiltIn::HelperInvocation => model == Fragment && version >= Version::new(1, 6),
        BuiltIn::RayTmaxKHR => model == IntersectionKHR,
        BuiltIn::SMIDNV
        | BuiltIn::WarpIDNV
        | BuiltIn::SubgroupSize
        | BuiltIn::SubgroupLocalInvocationId
        | BuiltIn::SubgroupEqMask..=BuiltIn::SubgroupLtMask => {
            [RayGenerationKHR, ClosestHitKHR, MissKHR, IntersectionKHR, CallableKHR].contains(&model)
        }
        _ => false,
    }
}

fn mark_variables(words: &[u32], mut variables: FxHashSet<u32>) -> Vec<u32> {
    for inst in declarations(words) {
        if let (Op::Decorate, [id, Decoration::Volatile]) = (inst.op, inst.operands) {
            variables.remove(id);
        }
    }
    let mut out = Output::like(words);
    for inst in instructions(words) {
        out.copy(inst);
        let subjects = match (inst.op, inst.operands) {
            (Op::Decorate, [id, ..]) => std::slice::from_ref(id),
            (Op::GroupDecorate, [_, ids @ ..]) => ids,
            _ => &[],
        };
        for &variable in subjects.iter().filter(|id| variables.remove(id)) {
            out.push(Op::Decorate, &[variable, Decoration::Volatile]);
        }
    }
    out.0
}

fn mark_loads(words: &[u32], changing: &[(u32, u32)]) -> Result<Vec<u32>> {
    let (references, grammar) = (References::of(words)?, Grammar::of(words));
    // For each function, the pointers through which its loads must be volatile.
    let mut by_function: FxHashMap<u32, FxHashSet<u32>> = FxHashMap::default();
    for entry in changing.chunk_by(|a, b| a.0 == b.0) {
        for id in references.reached_from(entry[0].0) {
            by_function.entry(id).or_default().extend(entry.iter().map(|&(_, variable)| variable));
        }
    }
    let mut pointers = FxHashSet::default();
    let mut out = Output::like(words);
    for inst in instructions(words) {
        match (inst.op, inst.operands) {
            (Op::Function, [_, id, ..]) => pointers = by_function.remove(id).unwrap_or_default(),
            (Op::AccessChain | Op::InBoundsAccessChain | Op::CopyObject, [_, id, base, ..])
                if pointers.contains(base) =>
            {
                pointers.insert(*id);
            }
            (Op::Load, [_, _, source, masks @ ..]) | (Op::CopyMemory, [_, source, masks @ ..])
                if pointers.contains(source) =>
            {
                let mut operands = inst.operands.to_vec();
                grammar.walk(inst, |index, kind| {
                    if matches!(kind, Kind::Enum(mask) if Enumeration::get(mask).name == "MemoryAccess") {
                        operands[index] |= MemoryAccess::Volatile;
                    }
                })?;
                if masks.is_empty() {
                    operands.push(MemoryAccess::Volatile);
                }
                out.push(inst.op, &operands);
                continue;
            }
            _ => {}
        }
        out.copy(inst);
    }
    Ok(out.0)
}
