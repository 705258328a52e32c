//! Lays a function's blocks out as nested constructs.
//!
//! A block with one way in is placed where it is branched to. Any other follows the `End` of a
//! construct, and branches to it become exits: a header's own construct for its merge block, and a
//! `Block` for a continue target, a case that is fallen into, or a join that no header declares.

use planish_ir::{Code, Construct, Op, Shape, Value, Values};
use planish_spec::SelectionControl;
use rustc_hash::FxHashMap;
use smallvec::{SmallVec, smallvec};

use super::decode::Raw;
use super::graph::{BlockId, Graph};
use super::instruction::Reader;
use super::scan::FunctionOutline;
use super::{Result, malformed, unsupported};
use crate::limits::MAX_CONTROL_DEPTH;

/// An `OpPhi` with more predecessors than this is indexed rather than searched.
const MAX_SEARCHED: usize = 16;

pub fn read(mut reader: Reader, function: &FunctionOutline, graph: &Graph) -> Result<Code> {
    reader.parameters(function.offset, function.header_end)?;
    let count = graph.nodes.len();
    let mut layout = Layout {
        reader,
        graph,
        tasks: Vec::with_capacity(count.min(32)),
        states: vec![State::Waiting; count],

        incoming: FxHashMap::default(),
    };
    if count > 0 {
        layout.enter(0, &[])?;
    }
    while let Some(task) = layout.tasks.pop() {
        layout.perform(task)?;
    }
    Ok(layout.reader.out.body)
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum State {
    Waiting,
    /// A branch to the block is this jump to this construct.
    Target(Op, Construct),
    Placed,
}

type Literals = SmallVec<[u32; 4]>;
type Cases<T> = SmallVec<[T; 8]>;

enum Task {
    Branch {
        from: BlockId,
        to: BlockId,
    },
    Else,
    Case {
        header: BlockId,
        switch: Construct,
        target: BlockId,
        literals: Literals,
    },
    /// Ends the innermost construct, and goes on with the block that its exits lead to.
    Close {
        then: Option<BlockId>,
    },
    /// Ends the `Block` round a case, and falls into the next.
    CloseCase {
        switch: Construct,
        next: BlockId,
    },
    /// Nothing branches back to this header any more.
    Retire(BlockId),
}

struct Layout<'a, 'w> {
    reader: Reader<'a, 'w>,
    graph: &'a Graph,
    tasks: Vec<Task>,
    states: Vec<State>,

    /// For a large `OpPhi` and the label of a predecessor, the id that comes from there.
    incoming: FxHashMap<(u32, u32), u32>,
}

impl<'w> Layout<'_, 'w> {
    fn perform(&mut self, task: Task) -> Result<()> {
        match task {
            Task::Branch { from, to } => self.branch(from, to)?,
            Task::Else => self.reader.out.else_(),
            Task::Case { header, switch, target, literals } => self.case(header, switch, target, &literals)?,
            Task::Close { then: None } => {
                self.close();
                self.reader.out.mark(Op::Unreachable);
            }
            Task::Close { then: Some(block) } => {
                let results = self.close_towards(block)?;
                self.enter(block, &results)?;
            }
            Task::CloseCase { switch, next } => {
                let results = self.close_towards(next)?;
                self.reader.out.jump(Op::Fallthrough, switch, results);
            }
            Task::Retire(header) => self.states[header] = State::Placed,
        }
        Ok(())
    }

    fn branch(&mut self, from: BlockId, to: BlockId) -> Result<()> {
        let mut arguments = Values::new();
        self.arguments(from, to, &mut arguments)?;
        match self.states[to] {
            State::Target(op, construct) if op == Op::Exit || self.reader.out.innermost() == Some(construct) => {
                self.reader.out.jump(op, construct, arguments.iter().copied());
                Ok(())
            }
            _ => self.enter(to, &arguments),
        }
    }

    /// Places a block here, given the values of its phis.
    fn enter(&mut self, block: BlockId, values: &[Value]) -> Result<()> {
        let node = &self.graph.nodes[block];
        if self.states[block] != State::Waiting {
            return Err(malformed(node.outline.label, "the control flow that reaches this block is not structured"));
        }
        self.states[block] = State::Placed;
        if self.reader.out.depth() > MAX_CONTROL_DEPTH {
            let cause = format!("control flow is nested past the limit of {MAX_CONTROL_DEPTH} levels");
            return Err(unsupported(node.outline.label, cause));
        }
        self.reader.start_block();
        let control = self.control(block)?;
        if values.is_empty()
            && let Some(phi) = self.phis(block).next()
        {
            return Err(phi.error("it stands in the function's first block"));
        }
        if let Some(continue_target) = node.continue_target {
            let construct = self.open(Op::Loop, values, &control, node.merge);
            self.states[block] = State::Target(Op::Next, construct);
            self.tasks.push(Task::Retire(block));
            let params = self.params(block)?;
            self.bind(block, &params)?;
            self.read_code(block)?;
            // A continue target that only the header leads to can simply follow it.
            let follows =
                self.graph.successors(block).iter().all(|&next| next == continue_target || Some(next) == node.merge);
            if continue_target != block && !follows && self.can_follow(continue_target) {
                self.open(Op::Block, &[], &[], Some(continue_target));
            }
            self.terminator(block, None, &[SelectionControl::None])
        } else {
            self.bind(block, values)?;
            self.read_code(block)?;
            self.terminator(block, node.merge, &control)
        }
    }

    fn read_code(&mut self, block: BlockId) -> Result<()> {
        let outline = &self.graph.nodes[block].outline;
        self.reader.instructions(outline.start, outline.terminator)?;
        self.reader.locate();
        Ok(())
    }

    fn terminator(&mut self, block: BlockId, mut merge: Option<BlockId>, control: &[u32]) -> Result<()> {
        let graph = self.graph;
        let is_header = merge.is_some();
        for join in graph.joins(block) {
            // The joins lie within the selection, so its merge block must come after them.
            if merge.is_some() {
                self.open(Op::Block, &[], &[], merge.take());
            }
            self.open(Op::Block, &[], &[], Some(join));
        }
        let raw = self.reader.decoder.raw(graph.nodes[block].outline.terminator);
        let branch = |to: BlockId| Task::Branch { from: block, to };
        match (raw.op, graph.successors(block)) {
            (Op::Switch, targets) => self.switch(&raw, block, targets, merge, control)?,
            (_, []) => self.reader.instruction(raw.offset)?,
            (_, &[then, otherwise]) if then != otherwise => {
                let condition = self.reader.decoder.value(&raw, raw.operands[0])?;
                let exits = |to: BlockId| matches!(self.states[to], State::Target(Op::Exit, _));
                if !is_header && (exits(then) || exits(otherwise)) {
                    let leaving = if exits(then) { then } else { otherwise };
                    self.conditional_exit(&raw, condition, block, [then, otherwise], leaving)?;
                    self.tasks.push(branch(if leaving == then { otherwise } else { then }));
                } else {
                    let construct = self.open(Op::If, &[condition], control, merge);
                    self.reader.check(&raw, construct.opener())?;
                    self.tasks.extend([branch(otherwise), Task::Else, branch(then)]);
                }
            }
            (_, &[target, ..]) => {
                if merge.is_some() {
                    self.open(Op::Block, &[], &[], merge);
                }
                self.tasks.push(branch(target));
            }
        }
        Ok(())
    }

    /// A branch with no merge of its own: one way leaves, and the other carries on at this level.
    fn conditional_exit(
        &mut self,
        raw: &Raw,
        condition: Value,
        from: BlockId,
        arms: [BlockId; 2],
        leaving: BlockId,
    ) -> Result<()> {
        let construct = self.reader.out.if_(condition);
        self.reader.check(raw, construct.opener())?;
        if arms[0] != leaving {
            self.reader.out.else_();
        }
        self.branch(from, leaving)?;
        self.reader.out.close();
        Ok(())
    }

    fn switch(
        &mut self,
        raw: &Raw,
        header: BlockId,
        targets: &[BlockId],
        merge: Option<BlockId>,
        control: &[u32],
    ) -> Result<()> {
        let selector = self.reader.decoder.value(raw, raw.operands[0])?;
        // One case for each target, the default first.
        let mut cases: Cases<(BlockId, Literals)> = smallvec![(targets[0], smallvec![1])];
        let mut positions = FxHashMap::with_capacity_and_hasher(targets.len(), Default::default());
        positions.insert(targets[0], 0);
        let stride = (raw.operands.len() - 2) / (targets.len() - 1).max(1);
        for (&target, pair) in targets[1..].iter().zip(raw.operands[2..].chunks(stride.max(1))) {
            let position = *positions.entry(target).or_insert(cases.len());
            if position == cases.len() {
                cases.push((target, smallvec![0]));
            }
            cases[position].1.extend_from_slice(&pair[..stride - 1]);
        }

        // Each case must come just before the one that it falls into.
        let falls_into =
            |position: usize| self.graph.falls_into(cases[position].0).and_then(|next| positions.get(&next).copied());
        let mut fallen_into: Cases<bool> = smallvec![false; cases.len()];
        for next in (0..cases.len()).filter_map(falls_into) {
            if fallen_into[next] {
                return Err(raw.error("two cases fall into the same one"));
            }
            fallen_into[next] = true;
        }
        let heads = (1..cases.len()).chain([0]).filter(|&position| !fallen_into[position]);
        let order: Cases<usize> =
            heads.flat_map(|head| std::iter::successors(Some(head), |&at| falls_into(at))).collect();
        if order.len() != cases.len() {
            return Err(raw.error("its cases fall into each other"));
        }

        let switch = self.open(Op::Switch, &[selector], control, merge);
        self.reader.check(raw, switch.opener())?;
        for &position in order.iter().rev() {
            let target = cases[position].0;
            let literals = std::mem::take(&mut cases[position].1);
            self.tasks.push(Task::Case { header, switch, target, literals });
        }
        Ok(())
    }

    fn case(&mut self, header: BlockId, switch: Construct, target: BlockId, literals: &[u32]) -> Result<()> {
        if self.states[target] != State::Waiting {
            self.reader.out.case(&[], literals);
            return self.branch(header, target);
        }
        let mut initial = Values::new();
        self.arguments(header, target, &mut initial)?;
        self.reader.out.case(&initial, literals);
        let values = self.params(target)?;
        if let Some(next) = self.graph.falls_into(target) {
            if !matches!(self.tasks.last(), Some(&Task::Case { target, .. }) if target == next)
                || !self.can_follow(next)
            {
                return Err(malformed(self.graph.nodes[target].outline.label, "this case falls out of its switch"));
            }
            let block = self.reader.out.block();
            self.states[next] = State::Target(Op::Exit, block);
            self.tasks.push(Task::CloseCase { switch, next });
        }
        self.enter(target, &values)
    }

    fn can_follow(&self, block: BlockId) -> bool {
        self.graph.nodes[block].reachable && self.states[block] == State::Waiting
    }

    /// Opens a construct, whose exits lead to `then` unless that is never reached or belongs to another construct.
    fn open(&mut self, op: Op, values: &[Value], literals: &[u32], then: Option<BlockId>) -> Construct {
        let construct = self.reader.out.open(op, values, literals);
        let then = then.filter(|&block| self.can_follow(block));
        if let Some(block) = then {
            self.states[block] = State::Target(Op::Exit, construct);
        }

        self.tasks.push(Task::Close { then });
        construct
    }

    fn close(&mut self) {
        self.reader.start_block();
        self.reader.out.close();
    }

    /// Ends a construct, with a result for each phi of the block that its exits lead to.
    fn close_towards(&mut self, block: BlockId) -> Result<Values> {
        self.close();
        self.states[block] = State::Waiting;
        self.params(block)
    }

    /// The literals of a block's merge instruction.
    fn control(&mut self, block: BlockId) -> Result<SmallVec<[u32; 2]>> {
        let decoder = &mut *self.reader.decoder;
        let merge = self.graph.nodes[block].outline.merge.map(|offset| decoder.raw(offset));
        let labels = |raw: &Raw| if raw.op == Op::LoopMerge { 2 } else { 1 };
        let Some(raw) = merge.filter(|raw| raw.operands[labels(raw)..] != [SelectionControl::None]) else {
            return Ok(SmallVec::from_buf_and_len([SelectionControl::None; 2], 1));
        };
        decoder.split_after(&raw, labels(&raw))?;
        Ok(SmallVec::from_slice(&decoder.literals))
    }

    #[inline]
    fn phis(&self, block: BlockId) -> impl Iterator<Item = Raw<'w>> + use<'w> {
        let outline = &self.graph.nodes[block].outline;
        Raw::all(Op::Phi, self.reader.decoder.words, outline.start, outline.phis_end)
    }

    /// A `Param` for each phi of `block`.
    fn params(&mut self, block: BlockId) -> Result<Values> {
        let mut params = Values::new();
        for phi in self.phis(block) {
            params.push(self.reader.param_for(&phi)?);
        }
        Ok(params)
    }

    fn bind(&mut self, block: BlockId, values: &[Value]) -> Result<()> {
        for (&value, phi) in values.iter().zip(self.phis(block)) {
            self.reader.bind_phi(&phi, value)?;
        }
        Ok(())
    }

    /// Adds what each phi of `to` takes from `from` to `arguments`.
    fn arguments(&mut self, from: BlockId, to: BlockId, arguments: &mut Values) -> Result<()> {
        let label = self.graph.nodes[from].label;
        for phi in self.phis(to) {
            let mut pairs = phi.operands.chunks_exact(2);
            let id = if pairs.len() <= MAX_SEARCHED {
                pairs.find(|pair| pair[1] == label).map(|pair| pair[0])
            } else {
                if !self.incoming.contains_key(&(phi.result, phi.operands[1])) {
                    self.incoming.extend(pairs.map(|pair| ((phi.result, pair[1]), pair[0])));
                }
                self.incoming.get(&(phi.result, label)).copied()
            };
            let id = id.ok_or_else(|| phi.error(format_args!("it has no value for the block with id {label}")))?;
            let value = self.reader.decoder.value(&phi, id)?;
            if self.reader.view().shape(value) == Shape::Void {
                return Err(phi.error(format_args!("id {id} is not a value")));
            }
            if self.reader.view().ty(value) != self.reader.decoder.result_type(&phi)?
                || self.reader.globals.as_function(value).is_some()
            {
                return Err(phi.error(format_args!("id {id} has another type")));
            }
            arguments.push(value);
        }
        Ok(())
    }
}
