//! A second counter that ends a loop when it runs out, as compilers of WGSL add to every loop.
//!
//! Theirs never does run out. Ours often starts within a trip or two of doing so.

use planish_spec::Op;

use super::Generator;
use super::flow::Target;
use super::module::Value;
use super::names::{Access, Home};
use super::types::{BOOL, UINT, UVEC2};

#[derive(Clone, Copy)]
pub struct Fuel {
    name: usize,
    /// Where it runs out.
    end: Value,
}

impl Generator {
    /// A scalar, or a pair whose second component is the low half.
    pub fn declare_fuel(&mut self, trips: u32) -> Fuel {
        let nearly_enough = u64::from((trips + self.below(5)).saturating_sub(2));
        let amount = self.pick(&[Some(nearly_enough), Some(nearly_enough), Some(nearly_enough * 3), None, None]);
        let ty = if self.chance(50) { UVEC2 } else { self.integer_type() };
        // The second is reached by way of a borrow.
        let end = self.pick(&[0, 0, 0x5_FFFF_FFFE]);
        let [start, end] = [amount.map_or(u64::MAX, |amount| end + amount), end].map(|number| match ty {
            UVEC2 => {
                let halves = [number >> 32, number].map(|half| self.module.uint(half as u32));
                self.module.global(Op::ConstantComposite, ty, &halves)
            }
            _ => self.module.constant(ty, number),
        });
        let name = match self.chance(90) {
            true => self.name(ty, Home::Register(Some(start.id)), Access::Managed),
            false => self.declare(start, Access::Managed),
        };
        Fuel { name, end }
    }

    /// Leaves for `exit` if the fuel has run out, and otherwise takes one from it.
    pub fn burn_fuel(&mut self, Fuel { name, end }: Fuel, exit: Target) {
        let left = self.get(name);
        let mut is_empty = self.compute(Op::IEqual, left.ty.of(BOOL.scalar()), &[left.id, end.id]);
        if left.ty == UVEC2 {
            is_empty = self.compute(Op::All, BOOL, &[is_empty.id]);
        }
        let next = self.plan_block();
        self.branch(is_empty, exit, next);
        self.enter(next);
        let mut amount = self.module.constant(left.ty.member(0), 1);
        if left.ty == UVEC2 {
            let operands = [self.extract(left, &[1]).id, self.module.uint(0)];
            let wraps = self.compute(Op::IEqual, BOOL, &operands);
            let borrow = self.convert(wraps, UINT);
            amount = self.compute(Op::CompositeConstruct, UVEC2, &[borrow.id, amount.id]);
        }
        let less = self.compute(Op::ISub, left.ty, &[left.id, amount.id]);
        self.set(name, less);
    }
}
