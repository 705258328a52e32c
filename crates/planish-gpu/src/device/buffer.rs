//! Typed buffers, which stay on their device between launches.

use std::fmt;
use std::marker::PhantomData;
use std::ops::{Bound, Range, RangeBounds};

use super::{Backend, Device, gpu, interpreter};
use crate::{Data, Error};

/// Items are turned into bytes and back in pieces of about this size, which stay in the CPU's cache.
const PIECE_BYTES: usize = 256 << 10;

/// An array of `T` on a device. When it is dropped, its memory is kept for the device's next buffers.
pub struct Buffer<T: Data> {
    raw: RawBuffer,
    items: PhantomData<T>,
}

/// A buffer without its type.
pub(crate) struct RawBuffer {
    memory: Memory,
    device: Device,
    len: u32,
    stride: usize,
}

pub(super) enum Memory {
    Gpu(gpu::Memory),
    Interpreter(interpreter::Memory),
}

/// What new memory is to hold.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Contents {
    Zeros,
    Unspecified,
    /// Whatever is cheapest, since all of it is about to be written.
    Overwritten,
}

impl Device {
    /// A buffer with a copy of the items.
    ///
    /// # Errors
    /// If it would be larger than [`Info::buffer_bytes`](super::Info), memory is exhausted, or the device is lost.
    pub fn upload<T: Data>(&self, items: &[T]) -> Result<Buffer<T>, Error> {
        let mut buffer = self.allocate(items.len() as u64, Contents::Overwritten)?;
        buffer.write(0, items)?;
        Ok(buffer)
    }

    /// A buffer in which every bit is zero.
    ///
    /// # Errors
    /// As [`Device::upload`].
    pub fn zeros<T: Data>(&self, len: u32) -> Result<Buffer<T>, Error> {
        self.allocate(len.into(), Contents::Zeros)
    }

    /// A buffer for a kernel to fill. It may hold what an earlier buffer left. On the interpreter its
    /// values are undefined, and a kernel that depends on one is reported.
    ///
    /// # Errors
    /// As [`Device::upload`].
    pub fn scratch<T: Data>(&self, len: u32) -> Result<Buffer<T>, Error> {
        self.allocate(len.into(), Contents::Unspecified)
    }

    fn allocate<T: Data>(&self, len: u64, contents: Contents) -> Result<Buffer<T>, Error> {
        let (len, stride) = (self.checked_len::<T>(len)?, T::LAYOUT.stride() as u64);
        let memory = match &self.0.backend {
            // A binding cannot be empty.
            Backend::Gpu(gpu) if len == 0 => Memory::Gpu(gpu::Memory::new(gpu, stride, Contents::Zeros)?),
            Backend::Gpu(gpu) => Memory::Gpu(gpu::Memory::new(gpu, u64::from(len) * stride, contents)?),
            Backend::Interpreter(_) => {
                Memory::Interpreter(interpreter::Memory::new(u64::from(len) * stride, contents)?)
            }
        };
        Ok(Buffer::new(self, memory, len))
    }

    /// The length of a buffer, if it is within the device's limit.
    pub(super) fn checked_len<T: Data>(&self, len: u64) -> Result<u32, Error> {
        let bytes = len.max(1).saturating_mul(T::LAYOUT.stride() as u64);
        let limit = self.info().buffer_bytes;
        match u32::try_from(len) {
            Ok(len) if bytes <= limit => Ok(len),
            _ => Err(Error::BufferTooLarge { bytes, limit, device: self.info().name.clone() }),
        }
    }
}

impl<T: Data> Buffer<T> {
    /// An even number, so that each piece starts at a whole word if the first does.
    const PIECE_ITEMS: usize = (PIECE_BYTES / (2 * T::LAYOUT.stride() + 1) + 1) * 2;

    pub(super) fn new(device: &Device, memory: Memory, len: u32) -> Buffer<T> {
        Buffer {
            raw: RawBuffer { memory, device: device.clone(), len, stride: T::LAYOUT.stride() },
            items: PhantomData,
        }
    }

    pub fn len(&self) -> u32 {
        self.raw.len
    }

    pub fn is_empty(&self) -> bool {
        self.raw.len == 0
    }

    pub fn device(&self) -> &Device {
        &self.raw.device
    }

    /// Keeps at most the first `len` items. Nothing is copied.
    pub fn truncate(&mut self, len: u32) {
        self.raw.len = self.raw.len.min(len);
        if let Memory::Interpreter(memory) = &self.raw.memory {
            memory.truncate(self.raw.bytes());
        }
    }

    /// Waits for the work that has been asked for, and gives all the items.
    ///
    /// # Errors
    /// If memory is exhausted, or the device is lost.
    pub fn download(&self) -> Result<Vec<T>, Error> {
        self.download_range(..)
    }

    /// As [`Buffer::download`], for one item.
    ///
    /// # Errors
    /// Also if it is past the end.
    pub fn read(&self, index: u32) -> Result<T, Error> {
        Ok(self.download_range(index..=index)?[0])
    }

