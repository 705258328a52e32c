//! Selections, switches and exits, in the arrangements that fusion, threading and sharing look for.

use planish_spec::{Op, SelectionControl};

use super::Generator;
use super::flow::{Context, Exits, Target};
use super::module::{Value, literal_words};
use super::names::Access;
use super::types::{BOOL, INT, Type, UINT};
use crate::Features;
use crate::choices::Script;

/// The shape of an `if`.
#[derive(Clone, Copy, Default)]
struct Arms {
    has_else: bool,
    /// All the invocations take the same one.
    are_uniform: bool,
    /// They may jump to the merge before their end.
    may_break: bool,
}

struct Case {
    target: Target,
    /// `None` is the default.
    labels: Vec<Option<u64>>,
    falls_through: bool,
}

impl Generator {
    /// An `if`, whose arms `arm` writes: 0 where the condition holds, and 1 where it does not.
    fn if_else(&mut self, condition: Value, arms: Arms, mut arm: impl FnMut(&mut Generator, usize)) {
        let (merge, then) = (self.plan_block(), self.plan_block());
        let otherwise = if arms.has_else { self.plan_block() } else { merge };
        let hints = [SelectionControl::None, SelectionControl::Flatten, SelectionControl::DontFlatten];
        let hint = hints[self.weighted(&[80, 15, 5])];
        self.instruction(Op::SelectionMerge, &[self.label(merge), hint]);
        self.branch(condition, then, otherwise);
        let mut context = self.context.nested(arms.are_uniform);
        context.exits.sibling = (arms.may_break && self.has(Features::RARE_EXITS)).then_some(merge);
        for (side, target) in [then, otherwise].into_iter().enumerate().filter(|&(_, target)| target != merge) {
            self.enter(target);
            self.within(context, |this| this.span(|this| arm(this, side)));
            self.jump(merge);
        }
        self.enter(merge);
    }

    pub fn if_then(&mut self, condition: Value, arm: impl FnOnce(&mut Generator)) {
        let mut arm = Some(arm);
        self.if_else(condition, Arms::default(), |this, _| {
            if let Some(arm) = arm.take() {
                arm(this);
            }
        });
    }

    /// An expression that evaluates only one of two values.
    pub fn conditional(&mut self, test: Value, ty: Type, mut arm: impl FnMut(&mut Generator, usize) -> Value) -> Value {
        let result = self.declare_unset(ty);
        self.if_else(test, Arms { has_else: true, ..Arms::default() }, |this, side| {
            let value = arm(this, side);
            this.set(result, value);
        });
        self.get(result)
    }

    pub fn selection(&mut self) -> Option<()> {
        let are_uniform = self.chance(50) && self.context.is_uniform;
        let condition = match are_uniform {
            true => {
                let word = self.uniform_word();
                let operands = [self.with_constant(Op::BitwiseAnd, word, 1).id, self.module.uint(0)];
                self.compute(Op::IEqual, BOOL, &operands)
            }
            false => self.condition(),
        };
        if self.chance(12) && !are_uniform {
            self.if_then(condition, |this| {
                this.selection();
            });
        } else {
            self.selection_on(condition, are_uniform);
        }
        Some(())
    }

    fn selection_on(&mut self, condition: Value, are_uniform: bool) {
        let arms = Arms { has_else: self.chance(60), are_uniform, may_break: self.chance(30) };
        let [shares_head, shares_tail] = [25, 35].map(|percent| self.chance(percent) && arms.has_else);
        let (mut head, mut tail) = (None, None);
        self.if_else(condition, arms, |this, _| {
            if shares_head {
                this.common_code(&mut head, Generator::simple_statement);
            }
            if !(shares_head || shares_tail) || this.chance(40) {
                this.block();
            }
            if shares_tail && this.is_live() {
                this.common_code(&mut tail, |this| {
                    if let Some(place) = this.destination(60) {
                        this.assign(&place);
                    }
                });
            } else {
                this.leave(20);
            }
        });
    }

    /// Writes new code the first time, and the same or nearly so after that.
    fn common_code(&mut self, script: &mut Option<Script>, make: fn(&mut Generator)) {
        match script {
            Some(script) => self.echo(script, 65, make),
            None => *script = Some(self.noting(make).1),
        }
    }

