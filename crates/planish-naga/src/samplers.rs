//! Gives a binding of its own to each sampler that shares one with a texture, as Vulkan allows and WebGPU does not.

use naga::{Module, ResourceBinding, TypeInner};
use rustc_hash::FxHashSet;

/// WebGPU has this many in a group.
const MAX_BINDINGS: u32 = 1000;
/// What is added to the binding. It is fixed, so that the stages of a pipeline agree wherever the sum is free.
const SHIFT: u32 = 500;

pub struct MovedSampler {
    pub name: String,
    pub group: u32,
    pub from: u32,
    pub to: u32,
}

pub fn separate_samplers(module: &mut Module) -> Vec<MovedSampler> {
    let types = &module.types;
    let is_sampler = |ty| {
        let element = if let TypeInner::BindingArray { base, .. } = types[ty].inner { base } else { ty };
        matches!(types[element].inner, TypeInner::Sampler { .. })
    };
    let bound = || module.global_variables.iter().filter_map(|(_, it)| Some((it.binding?, it.ty)));
    let others: FxHashSet<ResourceBinding> = bound().filter(|it| !is_sampler(it.1)).map(|it| it.0).collect();
    let mut taken: FxHashSet<ResourceBinding> = bound().map(|it| it.0).collect();
    let mut moved = Vec::new();
    for (_, sampler) in module.global_variables.iter_mut().filter(|(_, it)| is_sampler(it.ty)) {
        let Some(ResourceBinding { group, binding: from }) = sampler.binding.filter(|it| others.contains(it)) else {
            continue;
        };
        let mut candidates = (SHIFT..SHIFT + MAX_BINDINGS).map(|shift| from.wrapping_add(shift) % MAX_BINDINGS);
        let to = candidates.find(|&binding| taken.insert(ResourceBinding { group, binding })).unwrap_or(from);
        sampler.binding = Some(ResourceBinding { group, binding: to });
        moved.push(MovedSampler { name: sampler.name.clone().unwrap_or_default(), group, from, to });
    }
    moved
}
