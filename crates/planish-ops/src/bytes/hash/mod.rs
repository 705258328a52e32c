//! Hashes of many messages at once, with one invocation for each.
//!
//! The first launch absorbs a limited number of blocks of every message, and lists those that have more. Later launches
//! run over that list alone, so one long message among millions of short ones costs no more passes over those.

mod crc32;
mod sha256;
mod xxhash32;

use planish_gpu::prelude::*;

use super::{Bytes, Text, byte_at};
use crate::Result;
use crate::tuning::LOOP_BUDGET;
use crc32::Crc32;
use sha256::Sha256;
use xxhash32::XxHash32;

const BLOCKS_PER_LAUNCH: u32 = LOOP_BUDGET;

/// A batch of byte strings on a device, stored end to end.
///
/// ```
/// use planish_ops::prelude::*;
///
/// let messages = Messages::upload(&Device::best()?, ["123456789", ""])?;
/// assert_eq!(messages.crc32()?.download()?, [0xcbf4_3926, 0]);
/// # Ok::<(), planish_ops::Error>(())
/// ```
///
/// A hash reads each byte once. One invocation takes a whole message, so it is fast only when there are many. There is a
/// launch for each 512 KiB of the longest message, or 2 MiB for SHA-256. After [`new`](Messages::new) only the device knows
/// how long that is, so there are enough for all the bytes, and those that are not needed do next to nothing.
#[derive(Debug)]
pub struct Messages {
    bytes: Bytes,
    offsets: Buffer<u32>,
    /// No message has more bytes.
    longest: u32,
}

impl Messages {
    /// Message `i` is the bytes from `offsets[i]` up to `offsets[i + 1]`.
    ///
    /// An offset past the end counts as the end. If the offsets decrease anywhere, the hashes are unspecified.
    ///
    /// # Errors
    /// If there is no offset: a batch with no messages has one.
    pub fn new(bytes: Bytes, offsets: Buffer<u32>) -> Result<Messages> {
        crate::offsets::count("Messages::new", offsets.len())?;
        Ok(Messages { longest: bytes.len(), bytes, offsets })
    }

    /// # Errors
    /// If they are too large for a buffer.
    pub fn upload(device: &Device, messages: impl IntoIterator<Item: AsRef<[u8]>>) -> Result<Messages> {
        let (mut joined, mut offsets, mut longest) = (Vec::new(), vec![0], 0);
        for message in messages {
            joined.extend_from_slice(message.as_ref());
            // `Bytes::upload` refuses a length that these casts would cut.
            offsets.push(joined.len() as u32);
            longest = longest.max(message.as_ref().len() as u32);
        }
        Ok(Messages { bytes: Bytes::upload(device, &joined)?, offsets: device.upload(&offsets)?, longest })
    }

    /// The number of messages.
    pub fn len(&self) -> u32 {
        self.offsets.len() - 1
    }

    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// Gives back what [`new`](Messages::new) takes.
    pub fn into_parts(self) -> (Bytes, Buffer<u32>) {
        (self.bytes, self.offsets)
    }

    /// The CRC-32 of each message, as zlib and PNG have it.
    ///
    /// # Errors
    /// If the device fails.
    pub fn crc32(&self) -> Result<Buffer<u32>> {
        self.hash::<Crc32>(u32::MAX)
    }

    /// The XXH32 of each message.
    ///
    /// # Errors
    /// If the device fails.
    pub fn xxhash32(&self, seed: u32) -> Result<Buffer<u32>> {
        self.hash::<XxHash32>(XxHash32::initial(seed))
    }

    /// The SHA-256 of each message. The digest's bytes are those of each word's `to_be_bytes`.
    ///
    /// # Errors
    /// If the device fails.
    pub fn sha256(&self) -> Result<Buffer<[u32; 8]>> {
        self.hash::<Sha256>(Sha256::initial())
    }

