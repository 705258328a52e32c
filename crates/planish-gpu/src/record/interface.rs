//! What a kernel takes from its launch, and needs of its device.

use planish_ir::analysis::Position;
use planish_ir::{FunctionId, Type, Value};

use super::{Recorder, Site};
use crate::capabilities::Features;
use crate::error::{Error, Result};

/// A buffer that a kernel takes.
#[derive(Clone, Copy, Debug)]
pub struct Slot {
    pub writable: bool,
    pub stride: usize,
    pub variable: Value,
}

#[derive(Clone, Copy, Debug)]
pub struct Grid {
    /// A value of the entry point: how many workgroups there are, or how many invocations.
    pub count: Value,
    pub counts_groups: bool,
    pub workgroup_size: u32,
    pub site: Site,
}

#[derive(Clone, Debug, Default)]
pub struct Interface {
    pub buffers: Vec<Slot>,
    /// The type and the first word of each scalar that a launch passes. The lengths of the buffers come last.
    pub arguments: Vec<(Type, usize)>,
    pub argument_words: usize,
    /// The `AccessChain`s into the block of arguments, each with its function and its member. They get their base and
    /// their type once it is known where a device keeps that block.
    pub argument_pointers: Vec<(FunctionId, Value, usize)>,
    /// The `If`s that guard against indices that nobody meant, each with its function.
    pub bounds_checks: Vec<(FunctionId, Value)>,
    /// Loads from workgroup memory that give every invocation the same value.
    pub uniform_loads: Vec<Position>,
    /// With none, the kernel runs once.
    pub grid: Option<Grid>,
    /// Each feature, and where it is first needed.
    pub features: Vec<(Features, Site)>,
    /// For each workgroup array, the bytes that it and those before it take.
    pub workgroup_bytes: Vec<(u64, Site)>,
    /// Invocations read what others of their workgroup have written to a buffer.
    pub shares_buffers: bool,
}

impl Interface {
    pub fn check_workgroup_bytes(&self, kernel: &str, device: &str, limit: u64) -> Result<()> {
        let Some(&(bytes, site)) = self.workgroup_bytes.iter().find(|&&(bytes, _)| bytes > limit) else {
            return Ok(());
        };
        let cause = format!("workgroup memory comes to {bytes} bytes, and {device} has at most {limit}");
        Err(Error::mistake(kernel, site, cause, "use smaller arrays, or fewer: 16,384 bytes fit on every device"))
    }

    pub fn check_workgroup_size(&self, kernel: &str, device: &str, limit: u32) -> Result<()> {
        let Some(grid) = self.grid.filter(|grid| !(1..=limit).contains(&grid.workgroup_size)) else { return Ok(()) };
        let cause = format!("a workgroup has {} invocations, and {device} takes 1 to {limit}", grid.workgroup_size);
        Err(Error::mistake(kernel, grid.site, cause, "256 suits most devices"))
    }
}

impl Recorder {
    pub fn require(&mut self, feature: Features) {
        if !self.interface.features.iter().any(|&(known, _)| known == feature) {
            self.interface.features.push((feature, self.site));
        }
    }
}
