//! Walks the old body's constructs, and decides what each becomes:
//!
//! - an `If` or `Switch` whose selector is known becomes the code that it selects;
//! - if one arm of an `If` leaves, the other moves after it, where its values stay in scope;
//! - a `Block` starts as late as it can, and vanishes if it is left only at its end;
//! - a `Loop` that never repeats is a `Block`;
//! - code that nothing reaches is dropped, and so are parameters and results that say nothing new.

use planish_ir::{Code, Construct, Inst, Op, Region, Remap, Role, Shape, Structure, Value, Values, View};
use smallvec::SmallVec;

use super::emitter::Emitter;
use super::facts::{Facts, Mark};
use super::params::{self, Fate};
use crate::analysis::induction;
use crate::analysis::range::{self, Range, width_of};

pub struct Walk<'a> {
    emitter: Emitter<'a>,
    old: &'a Code,
    structure: &'a Structure,
    /// The new value of each old one.
    map: Remap,
    frames: Vec<Frame>,
    operands: Vec<Value>,
    found_invariant: bool,
}

pub struct Outcome {
    pub body: Code,
    pub facts: Facts,
    pub changed: bool,
    /// A loop's parameter turned out never to change, too late to simplify its uses.
    pub found_invariant: bool,
}

struct Frame {
    construct: Construct,
    /// The new construct. Without one, the code goes straight into the enclosing region.
    opener: Option<Value>,
    /// The old instruction before which a `Block` is to be opened for it.
    opens_at: Option<Construct>,
    exits: Values,
    /// The regions that are still to be walked, last first.
    regions: SmallVec<[Region; 4]>,
    /// The arm of an `If` that goes after it.
    staying: Option<Region>,
    /// An `If`'s condition or a `Switch`'s selector, and whether the former was negated.
    selector: Option<Value>,
    is_negated: bool,
    /// What was known outside it.
    facts: Mark,
    /// For a loop, whether each of its parameters is kept.
    kept: SmallVec<[bool; 8]>,
}

/// The next old instruction to walk, or `None` when the current region has been terminated.
type Step = Option<Value>;

