//! The first pass over the words: checks their framing, and finds every id, function and block.

use std::ops::Range;

use planish_ir::{Class, Role, Value};
use planish_spec::binary::{HEADER_WORDS, MAGIC, Version, split_first_word};
use planish_spec::{Capability, Op};

use super::ids::Ids;
use super::{Result, malformed, unsupported};
use crate::limits::MAX_WORDS;

/// Where things are, as word offsets.
pub struct Outline {
    /// The instructions outside functions, and each `OpFunction`, without the annotations.
    pub declarations: Vec<u32>,
    pub functions: Vec<FunctionOutline>,
    pub blocks: Vec<BlockOutline>,
}

pub struct FunctionOutline {
    pub offset: usize,
    /// Where its parameters end.
    pub header_end: usize,
    pub end: usize,
    pub blocks: Range<usize>,
}

impl FunctionOutline {
    /// A guess at its number of instructions.
    pub fn size(&self) -> usize {
        (self.end - self.offset) / 4 + 8
    }
}

#[derive(Clone, Copy)]
pub struct BlockOutline {
    pub label: usize,
    /// Where its label ends.
    pub start: usize,
    /// Where its last `OpPhi` ends.
    pub phis_end: usize,
    pub merge: Option<usize>,
    pub terminator: usize,
}

pub fn scan(words: &[u32]) -> Result<(Outline, Ids)> {
    check_header(words)?;
    // Room for a small module, where growing step by step would take a good part of the time.
    let room = (words.len() / 4).min(1024);
    let outline =
        Outline { declarations: Vec::with_capacity(room), functions: Vec::new(), blocks: Vec::with_capacity(room / 8) };
    let mut scanner =
        Scanner { outline, ids: Ids::new(words[3], words.len()), globals: 0, function: None, block: None };
    // After something that we don't understand, go on: a file that is also cut short is an error.
    let version = Version(words[1]);
    let mut unknown = None;
    if version > Version::NEWEST {
        unknown = Some(unsupported(1, format_args!("SPIR-V {version} is too new")));
    }
    let mut offset = HEADER_WORDS;
    while let Some(&first) = words.get(offset) {
        let (op, length) = split_first_word(first);
        if length == 0 {
            return Err(malformed(offset, "an instruction has a length of zero"));
        }
        let Some(instruction) = words.get(offset..offset + length) else {
            let left = words.len() - offset;
            return Err(malformed(
                offset,
                format_args!("the module is cut short: {op} has {left} of its {length} words"),
            ));
        };
        if unknown.is_none() {
            match scanner.visit(op, &instruction[1..], offset) {
                Err(error @ super::ReadError::Unsupported { .. }) => unknown = Some(error),
                other => other?,
            }
        }
        offset += length;
    }
    match unknown {
        Some(error) => Err(error),
        None if scanner.function.is_some() => Err(malformed(offset, "the module is cut short inside a function")),
        None => Ok((scanner.outline, scanner.ids)),
    }
}

fn check_header(words: &[u32]) -> Result<()> {
    match *words {
        [] => Err(malformed(0, "not SPIR-V: it is empty")),
        [magic, ..] if magic != MAGIC => {
            Err(malformed(0, format_args!("not SPIR-V: it starts with {magic:#010x}, not {MAGIC:#010x}")))
        }
        _ if words.len() < HEADER_WORDS => Err(malformed(words.len(), "the module is cut short inside its header")),
        [_, version, ..] if version & 0xFF00_00FF != 0 || Version(version) < Version::new(1, 0) => {
            Err(malformed(1, format_args!("{version:#010x} is not a SPIR-V version")))
        }
        _ if words.len() > MAX_WORDS => {
            Err(unsupported(0, format_args!("the module is past the limit of {MAX_WORDS} words")))
        }
        _ => Ok(()),
    }
}

struct Scanner {
    outline: Outline,
    ids: Ids,
    globals: usize,
    function: Option<FunctionOutline>,
    block: Option<BlockOutline>,
}

