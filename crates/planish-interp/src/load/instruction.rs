//! Sends each instruction of a block to the code that lowers it.

use planish_spec::binary::decode_string;
use planish_spec::{Decoration, ExecutionMode, Op};

use super::module::PRINTF;
use super::{Inst, Loader, Result};
use crate::Action;
use crate::code::{Instruction, Rounding, Tolerance};
use crate::error::{malformed, unsupported};

/// The units in the last place of a 32-bit float that `RelaxedPrecision` may lose.
const RELAXED_ERROR: u16 = 1 << 13;

pub fn is_atomic(op: Op) -> bool {
    matches!(op, Op::AtomicLoad | Op::AtomicStore | Op::AtomicExchange)
        || matches!(op, Op::AtomicCompareExchange | Op::AtomicCompareExchangeWeak)
        || matches!(op, Op::AtomicIIncrement | Op::AtomicIDecrement | Op::AtomicIAdd | Op::AtomicISub)
        || matches!(op, Op::AtomicSMin | Op::AtomicUMin | Op::AtomicSMax | Op::AtomicUMax)
        || matches!(op, Op::AtomicAnd | Op::AtomicOr | Op::AtomicXor)
        || matches!(op, Op::AtomicFAddEXT | Op::AtomicFMinEXT | Op::AtomicFMaxEXT)
}

pub fn is_named(op: Op, prefix: &str) -> bool {
    op.name().is_some_and(|name| name.starts_with(prefix))
}

/// Whether it takes an image and gives a result.
fn reads_image(op: Op) -> bool {
    matches!(op, Op::Image | Op::ImageTexelPointer | Op::ImageFetch | Op::ImageRead)
        || matches!(op, Op::ImageSampleImplicitLod | Op::ImageSampleExplicitLod)
        || matches!(op, Op::ImageSampleDrefImplicitLod | Op::ImageSampleDrefExplicitLod)
        || matches!(op, Op::ImageSampleProjImplicitLod | Op::ImageSampleProjExplicitLod)
        || matches!(op, Op::ImageSampleProjDrefImplicitLod | Op::ImageSampleProjDrefExplicitLod)
        || matches!(op, Op::ImageGather | Op::ImageDrefGather | Op::ImageQueryFormat | Op::ImageQueryOrder)
        || matches!(op, Op::ImageQuerySize | Op::ImageQuerySizeLod | Op::ImageQueryLod)
        || matches!(op, Op::ImageQueryLevels | Op::ImageQuerySamples)
}

