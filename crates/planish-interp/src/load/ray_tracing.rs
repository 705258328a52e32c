//! The ray-tracing stages. A call into the rest of the pipeline is logged with its payload, and the stand-in answers.

use planish_spec::arith::Scalar;
use planish_spec::{BuiltIn, Decoration, ExecutionModel, Op, StorageClass};

use super::emitter::U32;
use super::opaque::Opaque;
use super::{Inst, Loader, Result, Value};
use crate::code::{Instruction, Question, Row, Term};
use crate::error::malformed;
use crate::interface::Place;
use crate::{Action, Binding, Decorations, Port, Rate, Slot, Stage, TypeId};

/// Those of a trace's cull mask, its offset and stride in the shader binding table, and its miss index.
const USED_BITS: [u64; 4] = [0xFF, 0xF, 0xF, 0xFFFF];

/// Whether variables of this class pass between the shaders of a ray-tracing pipeline.
pub fn is_payload(class: u32) -> bool {
    matches!(class, StorageClass::RayPayloadKHR | StorageClass::CallableDataKHR) || is_incoming(class)
}

fn is_incoming(class: u32) -> bool {
    matches!(
        class,
        StorageClass::IncomingRayPayloadKHR | StorageClass::IncomingCallableDataKHR | StorageClass::HitAttributeKHR
    )
}

