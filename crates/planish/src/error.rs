//! What can go wrong, and what the user should hear of when nothing did.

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
    /// The values for specialisation constants do not suit the module.
    #[error(transparent)]
    Spec(#[from] crate::SpecError),
    /// WGSL, GLSL or a module of naga's is not valid. For text, the diagnostics show the place.
    #[error("{diagnostics}")]
    Source { diagnostics: String },
    /// The output's language has no way to say something that the input does.
    #[error("{language} cannot express {feature}")]
    Inexpressible { language: &'static str, feature: String },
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

/// Why a module was not optimised.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Notice {
    /// The module uses something that Planish does not know, at this offset in words.
    Unsupported { offset: usize, cause: String },
    /// The optimised module would pass one of SPIR-V's limits.
    OverLimit { cause: String },
}

impl fmt::Display for Notice {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Notice::Unsupported { offset, cause } => write!(f, "word {offset}: {cause}")?,
            Notice::OverLimit { cause } => f.write_str(cause)?,
        }
        f.write_str("; the code is left unchanged")
    }
}
