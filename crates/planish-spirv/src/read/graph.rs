//! A function's blocks as a graph: which can be reached, and where paths join.

use std::ops::Range;

use planish_ir::Op;

use super::Result;
use super::decode::{Decoder, Raw};
use super::scan::BlockOutline;

pub type BlockId = usize;

pub struct Node {
    pub outline: BlockOutline,
    pub label: u32,
    pub merge: Option<BlockId>,
    /// Set for a loop's header.
    pub continue_target: Option<BlockId>,
    pub reachable: bool,
    /// How many reachable blocks branch here, other than back to a loop's header.
    predecessors: u32,
    /// Whether some header names it as its merge, its continue target or one of its cases.
    declared: bool,
    successors: Range<usize>,
    /// Once it has been explored, the last block that was counted as its predecessor, or itself.
    counted: Option<BlockId>,
}

/// It is reused for each function, to keep its allocations.
#[derive(Default)]
pub struct Graph {
    pub nodes: Vec<Node>,
    /// For a switch, the default comes first.
    successors: Vec<BlockId>,
    /// Where paths rejoin without a header saying so, as (dominator, block), sorted by dominator and
    /// then with the latest join first.
    joins: Vec<(BlockId, BlockId)>,
    /// For each case of a switch, the case that it falls into. Empty if there is no such thing.
    fallthroughs: Vec<Option<BlockId>>,
    /// The reachable blocks.
    postorder: Vec<BlockId>,
}

impl Graph {
    pub fn study(&mut self, decoder: &mut Decoder, blocks: &[BlockOutline]) -> Result<()> {
        for (index, block) in blocks.iter().enumerate() {
            decoder.ids.bind_block(decoder.words[block.label + 1], index);
        }
        self.nodes.clear();
        self.successors.clear();
        self.joins.clear();
        self.fallthroughs.clear();
        self.nodes.reserve(blocks.len());
        self.successors.reserve(blocks.len() * 2);
        for &outline in blocks {
            self.add_node(decoder, outline)?;
        }
        if !blocks.is_empty() {
            let mut postorder = std::mem::take(&mut self.postorder);
            self.explore(&mut postorder);
            self.find_joins(decoder, &postorder);
            self.postorder = postorder;
        }
        Ok(())
    }

    pub fn has_branches(&self) -> bool {
        !self.successors.is_empty()
    }

    pub fn successors(&self, block: BlockId) -> &[BlockId] {
        &self.successors[self.nodes[block].successors.clone()]
    }

    /// The undeclared joins that `block` immediately dominates, latest first.
    pub fn joins(&self, block: BlockId) -> impl Iterator<Item = BlockId> {
        let first = self.joins.partition_point(|&(dominator, _)| dominator < block);
        self.joins[first..].iter().take_while(move |&&(dominator, _)| dominator == block).map(|&(_, join)| join)
    }

    pub fn falls_into(&self, case: BlockId) -> Option<BlockId> {
        *self.fallthroughs.get(case)?
    }

    fn add_node(&mut self, decoder: &Decoder, outline: BlockOutline) -> Result<()> {
        let block = |raw: &Raw, index: usize| {
            raw.operands
                .get(index)
                .and_then(|&id| decoder.ids.block(id))
                .ok_or_else(|| raw.error("it lacks a label of this function"))
        };
        let (mut merge, mut continue_target) = (None, None);
        if let Some(raw) = outline.merge.map(|offset| Raw::core(decoder.words, offset)) {
            merge = Some(block(&raw, 0)?);
            if raw.op == Op::LoopMerge {
                continue_target = Some(block(&raw, 1)?);
            }
        }
        let raw = Raw::core(decoder.words, outline.terminator);
        let first = self.successors.len();
        match raw.op {
            Op::Branch => self.successors.push(block(&raw, 0)?),
            Op::BranchConditional => self.successors.extend([block(&raw, 1)?, block(&raw, 2)?]),
            Op::Switch => {
                self.successors.push(block(&raw, 1)?);
                let stride = selector_words(decoder, &raw)? + 1;
                for index in (2..raw.operands.len()).step_by(stride) {
                    self.successors.push(block(&raw, index + stride - 1)?);
                }
            }
            _ => {}
        }
        let label = decoder.words[outline.label + 1];
        let successors = first..self.successors.len();
        self.nodes.push(Node {
            outline,
            label,
            merge,
            continue_target,
            reachable: false,
            predecessors: 0,
            declared: false,
            successors,
            counted: None,
        });
        Ok(())
    }

