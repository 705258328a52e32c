use planish_gpu::prelude::*;
use planish_gpu::{Error, Launch, Param};

use crate::{DEVICES, devices_for};

#[test]
fn a_grid_has_exactly_its_count() {
    let count = kernel("count", |n: Val<u32>, marks: InOut<u32>| for_each(n, |i| marks.atomic_add(i, 1))).unwrap();
    for (device, n) in devices_for(&count).flat_map(|device| [0, 1, 255, 256, 257].map(|n| (device, n))) {
        let mut marks = device.zeros(600).unwrap();
        count.run(device, (n, &mut marks)).unwrap();
        assert!(marks.download().unwrap().into_iter().eq((0..600).map(|i| u32::from(i < n))), "on {}", device.info());
    }
}

#[test]
fn a_grid_may_pass_the_limit_of_one_axis() {
    let groups =
        kernel("groups", |n: Val<u32>, marks: InOut<u32>| for_each_group(n, 1, |group, _| marks.atomic_add(group, 1)));
    let (groups, n) = (groups.unwrap(), 2 * 65_535 + 2);
    for device in devices_for(&groups) {
        let mut marks = device.zeros(n + 5).unwrap();
        groups.run(device, (n, &mut marks)).unwrap();
        assert!(marks.download().unwrap().into_iter().eq((0..n + 5).map(|i| u32::from(i < n))), "on {}", device.info());
    }

    let number = kernel("number", |x: InOut<u32>| for_each(x.len(), |i| x.set(i, x.at(i) + i))).unwrap();
    let (device, n) = (&DEVICES[2], (1 << 24) + 3);
    let mut x = device.zeros(n).unwrap();
    number.run(device, &mut x).unwrap();
    assert!([0, 1 << 23, (1 << 23) + 256, n - 1].into_iter().all(|i| x.read(i).unwrap() == i));
}

#[test]
fn a_grid_is_worked_out_from_arguments() {
    let plane = kernel("plane", |size: Val<(Vec2<u32>, i32)>, skips: Val<bool>, out: InOut<u32>| {
        let (extent, margin) = size.fields();
        let height = skips.select(extent.y() - 1, extent.y()).saturating_sub(margin.abs().cast::<u32>());
        for_each_2d(extent.x().div_ceil(2), height, |x, y| out.atomic_add(0, (x + 1) * (y + 1)));
    })
    .unwrap();
    for device in devices_for(&plane) {
        let mut out = device.zeros(1).unwrap();
        plane.run(device, ((Vector([79, 33]), -2), true, &mut out)).unwrap();
        // The subtraction that is not chosen wraps.
        plane.run(device, ((Vector([79, 0]), 0), false, &mut out)).unwrap();
        assert_eq!(out.read(0).unwrap(), (40 * 41 / 2) * (30 * 31 / 2), "on {}", device.info());

        for (extent, skips) in [([1 << 17, 1 << 16], false), ([4, 0], true)] {
            let error = plane.run(device, ((Vector(extent), 0), skips, &mut out)).unwrap_err();
            assert!(matches!(error, Error::Launch { .. }) && error.to_string().contains("overflows"), "{error}");
        }
    }
}

#[test]
fn a_grid_whose_last_row_would_wrap_is_refused() {
    let huge = kernel("huge", |n: Val<u32>| for_each(n, |_| ())).unwrap();
    assert!(matches!(huge.run(&DEVICES[0], u32::MAX), Err(Error::Launch { .. })));
}

/// A matrix as one parameter. With `HONEST` false, it forgets its width.
struct Matrix<const HONEST: bool>(In<u32>, Val<u32>);

impl<const HONEST: bool> Param for Matrix<HONEST> {
    type Argument<'a> = (&'a Buffer<u32>, u32);

    fn declare() -> Self {
        Matrix(Param::declare(), Param::declare())
    }

    fn bind<'a>((cells, width): Self::Argument<'a>, launch: &mut Launch<'a>) {
        In::bind(cells, launch);
        if HONEST {
            Val::bind(width, launch);
        }
    }
}

fn second_row<const HONEST: bool>(device: &Device) -> planish_gpu::Result<u32> {
    let build = |_: &()| kernel("second_row", |m: Matrix<HONEST>, out: InOut<u32>| out.set(0, m.0.at(m.1)));
    let (cells, mut out) = (device.upload(&[1, 2, 3, 4])?, device.zeros(1)?);
    device.cached((), build)?.run(device, ((&cells, 2), &mut out))?;
    out.read(0)
}

#[test]
fn users_have_parameters_of_their_own() {
    assert_eq!(second_row::<true>(&DEVICES[2]).unwrap(), 3);
    assert!(matches!(second_row::<false>(&DEVICES[2]), Err(Error::Launch { .. })));
}

#[test]
fn a_cached_kernel_is_built_once_for_each_key() {
    use std::sync::atomic::{AtomicU32, Ordering};
    static BUILDS: AtomicU32 = AtomicU32::new(0);
    let device = &DEVICES[0];
    let mut out = device.zeros(1).unwrap();
    for key in [1, 2, 1, 2, 1] {
        let set = device.cached(key, |&key| {
            BUILDS.fetch_add(1, Ordering::Relaxed);
            kernel("set", |out: InOut<u32>| out.set(0, key))
        });
        set.unwrap().run(device, &mut out).unwrap();
        assert_eq!(out.read(0).unwrap(), key);
    }
    assert_eq!(BUILDS.load(Ordering::Relaxed), 2);
}
