//! The 64-bit counters with which naga stops every loop. A third of them start close to where they expire.

use planish_spec::Op;

use super::Generator;
use super::flow::Target;
use super::module::Value;
use super::names::{Access, Home};
use super::types::{BOOL, Scalar, Type, UINT, UVEC2};

const BVEC2: Type = Type::Lanes(Scalar::Bool, 2);
/// Where counters expire. The second is reached by way of a carry.
const ENDS: [u64; 2] = [0, 0x5_ffff_fffe];

#[derive(Clone, Copy)]
pub struct Guard {
    counter: usize,
    end: u64,
}

impl Generator {
    /// A guard for a loop that is about to start.
    pub fn guard(&mut self, is_uniform: bool) -> Guard {
        let end = self.pick(&ENDS);
        // An enclosing loop's counter lasts from one run of this loop to the next, and an earlier one's is part used.
        let enclosing = self.pick_name(|name| name.ty == UVEC2 && name.access == Access::Managed);
        let counter = enclosing.filter(|_| is_uniform).unwrap_or_else(|| {
            let start = if self.chance(33) { end + u64::from(self.below(14)) } else { u64::MAX };
            let start = self.halves(start);
            match self.chance(90) {
                true => self.name(UVEC2, Home::Register(Some(start.id)), Access::Managed),
                false => self.declare(start, Access::Managed),
            }
        });
        Guard { counter, end }
    }

    /// Leaves for `merge` if the counter has expired, and otherwise counts down.
    pub fn check_guard(&mut self, Guard { counter, end }: Guard, merge: Target) {
        let (left, end) = (self.get(counter), self.halves(end));
        let equal = self.compute(Op::IEqual, BVEC2, &[left.id, end.id]);
        let (has_expired, rest) = (self.compute(Op::All, BOOL, &[equal.id]), self.plan_block());
        self.branch(has_expired, merge, rest);
        self.enter(rest);

        let (low, [zero, one]) = (self.extract(left, &[1]), [0, 1].map(|number| self.module.uint(number)));
        let wraps = self.compute(Op::IEqual, BOOL, &[low.id, zero]);
        let borrow = self.compute(Op::Select, UINT, &[wraps.id, one, zero]);
        let step = self.compute(Op::CompositeConstruct, UVEC2, &[borrow.id, one]);
        let left = self.compute(Op::ISub, UVEC2, &[left.id, step.id]);
        self.set(counter, left);
    }

    /// Keeps later loops from sharing a counter that may differ between invocations.
    pub fn retire_guard(&mut self, guard: Guard) {
        self.function.names[guard.counter].access = Access::Constant;
    }

    /// The constant with the high half of `number` first.
    fn halves(&mut self, number: u64) -> Value {
        let halves = [number >> 32, number].map(|half| self.module.uint(half as u32));
        self.module.global(Op::ConstantComposite, UVEC2, &halves)
    }
}
