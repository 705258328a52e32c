//! What stops a module from loading, and what stops a run.

use std::fmt;

/// Why a module cannot be run.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum LoadError {
    #[error("the module is malformed: {0}")]
    Malformed(String),
    #[error("the interpreter does not support {0}")]
    Unsupported(String),
}

pub(crate) fn malformed<T>(cause: impl Into<String>) -> Result<T, LoadError> {
    Err(LoadError::Malformed(cause.into()))
}

pub(crate) fn unsupported<T>(feature: impl Into<String>) -> Result<T, LoadError> {
    Err(LoadError::Unsupported(feature.into()))
}

/// The ways in which a run can go wrong. Each says what happens if it is among [`Checks::tolerated`](crate::Checks).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FaultKind {
    /// A read gives an undefined value, and a write to a buffer or an image is dropped. Any other
    /// write ends the run.
    OutOfBounds,
    /// A read at an undefined address gives an undefined value, and a buffer remembers which of its
    /// bytes are undefined. A branch on an undefined value, or a write at one, ends the run.
    Undefined,
    /// What is read after a racing write, or written by two, is undefined.
    Race,
    /// The invocations that have come to the barrier go on.
    DivergentBarrier,
    /// The result is undefined.
    DivisionByZero,
    /// An invocation came to `OpUnreachable`. It always ends the run, as do the rest.
    Unreachable,
    StepLimit,
    /// A descriptor that the shader uses is not bound, or the request does not suit the shader.
    Usage,
}

impl FaultKind {
    /// Those after which a run can go on.
    pub const TOLERABLE: [FaultKind; 5] = [
        FaultKind::OutOfBounds,
        FaultKind::Undefined,
        FaultKind::Race,
        FaultKind::DivergentBarrier,
        FaultKind::DivisionByZero,
    ];
}

impl fmt::Display for FaultKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            FaultKind::OutOfBounds => "access out of bounds",
            FaultKind::Undefined => "use of an undefined value",
            FaultKind::Race => "data race",
            FaultKind::DivergentBarrier => "divergent barrier",
            FaultKind::DivisionByZero => "division by zero",
            FaultKind::Unreachable => "unreachable code reached",
            FaultKind::StepLimit => "step limit passed",
            FaultKind::Usage => "cannot run",
        })
    }
}

/// Something that a shader did wrong, and where.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub struct Fault {
    pub kind: FaultKind,
    pub detail: String,
    /// The file and the line, if the module says.
    pub line: Option<(String, u32)>,
    /// The instruction and the invocation, if one is to blame.
    pub context: Option<String>,
}

impl Fault {
    pub(crate) fn usage(detail: impl Into<String>) -> Fault {
        Fault { kind: FaultKind::Usage, detail: detail.into(), line: None, context: None }
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some((file, line)) = &self.line {
            write!(f, "{file}:{line}: ")?;
        }
        write!(f, "{}: {}", self.kind, self.detail)?;
        self.context.iter().try_for_each(|context| write!(f, " ({context})"))
    }
}
