//! Puts specialisation constants where `stand_ins` hid overrides.
//!
//! The default of a specialisation constant is a plain number. An override whose default depends on
//! others therefore follows them, and has no id of its own.

use naga::{
    BinaryOperator as B, Expression, Handle, Literal, MathFunction, Override, Scalar, ScalarKind, UnaryOperator,
};
use planish_spec::binary::{decode_string, encode_string};
use planish_spec::{BuiltIn, Decoration, ExecutionMode, Op};
use planish_spirv::edit::binary::{Instruction, instructions};
use rustc_hash::FxHashMap;

use super::patch::Patch;
use super::stand_ins::GETTER;
use crate::Source;
use crate::error::{Result, lacks};
use crate::operands::{self, Expr};
use crate::operators::binary_op;
use crate::overrides::{bits_of, is_named, literal_of, scalar_of};

struct Constants<'a, 'w> {
    patch: &'a mut Patch<'w>,
    source: &'a Source,
    /// The id of each override that is a specialisation constant, or an operation on those.
    overrides: Vec<Result<u32>>,
}

pub fn restore(patch: &mut Patch, source: &Source, lengths: &[(Handle<Override>, u32)]) -> Result<()> {
    let (module, words) = (&source.module, patch.words);
    let mut constants = Constants { patch, source, overrides: Vec::new() };
    for (handle, it) in module.overrides.iter() {
        constants.declare_override(it, source.spec_ids[handle.index()])?;
    }
    let u32_type = constants.patch.u32_type();
    // The override that each getter is for, and the entry point that each function is.
    let (mut getters, mut entries) = (FxHashMap::default(), FxHashMap::default());
    for inst in instructions(words) {
        match (inst.op, inst.operands) {
            (Op::EntryPoint, &[_, function, ..]) => _ = entries.insert(function, &module.entry_points[entries.len()]),
            (Op::ExecutionMode, &[function, ExecutionMode::LocalSize, x, y, z]) => {
                if let Some(sizes) = entries[&function].workgroup_size_overrides {
                    constants.workgroup_size(inst, [x, y, z], sizes)?;
                }
            }
            (Op::Name, &[function, ref name @ ..]) => {
                let index = decode_string(name).strip_prefix(GETTER).and_then(|index| index.parse::<usize>().ok());
                getters.extend(index.map(|index| (function, index)));
            }
            (Op::Constant, &[ty, id, value]) if ty == u32_type => {
                if let Some(&(it, len)) = lengths.iter().find(|&&(_, len)| value == len || value == len - 1) {
                    let operands =
                        [constants.overrides[it.index()].clone()?, constants.patch.u32_constant(len - value)];
                    let operands = [&[ty, id, Op::ISub.0.into()][..], &operands].concat();
                    constants.patch.replace(inst).push(Op::SpecConstantOp, &operands);
                }
            }
            (Op::FunctionCall, &[ty, id, function]) => {
                if let Some(&Ok(constant)) = getters.get(&function).map(|&index| &constants.overrides[index]) {
                    constants.patch.replace(inst).push(Op::CopyObject, &[ty, id, constant]);
                }
            }
            _ => {}
        }
    }
    Ok(())
}

impl Constants<'_, '_> {
    fn declare_override(&mut self, it: &Override, spec_id: u32) -> Result<()> {
        let (module, name) = (&self.source.module, it.name.as_deref().unwrap_or_default());
        let scalar = scalar_of(module, it);
        let id = match (it.init, it.init.map_or(Literal::zero(scalar), |init| literal_of(module, init))) {
            (Some(_), None) if it.id.is_some() => {
                return Err(lacks(format!(
                    "an override that has an id and a default that depends on another (`{name}`)"
                )));
            }
            (_, Some(default)) if is_named(it) => {
                let (id, (op, operands)) = (self.patch.fresh(), self.constant(default));
                let op = match op {
                    Op::ConstantTrue => Op::SpecConstantTrue,
                    Op::ConstantFalse => Op::SpecConstantFalse,
                    _ => Op::SpecConstant,
                };
                self.patch.prelude.push(op, &[&operands[..1], &[id], &operands[1..]].concat());
                self.patch.decorations.push(Op::Decorate, &[id, Decoration::SpecId, spec_id]);
                self.patch.names.push(Op::Name, &[&[id], &encode_string(name)[..]].concat());
                Ok(id)
            }
            (init, _) => init.ok_or_else(|| lacks("an override with no value")).and_then(|init| self.expression(init)),
        };
        self.overrides.push(id);
        Ok(())
    }

