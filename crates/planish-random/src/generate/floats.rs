//! Floats that are not whole numbers, where an execution mode or a test makes their results certain.

use planish_spec::{Capability, ExecutionMode, Op};

use super::module::Value;
use super::types::{BOOL, FLOAT, UINT};
use super::{Generator, templates};
use crate::Features;

impl Generator {
    /// The execution modes for floats, each with its width.
    pub fn float_modes(&mut self) -> Vec<Vec<u32>> {
        let (rounding_capability, rounding) = self.pick(&[
            (Capability::RoundingModeRTE, ExecutionMode::RoundingModeRTE),
            (Capability::RoundingModeRTZ, ExecutionMode::RoundingModeRTZ),
        ]);
        let modes = [
            (Features::STRICT_FLOATS, Capability::SignedZeroInfNanPreserve, ExecutionMode::SignedZeroInfNanPreserve),
            (Features::FLOAT_CONTROLS, Capability::DenormPreserve, ExecutionMode::DenormPreserve),
            (Features::FLOAT_CONTROLS, rounding_capability, rounding),
        ];
        let features = self.style.features;
        let declare = |(_, capability, mode)| {
            self.module.require(capability);
            vec![mode, 32]
        };
        modes.into_iter().filter(|&(feature, ..)| features.contains(feature)).map(declare).collect()
    }

    pub fn observe_controlled_float(&mut self) -> Option<()> {
        let bits = self.expand(&templates::CONTROLLED_BITS, UINT, 0);
        self.observe(bits);
        Some(())
    }

    /// Tests what may be a NaN or an infinity. Planish keeps the answer even where no mode asks it to.
    pub fn test_for_nan(&mut self) -> Option<()> {
        let value = self.expand(&templates::NOT_FINITE, FLOAT, 0);
        let id = self.by_way_of_a_variable(value).id;
        let answer = match self.pick(&[Op::IsNan, Op::IsInf, Op::FUnordNotEqual]) {
            Op::FUnordNotEqual => self.compute(Op::FUnordNotEqual, BOOL, &[id, id]),
            op => self.compute(op, BOOL, &[id]),
        };
        self.observe(answer);
        Some(())
    }

    /// The value, or on some paths zero, from a variable that no other code can see.
    pub fn by_way_of_a_variable(&mut self, value: Value) -> Value {
        let name = self.declare_unset(value.ty);
        self.set(name, value);
        if self.chance(50) && !self.context.is_straight {
            let (condition, zero) = (self.condition(), self.module.constant(value.ty, 0));
            self.if_then(condition, |this| this.set(name, zero));
        }
        self.get(name)
    }
}
