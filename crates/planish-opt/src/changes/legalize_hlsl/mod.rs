//! Makes legal the SPIR-V that compilers of HLSL write.
//!
//! HLSL lets textures, samplers and buffers be copied, passed and returned, and its compilers translate that
//! word for word. The pass `promote-handles` undoes it, here with all calls inlined and all `[unroll]` loops
//! unrolled, which also makes texel offsets constant. The files here mend the rest:
//!
//! - `arguments`: a pointer that is passed for one of another storage class or layout;
//! - `nested_arrays`: an array of arrays of descriptors;
//! - `interlocks`: a critical section round each access to an ordered view.
//!
//! The cost is linear in the output.

mod arguments;
mod interlocks;
mod nested_arrays;

use planish_ir::{Module, Op};

use super::ChangeError;
use crate::pipeline::handles;

/// Removes what the reader made of types that do not match. This must be the first thing done to such a module.
pub fn remove_casts(module: &mut Module) -> Result<(), ChangeError> {
    arguments::remove_pointer_casts(module)?;
    if module.functions.values().any(|function| function.body.contains_op(Op::Cast)) {
        handles::resolve_all(module).map_err(ChangeError)?;
    }
    Ok(())
}

pub fn run(module: &mut Module) -> Result<(), ChangeError> {
    arguments::inline_irregular_calls(module)?;
    handles::resolve_all(module).map_err(ChangeError)?;
    nested_arrays::flatten(module)?;
    for index in module.entry_points().collect::<Vec<_>>() {
        interlocks::merge(&mut module.functions[index].body);
    }
    Ok(())
}
