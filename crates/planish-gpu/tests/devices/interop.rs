//! A caller's own wgpu device and buffers.

use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering::SeqCst};

use planish_gpu::prelude::*;
use planish_gpu::wgpu::{self, BufferUsages};
use planish_gpu::{Error, Language};

use crate::{axpy, devices, lavapipe, open_wgpu, step, stepped};

const USAGE: BufferUsages = BufferUsages::STORAGE.union(BufferUsages::COPY_SRC).union(BufferUsages::COPY_DST);

fn create(device: &Device, size: u64, usage: BufferUsages) -> wgpu::Buffer {
    device.wgpu().unwrap().0.create_buffer(&wgpu::BufferDescriptor {
        label: None,
        size,
        usage,
        mapped_at_creation: false,
    })
}

/// With no push constants, arguments go through a uniform buffer, which these launches fill several times.
#[test]
fn a_device_needs_no_feature() {
    for (features, language) in
        [(wgpu::Features::empty(), Language::Wgsl), (wgpu::Features::PASSTHROUGH_SHADERS, Language::SpirV)]
    {
        let (device, queue) = open_wgpu(features, Default::default());
        let (device, step) = (Device::from_wgpu(device, queue), step());
        assert_eq!(device.info().language, language);
        let mut x = device.zeros(1).unwrap();
        let ((), _) = device.time(|| (0..600).try_for_each(|a| step.run(&device, (a, &mut x)))).unwrap();
        assert_eq!(x.download().unwrap(), [stepped(0..600)]);
    }
}

#[test]
fn the_callers_work_and_ours_run_in_the_order_of_the_calls() {
    let (device, step) = (lavapipe(), step());
    let (wgpu_device, queue) = device.wgpu().unwrap();
    let (mut ours, log) = (device.zeros(1).unwrap(), create(&device, 8, USAGE));
    let copy = |raw: &wgpu::Buffer, offset| {
        let mut encoder = wgpu_device.create_command_encoder(&Default::default());
        encoder.copy_buffer_to_buffer(raw, 0, &log, offset, 4);
        queue.submit([encoder.finish()]);
    };
    step.run(&device, (1, &mut ours)).unwrap();
    let raw = ours.to_wgpu().unwrap();
    copy(&raw, 0);
    step.run(&device, (2, &mut ours)).unwrap();
    copy(&raw, 4);
    queue.write_buffer(&raw, 0, &10u32.to_le_bytes());
    step.run(&device, (3, &mut ours)).unwrap();
    assert_eq!(device.wrap::<u32>(log.clone(), 2).unwrap().download().unwrap(), [1, 5]);

    drop(ours);
    assert_eq!(device.pooled_bytes(), 0);
    assert_eq!(device.wrap::<u32>(raw, 1).unwrap().download().unwrap(), [33]);
}

#[test]
fn one_buffer_may_be_given_twice_only_to_be_read() {
    let device = lavapipe();
    let raw = create(&device, 4, USAGE);
    let (x, mut y) = (device.wrap(raw.clone(), 1).unwrap(), device.wrap(raw, 1).unwrap());
    assert!(matches!(axpy().run(&device, (1, &x, &mut y)), Err(Error::AliasedBuffer { .. })));
    assert!(matches!(y.copy_from(&x), Err(Error::AliasedBuffer { .. })));

    let add = kernel("add", |a: In<u32>, b: In<u32>, sum: InOut<u32>| sum.set(0, a.at(0) + b.at(0))).unwrap();
    for device in devices() {
        let (x, mut sum) = (device.upload(&[21]).unwrap(), device.scratch(1).unwrap());
        add.run(device, (&x, &x, &mut sum)).unwrap();
        assert_eq!(sum.download().unwrap(), [42], "{device}");
    }
}

#[test]
fn an_unsuitable_buffer_is_refused_and_no_other_work_is_lost() {
    let (device, step) = (lavapipe(), step());
    let refusal = |raw, len| device.wrap::<u32>(raw, len).unwrap_err().to_string();
    assert!(refusal(create(&device, 8, USAGE), 3).contains("has 8 bytes"));
    assert!(refusal(create(&device, 0, USAGE), 0).contains("has 0 bytes"));
    assert!(refusal(create(&device, 8, BufferUsages::UNIFORM), 1).contains("STORAGE"));
    assert!(refusal(create(&devices()[1], 8, USAGE), 1).contains("another wgpu device"));
    assert!(devices()[0].zeros::<u32>(1).unwrap().to_wgpu().is_err());

    let (raw, mut ours) = (create(&device, 4, BufferUsages::STORAGE), device.zeros(1).unwrap());
    let mut theirs = device.wrap(raw.clone(), 1).unwrap();
    step.run(&device, (1, &mut theirs)).unwrap();
    step.run(&device, (1, &mut ours)).unwrap();
    assert!(theirs.download().unwrap_err().to_string().contains("COPY_SRC"));
    assert!(theirs.write(0, &[1]).unwrap_err().to_string().contains("COPY_DST"));
    step.run(&device, (2, &mut ours)).unwrap();
    raw.destroy();
    assert!(step.run(&device, (1, &mut theirs)).unwrap_err().to_string().contains("destroyed"));
    assert_eq!(ours.download().unwrap(), [5]);
}

#[test]
fn the_callers_callbacks_stay_and_hear_only_of_its_own_errors() {
    let (raw, queue) = open_wgpu(Default::default(), Default::default());
    let [errors, losses] = [(); 2].map(|()| Arc::new(AtomicU32::new(0)));
    let (on_error, on_loss) = (errors.clone(), losses.clone());
    raw.on_uncaptured_error(Arc::new(move |_| _ = on_error.fetch_add(1, SeqCst)));
    raw.set_device_lost_callback(move |_, _| _ = on_loss.fetch_add(1, SeqCst));
    let device = Device::from_wgpu(raw.clone(), queue);

    assert!(device.wrap::<u32>(create(&device, 4, BufferUsages::STORAGE), 1).unwrap().download().is_err());
    assert_eq!(errors.load(SeqCst), 0);
    create(&device, 4, BufferUsages::empty());
    assert_eq!(errors.load(SeqCst), 1);
    raw.destroy();
    assert!(matches!(device.wait(), Err(Error::DeviceLost { .. })));
    raw.poll(wgpu::PollType::wait_indefinitely()).unwrap();
    assert_eq!(losses.load(SeqCst), 1);
}
