//! What it means when naga rejects a module that Planish has lowered.

use naga::Module;
use naga::valid::{EntryPointError, GlobalVariableError, ValidationError, VaryingError};

use crate::error::{Error, lacks, with_causes};

/// A few rejections are of declarations that SPIR-V allows, and that are carried over as they are. Any other is a bug.
pub fn explain(module: &Module, error: &ValidationError) -> Error {
    match error {
        ValidationError::EntryPoint { source: EntryPointError::BindingCollision(variable), .. } => {
            let place = module.global_variables[*variable]
                .binding
                .map(|it| format!(" (set {}, binding {})", it.group, it.binding));
            lacks(format!("two resources on one binding{}", place.unwrap_or_default()))
        }
        ValidationError::EntryPoint { source: EntryPointError::MissingVertexOutputPosition, .. } => {
            lacks("a vertex shader that has no position")
        }
        ValidationError::EntryPoint {
            source: EntryPointError::Argument(_, cause) | EntryPointError::Result(cause),
            ..
        } => match cause {
            VaryingError::InvalidMultiDimensionalSubgroupBuiltIn => {
                lacks("the ids of subgroups in a workgroup of several dimensions")
            }
            VaryingError::InvalidBuiltInStage(built_in) => lacks(format!("the built-in {built_in:?} in this stage")),
            _ => Error::Internal(with_causes(error)),
        },
        ValidationError::GlobalVariable {
            name,
            source: source @ (GlobalVariableError::Alignment(..) | GlobalVariableError::InvalidImmediateType(_)),
            ..
        } => lacks(format!("the layout of `{name}`: {}", with_causes(source))),
        _ => Error::Internal(with_causes(error)),
    }
}