impl Loader<'_> {
    /// Whether the pipeline fills a payload of this class before the shader runs.
    pub(super) fn is_given(&self, class: u32) -> bool {
        is_incoming(class) && self.stage != Stage::RayTracing(ExecutionModel::IntersectionKHR)
    }

    /// The stand-in's answers, one of each type.
    pub(super) fn ask(&mut self, topic: Op, arguments: &[Term], types: impl IntoIterator<Item = Scalar>) -> Vec<Term> {
        let answers: Vec<Term> = types.into_iter().map(|ty| self.emit.fresh(ty)).collect();
        let question = Question { topic, arguments: arguments.into(), answers: answers[..].into() };
        self.emit.push(Instruction::Ask(Box::new(question)));
        answers
    }

    pub(super) fn ask_for(&mut self, topic: Op, arguments: &[Term], ty: TypeId) -> Result<Vec<Term>> {
        let fields = self.fields(ty)?;
        Ok(self.ask(topic, arguments, fields.iter().map(|field| field.ty)))
    }

    /// For acceleration structures, a handle made from the variable's binding.
    pub(super) fn acceleration_structure(&mut self, variable: u32, ty: TypeId) -> Option<u64> {
        let element = self.types.innermost(ty);
        if !matches!(self.opaque.get(&element), Some(Opaque::AccelerationStructure)) {
            return None;
        }
        let number = |decoration| self.module.decoration((variable, None), decoration).unwrap_or(0);
        let binding = Binding { set: number(Decoration::DescriptorSet), binding: number(Decoration::Binding) };
        if element != ty {
            self.needs.arrays_of_scenes.push(binding);
        }
        Some(binding.scene())
    }

    /// Logs a call, and gives the arguments on which its answers depend: its operands and how many calls came before.
    /// The payload is left out of those. It is often partly undefined, and an optimiser may put any value there.
    fn log_call(&mut self, op: Op, operands: Vec<Term>, payload: &[Term]) -> Vec<Term> {
        let values = [&operands, payload].concat().into();
        self.emit.push(Instruction::Record { action: Action::Instruction(op), values });
        let calls = Term { row: self.call_counter, ty: U32 };
        let next = self.emit.with_bits(Op::IAdd, calls, 1);
        self.emit.copy(&[calls], &[next]);
        [operands, vec![next]].concat()
    }

    /// Traces a ray or runs a callable shader.
    pub(super) fn call_shader(&mut self, inst: &Inst<'_>) -> Result<()> {
        let Some((&last, operands)) = inst.operands.split_last() else { return malformed("it has no payload") };
        let pointer = match inst.op {
            Op::TraceNV | Op::TraceMotionNV => {
                self.payload_at(inst, [StorageClass::RayPayloadKHR, StorageClass::IncomingRayPayloadKHR])?
            }
            Op::ExecuteCallableNV => {
                self.payload_at(inst, [StorageClass::CallableDataKHR, StorageClass::IncomingCallableDataKHR])?
            }
            _ => self.value(last)?,
        };
        let (mut operands, payload) = (self.concatenate(operands)?, self.load(&pointer)?);
        if !matches!(inst.op, Op::ExecuteCallableKHR | Op::ExecuteCallableNV) {
            for (operand, bits) in operands.iter_mut().skip(2).zip(USED_BITS) {
                *operand = self.emit.with_bits(Op::BitwiseAnd, *operand, bits);
            }
        }
        let arguments = self.log_call(inst.op, operands, &payload);
        let answers = self.ask(inst.op, &arguments, payload.iter().map(|term| term.ty));
        self.store(&pointer, &answers)
    }

    /// The variable that `SPV_NV_ray_tracing` names by its location, in the last operand.
    fn payload_at(&mut self, inst: &Inst<'_>, classes: [u32; 2]) -> Result<Value> {
        let (module, location) = (self.module, self.known(inst, inst.operands.len() - 1)?);
        let variable = module.globals.iter().find(|global| {
            global.op == Op::Variable
                && global.operands.first().is_some_and(|class| classes.contains(class))
                && module.decoration((global.id, None), Decoration::Location).map(u64::from) == Some(location)
        });
        variable.map_or_else(|| malformed("no payload has that location"), |variable| self.value(variable.id))
    }

    /// The hit attributes are added to the log's entry by [`Loader::payload_ports`], once it is known which are used.
    pub(super) fn report_intersection(&mut self, inst: &Inst<'_>) -> Result<Vec<Term>> {
        let (distance, kind) = (self.scalar(inst, 0)?, self.scalar(inst, 1)?);
        let arguments = self.log_call(inst.op, vec![distance, kind], &[]);
        let is_accepted = self.ask(inst.op, &arguments, [Scalar::Bool])[0];
        let module = self.module;
        let is_limit = |id| module.decoration((id, None), Decoration::BuiltIn) == Some(BuiltIn::RayTmaxKHR);
        for variable in module.globals.iter().filter(|global| is_limit(global.id)) {
            let pointer = self.value(variable.id)?;
            let old = self.load(&pointer)?;
            let new: Vec<Term> = old.into_iter().map(|old| self.emit.select(is_accepted, distance, old)).collect();
            self.store(&pointer, &new)?;
        }
        Ok(vec![is_accepted])
    }

    /// Adds a port for each scalar of the incoming payload and the hit attributes, if the entry point uses them.
    pub(super) fn payload_ports(&mut self, inputs: &mut Vec<Port>, outputs: &mut Vec<Port>) -> Result<()> {
        let mut attributes = Vec::new();
        for id in self.variables.used_payloads() {
            let variable = self.value(id)?;
            let (class, ty) = self.pointer_type(variable.ty)?;
            let Some(first) = self.emit.known(variable.terms[0]).filter(|_| is_incoming(class)) else { continue };
            for (element, field) in (0..).zip(self.fields(ty)?) {
                let row = first as Row + element;
                if !self.is_given(class) {
                    attributes.push(Term { row, ty: field.ty });
                    continue;
                }
                let port = Port {
                    slot: Slot::RayData { class, element },
                    ty: field.ty,
                    signed: field.signed,
                    is_flat: false,
                    is_used: true,
                    rate: Rate::Single,
                    vertex: 0,
                    stream: 0,
                    decorations: Decorations::default(),
                    place: Place::Row(row),
                };
                if class != StorageClass::HitAttributeKHR {
                    outputs.push(port.clone());
                }
                inputs.push(port);
            }
        }
        for index in 0..self.emit.code.instructions.len() {
            if let Instruction::Record { action: Action::Instruction(Op::ReportIntersectionKHR), values } =
                &mut self.emit.code.instructions[index]
            {
                *values = [&values[..], &attributes].concat().into();
                self.spend(attributes.len() as u64)?;
            }
        }
        Ok(())
    }
}