    /// What stands between two constructs that might be fused: often nothing. Gives `None` in dead code.
    fn gap(&mut self) -> Option<()> {
        if self.is_live() && self.chance(35) {
            self.simple_statement();
        }
        self.is_live().then_some(())
    }

    pub fn selections_on_one_condition(&mut self) -> Option<()> {
        let mut condition = self.condition();
        self.span(|this| this.selection_on(condition, false));
        self.list(
            |_, count| if count == 0 { 100 } else { 15 },
            |this| {
                if this.gap().is_some() {
                    if this.chance(35) {
                        condition = this.compute(Op::LogicalNot, BOOL, &[condition.id]);
                    }
                    this.selection_on(condition, false);
                }
            },
        );
        Some(())
    }

    /// What early returns, `Option` and `Result` compile to.
    pub fn flag_set_then_tested(&mut self) -> Option<()> {
        let ty = self.pick(&[BOOL, BOOL, UINT, INT]);
        let initial = self.flag_value(ty);
        let flag = self.declare(initial, Access::Managed);
        let construct = self.pick(&[Self::selection, Self::a_loop, Self::switches, Self::breakable_block]);
        self.within(Context { flag: Some(flag), ..self.context }, |this| this.span(construct));
        if self.gap().is_some() {
            let value = self.get(flag);
            if !self.chance(15) || self.span(|this| this.load_before_test(value)).is_none() {
                self.branch_on(value);
            }
        }
        Some(())
    }

    /// A selection or a switch on a boolean or a small integer.
    pub fn branch_on(&mut self, value: Value) {
        if value.ty == BOOL {
            self.selection_on(value, false);
        } else if self.chance(40) {
            self.switch_on(value);
        } else {
            let (op, other) = (self.pick(&[Op::IEqual, Op::INotEqual]), self.flag_value(value.ty));
            let condition = self.compute(op, BOOL, &[value.id, other.id]);
            self.selection_on(condition, false);
        }
    }

    pub fn flag_value(&mut self, ty: Type) -> Value {
        let bits = self.below(if ty == BOOL { 2 } else { 3 });
        if self.chance(10) { self.expression(ty, 0) } else { self.module.constant(ty, bits.into()) }
    }

    fn set_flag(&mut self) {
        if let Some(flag) = self.context.flag
            && self.chance(80)
        {
            let value = self.flag_value(self.function.names[flag].ty);
            self.set(flag, value);
        }
    }

    /// A variable with no initial value, which is read only where it has been written.
    pub fn late_initialisation(&mut self) -> Option<()> {
        let (ty, condition) = (self.any_type(), self.condition());
        let name = self.declare_unset(ty);
        self.if_then(condition, |this| {
            let value = this.value(ty);
            this.set(name, value);
        });
        self.simple_statement();
        self.if_then(condition, |this| this.observe_name(name));
        Some(())
    }

    fn exit_targets(&self) -> Vec<Target> {
        let Exits { loop_merge, loop_continue, switch_merge, sibling, .. } = self.context.exits;
        [loop_merge, loop_continue, switch_merge, sibling].into_iter().flatten().collect()
    }

    /// Ends an arm, in `percent` of cases by jumping further than its merge.
    fn leave(&mut self, percent: u32) {
        if !self.is_live() {
            return;
        }
        self.span(|this| {
            this.set_flag();
            if !this.chance(percent) || this.context.is_continuing {
                return;
            }
            let targets = this.exit_targets();
            let percent_return = if this.function.is_entry_point { 15 } else { 40 };
            if (this.chance(percent_return) || targets.is_empty()) && this.context.exits.may_return {
                this.return_now();
            } else if let Some(target) = this.pick_recent(&targets) {
                this.jump(target);
            }
        });
    }

