//! A result that is one value.

use planish_gpu::prelude::*;

use crate::error::{Result, check_shape};

/// One value that stays on its device. [`get`](OnDevice::get) waits for it, and [`Sequence::with`](crate::Sequence::with)
/// gives it to the next operation with no wait.
#[derive(Debug)]
pub struct OnDevice<T: Data>(Buffer<T>);

impl<T: Data> OnDevice<T> {
    /// # Errors
    /// If the device fails.
    pub fn new(device: &Device, value: T) -> Result<Self> {
        Ok(OnDevice(device.upload(&[value])?))
    }

    /// # Errors
    /// Unless the buffer has one element.
    pub fn from_buffer(buffer: Buffer<T>) -> Result<Self> {
        check_shape("OnDevice::from_buffer", "the length of the buffer", 1u32, buffer.len())?;
        Ok(OnDevice(buffer))
    }

    /// Waits for the work that has been asked for, and gives the value.
    ///
    /// # Errors
    /// If the device fails.
    pub fn get(&self) -> Result<T> {
        Ok(self.0.read(0)?)
    }

    /// The buffer whose one element is the value, for a kernel or as a [`Sequence`](crate::Sequence).
    pub fn buffer(&self) -> &Buffer<T> {
        &self.0
    }

    pub fn into_buffer(self) -> Buffer<T> {
        self.0
    }
}
