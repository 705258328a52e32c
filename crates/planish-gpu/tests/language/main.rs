//! Every feature of the builder gives what Rust gives: on the interpreter, before and after optimising, and on lavapipe
//! through SPIR-V and through WGSL.

mod composites;
mod control;
mod cooperation;
mod exports;
mod launches;
mod memory;
mod mistakes;
mod numbers;
mod random;

use std::fmt::Debug;
use std::sync::LazyLock;

use planish_gpu::prelude::*;
use planish_gpu::{Arguments, Interpreter};

static DEVICES: LazyLock<[Device; 4]> = LazyLock::new(|| {
    let open = |name| Device::named(name).expect("the tests need Mesa's lavapipe");
    [open("interpreter"), interpreter(32, false), open("lavapipe"), open("lavapipe,wgsl")]
});

fn interpreter(subgroup_size: u32, report_bounds: bool) -> Device {
    Device::interpreter(Interpreter { subgroup_size, report_bounds, ..Interpreter::default() })
}

/// Checks that the kernel can be exported, and gives the devices.
fn devices_for<P>(kernel: &Kernel<P>) -> impl Iterator<Item = &'static Device> {
    planish_testkit::validate(&kernel.to_spirv(Arguments::PushConstants).unwrap()).unwrap();
    kernel.to_wgsl(Arguments::UniformBuffer).unwrap();
    DEVICES.iter()
}

/// Runs `function` on each input, on each device, and gives the results to `check`.
fn map_with<I: Data, O: Data>(inputs: &[I], function: impl FnOnce(Val<I>) -> Val<O>, check: impl Fn(&Device, Vec<O>)) {
    let map = kernel("map", |x: In<I>, y: InOut<O>| for_each(x.len(), |i| y.set(i, function(x.at(i))))).unwrap();
    for device in devices_for(&map) {
        let (x, mut y) = (device.upload(inputs).unwrap(), device.zeros(inputs.len() as u32).unwrap());
        map.run(device, (&x, &mut y)).unwrap_or_else(|error| panic!("{}: {error}", device.info()));
        check(device, y.download().unwrap());
    }
}

/// Asserts that `function` in a kernel is `reference` in Rust.
#[track_caller]
fn agrees<I: Data + Debug, O: Data + Debug + PartialEq>(
    inputs: &[I],
    function: impl FnOnce(Val<I>) -> Val<O>,
    reference: impl Fn(I) -> O,
) {
    assert!(!inputs.is_empty());
    map_with(inputs, function, |device, results| {
        assert_eq!(results.len(), inputs.len());
        for (&input, result) in inputs.iter().zip(results) {
            assert_eq!(result, reference(input), "for {input:?} on {}", device.info());
        }
    });
}

fn pairs<A: Copy, B: Copy>(left: &[A], right: &[B]) -> Vec<(A, B)> {
    left.iter().flat_map(|&a| right.iter().map(move |&b| (a, b))).collect()
}

fn upto(end: u32) -> Vec<u32> {
    (0..end).collect()
}
