//! Transfers, and the pool.

use planish_gpu::Error;
use planish_gpu::prelude::*;

use crate::{axpy, devices, lavapipe};

#[test]
fn items_come_back_as_they_went() {
    let items = [(true, [1.5f32, -2.0, 3.0], u64::MAX), (false, [0.0; 3], 7)];
    for device in devices() {
        let mut buffer = device.upload(&items).unwrap();
        assert_eq!(buffer.try_clone().unwrap().download().unwrap(), items, "{device}");
        assert_eq!(buffer.read(1).unwrap(), items[1]);
        buffer.truncate(1);
        buffer.truncate(5);
        assert_eq!(buffer.download().unwrap(), items[..1]);
        buffer.fill_zero().unwrap();
        assert_eq!(buffer.download().unwrap(), [(false, [0.0; 3], 0)]);
    }
}

/// Every range of a buffer whose items are not whole words.
fn check_every_range<T: Data + PartialEq + std::fmt::Debug>(item: impl Fn(f32) -> T) {
    for (device, len) in devices().iter().flat_map(|device| [(device, 4), (device, 5)]) {
        let mut model: Vec<T> = (0..len).map(|i| item(i as f32)).collect();
        let mut buffer = device.upload(&model).unwrap();
        for (start, end) in (0..=len).flat_map(|start| (start..=len).map(move |end| (start, end))) {
            let range = start as usize..end as usize;
            model[range.clone()]
                .iter_mut()
                .zip(0..)
                .for_each(|(it, i)| *it = item((100 * start + 10 * end + i) as f32));
            buffer.write(start, &model[range.clone()]).unwrap();
            assert_eq!(buffer.download_range(start..end).unwrap(), model[range], "{device}");
            assert_eq!(buffer.try_clone().unwrap().download().unwrap(), model, "{device}");
        }
    }
}

#[test]
fn transfers_may_start_and_end_within_a_word() {
    check_every_range(f16::from_f32);
    check_every_range(|x| [x, -x, x + 0.5].map(f16::from_f32));
}

#[test]
fn a_kernel_reaches_the_last_of_an_odd_number_of_halves() {
    let double = kernel("double", |x: InOut<f16>| for_each(x.len(), |i| x.set(i, x.at(i) + x.at(i)))).unwrap();
    for device in devices() {
        let mut x = device.upload(&[1.0, 2.0, 3.0].map(f16::from_f32)).unwrap();
        double.run(device, &mut x).unwrap();
        assert_eq!(x.download().unwrap(), [2.0, 4.0, 6.0].map(f16::from_f32), "{device}");
    }
}

#[test]
fn empty_buffers_can_be_used_in_every_way() {
    let first = kernel("first", |x: In<u32>, y: InOut<u32>| y.set(0, x.get_or(0, 9))).unwrap();
    for device in devices() {
        let (x, mut y) = (device.upload::<u32>(&[]).unwrap(), device.scratch(0).unwrap());
        axpy().run(device, (1, &x, &mut y)).unwrap();
        y.copy_from(&x).unwrap();
        y.fill_zero().unwrap();
        y.write(0, &[]).unwrap();
        assert!(y.is_empty() && y.download().unwrap().is_empty());
        let mut one = device.zeros(1).unwrap();
        first.run(device, (&x, &mut one)).unwrap();
        assert_eq!(one.download().unwrap(), [9], "{device}");
    }
}

#[test]
fn ranges_and_lengths_are_checked() {
    for device in devices() {
        let mut x = device.upload(&[1, 2, 3]).unwrap();
        assert_eq!(x.read(3).unwrap_err().to_string(), "the items 3..4 are not within a buffer of 3");
        assert!(matches!(x.read(u32::MAX), Err(Error::OutOfRange { .. })));
        assert!(matches!(x.download_range(4..), Err(Error::OutOfRange { .. })));
        assert!(matches!(x.write(2, &[0, 0]), Err(Error::OutOfRange { .. })));
        assert!(matches!(x.write(u32::MAX, &[0, 0]), Err(Error::OutOfRange { .. })));
        assert!(matches!(x.copy_from(&device.zeros(2).unwrap()), Err(Error::LengthsDiffer { .. })));
        assert_eq!(x.download().unwrap(), [1, 2, 3]);
    }
}

/// The stride divides no size of piece, and the whole is more than is staged at once.
#[test]
fn large_transfers_go_in_pieces() {
    let device = lavapipe();
    let items: Vec<u64> = (0..5_000_001).collect();
    assert!(device.upload(&items).unwrap().download().unwrap() == items);
    let items: Vec<[u32; 3]> = (0..750_001).map(|i| [i, !i, 7]).collect();
    assert!(device.upload(&items).unwrap().download_range(1..).unwrap() == items[1..]);
}

#[test]
fn the_largest_buffer_can_be_bound() {
    let limits = planish_gpu::wgpu::Limits { max_storage_buffer_binding_size: 1_000_006, ..Default::default() };
    let (device, queue) = crate::open_wgpu(Default::default(), limits);
    let last = kernel("last", |x: InOut<u32>| x.set(x.len() - 1, 5)).unwrap();
    for device in [Device::from_wgpu(device, queue), lavapipe()] {
        let len = (device.info().buffer_bytes / 4) as u32;
        let mut x = device.zeros(len).unwrap();
        last.run(&device, &mut x).unwrap();
        assert_eq!(x.download_range(len - 2..).unwrap(), [0, 5]);
        assert!(matches!(device.zeros::<u32>(len + 1), Err(Error::BufferTooLarge { .. })));
    }
}

#[test]
fn dropped_memory_is_reused_and_cleared_only_when_asked() {
    let device = lavapipe();
    drop(device.upload(&[7u32; 1000]).unwrap());
    assert_eq!(device.pooled_bytes(), 4096);
    let scratch = device.scratch::<u32>(999).unwrap();
    assert_eq!((device.pooled_bytes(), scratch.download().unwrap()), (0, vec![7; 999]));
    drop(scratch);
    assert_eq!(device.zeros::<u32>(1000).unwrap().download().unwrap(), [0; 1000]);
    device.trim().unwrap();
    assert_eq!(device.pooled_bytes(), 0);
}

#[test]
fn memory_is_not_reused_ahead_of_launches_that_read_it() {
    let (device, axpy) = (lavapipe(), axpy());
    let mut sum = device.zeros(1).unwrap();
    for x in 1..=10 {
        axpy.run(&device, (1, &device.upload(&[x]).unwrap(), &mut sum)).unwrap();
    }
    assert_eq!(sum.download().unwrap(), [55]);
}

#[test]
fn the_pool_is_bounded() {
    let device = lavapipe();
    drop(Vec::from_iter((0..400).map(|_| device.scratch::<u32>(1).unwrap())));
    assert_eq!(device.pooled_bytes(), 256 * 256);
    drop(Vec::from_iter((0..20).map(|_| device.scratch::<u32>(16 << 20).unwrap())));
    assert_eq!(device.pooled_bytes(), 1 << 30);
}
