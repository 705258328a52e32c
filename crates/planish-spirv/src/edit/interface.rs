//! What each entry point uses, and the removal of the rest from its interface. The cost is that of one
//! walk over all that it reaches, for each entry point.

use std::ops::Range;

use planish_spec::Op;
use planish_spec::binary::string_bytes;
use rustc_hash::{FxHashMap, FxHashSet};

use super::Result;
use super::binary::{Instruction, Output, instructions};
use super::operands::Grammar;

pub fn remove_unused_interface_variables(words: &[u32]) -> Result<Vec<u32>> {
    let references = References::of(words)?;
    let mut out = Output::like(words);
    for inst in instructions(words) {
        let Some(entry) = EntryPoint::of(inst) else {
            out.copy(inst);
            continue;
        };
        let reached = references.reached_from(entry.function);
        let used = entry.interface.iter().filter(|variable| reached.contains(variable));
        out.push(inst.op, &entry.head.iter().chain(used).copied().collect::<Vec<u32>>());
    }
    Ok(out.0)
}

pub struct EntryPoint<'a> {
    pub model: u32,
    pub function: u32,
    /// The operands before the interface.
    head: &'a [u32],
    pub interface: &'a [u32],
}

impl EntryPoint<'_> {
    pub fn of(inst: Instruction<'_>) -> Option<EntryPoint<'_>> {
        let (Op::EntryPoint, [model, function, name @ ..]) = (inst.op, inst.operands) else { return None };
        let (head, interface) = inst.operands.split_at_checked(2 + string_bytes(name).count() / 4 + 1)?;
        Some(EntryPoint { model: *model, function: *function, head, interface })
    }
}

/// The ids that each function, and each global with a result, mentions.
pub struct References {
    mentions: Vec<u32>,
    ranges: FxHashMap<u32, Range<usize>>,
}

impl References {
    pub fn of(words: &[u32]) -> Result<References> {
        let grammar = Grammar::of(words);
        let (mut mentions, mut ranges) = (Vec::new(), FxHashMap::default());
        let (mut function, mut start) = (None, 0);
        for inst in instructions(words) {
            if function.is_none() {
                start = mentions.len();
                if inst.op == Op::Function {
                    function = inst.result();
                }
            }
            if function.or(inst.result()).is_some() || inst.info().is_none() {
                grammar.ids(inst, |id| mentions.push(id))?;
            }
            let finished = match function {
                Some(_) => function.take_if(|_| inst.op == Op::FunctionEnd),
                None => inst.result(),
            };
            ranges.extend(finished.map(|id| (id, start..mentions.len())));
        }
        Ok(References { mentions, ranges })
    }

    /// The functions and globals that are reachable from `root`, which is included.
    pub fn reached_from(&self, root: u32) -> FxHashSet<u32> {
        let (mut reached, mut stack) = (FxHashSet::default(), vec![root]);
        while let Some(id) = stack.pop() {
            if let Some(range) = self.ranges.get(&id)
                && reached.insert(id)
            {
                stack.extend(&self.mentions[range.clone()]);
            }
        }
        reached
    }
}
