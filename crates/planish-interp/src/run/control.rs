//! Decides which lanes run next: those that wait at the earliest block of the innermost call.

use std::cmp::Reverse;

use planish_spec::arith::Number;
use smallvec::SmallVec;

use super::{Machine, Mask, Result};
use crate::FaultKind;
use crate::code::{Exit, Instruction, Term};

/// Issuing an instruction costs about as much as running it for this many lanes.
const ISSUE_WORK: usize = 16;

/// One call of a function.
#[derive(Default)]
struct Frame {
    /// Blocks and the lanes that wait there, the earliest last.
    waiting: Vec<(usize, Mask)>,
    returned: Mask,
    /// The caller's block, and the instruction after the call.
    resume: (usize, usize),
}

impl Frame {
    fn wait(&mut self, block: usize, lanes: Mask) {
        match self.waiting.binary_search_by_key(&Reverse(block), |&(block, _)| Reverse(block)) {
            Ok(at) => self.waiting[at].1.add(&lanes),
            Err(at) => self.waiting.insert(at, (block, lanes)),
        }
    }
}

impl Machine<'_> {
    pub(super) fn run_entry_point(&mut self) -> Result {
        let code = &self.program.code;
        let (mut frame, mut callers) = (Frame::default(), Vec::<Frame>::new());
        frame.wait(code.functions[0], self.active.mask);
        'schedule: loop {
            let (block, start, lanes) = match frame.waiting.pop() {
                Some((block, lanes)) => (block, code.blocks[block].body.start, lanes),
                None => {
                    let Some(caller) = callers.pop() else { return Ok(()) };
                    let Frame { returned, resume: (block, next), .. } = std::mem::replace(&mut frame, caller);
                    if returned.is_empty() {
                        continue;
                    }
                    (block, next, returned)
                }
            };
            self.active.set(lanes);
            self.report.blocks[block] = true;
            let work = (self.active.list.len() + ISSUE_WORK) as u64;
            self.report.work += work;
            for index in start..code.blocks[block].body.end {
                (self.steps, self.report.work) = (self.steps + 1, self.report.work + work);
                self.execute(index)?;
                if let Instruction::Call { function } = code.instructions[index] {
                    if callers.len() >= code.functions.len() {
                        return Err(self.fault(
                            FaultKind::Usage,
                            self.active.list[0],
                            "a function calls itself".into(),
                        ));
                    }
                    callers
                        .push(std::mem::replace(&mut frame, Frame { resume: (block, index + 1), ..Frame::default() }));
                    frame.wait(code.functions[function as usize], lanes);
                    continue 'schedule;
                }
            }
            self.leave(block, &mut frame)?;
        }
    }

    fn leave(&mut self, block: usize, frame: &mut Frame) -> Result {
        let (code, first) = (&self.program.code, self.active.list[0]);
        self.origin = code.blocks[block].origin;
        self.steps += 1;
        if self.steps > self.checks.step_limit {
            let detail = format!("it has not ended after {} operations", self.checks.step_limit);
            return Err(self.fault(FaultKind::StepLimit, first, detail));
        }
        match code.blocks[block].exit {
            Exit::Return => frame.returned.add(&self.active.mask),
            Exit::Kill => self.discarded.add(&self.active.mask),
            Exit::Stop => {}
            Exit::Unreachable => {
                return Err(self.fault(
                    FaultKind::Unreachable,
                    first,
                    "the module promised that control never comes here".into(),
                ));
            }
            Exit::Branch { selector: None, default, .. } => self.take(default, self.active.mask, frame),
            Exit::Branch { selector: Some(selector), ref cases, default } => {
                if selector.ty.width() > 1 && self.traces(code.instructions.len() + block) {
                    let pair = |chosen: Number| cases.iter().map(move |&(bits, _)| [chosen, Number { bits, ..chosen }]);
                    self.report.comparisons.extend(self.number(selector, first).into_iter().flat_map(pair));
                }
                for (edge, lanes) in self.split(selector, cases, default)? {
                    self.take(edge, lanes, frame);
                }
            }
        }
        Ok(())
    }

    /// The edges that lanes take, and which take each.
    fn split(&self, selector: Term, cases: &[(u64, usize)], default: usize) -> Result<SmallVec<[(usize, Mask); 2]>> {
        let (bits, lanes) = (self.rows.bits(selector.row), &self.active.list);
        if !self.are_defined([selector.row]) {
            let lane = lanes.iter().copied().find(|&lane| self.rows.get(selector.row, lane).is_none());
            return Err(self.fault(FaultKind::Undefined, lane.unwrap_or(0), "a branch depends on it".into()));
        }
        let edge_of = |lane: usize| {
            cases.binary_search_by_key(&bits[lane].get(), |&(value, _)| value).map_or(default, |at| cases[at].1)
        };
        let mut ways = SmallVec::<[(usize, Mask); 2]>::new();
        if self.rows.varying_bits(selector.row, &self.active) == 0 {
            ways.push((edge_of(lanes[0]), self.active.mask));
            return Ok(ways);
        }
        for &lane in lanes {
            let edge = edge_of(lane);
            let way = ways.iter().position(|&(taken, _)| taken == edge).unwrap_or_else(|| {
                ways.push((edge, Mask::default()));
                ways.len() - 1
            });
            ways[way].1.insert(lane);
        }
        Ok(ways)
    }

    fn take(&mut self, index: usize, lanes: Mask, frame: &mut Frame) {
        let edge = &self.program.code.edges[index];
        self.report.edges[index] = true;
        if !edge.copies.is_empty() {
            self.active.set(lanes);
            edge.copies.iter().for_each(|&(to, from)| self.rows.copy(to, from, &self.active));
        }
        frame.wait(edge.target, lanes);
    }
}
