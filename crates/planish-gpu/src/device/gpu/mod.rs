//! A device behind wgpu.
//!
//! `context` turns wgpu's failures into errors. One lock guards the rest: the open `batch` of commands, the
//! caches of `pipelines` and the `pool` of memory. It is not held while a kernel compiles or a download waits.

mod adapters;
mod batch;
mod context;
mod memory;
mod pipelines;
mod pool;
mod timer;
mod watch;

use std::sync::{Arc, OnceLock};

use parking_lot::Mutex;
use smallvec::SmallVec;

pub use adapters::{WANTED_FEATURES, adapters, describe};
pub use context::WgpuContext;
pub use memory::Memory;
pub use timer::Timer;

use super::{Info, Launch};
use crate::Error;
use batch::Batch;
use pipelines::{Pipeline, Pipelines};
use pool::{Block, Pool};
use watch::LoopWatch;

/// The buffers of one launch.
type Bindings<'a> = SmallVec<[&'a Memory; 8]>;

pub struct Gpu {
    state: Mutex<State>,
    pub context: WgpuContext,
    watch: OnceLock<LoopWatch>,
}

#[derive(Default)]
struct State {
    batch: Batch,
    pipelines: Pipelines,
    pool: Pool,
    /// Idle buffers through which downloads go.
    readbacks: Vec<wgpu::Buffer>,
}

impl Gpu {
    pub fn new(device: wgpu::Device, queue: wgpu::Queue, info: &Info) -> Gpu {
        Gpu { state: Mutex::default(), context: WgpuContext::new(device, queue, info), watch: OnceLock::new() }
    }

    pub(super) fn launch(&self, launch: &Launch<'_>, buffers: Bindings<'_>) -> Result<(), Error> {
        let context = &self.context;
        let mut state = self.state.lock();
        if !state.pipelines.has(launch.program) {
            drop(state);
            let pipeline = Pipeline::new(context, launch, self.watch_for(launch.program, launch.info)?)?;
            state = self.state.lock();
            state.pipelines.insert(launch.program, pipeline);
        }
        if launch.groups.contains(&0) {
            return context.check();
        }
        // wgpu would find this only in `submit`, and drop the whole batch.
        let max = context.limits.max_compute_workgroups_per_dimension;
        if launch.groups.iter().any(|&count| count > max) {
            return Err(context.refused(format_args!("a grid has at most {max} workgroups along each axis")));
        }
        let State { batch, pipelines, .. } = &mut *state;
        let (pipeline, group) = pipelines.bind(context, batch, launch.program, &buffers)?;
        if pipeline.status.is_some() {
            self.expect_report();
        }
        batch.record(context, buffers.iter().map(|memory| memory.block()), |batch| {
            batch.dispatch(context, pipeline, group, launch.words, launch.groups)
        })
    }

    pub fn flush(&self) -> Result<(), Error> {
        self.state.lock().batch.submit(&self.context)
    }

    pub fn wait(&self) -> Result<(), Error> {
        self.check_loops()?;
        self.state.lock().batch.submit_for_waiting(&self.context)?;
        self.context.wait()
    }

    pub fn pooled_bytes(&self) -> u64 {
        self.state.lock().pool.bytes()
    }

    pub fn trim(&self) -> Result<(), Error> {
        let mut state = self.state.lock();
        state.pool = Pool::default();
        state.pipelines.trim();
        state.readbacks.clear();
        drop(state);
        // The driver frees a buffer once the work that uses it is done.
        self.wait()
    }

    /// Creates a buffer. If memory is short, it gives up all that it can and tries again.
    fn create_buffer(&self, size: u64, usage: wgpu::BufferUsages) -> Result<wgpu::Buffer, Error> {
        match self.context.create_buffer(size, usage) {
            Err(Error::OutOfMemory { .. }) => self.trim().and_then(|()| self.context.create_buffer(size, usage)),
            outcome => outcome,
        }
    }
}

impl State {
    /// Takes the memory of a dropped buffer.
    fn release(&mut self, block: &Arc<Block>) {
        if block.is_shared() {
            return self.pipelines.forget_buffer(block);
        }
        self.pool.put(block.clone());
        while let Some(evicted) = self.pool.evict() {
            self.pipelines.forget_buffer(&evicted);
            self.batch.hold(evicted.size);
        }
    }
}
