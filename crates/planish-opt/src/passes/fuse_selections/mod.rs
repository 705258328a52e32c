//! Merges a selection into the construct before it, when that construct decides which way it goes.
//!
//! ```text
//! a = If c { A; Exit (x) } else { B; Exit (y) }           a, b = If c { A; C(x); Exit (x, u) }
//! b = If c { C(a); Exit (u) } else { D(a); Exit (v) }            else { B; D(y); Exit (y, v) }
//!
//! ok = Block { .. Exit (false) .. Exit (true) }           Block { .. Return .. Exit }
//! If ok { Exit } else { Return }
//! ```
//!
//! `decide` works out, for each exit of the first construct, which arm of the second follows: from the
//! same or the negated condition, the same switch selector, or constants among the results. Each arm then
//! moves to the exit that leads to it. An arm is never copied, so one that several exits lead to must be
//! empty. If one exit decides nothing and the rest lead to empty arms, the whole selection moves there.
//! Code between the two moves above both, or if it needs the first's results is repeated where it is used.
//!
//! Invocations no longer meet between the two. So only a few instructions move into a loop, what depends on
//! the active invocations moves only between arms that have the same ones, and no arm passes another that it
//! could talk to through memory. The cost is linear.

mod decide;

use planish_ir::{
    Code, Construct, Editor, Effects, Hazards, Memory, Op, Region, Role, Structure, Substitution, Value, Values, View,
};
use smallvec::SmallVec;

use crate::analysis::effect_map::EffectMap;

use crate::context::{Analyses, Context};
use decide::Decider;

/// Bounds on the work for one pair.
const MAX_BETWEEN: usize = 32;
const MAX_RESULTS: usize = 32;
/// How many instructions may be repeated at each exit, and how many may move into a loop.
const MAX_REPEATED: usize = 4;
const MAX_INTO_LOOP: usize = 8;
/// Moving a selection into another deepens it, and SPIR-V allows 1,023 levels.
const MAX_DEPTH: usize = 256;

/// The construct that others are merged into.
struct First {
    construct: Construct,
    results: Values,
    exits: SmallVec<[Exit; 4]>,
    effects: Effects,
    completes: bool,
    /// What stands between it and the next selection, and has to stay after it.
    dependants: Values,
}

#[derive(Clone, Copy)]
struct Exit {
    at: Value,
    /// The effects of the code that does not lead here.
    others: Effects,
    in_loop: bool,
}

struct Plan {
    second: Construct,
    /// What moves above the first construct, and what joins its `dependants`.
    hoisted: Values,
    dependants: Values,
    /// The arms use the dependants.
    repeats: bool,
    /// For each exit, the arm that follows it, or `None` for the whole selection.
    arms: SmallVec<[Option<Region>; 4]>,
}

struct Fuser<'a> {
    cx: &'a Context<'a>,
    structure: &'a Structure,
    effect_map: &'a EffectMap,
    editor: Editor<'a>,
}

pub fn run(cx: &mut Context, body: &mut Code, analyses: &Analyses) -> bool {
    if analyses.structure.depth == 0 || analyses.structure.depth > MAX_DEPTH {
        return false;
    }
    let effect_map = analyses.effect_map(cx.view(body));
    let mut fuser = Fuser { cx, structure: &analyses.structure, effect_map, editor: Editor::new(body) };
    let mut resume = fuser.editor.start();
    for construct in analyses.structure.in_order() {
        // What has been fused is not looked into: the analyses no longer describe it.
        if resume <= construct {
            resume = fuser.fuse_from(construct).unwrap_or(resume);
        }
    }
    fuser.editor.finish()
}

