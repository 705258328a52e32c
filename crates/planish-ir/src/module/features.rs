//! What a module's header and declarations say about all of its code.

use planish_spec::binary::Version;
use planish_spec::{Capability, ExecutionMode, ExecutionModel};

use crate::{Code, Marks, Notes, Op};

#[derive(Clone, Copy, Debug)]
pub struct Features {
    pub version: Version,
    /// Infinities, NaNs, the sign of zero or a denormal mode must be kept, so `x + 0` is not `x`.
    pub strict_floats: bool,
    /// Float arithmetic is left to the driver, even on constants: it rounds towards zero, or feeds
    /// an `Invariant` output, which another module must compute in the same way.
    pub frozen_floats: bool,
    /// Some memory is volatile or coherent, so any pointer of unknown origin may be.
    pub has_volatile: bool,
    pub has_cooperative_types: bool,
    /// Set once the types are known.
    pub has_descriptor_arrays: bool,
    /// An invocation can be moved to another subgroup as it runs, which changes some built-ins.
    pub reschedules: bool,
    /// There is a mesh shader and no task shader, so nothing writes the task payload.
    pub only_reads_payload: bool,
    /// Whether there is arithmetic on these types, and not merely storage for them.
    pub int8: bool,
    pub int16: bool,
    pub float16: bool,
    /// Some pointers, and all images and samplers, may be chosen at run time.
    pub variable_pointers: bool,
    pub bindless_textures: bool,
    /// Handles count as first-class values. This is so only while HLSL is being made legal.
    pub free_handles: bool,
}

impl Features {
    pub(crate) fn of(version: Version, directives: &Code, globals: &Code, notes: &Notes) -> Features {
        let has = |op: Op, wanted: &[u32]| {
            let first_literal = |at| directives.literals(at).first();
            directives.iter().any(|at| directives[at].op == op && first_literal(at).is_some_and(|l| wanted.contains(l)))
        };
        let marks = notes.all_marks();
        let frozen_floats =
            marks.contains(Marks::INVARIANT) || has(Op::ExecutionMode, &[ExecutionMode::RoundingModeRTZ]);
        let float_modes =
            [ExecutionMode::SignedZeroInfNanPreserve, ExecutionMode::DenormPreserve, ExecutionMode::DenormFlushToZero];
        Features {
            version,
            strict_floats: frozen_floats
                || has(Op::ExecutionMode, &float_modes)
                || has(Op::ExecutionModeId, &[ExecutionMode::FPFastMathDefault]),
            frozen_floats,
            has_volatile: marks.contains(Marks::VOLATILE),
            has_cooperative_types: globals.insts().iter().any(|inst| super::types::is_cooperative(inst.op)),
            has_descriptor_arrays: false,
            reschedules: has(Op::Capability, &[Capability::RayTracingKHR, Capability::RayTracingNV]),
            only_reads_payload: has(Op::EntryPoint, &[ExecutionModel::MeshEXT])
                && !has(Op::EntryPoint, &[ExecutionModel::TaskEXT]),
            int8: has(Op::Capability, &[Capability::Int8]),
            int16: has(Op::Capability, &[Capability::Int16]),
            float16: has(Op::Capability, &[Capability::Float16]),
            variable_pointers: has(
                Op::Capability,
                &[Capability::VariablePointers, Capability::VariablePointersStorageBuffer],
            ),
            bindless_textures: has(Op::Capability, &[Capability::BindlessTextureNV]),
            free_handles: false,
        }
    }
}
