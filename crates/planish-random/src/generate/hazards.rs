//! Code that is right only where it stands, and that chance alone would seldom write.

use planish_spec::Op;

use super::Generator;
use super::module::Value;
use super::places::Index;
use super::types::{BOOL, UINT};
use crate::Features;

impl Generator {
    /// A division or an indexed load that is defined only because of a test before it, which guards it with an
    /// `if` or by leaving. Its operands are often older than the enclosing loop.
    pub fn guarded_operation(&mut self) -> Option<()> {
        if !self.has(Features::RARE_INSTRUCTIONS) || self.context.is_straight {
            return None;
        }
        let operands = [(); 2].map(|()| self.old_word());
        let array = self.pick_name(|name| name.ty.is_array() && name.ty.member(0).is_scalar() && name.is_in_memory());
        let array = match array.filter(|_| self.chance(70)) {
            Some(name) => Some(self.place_of(name)),
            None => Some(self.readable_resource()).filter(|place| place.ty.is_array() && self.chance(40)),
        };
        let (test, bound) = array.as_ref().map_or((Op::INotEqual, 0), |array| (Op::ULessThan, array.ty.count()));
        let compared = [operands[0].id, self.module.uint(bound)];
        let is_safe = self.compute(test, BOOL, &compared);
        let operate = |this: &mut Generator| {
            let value = match array {
                Some(array) => this.load(&array.member(Index::Dynamic(operands[0].id))),
                None => {
                    let op = this.pick(&[Op::UDiv, Op::UMod]);
                    this.compute(op, UINT, &[operands[1].id, operands[0].id])
                }
            };
            this.observe(value);
        };
        let exit = self.context.exits.loop_merge.filter(|_| !self.context.is_uniform);
        match exit.filter(|_| self.chance(60)) {
            Some(exit) => {
                let next = self.plan_block();
                self.branch(is_safe, next, exit);
                self.enter(next);
                operate(self);
            }
            None => self.if_then(is_safe, operate),
        }
        Some(())
    }

    /// A loop with such an operation in it, whose operands it does not change.
    pub fn guarded_operation_in_a_loop(&mut self) -> Option<()> {
        let word = self.input(UINT);
        self.remember(word);
        self.loop_around(|this| {
            this.guarded_operation();
        })
    }

    /// A word that has been computed already, if there is one.
    fn old_word(&mut self) -> Value {
        match self.pick_name(|name| name.ty == UINT && name.is_value()).filter(|_| self.chance(85)) {
            Some(name) => self.get(name),
            None => self.expression(UINT, 0),
        }
    }

    /// Between a flag's construct and its test, a load that depends on the flag. An arm overwrites what it read.
    pub fn load_before_test(&mut self, flag: Value) -> Option<()> {
        if self.function.is_pure {
            return None;
        }
        let array = self.writable_resource();
        if !array.ty.is_array() {
            return None;
        }
        let word = self.convert(flag, UINT);
        let index = self.with_constant(Op::BitwiseAnd, word, 1);
        let before = self.load(&array.clone().member(Index::Dynamic(index.id)));
        let zero = self.module.constant(flag.ty, 0);
        let condition = if flag.ty == BOOL { flag } else { self.compute(Op::INotEqual, BOOL, &[flag.id, zero.id]) };
        self.if_then(condition, |this| {
            this.assign(&array.member(Index::Constant(1)));
            this.observe(before);
        });
        Some(())
    }

    /// Shows which invocations are active, by an operation whose operands alone would let it move.
    pub fn observe_active_invocations(&mut self) -> Option<()> {
        if !self.context.is_tangled {
            return None;
        }
        let vote = self.module.constant(BOOL, 1);
        let ballot = self.ballot(vote);
        self.observe(ballot);
        Some(())
    }
}