    /// Finds the reachable blocks, in postorder, and counts their predecessors.
    fn explore(&mut self, postorder: &mut Vec<BlockId>) {
        postorder.clear();
        postorder.reserve(self.nodes.len());
        let mut stack = Vec::with_capacity(self.nodes.len().min(256));
        stack.push((0, self.nodes[0].successors.clone()));
        self.nodes[0].reachable = true;
        while let Some((block, edges)) = stack.last_mut() {
            let block = *block;
            if let Some(edge) = edges.next() {
                let node = &mut self.nodes[self.successors[edge]];
                if !node.reachable {
                    node.reachable = true;
                    stack.push((self.successors[edge], node.successors.clone()));
                }
                continue;
            }
            stack.pop();
            // A successor that has not finished is an ancestor, so the edge to it goes back.
            for &successor in &self.successors[self.nodes[block].successors.clone()] {
                let node = &mut self.nodes[successor];
                if node.counted.is_some_and(|last| last != block) {
                    node.counted = Some(block);
                    node.predecessors += 1;
                }
            }
            self.nodes[block].counted = Some(block);
            postorder.push(block);
        }
    }

    fn find_joins(&mut self, decoder: &Decoder, postorder: &[BlockId]) {
        for &block in postorder {
            for target in [self.nodes[block].merge, self.nodes[block].continue_target].into_iter().flatten() {
                self.nodes[target].declared |= target != block;
            }
        }
        let is_join = |node: &Node| node.predecessors > 1 && !node.declared;
        // The usual case: every join is declared, and no case falls through.
        if !self.nodes.iter().any(is_join) {
            return;
        }
        let mut rank = vec![0; self.nodes.len()];
        for (number, &block) in postorder.iter().enumerate() {
            rank[block] = number;
        }
        let dominators = self.dominators(postorder, &rank);
        let mut is_case = vec![false; self.nodes.len()];
        for &block in postorder {
            if decoder.raw(self.nodes[block].outline.terminator).op == Op::Switch {
                for &case in self.successors(block).iter() {
                    is_case[case] |= dominators[case] == block;
                }
            }
        }
        self.fallthroughs = vec![None; self.nodes.len()];
        for &block in postorder {
            if is_join(&self.nodes[block]) && !is_case[block] {
                self.joins.push((dominators[block], block));
            }
            for &target in &self.successors[self.nodes[block].successors.clone()] {
                let header = dominators[target];
                if is_case[target] && is_join(&self.nodes[target]) && block != header && rank[target] < rank[block] {
                    let mut case = block;
                    while dominators[case] != header && case != 0 {
                        case = dominators[case];
                    }
                    self.fallthroughs[case] = Some(target);
                }
            }
        }
        self.joins.sort_by_key(|&(dominator, _)| dominator);
    }

    /// Each block's immediate dominator. Back edges change none, so one pass is enough.
    fn dominators(&self, postorder: &[BlockId], rank: &[usize]) -> Vec<BlockId> {
        let mut dominators: Vec<Option<BlockId>> = vec![None; self.nodes.len()];
        // A further dominator of each block, and how far up it is. The distances are skew-binary, so the
        // way up from each of a loop's many breaks takes logarithmic time.
        let mut skips: Vec<(BlockId, usize)> = vec![(0, 0); self.nodes.len()];
        for &block in postorder.iter().rev() {
            if let Some(parent) = dominators[block] {
                let (first, second) = (skips[parent], skips[skips[parent].0]);
                skips[block] = if first.1 == second.1 { (second.0, 2 * first.1 + 1) } else { (parent, 1) };
            }
            for &target in self.successors(block).iter().filter(|&&target| rank[target] < rank[block]) {
                let (mut a, mut b) = (block, dominators[target].unwrap_or(block));
                while a != b {
                    let (deeper, other) = if rank[a] < rank[b] { (&mut a, b) } else { (&mut b, a) };
                    let skip = skips[*deeper].0;
                    *deeper = if rank[skip] <= rank[other] { skip } else { dominators[*deeper].unwrap_or(0) };
                }
                dominators[target] = Some(a);
            }
        }
        dominators.into_iter().map(|dominator| dominator.unwrap_or(0)).collect()
    }
}

/// How many words each literal of a switch takes, which is decided by the type of its selector.
fn selector_words(decoder: &Decoder, switch: &Raw) -> Result<usize> {
    let definition = |id: u32| decoder.ids.definition(id).map(|offset| decoder.raw(offset));
    let ty = definition(switch.operands[0]).and_then(|selector| definition(selector.type_id));
    match ty.map(|ty| (ty.op, ty.operands)) {
        Some((Op::TypeInt, &[width @ 1..=64, _])) => Ok(width.div_ceil(32) as usize),
        _ => Err(switch.error("its selector is not an integer")),
    }
}
