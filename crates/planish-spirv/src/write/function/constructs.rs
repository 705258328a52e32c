//! Turns constructs into blocks, branches and phis, spending as few as it can:
//!
//! - an arm or case with no code is a branch straight to its target;
//! - `if (c) break` and `if (c) continue` are one conditional branch with no merge, except directly in a case;
//! - a loop's header holds its first code and its first test, but its continue target and its merge block are its own;
//! - a result that is the same on every path has no phi.

use planish_ir::{Construct, Op, Region, Role, Source, Value, View};
use smallvec::SmallVec;

use super::Writer;
use crate::write::WriteError;
use crate::write::emitter::{Id, Ids};
use crate::write::loops::{continue_block, first_step};

/// The block that is being written.
#[derive(Default)]
pub struct Block {
    pub label: Id,
    pub is_empty: bool,
    start: Start,
    /// Where its first instruction goes.
    offset: usize,
}

/// How a block is entered, which decides what else it may serve as.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Start {
    /// From one block, when its conditional exit is not taken.
    Staying,
    /// It is the header of the innermost loop, and still needs its `OpLoopMerge`.
    Header,
    #[default]
    Other,
}

/// A branch to a merge block or case: the label that it comes from, and the jump or `Case` that
/// holds its arguments.
type Edge = (Id, Value);

pub struct Frame {
    construct: Construct,
    merge: Id,
    edges: SmallVec<[Edge; 2]>,
    /// The block that opened it, or a loop's header.
    header: Id,
    fallthrough: Option<Edge>,
    looping: Option<Looping>,
}

#[derive(Clone, Copy)]
struct Looping {
    continue_block: Option<Construct>,
    /// Where the header's phis start, and where its `OpLoopMerge` names the continue target.
    phis: usize,
    continue_operand: usize,
    /// Known from the start if there is a `continue_block`, and otherwise at the back edge.
    continue_target: Option<Id>,
    /// The `step` of the loop round this one.
    outer_step: Option<Value>,
}

/// The words of a phi with two edges.
const LOOP_PHI_WORDS: usize = 7;

