//! What can go wrong in building a kernel and in running it.

use std::fmt;
use std::panic::Location;

pub type Result<T, E = Error> = std::result::Result<T, E>;

#[derive(Clone, Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The kernel is wrong, or asks for more than its device has.
    #[error(transparent)]
    Mistake(Box<Mistake>),
    /// The arguments of a launch give no grid that a device can run.
    #[error("cannot launch `{kernel}`: {cause}")]
    Launch { kernel: String, cause: String },
    /// The kernel cannot be written in the language that was asked for.
    #[error("cannot compile `{kernel}`: {cause}")]
    Compile { kernel: String, cause: String },
}

/// Something in a kernel's Rust source that has to change.
#[derive(Clone, Debug, thiserror::Error)]
#[non_exhaustive]
pub struct Mistake {
    pub kernel: String,
    /// The Rust file and line.
    pub site: &'static Location<'static>,
    pub cause: String,
    /// How to mend it.
    pub hint: &'static str,
}

impl fmt::Display for Mistake {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: in the kernel `{}`, {}\n  hint: {}", self.site, self.kernel, self.cause, self.hint)
    }
}

impl Error {
    pub(crate) fn mistake(
        kernel: &str,
        site: &'static Location<'static>,
        cause: impl Into<String>,
        hint: &'static str,
    ) -> Error {
        Error::Mistake(Box::new(Mistake { kernel: kernel.into(), site, cause: cause.into(), hint }))
    }
}
