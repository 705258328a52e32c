//! Turns the image operand `Offset` into `ConstOffset` once its value is a constant. Vulkan allows the former
//! only on gathers, and compilers of HLSL write it for any offset that is not a literal.

use planish_ir::{Globals, Op, Value};
use planish_spec::ImageOperands;

/// The image operands that an instruction should have, if they are not those that it has.
#[inline(always)]
pub fn with_constant_offset(globals: &Globals, op: Op, values: &[Value], literals: &[u32]) -> Option<[u32; 1]> {
    const BOTH: u32 = ImageOperands::Offset | ImageOperands::ConstOffset;
    let mask = *literals.first().filter(|&mask| mask & BOTH == ImageOperands::Offset)?;
    // The operands follow in the order of their bits, where these two are neighbours.
    let has = |operand: u32| usize::from(mask & operand != 0);
    let position =
        fixed_operands(op)? + has(ImageOperands::Bias) + has(ImageOperands::Lod) + 2 * has(ImageOperands::Grad);
    globals.is_constant(*values.get(position)?).then_some([mask ^ BOTH])
}

/// How many values an instruction takes before its image operands.
fn fixed_operands(op: Op) -> Option<usize> {
    match op {
        Op::ImageSampleImplicitLod
        | Op::ImageSampleExplicitLod
        | Op::ImageSampleProjImplicitLod
        | Op::ImageSampleProjExplicitLod
        | Op::ImageSparseSampleImplicitLod
        | Op::ImageSparseSampleExplicitLod
        | Op::ImageFetch
        | Op::ImageSparseFetch
        | Op::ImageRead
        | Op::ImageSparseRead => Some(2),
        Op::ImageSampleDrefImplicitLod
        | Op::ImageSampleDrefExplicitLod
        | Op::ImageSampleProjDrefImplicitLod
        | Op::ImageSampleProjDrefExplicitLod
        | Op::ImageSparseSampleDrefImplicitLod
        | Op::ImageSparseSampleDrefExplicitLod
        | Op::ImageGather
        | Op::ImageDrefGather
        | Op::ImageSparseGather
        | Op::ImageSparseDrefGather
        | Op::ImageWrite => Some(3),
        _ => None,
    }
}
