//! What a module's header and declarations say about all of its code.

use bitflags::bitflags;
use planish_spec::binary::Version;
use planish_spec::{Capability, ExecutionMode, ExecutionModel};

use crate::{Code, Marks, Notes, Op, Value};

bitflags! {
    /// What some entry point asks of the floats of one width.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct FloatModes: u8 {
        /// Infinities, NaNs and the sign of zero are kept, so `x + 0` is not `x`.
        const KEEPS_SPECIAL_VALUES = 1;
        const KEEPS_DENORMALS = 1 << 1;
        /// Arithmetic flushes a denormal to zero, so `x * 1` is not `x`.
        const FLUSHES_DENORMALS = 1 << 2;
        const ROUNDS_TOWARDS_ZERO = 1 << 3;
    }
}

const FLOAT_WIDTHS: [u32; 3] = [16, 32, 64];

#[derive(Clone, Copy, Debug)]
pub struct Features {
    pub version: Version,
    pub(crate) float_modes: [FloatModes; FLOAT_WIDTHS.len()],
    /// Something is `Invariant`, so another module must compute it in the same way.
    pub has_invariant: bool,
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

impl FloatModes {
    fn of(directives: &Code, width: u32) -> FloatModes {
        let mode_of = |at: Value| match (directives[at].op, directives.literals(at)) {
            (Op::ExecutionMode, &[mode, target]) if target == width => match mode {
                ExecutionMode::SignedZeroInfNanPreserve => FloatModes::KEEPS_SPECIAL_VALUES,
                ExecutionMode::DenormPreserve => FloatModes::KEEPS_DENORMALS,
                ExecutionMode::DenormFlushToZero => FloatModes::FLUSHES_DENORMALS,
                ExecutionMode::RoundingModeRTZ => FloatModes::ROUNDS_TOWARDS_ZERO,
                _ => FloatModes::empty(),
            },
            // A default for one type leaves each other type with no fast-math flags, so it counts for every width.
            (Op::ExecutionModeId, [ExecutionMode::FPFastMathDefault, ..]) => FloatModes::KEEPS_SPECIAL_VALUES,
            _ => FloatModes::empty(),
        };
        directives.iter().map(mode_of).collect()
    }
}

impl Features {
    /// The modes for floats of this width. Any width that SPIR-V has no modes for gets them all.
    #[inline]
    pub fn float_modes(&self, width: u32) -> FloatModes {
        FLOAT_WIDTHS.iter().position(|&known| known == width).map_or(FloatModes::all(), |index| self.float_modes[index])
    }

    pub(crate) fn of(version: Version, directives: &Code, globals: &Code, notes: &Notes) -> Features {
        let has = |op: Op, wanted: &[u32]| {
            let first_literal = |at| directives.literals(at).first();
            directives.iter().any(|at| directives[at].op == op && first_literal(at).is_some_and(|l| wanted.contains(l)))
        };
        let marks = notes.all_marks();
        Features {
            version,
            float_modes: FLOAT_WIDTHS.map(|width| FloatModes::of(directives, width)),
            has_invariant: marks.contains(Marks::INVARIANT),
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
