//! The source sequences: buffers, `iota` and `fill`.

use std::marker::PhantomData;

use planish_gpu::prelude::*;

use super::{Reader, Sequence, Uniform};
use crate::error::Result;

/// The reader of a buffer.
#[derive(Clone, Copy, Debug)]
pub struct Stored<T>(PhantomData<T>);

impl<T: Data> Reader for Stored<T> {
    type Item = T;
    type Element = Val<T>;
    type Param = In<T>;

    fn len(self, buffer: In<T>) -> Val<u32> {
        buffer.len()
    }

    fn read(self, buffer: In<T>, index: Val<u32>) -> Val<T> {
        buffer.at_clamped(index)
    }
}

impl<T: Data> Sequence for &Buffer<T> {
    type Item = T;
    type Element = Val<T>;
    type Reader = Stored<T>;

    fn device(&self) -> &Device {
        Buffer::device(self)
    }

    fn length(&self) -> Result<u32> {
        Ok(self.len())
    }

    fn reader(&self) -> Stored<T> {
        Stored(PhantomData)
    }

    fn argument<'a>(self) -> &'a Buffer<T>
    where
        Self: 'a,
    {
        self
    }
}

/// The numbers from 0 up to `len`. They take no memory.
pub fn iota(device: &Device, len: u32) -> Iota<'_> {
    Iota { device, len }
}

/// `len` copies of a value, which is any [`Data`] or an [`&OnDevice`](crate::OnDevice). They take no memory.
pub fn fill<U: Uniform>(device: &Device, value: U, len: u32) -> impl Sequence<Item = U::Item, Element = Val<U::Item>> {
    iota(device, len).map_with(value, |_, value| value)
}

/// See [`iota`].
#[derive(Clone, Copy, Debug)]
pub struct Iota<'a> {
    device: &'a Device,
    len: u32,
}

/// The reader of an [`Iota`].
#[derive(Clone, Copy, Debug)]
pub struct Indices;

impl Reader for Indices {
    type Item = u32;
    type Element = Val<u32>;
    type Param = Val<u32>;

    fn len(self, len: Val<u32>) -> Val<u32> {
        len
    }

    fn read(self, _: Val<u32>, index: Val<u32>) -> Val<u32> {
        index
    }
}

impl Sequence for Iota<'_> {
    type Item = u32;
    type Element = Val<u32>;
    type Reader = Indices;

    fn device(&self) -> &Device {
        self.device
    }

    fn length(&self) -> Result<u32> {
        Ok(self.len)
    }

    fn reader(&self) -> Indices {
        Indices
    }

    fn argument<'a>(self) -> u32
    where
        Self: 'a,
    {
        self.len
    }
}