    /// `if (c) break;` and its kin, with or without a selection round the jump.
    pub fn conditional_exit(&mut self) -> Option<()> {
        let targets = self.exit_targets();
        if self.context.is_uniform || (!self.context.exits.may_return && targets.is_empty()) {
            return None;
        }
        let condition = self.condition();
        let is_bare = self.chance(35) && self.has(Features::RARE_EXITS);
        match self.pick_recent(&targets).filter(|&target| is_bare || Some(target) == self.context.exits.sibling) {
            Some(target) => {
                self.set_flag();
                let next = self.plan_block();
                let [yes, no] = if self.chance(50) { [next, target] } else { [target, next] };
                self.branch(condition, yes, no);
                self.enter(next);
            }
            None => self.if_then(condition, |this| {
                if this.chance(40) {
                    this.simple_statement();
                }
                this.leave(100);
            }),
        }
        Some(())
    }

    /// One switch, or two on the same selector.
    pub fn switches(&mut self) -> Option<()> {
        let ty = self.integer_type();
        let mut selector = self.expression(ty, 0);
        if let Some(mask) = self.pick(&[Some(3), Some(3), Some(7), None]) {
            selector = self.with_constant(Op::BitwiseAnd, selector, mask);
        }
        if self.chance(15) {
            selector = self.with_constant(Op::ISub, selector, 1);
        }
        self.span(|this| this.switch_on(selector));
        if self.chance(25) && self.gap().is_some() {
            self.span(|this| this.switch_on(selector));
        }
        Some(())
    }

    /// A switch with nothing but a default, which is how a block that can be left early is spelled.
    pub fn breakable_block(&mut self) -> Option<()> {
        let (selector, merge) = (self.module.constant(UINT, 0), self.plan_block());
        let case = Case { target: self.plan_block(), labels: vec![None], falls_through: false };
        self.switch(selector, merge, &[case], |this| {
            this.span(Generator::conditional_exit);
            this.block();
        });
        Some(())
    }

    fn switch_on(&mut self, selector: Value) {
        let mut unused = vec![Some(0), Some(1), None, Some(2), Some(3), Some(5), Some(u64::MAX)];
        let (merge, mut cases) = (self.plan_block(), Vec::new());
        self.list(
            |_, count| [100, 85, 45, 25].get(count as usize).copied().unwrap_or(0),
            |this| {
                let count = unused.len().min(1 + usize::from(this.chance(20)));
                let mut take = |_| {
                    let bound = if this.chance(25) { unused.len() } else { unused.len().min(3) };
                    unused.remove(this.below(bound as u32) as usize)
                };
                let labels: Vec<_> = (0..count).map(&mut take).collect();
                let falls_through = this.chance(30) && this.has(Features::RARE_EXITS);
                let target = if this.chance(7) && this.has(Features::RARE_EXITS) { merge } else { this.plan_block() };
                if count > 0 {
                    cases.push(Case { target, labels, falls_through });
                }
            },
        );
        self.switch(selector, merge, &cases, Generator::block);
    }

    fn switch(&mut self, selector: Value, merge: Target, cases: &[Case], body: fn(&mut Generator)) {
        let default = cases.iter().find(|case| case.labels.contains(&None)).map_or(merge, |case| case.target);
        let mut operands = vec![selector.id, self.edge_to(default)];
        for case in cases {
            for &label in case.labels.iter().flatten() {
                operands.extend(literal_words(selector.ty.scalar(), label));
                operands.push(self.edge_to(case.target));
            }
        }
        self.instruction(Op::SelectionMerge, &[self.label(merge), SelectionControl::None]);
        self.terminate(Op::Switch, &operands);

        let mut outer = self.context.nested(false);
        outer.exits.switch_merge = Some(merge);
        outer.exits.loop_merge = outer.exits.loop_merge.filter(|_| self.has(Features::RARE_EXITS));
        let mut is_fallen_into = false;
        for (position, case) in cases.iter().enumerate().filter(|(_, case)| case.target != merge) {
            let next = cases.get(position + 1).map(|next| next.target).filter(|_| case.falls_through);
            let mut context = outer;
            context.exits.sibling = next;
            // Invocations with different selectors may or may not run a case together.
            let is_one_value = matches!(case.labels[..], [Some(_)]) || operands.len() == 2;
            context.is_tangled &= is_one_value && !is_fallen_into;
            is_fallen_into = next.is_some();
            self.enter(case.target);
            self.within(context, |this| {
                this.span(body);
                this.leave(15);
            });
            self.jump(next.unwrap_or(merge));
        }
        self.enter(merge);
    }
}
