//! Errors, and the notices that can come with a result.

use std::fmt;

use planish_spirv::ReadError;

/// Why there is no result. Offsets count 32-bit words from the start of the module.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The input is not SPIR-V, is cut short or breaks the format's rules.
    #[error("word {offset}: {cause}")]
    Malformed { offset: usize, cause: String },
    /// The module may be valid, but Planish has no IR for it. [`optimize`](crate::optimize) gives a
    /// [`Notice`] in place of this.
    #[error("word {offset}: {cause}")]
    Unsupported { offset: usize, cause: String },
    /// A requested [`Change`](crate::Change), which has this [name](crate::Change::name), cannot be made.
    #[error("{name}: {cause}")]
    Change { name: &'static str, cause: String },
    /// The module passes [`max_version`](crate::Options::max_version) or
    /// [`max_id_bound`](crate::Options::max_id_bound).
    #[error("{cause}")]
    Target { cause: String },
    /// SPIR-V cannot hold the result, as when it would pass a limit. [`optimize`](crate::optimize) gives a [`Notice`]
    /// in place of this.
    #[error("{cause}")]
    OverLimit { cause: String },
    /// The values for specialisation constants do not suit the module.
    #[error(transparent)]
    Spec(#[from] crate::SpecError),
    /// WGSL or a module of naga's is not valid. For text, the diagnostics show the place.
    #[error("{diagnostics}")]
    Source { diagnostics: String },
    /// The output's language has no way to say something that the input does.
    #[error("{language} cannot express {feature}")]
    Inexpressible { language: &'static str, feature: String },
    /// Planish has made something that is not valid. That is a bug, unless the input is not valid either.
    #[error("internal error: {cause}; check the input with spirv-val, and report this as a bug in Planish")]
    Internal { cause: String },
}

impl Error {
    // Not `From`, which would make the reader's type part of this crate's interface.
    pub(crate) fn from_reader(error: ReadError) -> Error {
        match error {
            ReadError::Malformed { offset, cause } => Error::Malformed { offset, cause },
            ReadError::Unsupported { offset, cause } => Error::Unsupported { offset, cause },
        }
    }
}

/// Why a module was not optimised, or what else the user should know of the result.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Notice {
    /// The module uses something that Planish does not know, at this offset in words.
    Unsupported { offset: usize, cause: String },
    /// SPIR-V cannot hold the optimised module, as when it would pass a limit.
    OverLimit { cause: String },
    /// The pass `unroll-hinted` was asked for by name, and this many loops that are marked `Unroll` are still there.
    NotUnrolled { loops: usize },
    /// The optimised shader could not be turned back into text, for this feature of it, and the original could.
    Unprintable { feature: String },
    /// The WGSL has a barrier that browsers cannot show to be in uniform control flow. wgpu accepts it.
    NotUniform,
    /// The output's language has no overrides, so these have their defaults.
    DefaultOverrides { names: Vec<String> },
    /// The WGSL has these extensions of wgpu's, which browsers lack.
    OnlyWgpu { features: Vec<String> },
    /// HLSL has no number of workgroups. The host must put it, as three `uint`s, in the constant buffer at register
    /// `b1` of this space.
    WorkgroupCount { space: u8 },
    /// A sampler shared the binding `from` with a texture, which WGSL forbids, and is now on the binding `to`.
    MovedSampler { name: String, group: u32, from: u32, to: u32 },
}

impl Notice {
    /// Whether it says that the code was not optimised.
    pub fn is_decline(&self) -> bool {
        matches!(self, Notice::Unsupported { .. } | Notice::OverLimit { .. } | Notice::Unprintable { .. })
    }
}

impl fmt::Display for Notice {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Notice::Unsupported { offset, cause } => write!(f, "word {offset}: {cause}")?,
            Notice::OverLimit { cause } => f.write_str(cause)?,
            Notice::Unprintable { feature } => write!(f, "Planish cannot optimise {feature} on its way to text")?,
            Notice::NotUnrolled { loops } => {
                return write!(
                    f,
                    "{loops} of the loops marked `Unroll` stay: the trip count is not a constant, or the result would be too large"
                );
            }
            Notice::NotUniform => {
                return f.write_str("browsers will reject a barrier that WGSL's rules do not show to be uniform");
            }
            Notice::OnlyWgpu { features } => {
                return write!(f, "browsers will reject what only wgpu has: {}", features.join(", "));
            }
            Notice::WorkgroupCount { space } => {
                return write!(
                    f,
                    "HLSL has no number of workgroups: bind it, as three uints, at register(b1, space{space})"
                );
            }
            Notice::MovedSampler { name, group, from, to } => {
                let name = if name.is_empty() { String::new() } else { format!(", `{name}`,") };
                return write!(f, "the sampler of @group({group}) @binding({from}){name} is now at @binding({to})");
            }
            Notice::DefaultOverrides { names } => {
                return write!(f, "the output's language has no overrides, so these are fixed: {}", names.join(", "));
            }
        }
        f.write_str("; the code is left unchanged")
    }
}
