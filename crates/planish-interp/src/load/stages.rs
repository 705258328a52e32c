//! What only tessellation, geometry, task and mesh shaders have: outputs that invocations share, and emits.

use planish_spec::{BuiltIn, Decoration, ExecutionMode, Op, StorageClass};

use super::emitter::U32;
use super::{Inst, Loader, Result};
use crate::code::{Emit, Instruction, Part, Term, address};
use crate::error::{malformed, unsupported};
use crate::types::ADDRESS;
use crate::{MAX_INVOCATIONS, Stage, TypeId};

/// Devices have 4.
const MAX_STREAMS: u64 = 32;

impl Loader<'_> {
    /// Whether variables of this class are part of the stage's interface, and yet shared by a patch or a workgroup.
    /// Those live in workgroup memory, where races on them are found.
    pub(super) fn is_shared_interface(&self, class: u32) -> bool {
        self.stage.shares_outputs() && matches!(class, StorageClass::Output | StorageClass::TaskPayloadWorkgroupEXT)
    }

    pub(super) fn shared_interface_variable(&mut self, inst: &Inst<'_>, ty: TypeId) -> Result<u64> {
        let span = self.reserve_workgroup_memory(self.needs.workgroup_bytes as u64, ty)?;
        let start = span.start as u64;
        if inst.operands.len() > 1 {
            let (fields, terms) = (self.fields(ty)?, self.terms(inst, 1)?);
            let parts = fields.iter().zip(terms.iter());
            self.needs.assembly.initial.extend(parts.map(|(field, term)| Part {
                term: Term { row: term.row, ty: field.ty },
                offset: start + field.offset,
            }));
        } else if inst.word(0)? == StorageClass::Output {
            self.needs.assembly.uninitialised.push(span);
        }
        Ok(address::of_region(address::WORKGROUP) + start)
    }

    /// Notes the modes that bound what the stage gives. For a stage that runs several invocations on each patch or
    /// primitive, gives their number.
    pub(super) fn assembly_modes(&mut self, modes: &[Vec<u32>]) -> Result<Option<u32>> {
        let operands = |wanted: u32| modes.iter().find(|mode| mode[0] == wanted).map(|mode| &mode[1..]);
        let count = |wanted: u32| operands(wanted).and_then(|operands| operands.first().copied());
        let assembly = &mut self.needs.assembly;
        assembly.max_vertices = count(ExecutionMode::OutputVertices).unwrap_or(0);
        assembly.max_primitives = count(ExecutionMode::OutputPrimitivesEXT).unwrap_or(0);
        assembly.emits_points = operands(ExecutionMode::OutputPoints).is_some();
        if assembly.max_vertices.max(assembly.max_primitives) as usize > 4 * MAX_INVOCATIONS {
            return unsupported(format!("outputs of more than {} vertices or primitives", 4 * MAX_INVOCATIONS));
        }
        match self.stage {
            Stage::TessellationControl if assembly.max_vertices == 0 => {
                unsupported("a tessellation control shader that leaves OutputVertices to the next stage")
            }
            Stage::TessellationControl => Ok(Some(assembly.max_vertices)),
            Stage::Geometry => Ok(count(ExecutionMode::Invocations)),
            _ => Ok(None),
        }
    }

    pub(super) fn emit_instruction(&mut self, inst: &Inst<'_>) -> Result<()> {
        let emit = match (self.stage, inst.op) {
            (Stage::Geometry, Op::EmitVertex) => Emit::Vertex { stream: 0 },
            (Stage::Geometry, Op::EmitStreamVertex) => Emit::Vertex { stream: self.stream(inst)? },
            (Stage::Geometry, Op::EndPrimitive) => Emit::EndPrimitive { stream: 0 },
            (Stage::Geometry, Op::EndStreamPrimitive) => Emit::EndPrimitive { stream: self.stream(inst)? },
            (Stage::Mesh, Op::SetMeshOutputsEXT) => {
                Emit::MeshCounts([self.scalar(inst, 0)?.row, self.scalar(inst, 1)?.row])
            }
            (Stage::Task, Op::EmitMeshTasksEXT) => Emit::Tasks {
                counts: [self.scalar(inst, 0)?.row, self.scalar(inst, 1)?.row, self.scalar(inst, 2)?.row],
                has_payload: inst.operands.len() > 3,
            },
            (Stage::Mesh, Op::WritePackedPrimitiveIndices4x8NV) => return self.write_packed_indices(inst),
            _ => return malformed("this stage does not have it"),
        };
        self.emit.push(Instruction::Emit(emit));
        Ok(())
    }

    fn stream(&mut self, inst: &Inst<'_>) -> Result<u32> {
        match self.known(inst, 0)? {
            stream @ ..MAX_STREAMS => Ok(stream as u32),
            _ => unsupported(format!("more than {MAX_STREAMS} vertex streams")),
        }
    }

    /// Stores each byte of a word as an element of `PrimitiveIndicesNV`.
    fn write_packed_indices(&mut self, inst: &Inst<'_>) -> Result<()> {
        let module = self.module;
        let is_indices =
            |&&id: &&u32| module.decoration((id, None), Decoration::BuiltIn) == Some(BuiltIn::PrimitiveIndicesNV);
        let Some(&id) = self.interface_variables.iter().find(is_indices) else {
            return unsupported("packed indices in a module that does not declare PrimitiveIndicesNV");
        };
        let (array, first, packed) = (self.value(id)?, self.scalar(inst, 0)?, self.scalar(inst, 1)?);
        let (base, length) = (array.terms[0].row, self.types[self.pointer_type(array.ty)?.1].scalars);
        for byte in 0..4 {
            let index = self.emit.with_bits(Op::IAdd, first, byte);
            let pointer = self.emit.result(ADDRESS, |to| Instruction::Index { to, base, index, stride: 4, length }).row;
            let lowered = self.emit.with_bits(Op::ShiftRightLogical, packed, 8 * byte);
            let term = Term { ty: U32, ..self.emit.with_bits(Op::BitwiseAnd, lowered, 0xff) };
            self.emit.push(Instruction::Store { pointer, parts: [Part { term, offset: 0 }].into() });
        }
        Ok(())
    }
}