    fn hash<H: Hash>(&self, initial: H::State) -> Result<Buffer<H::Digest>> {
        let device = self.offsets.device();
        let bytes_per_launch = BLOCKS_PER_LAUNCH * H::BLOCK_BYTES;
        let batch = (self.bytes.argument(), &self.offsets);
        let mut digests = device.scratch(self.len())?;
        let mut unfinished = device.scratch(self.bytes.len() / bytes_per_launch)?;
        let mut count = device.zeros(1)?;

        let start = device.cached((), |()| {
            kernel(H::NAME, |batch: Batch, initial: Val<H::State>, digests, list: Unfinished<H>, count: InOut<u32>| {
                for_each(batch.1.len() - 1, |index| {
                    absorb::<H>(batch, (index, initial), val(0), digests, |state| {
                        // The list can overflow only if messages overlap.
                        let slot = count.atomic_add(0, 1);
                        if_(slot.lt(list.len()), || list.set(slot, (index, state)));
                    });
                });
            })
        })?;
        start.run(device, (batch, initial, &mut digests, &mut unfinished, &mut count))?;

        for launch in 1..=self.longest / bytes_per_launch {
            let resume = device.cached((), |()| {
                kernel(H::NAME, |batch: Batch, first: Val<u32>, digests, list: Unfinished<H>, count: In<u32>| {
                    for_each(list.len(), |slot| {
                        if_(slot.lt(count.at(0)), || {
                            let (index, state) = list.at(slot).fields();
                            absorb::<H>(batch, (index, state), first, digests, |state| list.set(slot, (index, state)));
                        });
                    });
                })
            })?;
            resume.run(device, (batch, launch * BLOCKS_PER_LAUNCH, &mut digests, &mut unfinished, &count))?;
        }
        Ok(digests)
    }
}

/// A hash function that takes a message in blocks.
trait Hash: 'static {
    type State: Data;
    type Digest: Data;
    const NAME: &str;
    const BLOCK_BYTES: u32;

    /// How many blocks it absorbs before it finishes. They may be up to two more than those that the message fills.
    fn blocks(len: Val<u32>) -> Val<u32> {
        len / Self::BLOCK_BYTES
    }

    fn absorb(state: Val<Self::State>, message: Message, block: Val<u32>) -> Val<Self::State>;

    fn finish(state: Val<Self::State>, message: Message) -> Val<Self::Digest>;
}

/// The bytes and the offsets of [`Messages`].
type Batch = (Text, In<u32>);

/// The index and the state of each message that is longer than one launch takes.
type Unfinished<H> = InOut<(u32, <H as Hash>::State)>;

/// Absorbs one launch's share of a message, from block `first` on. Then it either writes the digest or calls `suspend`.
fn absorb<H: Hash>(
    ((words, len), offsets): Batch,
    (index, state): (Val<u32>, Val<H::State>),
    first: Val<u32>,
    digests: InOut<H::Digest>,
    suspend: impl FnOnce(Val<H::State>),
) {
    let range = crate::offsets::range(offsets, index, len);
    let message = Message { words, start: range.start, len: range.end - range.start };
    let whole_blocks = message.len / H::BLOCK_BYTES;
    let limit = first + BLOCKS_PER_LAUNCH;
    if_(whole_blocks.ge(first), || {
        let (state, goes_on) = (var(state), whole_blocks.ge(limit));
        let end = goes_on.select(limit, H::blocks(message.len));
        for_(first..end, |block| state.set(H::absorb(state.get(), message, block)));
        if_else(goes_on, || suspend(state.get()), || digests.set(index, H::finish(state.get(), message)));
    });
}

/// One message, inside a kernel. What is read past its end is arbitrary.
#[derive(Clone, Copy)]
struct Message {
    words: In<u32>,
    start: Val<u32>,
    len: Val<u32>,
}

impl Message {
    fn byte(self, at: Val<u32>) -> Val<u32> {
        byte_at(self.words, self.start + at)
    }

    /// Little-endian words, from byte `at` on.
    fn words<const N: usize>(self, at: Val<u32>) -> [Val<u32>; N] {
        let (first, skipped) = ((self.start + at) / 4, (self.start + at) % 4 * 8);
        let stored: Vec<_> = (0..=N as u32).map(|i| self.words.get_or(first + i, 0)).collect();
        // Two shifts, because a shift by 32 would wrap to a shift by 0.
        std::array::from_fn(|i| (stored[i] >> skipped) | (stored[i + 1] << 1 << (31 - skipped)))
    }
}
