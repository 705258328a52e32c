//! The guards of the rules for floats. Each allows what Vulkan lets a driver assume, unless the instruction, its
//! uses or the modes for its width ask for more. `algebra.rules` says what each means, and the proofs show that a
//! rule needs no other.

use planish_ir::{FloatModes, Inst, Marks, Op, Shape, Value};

use super::emitter::Emitter;

impl Emitter<'_> {
    /// Whether a rule may replace this float operation, or look through it. Only IEEE floats have a width.
    #[inline(always)]
    pub fn may_rewrite(&self, inst: &Inst) -> bool {
        !self.globals.notes.marks(inst.decorations).contains(Marks::PRECISE) && self.width(inst.ty) != 0
    }

    /// If so, the current instruction must stay as it is written, because another module may not be able to fold it.
    pub fn feeds_invariant_output(&self) -> bool {
        self.float_uses.feeds_invariant_output(self.globals, self.source)
    }

    /// Whether `x` may be taken to be neither NaN nor infinite: not where a test would see what comes of it.
    pub fn may_assume_finite(&self, x: Value) -> bool {
        !self.modes(x).contains(FloatModes::KEEPS_SPECIAL_VALUES)
            && !self.float_uses.feeds_test(self.globals, self.source)
    }

    /// Whether a zero that the instruction computes from `x` may have either sign.
    pub fn may_ignore_zero_sign(&self, x: Value) -> bool {
        !self.modes(x).contains(FloatModes::KEEPS_SPECIAL_VALUES)
    }

    /// Whether `x` need not be flushed to zero if it is denormal.
    pub fn may_keep_denormal(&self, x: Value) -> bool {
        !self.modes(x).contains(FloatModes::FLUSHES_DENORMALS)
    }

    /// The constant that an instruction gives on constant operands, if it may be folded. The first try needs no slice.
    pub fn evaluate(&mut self, inst: Inst, operands: &[Value]) -> Option<Value> {
        match self.globals.evaluate(inst, operands) {
            None if self.globals.features.has_invariant && !self.feeds_invariant_output() => {
                self.globals.evaluate_with(inst, operands, false)
            }
            constant => constant,
        }
    }

    fn modes(&self, x: Value) -> FloatModes {
        self.globals.features.float_modes(self.width(self.ty(x)))
    }

    /// The scalar that is every component of a constructed vector.
    #[inline(always)]
    pub fn splatted(&self, vector: Value) -> Option<Value> {
        let (Op::CompositeConstruct, [first, rest @ ..]) = self.view().relaxed_definition(vector) else { return None };
        let is_scalar = matches!(self.view().shape(*first), Shape::Float { .. });
        (is_scalar && rest.iter().all(|other| other == first)).then_some(*first)
    }
}