impl Fuser<'_> {
    fn view(&self) -> View<'_> {
        self.cx.view(&self.editor)
    }

    /// Merges as many selections as it can into `construct`. Returns what follows the last, if any.
    fn fuse_from(&mut self, construct: Construct) -> Option<Value> {
        let structure = self.structure;
        let mut second = self.next_selection(structure.after(&self.editor, construct))?;
        let results: Values = self.editor.params(structure.end(construct)).collect();
        // Most neighbours have nothing to do with each other, and describing one takes a walk of its arms.
        let decider = Decider { view: self.view(), structure, first: construct, results: &results, second };
        structure.exits(construct).find_map(|exit| decider.arm_after(exit))?;
        let mut first = self.describe(construct, results);
        let (mut fused, mut resume) = (None, structure.after(&self.editor, construct));
        while let Some(plan) = self.plan(&first, resume, second) {
            self.apply(&mut first, &plan);
            resume = structure.after(&self.editor, second);
            fused = Some(resume);
            let Some(next) = self.next_selection(resume) else { break };
            second = next;
        }
        fused
    }

    fn next_selection(&self, from: Value) -> Option<Construct> {
        let marker = self.structure.next_marker(from).filter(|marker| marker.index() - from.index() < MAX_BETWEEN)?;
        if matches!(self.editor[marker].op, Op::If | Op::Switch) {
            Some(self.structure.construct(marker))
        } else {
            None
        }
    }

    fn describe(&self, construct: Construct, results: Values) -> First {
        let (structure, effects) = (self.structure, self.effect_map.effects(construct));
        let describe_exit = |exit: Value| {
            let mut around = structure.ancestors(exit).take_while(|&inner| inner >= construct);
            let other_arm = (self.editor[construct].op == Op::If)
                .then(|| structure.arms(construct)[usize::from(exit < structure.arms(construct)[1].marker)]);
            let others = other_arm.map_or(effects, |arm| self.effect_map.region_effects(self.view(), structure, arm));
            Exit { at: exit, others, in_loop: around.any(|inner| self.editor[inner].op == Op::Loop) }
        };
        let exits = structure.exits(construct).map(describe_exit).collect();
        First {
            construct,
            results,
            exits,
            effects,
            completes: self.effect_map.completes(construct),
            dependants: Values::new(),
        }
    }

    fn plan(&self, first: &First, from: Value, second: Construct) -> Option<Plan> {
        let (view, structure, end) = (self.view(), self.structure, self.structure.end(second));
        let decider = Decider { view, structure, first: first.construct, results: &first.results, second };
        let arms: SmallVec<[Option<Region>; 4]> = first.exits.iter().map(|exit| decider.arm_after(exit.at)).collect();
        let with_code = arms.iter().flatten().filter(|arm| !arm.is_empty());
        let is_whole = arms.contains(&None);
        let copies_code = if is_whole {
            arms.iter().filter(|arm| arm.is_none()).count() > 1 || with_code.count() > 0
        } else {
            let mut markers: Values = with_code.map(|arm| arm.marker).collect();
            markers.sort_unstable();
            markers.windows(2).any(|pair| pair[0] == pair[1])
        };
        let is_simple = structure.exits(second).all(|exit| structure.parent(exit) == Some(second))
            && structure
                .regions(second)
                .all(|arm| view.op(arm.terminator) != Op::Fallthrough && view.body.params(arm.marker).len() == 0);
        if copies_code
            || !is_simple
            || arms.iter().all(Option::is_none)
            || first.results.len() + view.body.params(end).len() > MAX_RESULTS
        {
            return None;
        }

        let same_invocations = view.op(first.construct) == Op::If && arms.len() == 2 && !is_whole && arms[0] != arms[1];
        for (&Exit { others, in_loop, .. }, &arm) in first.exits.iter().zip(&arms) {
            if in_loop && !arm.is_some_and(|arm| self.suits_loop(second, arm)) {
                return None;
            }
            let moved = self.effects_of(second, arm);
            let talks = |writer: Effects, reader: Effects| (writer.writes & reader.reads).intersects(Memory::SHARED);
            if talks(moved, others)
                || talks(others, moved)
                || (moved.hazards.contains(Hazards::CONVERGENT) && !same_invocations)
            {
                return None;
            }
        }
        let mut plan =
            Plan { second, hoisted: Values::new(), dependants: first.dependants.clone(), repeats: false, arms };
        if !from.until(second.opener()).all(|between| self.place(first, &mut plan, between)) {
            return None;
        }
        let needs_dependant = |at: Value| view.values(at).iter().any(|operand| plan.dependants.contains(operand));
        let moved = second.opener().until(end).skip(usize::from(!is_whole));
        plan.repeats = !plan.dependants.is_empty() && moved.into_iter().any(needs_dependant);
        let limit = if plan.repeats { MAX_REPEATED } else { MAX_BETWEEN };
        if plan.dependants.len() <= limit { Some(plan) } else { None }
    }

    /// In a loop, an arm runs once for each trip on which some invocation leaves, and an exit from it to
    /// anything further out would need a flag again.
    fn suits_loop(&self, second: Construct, arm: Region) -> bool {
        arm.contents().len() <= MAX_INTO_LOOP
            && arm.contents().all(|at| self.editor.role(at) == Role::Plain)
            && self.editor.exit_target(arm.terminator).is_none_or(|target| target == second)
    }

    fn effects_of(&self, second: Construct, arm: Option<Region>) -> Effects {
        arm.map_or(self.effect_map.effects(second), |arm| {
            self.effect_map.region_effects(self.view(), self.structure, arm)
        })
    }

    /// Finds a place, above or below both, for an instruction that stands between the two constructs, if it can.
    fn place(&self, first: &First, plan: &mut Plan, at: Value) -> bool {
        let effects = self.effect_map.effects(at);
        let depends = |operand: &Value| first.results.contains(operand) || plan.dependants.contains(operand);
        if self.editor.values(at).iter().any(depends) {
            plan.dependants.push(at);
            effects.is_movable() && effects.reads.is_empty()
        } else {
            plan.hoisted.push(at);
            let can_rise = effects.is_speculatable() || (effects.is_movable() && first.completes);
            (can_rise && !effects.conflicts_with(first.effects)) || self.editor[at].op == Op::Variable
        }
    }

    fn apply(&mut self, first: &mut First, plan: &Plan) {
        let (structure, second, end) = (self.structure, plan.second, self.structure.end(plan.second));
        plan.hoisted.iter().for_each(|&at| self.editor.move_run(at, at, first.construct));
        self.editor.pass_debug_records(second.opener(), self.editor.after_params(end));
        let new_results: Values = self.editor.params(end).collect();
        let following = self.editor.after_params(structure.end(first.construct));
        // The second's results keep their names, as results of the first.
        new_results.iter().for_each(|&result| self.editor.move_run(result, result, following));
        let all_moved: SmallVec<[Effects; 4]> = plan.arms.iter().map(|&arm| self.effects_of(second, arm)).collect();
        // An empty arm is copied from, so the whole selection goes last.
        let mut order: SmallVec<[usize; 4]> = (0..plan.arms.len()).collect();
        order.sort_by_key(|&index| plan.arms[index].is_none());
        for index in order {
            let exit = first.exits[index].at;
            let known = self.substitution(first, plan, exit);
            match plan.arms[index] {
                Some(arm) => self.move_arm(&known, exit, second, arm),
                None => self.move_whole(&known, exit, second, &new_results),
            }
            let is_if = self.editor[first.construct].op == Op::If && all_moved.len() == 2;
            first.exits[index].others |= if is_if { all_moved[1 - index] } else { self.effect_map.effects(second) };
        }
        if !plan.arms.contains(&None) {
            self.editor.remove_run(second.opener(), end);
        }

        first.exits.retain(|exit| self.editor.exit_target(exit.at) == Some(first.construct));
        first.results.extend(new_results);
        first.effects |= self.effect_map.effects(second);
        first.completes &= self.effect_map.completes(second);
        first.dependants.clone_from(&plan.dependants);
    }

    /// At `exit`, the first construct's results are its arguments, and the dependants are copies of them.
    fn substitution(&mut self, first: &First, plan: &Plan, exit: Value) -> Substitution {
        let mut known: Substitution =
            first.results.iter().copied().zip(self.editor.arguments(exit).iter().copied()).collect();
        for &dependant in plan.dependants.iter().filter(|_| plan.repeats) {
            known.repeat(&mut self.editor, dependant, exit);
        }
        known
    }

    /// Moves the instructions from `from` up to `end` to just before `exit`.
    fn move_code(&mut self, known: &Substitution, exit: Value, from: Value, end: Value) {
        known.apply(&mut self.editor, from..end);
        if from != end {
            self.editor.move_run(from, end.previous(), exit);
        }
    }

    fn move_arm(&mut self, known: &Substitution, exit: Value, second: Construct, arm: Region) {
        self.move_code(known, exit, arm.marker.next(), arm.terminator);
        self.editor.copy_debug_records(arm.terminator, exit);
        let operands = known.all(self.editor.values(arm.terminator));
        if self.editor.exit_target(arm.terminator) == Some(second) {
            self.editor.append_values(exit, &operands[1..]);
        } else {
            self.editor.rewrite(exit, self.editor[arm.terminator].op, &operands, &[]);
        }
    }

    fn move_whole(&mut self, known: &Substitution, exit: Value, second: Construct, results: &[Value]) {
        self.move_code(known, exit, second.opener(), self.structure.end(second).next());
        let inner: Values = results.iter().map(|&result| self.editor.insert_copy(exit, result, &[])).collect();
        self.editor.append_values(exit, &inner);
    }
}
