//! The guards of the rules for floats. Each allows what Vulkan lets a driver assume, unless the instruction or the
//! module asks for more. `algebra.rules` says what each means, and the proofs show that a rule needs no other.

use planish_ir::{Inst, Marks, Op, Shape, Value};

use super::emitter::Emitter;

impl Emitter<'_> {
    /// Whether a rule may replace this float operation, or look through it. Only IEEE floats have a width.
    #[inline(always)]
    pub fn may_rewrite(&self, inst: &Inst) -> bool {
        !self.globals.features.strict_floats
            && !self.globals.notes.marks(inst.decorations).contains(Marks::PRECISE)
            && self.width(inst.ty) != 0
    }

    /// Whether `x` may be taken to be neither NaN nor infinite: not where the program would notice.
    pub fn may_assume_finite(&self, _x: Value) -> bool {
        !self.globals.features.strict_floats && !self.tests_floats
    }

    /// Whether a zero that the instruction computes from `x` may have either sign.
    pub fn may_ignore_zero_sign(&self, _x: Value) -> bool {
        !self.globals.features.strict_floats
    }

    /// Whether `x` need not be flushed to zero if it is denormal.
    pub fn may_keep_denormal(&self, _x: Value) -> bool {
        !self.globals.features.strict_floats
    }

    /// The scalar that is every component of a constructed vector.
    #[inline(always)]
    pub fn splatted(&self, vector: Value) -> Option<Value> {
        let (Op::CompositeConstruct, [first, rest @ ..]) = self.view().relaxed_definition(vector) else { return None };
        let is_scalar = matches!(self.view().shape(*first), Shape::Float { .. });
        (is_scalar && rest.iter().all(|other| other == first)).then_some(*first)
    }
}