impl Scanner {
    #[inline]
    fn visit(&mut self, op: Op, operands: &[u32], offset: usize) -> Result<()> {
        let info = match op.info() {
            Some(info) if op.is_core() => info,
            _ => return Err(unsupported(offset, format_args!("opcode {} is not in the grammar", op.0))),
        };
        if operands.len() < usize::from(info.has_type) + usize::from(info.has_result) {
            return Err(malformed(offset, format_args!("{op}: an operand is missing")));
        }
        if info.has_result {
            let result = operands[usize::from(info.has_type)];
            self.ids.define(result, offset)?;
            if self.function.is_none() && op != Op::DecorationGroup {
                self.ids.bind_global(result, Value::global(self.globals));
                self.globals += 1;
            }
        }
        let end = offset + 1 + operands.len();
        if self.block.is_some() {
            self.visit_in_block(op, offset, end)
        } else if self.function.is_some() {
            self.visit_between_blocks(op, offset, end)
        } else {
            self.visit_declaration(op, operands, offset)
        }
    }

    #[inline]
    fn visit_in_block(&mut self, op: Op, offset: usize, end: usize) -> Result<()> {
        let Some(block) = &mut self.block else { return Ok(()) };
        if !matches!(Class::of(op), Class::Unstructured | Class::Opener | Class::Leave) {
            return Ok(());
        }
        match op {
            Op::Phi => block.phis_end = end,
            Op::SelectionMerge | Op::LoopMerge => block.merge = Some(offset),
            Op::Label | Op::Function | Op::FunctionParameter | Op::FunctionEnd => {
                return Err(malformed(offset, format_args!("{op} stands in a block that has not ended")));
            }
            _ if matches!(op, Op::Branch | Op::BranchConditional | Op::Switch) || Role::of(op) == Role::Leave => {
                block.terminator = offset;
                self.outline.blocks.extend(self.block.take());
            }
            _ => {}
        }
        Ok(())
    }

    fn visit_between_blocks(&mut self, op: Op, offset: usize, end: usize) -> Result<()> {
        let Some(function) = &mut self.function else { return Ok(()) };
        let block_count = self.outline.blocks.len();
        match op {
            Op::Label => {
                self.block = Some(BlockOutline { label: offset, start: end, phis_end: end, merge: None, terminator: 0 })
            }
            Op::FunctionParameter if function.blocks.start == block_count => function.header_end = end,
            Op::FunctionEnd => {
                function.blocks.end = block_count;
                function.end = offset;
                self.outline.functions.extend(self.function.take());
            }
            // Debug information may stand here, where it applies to no instruction.
            Op::Line | Op::NoLine | Op::ExtInst => {}
            _ => return Err(malformed(offset, format_args!("{op} stands outside any block"))),
        }
        Ok(())
    }

    fn visit_declaration(&mut self, op: Op, operands: &[u32], offset: usize) -> Result<()> {
        match (op, operands) {
            (Op::GroupDecorate, [_, targets @ ..]) => {
                for &target in targets {
                    self.ids.annotate(target, 0, offset)?;
                }
                return Ok(());
            }
            (Op::GroupMemberDecorate, [_, targets @ ..]) => {
                for pair in targets.chunks_exact(2) {
                    self.ids.annotate(pair[0], pair[1], offset)?;
                }
                return Ok(());
            }
            (Op::Name | Op::MemberName | Op::Decorate | Op::DecorateId | Op::DecorateString, &[target, ..])
            | (Op::MemberDecorate | Op::MemberDecorateString | Op::MemberDecorateIdEXT, &[target, ..]) => {
                return self.ids.annotate(target, 0, offset);
            }
            // The writer declares pointers forward where it has to.
            (Op::DecorationGroup | Op::TypeForwardPointer | Op::Nop, _) => return Ok(()),
            (Op::Capability, [Capability::Kernel | Capability::Addresses]) => {
                return Err(unsupported(offset, "it is an OpenCL kernel, whose control flow need not be structured"));
            }
            _ if op.is_graph_statement() => self.globals += 1,
            (Op::Capability, [Capability::LongCompositesINTEL | Capability::SpecConditionalINTEL]) => {
                return Err(unsupported(offset, "it uses an OpenCL extension that changes a module's layout"));
            }
            (Op::Function, _) => {
                let blocks = self.outline.blocks.len();
                let header_end = offset + 1 + operands.len();
                self.function = Some(FunctionOutline { offset, header_end, end: 0, blocks: blocks..blocks });
            }
            _ => {}
        }
        self.outline.declarations.push(offset as u32);
        Ok(())
    }
}
