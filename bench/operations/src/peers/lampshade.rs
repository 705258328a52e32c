//! lampshade, which was `wgpu-primitives`, through its interface for buffers that stay on the device.

use std::rc::Rc;

use anyhow::Result;
use lampshade::{
    Compactor, Context, Histogram, KeyValueSoaSorter, KeyValueSorter, MaskGenerator, Reducer, RunLengthEncoder,
    RunLengthOutputBuffers, Scanner, Sorter, U32Predicate, U32Reduction,
};
use planish_gpu::Info;
use wgpu_30::util::{BufferInitDescriptor, DeviceExt};
use wgpu_30::{Buffer, BufferDescriptor, BufferUsages, CommandEncoder, MapMode, PollType};

use super::{Way, check_device};
use crate::catalogue::{Run, Words};

pub fn ways(device: &Info) -> Result<Vec<Way>> {
    let gpu = Gpu(Rc::new(pollster::block_on(Context::init())?));
    check_device(&gpu.0.adapter_info.name, device)?;
    let way = |operation, prepare: fn(&Gpu, &[Words]) -> Job| {
        let gpu = gpu.clone();
        Way::new(operation, move |inputs| Ok(prepare(&gpu, inputs)))
    };
    let mut ways = vec![
        way("sum", |gpu, inputs| reduce(gpu, inputs, U32Reduction::Sum)),
        way("max", |gpu, inputs| reduce(gpu, inputs, U32Reduction::Max)),
        way("inclusive scan", |gpu, inputs| scan(gpu, inputs, Scanner::record_scan)),
        way("exclusive scan", |gpu, inputs| scan(gpu, inputs, Scanner::record_exclusive_scan)),
        way("compact", compact),
        way("run-length encode", run_length_encode),
        way("sort", sort),
        way("sort pairs", sort_interleaved_pairs),
        way("histogram", histogram),
    ];
    // Elsewhere, it interleaves the pairs and calls the sorter above.
    if device.name.contains("NVIDIA") {
        ways.push(Way { variant: "with separate buffers".into(), ..way("sort pairs", sort_separate_pairs) });
    }
    Ok(ways)
}

fn reduce(gpu: &Gpu, inputs: &[Words], operation: U32Reduction) -> Job {
    let (x, len, result) = (gpu.upload(&inputs[0]), inputs[0].len() as u32, gpu.buffer(1));
    let mut reducer = Reducer::from_context(&gpu.0);
    gpu.job(&[&result.clone()], move |encoder| reducer.record_reduce(encoder, &x, &result, len, operation))
}

fn scan(
    gpu: &Gpu,
    inputs: &[Words],
    record: fn(&mut Scanner, &mut CommandEncoder, &Buffer, &Buffer, u32) -> Recorded,
) -> Job {
    let (x, len, sums) = (gpu.upload(&inputs[0]), inputs[0].len() as u32, gpu.buffer(inputs[0].len()));
    let mut scanner = Scanner::from_context(&gpu.0);
    gpu.job(&[&sums.clone()], move |encoder| record(&mut scanner, encoder, &x, &sums, len))
}

fn compact(gpu: &Gpu, inputs: &[Words]) -> Job {
    let (x, len, count) = (gpu.upload(&inputs[0]), inputs[0].len() as u32, gpu.buffer(1));
    let [mask, kept] = [(); 2].map(|()| gpu.buffer(inputs[0].len()));
    let (masks, mut compactor) = (MaskGenerator::from_context(&gpu.0), Compactor::from_context(&gpu.0));
    let job = gpu.job(&[&kept.clone(), &count.clone()], move |encoder| {
        masks.record_mask(encoder, &x, &mask, len, U32Predicate::LessThan(1 << 31))?;
        compactor.record_compact(encoder, &x, &mask, &kept, &count, len)
    });
    Job { arrange: cut_to_count, ..job }
}

fn run_length_encode(gpu: &Gpu, inputs: &[Words]) -> Job {
    let (x, len, count) = (gpu.upload(&inputs[0]), inputs[0].len() as u32, gpu.buffer(1));
    let [values, lengths] = [(); 2].map(|()| gpu.buffer(inputs[0].len()));
    let mut runs = RunLengthEncoder::from_context(&gpu.0);
    let job = gpu.job(&[&values.clone(), &lengths.clone(), &count.clone()], move |encoder| {
        let outputs = RunLengthOutputBuffers { unique_values: &values, run_lengths: &lengths, run_count: &count };
        runs.record_encode(encoder, &x, outputs, len)
    });
    Job { arrange: cut_to_count, ..job }
}

/// The last array holds the length of the others.
fn cut_to_count(mut arrays: Vec<Words>) -> Vec<Words> {
    let count = arrays.pop().expect("the count is an output")[0];
    arrays.iter_mut().for_each(|array| array.truncate(count as usize));
    arrays
}

