//! Which types could hold a copy of a large part of a buffer.

use std::hash::{Hash, Hasher};

use planish_ir::{Globals, Shape, Type};
use planish_spec::StorageClass;
use rustc_hash::{FxHashSet, FxHasher};

/// For each global, whether it is or holds a large aggregate that has, layout aside, the type of one in a buffer.
pub fn could_hold_buffer_data(globals: &Globals) -> Vec<bool> {
    let members = |ty: Type| match globals.shape(ty) {
        Shape::Struct => globals.values(ty.0),
        Shape::Array { .. } => &globals.values(ty.0)[..1],
        _ => &[],
    };
    // Equal for types that differ only in layout. Booleans are integers in a buffer, so scalars are all alike.
    let mut digests = vec![0; globals.len()];
    for ty in globals.iter().map(Type).filter(|&ty| globals.is_aggregate(ty)) {
        let mut hasher = FxHasher::default();
        (globals[ty.0].op, globals.leaves(ty)).hash(&mut hasher);
        members(ty).iter().for_each(|member| digests[member.index()].hash(&mut hasher));
        digests[ty.0.index()] = hasher.finish();
    }
    let mut in_buffers = FxHashSet::default();
    let mut pending: Vec<Type> = globals.iter().filter_map(|at| buffer_pointee(globals, Type(at))).collect();
    let mut is_seen = vec![false; globals.len()];
    while let Some(ty) = pending.pop() {
        if globals.is_aggregate(ty) && !std::mem::replace(&mut is_seen[ty.0.index()], true) {
            in_buffers.insert(digests[ty.0.index()]);
            pending.extend(members(ty).iter().copied().map(Type));
        }
    }
    let mut holds = vec![false; globals.len()];
    for ty in globals.iter().map(Type).filter(|&ty| globals.is_large_aggregate(ty)) {
        holds[ty.0.index()] =
            in_buffers.contains(&digests[ty.0.index()]) || members(ty).iter().any(|member| holds[member.index()]);
    }
    holds
}

fn buffer_pointee(globals: &Globals, pointer: Type) -> Option<Type> {
    match globals.storage_class(pointer)? {
        StorageClass::Uniform
        | StorageClass::StorageBuffer
        | StorageClass::PushConstant
        | StorageClass::PhysicalStorageBuffer
        | StorageClass::ShaderRecordBufferKHR => globals.pointee(pointer),
        _ => None,
    }
}
