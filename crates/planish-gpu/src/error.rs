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
    /// `found` has the names of the devices that there are.
    #[error("there is no {wanted}; the devices are: {}", found.join("; "))]
    NoDevice { wanted: String, found: Vec<String> },
    #[error("a device has no option `{option}`; there are wgsl, no-f16, no-f64, no-int64 and no-subgroups")]
    UnknownDeviceOption { option: String },
    #[error("a buffer of {bytes} bytes is too large for {device}, whose limit is {limit}")]
    BufferTooLarge { bytes: u64, limit: u64, device: String },
    /// The device can still be used.
    #[error("there is not enough memory for {bytes} more bytes")]
    OutOfMemory { bytes: u64 },
    /// Its buffers are lost with it. Open a new one.
    #[error("the device {device} is lost: {cause}")]
    DeviceLost { device: String, cause: String },
    /// The driver, wgpu or the interpreter would not do something.
    #[error("{device}: {cause}")]
    Refused { device: String, cause: String },
    #[error("a buffer that was made on {owner} was given to another device, {device}")]
    ForeignBuffer { owner: String, device: String },
    #[error("{operation} is given one buffer twice, and writes to it")]
    AliasedBuffer { operation: String },
    #[error("the items {items:?} are not within a buffer of {len}")]
    OutOfRange { items: std::ops::Range<u64>, len: u32 },
    #[error("a buffer of {source_len} items cannot be copied to one of {target_len}")]
    LengthsDiffer { source_len: u32, target_len: u32 },
    /// The interpreter saw a kernel do wrong. Its buffers keep what was written until then.
    #[error("kernel `{kernel}`: {fault}")]
    Fault { kernel: String, fault: Box<planish_interp::Fault> },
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
