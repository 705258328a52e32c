//! Changes one instruction of a module, and keeps the framing of all of them.

use fastrand::Rng;
use planish_spec::binary::{HEADER_WORDS, Version, first_word, split_first_word};
use planish_spec::grammar::{self, Enumeration, Info, Kind};
use planish_spec::{Op, operands};

use super::{near, rearrange};
use crate::recipe::SEED_WORD;

const EDGES: [u32; 14] = [0, 1, 2, 3, 4, 8, 16, 31, 32, 64, 1 << 16, 1 << 31, i32::MAX as u32, u32::MAX];

#[derive(Clone)]
struct Instruction {
    op: Op,
    /// All the words after the first.
    operands: Vec<u32>,
}

impl Instruction {
    fn result_index(&self) -> Option<usize> {
        self.op.info().filter(|info| info.has_result).map(|info| usize::from(info.has_type))
    }

    fn result(&self) -> Option<u32> {
        self.operands.get(self.result_index()?).copied()
    }

    /// Whether one result can stand for the other: values of one type, two types, or two labels.
    fn is_like(&self, other: &Instruction) -> bool {
        match (self.result_index(), other.result_index()) {
            (Some(1), Some(1)) => self.operands.first() == other.operands.first(),
            (Some(0), Some(0)) => (self.op == Op::Label) == (other.op == Op::Label),
            _ => false,
        }
    }
}

pub fn mutate(bytes: &[u8], rng: &mut Rng) -> Option<Vec<u8>> {
    let mut words = crate::words(bytes);
    let mut code = Vec::new();
    let mut rest = words.get(HEADER_WORDS..)?;
    while let Some(&first) = rest.first() {
        let (op, length) = split_first_word(first);
        let Some(operands) = rest.get(1..length) else { break };
        code.push(Instruction { op, operands: operands.to_vec() });
        rest = &rest[length..];
    }
    words.truncate(HEADER_WORDS);
    let at = rng.choice(0..code.len())?;
    match rng.u8(..34) {
        32.. => words[SEED_WORD] = if rng.u8(..3) == 0 { 0 } else { rng.u32(..) },
        0 => words[1] = Version::new(1, rng.u8(..=6)).0,
        1..6 => rearrange(&mut code, rng),
        6..10 => code[at].op = another_opcode(code[at].op, rng)?,
        10..13 => code.insert(at, invent(&code, at, rng)?),
        13 => {
            code[at].operands.pop();
        }
        14..20 => {
            let (word, operands) = (any_word(&code, at, rng), &mut code[at].operands);
            let index = rng.usize(..=operands.len());
            match operands.get_mut(index) {
                Some(operand) => *operand = word,
                None => operands.push(word),
            }
        }
        _ => replace_operand(&mut code, at, rng)?,
    }
    words[3] = words[3].max(renumber_repeats(&mut code));
    for instruction in code {
        words.push(first_word(instruction.op, instruction.operands.len() + 1)?);
        words.extend(instruction.operands);
    }
    Some(words.into_iter().flat_map(u32::to_le_bytes).collect())
}

/// Gives a new id to each result that is defined again, and returns the bound.
fn renumber_repeats(code: &mut [Instruction]) -> u32 {
    let mut results: Vec<(u32, usize)> = (0..code.len()).filter_map(|at| Some((code[at].result()?, at))).collect();
    results.sort_unstable();
    let mut last = results.last().map_or(0, |result| result.0);
    for pair in results.windows(2).filter(|pair| pair[0].0 == pair[1].0) {
        last = last.saturating_add(1);
        let instruction = &mut code[pair[1].1];
        if let Some(index) = instruction.result_index() {
            instruction.operands[index] = last;
        }
    }
    last.saturating_add(1)
}