impl Writer<'_> {
    /// Writes the marker or terminator `at`, and returns the next instruction to write.
    pub(super) fn control(&mut self, at: Value) -> Value {
        match self.body[at].op {
            Op::If => return self.open_if(self.structure.construct(at)),
            Op::Else | Op::Case => return self.enter_region(self.structure.region(at)),
            Op::Switch => self.open_switch(self.structure.construct(at)),
            Op::Block => self.open_block(self.structure.construct(at)),
            Op::Loop => self.open_loop(self.structure.construct(at)),
            Op::End => self.close(at),
            op if Role::of(op) == Role::Jump => {
                self.locate(self.body[at].origin);
                self.end_header();
                let target = self.edge(at);
                self.raw(Op::Branch, &[target]);
            }
            _ => {
                self.leave_header();
                self.locate(self.body[at].origin);
                self.instruction(at);
            }
        }
        at.next()
    }

    pub(super) fn start_block(&mut self, label: Id, start: Start) {
        self.raw(Op::Label, &[label]);
        self.block = Block { label, is_empty: true, start, offset: self.words().len() };
        self.source = Source::default();
    }

    fn words(&mut self) -> &mut Vec<u32> {
        self.emitter.words.section(self.section)
    }

    fn push_frame(&mut self, construct: Construct, merge: Id) {
        self.ids[construct.index()] = self.frames.len() as Id;
        self.frames.push(Frame {
            construct,
            merge,
            edges: SmallVec::new(),
            header: self.block.label,
            fallthrough: None,
            looping: None,
        });
    }

    /// Opens a selection, up to the branch that ends its header.
    fn open_selection(&mut self, construct: Construct, control: u32) {
        self.leave_header();
        self.locate(self.body[construct].origin);
        let merge = self.emitter.fresh();
        self.raw(Op::SelectionMerge, &[merge, control]);
        self.push_frame(construct, merge);
    }

    fn open_if(&mut self, construct: Construct) -> Value {
        let body = self.body;
        let condition = self.id(body.values(construct)[0]);
        // naga assumes that a case falls through if it has a conditional branch with no merge.
        let is_in_case = || self.structure.parent(construct).is_some_and(|parent| body[parent].op == Op::Switch);
        if let Some((exit, when)) = self.structure.conditional_exit(body, construct)
            && !is_in_case()
        {
            return self.conditional_exit(construct, condition, exit, when);
        }
        self.open_selection(construct, body.literals(construct)[0]);
        let arms = self.structure.arms(construct);
        let targets = arms.map(|arm| if arm.is_empty() { body.exit_target(arm.terminator) } else { None });
        // A block has one edge to any other, or phis could not tell them apart.
        let direct = [targets[0].is_some(), targets[1].is_some() && targets[1] != targets[0]];
        let labels = [0, 1].map(|arm| if direct[arm] { self.edge(arms[arm].terminator) } else { self.emitter.fresh() });
        self.raw(Op::BranchConditional, &[condition, labels[0], labels[1]]);
        self.ids[arms[1].marker.index()] = if direct[1] { 0 } else { labels[1] };
        if direct[0] {
            return arms[1].marker;
        }
        self.start_block(labels[0], Start::Other);
        construct.opener().next()
    }

    fn conditional_exit(&mut self, construct: Construct, condition: Id, exit: Value, when: bool) -> Value {
        let (body, end) = (self.body, self.structure.end(construct));
        let stays = self.structure.arms(construct)[usize::from(when)].terminator;
        for (result, &argument) in body.params(end).zip(body.arguments(stays)) {
            self.ids[result.index()] = self.id(argument);
        }
        let following = body.skip_params(end);
        let jumps_on = match body[following].op {
            Op::Exit => body.exit_target(following) != body.exit_target(exit),
            op => op == Op::Next && Some(following) != self.step,
        };
        self.locate(body[construct].origin);
        self.end_header();
        let leaving = self.edge(exit);
        let staying = if jumps_on { self.edge(following) } else { self.emitter.fresh() };
        let [then, otherwise] = if when { [leaving, staying] } else { [staying, leaving] };
        self.raw(Op::BranchConditional, &[condition, then, otherwise]);
        if jumps_on {
            return following.next();
        }
        self.start_block(staying, Start::Staying);
        following
    }

    fn open_switch(&mut self, construct: Construct) {
        let (body, structure) = (self.body, self.structure);
        self.open_selection(construct, body.literals(construct)[0]);
        let selector = body.values(construct)[0];
        let selector_type = View::new(&self.emitter.globals, body).ty(selector);
        let words = self.emitter.globals.int_width(selector_type).unwrap_or(32).div_ceil(32) as usize;
        let mut operands = vec![self.id(selector), 0];
        // The arguments of the one edge that goes straight to the merge block, and its target.
        let mut direct: Option<(&[Value], Id)> = None;
        for case in structure.regions(construct) {
            let only_exits = case.is_empty()
                && body.exit_target(case.terminator) == Some(construct)
                && body[case.marker.previous()].op != Op::Fallthrough;
            let label = match direct {
                Some((arguments, merge)) if only_exits && arguments == body.arguments(case.terminator) => merge,
                None if only_exits => direct.insert((body.arguments(case.terminator), self.edge(case.terminator))).1,
                _ => {
                    self.ids[case.marker.index()] = self.emitter.fresh();
                    self.ids[case.marker.index()]
                }
            };
            let literals = body.literals(case.marker);
            if literals[0] != 0 {
                operands[1] = label;
            }
            for literal in literals[1..].chunks(words) {
                operands.extend(literal.iter().chain([&label]));
            }
        }
        self.raw(Op::Switch, &operands);
    }

    /// Starts an `Else` or a `Case`, unless its header branches past it.
    fn enter_region(&mut self, region: Region) -> Value {
        let label = self.ids[region.marker.index()];
        let frame = match self.frames.last_mut() {
            Some(frame) if label != 0 => frame,
            _ => return region.terminator.next(),
        };
        let edges: SmallVec<[Edge; 2]> =
            [(frame.header, region.marker)].into_iter().chain(frame.fallthrough.take()).collect();
        self.start_block(label, Start::Other);
        self.phis(region.marker, &edges);
        region.marker.next()
    }

    fn open_block(&mut self, construct: Construct) {
        let looping = self
            .frames
            .last()
            .and_then(|frame| frame.looping)
            .filter(|looping| looping.continue_block == Some(construct));
        if let Some(continue_target) = looping.and_then(|looping| looping.continue_target) {
            return self.push_frame(construct, continue_target);
        }
        self.open_selection(construct, planish_spec::SelectionControl::None);
        let zero = self.emitter.globals.u32_constant(0);
        let operands = [self.emitter.id(zero), self.emitter.fresh()];
        self.raw(Op::Switch, &operands);
        self.start_block(operands[1], Start::Other);
    }

    fn open_loop(&mut self, construct: Construct) {
        let body = self.body;
        let entry = self.split_block();
        self.block.start = Start::Header;
        let phis = self.block.offset;
        for (param, &initial) in body.params(construct).zip(body.values(construct)) {
            let initial = self.id(initial);
            self.phi(param, &[initial, entry, initial, 0]);
        }
        let view = View::new(&self.emitter.globals, body);
        let continue_block = continue_block(view, self.structure, construct, self.is_rigid);
        let has_step = continue_block.is_none() && body[self.structure.end(construct).previous()].op == Op::Next;
        let step = if has_step { Some(first_step(view, self.structure, construct)) } else { None };
        let outer_step = std::mem::replace(&mut self.step, step);
        let merge = self.emitter.fresh();
        let continue_target = continue_block.map(|_| self.emitter.fresh());
        self.push_frame(construct, merge);
        let looping = Looping { continue_block, phis, continue_operand: 0, continue_target, outer_step };
        self.frames[self.ids[construct.index()] as usize].looping = Some(looping);
    }

    /// Branches to a new block, and returns the label of the old one.
    fn split_block(&mut self) -> Id {
        let (from, label) = (self.block.label, self.emitter.fresh());
        self.end_header();
        self.raw(Op::Branch, &[label]);
        self.start_block(label, Start::Other);
        from
    }

    /// A loop's header can end only in a plain or conditional branch.
    pub(super) fn leave_header(&mut self) {
        if self.block.start == Start::Header {
            self.split_block();
        }
    }

    /// Writes the `OpLoopMerge`, if this block is a loop's header.
    fn end_header(&mut self) {
        if self.block.start != Start::Header {
            return;
        }
        let offset = self.words().len();
        // Only the loop's continue block can have opened since the loop did.
        let Some(frame) = self.frames.iter_mut().rfind(|frame| frame.looping.is_some()) else { return };
        frame.looping = frame.looping.map(|looping| Looping { continue_operand: offset + 2, ..looping });
        let operands: Ids = [frame.merge, 0].iter().chain(self.body.literals(frame.construct)).copied().collect();
        self.raw(Op::LoopMerge, &operands);
    }

    /// Starts the continue target of the innermost loop, unless the current block is new and can serve as it.
    pub(super) fn start_step(&mut self) {
        if self.block.start != Start::Staying || !self.block.is_empty {
            self.split_block();
        }
    }

    /// Records that this block takes `jump`, and returns the label that it goes to.
    fn edge(&mut self, jump: Value) -> Id {
        let position = self.ids[self.body.values(jump)[0].index()] as usize;
        let (frame, edge) = (&mut self.frames[position], (self.block.label, jump));
        match self.body[jump].op {
            Op::Exit => {
                frame.edges.push(edge);
                frame.merge
            }
            Op::Fallthrough => {
                frame.fallthrough = Some(edge);
                self.ids[jump.next().index()]
            }
            _ => self.back_edge(position, self.body.arguments(jump)),
        }
    }

    /// Completes a loop's header, now that its back edge is known, and returns its label.
    fn back_edge(&mut self, position: usize, arguments: &[Value]) -> Id {
        let (frame, from) = (&self.frames[position], self.block.label);
        let (header, params) = (frame.header, self.body.params(frame.construct).len());
        let Some(looping) = frame.looping else { return header };
        self.words()[looping.continue_operand] = looping.continue_target.unwrap_or(from);
        for index in 0..params {
            let phi_end = looping.phis + (index + 1) * LOOP_PHI_WORDS;
            self.words()[phi_end - 1] = from;
            if let Some(&argument) = arguments.get(index) {
                self.words()[phi_end - 2] = self.id(argument);
            }
        }
        header
    }

    fn close(&mut self, end: Value) {
        let construct = self.structure.construct(end);
        if self.body[construct].op == Op::Loop && self.body[end.previous()].op != Op::Next {
            // Even a loop that never repeats needs a back edge.
            let label = self.emitter.fresh();
            self.start_block(label, Start::Other);
            let header = self.back_edge(self.frames.len() - 1, &[]);
            self.raw(Op::Branch, &[header]);
        }
        let Some(frame) = self.frames.pop() else { return };
        if let Some(looping) = frame.looping {
            self.step = looping.outer_step;
        }
        self.start_block(frame.merge, Start::Other);
        self.phis(end, &frame.edges);
    }

    /// Gives an id to each `Param` after `marker`.
    fn phis(&mut self, marker: Value, edges: &[Edge]) {
        let body = self.body;
        for (index, param) in body.params(marker).enumerate() {
            let argument =
                |at: Value| if body[at].op == Op::Case { body.values(at)[index] } else { body.arguments(at)[index] };
            let mut pairs = Ids::new();
            for &(from, at) in edges {
                pairs.push(self.id(argument(at)));
                pairs.push(from);
            }
            if pairs.is_empty() {
                let undef = self.emitter.globals.undef(body[param].ty);
                self.ids[param.index()] = self.emitter.id(undef);
            } else if pairs.iter().step_by(2).all(|&id| id == pairs[0]) {
                self.ids[param.index()] = pairs[0];
            } else {
                self.phi(param, &pairs);
            }
        }
    }

    fn phi(&mut self, param: Value, pairs: &[Id]) {
        if !self.emitter.globals.allows_phi(self.body[param].ty) {
            self.emitter.fail(WriteError::Rigid(Op::Phi));
        }
        self.define(param, Op::Phi, pairs, &[]);
    }
}