    fn workgroup_size(&mut self, mode: Instruction, fixed: [u32; 3], sizes: [Option<Expr>; 3]) -> Result<()> {
        let (ty, zero) = (self.patch.u32_type(), self.patch.u32_constant(0));
        let mut ids = Vec::new();
        for (fixed, size) in fixed.into_iter().zip(sizes) {
            ids.push(match size.map(|size| (self.scalar(size), self.expression(size))) {
                Some((Scalar::U32, size)) => size?,
                Some((_, size)) => self.operation(Op::IAdd, ty, &[size?, zero]),
                None => self.patch.u32_constant(fixed),
            });
        }
        // The built-in works on every device, but it sets the size of every entry point.
        if self.source.module.entry_points.iter().filter(|entry| entry.workgroup_size != [0; 3]).count() == 1 {
            let vector = self.patch.declare(Op::TypeVector, &[ty, 3]);
            let size = self.patch.declare(Op::SpecConstantComposite, &[&[vector], &ids[..]].concat());
            self.patch.decorations.push(Op::Decorate, &[size, Decoration::BuiltIn, BuiltIn::WorkgroupSize]);
        } else {
            let operands = [&[mode.operands[0], ExecutionMode::LocalSizeId], &ids[..]].concat();
            self.patch.replace(mode).push(Op::ExecutionModeId, &operands);
        }
        Ok(())
    }

    fn scalar(&self, expression: Expr) -> Scalar {
        self.source.info[expression].inner_with(&self.source.module.types).scalar().unwrap_or(Scalar::U32)
    }

    fn scalar_type(&mut self, scalar: Scalar) -> u32 {
        let bits = u32::from(scalar.width) * 8;
        match scalar.kind {
            ScalarKind::Bool => self.patch.declare(Op::TypeBool, &[]),
            ScalarKind::Float => self.patch.declare(Op::TypeFloat, &[bits]),
            kind => self.patch.declare(Op::TypeInt, &[bits, (kind == ScalarKind::Sint).into()]),
        }
    }

    /// The opcode of a constant, and its operands but for its id.
    fn constant(&mut self, literal: Literal) -> (Op, Vec<u32>) {
        let (ty, bits) = (self.scalar_type(literal.scalar()), bits_of(literal));
        match literal {
            Literal::Bool(value) => (if value { Op::ConstantTrue } else { Op::ConstantFalse }, vec![ty]),
            Literal::I16(value) => (Op::Constant, vec![ty, value as u32]),
            _ if literal.width() == 8 => (Op::Constant, vec![ty, bits as u32, (bits >> 32) as u32]),
            _ => (Op::Constant, vec![ty, bits as u32]),
        }
    }

    fn operation(&mut self, op: Op, ty: u32, operands: &[u32]) -> u32 {
        self.patch.declare(Op::SpecConstantOp, &[&[ty, op.0.into()], operands].concat())
    }

    /// A global expression as a specialisation constant. Those have no arithmetic on floats.
    fn expression(&mut self, root: Expr) -> Result<u32> {
        let module = &self.source.module;
        let mut ids: FxHashMap<Expr, u32> = FxHashMap::default();
        for at in operands::tree(&module.global_expressions, root) {
            let expression = &module.global_expressions[at];
            let (mut inputs, mut input) = (Vec::new(), Scalar::BOOL);
            operands::of_expression(expression, |&operand| {
                input = if inputs.is_empty() { self.scalar(operand) } else { input };
                inputs.push(ids[&operand]);
            });
            let id = match (expression, literal_of(module, at)) {
                (_, Some(literal)) => {
                    let (op, operands) = self.constant(literal);
                    Some(self.patch.declare(op, &operands))
                }
                (Expression::Override(it), _) => Some(self.overrides[it.index()].clone()?),
                _ if input.kind == ScalarKind::Float => None,
                _ => self.integer_operation(expression, self.scalar(at), input, &inputs),
            };
            let complaint = "a workgroup size or array length that is not plain integer arithmetic on overrides";
            ids.insert(at, id.ok_or_else(|| lacks(complaint))?);
        }
        Ok(ids[&root])
    }

    fn integer_operation(&mut self, it: &Expression, result: Scalar, input: Scalar, inputs: &[u32]) -> Option<u32> {
        if result.kind == ScalarKind::Float {
            return None;
        }
        let ty = self.scalar_type(result);
        let (op, operands) = match (it, inputs) {
            (&Expression::Binary { op, .. }, _) => (binary_op(op, input.kind)?, inputs.to_vec()),
            (Expression::Unary { op: UnaryOperator::Negate, .. }, _) => (Op::SNegate, inputs.to_vec()),
            (Expression::Unary { op: UnaryOperator::LogicalNot, .. }, _) => (Op::LogicalNot, inputs.to_vec()),
            (Expression::Unary { op: UnaryOperator::BitwiseNot, .. }, _) => (Op::Not, inputs.to_vec()),
            (Expression::Select { .. }, &[no, yes, condition]) => (Op::Select, vec![condition, yes, no]),
            (Expression::As { .. }, &[only]) if result.kind != ScalarKind::Bool && input.width == result.width => {
                (Op::IAdd, vec![only, self.patch.declare(Op::ConstantNull, &[ty])])
            }
            (&Expression::Math { fun: fun @ (MathFunction::Min | MathFunction::Max), .. }, &[a, b]) => {
                let test = binary_op(if fun == MathFunction::Min { B::Less } else { B::Greater }, input.kind)?;
                let bool_type = self.scalar_type(Scalar::BOOL);
                (Op::Select, vec![self.operation(test, bool_type, inputs), a, b])
            }
            _ => return None,
        };
        Some(self.operation(op, ty, &operands))
    }
}
