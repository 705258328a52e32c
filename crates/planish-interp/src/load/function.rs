//! Functions: calls, blocks, branches and phis.

use planish_spec::Op;
use rustc_hash::FxHashMap;

use super::order::{Links, structured_order};
use super::{Inst, Loader, Result};
use crate::code::{Block, Edge, Exit, Instruction, Term};
use crate::error::{malformed, unsupported};
use crate::{Action, BlockSpan, TypeId};

/// The rows through which a function is called.
#[derive(Clone)]
pub struct Callee {
    id: u32,
    parameters: Vec<Term>,
    result: Vec<Term>,
}

/// The state of lowering one function.
#[derive(Default)]
struct Body<'a> {
    result: Vec<Term>,
    /// The index in the code of the block with each label.
    blocks: FxHashMap<u32, usize>,
    /// The index of the edge between two labels.
    edges: FxHashMap<(u32, u32), usize>,
    /// Each phi, its block's label, and the rows to which edges bring its next value.
    phis: Vec<(Inst<'a>, u32, Vec<Term>)>,
    /// Where the present block's code ends, if an instruction within it stops the invocation.
    stop: Option<usize>,
}

impl<'a> Loader<'a> {
    /// Lowers the entry point and all that it calls.
    pub(super) fn lower_functions(&mut self, entry: u32) -> Result<()> {
        self.callee(entry)?;
        while let Some(callee) = self.callees.get(self.emit.code.functions.len()).cloned() {
            self.emit.code.functions.push(self.emit.code.blocks.len());
            self.function(&self.module.functions[&callee.id], callee.result)?;
        }
        Ok(())
    }

    /// The index of a function, which is queued for lowering if it is new.
    fn callee(&mut self, id: u32) -> Result<u32> {
        if let Some(&index) = self.callee_indices.get(&id) {
            return Ok(index);
        }
        let Some(insts) = self.module.functions.get(&id) else { return malformed(format!("%{id} is not a function")) };
        let mut parameters = Vec::new();
        for inst in insts.iter().filter(|inst| inst.op == Op::FunctionParameter) {
            let terms = self.fresh(self.ty(inst.ty)?)?;
            parameters.extend(&terms);
            self.define(inst, terms)?;
        }
        let result = self.fresh(self.ty(insts[0].ty)?)?;
        self.callee_indices.insert(id, self.callees.len() as u32);
        self.callees.push(Callee { id, parameters, result });
        Ok(self.callees.len() as u32 - 1)
    }

    pub(super) fn call(&mut self, inst: &Inst<'_>) -> Result<()> {
        let arguments = self.concatenate(inst.rest(1))?;
        let result = self.call_function(inst.word(0)?, &arguments, self.ty(inst.ty)?)?;
        self.define(inst, result)
    }

    pub(super) fn call_function(&mut self, id: u32, arguments: &[Term], result: TypeId) -> Result<Vec<Term>> {
        let (function, result) = (self.callee(id)?, self.fresh(result)?);
        self.spend(arguments.len() as u64)?;
        let callee = &self.callees[function as usize];
        if (arguments.len(), result.len()) != (callee.parameters.len(), callee.result.len()) {
            return malformed("it does not suit the function's type");
        }
        self.emit.copy(&callee.parameters, arguments);
        self.emit.push(Instruction::Call { function });
        self.emit.copy(&result, &callee.result);
        Ok(result)
    }

