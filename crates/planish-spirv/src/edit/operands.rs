//! Tells an instruction's ids from its literals.

use planish_spec::grammar::{Info, Kind, Operand};
use planish_spec::operands::{Visitor, walk};
use planish_spec::{ExtSet, Op};
use rustc_hash::{FxHashMap, FxHashSet};

use super::Result;
use super::binary::{Instruction, instructions};

/// What walking a module's operands needs to know besides the grammar.
pub struct Grammar {
    imports: FxHashMap<u32, String>,
    /// The 64-bit integer types and their values. A switch on one has two words for each case.
    wide: FxHashSet<u32>,
}

impl Grammar {
    pub fn of(words: &[u32]) -> Grammar {
        let mut grammar = Grammar { imports: FxHashMap::default(), wide: FxHashSet::default() };
        for inst in instructions(words) {
            grammar.imports.extend(inst.import());
            let is_wide = matches!((inst.op, inst.operands), (Op::TypeInt, [_, 64, _]))
                || inst.result_type().is_some_and(|ty| grammar.wide.contains(&ty));
            if is_wide {
                grammar.wide.extend(inst.result());
            }
        }
        grammar
    }

    /// The grammar's entry for an extended instruction, if it has one.
    pub fn extended(&self, inst: Instruction) -> Option<&'static Info> {
        let (import, _) = inst.extended()?;
        ExtSet::from_import(self.imports.get(&import)?)?.op(inst.operands[3])?.info()
    }

    /// Calls `visit` with the index and the kind of each word of the operands. The result is an id too.
    pub fn walk(&self, inst: Instruction, visit: impl FnMut(usize, Kind)) -> Result<()> {
        let info = inst.info().ok_or_else(|| inst.error(format_args!("opcode {} is not in the grammar", inst.op.0)))?;
        let mut cursor = Cursor { words: inst.operands, next: 0, visit };
        for _ in 0..usize::from(info.has_type) + usize::from(info.has_result) {
            cursor.id();
        }
        let mut signature = info.operands;
        if let Some((import, _)) = inst.extended() {
            let set = self.imports.get(&import).map_or("", String::as_str);
            signature = match self.extended(inst) {
                Some(info) => info.operands,
                None if ExtSet::takes_only_ids(set) => &[Operand::Many(Kind::Id)],
                None => return Err(inst.error(format_args!("this instruction of {set:?} is not in the grammar"))),
            };
            cursor.id();
            cursor.literal(Kind::Integer);
        } else if inst.op == Op::Switch && inst.operands.first().is_some_and(|selector| self.wide.contains(selector)) {
            let case = [Kind::Integer, Kind::Integer, Kind::Id];
            let mut kinds = [Kind::Id, Kind::Id].into_iter().chain(case.into_iter().cycle());
            while kinds.next().and_then(|kind| cursor.literal(kind)).is_some() {}
            return Ok(());
        }
        walk(signature, &mut cursor).map_err(|mismatch| inst.error(format_args!("{}: {mismatch}", inst.op)))
    }

    /// Calls `visit` with each id that the instruction defines or uses.
    pub fn ids(&self, inst: Instruction, mut visit: impl FnMut(u32)) -> Result<()> {
        self.walk(inst, |index, kind| {
            if kind == Kind::Id {
                visit(inst.operands[index]);
            }
        })
    }
}

struct Cursor<'a, F> {
    words: &'a [u32],
    next: usize,
    visit: F,
}

impl<F: FnMut(usize, Kind)> Visitor for Cursor<'_, F> {
    fn has_id(&self) -> bool {
        self.next < self.words.len()
    }

    fn has_literal(&self) -> bool {
        self.has_id()
    }

    fn id(&mut self) -> Option<()> {
        self.literal(Kind::Id).map(drop)
    }

    fn literal(&mut self, kind: Kind) -> Option<u32> {
        let word = *self.words.get(self.next)?;
        (self.visit)(self.next, kind);
        self.next += 1;
        Some(word)
    }
}
