//! The kernels of plain.wgsl, launched through wgpu itself. Buffers and bind groups are made before the timing.

use std::collections::HashMap;

use anyhow::{Context, Result};
use planish_gpu::Device;
use wgpu::util::{BufferInitDescriptor, DeviceExt};
use wgpu::{BindGroup, BindGroupDescriptor, BindGroupEntry, Buffer, BufferUsages, ComputePipeline};

use super::Way;
use crate::catalogue::{Run, Words};

const TILE: u32 = 4096;
const DIGIT_BITS: u32 = 4;

pub fn ways(device: &Device) -> Result<Vec<Way>> {
    let (gpu, queue) = device.wgpu().context("it does not run on the interpreter")?;
    let module = gpu.create_shader_module(wgpu::include_wgsl!("plain.wgsl"));
    let compile = |name| {
        let descriptor = wgpu::ComputePipelineDescriptor {
            label: Some(name),
            layout: None,
            module: &module,
            entry_point: Some(name),
            compilation_options: Default::default(),
            cache: None,
        };
        (name, gpu.create_compute_pipeline(&descriptor))
    };
    let pipelines = ["sum_tiles", "scan_tiles", "count_digits", "move_keys", "move_pairs"].map(compile).into();
    let (device, gpu, queue) = (device.clone(), gpu.clone(), queue.clone());
    let empty = Plan { device, gpu, queue, pipelines, launches: Vec::new(), outputs: Vec::new() };

    let way = |operation, build: fn(&mut Plan, &[Array]) -> Result<Vec<Array>>| {
        let empty = empty.clone();
        Way::new(operation, move |inputs| {
            let mut plan = empty.clone();
            let inputs = inputs.iter().map(|words| Array::of(plan.device.upload(words)?));
            let inputs = inputs.collect::<Result<Vec<_>>>()?;
            plan.outputs = build(&mut plan, &inputs)?;
            Ok(plan)
        })
    };
    Ok(vec![
        way("sum", |plan, inputs| Ok(vec![plan.sum(&inputs[0])?])),
        way("inclusive scan", |plan, inputs| Ok(vec![plan.scan(&inputs[0], true)?])),
        way("exclusive scan", |plan, inputs| Ok(vec![plan.scan(&inputs[0], false)?])),
        way("sort", Plan::sort),
        way("sort pairs", Plan::sort),
    ])
}

#[derive(Clone)]
struct Array {
    buffer: Buffer,
    len: u32,
}

impl Array {
    fn of(buffer: planish_gpu::Buffer<u32>) -> Result<Array> {
        Ok(Array { buffer: buffer.to_wgpu()?, len: buffer.len() })
    }
}

#[derive(Clone)]
struct Plan {
    /// Only for allocating and copying.
    device: Device,
    gpu: wgpu::Device,
    queue: wgpu::Queue,
    pipelines: HashMap<&'static str, ComputePipeline>,
    /// With the number of tiles.
    launches: Vec<(ComputePipeline, BindGroup, u32)>,
    outputs: Vec<Array>,
}

impl Plan {
    fn zeros(&self, len: u32) -> Result<Array> {
        Array::of(self.device.zeros(len)?)
    }

    /// `arrays` are in the order of the bindings, and the first is the input.
    fn launch(&mut self, kernel: &str, option: u32, arrays: &[&Array]) {
        let (pipeline, len) = (self.pipelines[kernel].clone(), arrays[0].len);
        let arguments = self.gpu.create_buffer_init(&BufferInitDescriptor {
            label: None,
            contents: bytemuck::cast_slice(&[len, option]),
            usage: BufferUsages::UNIFORM,
        });
        let buffers = [&arguments].into_iter().chain(arrays.iter().map(|array| &array.buffer));
        let entries =
            (0..).zip(buffers).map(|(binding, it)| BindGroupEntry { binding, resource: it.as_entire_binding() });
        let (layout, entries) = (&pipeline.get_bind_group_layout(0), &Vec::from_iter(entries));
        let group = self.gpu.create_bind_group(&BindGroupDescriptor { label: None, layout, entries });
        self.launches.push((pipeline, group, len.div_ceil(TILE)));
    }

    fn sum_tiles(&mut self, input: &Array) -> Result<Array> {
        let sums = self.zeros(input.len.div_ceil(TILE))?;
        self.launch("sum_tiles", 0, &[input, &sums]);
        Ok(sums)
    }

    fn sum(&mut self, input: &Array) -> Result<Array> {
        let sums = self.sum_tiles(input)?;
        if sums.len == 1 { Ok(sums) } else { self.sum(&sums) }
    }

    fn scan(&mut self, input: &Array, inclusive: bool) -> Result<Array> {
        let starts = if input.len <= TILE {
            self.zeros(1)?
        } else {
            let sums = self.sum_tiles(input)?;
            self.scan(&sums, false)?
        };
        let output = self.zeros(input.len)?;
        self.launch("scan_tiles", inclusive.into(), &[input, &output, &starts]);
        Ok(output)
    }

    /// Takes the keys, and perhaps values.
    fn sort(&mut self, inputs: &[Array]) -> Result<Vec<Array>> {
        let like_inputs = || inputs.iter().map(|input| self.zeros(input.len)).collect::<Result<Vec<_>>>();
        let halves = [like_inputs()?, like_inputs()?];
        let counts = self.zeros(inputs[0].len.div_ceil(TILE) << DIGIT_BITS)?;
        let mut from = inputs;
        for (shift, to) in (0..32).step_by(DIGIT_BITS as usize).zip(halves.iter().cycle()) {
            self.launch("count_digits", shift, &[&from[0], &counts]);
            let starts = self.scan(&counts, false)?;
            match from.get(1) {
                None => self.launch("move_keys", shift, &[&from[0], &to[0], &starts]),
                Some(values) => self.launch("move_pairs", shift, &[&from[0], &to[0], &starts, values, &to[1]]),
            }
            from = to;
        }
        Ok(from.to_vec())
    }
}

impl Run for Plan {
    fn start(&mut self) -> Result<()> {
        let mut encoder = self.gpu.create_command_encoder(&Default::default());
        let mut pass = encoder.begin_compute_pass(&Default::default());
        for (pipeline, group, tiles) in &self.launches {
            let rows = tiles.div_ceil(u16::MAX.into());
            pass.set_pipeline(pipeline);
            pass.set_bind_group(0, group, &[]);
            pass.dispatch_workgroups(tiles.div_ceil(rows), rows, 1);
        }
        drop(pass);
        self.queue.submit([encoder.finish()]);
        Ok(())
    }

    fn wait(&mut self) -> Result<()> {
        self.gpu.poll(wgpu::PollType::wait_indefinitely())?;
        Ok(())
    }

    fn outputs(&mut self) -> Result<Vec<Words>> {
        let download = |array: &Array| Ok(self.device.wrap(array.buffer.clone(), array.len)?.download()?);
        self.outputs.iter().map(download).collect()
    }
}
