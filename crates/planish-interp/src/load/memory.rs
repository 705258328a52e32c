//! Pointers, loads, stores, atomic operations and barriers.

use planish_spec::arith::sign_extend;
use planish_spec::{Decoration, MemorySemantics, Op, Scope, StorageClass};

use super::variables::is_private;
use super::{Inst, Loader, Result, Value};
use crate::code::{Atomic, AtomicOperation, Fences, Instruction, Part, Row, Term, UNDEFINED, address};
use crate::error::{malformed, unsupported};
use crate::types::{ADDRESS, Shape, size_of_scalar};
use crate::{Descriptor, Stage, TypeId};

impl Loader<'_> {
    pub(super) fn access_chain(&mut self, inst: &Inst<'_>) -> Result<()> {
        let base = self.operand(inst, 0)?;
        let (class, mut ty) = self.pointer_type(base.ty)?;
        let (mut pointer, mut offset, mut first_index) = (base.terms[0], 0u64, 1);
        if matches!(inst.op, Op::PtrAccessChain | Op::InBoundsPtrAccessChain) {
            let element = self.scalar(inst, 1)?;
            let element = self.emit.compute(Op::SConvert, ADDRESS, &[element]);
            let distance = self.emit.with_bits(Op::IMul, element, self.pointer_stride(base.ty)?);
            (pointer, first_index) = (self.emit.binary(Op::IAdd, pointer, distance), 2);
        }
        let mut qualifiers = self.qualifiers_of(inst.word(0)?);
        for at in first_index..inst.operands.len() {
            let index = self.scalar(inst, at)?;
            let known = self.emit.known(index).map(|bits| sign_extend(bits, index.ty.width()) as u64);
            match &self.types[ty].shape {
                Shape::Struct { id, members } => {
                    let Some(index) = known.filter(|&index| index < members.len() as u64) else {
                        return malformed("an index names no member");
                    };
                    let target = (*id, Some(index as u32));
                    qualifiers |= self.decorated_qualifiers(target);
                    if self.module.has(target, Decoration::BuiltIn) {
                        self.variables.used_built_ins.insert(target);
                    }
                    let member = &members[index as usize];
                    offset = offset.wrapping_add(if is_private(class) { member.first_scalar } else { member.offset });
                    ty = member.ty;
                }
                &Shape::Array { element, length, stride, .. } => {
                    let stride = if is_private(class) { self.types[element].scalars } else { stride };
                    let is_of_descriptors = stride >= address::of_region(1);
                    let max_length = if is_of_descriptors {
                        Descriptor::MAX_RUNTIME_COUNT.into()
                    } else {
                        address::REACH / stride.max(1)
                    };
                    let length = length.map_or(max_length, u64::from);
                    match known {
                        Some(index) if index < length => offset = offset.wrapping_add(index.wrapping_mul(stride)),
                        _ => {
                            pointer = self.emit.result(ADDRESS, |to| Instruction::Index {
                                to,
                                base: pointer.row,
                                index,
                                stride,
                                length,
                            })
                        }
                    }
                    ty = element;
                }
                _ => return malformed("it has too many indices"),
            }
        }
        if qualifiers != 0 {
            self.qualifiers.insert(inst.id, qualifiers);
        }
        let pointer = self.emit.displace(pointer, offset);
        self.define_pointer(inst, ty, pointer)
    }

    fn pointer_stride(&self, ty: TypeId) -> Result<u64> {
        match self.types[ty].shape {
            Shape::Pointer { class, stride, .. } if !is_private(class) => Ok(stride),
            _ => unsupported("arithmetic on pointers to private variables"),
        }
    }

    pub(super) fn pointer_difference(&mut self, inst: &Inst<'_>) -> Result<Term> {
        let (left, right) = (self.operand(inst, 0)?, self.scalar(inst, 1)?);
        let stride = self.pointer_stride(left.ty)?;
        let bytes = self.emit.binary(Op::ISub, left.terms[0], right);
        let elements = self.emit.with_bits(Op::SDiv, bytes, stride);
        Ok(self.emit.compute(Op::SConvert, self.result_component(inst)?, &[elements]))
    }

    pub(super) fn array_length(&mut self, inst: &Inst<'_>) -> Result<Term> {
        let (block, index) = (self.operand(inst, 0)?, inst.word(1)? as usize);
        let member = match &self.types[self.pointer_type(block.ty)?.1].shape {
            Shape::Struct { members, .. } => {
                members.get(index).map(|member| (member.offset, &self.types[member.ty].shape))
            }
            _ => None,
        };
        let Some((offset, &Shape::Array { stride, .. })) = member else { return malformed("it names no array") };
        let pointer = self.emit.displace(block.terms[0], offset).row;
        let bytes = self.emit.result(ADDRESS, |to| Instruction::Remaining { to, pointer });
        let length = self.emit.with_bits(Op::UDiv, bytes, stride);
        Ok(self.emit.compute(Op::UConvert, self.result_component(inst)?, &[length]))
    }

    /// The rows of a private variable, if a pointer is known to lead to them.
    fn known_rows(&self, pointer: Term, like: &[Term]) -> Option<Vec<Term>> {
        let first = Row::try_from(self.emit.known(pointer)?).ok()?;
        let is_valid = first != UNDEFINED && u64::from(first) + like.len() as u64 <= self.emit.code.rows.into();
        is_valid.then(|| (first..).zip(like).map(|(row, term)| Term { row, ty: term.ty }).collect())
    }

    fn parts(&mut self, class: u32, ty: TypeId, terms: &[Term]) -> Result<Box<[Part]>> {
        let fields = self.fields(ty)?;
        if fields.len() != terms.len() {
            return malformed("the value does not suit the pointer");
        }
        if is_private(class) {
            return Ok((0..).zip(terms).map(|(offset, &term)| Part { term, offset }).collect());
        }
        fields.iter().for_each(|field| self.note_access(field.ty));
        Ok(fields
            .iter()
            .zip(terms)
            .map(|(field, term)| Part { term: Term { row: term.row, ty: field.ty }, offset: field.offset })
            .collect())
    }

    fn note_access(&mut self, ty: planish_spec::arith::Scalar) {
        if size_of_scalar(ty) < self.needs.narrowest_access.unwrap_or(4) {
            self.needs.narrowest_access = Some(size_of_scalar(ty));
        }
    }

    pub(super) fn load(&mut self, pointer: &Value) -> Result<Vec<Term>> {
        let ((class, ty), address) = (self.pointer_type(pointer.ty)?, pointer.terms[0]);
        if class == StorageClass::UniformConstant {
            // An image or a sampler is the address of its descriptor.
            return Ok(self.fields(ty)?.iter().map(|field| self.emit.displace(address, field.offset)).collect());
        }
        let terms = self.fresh(ty)?;
        if let Some(rows) = self.known_rows(address, &terms).filter(|_| is_private(class)) {
            self.emit.copy(&terms, &rows);
        } else {
            let (pointer, parts) = (address.row, self.parts(class, ty, &terms)?);
            self.emit.push(if is_private(class) {
                Instruction::Gather { pointer, parts }
            } else {
                Instruction::Load { pointer, parts }
            });
        }
        Ok(terms)
    }

    pub(super) fn store(&mut self, pointer: &Value, terms: &[Term]) -> Result<()> {
        let ((class, ty), address) = (self.pointer_type(pointer.ty)?, pointer.terms[0]);
        let (pointer, parts) = (address.row, self.parts(class, ty, terms)?);
        match self.known_rows(address, terms) {
            _ if !is_private(class) => self.emit.push(Instruction::Store { pointer, parts }),
            Some(rows) => self.emit.copy(&rows, terms),
            None => self.emit.push(Instruction::Scatter { pointer, parts }),
        }
        Ok(())
    }

    pub(super) fn store_instruction(&mut self, inst: &Inst<'_>) -> Result<()> {
        let (target, source) = (self.operand(inst, 0)?, self.operand(inst, 1)?);
        let terms = if inst.op == Op::CopyMemory { self.load(&source)? } else { source.terms.to_vec() };
        let whole = self.types.innermost(self.pointer_type(target.ty)?.1);
        if let Shape::Struct { id, .. } = self.types[whole].shape {
            self.variables.used_built_ins.insert((id, None));
        }
        self.store(&target, &terms)
    }

    pub(super) fn atomic(&mut self, inst: &Inst<'_>) -> Result<()> {
        let pointer = self.operand(inst, 0)?;
        let (class, pointee) = self.pointer_type(pointer.ty)?;
        let Shape::Scalar { ty, .. } = self.types[pointee].shape else {
            return unsupported("atomic operations on vectors");
        };
        if is_private(class) {
            return unsupported("atomic operations on private variables");
        }
        let operation = match inst.op {
            Op::AtomicLoad => AtomicOperation::Load,
            Op::AtomicStore | Op::AtomicExchange => AtomicOperation::Exchange,
            Op::AtomicCompareExchange | Op::AtomicCompareExchangeWeak => {
                AtomicOperation::CompareExchange { comparator: self.scalar(inst, 5)?.row }
            }
            op => AtomicOperation::Apply(match op {
                Op::AtomicIIncrement | Op::AtomicIAdd => Op::IAdd,
                Op::AtomicIDecrement | Op::AtomicISub => Op::ISub,
                Op::AtomicSMin => Op::SMin,
                Op::AtomicUMin => Op::UMin,
                Op::AtomicSMax => Op::SMax,
                Op::AtomicUMax => Op::UMax,
                Op::AtomicAnd => Op::BitwiseAnd,
                Op::AtomicOr => Op::BitwiseOr,
                Op::AtomicXor => Op::BitwiseXor,
                Op::AtomicFMinEXT => Op::NMin,
                Op::AtomicFMaxEXT => Op::NMax,
                _ => Op::FAdd,
            }),
        };
        let value = match inst.op {
            Op::AtomicLoad | Op::AtomicIIncrement | Op::AtomicIDecrement => self.emit.constant(ty, 1),
            Op::AtomicCompareExchange | Op::AtomicCompareExchangeWeak => self.scalar(inst, 4)?,
            _ => self.scalar(inst, 3)?,
        };
        self.fence(inst, 2)?;
        self.note_access(ty);
        self.needs.has_atomics = true;
        let to = self.emit.fresh(ty);
        self.emit.push(Instruction::Atomic(Box::new(Atomic {
            operation,
            to,
            pointer: pointer.terms[0].row,
            value: value.row,
        })));
        if inst.op == Op::AtomicStore { Ok(()) } else { self.define(inst, vec![to]) }
    }

    pub(super) fn barrier(&mut self, inst: &Inst<'_>) -> Result<()> {
        if inst.op == Op::MemoryBarrier {
            return self.fence(inst, 1);
        }
        self.fence(inst, 2)?;
        // Here a barrier orders the outputs whatever its semantics.
        if self.stage == Stage::TessellationControl {
            self.emit.push(Instruction::Fence([true, false]));
        }
        let is_subgroup = self.known(inst, 0)? == Scope::Subgroup.into();
        self.emit.push(Instruction::Barrier { is_subgroup });
        Ok(())
    }

    /// Emits the fence, if any, that the memory semantics at this operand ask for.
    fn fence(&mut self, inst: &Inst<'_>, operand: usize) -> Result<()> {
        let semantics = self.known(inst, operand)? as u32;
        let beyond_workgroup =
            MemorySemantics::UniformMemory | MemorySemantics::ImageMemory | MemorySemantics::CrossWorkgroupMemory;
        let within_workgroup = MemorySemantics::WorkgroupMemory | MemorySemantics::OutputMemory;
        let fences: Fences = [within_workgroup, beyond_workgroup].map(|class| semantics & class != 0);
        if fences.contains(&true) {
            self.emit.push(Instruction::Fence(fences));
        }
        Ok(())
    }
}
