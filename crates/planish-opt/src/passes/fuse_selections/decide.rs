//! Which arm of a selection is taken after each exit of the construct before it.

use planish_ir::opcodes::{is_int_comparison, negated};
use planish_ir::{Construct, Marks, Op, Region, Structure, Value, View};
use planish_spec::arith::int_binary;

use crate::analysis::at_exit;

/// How many instructions deep a condition is evaluated.
const MAX_DEPTH: u32 = 3;
/// Switches with more values than this between them are not compared.
const MAX_PAIRS: usize = 4096;

pub struct Decider<'a> {
    pub view: View<'a>,
    pub structure: &'a Structure,
    pub first: Construct,
    pub results: &'a [Value],
    pub second: Construct,
}

impl Decider<'_> {
    pub fn arm_after(&self, exit: Value) -> Option<Region> {
        let (view, selector) = (self.view, self.view.values(self.second)[0]);
        if view.op(self.second) == Op::If {
            return Some(self.structure.arms(self.second)[usize::from(self.evaluate(selector, exit, MAX_DEPTH)? == 0)]);
        }
        let size = |switch: Construct| {
            self.structure.regions(switch).take(MAX_PAIRS).map(|case| view.literals(case.marker).len()).sum::<usize>()
        };
        if size(self.second) * self.structure.exits(self.first).take(MAX_PAIRS).count() > MAX_PAIRS {
            return None;
        }
        match self.evaluate(selector, exit, MAX_DEPTH) {
            Some(bits) => self.case_for(self.second, Some(bits)),
            None if view.op(self.first) == Op::Switch
                && view.values(self.first)[0] == selector
                && size(self.first) * size(self.second) <= MAX_PAIRS =>
            {
                self.case_after_case(exit)
            }
            None => None,
        }
    }

    fn values_of(&self, switch: Construct, case: Region) -> impl Iterator<Item = u64> {
        self.view.case_values(case.marker, self.view.ty(self.view.values(switch)[0]))
    }

    /// The case that a value selects. `None` stands for a value that the switch does not list.
    fn case_for(&self, switch: Construct, bits: Option<u64>) -> Option<Region> {
        let mut cases = self.structure.regions(switch);
        let listed = cases.clone().find(|&case| self.values_of(switch, case).any(|value| Some(value) == bits));
        listed.or_else(|| cases.find(|case| self.view.literals(case.marker)[0] != 0))
    }

    /// For two switches on one selector: the one case of the second that all values which reach `exit` select.
    fn case_after_case(&self, exit: Value) -> Option<Region> {
        let own = self.structure.regions(self.first).find(|case| exit <= case.terminator)?;
        if self.view.op(own.marker.previous()) == Op::Fallthrough {
            return None;
        }
        let all_values =
            |switch: Construct| self.structure.regions(switch).flat_map(move |case| self.values_of(switch, case));
        let candidates = all_values(self.first).chain(all_values(self.second)).map(Some).chain([None]);
        let mut cases = candidates
            .filter(|&bits| self.case_for(self.first, bits) == Some(own))
            .map(|bits| self.case_for(self.second, bits));
        let case = cases.next()??;
        cases.all(|other| other == Some(case)).then_some(case)
    }

    /// What `value` is when the first construct is left by `exit`, looking through its results and their members.
    fn source(&self, value: Value, exit: Value) -> Value {
        let view = self.view;
        let passed = |value: Value| at_exit(value, self.results, view.body.arguments(exit));
        let (Op::CompositeExtract, &[whole]) = view.relaxed_definition(value) else { return passed(value) };
        let member = |whole: Value, &index: &u32| {
            let is_listed = matches!(view.op(whole), Op::CompositeConstruct | Op::ConstantComposite);
            (is_listed && view.globals.member_count(view.ty(whole)) == Some(view.values(whole).len() as u32))
                .then(|| view.values(whole)[index as usize])
        };
        view.literals(value).iter().try_fold(passed(whole), member).unwrap_or(value)
    }

    fn evaluate(&self, value: Value, exit: Value, depth: u32) -> Option<u64> {
        let (view, value) = (self.view, self.source(value, exit));
        if let Some(bits) = view.globals.as_bits(value) {
            return Some(bits);
        }
        if view.op(self.first) == Op::If {
            let holds = u64::from(exit < self.structure.arms(self.first)[1].marker);
            match (view.values(self.first)[0], view.relaxed_definition(value)) {
                (condition, _) if condition == value => return Some(holds),
                (condition, _) if view.relaxed_definition(condition) == (Op::LogicalNot, &[value][..]) => {
                    return Some(holds ^ 1);
                }
                (condition, (op, operands))
                    if is_int_comparison(op) && view.relaxed_definition(condition) == (negated(op), operands) =>
                {
                    return (view.marks(condition) == view.marks(value)).then_some(holds ^ 1);
                }
                _ => {}
            }
        }
        let operand = |operand: Value| self.evaluate(operand, exit, depth.checked_sub(1)?);
        match view.relaxed_definition(value) {
            (Op::LogicalNot, &[a]) => Some(operand(a)? ^ 1),
            (op, &[a, b]) if is_int_comparison(op) && Marks::RELAXED.contains(view.marks(value)) => {
                int_binary(op, view.globals.int_width(view.ty(a))?, operand(a)?, operand(b)?)
            }
            _ => None,
        }
    }
}