    fn function(&mut self, insts: &'a [Inst<'a>], result: Vec<Term>) -> Result<()> {
        let blocks: Vec<&[Inst<'a>]> = insts.chunk_by(|_, next| next.op != Op::Label).skip(1).collect();
        if blocks.is_empty() {
            return unsupported("a call of a function that has no body");
        }
        let order = structured_order(&self.links(insts, &blocks)?);
        let labels = order.iter().map(|&block| blocks[block][0].id);
        let mut body = Body { result, blocks: labels.zip(self.emit.code.blocks.len()..).collect(), ..Body::default() };
        for block in order {
            self.block(blocks[block], &mut body)?;
        }
        for (phi, label, arrivals) in &body.phis {
            for pair in phi.operands.chunks_exact(2) {
                // A block that is never reached has no edges.
                let Some(&edge) = body.edges.get(&(pair[1], *label)) else { continue };
                let value = self.value(pair[0]).map_err(|error| phi.blame(error))?;
                let copies = arrivals.iter().zip(value.terms.iter()).map(|(to, from)| (to.row, from.row));
                self.emit.code.edges[edge].copies.extend(copies);
            }
        }
        Ok(())
    }

    fn links(&self, insts: &[Inst<'_>], blocks: &[&[Inst<'_>]]) -> Result<Vec<Links>> {
        let indices: FxHashMap<u32, usize> = blocks.iter().map(|block| block[0].id).zip(0..).collect();
        let index = |label: &u32| {
            indices.get(label).copied().map_or_else(|| malformed(format!("%{label} is not a label here")), Ok)
        };
        // The length of a case depends on the selector's type, and the selector has not been lowered yet.
        let has_switch = insts.iter().any(|inst| inst.op == Op::Switch);
        let types: FxHashMap<u32, u32> =
            insts.iter().take_while(|_| has_switch).map(|inst| (inst.id, inst.ty)).collect();
        let link = |links: &mut Links, inst: &Inst<'_>| -> Result<()> {
            match inst.op {
                Op::SelectionMerge => links.declared.push(index(&inst.word(0)?)?),
                Op::LoopMerge => links.declared.extend([index(&inst.word(0)?)?, index(&inst.word(1)?)?]),
                Op::Branch => links.targets.push(index(&inst.word(0)?)?),
                Op::BranchConditional => links.targets.extend([index(&inst.word(1)?)?, index(&inst.word(2)?)?]),
                Op::Switch => {
                    let selector = inst.word(0)?;
                    let ty = match self.values.get(&selector) {
                        Some(value) => value.ty,
                        None => self.ty(types.get(&selector).copied().unwrap_or(0))?,
                    };
                    links.targets.push(index(&inst.word(1)?)?);
                    for (_, label) in cases(inst, self.component(ty)?.width())? {
                        links.targets.push(index(&label)?);
                    }
                }
                _ => {}
            }
            Ok(())
        };
        let of_block = |block: &&[Inst<'_>]| {
            let mut links = Links::default();
            block.iter().try_for_each(|inst| link(&mut links, inst).map_err(|error| inst.blame(error)))?;
            Ok(links)
        };
        blocks.iter().map(of_block).collect()
    }

    fn block(&mut self, insts: &[Inst<'a>], body: &mut Body<'a>) -> Result<()> {
        let (label, start, mut size) = (insts[0].id, self.emit.code.instructions.len(), 0);
        (self.emit.origin.file, self.emit.origin.line) = (0, 0);
        for inst in &insts[1..] {
            (self.emit.origin.op, self.emit.origin.offset) = (inst.op, inst.offset as u32);
            if self.follow_line(inst).map_err(|error| inst.blame(error))? {
                continue;
            }
            size += u32::from(inst.op != Op::Unreachable);
            if let Some(exit) = self.step(inst, label, body).map_err(|error| inst.blame(error))? {
                let code = &mut self.emit.code;
                let (end, exit) = body.stop.take().map_or((code.instructions.len(), exit), |end| (end, Exit::Stop));
                code.blocks.push(Block { body: start..end, exit, origin: self.emit.origin });
                code.spans.push(BlockSpan { words: insts[0].offset..inst.offset + 1, instructions: size });
                return Ok(());
            }
        }
        malformed(format!("the block %{label} has no end"))
    }

    /// Whether this instruction only says where in the source the next ones are.
    fn follow_line(&mut self, inst: &Inst<'_>) -> Result<bool> {
        (self.emit.origin.file, self.emit.origin.line) = match inst.op {
            Op::Line => (inst.word(0)?, inst.word(1)?),
            Op::DebugLine => {
                (self.module.sources.get(&inst.word(0)?).copied().unwrap_or(0), self.known(inst, 1)? as u32)
            }
            Op::NoLine | Op::DebugNoLine => (0, 0),
            _ => return Ok(false),
        };
        Ok(true)
    }

    /// Lowers an instruction, and gives the block's exit if it is the last.
    fn step(&mut self, inst: &Inst<'a>, label: u32, body: &mut Body<'a>) -> Result<Option<Exit>> {
        let (selector, cases, default) = match inst.op {
            Op::Branch => (None, Vec::new(), inst.word(0)?),
            Op::BranchConditional => (Some(self.scalar(inst, 0)?), vec![(0, inst.word(2)?)], inst.word(1)?),
            Op::Switch => {
                let selector = self.scalar(inst, 0)?;
                (Some(selector), cases(inst, selector.ty.width())?, inst.word(1)?)
            }
            Op::Return => return Ok(Some(Exit::Return)),
            Op::ReturnValue => {
                let value = self.terms(inst, 0)?;
                self.emit.copy(&body.result, &value);
                return Ok(Some(Exit::Return));
            }
            Op::Kill | Op::TerminateInvocation => return Ok(Some(Exit::Kill)),
            Op::EmitMeshTasksEXT => return self.emit_instruction(inst).map(|()| Some(Exit::Kill)),
            Op::Unreachable => return Ok(Some(Exit::Unreachable)),
            Op::IgnoreIntersectionKHR | Op::TerminateRayKHR | Op::IgnoreIntersectionNV | Op::TerminateRayNV => {
                self.emit.push(Instruction::Record { action: Action::Instruction(inst.op), values: [].into() });
                body.stop.get_or_insert(self.emit.code.instructions.len());
                // Those of NV do not end their block.
                return Ok(matches!(inst.op, Op::IgnoreIntersectionKHR | Op::TerminateRayKHR).then_some(Exit::Stop));
            }
            Op::Phi => {
                let ty = self.ty(inst.ty)?;
                let (arrivals, terms) = (self.fresh(ty)?, self.fresh(ty)?);
                self.emit.copy(&terms, &arrivals);
                body.phis.push((*inst, label, arrivals));
                self.define(inst, terms)?;
                return Ok(None);
            }
            _ => {
                self.instruction(inst)?;
                return Ok(None);
            }
        };
        let edges = &mut self.emit.code.edges;
        let mut edge = |to: u32| {
            let Some(&target) = body.blocks.get(&to) else { return malformed(format!("%{to} is not a label here")) };
            Ok(*body.edges.entry((label, to)).or_insert_with(|| {
                edges.push(Edge { target, copies: Vec::new() });
                edges.len() - 1
            }))
        };
        let mut cases = cases.into_iter().map(|(value, to)| Ok((value, edge(to)?))).collect::<Result<Box<[_]>>>()?;
        cases.sort_unstable();
        Ok(Some(Exit::Branch { selector, cases, default: edge(default)? }))
    }
}

/// The values and labels of an `OpSwitch`.
fn cases(inst: &Inst<'_>, width: u32) -> Result<Vec<(u64, u32)>> {
    let words = width.div_ceil(32) as usize;
    (2..inst.operands.len())
        .step_by(words + 1)
        .map(|at| Ok((inst.literal(at, width)?, inst.word(at + words)?)))
        .collect()
}