impl<'a> Walk<'a> {
    pub fn new(emitter: Emitter<'a>, old: &'a Code, structure: &'a Structure) -> Walk<'a> {
        Walk {
            emitter,
            old,
            structure,
            map: Remap::of(old),
            frames: Vec::with_capacity(structure.depth),
            operands: Vec::with_capacity(16),
            found_invariant: false,
        }
    }

    pub fn run(mut self) -> Outcome {
        let mut step = Some(self.old.start());
        loop {
            step = match step {
                Some(at) => self.walk_from(at),
                None if self.frames.is_empty() => break,
                None => self.finish_region(),
            };
        }
        let changed = self.emitter.changed || self.emitter.out.len() != self.old.len();
        Outcome { body: self.emitter.out, facts: self.emitter.facts, changed, found_invariant: self.found_invariant }
    }

    #[inline(always)]
    fn append(&mut self, inst: Inst, values: &[Value], literals: &[u32]) -> Value {
        self.emitter.append(inst, values, literals, Range::ANYTHING)
    }

    fn append_param(&mut self, param: Value, range: Option<Range>) {
        let range = range.unwrap_or_else(|| range::of_type(self.emitter.globals, self.old[param].ty));
        self.map.set(param, self.emitter.append(self.old[param], &[], &[], range));
    }

    /// Takes a run of plain instructions, and the one that follows it.
    fn walk_from(&mut self, mut at: Value) -> Step {
        let old = self.old;
        loop {
            let inst = &old[at];
            old.clone_debug_records(at, &self.map, &mut self.emitter.out);
            if Role::of(inst.op) != Role::Plain {
                return self.visit_control(at);
            }
            self.emitter.source = at;
            let literals = old.literals_of(inst);
            // With the number of operands known, each copy of `emit` has no loop over them.
            let new = match *old.values_of(inst) {
                [a] => {
                    let operands = &mut [self.operand(a)];
                    self.emitter.emit(inst, operands, literals)
                }
                [a, b] if literals.is_empty() => {
                    let operands = &mut [self.operand(a), self.operand(b)];
                    self.emitter.emit(inst, operands, &[])
                }
                _ => {
                    self.gather_operands(at);
                    self.emitter.emit(inst, &mut self.operands, literals)
                }
            };
            self.map.set(at, new);
            at = at.next();
        }
    }

    #[inline(always)]
    fn operand(&mut self, old: Value) -> Value {
        self.emitter.settled(self.map.get(old))
    }

    #[inline(always)]
    fn gather_operands(&mut self, at: Value) {
        self.operands.clear();
        for &value in self.old.values(at) {
            let value = self.operand(value);
            self.operands.push(value);
        }
    }

    #[inline(never)]
    fn visit_control(&mut self, at: Value) -> Step {
        let old = self.old;
        match old.role(at) {
            Role::Jump => self.jump(at),
            Role::Leave => {
                self.gather_operands(at);
                self.emitter.append(old[at], &self.operands, old.literals(at), Range::ANYTHING);
                None
            }
            Role::Param => {
                self.append_param(at, None);
                Some(at.next())
            }
            _ => {
                let construct = self.structure.construct(at);
                self.open_delayed_block(construct);
                match old[at].op {
                    Op::If => self.open_if(construct),
                    Op::Switch => self.open_switch(construct),
                    Op::Loop => self.open_loop(construct),
                    _ => self.open_as_block(construct, self.structure.region(at), &[]),
                }
            }
        }
    }

    #[inline(always)]
    fn push_frame(&mut self, construct: Construct, opener: Option<Value>) -> &mut Frame {
        self.frames.push(Frame {
            construct,
            opener,
            opens_at: None,
            exits: Values::new(),
            regions: SmallVec::new(),
            staying: None,
            selector: None,
            is_negated: false,
            facts: self.emitter.facts.mark(),
            kept: SmallVec::new(),
        });
        self.top()
    }

    fn top(&mut self) -> &mut Frame {
        let last = self.frames.len() - 1;
        &mut self.frames[last]
    }

    /// Runs one region of a construct unconditionally.
    fn open_as_block(&mut self, construct: Construct, region: Region, arguments: &[Value]) -> Step {
        self.emitter.changed |= self.old[construct].op != Op::Block;
        self.push_frame(construct, None);
        self.enter_as_block(construct, region, arguments)
    }

    fn enter_as_block(&mut self, construct: Construct, region: Region, arguments: &[Value]) -> Step {
        self.map.bind(self.old.params(region.marker), arguments);
        let first = self.old.skip_params(region.marker);
        let exit = match self.old[construct].op {
            // A run of cases that fall through must not go over the exits of those before it again.
            Op::Switch => region.contents().find(|&at| self.old.exit_target(at) == Some(construct)),
            _ => self.structure.exits(construct).next().filter(|exit| (first..region.terminator).contains(exit)),
        };
        let holder =
            exit.and_then(|exit| self.structure.ancestors(exit).take_while(|&inner| inner != construct).last());
        let frame = self.top();
        frame.opens_at = holder.filter(|_| frame.opener.is_none());
        self.emitter.changed |= holder.is_none_or(|holder| first != holder);
        Some(first)
    }

    fn open_delayed_block(&mut self, at: Construct) {
        if self.frames.last().is_some_and(|frame| frame.opens_at == Some(at)) {
            let (opener, facts) = (self.append(Inst::untyped(Op::Block), &[], &[]), self.emitter.facts.mark());
            let frame = self.top();
            (frame.opener, frame.facts) = (Some(opener), facts);
            self.emitter.open_region();
        }
    }

    fn open_if(&mut self, construct: Construct) -> Step {
        let old = self.old;
        let mut arms = self.structure.arms(construct);
        // The negation is looked for in the old body: in the new, it may have become a second comparison.
        let (condition, is_negated) =
            match View::new(self.emitter.globals, old).relaxed_definition(old.values(construct)[0]) {
                (Op::LogicalNot, &[inner]) => (self.map.get(inner), true),
                _ => (self.map.get(old.values(construct)[0]), false),
            };
        if is_negated {
            self.emitter.changed = true;
            arms.reverse();
        }
        let is_never_taken = |arm: &Region| arm.is_empty() && old[arm.terminator].op == Op::Unreachable;
        let taken = self.emitter.range(condition).constant().map(|holds| usize::from(holds == 0));
        if let Some(taken) = taken.or(arms.iter().position(is_never_taken).map(|arm| 1 - arm)) {
            return self.open_as_block(construct, arms[taken], &[]);
        }
        let opener = self.append(old[construct], &[condition], old.literals(construct));
        let staying =
            self.structure.only_exit(construct).and_then(|exit| arms.into_iter().find(|arm| arm.terminator == exit));
        let frame = self.push_frame(construct, Some(opener));
        (frame.selector, frame.is_negated, frame.staying) = (Some(condition), is_negated, staying);
        frame.regions.push(arms[1]);
        self.enter_arm(arms[0])
    }

    fn enter_arm(&mut self, arm: Region) -> Step {
        self.emitter.open_region();
        let frame = self.top();
        if let Some(opener) = frame.opener.filter(|_| frame.staying == Some(arm)) {
            self.append(Inst::untyped(Op::Exit), &[opener], &[]);
            return None;
        }
        self.assume_arm(arm);
        Some(arm.marker.next())
    }

    fn assume_arm(&mut self, arm: Region) {
        let frame = self.top();
        let Some(condition) = frame.selector else { return };
        let holds = (arm.marker == frame.construct) != frame.is_negated;
        self.emitter.facts.assume(View::new(self.emitter.globals, &self.emitter.out), condition, holds);
    }

    fn open_switch(&mut self, construct: Construct) -> Step {
        let (old, structure) = (self.old, self.structure);
        let selector = self.map.get(old.values(construct)[0]);
        let (range, ty) = (self.emitter.range(selector), self.emitter.ty(selector));
        let view = View::new(self.emitter.globals, old);
        let is_default = |case: &Region| old.literals(case.marker)[0] != 0;
        let matches = |case: &Region| view.case_values(case.marker, ty).any(|value| range.contains(value));
        // A case that only leaves says nothing if the default does the same.
        let exit_of = |case: &Region| {
            (case.is_empty() && old[case.terminator].op == Op::Exit).then(|| old.values(case.terminator))
        };
        let default = structure.regions(construct).find(is_default)?;
        let is_idle = |case: &Region| exit_of(case).is_some() && exit_of(case) == exit_of(&default);
        let mut falls = false;
        let mut cases: SmallVec<[Region; 4]> = SmallVec::new();
        for case in structure.regions(construct) {
            let is_kept = falls || is_default(&case) || (matches(&case) && !is_idle(&case));
            falls = is_kept && old[case.terminator].op == Op::Fallthrough;
            if is_kept {
                cases.push(case);
            }
        }
        let taken = match range.constant() {
            Some(_) => Some(cases.iter().copied().find(matches).unwrap_or(default)),
            None => (cases.len() == 1).then_some(default),
        };
        if let Some(case) = taken {
            return self.open_as_block(construct, case, &self.map.all(old.values(case.marker)));
        }
        let opener = self.append(old[construct], &[selector], old.literals(construct));
        cases.reverse();
        let first = cases.pop()?;
        let frame = self.push_frame(construct, Some(opener));
        (frame.selector, frame.regions) = (Some(selector), cases);
        self.enter_case(first)
    }

    fn enter_case(&mut self, case: Region) -> Step {
        let (old, selector) = (self.old, self.top().selector?);
        let (initial, literals) = (self.map.all(old.values(case.marker)), old.literals(case.marker));
        let is_fallen_into = self.emitter.out[self.emitter.out.end().previous()].op == Op::Fallthrough;
        self.append(old[case.marker], if is_fallen_into { &initial } else { &[] }, literals);
        self.emitter.open_region();
        if is_fallen_into {
            old.params(case.marker).for_each(|param| self.append_param(param, None));
        } else {
            self.map.bind(self.old.params(case.marker), &initial);
            let values = View::new(self.emitter.globals, old).case_values(case.marker, self.emitter.ty(selector));
            if let Some(range) = values.map(Range::exactly).reduce(Range::union).filter(|_| literals[0] == 0) {
                self.emitter.facts.narrow(self.emitter.globals, selector, range);
            }
        }
        Some(old.skip_params(case.marker))
    }

    fn open_loop(&mut self, construct: Construct) -> Step {
        let (old, region) = (self.old, self.structure.region(construct));
        let initial = self.map.all(old.values(construct));
        if old[region.terminator].op != Op::Next {
            return self.open_as_block(construct, region, &initial);
        }
        let fates = params::of_loop(self.emitter.globals, old, construct, region.terminator, &initial);
        let counted = induction::counted(View::new(self.emitter.globals, old), self.structure, construct);
        let kept: SmallVec<[bool; 8]> = fates.iter().map(|fate| matches!(fate, Fate::Kept)).collect();
        let opener = self.append(old[construct], &select(&initial, &kept), old.literals(construct));
        self.emitter.open_region();
        for (param, &fate) in old.params(construct).zip(&fates) {
            let range = counted.filter(|counted| counted.counter == param).map(|counted| counted.range);
            self.settle_param(construct.opener(), param, fate, range);
        }
        self.push_frame(construct, Some(opener)).kept = kept;
        Some(old.skip_params(construct))
    }

    #[inline]
    fn settle_param(&mut self, marker: Value, param: Value, fate: Fate, range: Option<Range>) {
        match fate {
            Fate::Kept => self.append_param(param, range),
            Fate::Is(value) => self.map.set(param, value),
            Fate::Twin(index) => self.map.set(param, self.map.get(marker.param(index))),
        }
    }

    fn jump(&mut self, at: Value) -> Step {
        let (old, inst) = (self.old, &self.old[at]);
        let (construct, arguments) = (old.target(at), old.arguments(at));
        let position = self.frames.partition_point(|frame| frame.construct < construct);
        let frame = &self.frames[position];
        if inst.op == Op::Fallthrough && frame.selector.is_none() {
            return self.enter_as_block(construct, self.structure.region(at.next()), &self.map.all(arguments));
        }
        let Some(opener) = frame.opener else {
            self.frames.pop();
            let end = self.structure.end(construct);
            for (result, &value) in old.params(end).zip(arguments) {
                self.map.set(result, self.map.get(value));
            }
            return Some(old.skip_params(end));
        };
        self.operands.clear();
        self.operands.push(opener);
        for &argument in arguments {
            let value = self.map.get(argument);
            // A boolean that is known here lets a later test of it be threaded. A known integer would
            // only hide that all exits pass the same value.
            let settles = inst.op == Op::Exit
                && self.emitter.facts.may_be_constant(value)
                && self.emitter.view().shape(value) == Shape::Bool;
            self.operands.push(if settles { self.emitter.settled(value) } else { value });
        }
        let jump = self.emitter.append(*inst, &self.operands, &[], Range::ANYTHING);
        let (frame, out) = (&mut self.frames[position], &mut self.emitter.out);
        match inst.op {
            Op::Exit => frame.exits.push(jump),
            Op::Next => {
                out.retain_values(jump, |position| position == 0 || frame.kept[position - 1]);
                self.found_invariant |= out.params(opener).zip(out.arguments(jump)).any(|(param, &next)| next == param);
            }
            _ => {}
        }
        None
    }

    /// Goes on after a terminator: with the construct's next region, or with what follows it.
    fn finish_region(&mut self) -> Step {
        let Some(opener) = self.top().opener else {
            // Its code was part of the enclosing region, which has thus ended too.
            self.frames.pop();
            return None;
        };
        self.emitter.close_region();
        let facts = self.top().facts;
        self.emitter.facts.forget(facts);
        match self.top().regions.pop() {
            Some(case) if self.old[case.marker].op == Op::Case => self.enter_case(case),
            Some(arm) => {
                self.append(Inst::untyped(Op::Else), &[], &[]);
                self.enter_arm(arm)
            }
            None => self.close(opener),
        }
    }

    fn close(&mut self, opener: Value) -> Step {
        self.append(Inst::untyped(Op::End), &[], &[]);
        if let Some(arm) = self.top().staying.take() {
            self.top().opener = None;
            self.emitter.changed |= !arm.is_empty();
            self.assume_arm(arm);
            return Some(arm.marker.next());
        }
        let Frame { construct, exits, .. } = self.frames.pop()?;
        if exits.is_empty() {
            self.append(Inst::untyped(Op::Unreachable), &[], &[]);
            return None;
        }
        let (old, end, exits) = (self.old, self.structure.end(construct), &exits[..]);
        let decorations = |index: usize| old[end.param(index)].decorations;
        let mut dropped: SmallVec<[usize; 8]> = SmallVec::new();
        for (index, result) in old.params(end).enumerate() {
            let emitter = &self.emitter;
            let is_alike = |other: usize| decorations(other) == decorations(index);
            let fate = params::of_result(emitter.globals, &emitter.out, opener, exits, index, is_alike);
            let range = match fate {
                Fate::Kept if width_of(emitter.globals, old[result].ty).is_some() => {
                    exits.iter().map(|&exit| emitter.range(emitter.out.arguments(exit)[index])).reduce(Range::union)
                }
                Fate::Kept => None,
                _ => {
                    dropped.push(1 + index);
                    None
                }
            };
            self.settle_param(end, result, fate, range);
        }
        for &exit in exits.iter().filter(|_| !dropped.is_empty()) {
            self.emitter.out.retain_values(exit, |position| dropped.binary_search(&position).is_err());
        }
        Some(old.skip_params(end))
    }
}

fn select(values: &[Value], kept: &[bool]) -> Values {
    values.iter().zip(kept).filter(|&(_, &kept)| kept).map(|(&value, _)| value).collect()
}
