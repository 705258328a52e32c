//! Who runs a kernel, and barriers between them.

use planish_spec::BuiltIn;

use super::control::if_;
use super::values::{IntoVal, Val, Values};
use crate::data::Vec3;
use crate::record::record;

/// Every device takes it, and it fills any GPU's subgroups.
const DEFAULT_WORKGROUP_SIZE: u32 = 256;

#[track_caller]
pub(super) fn built_in<T>(built_in: u32) -> Val<T> {
    Val::compute([], |r, []| r.built_in(built_in))
}

/// A workgroup has one axis, so this equals `LocalInvocationIndex`. That one makes saxpy twice as slow on lavapipe.
#[track_caller]
fn local_index() -> Val<u32> {
    built_in::<Vec3<u32>>(BuiltIn::LocalInvocationId).x()
}

/// Records `body` for the indices under `count`, of workgroups or of invocations.
#[track_caller]
fn grid<R: Values>(count: Val<u32>, workgroup_size: u32, counts_groups: bool, body: impl FnOnce(Val<u32>) -> R) {
    record(|r| r.open_grid(r.value(count.handle)?, workgroup_size, counts_groups));
    // Past a device's limit on one axis, a launch lays the workgroups out in rows.
    let id = built_in::<Vec3<u32>>(BuiltIn::WorkgroupId);
    let extent = built_in::<Vec3<u32>>(BuiltIn::NumWorkgroups);
    let mut index = id.y() * extent.x() + id.x();
    if !counts_groups {
        index = index * workgroup_size + local_index();
    }
    if_(index.lt(count), || body(index));
    record(|r| {
        r.close_grid();
        Ok(())
    });
}

/// Runs `body` once for each index under `count`, in parallel and in no order.
///
/// A kernel has at most one such grid, and one with none runs once. The launch works `count` out, so it must come from
/// lengths, integer arguments and constants.
#[track_caller]
pub fn for_each<R: Values>(count: impl IntoVal<u32>, body: impl FnOnce(Val<u32>) -> R) {
    grid(count.into_val(), DEFAULT_WORKGROUP_SIZE, false, body);
}

/// As [`for_each`], for each `x` under `width` and `y` under `height`.
#[track_caller]
pub fn for_each_2d<R: Values>(
    width: impl IntoVal<u32>,
    height: impl IntoVal<u32>,
    body: impl FnOnce(Val<u32>, Val<u32>) -> R,
) {
    let width = width.into_val();
    for_each(width * height.into_val(), |index| body(index % width, index / width));
}

/// As [`for_each`], for `count` workgroups of `size` invocations. `body` is given the workgroup's index and the
/// invocation's [`lane`], and may use [`Shared`](crate::Shared) arrays and [`barrier`]s.
#[track_caller]
pub fn for_each_group<R: Values>(count: impl IntoVal<u32>, size: u32, body: impl FnOnce(Val<u32>, Val<u32>) -> R) {
    grid(count.into_val(), size, true, |group| body(group, lane()));
}

/// The invocation's index in its workgroup, inside [`for_each_group`].
#[track_caller]
pub fn lane() -> Val<u32> {
    record(|r| r.workgroup_size("`lane`"));
    local_index()
}

/// The size that the enclosing [`for_each_group`] was given.
#[track_caller]
pub fn workgroup_size() -> u32 {
    record(|r| r.workgroup_size("`workgroup_size`")).unwrap_or(DEFAULT_WORKGROUP_SIZE)
}

/// Waits for the whole workgroup. After it, each invocation sees what the others wrote to [`Shared`](crate::Shared)
/// arrays. It is a mistake if some might not come to it.
#[track_caller]
pub fn barrier() {
    record(|r| r.barrier(false));
}

/// As [`barrier`], and also for what the workgroup wrote to buffers.
#[track_caller]
pub fn buffer_barrier() {
    record(|r| r.barrier(true));
}
