//! What a kernel needs, and what a device has.

use bitflags::bitflags;
use planish_spec::Capability;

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

    pub(crate) fn name(self) -> &'static str {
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
