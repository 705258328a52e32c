//! The commands that have been recorded and not yet submitted.
//!
//! Launches in a row share one compute pass. A batch is submitted when it is full or a result is needed, and
//! the host waits once it is far ahead of the device, so neither commands nor memory pile up.

use std::mem::take;

use super::context::WgpuContext;
use super::pipelines::Pipeline;
use super::pool::Block;
use crate::Error;

/// Enough commands to hide the cost of a submission, and few enough that the device starts early.
const MAX_COMMANDS: u32 = 256;
/// How many commands the host may be ahead.
const MAX_BACKLOG: u32 = 8192;
/// What a submission adds to the backlog besides its commands, since it holds command buffers of its own.
const SUBMISSION_WEIGHT: u32 = 32;
/// How much staged and freed memory unfinished work may hold.
const MAX_HELD_BYTES: u64 = 32 << 20;
/// The size of the uniform buffer that has the arguments which are not push constants.
pub const ARGUMENT_BYTES: u64 = 256 << 10;

#[derive(Default)]
pub struct Batch {
    /// The pass comes first, so that it is dropped before its encoder.
    pass: Option<Pass>,
    encoder: Option<wgpu::CommandEncoder>,
    /// How many batches came before this one.
    number: u64,
    commands: u32,
    /// Whether wgpu's queue has writes that only a submission will start.
    has_writes: bool,
    /// Writes to the queue are ordered between submissions, so each batch can reuse one buffer.
    argument_buffer: Option<wgpu::Buffer>,
    arguments: Vec<u8>,
    /// These two count from the last wait.
    backlog: u32,
    held_bytes: u64,
}

struct Pass {
    raw: wgpu::ComputePass<'static>,
    /// The id of the kernel whose pipeline is set.
    kernel: Option<u64>,
}

impl Batch {
    /// Adds one command, which uses these blocks.
    pub fn record<'a>(
        &mut self,
        context: &WgpuContext,
        blocks: impl Iterator<Item = &'a Block> + Clone,
        command: impl FnOnce(&mut Batch) -> Result<(), Error>,
    ) -> Result<(), Error> {
        context.check()?;
        if blocks.clone().any(Block::is_shared) {
            // The caller's next submission must follow this. It goes alone, since the caller may have destroyed
            // or mapped the buffer, and wgpu then drops all that is submitted with it.
            self.submit(context)?;
            command(self)?;
            self.try_submit(context)?;
        } else {
            command(self)?;
            for block in blocks {
                block.set_last_batch(self.number);
            }
            self.commands += 1;
            if self.commands >= MAX_COMMANDS {
                self.submit(context)?;
            }
        }
        self.throttle(context)
    }

    /// The encoder, for a command other than a launch.
    pub fn encoder(&mut self, context: &WgpuContext) -> &mut wgpu::CommandEncoder {
        self.pass = None;
        self.encoder.get_or_insert_with(|| context.device.create_command_encoder(&Default::default()))
    }

    pub fn dispatch(
        &mut self,
        context: &WgpuContext,
        pipeline: &Pipeline,
        group: &wgpu::BindGroup,
        words: &[u32],
        [x, y]: [u32; 2],
    ) -> Result<(), Error> {
        let words: &[u8] = bytemuck::cast_slice(words);
        let offset = pipeline.uniform_size.map(|size| self.add_arguments(context, words, size.get())).transpose()?;
        if self.pass.is_none() {
            let raw = self.encoder(context).begin_compute_pass(&Default::default()).forget_lifetime();
            self.pass = Some(Pass { raw, kernel: None });
        }
        if let Some(Pass { raw: pass, kernel }) = &mut self.pass {
            if *kernel != Some(pipeline.kernel) {
                *kernel = Some(pipeline.kernel);
                pass.set_pipeline(&pipeline.raw);
            }
            pass.set_bind_group(0, group, offset.as_slice());
            if offset.is_none() && !words.is_empty() {
                pass.set_immediates(0, words);
            }
            pass.dispatch_workgroups(x, y, 1);
        }
        Ok(())
    }

    pub fn argument_buffer(&mut self, context: &WgpuContext) -> Result<&wgpu::Buffer, Error> {
        let usage = wgpu::BufferUsages::UNIFORM | wgpu::BufferUsages::COPY_DST;
        let buffer = match self.argument_buffer.take() {
            Some(buffer) => buffer,
            None => context.create_buffer(ARGUMENT_BYTES, usage)?,
        };
        Ok(self.argument_buffer.insert(buffer))
    }

    /// Gives the offset of a binding of `size` bytes that starts with the arguments.
    fn add_arguments(&mut self, context: &WgpuContext, arguments: &[u8], size: u64) -> Result<u32, Error> {
        let alignment = context.limits.min_uniform_buffer_offset_alignment as usize;
        if self.arguments.len().next_multiple_of(alignment) as u64 + size > ARGUMENT_BYTES {
            self.submit(context)?;
        }
        let offset = self.arguments.len().next_multiple_of(alignment);
        self.arguments.resize(offset, 0);
        self.arguments.extend_from_slice(arguments);
        Ok(offset as u32)
    }

    /// Writes whole words, after all that has been recorded.
    pub fn write(&mut self, context: &WgpuContext, block: &Block, offset: u64, bytes: &[u8]) -> Result<(), Error> {
        // The queue's writes run before the commands that are submitted with them.
        if block.last_batch() == Some(self.number) {
            self.submit(context)?;
        }
        context.guard(|| context.queue.write_buffer(&block.buffer, offset, bytes))?;
        self.has_writes = true;
        self.backlog += 1;
        self.hold(bytes.len() as u64);
        self.throttle(context)
    }

    /// Notes memory that will be free once the work so far is done.
    pub fn hold(&mut self, bytes: u64) {
        self.held_bytes += bytes;
    }

    /// Waits for the device if the host is too far ahead. Other threads wait too, for the lock.
    pub fn throttle(&mut self, context: &WgpuContext) -> Result<(), Error> {
        if self.backlog < MAX_BACKLOG && self.held_bytes < MAX_HELD_BYTES {
            return Ok(());
        }
        self.submit_for_waiting(context)?;
        context.wait()
    }

    /// Submits, for a caller who will then wait.
    pub fn submit_for_waiting(&mut self, context: &WgpuContext) -> Result<(), Error> {
        self.submit(context)?;
        self.backlog = 0;
        self.held_bytes = 0;
        Ok(())
    }

    /// A failure drops work that was already accepted, perhaps from another thread, so the device counts as lost.
    pub fn submit(&mut self, context: &WgpuContext) -> Result<(), Error> {
        self.try_submit(context).map_err(|error| context.lose(error))
    }

    fn try_submit(&mut self, context: &WgpuContext) -> Result<(), Error> {
        if !take(&mut self.has_writes) && self.encoder.is_none() {
            return context.check();
        }
        self.number += 1;
        self.backlog += take(&mut self.commands) + SUBMISSION_WEIGHT;
        context.guard(|| {
            if let Some(buffer) = &self.argument_buffer
                && !self.arguments.is_empty()
            {
                context.queue.write_buffer(buffer, 0, &self.arguments);
                self.arguments.clear();
            }
            self.pass = None;
            context.queue.submit(self.encoder.take().map(wgpu::CommandEncoder::finish));
        })
    }
}