    /// As [`Buffer::download`], for some of the items.
    ///
    /// # Errors
    /// Also if they go past the end.
    pub fn download_range(&self, range: impl RangeBounds<u32>) -> Result<Vec<T>, Error> {
        let start = match range.start_bound() {
            Bound::Included(&start) => start.into(),
            Bound::Excluded(&before) => u64::from(before) + 1,
            Bound::Unbounded => 0,
        };
        let end = match range.end_bound() {
            Bound::Included(&last) => u64::from(last) + 1,
            Bound::Excluded(&end) => end.into(),
            Bound::Unbounded => self.len().into(),
        };
        let bytes = self.raw.span(start..end)?;
        let piece = Self::PIECE_ITEMS * self.raw.stride;
        let (count, mut items) = ((end - start) as usize, Vec::new());
        if count > Self::PIECE_ITEMS {
            items.try_reserve_exact(count).map_err(|_| Error::OutOfMemory { bytes: bytes.end - bytes.start })?;
        }
        let mut take = |bytes: &[u8]| {
            if count > Self::PIECE_ITEMS {
                for piece in bytes.chunks(piece) {
                    items.append(&mut T::read_all(piece));
                }
            } else {
                items = T::read_all(bytes);
            }
        };
        match &self.raw.memory {
            Memory::Gpu(memory) => memory.read(bytes, piece as u64, &mut take)?,
            Memory::Interpreter(memory) => memory.read(bytes, &mut take),
        }
        Ok(items)
    }

    /// Replaces the items from `first` on. Earlier launches see the old ones, and later launches the new.
    ///
    /// # Errors
    /// If they go past the end, memory is exhausted, or the device is lost.
    pub fn write(&mut self, first: u32, items: &[T]) -> Result<(), Error> {
        let mut offset = self.raw.span(first.into()..u64::from(first) + items.len() as u64)?.start;
        let mut converted = Vec::new();
        for piece in items.chunks(Self::PIECE_ITEMS) {
            let size = piece.len() * self.raw.stride;
            let bytes = T::as_bytes(piece).filter(|bytes| bytes.len() == size).unwrap_or_else(|| {
                converted.resize(size, 0);
                T::write_all(piece, &mut converted);
                &converted
            });
            match &self.raw.memory {
                Memory::Gpu(memory) => memory.write(offset, bytes, self.raw.bytes())?,
                Memory::Interpreter(memory) => memory.write(offset, bytes),
            }
            offset += bytes.len() as u64;
        }
        Ok(())
    }

    /// Copies all the items of another buffer, on the device.
    ///
    /// # Errors
    /// If the lengths or the devices differ, or the device is lost.
    pub fn copy_from(&mut self, other: &Buffer<T>) -> Result<(), Error> {
        if other.len() != self.len() {
            return Err(Error::LengthsDiffer { source_len: other.len(), target_len: self.len() });
        }
        other.raw.check_is_on(self.device())?;
        if self.raw.overlaps(&other.raw) {
            return Err(Error::AliasedBuffer { operation: "a copy".into() });
        }
        match (&self.raw.memory, &other.raw.memory) {
            (Memory::Gpu(target), Memory::Gpu(source)) => target.copy_from(source, self.raw.bytes()),
            (Memory::Interpreter(target), Memory::Interpreter(source)) => target.copy_from(source),
            _ => Err(other.raw.foreign_to(self.device())),
        }
    }

    /// A new buffer with the same items.
    ///
    /// # Errors
    /// If memory is exhausted, or the device is lost.
    pub fn try_clone(&self) -> Result<Buffer<T>, Error> {
        let mut copy = self.device().allocate(self.len().into(), Contents::Overwritten)?;
        copy.copy_from(self)?;
        Ok(copy)
    }

    /// Sets every bit to zero, on the device.
    ///
    /// # Errors
    /// If the device is lost.
    pub fn fill_zero(&mut self) -> Result<(), Error> {
        match &self.raw.memory {
            Memory::Gpu(memory) => memory.fill_zero(self.raw.bytes())?,
            Memory::Interpreter(memory) => memory.fill_zero(),
        }
        Ok(())
    }

    pub(crate) fn raw(&self) -> &RawBuffer {
        &self.raw
    }
}

impl<T: Data> fmt::Debug for Buffer<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Buffer([{}; {}] on {})", std::any::type_name::<T>(), self.len(), self.device())
    }
}

impl RawBuffer {
    pub(crate) fn len(&self) -> u32 {
        self.len
    }

    pub(crate) fn stride(&self) -> usize {
        self.stride
    }

    fn bytes(&self) -> u64 {
        u64::from(self.len()) * self.stride() as u64
    }

    /// The bytes of some items, if the buffer has them.
    fn span(&self, items: Range<u64>) -> Result<Range<u64>, Error> {
        if items.start > items.end || items.end > self.len.into() {
            return Err(Error::OutOfRange { items, len: self.len });
        }
        Ok(items.start * self.stride as u64..items.end * self.stride as u64)
    }

    pub(super) fn check_is_on(&self, device: &Device) -> Result<(), Error> {
        if self.device == *device { Ok(()) } else { Err(self.foreign_to(device)) }
    }

    fn foreign_to(&self, device: &Device) -> Error {
        Error::ForeignBuffer { owner: self.device.to_string(), device: device.to_string() }
    }

    pub(super) fn overlaps(&self, other: &RawBuffer) -> bool {
        let is_wrapped_twice = self.on_gpu().zip(other.on_gpu()).is_some_and(|(a, b)| a.buffer() == b.buffer());
        std::ptr::eq(self, other) || is_wrapped_twice
    }

    pub(super) fn on_gpu(&self) -> Option<&gpu::Memory> {
        if let Memory::Gpu(memory) = &self.memory { Some(memory) } else { None }
    }

    pub(super) fn on_interpreter(&self) -> Option<&interpreter::Memory> {
        if let Memory::Interpreter(memory) = &self.memory { Some(memory) } else { None }
    }
}
