//! Running naga's validator.

use naga::valid::{
    Capabilities, EntryPointError, ModuleInfo, ValidationError, ValidationFlags, Validator, VaryingError,
};
use naga::{Module, WithSpan};

pub type Validated = std::result::Result<ModuleInfo, Box<WithSpan<ValidationError>>>;

/// Browsers allow the ids of subgroups in a workgroup of any shape, and naga only in a row. Nothing in the result
/// depends on the shape.
pub fn validate(module: &Module) -> Validated {
    validate_for_wgpu(module).or_else(|error| {
        let ValidationError::EntryPoint {
            source: EntryPointError::Argument(_, VaryingError::InvalidMultiDimensionalSubgroupBuiltIn),
            ..
        } = error.as_inner()
        else {
            return Err(error);
        };
        let mut in_rows = module.clone();
        for entry in &mut in_rows.entry_points {
            entry.workgroup_size[1..].iter_mut().for_each(|size| *size = (*size).min(1));
        }
        validate_for_wgpu(&in_rows)
    })
}

pub fn validate_for_wgpu(module: &Module) -> Validated {
    Validator::new(ValidationFlags::all(), Capabilities::all()).validate(module)
}
