//! The guards of the rules for integers, booleans and conversions. `algebra.rules` says what each means.

use planish_ir::{Marks, Op, Shape, Value};

use super::emitter::Emitter;
use crate::analysis::poison::may_be_poison;
use crate::analysis::range::Range;

impl Emitter<'_> {
    /// A range that holds for every component of an integer.
    #[inline]
    fn lanes(&self, value: Value) -> Range {
        match self.range(value) {
            range if range != Range::ANYTHING => range,
            _ => self.globals.as_splat(value).map_or_else(|| Range::full(self.width(self.ty(value))), Range::exactly),
        }
    }

    #[inline(always)]
    fn always(&self, comparison: Op, a: Value, b: Value) -> bool {
        Range::compare(comparison, self.lanes(a), self.lanes(b), self.width(self.ty(a))) == Some(true)
    }

    pub fn at_most(&self, a: Value, b: Value) -> bool {
        self.always(Op::ULessThanEqual, a, b)
    }

    pub fn signed_at_most(&self, a: Value, b: Value) -> bool {
        self.always(Op::SLessThanEqual, a, b)
    }

    pub fn below(&self, a: Value, b: Value) -> bool {
        self.always(Op::ULessThan, a, b)
    }

    pub fn tested_at_most(&self, a: Value, b: Value) -> bool {
        self.facts.gap(a, b).is_some()
    }

    pub fn tested_below(&self, a: Value, b: Value) -> bool {
        self.facts.gap(a, b) == Some(1)
    }

    pub fn is_non_negative(&self, x: Value) -> bool {
        self.lanes(x).is_non_negative(self.width(self.ty(x)))
    }

    pub fn fits_in(&self, x: Value, narrow: Value) -> bool {
        self.lanes(x).fits_in(self.width(self.ty(narrow)))
    }

    pub fn covers(&self, a: Value, b: Value) -> bool {
        self.lanes(a).covers(self.lanes(b))
    }

    pub fn are_disjoint(&self, a: Value, b: Value) -> bool {
        self.lanes(a).is_disjoint(self.lanes(b))
    }

    pub fn is_undef(&self, x: Value) -> bool {
        self.globals.is_undef(x)
    }

    pub fn is_never_poison(&self, x: Value) -> bool {
        !may_be_poison(self.view(), x)
    }

    pub fn is_full_precision(&self, x: Value) -> bool {
        !self.view().marks(x).contains(Marks::RELAXED)
    }

    /// Whether `x` is made of integers or floats, and is no pointer.
    pub fn is_number(&self, x: Value) -> bool {
        self.width(self.ty(x)) > 1
    }

    /// Whether both `x` and the instruction are scalars.
    pub fn is_scalar_conversion(&self, x: Value) -> bool {
        let is_scalar = |ty| matches!(self.globals.shape(ty), Shape::Int { .. } | Shape::Float { .. });
        is_scalar(self.ty(x)) && is_scalar(self.inst.ty)
    }
}
