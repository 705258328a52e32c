//! The devices, lengths and inputs that all families are tested with.

use std::fmt::Debug;
use std::sync::LazyLock;

use crate::{Target, Tuning};
use anyhow::Context;
pub use anyhow::Result;
use planish_gpu::{Device, DeviceKind, Features, Interpreter, Val, for_, var};

/// A length at which `f32` has stopped counting, and a grid of 256 no longer fits in one row.
pub const HUGE: u32 = (1 << 24) + 4099;

/// A device, and the tuning that operations have on it.
pub struct Rig {
    pub name: &'static str,
    pub device: Device,
    pub tuning: Tuning,
}

static LAVAPIPE: LazyLock<[Rig; 3]> = LazyLock::new(|| {
    let open = |choice| Device::named(choice).expect("the tests need Mesa's lavapipe");
    let (device, mut least) = (open("lavapipe"), Tuning::new(Target::Gpu));
    (least.workgroup_bytes, least.stalls) = (16 << 10, true);
    [
        Rig { name: "lavapipe", tuning: Tuning::of(&device), device: device.clone() },
        Rig { name: "lavapipe, tuned as a GPU", device, tuning: Tuning::new(Target::Gpu) },
        Rig { name: "lavapipe, as the least WebGPU device", device: open("lavapipe,wgsl,no-subgroups"), tuning: least },
    ]
});

/// Their tiles are small, so that short sequences have many.
static INTERPRETERS: LazyLock<[Rig; 3]> = LazyLock::new(|| {
    let rig = |name, subgroup_size, target, workgroup_size, items, stalls| {
        let mut tuning = Tuning::new(target);
        (tuning.workgroup_size, tuning.items, tuning.stalls) = (workgroup_size, items, stalls);
        tuning.groups = 3;
        Rig { name, device: Device::interpreter(Interpreter { subgroup_size, ..Interpreter::default() }), tuning }
    };
    [
        rig("the interpreter, subgroups of 4", 4, Target::Gpu, 8, 3, true),
        rig("the interpreter, subgroups of 32", 32, Target::Gpu, 64, 4, false),
        rig("the interpreter, subgroups of 64", 64, Target::Cpu, 4, 5, false),
    ]
});

impl Rig {
    pub fn is_interpreter(&self) -> bool {
        self.device.info().kind == DeviceKind::Interpreter
    }

    /// If the device lacks 64-bit integers, it reports that their part of the test is skipped.
    #[track_caller]
    pub fn has_int64(&self) -> bool {
        let has = self.device.info().capabilities.features.contains(Features::INT64);
        if !has {
            planish_testkit::skipped(&format!("64-bit integers, which {} lacks", self.name));
        }
        has
    }

    /// 0, 1, 2, those around a workgroup and around the tuning's tile, and one of several tiles.
    pub fn lengths(&self) -> Vec<u32> {
        let Tuning { workgroup_size, items, .. } = self.tuning;
        let mut lengths = lengths_around(&[workgroup_size, workgroup_size * items]);
        lengths.push(if self.is_interpreter() { 1301 } else { 50_021 });
        lengths
    }

    fn run(&self, test: impl Fn(&Rig) -> Result<()>) -> Result<()> {
        // It is shown if an assertion fails.
        println!("on {}", self.name);
        self.tuning.scope(|| test(self)).context(self.name)
    }
}

/// 0, 1, 2, and each size with its two neighbours.
pub fn lengths_around(sizes: &[u32]) -> Vec<u32> {
    let mut lengths: Vec<u32> = [1].iter().chain(sizes).flat_map(|&size| [size - 1, size, size + 1]).collect();
    lengths.sort_unstable();
    lengths.dedup();
    lengths
}

/// Runs a test on all six rigs.
pub fn on_every_rig(test: impl Fn(&Rig) -> Result<()>) -> Result<()> {
    INTERPRETERS.iter().chain(&*LAVAPIPE).try_for_each(|rig| rig.run(&test))
}

/// Runs a test on the three interpreters, where a kernel is quick to build.
pub fn on_interpreters(test: impl Fn(&Rig) -> Result<()>) -> Result<()> {
    INTERPRETERS.iter().try_for_each(|rig| rig.run(&test))
}

/// Runs a test on lavapipe with its own tuning, as those of [`HUGE`] lengths do.
pub fn on_lavapipe(test: impl Fn(&Rig) -> Result<()>) -> Result<()> {
    LAVAPIPE[0].run(test)
}

/// Runs a test on lavapipe with its own tuning, and with a GPU's.
pub fn on_both_targets(test: impl Fn(&Rig) -> Result<()>) -> Result<()> {
    LAVAPIPE[..2].iter().try_for_each(|rig| rig.run(&test))
}

pub fn random_u32s(seed: u64, len: u32) -> Vec<u32> {
    let mut random = fastrand::Rng::with_seed(seed);
    (0..len).map(|_| random.u32(..)).collect()
}

/// From -1 to 1.
pub fn random_f32s(seed: u64, len: u32) -> Vec<f32> {
    let mut random = fastrand::Rng::with_seed(seed);
    (0..len).map(|_| random.f32() * 2.0 - 1.0).collect()
}

/// [`HUGE`] random numbers, made once.
pub fn huge_u32s() -> &'static [u32] {
    static NUMBERS: LazyLock<Vec<u32>> = LazyLock::new(|| random_u32s(24, HUGE));
    &NUMBERS
}

/// As `assert_eq!`, but it shows only the first difference.
#[track_caller]
pub fn assert_same<T: PartialEq + Debug>(found: &[T], expected: &[T]) {
    assert_eq!(found.len(), expected.len(), "the lengths differ");
    if found != expected {
        let index = found.iter().zip(expected).take_while(|(found, expected)| found == expected).count();
        panic!("element {index} of {} is {:?}, and should be {:?}", found.len(), found[index], expected[index]);
    }
}

#[track_caller]
pub fn assert_error<T>(result: crate::Result<T>, start: &str) {
    let message = result.err().map(|error| error.to_string());
    assert!(message.as_ref().is_some_and(|it| it.starts_with(start)), "the error is {message:?}");
}

/// `count`, found by a loop of so many rounds.
pub fn counted_to(count: Val<u32>) -> Val<u32> {
    let mut counted = var(0);
    for_(..count, |_: Val<u32>| counted += 1);
    counted.get()
}
