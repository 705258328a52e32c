//! The memory of one buffer, and transfers to and from it.
//!
//! wgpu moves whole words of 4 bytes, but a buffer of `f16` may start or end a transfer in the middle of one.

use std::ops::Range;
use std::sync::Arc;

use wgpu::{BufferUsages, COPY_BUFFER_ALIGNMENT as WORD};

use super::Gpu;
use super::pool::{Block, block_size};
use crate::Error;
use crate::device::buffer::Contents;

/// A larger download goes through a staging buffer of about this size several times.
const READBACK_BYTES: u64 = 8 << 20;
/// How many idle staging buffers are kept, for threads that download at once.
const MAX_READBACKS: usize = 4;

pub struct Memory {
    block: Arc<Block>,
    gpu: Arc<Gpu>,
}

impl Drop for Memory {
    fn drop(&mut self) {
        self.gpu.state.lock().release(&self.block);
    }
}

impl Memory {
    /// `bytes` is within the device's limit.
    pub(in crate::device) fn new(gpu: &Arc<Gpu>, bytes: u64, contents: Contents) -> Result<Memory, Error> {
        gpu.context.check()?;
        let size = block_size(bytes).min(gpu.context.buffer_bytes);
        let pooled = gpu.state.lock().pool.take(size);
        if let Some(block) = pooled {
            let memory = Memory { block, gpu: gpu.clone() };
            if contents == Contents::Zeros {
                memory.fill_zero(bytes)?;
            }
            return Ok(memory);
        }
        gpu.state.lock().batch.throttle(&gpu.context)?;
        // wgpu clears a new buffer before it is first read.
        let buffer =
            gpu.create_buffer(size, BufferUsages::STORAGE | BufferUsages::COPY_SRC | BufferUsages::COPY_DST)?;
        Ok(Memory { block: Arc::new(Block::new(buffer, size)), gpu: gpu.clone() })
    }

    /// The first `bytes` of a caller's buffer.
    pub fn wrap(gpu: &Arc<Gpu>, buffer: wgpu::Buffer, bytes: u64) -> Result<Memory, Error> {
        let (size, has) = (bytes.next_multiple_of(WORD), buffer.size());
        if !buffer.usage().contains(BufferUsages::STORAGE) {
            return Err(gpu.context.refused("the wgpu buffer lacks the usage STORAGE"));
        } else if size > has {
            return Err(gpu
                .context
                .refused(format_args!("the wgpu buffer has {has} bytes, and its items take {size}")));
        }
        let block = Block::new(buffer, size);
        block.share();
        Ok(Memory { block: Arc::new(block), gpu: gpu.clone() })
    }

    /// Gives the buffer to the caller, whose submissions will follow all the work so far.
    pub fn share(&self) -> Result<wgpu::Buffer, Error> {
        let mut state = self.gpu.state.lock();
        self.block.share();
        state.batch.submit(&self.gpu.context)?;
        Ok(self.buffer().clone())
    }

    pub fn buffer(&self) -> &wgpu::Buffer {
        &self.block.buffer
    }

    pub(super) fn block(&self) -> &Block {
        &self.block
    }

    /// Records a command that uses this memory, and perhaps another.
    fn encode(&self, other: Option<&Memory>, command: impl FnOnce(&mut wgpu::CommandEncoder)) -> Result<(), Error> {
        let context = &self.gpu.context;
        let blocks = other.into_iter().chain([self]).map(Memory::block);
        self.gpu.state.lock().batch.record(context, blocks, |batch| {
            command(batch.encoder(context));
            Ok(())
        })
    }

    pub fn fill_zero(&self, bytes: u64) -> Result<(), Error> {
        self.encode(None, |encoder| encoder.clear_buffer(self.buffer(), 0, Some(bytes.next_multiple_of(WORD))))
    }

    pub fn copy_from(&self, source: &Memory, bytes: u64) -> Result<(), Error> {
        let size = bytes.next_multiple_of(WORD);
        self.encode(Some(source), |encoder| encoder.copy_buffer_to_buffer(source.buffer(), 0, self.buffer(), 0, size))
    }

    /// Bytes past `len` belong to no item, and may be overwritten.
    pub fn write(&self, offset: u64, bytes: &[u8], len: u64) -> Result<(), Error> {
        let (end, context) = (offset + bytes.len() as u64, &self.gpu.context);
        let words = whole_words(offset..end);
        if words == (offset..end) {
            return self.gpu.state.lock().batch.write(context, &self.block, offset, bytes);
        }
        let mut padded = Vec::with_capacity(bytes.len() + 2 * WORD as usize);
        self.read(words.start..offset, 1, &mut |before| padded.extend_from_slice(before))?;
        padded.extend_from_slice(bytes);
        self.read(end..words.end.min(len), 1, &mut |after| padded.extend_from_slice(after))?;
        padded.resize((words.end - words.start) as usize, 0);
        self.gpu.state.lock().batch.write(context, &self.block, words.start, &padded)
    }

    /// Calls `take` on the bytes, in parts. The size of each part but the last is a multiple of `unit`.
    pub fn read(&self, range: Range<u64>, unit: u64, take: &mut dyn FnMut(&[u8])) -> Result<(), Error> {
        let (gpu, context) = (&self.gpu, &self.gpu.context);
        if range.is_empty() {
            return context.check();
        }
        gpu.check_loops()?;
        let step = (READBACK_BYTES / unit).max(1) * unit;
        let readback = self.readback(step.min(range.end - range.start) + 2 * WORD)?;
        for start in range.clone().step_by(step as usize) {
            let end = range.end.min(start + step);
            let words = whole_words(start..end);
            let size = words.end - words.start;
            self.encode(None, |encoder| encoder.copy_buffer_to_buffer(self.buffer(), words.start, &readback, 0, size))?;
            gpu.state.lock().batch.submit_for_waiting(context)?;
            let wanted = (start - words.start) as usize..(end - words.start) as usize;
            context.read_mapped(&readback, size, |bytes| take(&bytes[wanted]))?;
        }
        let idle = &mut gpu.state.lock().readbacks;
        idle.push(readback);
        idle.sort_unstable_by_key(wgpu::Buffer::size);
        idle.drain(..idle.len().saturating_sub(MAX_READBACKS));
        Ok(())
    }

    /// A staging buffer of at least this size.
    fn readback(&self, size: u64) -> Result<wgpu::Buffer, Error> {
        let mut state = self.gpu.state.lock();
        if let Some(index) = state.readbacks.iter().position(|idle| idle.size() >= size) {
            return Ok(state.readbacks.remove(index));
        }
        drop(state);
        let size = block_size(size).min(self.gpu.context.limits.max_buffer_size);
        self.gpu.create_buffer(size, BufferUsages::MAP_READ | BufferUsages::COPY_DST)
    }
}

fn whole_words(bytes: Range<u64>) -> Range<u64> {
    bytes.start / WORD * WORD..bytes.end.next_multiple_of(WORD)
}
