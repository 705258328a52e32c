//! Sharing a device and buffers with a program that uses wgpu itself.
//!
//! Work on a buffer that the caller can reach is submitted at once and never batched, so it and the
//! caller's own submissions run in the order of the calls.

use std::sync::Arc;

use super::buffer::Memory;
use super::{Backend, Buffer, Device, WgpuContext, gpu};
use crate::{Data, Error};

impl Device {
    /// The features that [`Device::from_wgpu`] makes use of. Ask for those that your adapter has; none is required.
    pub const WGPU_FEATURES: wgpu::Features = gpu::WANTED_FEATURES;

    /// Runs kernels on the caller's device, within its features and limits. Its callbacks are left alone.
    pub fn from_wgpu(device: wgpu::Device, queue: wgpu::Queue) -> Device {
        let info = gpu::describe(&device.adapter_info(), device.features(), &device.limits());
        let gpu = gpu::Gpu::new(device, queue, &info);
        Device::new(info, Backend::Gpu(Arc::new(gpu)))
    }

    /// The device and the queue underneath, unless this is the interpreter.
    pub fn wgpu(&self) -> Option<(&wgpu::Device, &wgpu::Queue)> {
        self.gpu().map(|gpu| (&gpu.context.device, &gpu.context.queue))
    }

    /// The same, with calls that give wgpu's failures as errors.
    pub fn wgpu_context(&self) -> Option<&WgpuContext> {
        self.gpu().map(|gpu| &gpu.context)
    }

    /// Takes the start of the caller's buffer, in whole words of 4 bytes, as `len` items. It needs the usage
    /// `STORAGE`, `COPY_SRC` to be downloaded or copied, and `COPY_DST` to be written by the host.
    ///
    /// # Errors
    /// If it is of another device, lacks `STORAGE`, or has no room for `len` items and at least one.
    pub fn wrap<T: Data>(&self, buffer: wgpu::Buffer, len: u32) -> Result<Buffer<T>, Error> {
        let Some(gpu) = self.gpu().filter(|gpu| gpu.context.owns(&buffer)) else {
            return Err(Error::ForeignBuffer { owner: "another wgpu device".into(), device: self.to_string() });
        };
        let bytes = u64::from(self.checked_len::<T>(len.into())?.max(1)) * T::LAYOUT.stride() as u64;
        Ok(Buffer::new(self, Memory::Gpu(gpu::Memory::wrap(gpu, buffer, bytes)?), len))
    }
}

impl<T: Data> Buffer<T> {
    /// The wgpu buffer underneath, whose usage is `STORAGE | COPY_SRC | COPY_DST` unless it was [wrapped](Device::wrap).
    /// It may be longer than the items. It outlives this one, and is never given to another.
    ///
    /// # Errors
    /// On the interpreter, or if the device is lost.
    pub fn to_wgpu(&self) -> Result<wgpu::Buffer, Error> {
        let no_wgpu = || Error::Refused { device: self.device().to_string(), cause: "it has no wgpu buffers".into() };
        self.raw().on_gpu().ok_or_else(no_wgpu)?.share()
    }
}
