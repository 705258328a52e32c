//! Reads the instructions whose types do not match, which DXC leaves for legalisation to mend or to remove.
//!
//! Each gets the types that its operands and its opcode imply, with a cast on every side that expected another. The
//! code round it keeps the types that it declares, so the module is well typed.

use planish_ir::{Class, Inst, Op, Shape, Type, Value, Values};

use super::decode::Raw;
use super::instruction::Reader;
use super::{ReadError, Result};

impl Reader<'_, '_> {
    /// Reads again an instruction that has just failed with `error`, and left its code from `start` on.
    #[cold]
    pub fn cast_to_fit(&mut self, raw: &Raw, start: Value, error: ReadError) -> Result<()> {
        if raw.op == Op::Variable {
            return Err(error);
        }
        self.out.body.truncate(start);
        let inst = self.annotated(raw, raw.op)?;
        self.decoder.decode(raw)?;
        let mut values = Values::from_slice(&self.decoder.values);
        for position in 0..values.len() {
            if let Some(wanted) = self.operand_type(inst, &values, position) {
                values[position] = self.cast(raw, values[position], wanted)?;
            }
        }
        let ty = self.result_type(raw.op, &values).unwrap_or(inst.ty);
        let value = self.out.body.push(inst.with_type(ty), &values, &self.decoder.literals);
        let result = match self.check(raw, value) {
            // A pointer keeps its true type, and its users are mended in turn.
            Ok(()) if matches!(raw.op, Op::AccessChain | Op::InBoundsAccessChain) => value,
            Ok(()) => self.cast(raw, value, inst.ty)?,
            Err(_) if !self.only_computes(raw) => return Err(error),
            // All is well if its result is never used.
            Err(_) => {
                self.out.body.truncate(start);
                self.push_cast(raw, &[], inst.ty)?
            }
        };
        if raw.result != 0 && self.globals.shape(inst.ty) != Shape::Void {
            self.decoder.ids.bind(raw.result, result);
        }
        Ok(())
    }

    /// Whether the instruction that has just been decoded has no effect. The effect model cannot say, since it relies
    /// on the operands' types.
    fn only_computes(&self, raw: &Raw) -> bool {
        match raw.op {
            Op::Load => self.decoder.literals.is_empty(),
            Op::AccessChain | Op::InBoundsAccessChain => true,
            Op::Modf | Op::Frexp => false,
            op => Class::of(op).is_computation(),
        }
    }

    fn cast(&mut self, raw: &Raw, value: Value, wanted: Type) -> Result<Value> {
        let given = self.view().ty(value);
        let are_pointers = [given, wanted].iter().all(|&ty| self.globals.pointee(ty).is_some());
        if given == wanted {
            Ok(value)
        } else if are_pointers && raw.op == Op::FunctionCall {
            Ok(self.out.compute(Op::CopyLogical, wanted, &[value], &[]))
        } else {
            self.push_cast(raw, &[value], wanted)
        }
    }

    fn push_cast(&mut self, raw: &Raw, values: &[Value], ty: Type) -> Result<Value> {
        let cast = self.out.compute(Op::Cast, ty, values, &[raw.offset as u32]);
        self.check(raw, cast).map(|()| cast)
    }

    /// The type of the slot that an operand goes into.
    fn operand_type(&self, inst: Inst, values: &[Value], position: usize) -> Option<Type> {
        let globals = &*self.globals;
        match (inst.op, position) {
            (Op::Store, 1) => globals.pointee(self.view().ty(values[0])),
            (Op::CompositeConstruct, _) if globals.is_aggregate(inst.ty) => {
                globals.member_in_bounds(inst.ty, position as u32)
            }
            (Op::CompositeInsert, 0) => globals.part_type(inst.ty, &self.decoder.literals),
            (Op::CompositeInsert, 1) | (Op::Select, 1 | 2) => Some(inst.ty),
            (Op::FunctionCall, 1..) => self.parameter_types(values[0])?.get(position - 1).copied().map(Type),
            _ => None,
        }
    }

    /// The type that follows from the operands.
    fn result_type(&mut self, op: Op, values: &[Value]) -> Option<Type> {
        let first = self.view().ty(*values.first()?);
        match op {
            Op::Load => self.globals.pointee(first),
            Op::CopyObject => Some(first),
            Op::CompositeExtract => self.globals.part_type(first, &self.decoder.literals),
            Op::AccessChain | Op::InBoundsAccessChain => self.globals.chain_type(first, &values[1..]),
            _ => None,
        }
    }
}
