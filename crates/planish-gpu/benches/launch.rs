//! Launches, saxpy and transfers, beside the same work written directly in wgpu on the same device.
//!
//! `cargo bench -p planish-gpu --bench launch`. `PLANISH_DEVICE` chooses the device. The two sides take turns, and
//! each figure is the median of their wall times.

use std::hint::black_box;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use planish_gpu::prelude::*;
use planish_gpu::wgpu::{self, BufferUsages};

const BATCH: u32 = 1000;
const MIN_TURNS: usize = 15;
const TIME_FOR_EACH_ROW: Duration = Duration::from_millis(1500);

const SAXPY: &str = "
    var<immediate> a: f32;
    @group(0) @binding(0) var<storage> x: array<f32>;
    @group(0) @binding(1) var<storage, read_write> y: array<f32>;
    @compute @workgroup_size(256)
    fn main(@builtin(global_invocation_id) id: vec3u) {
        if id.x < arrayLength(&y) { y[id.x] = a * x[id.x] + y[id.x]; }
    }";

/// saxpy in wgpu, with all that can be made beforehand.
struct Plain<'a> {
    device: &'a wgpu::Device,
    queue: &'a wgpu::Queue,
    pipeline: wgpu::ComputePipeline,
    group: wgpu::BindGroup,
    y: wgpu::Buffer,
    readback: wgpu::Buffer,
    len: u32,
}

impl<'a> Plain<'a> {
    fn new(device: &'a Device, items: &[f32]) -> Result<Plain<'a>> {
        let (device, queue) = device.wgpu().context("this benchmark needs a Vulkan, Metal or Direct3D device")?;
        let (label, size) = (None, size_of_val(items) as u64);
        let module = device.create_shader_module(wgpu::ShaderModuleDescriptor {
            label,
            source: wgpu::ShaderSource::Wgsl(SAXPY.into()),
        });
        let pipeline = device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
            label,
            layout: None,
            module: &module,
            entry_point: None,
            compilation_options: Default::default(),
            cache: None,
        });
        let create =
            |usage| device.create_buffer(&wgpu::BufferDescriptor { label, size, usage, mapped_at_creation: false });
        let [x, y] = [(); 2].map(|()| create(BufferUsages::STORAGE | BufferUsages::COPY_SRC | BufferUsages::COPY_DST));
        let entries = [(0, &x), (1, &y)].map(|(binding, buffer)| {
            queue.write_buffer(buffer, 0, bytemuck::cast_slice(items));
            wgpu::BindGroupEntry { binding, resource: buffer.as_entire_binding() }
        });
        let layout = &pipeline.get_bind_group_layout(0);
        let group = device.create_bind_group(&wgpu::BindGroupDescriptor { label, layout, entries: &entries });
        let readback = create(BufferUsages::MAP_READ | BufferUsages::COPY_DST);
        Ok(Plain { device, queue, pipeline, group, y, readback, len: items.len() as u32 })
    }

    /// One pass and one submission for all of them.
    fn launch(&self, count: u32) {
        let mut encoder = self.device.create_command_encoder(&Default::default());
        let mut pass = encoder.begin_compute_pass(&Default::default());
        pass.set_pipeline(&self.pipeline);
        pass.set_bind_group(0, &self.group, &[]);
        for _ in 0..count {
            pass.set_immediates(0, &black_box(2f32).to_le_bytes());
            pass.dispatch_workgroups(self.len.div_ceil(256), 1, 1);
        }
        drop(pass);
        self.queue.submit([encoder.finish()]);
    }

    fn wait(&self) -> Result<()> {
        self.device.poll(wgpu::PollType::wait_indefinitely())?;
        Ok(())
    }

    fn upload(&self, items: &[f32]) -> Result<()> {
        self.queue.write_buffer(&self.y, 0, bytemuck::cast_slice(items));
        self.queue.submit([]);
        self.wait()
    }

    fn download(&self) -> Result<Vec<f32>> {
        let mut encoder = self.device.create_command_encoder(&Default::default());
        encoder.copy_buffer_to_buffer(&self.y, 0, &self.readback, 0, None);
        self.queue.submit([encoder.finish()]);
        self.readback.map_async(wgpu::MapMode::Read, .., drop);
        self.wait()?;
        let items = bytemuck::cast_slice(&self.readback.get_mapped_range(..)?).to_vec();
        self.readback.unmap();
        Ok(items)
    }
}

/// Prints the time of each side for one of `count` operations.
fn compare(
    what: &str,
    count: u32,
    mut ours: impl FnMut() -> Result<()>,
    mut plain: impl FnMut() -> Result<()>,
) -> Result<()> {
    let mut sides: [&mut dyn FnMut() -> Result<()>; 2] = [&mut ours, &mut plain];
    let mut times = [Vec::new(), Vec::new()];
    sides.iter_mut().try_for_each(|warm_up| warm_up())?;
    let row = Instant::now();
    while times[0].len() < MIN_TURNS || row.elapsed() < TIME_FOR_EACH_ROW {
        for (side, times) in sides.iter_mut().zip(&mut times) {
            let start = Instant::now();
            side()?;
            times.push(start.elapsed());
        }
    }
    let [ours, plain] = times.map(|mut times| {
        times.sort();
        times[times.len() / 2].as_secs_f64() * 1e6 / f64::from(count)
    });
    println!("| {what} | {ours:.1} | {plain:.1} | {:.2} |", ours / plain);
    Ok(())
}

fn main() -> Result<()> {
    let device = Device::best()?;
    let saxpy = kernel("saxpy", |a: Val<f32>, x: In<f32>, y: InOut<f32>| {
        for_each(y.len(), |i| y.set(i, a * x.at(i) + y.at(i)));
    })?;
    println!(
        "{device}, {}\n\n| | Planish, µs | wgpu, µs | ratio |\n| --- | ---: | ---: | ---: |",
        device.info().driver
    );
    for len in [256, 1 << 16, 1 << 23] {
        let items: Vec<f32> = (0..len).map(|i| (i % 100) as f32).collect();
        let (x, mut y, plain) = (device.upload(&items)?, device.upload(&items)?, Plain::new(&device, &items)?);
        let mut launches = |what: &str, count| {
            let ours = || {
                Ok((0..count).try_for_each(|_| saxpy.run(&device, (2.0, &x, &mut y))).and_then(|()| device.wait())?)
            };
            compare(what, count, ours, || {
                plain.launch(count);
                plain.wait()
            })
        };
        if len == 256 {
            launches("launch, in a batch of 1,000", BATCH)?;
            launches("launch and wait", 1)?;
        } else {
            launches(&format!("saxpy of {len} floats"), 1)?;
        }
        ensure!(y.download()? == plain.download()?, "the two sides disagree");

        let size = format!("{} KiB", len / 256);
        let upload = || Ok(y.write(0, &items).and_then(|()| device.wait())?);
        compare(&format!("upload {size}"), 1, upload, || plain.upload(&items))?;
        let download = || Ok(y.download().map(black_box).map(drop)?);
        compare(&format!("download {size}"), 1, download, || plain.download().map(black_box).map(drop))?;
    }
    Ok(())
}