impl Loader<'_> {
    pub(super) fn instruction(&mut self, inst: &Inst<'_>) -> Result<()> {
        if self.untyped_access(inst)? {
            return Ok(());
        }
        (self.emit.tolerance, self.emit.rounding) = (self.tolerance(inst), self.rounding(inst)?);
        self.needs.has_precise_arithmetic |= self.emit.tolerance.is_precise;
        self.mark_access(inst)?;
        let terms = match inst.op {
            Op::Nop | Op::SelectionMerge | Op::LoopMerge | Op::AssumeTrueKHR => return Ok(()),
            Op::BeginInvocationInterlockEXT | Op::EndInvocationInterlockEXT => {
                self.emit.push(Instruction::Interlock { enters: inst.op == Op::BeginInvocationInterlockEXT });
                return Ok(());
            }
            Op::Variable => return self.private_variable(inst),
            Op::BufferPointerEXT => return self.buffer_pointer(inst),
            Op::FunctionCall => return self.call(inst),
            Op::AccessChain | Op::InBoundsAccessChain | Op::PtrAccessChain | Op::InBoundsPtrAccessChain => {
                return self.access_chain(inst);
            }
            Op::Store | Op::CopyMemory => return self.store_instruction(inst),
            Op::ControlBarrier | Op::MemoryBarrier => return self.barrier(inst),
            Op::EmitVertex | Op::EmitStreamVertex | Op::EndPrimitive | Op::EndStreamPrimitive => {
                return self.emit_instruction(inst);
            }
            Op::SetMeshOutputsEXT | Op::WritePackedPrimitiveIndices4x8NV => return self.emit_instruction(inst),
            Op::ImageWrite => return self.image_write(inst),
            Op::ExtInst => return self.print(inst),
            Op::DemoteToHelperInvocation => {
                self.emit.push(Instruction::Demote);
                return Ok(());
            }
            Op::IsHelperInvocationEXT => {
                vec![self.emit.result(planish_spec::arith::Scalar::Bool, |to| Instruction::IsHelper { to })]
            }
            Op::InterpolateAtCentroid | Op::InterpolateAtSample | Op::InterpolateAtOffset => self.interpolate(inst)?,
            Op::Round => self.round(inst)?,
            Op::Load => {
                let pointer = self.operand(inst, 0)?;
                self.load(&pointer)?
            }
            Op::ArrayLength => vec![self.array_length(inst)?],
            Op::PtrDiff => vec![self.pointer_difference(inst)?],
            Op::Modf | Op::Frexp => self.split_through_pointer(inst)?,
            Op::DPdx | Op::DPdxFine | Op::DPdxCoarse => self.derivative(inst, Some(0))?,
            Op::DPdy | Op::DPdyFine | Op::DPdyCoarse => self.derivative(inst, Some(1))?,
            Op::Fwidth | Op::FwidthFine | Op::FwidthCoarse => self.derivative(inst, None)?,
            Op::TraceRayKHR | Op::TraceRayMotionNV | Op::TraceNV | Op::TraceMotionNV => return self.call_shader(inst),
            Op::ExecuteCallableKHR | Op::ExecuteCallableNV => return self.call_shader(inst),
            Op::ReportIntersectionKHR => self.report_intersection(inst)?,
            // Time stands still, so that a reading which is not used may be removed.
            Op::ReadClockKHR => {
                let scope = self.terms(inst, 0)?;
                self.ask_for(inst.op, &scope, self.ty(inst.ty)?)?
            }
            op if is_named(op, "RayQuery") => return self.ray_query(inst),
            op if is_named(op, "CooperativeMatrix") => return self.matrix_instruction(inst),
            op if is_named(op, "ImageSparse") => self.sparse_image(inst)?,
            op if !self.opaque.is_empty() && self.is_transposed(inst) => {
                return unsupported(format!("Op{op} that transposes a cooperative matrix"));
            }
            op if is_atomic(op) => return self.atomic(inst),
            op if reads_image(op) => self.image(inst, self.ty(inst.ty)?)?,
            op if is_named(op, "GroupNonUniform") || is_named(op, "Subgroup") => self.subgroup(inst)?,
            _ => return self.pure(inst),
        };
        self.define(inst, terms)
    }

    /// Lowers an instruction whose result depends only on its operands.
    pub(super) fn pure(&mut self, inst: &Inst<'_>) -> Result<()> {
        let terms = if let Some(terms) = self.composite(inst)? {
            terms
        } else if let Some(terms) = self.packing(inst)? {
            terms
        } else if let Some(terms) = self.small_float_arithmetic(inst)? {
            terms
        } else if let Some(terms) = self.geometry(inst)? {
            terms
        } else if let Some(terms) = self.tensor(inst)? {
            terms
        } else if let Some(terms) = self.vendor_arithmetic(inst)? {
            terms
        } else {
            self.arithmetic(inst)?
        };
        self.define(inst, terms)
    }

    fn rounding(&self, inst: &Inst<'_>) -> Result<Option<Rounding>> {
        const MODES: [Rounding; 4] = [Rounding::Nearest, Rounding::TowardZero, Rounding::Up, Rounding::Down];
        let mode = self.module.decoration((inst.id, None), Decoration::FPRoundingMode);
        match mode.filter(|_| inst.op == Op::FConvert).map(|mode| MODES.get(mode as usize)) {
            Some(None) => malformed("its rounding mode is unknown"),
            known => Ok(known.flatten().copied()),
        }
    }

    fn tolerance(&self, inst: &Inst<'_>) -> Tolerance {
        let Some(ty) = self.type_ids.get(&inst.ty).and_then(|&ty| self.component(ty).ok()).filter(|ty| ty.is_float())
        else {
            return Tolerance::default();
        };
        let decoration = |decoration| self.module.decoration((inst.id, None), decoration);
        let is_precise = decoration(Decoration::NoContraction).is_some();
        let error = match decoration(Decoration::RelaxedPrecision) {
            Some(_) if ty.width() == 32 => RELAXED_ERROR,
            _ if is_precise && planish_spec::arith::is_correctly_rounded(inst.op) => 0,
            _ if decoration(Decoration::FPRoundingMode).is_some() => 0,
            _ => 2,
        };
        Tolerance {
            error,
            is_finite_math: !self.emit.has_mode(ExecutionMode::SignedZeroInfNanPreserve, ty),
            keeps_denormals: self.emit.has_mode(ExecutionMode::DenormPreserve, ty),
            is_precise,
        }
    }

    fn print(&mut self, inst: &Inst<'_>) -> Result<()> {
        let set = &self.module.imports[&inst.word(0)?];
        if set != PRINTF {
            return unsupported(format!("instruction {} of {set}", inst.word(1)?));
        }
        let Some(format) = self.module.strings.get(&inst.word(2)?) else {
            return malformed("its format is not a string");
        };
        self.spend(format.len() as u64)?;
        let values = self.concatenate(inst.rest(3))?.into();
        self.emit.push(Instruction::Record { action: Action::Print(decode_string(format).into()), values });
        Ok(())
    }
}