/// An opcode with the same operands, which is usually a neighbour and so does a related thing.
fn another_opcode(op: Op, rng: &mut Rng) -> Option<Op> {
    let (old, reach) = (op.info()?, if rng.bool() { 8 } else { u16::MAX });
    let fits = |new: &&Info| {
        new.op.0.abs_diff(op.0) <= reach
            && new.op.is_core()
            && (new.has_type, new.has_result, new.operands) == (old.has_type, old.has_result, old.operands)
    };
    rng.choice(grammar::instructions().iter().filter(fits).map(|info| info.op).collect::<Vec<Op>>())
}

/// Replaces an id with one that is like it, or a literal with that of another such instruction.
fn replace_operand(code: &mut [Instruction], at: usize, rng: &mut Rng) -> Option<()> {
    let result = code[at].result_index();
    let index = rng.choice(0..code[at].operands.len()).filter(|&index| Some(index) != result)?;
    let old = code[at].operands[index];
    let candidates: Vec<u32> = match code.iter().find(|other| other.result() == Some(old)) {
        Some(definition) if rng.u8(..6) != 0 => {
            let visible = if definition.op == Op::Label || code[at].op == Op::Phi { code.len() } else { at };
            code[..visible].iter().filter(|other| other.is_like(definition)).filter_map(Instruction::result).collect()
        }
        _ => {
            let same = code.iter().filter(|other| other.op == code[at].op);
            let steps = [old.wrapping_add(1), old.wrapping_sub(1), old ^ 1 << rng.u8(..32)];
            same.filter_map(|other| other.operands.get(index).copied()).chain(steps).collect()
        }
    };
    code[at].operands[index] = rng.choice(candidates)?;
    Some(())
}

fn any_word(code: &[Instruction], at: usize, rng: &mut Rng) -> u32 {
    let id = code[near(at, code.len(), rng)].result().filter(|_| rng.bool());
    id.unwrap_or_else(|| EDGES[rng.usize(..EDGES.len())])
}

/// A grammatical instruction on the ids around `at`.
fn invent(code: &[Instruction], at: usize, rng: &mut Rng) -> Option<Instruction> {
    let any = rng.choice(grammar::instructions()).filter(|info| info.op.is_core()).map(|info| info.op);
    let op = [Some(Op::Decorate), Some(code[at].op), Some(Op(rng.u16(..=Op::CopyLogical.0))), any][rng.usize(..4)]?;
    let info = op.info()?;
    let mut inventor = Inventor { code, at, wanted: rng.usize(..6), rng, operands: Vec::new() };
    if info.has_type {
        let typed = code[..=at].iter().rfind(|other| other.result_index() == Some(1))?;
        inventor.operands.push(*typed.operands.first()?);
    }
    if info.has_result {
        // A repeated result is given a new id.
        inventor.operands.push(code[..at].iter().find_map(Instruction::result)?);
    }
    // Operands that fit badly are worth trying too.
    _ = operands::walk(info.operands, &mut inventor);
    Some(Instruction { op, operands: inventor.operands })
}

struct Inventor<'a> {
    code: &'a [Instruction],
    at: usize,
    /// Optional operands are present until there are this many words.
    wanted: usize,
    rng: &'a mut Rng,
    operands: Vec<u32>,
}

impl operands::Visitor for Inventor<'_> {
    fn has_id(&self) -> bool {
        self.operands.len() < self.wanted
    }

    fn has_literal(&self) -> bool {
        self.has_id()
    }

    fn id(&mut self) -> Option<()> {
        let from = near(self.at, self.code.len(), self.rng);
        let (before, after) = self.code.split_at(from);
        self.operands.push(before.iter().rev().chain(after).find_map(Instruction::result)?);
        Some(())
    }

    fn literal(&mut self, kind: Kind) -> Option<u32> {
        let word = match kind {
            Kind::Enum(index) => self.rng.choice(Enumeration::get(index).cases)?.value,
            Kind::Opcode => self.rng.u32(..=u32::from(Op::BitCount.0)),
            _ => self.rng.choice(EDGES)?,
        };
        self.operands.push(word);
        Some(word)
    }
}
