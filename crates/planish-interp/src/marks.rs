//! What the code says of an effect or an access, which a run passes on in its report.

use std::fmt;
use std::sync::Arc;

use planish_spec::Op;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Action {
    /// `DebugPrintf`, with its format.
    Print(Arc<str>),
    /// An instruction that hands its operands to the rest of the pipeline.
    Instruction(Op),
}

impl fmt::Display for Action {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Action::Print(format) => write!(f, "the printed line {format:?}"),
            Action::Instruction(op) => write!(f, "Op{op}"),
        }
    }
}

/// Where the way to a descriptor is decorated `NonUniform`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum NonUniform {
    Absent,
    /// On the index or on a step after it, as older front ends have it.
    Earlier,
    /// On the operand of the access, as Vulkan asks.
    OnOperand,
}
