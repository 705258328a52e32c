//! What can go wrong on the way in or out.

use std::fmt::Display;

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Error {
    /// The input is not a valid shader. These are naga's diagnostics, with the source underlined.
    #[error("{0}")]
    Invalid(String),
    /// The shader uses this feature, which the other side cannot express.
    #[error("{0}")]
    Lacks(String),
    /// As `Lacks`, where the message says what the user can do about it.
    #[error("{0}")]
    Needs(String),
    /// Planish has made a module that naga rejects.
    #[error("this shader, for an internal error ({0})")]
    Internal(String),
}

pub type Result<T> = std::result::Result<T, Error>;

#[cold]
pub fn lacks(feature: impl Display) -> Error {
    Error::Lacks(feature.to_string())
}

/// One of naga's errors and its causes, on one line.
pub fn with_causes(error: &dyn std::error::Error) -> String {
    std::iter::successors(Some(error), |error| error.source()).map(ToString::to_string).collect::<Vec<_>>().join(": ")
}

/// Calls naga, which panics on some valid shaders. The error is what it said.
pub fn unpanicked<T>(call: impl FnOnce() -> T) -> std::result::Result<T, String> {
    std::panic::catch_unwind(std::panic::AssertUnwindSafe(call)).map_err(|payload| {
        let message = payload.downcast_ref::<String>().map(String::as_str).or(payload.downcast_ref::<&str>().copied());
        format!("it gave up, saying \"{}\"", message.unwrap_or_default())
    })
}

/// Calls one of naga's writers.
pub fn written<T, E: std::error::Error>(write: impl FnOnce() -> std::result::Result<T, E>) -> Result<T> {
    let outcome = unpanicked(|| write().map_err(|error| with_causes(&error))).and_then(|outcome| outcome);
    outcome.map_err(|cause| lacks(format!("this shader, as naga writes it: {cause}")))
}
