//! Batches, caches, threads and timing.

use std::time::{Duration, Instant};

use planish_gpu::Error;
use planish_gpu::prelude::*;

use crate::{axpy, devices, lavapipe, step, stepped};

#[test]
fn launches_writes_and_copies_happen_in_order() {
    let (step, axpy) = (step(), axpy());
    for device in devices() {
        let (mut x, mut y, mut random) =
            (device.zeros(1).unwrap(), device.zeros(1).unwrap(), fastrand::Rng::with_seed(1));
        let mut model = [0u32; 2];
        for _ in 0..600 {
            let ([old_x, old_y], a) = (model, random.u32(..));
            let (outcome, next) = match random.u32(..16) {
                0 => (x.write(0, &[a]), [a, old_y]),
                1 => (x.copy_from(&y), [old_y, old_y]),
                2 => (x.fill_zero(), [0, old_y]),
                3 => (x.try_clone().map(|copy| x = copy), model),
                4..10 => (step.run(device, (a, &mut x)), [stepped([old_x, a]), old_y]),
                _ => (axpy.run(device, (a, &x, &mut y)), [old_x, a.wrapping_mul(old_x).wrapping_add(old_y)]),
            };
            outcome.unwrap();
            model = next;
        }
        assert_eq!([x.read(0).unwrap(), y.read(0).unwrap()], model, "{device}");
    }
}

/// These are more than push constants hold, and fill the uniform buffer before the batch is full.
#[test]
fn many_arguments_are_passed() {
    let pick =
        kernel("pick", |many: Val<[u32; 300]>, x: InOut<u32>| x.set(0, x.at(0) * 3 + many.fields()[299])).unwrap();
    for device in devices() {
        let mut x = device.zeros(1).unwrap();
        (0..250).for_each(|a| pick.run(device, ([a; 300], &mut x)).unwrap());
        assert_eq!(x.download().unwrap(), [stepped(0..250)], "{device}");
    }
}

#[test]
fn a_kernel_needs_no_parameters() {
    for device in devices() {
        kernel("nothing", || {}).unwrap().run(device, ()).unwrap();
        device.wait().unwrap();
    }
}

#[test]
fn threads_share_a_device_and_a_kernel() {
    let axpy = axpy();
    for device in devices() {
        let ones = device.upload(&[1; 100]).unwrap();
        let work = |thread: u32| {
            for round in 0..20 {
                let mut y = device.upload(&[thread; 100]).unwrap();
                (0..round).for_each(|_| axpy.run(device, (10, &ones, &mut y)).unwrap());
                assert_eq!(y.download().unwrap(), [thread + 10 * round; 100], "{device}");
            }
        };
        std::thread::scope(|scope| (0..4).for_each(|thread| _ = scope.spawn(move || work(thread))));
    }
}

#[test]
fn caches_do_not_keep_a_dropped_buffer() {
    let (device, step) = (lavapipe(), step());
    let allocated = || device.wgpu().unwrap().0.generate_allocator_report().unwrap().total_allocated_bytes;
    // wgpu stages some data of its own, which goes with the first submission.
    device.wgpu().unwrap().1.submit([]);
    device.wait().unwrap();
    let (before, mut pooled, mut shared) =
        (allocated(), device.zeros(1 << 20).unwrap(), device.zeros(1 << 20).unwrap());
    drop(shared.to_wgpu().unwrap());
    step.run(&device, (1, &mut pooled)).unwrap();
    step.run(&device, (1, &mut shared)).unwrap();
    drop((pooled, shared));
    device.wait().unwrap();
    assert_eq!(allocated() - before, 4 << 20);
    device.trim().unwrap();
    assert_eq!(allocated(), before);
}

#[test]
fn a_launch_outlives_its_kernel() {
    let device = lavapipe();
    let mut x = device.zeros(1).unwrap();
    (0..3).for_each(|a| step().run(&device, (a, &mut x)).unwrap());
    assert_eq!(x.download().unwrap(), [stepped(0..3)]);
}

/// wgpu-core numbers submissions, so an empty one tells how many there have been.
#[test]
fn launches_are_batched_up_to_a_bound() {
    let (device, count) = (lavapipe(), kernel("count", |x: InOut<u32>| x.set(0, x.at(0) + 1)).unwrap());
    let (raw, mut x) = (device.wgpu().unwrap().0, device.zeros(1).unwrap());
    let core = raw.as_core().unwrap();
    let submissions = || {
        let queue = core.get_queue().unwrap();
        queue.submit(&[]).unwrap()
    };
    let before = submissions();
    (0..1000).for_each(|_| count.run(&device, &mut x).unwrap());
    assert_eq!(submissions() - before - 1, 1000 / 256);
    assert_eq!(x.download().unwrap(), [1000]);
}

#[test]
fn time_is_that_of_the_work() {
    let axpy = axpy();
    for device in devices() {
        let (x, mut y) = (device.upload(&[1; 10_000]).unwrap(), device.zeros(10_000).unwrap());
        let start = Instant::now();
        let (answer, time) = device.time(|| axpy.run(device, (2, &x, &mut y)).map(|()| 42)).unwrap();
        assert!(answer == 42 && time > Duration::ZERO && time <= start.elapsed(), "{device}: {time:?}");
        assert!(matches!(device.time(|| x.read(10_000)), Err(Error::OutOfRange { .. })));
        assert_eq!(y.read(9_999).unwrap(), 2);
    }
}
