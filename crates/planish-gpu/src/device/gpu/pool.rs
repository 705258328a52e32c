//! Blocks of device memory, and the pool that reuses those of dropped buffers.
//!
//! A block may be reused at once, while work on it is unfinished, since all work is done in order.

use std::collections::VecDeque;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};

const MAX_BYTES: u64 = 1 << 30;
const MAX_BLOCKS: usize = 256;
const MIN_BLOCK_BYTES: u64 = 256;

/// A wgpu buffer. Its atomic fields change only under the device's lock.
pub struct Block {
    pub buffer: wgpu::Buffer,
    /// Never used twice.
    pub id: u64,
    /// How much of it is bound.
    pub size: u64,
    /// One more than the number of the last batch that uses it.
    batches: AtomicU64,
    is_shared: AtomicBool,
}

impl Block {
    pub fn new(buffer: wgpu::Buffer, size: u64) -> Block {
        static NEXT_ID: AtomicU64 = AtomicU64::new(0);
        Block { buffer, id: NEXT_ID.fetch_add(1, Relaxed), size, batches: 0.into(), is_shared: false.into() }
    }

    pub fn last_batch(&self) -> Option<u64> {
        self.batches.load(Relaxed).checked_sub(1)
    }

    pub fn set_last_batch(&self, number: u64) {
        self.batches.store(number + 1, Relaxed);
    }

    /// Whether the caller has the wgpu buffer too.
    pub fn is_shared(&self) -> bool {
        self.is_shared.load(Relaxed)
    }

    pub fn share(&self) {
        self.is_shared.store(true, Relaxed);
    }
}

/// Rounds a size up by at most an eighth, so that buffers of nearly one size can take each other's blocks.
pub fn block_size(bytes: u64) -> u64 {
    let bytes = bytes.max(MIN_BLOCK_BYTES);
    bytes.next_multiple_of(1 << (bytes.ilog2() - 3))
}

#[derive(Default)]
pub struct Pool {
    /// Oldest first.
    blocks: VecDeque<Arc<Block>>,
    bytes: u64,
}

impl Pool {
    pub fn bytes(&self) -> u64 {
        self.bytes
    }

    /// Takes the newest block of this size, which is the likeliest to be in a cache and to have bind groups.
    pub fn take(&mut self, size: u64) -> Option<Arc<Block>> {
        self.remove(self.blocks.iter().rposition(|block| block.size == size)?)
    }

    pub fn put(&mut self, block: Arc<Block>) {
        self.bytes += block.size;
        // A block that is too large to keep is evicted first, so that the others stay.
        if block.size > MAX_BYTES { self.blocks.push_front(block) } else { self.blocks.push_back(block) }
    }

    /// Takes the oldest block, if the pool is too full.
    pub fn evict(&mut self) -> Option<Arc<Block>> {
        if self.bytes > MAX_BYTES || self.blocks.len() > MAX_BLOCKS { self.remove(0) } else { None }
    }

    fn remove(&mut self, index: usize) -> Option<Arc<Block>> {
        let block = self.blocks.remove(index)?;
        self.bytes -= block.size;
        Some(block)
    }
}
