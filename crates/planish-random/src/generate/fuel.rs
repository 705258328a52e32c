//! A second counter that ends a loop when it runs out, as compilers of WGSL add to every loop.
//!
//! Theirs never does run out. Ours often starts within a trip or two of doing so.

use planish_spec::Op;

use super::Generator;
use super::flow::Target;
use super::module::Value;
use super::names::{Access, Home};
use super::types::{BOOL, UINT, UVEC2};

impl Generator {
    /// A scalar, or a pair whose second component is the low half.
    pub fn declare_fuel(&mut self, trips: u32) -> usize {
        let nearly_enough = (trips + self.below(5)).saturating_sub(2);
        let low = self.pick(&[nearly_enough, nearly_enough, nearly_enough * 3, u32::MAX, u32::MAX]);
        let start = if self.chance(40) {
            let halves = [self.pick(&[0, 0, 1, u32::MAX]), low].map(|half| self.module.uint(half));
            self.module.global(Op::ConstantComposite, UVEC2, &halves)
        } else {
            let ty = self.integer_type();
            self.module.constant(ty, low.into())
        };
        match self.chance(80) {
            true => self.name(start.ty, Home::Register(Some(start.id)), Access::Managed),
            false => self.declare(start, Access::Managed),
        }
    }

    /// Leaves for `exit` if the fuel is zero, and otherwise takes one from it.
    pub fn burn_fuel(&mut self, fuel: usize, exit: Target) {
        let left = self.get(fuel);
        let mut is_empty = self.is_zero(left);
        if left.ty == UVEC2 {
            is_empty = self.compute(Op::All, BOOL, &[is_empty.id]);
        }
        let next = self.plan_block();
        self.branch(is_empty, exit, next);
        self.enter(next);
        let mut amount = self.module.constant(left.ty.member(0), 1);
        if left.ty == UVEC2 {
            let low = self.extract(left, &[1]);
            let wraps = self.is_zero(low);
            let borrow = self.convert(wraps, UINT);
            amount = self.compute(Op::CompositeConstruct, UVEC2, &[borrow.id, amount.id]);
        }
        let less = self.compute(Op::ISub, left.ty, &[left.id, amount.id]);
        self.set(fuel, less);
    }

    fn is_zero(&mut self, value: Value) -> Value {
        let (ty, zero) = (value.ty.of(BOOL.scalar()), self.module.constant(value.ty, 0));
        self.compute(Op::IEqual, ty, &[value.id, zero.id])
    }
}
