//! Casts integers to the signedness that their instruction implies.
//!
//! SPIR-V takes the sign from the opcode, and passes make use of that. naga takes it from the operand's type, so it
//! would reject an arithmetic shift of an unsigned value, or treat it as a logical shift.

use planish_ir::{Decorations, Op, Shape, Type, Value, View};

use super::Writer;
use crate::write::emitter::{Id, Ids};

/// What an instruction needs of its types.
#[derive(Clone, Copy)]
pub struct Rule {
    /// `None` if its operands need only agree with its result.
    signed: Option<bool>,
    /// How many operands the rule is for.
    operands: usize,
    /// Whether the result has their type too.
    has_same_result: bool,
}

impl Rule {
    #[inline(always)]
    pub fn of(op: Op) -> Option<Rule> {
        let (signed, operands, has_same_result) = match op {
            Op::ShiftLeftLogical => (None, 1, true),
            Op::ShiftRightLogical | Op::BitFieldUExtract => (Some(false), 1, true),
            Op::ShiftRightArithmetic | Op::BitFieldSExtract | Op::SAbs | Op::SSign => (Some(true), 1, true),
            Op::UMin | Op::UMax | Op::UClamp => (Some(false), 3, true),
            Op::SMin | Op::SMax | Op::SClamp => (Some(true), 3, true),
            Op::ConvertUToF | Op::UConvert => (Some(false), 1, false),
            Op::ConvertSToF | Op::SConvert => (Some(true), 1, false),
            _ => return None,
        };
        Some(Rule { signed, operands, has_same_result })
    }
}

impl Writer<'_> {
    /// Writes the instruction if it needs any cast, and returns whether it did.
    pub(super) fn with_signs(&mut self, at: Value, rule: Rule) -> bool {
        let view = View::new(&self.emitter.globals, self.body);
        let inst = self.body[at];
        let values = self.body.values(at);
        let sign_of = |value: Value| match view.globals.scalar_shape(view.ty(value)) {
            Shape::Int { signed, .. } => Some(signed),
            _ => None,
        };
        let Some(signed) = rule.signed.or(sign_of(at)) else { return false };
        let is_wrong = |value: Value| sign_of(value) == Some(!signed);
        let casts_result = rule.has_same_result && is_wrong(at);
        let fits = !casts_result && !values.iter().take(rule.operands).copied().any(is_wrong);
        if fits {
            return false;
        }
        // A type that may only be stored has no casts, and what relaxed precision means depends on the result's sign.
        let can_cast = values.iter().all(|&operand| view.globals.is_first_class(view.ty(operand)));
        if !can_cast || (casts_result && inst.decorations != Decorations::NONE) {
            return false;
        }
        let mut ids = Ids::new();
        for (position, &operand) in values.iter().enumerate() {
            ids.push(if position < rule.operands { self.signed_as(operand, signed) } else { self.id(operand) });
        }
        if casts_result {
            let ty = self.with_sign(inst.ty, signed);
            let result = self.anonymous(inst.op, ty, &ids);
            self.define(at, Op::Bitcast, &[result], &[]);
        } else {
            self.define(at, inst.op, &ids, &[]);
        }
        true
    }

    fn signed_as(&mut self, value: Value, signed: bool) -> Id {
        let own = View::new(&self.emitter.globals, self.body).ty(value);
        let (wanted, id) = (self.with_sign(own, signed), self.id(value));
        if wanted == own {
            return id;
        }
        let key = (self.block.label, value);
        let cast = self.remade.get(&key).copied().unwrap_or_else(|| self.anonymous(Op::Bitcast, wanted, &[id]));
        self.remade.insert(key, cast);
        cast
    }

    fn with_sign(&mut self, ty: Type, signed: bool) -> Type {
        let globals = &mut self.emitter.globals;
        let Shape::Int { width, .. } = globals.scalar_shape(ty) else { return ty };
        let scalar = globals.int_type(width.into(), signed);
        if let Shape::Vector { len, .. } = globals.shape(ty) { globals.vector_type(scalar, len) } else { scalar }
    }

    fn anonymous(&mut self, op: Op, ty: Type, ids: &[Id]) -> Id {
        let head = [self.emitter.id(ty.0), self.emitter.fresh()];
        self.emitter.emit(self.section, op, head, ids, &[]);
        head[1]
    }
}
