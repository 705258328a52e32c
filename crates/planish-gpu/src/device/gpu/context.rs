//! A wgpu device whose failures come back as errors.
//!
//! wgpu hands an error to a callback, which panics by default and may be the caller's, so error scopes catch ours
//! first. It reports a lost device only through another callback, and panics if a lost device is polled. So checking
//! for loss and polling both go through `wgpu-core`.

use std::fmt::Display;
use std::sync::{Arc, OnceLock};

use wgpu::ErrorFilter;
use wgpu::wgc::resource::ParentDevice;

use crate::Error;
use crate::device::Info;

/// A [`Device`](crate::Device)'s wgpu device, for work of your own. wgpu's failures come back as errors.
///
/// It knows nothing of the device's batches, so call [`Device::flush`](crate::Device::flush) before work that must
/// follow a launch.
pub struct WgpuContext {
    pub device: wgpu::Device,
    pub queue: wgpu::Queue,
    pub limits: wgpu::Limits,
    /// The size of the largest storage buffer.
    pub buffer_bytes: u64,
    name: String,
    /// A device of a custom backend has none.
    core: Option<Arc<wgpu::wgc::device::Device>>,
    /// Why work was dropped, after which no buffer can be trusted.
    failure: OnceLock<String>,
}

impl WgpuContext {
    pub(crate) fn new(device: wgpu::Device, queue: wgpu::Queue, info: &Info) -> WgpuContext {
        let (limits, core, name) = (device.limits(), device.as_core(), info.name.clone());
        WgpuContext { device, queue, limits, buffer_bytes: info.buffer_bytes, name, core, failure: OnceLock::new() }
    }

    /// Fails if the device is lost.
    pub(crate) fn check(&self) -> Result<(), Error> {
        match self.failure.get() {
            Some(cause) => Err(self.lose(cause)),
            None if self.core.as_ref().is_some_and(|core| !core.is_valid()) => {
                Err(self.lose("it was destroyed, or its driver failed"))
            }
            None => Ok(()),
        }
    }

    /// Fails all later work, with the first cause that was given.
    #[cold]
    pub(crate) fn lose(&self, cause: impl Display) -> Error {
        Error::DeviceLost { device: self.name.clone(), cause: self.failure.get_or_init(|| cause.to_string()).clone() }
    }

    /// An [`Error::Refused`] that names this device.
    #[cold]
    pub fn refused(&self, cause: impl Display) -> Error {
        Error::Refused { device: self.name.clone(), cause: cause.to_string() }
    }

    /// Makes calls to wgpu, and gives the first error that they raise.
    pub fn guard<R>(&self, calls: impl FnOnce() -> R) -> Result<R, Error> {
        self.catch(calls)?.map_err(|error| self.explain(&error))
    }

    /// The outer error is a lost device.
    fn catch<R>(&self, calls: impl FnOnce() -> R) -> Result<Result<R, wgpu::Error>, Error> {
        let filters = [ErrorFilter::Validation, ErrorFilter::Internal, ErrorFilter::OutOfMemory];
        let scopes = filters.map(|filter| self.device.push_error_scope(filter));
        let result = calls();
        let error = scopes.into_iter().rev().map(|scope| pollster::block_on(scope.pop())).fold(None, Option::or);
        self.check()?;
        Ok(error.map_or(Ok(result), Err))
    }

    /// wgpu puts each cause on a line of its own, under two headings.
    fn explain(&self, error: &wgpu::Error) -> Error {
        let text = error.to_string();
        let causes = text.split_once("Caused by:").map_or(text.as_str(), |(_, causes)| causes);
        self.refused(causes.lines().map(str::trim).filter(|line| !line.is_empty()).collect::<Vec<_>>().join(": "))
    }

    /// Gives [`Error::OutOfMemory`] if the driver has no room.
    pub fn create_buffer(&self, size: u64, usage: wgpu::BufferUsages) -> Result<wgpu::Buffer, Error> {
        let descriptor = wgpu::BufferDescriptor { label: None, size, usage, mapped_at_creation: false };
        self.catch(|| self.device.create_buffer(&descriptor))?.map_err(|error| match error {
            wgpu::Error::OutOfMemory { .. } => Error::OutOfMemory { bytes: size },
            _ => self.explain(&error),
        })
    }

    /// Returns once all that was submitted is done.
    pub fn wait(&self) -> Result<(), Error> {
        match &self.core {
            Some(core) => core.poll(wgpu::wgt::PollType::wait_indefinitely()).map_err(|error| self.lose(error))?,
            None => self.device.poll(wgpu::PollType::wait_indefinitely()).map_err(|error| self.lose(error))?,
        };
        self.check()
    }

    /// Waits for what was submitted, and calls `take` on the first `size` bytes of a buffer that can be mapped.
    pub fn read_mapped<R>(&self, buffer: &wgpu::Buffer, size: u64, take: impl FnOnce(&[u8]) -> R) -> Result<R, Error> {
        let (sender, receiver) = std::sync::mpsc::sync_channel(1);
        self.guard(|| buffer.map_async(wgpu::MapMode::Read, ..size, move |outcome| _ = sender.send(outcome)))?;
        self.wait()?;
        // Another thread's wait may be the one that calls back.
        let is_mapped = matches!(receiver.recv(), Ok(Ok(())));
        let result = match buffer.get_mapped_range(..size) {
            Ok(view) if is_mapped => take(&view),
            _ => return Err(self.lose("a buffer could not be mapped")),
        };
        self.guard(|| buffer.unmap())?;
        Ok(result)
    }

    /// The pipeline of a module's only entry point. Call it within [`guard`](WgpuContext::guard).
    pub fn create_pipeline(
        &self,
        layout: &wgpu::PipelineLayoutDescriptor<'_>,
        module: &wgpu::ShaderModule,
        zero_initialize_workgroup_memory: bool,
    ) -> wgpu::ComputePipeline {
        self.device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
            label: layout.label,
            layout: Some(&self.device.create_pipeline_layout(layout)),
            module,
            entry_point: None,
            compilation_options: wgpu::PipelineCompilationOptions { zero_initialize_workgroup_memory, constants: &[] },
            cache: None,
        })
    }

    /// Hands SPIR-V to the driver as it is.
    ///
    /// # Safety
    /// It must be valid for the device, and must stay within the memory that it is given.
    #[expect(unsafe_code)]
    pub unsafe fn pass_through(
        &self,
        label: &str,
        words: &[u32],
        entry_point: &str,
    ) -> Result<wgpu::ShaderModule, Error> {
        // Only Metal reads the workgroup's size.
        let entry_point = wgpu::PassthroughShaderEntryPoint { name: entry_point.into(), workgroup_size: (0, 0, 0) };
        let descriptor = wgpu::ShaderModuleDescriptorPassthrough {
            label: Some(label),
            entry_points: vec![entry_point].into(),
            spirv: Some(words.into()),
            ..Default::default()
        };
        // SAFETY: the caller's.
        self.guard(|| unsafe { self.device.create_shader_module_passthrough(descriptor) })
    }

    #[expect(unsafe_code)]
    pub(crate) fn owns(&self, buffer: &wgpu::Buffer) -> bool {
        // SAFETY: the buffer is only asked for its device, which leaves its state as it is.
        let inner = unsafe { buffer.as_core() };
        match (&self.core, inner) {
            (Some(device), Some(buffer)) => buffer.same_device(device).is_ok(),
            (device, buffer) => device.is_none() && buffer.is_none(),
        }
    }
}
