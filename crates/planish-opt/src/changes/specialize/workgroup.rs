//! The size of a workgroup, once it is known.

use planish_ir::{Module, Op, Value};
use planish_spec::ExecutionMode;

use super::SpecError;

/// Refuses an empty workgroup. The built-in overrides `LocalSize`, but tools that reflect on a module
/// often read only that, so it is made to agree.
pub fn settle(module: &mut Module, built_in: Option<Value>) -> Result<(), SpecError> {
    let Module { globals, directives, .. } = module;
    let is_composite = |&size: &Value| matches!(globals[size].op, Op::ConstantComposite | Op::SpecConstantComposite);
    for at in directives.iter() {
        let own = match (directives[at].op, directives.literals(at)) {
            (Op::ExecutionMode, [ExecutionMode::LocalSize, ..]) => &[],
            (Op::ExecutionModeId, [ExecutionMode::LocalSizeId]) => &directives.values(at)[1..],
            _ => continue,
        };
        let dimensions = built_in.filter(is_composite).map_or(own, |size| globals.values(size));
        let &[x, y, z] = dimensions else { continue };
        match [x, y, z].map(|dimension| globals.as_int(dimension).map(|count| count as u32)) {
            size if size.contains(&Some(0)) => return Err(SpecError::Invalid("a workgroup's size is zero".into())),
            [Some(x), Some(y), Some(z)] if directives[at].op == Op::ExecutionMode => {
                directives.set_literals(at, &[ExecutionMode::LocalSize, x, y, z]);
            }
            _ => {}
        }
    }
    Ok(())
}
