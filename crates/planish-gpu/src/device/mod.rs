//! Devices.

use std::marker::PhantomData;
use std::sync::Arc;

use crate::data::Data;
use crate::error::Result;
use crate::kernel::{Cache, Capabilities, Program};

pub struct Info {
    pub name: String,
    pub capabilities: Capabilities,
}

pub struct Device(Info, Cache);

pub struct RawBuffer(u32, usize);

pub struct Buffer<T>(RawBuffer, PhantomData<T>);

impl RawBuffer {
    pub(crate) fn len(&self) -> u32 {
        self.0
    }

    pub(crate) fn stride(&self) -> usize {
        self.1
    }
}

impl<T: Data> Buffer<T> {
    pub(crate) fn raw(&self) -> &RawBuffer {
        &self.0
    }
}

impl Device {
    pub fn info(&self) -> &Info {
        &self.0
    }

    pub(crate) fn kernels(&self) -> &Cache {
        &self.1
    }

    pub(crate) fn launch(&self, _: &Arc<Program>, _: &[&RawBuffer], _: &[u32], _: [u32; 2]) -> Result<()> {
        unimplemented!()
    }
}
