//! How operations divide their work, which is all that differs from one device to another.

use std::cell::Cell;

use planish_gpu::{Device, DeviceKind, Features};

/// The most rounds that an invocation's main loop may make. Mesa's lavapipe silently ends its loops after 65,535 in all.
pub(crate) const LOOP_BUDGET: u32 = 1 << 15;

/// The kind of machine that kernels are shaped for. Each gives the right result on any device.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Target {
    /// Neighbouring invocations read neighbouring elements, and trade them through workgroup memory.
    Gpu,
    /// Each invocation takes a long run of elements, as barriers and workgroup memory are slow.
    Cpu,
}

/// The choices that make operations fast on a device. They change no result, but for the rounding of floats.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Tuning {
    pub target: Target,
    /// The most invocations in a workgroup that works on a tile of a sequence. It is a power of two.
    pub workgroup_size: u32,
    /// The most elements of a tile that one invocation takes, from 2 to 4,096.
    pub items: u32,
    /// How many workgroups keep the device busy. A sort gives each more work rather than start more.
    pub groups: u32,
    /// The most workgroup memory to use.
    pub workgroup_bytes: u32,
    /// Whether subgroup operations may be used.
    pub subgroups: bool,
    /// Whether a scan reads its input once, with each workgroup looking back at the others' totals. It then groups
    /// the additions of floats in a way that differs from run to run. Otherwise it reads its input twice.
    pub single_pass: bool,
    /// Set only by tests: most workgroups of a single-pass scan never post their totals, as if they were descheduled.
    pub(crate) stalls: bool,
}

thread_local! {
    static OVERRIDE: Cell<Option<Tuning>> = const { Cell::new(None) };
}

impl Tuning {
    /// The choices for a kind of machine, before any device's limits.
    pub fn new(target: Target) -> Tuning {
        let (workgroup_size, items, groups) = match target {
            Target::Gpu => (256, 64, 4096),
            Target::Cpu => (8, 2048, 32),
        };
        let single_pass = target == Target::Gpu;
        let workgroup_bytes = 32 << 10;
        Tuning { target, workgroup_size, items, groups, workgroup_bytes, subgroups: true, single_pass, stalls: false }
    }

    /// What operations on this device use: the tuning of the enclosing [`scope`](Tuning::scope) or else the device's
    /// own, held to the device's limits.
    pub fn of(device: &Device) -> Tuning {
        let (kind, limits) = (device.info().kind, device.info().capabilities);
        let target = if matches!(kind, DeviceKind::Cpu | DeviceKind::Interpreter) { Target::Cpu } else { Target::Gpu };
        let wanted = OVERRIDE.get().unwrap_or(Tuning::new(target));
        Tuning {
            workgroup_size: 1 << wanted.workgroup_size.min(limits.workgroup_size).max(1).ilog2(),
            items: wanted.items.clamp(2, 4096),
            groups: wanted.groups.clamp(1, 1 << 16),
            workgroup_bytes: wanted.workgroup_bytes.min(limits.workgroup_bytes).min(48 << 10),
            subgroups: wanted.subgroups && limits.features.contains(Features::SUBGROUPS),
            ..wanted
        }
    }

    /// Makes the operations that `work` calls on this thread use this tuning.
    ///
    /// ```
    /// # use planish_ops::{Tuning, prelude::*};
    /// # let device = Device::best()?;
    /// # let x = device.upload(&[0.1f32, 0.2, 0.3])?;
    /// let mut reproducible = Tuning::of(&device);
    /// reproducible.single_pass = false;
    /// let sums = reproducible.scope(|| x.inclusive_scan(Sum))?;
    /// # Ok::<(), planish_ops::Error>(())
    /// ```
    pub fn scope<R>(self, work: impl FnOnce() -> R) -> R {
        struct Restore(Option<Tuning>);

        impl Drop for Restore {
            fn drop(&mut self) {
                OVERRIDE.set(self.0);
            }
        }

        let _outer = Restore(OVERRIDE.replace(Some(self)));
        work()
    }

    /// The largest workgroup size that fits in workgroup memory. `bytes` gives the memory that a size takes.
    pub(crate) fn lanes_within(&self, bytes: impl Fn(u32) -> u32) -> u32 {
        let mut sizes = (0..=self.workgroup_size.ilog2()).rev().map(|log| 1 << log);
        sizes.find(|&lanes| bytes(lanes) <= self.workgroup_bytes).unwrap_or(1)
    }
}
