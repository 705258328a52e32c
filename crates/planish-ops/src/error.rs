//! What can go wrong in an operation.

pub type Result<T, E = Error> = std::result::Result<T, E>;

#[derive(Clone, Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A kernel could not be built or launched, or a buffer could not be made.
    #[error(transparent)]
    Gpu(#[from] planish_gpu::Error),
    /// Two sizes that must agree do not.
    #[error("{operation}: {what} is {found}, and must be {expected}")]
    Shape { operation: &'static str, what: &'static str, expected: u64, found: u64 },
    /// An argument has a value that the operation does not take.
    #[error("{operation}: {cause}")]
    Argument { operation: &'static str, cause: String },
}

/// `what` names the size that was `found`, as in "the length of the output".
pub(crate) fn check_shape(
    operation: &'static str,
    what: &'static str,
    expected: impl Into<u64>,
    found: impl Into<u64>,
) -> Result<()> {
    let (expected, found) = (expected.into(), found.into());
    if expected == found { Ok(()) } else { Err(Error::Shape { operation, what, expected, found }) }
}