fn sort(gpu: &Gpu, inputs: &[Words]) -> Job {
    let (keys, len, sorted) = (gpu.upload(&inputs[0]), inputs[0].len() as u32, gpu.buffer(inputs[0].len()));
    let mut sorter = Sorter::from_context(&gpu.0);
    gpu.job(&[&sorted.clone()], move |encoder| sorter.record_sort(encoder, &keys, &sorted, len))
}

fn sort_interleaved_pairs(gpu: &Gpu, inputs: &[Words]) -> Job {
    let pairs: Words = inputs[0].iter().zip(&inputs[1]).flat_map(|(&key, &value)| [key, value]).collect();
    let (len, sorted, pairs) = (inputs[0].len() as u32, gpu.buffer(pairs.len()), gpu.upload(&pairs));
    let mut sorter = KeyValueSorter::from_context(&gpu.0);
    let job = gpu.job(&[&sorted.clone()], move |encoder| sorter.record_sort(encoder, &pairs, &sorted, len));
    let separate = |arrays: Vec<Words>| (0..2).map(|i| arrays[0].chunks(2).map(|pair| pair[i]).collect()).collect();
    Job { arrange: separate, ..job }
}

fn sort_separate_pairs(gpu: &Gpu, inputs: &[Words]) -> Job {
    let (len, originals) = (inputs[0].len() as u32, [gpu.upload(&inputs[0]), gpu.upload(&inputs[1])]);
    let [keys, values] = [(); 2].map(|()| gpu.buffer(inputs[0].len()));
    let mut sorter = KeyValueSoaSorter::from_context(&gpu.0);
    gpu.job(&[&keys.clone(), &values.clone()], move |encoder| {
        encoder.copy_buffer_to_buffer(&originals[0], 0, &keys, 0, None);
        encoder.copy_buffer_to_buffer(&originals[1], 0, &values, 0, None);
        sorter.record_sort(encoder, &keys, &values, len)
    })
}

fn histogram(gpu: &Gpu, inputs: &[Words]) -> Job {
    let (x, len, bins) = (gpu.upload(&inputs[0]), inputs[0].len() as u32, gpu.buffer(256));
    let counter = Histogram::from_context(&gpu.0);
    gpu.job(&[&bins.clone()], move |encoder| counter.record_histogram(encoder, &x, &bins, len, 256))
}

type Recorded = Result<(), lampshade::Error>;

#[derive(Clone)]
struct Gpu(Rc<Context>);

struct Job {
    gpu: Gpu,
    record: Box<dyn FnMut(&mut CommandEncoder) -> Recorded>,
    outputs: Vec<Buffer>,
    /// Gives the outputs the form that the catalogue expects.
    arrange: fn(Vec<Words>) -> Vec<Words>,
}

impl Gpu {
    const USAGE: BufferUsages = BufferUsages::STORAGE.union(BufferUsages::COPY_SRC).union(BufferUsages::COPY_DST);

    fn job(&self, outputs: &[&Buffer], record: impl FnMut(&mut CommandEncoder) -> Recorded + 'static) -> Job {
        let outputs = outputs.iter().copied().cloned().collect();
        Job { gpu: self.clone(), record: Box::new(record), outputs, arrange: |arrays| arrays }
    }

    fn upload(&self, words: &[u32]) -> Buffer {
        let contents = bytemuck::cast_slice(words);
        self.0.device.create_buffer_init(&BufferInitDescriptor { label: None, contents, usage: Gpu::USAGE })
    }

    fn buffer(&self, words: usize) -> Buffer {
        self.allocate(words as u64 * 4, Gpu::USAGE)
    }

    fn allocate(&self, size: u64, usage: BufferUsages) -> Buffer {
        self.0.device.create_buffer(&BufferDescriptor { label: None, size, usage, mapped_at_creation: false })
    }

    fn download(&self, buffer: &Buffer) -> Result<Words> {
        let staging = self.allocate(buffer.size(), BufferUsages::MAP_READ | BufferUsages::COPY_DST);
        let mut encoder = self.0.device.create_command_encoder(&Default::default());
        encoder.copy_buffer_to_buffer(buffer, 0, &staging, 0, None);
        self.0.queue.submit([encoder.finish()]);
        // A failure to map shows when the range is asked for.
        staging.map_async(MapMode::Read, .., drop);
        self.0.device.poll(PollType::wait_indefinitely())?;
        Ok(bytemuck::pod_collect_to_vec(&staging.get_mapped_range(..)?))
    }
}

impl Run for Job {
    fn start(&mut self) -> Result<()> {
        let mut encoder = self.gpu.0.device.create_command_encoder(&Default::default());
        (self.record)(&mut encoder)?;
        self.gpu.0.queue.submit([encoder.finish()]);
        Ok(())
    }

    fn wait(&mut self) -> Result<()> {
        self.gpu.0.device.poll(PollType::wait_indefinitely())?;
        Ok(())
    }

    fn outputs(&mut self) -> Result<Vec<Words>> {
        self.outputs.iter().map(|buffer| self.gpu.download(buffer)).collect::<Result<_>>().map(self.arrange)
    }
}
