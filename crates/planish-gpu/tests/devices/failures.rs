//! What goes wrong is an error, and never a panic.

use planish_gpu::Error;
use planish_gpu::prelude::*;

use crate::{axpy, devices, lavapipe, step};

#[test]
fn a_buffer_past_the_limit_is_refused() {
    for device in devices() {
        let error = device.scratch::<[u64; 4]>(u32::MAX).unwrap_err();
        assert!(matches!(error, Error::BufferTooLarge { bytes, .. } if bytes == 32 * u64::from(u32::MAX)), "{error}");
        assert!(error.to_string().contains(&device.info().buffer_bytes.to_string()));
    }
}

#[test]
fn a_buffer_of_another_device_is_refused() {
    for (device, other) in devices().iter().zip(devices().iter().cycle().skip(1)) {
        let (x, mut y) = (other.zeros(1).unwrap(), device.zeros(1).unwrap());
        assert!(matches!(axpy().run(device, (1, &x, &mut y)), Err(Error::ForeignBuffer { .. })));
        assert!(matches!(y.copy_from(&x), Err(Error::ForeignBuffer { .. })));
    }
}

#[cfg(target_os = "linux")]
#[test]
fn the_interpreter_tells_of_exhausted_memory() {
    if crate::is_child("failures::the_interpreter_tells_of_exhausted_memory", "ulimit -v 1048576") {
        let device = Device::named("interpreter").unwrap();
        assert!(matches!(device.zeros::<u32>(1 << 28), Err(Error::OutOfMemory { .. })));
        assert!(matches!(device.scratch::<u32>(1 << 28), Err(Error::OutOfMemory { .. })));
    }
}

/// The process has 4 GiB of addresses. The buffers are never touched, so they take no real memory.
#[cfg(target_os = "linux")]
#[test]
fn exhausted_memory_leaves_the_device_usable() {
    let setting = "ulimit -v 4194304; export LP_NUM_THREADS=2 MALLOC_ARENA_MAX=1";
    if !crate::is_child("failures::exhausted_memory_leaves_the_device_usable", setting) {
        return;
    }
    let (device, step, mut held) = (lavapipe(), step(), Vec::new());
    let mut x = device.zeros(1).unwrap();
    step.run(&device, (1, &mut x)).unwrap();
    let error = (0..50).find_map(|_| device.scratch::<u32>(24 << 20).map(|buffer| held.push(buffer)).err());
    if error.is_none() {
        // Newer versions of lavapipe ignore a failed `mmap`.
        let driver = &device.info().driver;
        assert!(!driver.contains("Mesa 22."), "4.7 GiB were allocated");
        return planish_testkit::skipped(&format!("{driver} does not report exhausted memory"));
    }
    assert!(matches!(error, Some(Error::OutOfMemory { .. })), "{error:?}");

    // These go to the pool, which must give them up for a buffer of another size.
    held.truncate(held.len() - 6);
    assert!(device.pooled_bytes() > 0);
    held.push(device.scratch(30 << 20).unwrap());
    assert_eq!(device.pooled_bytes(), 0);
    step.run(&device, (1, &mut x)).unwrap();
    assert_eq!(x.download().unwrap(), [4]);
}

#[test]
fn every_use_of_a_lost_device_fails() {
    for name in ["lavapipe", "lavapipe,wgsl"] {
        let (device, step) = (Device::named(name).unwrap(), step());
        let (mut x, y) = (device.upload(&[1]).unwrap(), device.upload(&[2]).unwrap());
        step.run(&device, (1, &mut x)).unwrap();
        device.wgpu().unwrap().0.destroy();
        let outcomes = [
            x.download().map(drop),
            step.run(&device, (1, &mut x)),
            axpy().run(&device, (1, &y, &mut x)),
            x.write(0, &[1]),
            x.copy_from(&y),
            x.fill_zero(),
            x.to_wgpu().map(drop),
            device.zeros::<u32>(1).map(drop),
            device.time(|| Ok(())).map(drop),
            device.flush(),
            device.wait(),
            device.trim(),
        ];
        assert!(outcomes.iter().all(|outcome| matches!(outcome, Err(Error::DeviceLost { .. }))), "{outcomes:?}");
    }
}

#[test]
fn a_long_loop_gives_the_right_result_or_an_error() {
    let count = kernel("count", |rounds: Val<u32>, x: InOut<u32>| {
        for_each_group(1, 16, |_, lane| {
            let hash = var(lane);
            for_(..rounds, |i| hash.set(hash * 31 + i));
            barrier();
            x.set(lane, hash);
            return_(());
        });
    })
    .unwrap();
    for choice in ["lavapipe", "lavapipe,wgsl"] {
        let device = Device::named(choice).unwrap();
        let mut x = device.zeros(16).unwrap();
        for rounds in [60_000, 65_530, 65_536, 100_000] {
            let expected = (0..rounds).fold(9u32, |hash, i| hash.wrapping_mul(31).wrapping_add(i));
            match count.run(&device, (rounds, &mut x)).and_then(|()| x.read(9)) {
                Ok(hash) => assert_eq!(hash, expected, "for {rounds} on {device}"),
                Err(error) => assert!(rounds > 65_535 && error.to_string().contains("loops of the kernel `count`")),
            }
        }
    }
}
