//! Adding to and replacing the instructions of a module that naga wrote.

use planish_ir::Class;
use planish_spec::Op;
use planish_spirv::edit::binary::{Instruction, Output, declarations, instructions};
use rustc_hash::FxHashMap;

const BOUND: usize = 3;

pub struct Patch<'a> {
    pub words: &'a [u32],
    bound: u32,
    pub names: Output,
    pub decorations: Output,
    /// Scalar and vector types and new constants, which go before every other declaration.
    pub prelude: Output,
    /// What goes after every other declaration.
    pub postlude: Output,
    /// What stands in place of the instruction at each offset.
    replacements: FxHashMap<usize, Output>,
    /// The ids of the types and new constants in the prelude, by their opcode and other operands.
    declared: FxHashMap<(Op, Vec<u32>), u32>,
}

impl<'a> Patch<'a> {
    pub fn new(words: &'a [u32]) -> Patch<'a> {
        let mut patch = Patch {
            words,
            bound: words[BOUND],
            names: Output(Vec::new()),
            decorations: Output(Vec::new()),
            prelude: Output(Vec::new()),
            postlude: Output(Vec::new()),
            replacements: FxHashMap::default(),
            declared: FxHashMap::default(),
        };
        let is_numeric_type = |op| matches!(op, Op::TypeBool | Op::TypeInt | Op::TypeFloat | Op::TypeVector);
        for inst in declarations(words).filter(|inst| is_numeric_type(inst.op)) {
            patch.declared.insert((inst.op, inst.operands[1..].to_vec()), inst.operands[0]);
            patch.prelude.copy(inst);
            patch.replace(inst);
        }
        patch
    }

    pub fn fresh(&mut self) -> u32 {
        self.bound += 1;
        self.bound - 1
    }

    /// Removes an instruction, and gives the list of what replaces it.
    pub fn replace(&mut self, inst: Instruction) -> &mut Output {
        self.replacements.entry(inst.offset).or_insert(Output(Vec::new()))
    }

    /// The id of a type or constant. The operands leave that id out.
    pub fn declare(&mut self, op: Op, operands: &[u32]) -> u32 {
        if let Some(&id) = self.declared.get(&(op, operands.to_vec())) {
            return id;
        }
        let id = self.fresh();
        let (ty, rest) = operands.split_at(usize::from(op.info().is_some_and(|info| info.has_type)));
        self.prelude.push(op, &[ty, &[id], rest].concat());
        self.declared.insert((op, operands.to_vec()), id);
        id
    }

    pub fn u32_type(&mut self) -> u32 {
        self.declare(Op::TypeInt, &[32, 0])
    }

    pub fn u32_constant(&mut self, value: u32) -> u32 {
        let ty = self.u32_type();
        self.declare(Op::Constant, &[ty, value])
    }

    pub fn finish(mut self) -> Vec<u32> {
        let mut out = Output::like(self.words);
        out.0[BOUND] = self.bound;
        for inst in instructions(self.words) {
            let is_declaration = Class::of(inst.op) == Class::Type;
            if is_declaration || matches!(inst.op, Op::Decorate | Op::MemberDecorate) {
                out.0.append(&mut self.names.0);
                out.0.append(&mut self.decorations.0);
            }
            if is_declaration {
                out.0.append(&mut self.prelude.0);
            } else if inst.op == Op::Function {
                out.0.append(&mut self.postlude.0);
            }
            match self.replacements.get(&inst.offset) {
                Some(replacement) => out.0.extend(&replacement.0),
                None => out.copy(inst),
            }
        }
        out.0
    }
}
