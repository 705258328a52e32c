//! What a kernel needs, and what a device has.

use bitflags::bitflags;
use planish_spec::Capability;

use super::Program;
use crate::error::{Error, Result};

bitflags! {
    /// What some devices lack.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub struct Features: u8 {
        const F16 = 1;
        const F64 = 1 << 1;
        /// `u64` and `i64`.
        const INT64 = 1 << 2;
        const SUBGROUPS = 1 << 3;
    }
}

impl Features {
    /// What SPIR-V declares for one feature.
    pub(crate) fn capabilities(self) -> &'static [u32] {
        match self {
            Features::F16 => &[Capability::Float16, Capability::StorageBuffer16BitAccess],
            Features::F64 => &[Capability::Float64],
            Features::INT64 => &[Capability::Int64],
            _ => &[
                Capability::GroupNonUniform,
                Capability::GroupNonUniformVote,
                Capability::GroupNonUniformArithmetic,
                Capability::GroupNonUniformBallot,
                Capability::GroupNonUniformShuffle,
                Capability::GroupNonUniformShuffleRelative,
            ],
        }
    }

    fn name(self) -> &'static str {
        match self {
            Features::F16 => "`f16`",
            Features::F64 => "`f64`",
            Features::INT64 => "64-bit integers",
            _ => "subgroup operations",
        }
    }
}

/// What a device gives a kernel at most, or what a kernel needs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Capabilities {
    pub features: Features,
    /// Invocations in a workgroup.
    pub workgroup_size: u32,
    /// Bytes of [`Shared`](crate::Shared) arrays.
    pub workgroup_bytes: u32,
    /// Parameters that are buffers.
    pub buffers: u32,
}

impl Program {
    pub(super) fn needs(&self) -> Capabilities {
        let interface = &self.recording.interface;
        Capabilities {
            features: interface.features.iter().map(|&(feature, _)| feature).collect(),
            workgroup_size: interface.grid.map_or(1, |grid| grid.workgroup_size),
            workgroup_bytes: interface.workgroup_bytes.last().map_or(0, |&(bytes, _)| bytes as u32),
            buffers: self.buffers.len() as u32,
        }
    }

    /// Names the first line that asks for more than the device has.
    pub fn check(&self, device: &str, has: &Capabilities) -> Result<()> {
        let interface = &self.recording.interface;
        if let Some(&(feature, site)) = interface.features.iter().find(|(feature, _)| !has.features.contains(*feature))
        {
            let cause = format!("this needs {}, which {device} lacks", feature.name());
            return Err(Error::mistake(
                &self.name,
                site,
                cause,
                "choose the code by `device.info().capabilities.features`",
            ));
        }
        if self.buffers.len() > has.buffers as usize {
            let cause = format!("there are {} buffers, and {device} takes {}", self.buffers.len(), has.buffers);
            return Err(Error::mistake(
                &self.name,
                self.recording.site,
                cause,
                "keep several arrays as one buffer of structs",
            ));
        }
        interface.check_workgroup_size(&self.name, device, has.workgroup_size)?;
        interface.check_workgroup_bytes(&self.name, device, has.workgroup_bytes.into())
    }
}
