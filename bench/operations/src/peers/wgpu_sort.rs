//! wgpu_sort, set up as its README says. It sorts in place, and always moves a value with each key.

use std::num::NonZeroU32;
use std::rc::Rc;

use anyhow::{Context, Result};
use planish_gpu::Info;
use pollster::block_on;
use wgpu_0_19::util::{BufferInitDescriptor, DeviceExt};
use wgpu_0_19::{Backends, Buffer, BufferUsages, Device, DeviceDescriptor, Instance, Maintain, Queue};
use wgpu_sort::utils::{download_buffer, guess_workgroup_size};
use wgpu_sort::{GPUSorter, SortBuffers};

use super::Way;
use crate::catalogue::{Run, Words};

struct Gpu {
    device: Device,
    queue: Queue,
    sorter: GPUSorter,
}

pub fn ways(ours: &Info) -> Result<Vec<Way>> {
    let mut adapters = Instance::default().enumerate_adapters(Backends::PRIMARY).into_iter();
    let adapter = adapters.find(|adapter| adapter.get_info().name == ours.name).context("it cannot find the device")?;
    let descriptor = DeviceDescriptor { required_limits: adapter.limits(), ..Default::default() };
    let (device, queue) = block_on(adapter.request_device(&descriptor, None))?;
    let subgroup_size = block_on(guess_workgroup_size(&device, &queue));
    let sorter = GPUSorter::new(&device, subgroup_size.context("its own test fails with each subgroup size")?);
    let gpu = Rc::new(Gpu { device, queue, sorter });
    let way = |operation| {
        let gpu = gpu.clone();
        Way::new(operation, move |inputs| Sort::new(gpu.clone(), inputs))
    };
    Ok(["sort", "sort pairs"].map(way).into())
}

struct Sort {
    gpu: Rc<Gpu>,
    /// The keys, and perhaps the values.
    originals: Vec<Buffer>,
    buffers: SortBuffers,
}

impl Sort {
    fn new(gpu: Rc<Gpu>, inputs: &[Words]) -> Result<Sort> {
        let upload = |words: &Words| {
            let (contents, usage) = (bytemuck::cast_slice(words), BufferUsages::COPY_SRC);
            gpu.device.create_buffer_init(&BufferInitDescriptor { label: None, contents, usage })
        };
        let buffers = gpu.sorter.create_sort_buffers(&gpu.device, NonZeroU32::try_from(inputs[0].len() as u32)?);
        Ok(Sort { originals: inputs.iter().map(upload).collect(), buffers, gpu })
    }

    /// Each original, and the buffer in which it is sorted.
    fn arrays(&self) -> impl Iterator<Item = (&Buffer, &Buffer)> {
        self.originals.iter().zip([self.buffers.keys(), self.buffers.values()])
    }
}

impl Run for Sort {
    fn start(&mut self) -> Result<()> {
        let Gpu { device, queue, sorter } = &*self.gpu;
        let mut encoder = device.create_command_encoder(&Default::default());
        self.arrays().for_each(|(from, to)| encoder.copy_buffer_to_buffer(from, 0, to, 0, from.size()));
        sorter.sort(&mut encoder, queue, &self.buffers, None);
        queue.submit([encoder.finish()]);
        Ok(())
    }

    fn wait(&mut self) -> Result<()> {
        // One wait of this version gives up after five seconds, and then takes the work to be done.
        while !self.gpu.device.poll(Maintain::Poll).is_queue_empty() {
            std::thread::sleep(std::time::Duration::from_micros(500));
        }
        Ok(())
    }

    fn outputs(&mut self) -> Result<Vec<Words>> {
        let Gpu { device, queue, .. } = &*self.gpu;
        Ok(self.arrays().map(|(from, to)| block_on(download_buffer(to, device, queue, 0..from.size()))).collect())
    }
}
