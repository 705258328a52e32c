//! Cuts words into instructions, and indexes what is said of each id.

use planish_spec::binary::{HEADER_WORDS, MAGIC, decode_string, split_first_word};
use planish_spec::{ExtSet, Op};
use rustc_hash::FxHashMap;

use crate::LoadError;
use crate::error::{malformed, unsupported};

#[derive(Clone, Copy)]
pub struct Inst<'a> {
    /// An instruction of an extended set that the grammar has goes by its own opcode.
    pub op: Op,
    pub offset: usize,
    /// The ids of the result's type and of the result, or zeros.
    pub ty: u32,
    pub id: u32,
    pub operands: &'a [u32],
}

impl<'a> Inst<'a> {
    pub fn word(&self, index: usize) -> Result<u32, LoadError> {
        self.operands.get(index).copied().map_or_else(|| malformed("an operand is missing"), Ok)
    }

    pub fn rest(&self, from: usize) -> &'a [u32] {
        self.operands.get(from..).unwrap_or_default()
    }

    /// The number that one or two operands from `from` spell.
    pub fn literal(&self, from: usize, width: u32) -> Result<u64, LoadError> {
        let high = if width > 32 { self.word(from + 1)? } else { 0 };
        Ok((u64::from(high) << 32 | u64::from(self.word(from)?)) & planish_spec::arith::mask(width))
    }

    /// Says that an error arose here, unless it has come from a declaration that is named already.
    pub fn blame(&self, error: LoadError) -> LoadError {
        match error {
            LoadError::Malformed(cause) if !cause.starts_with("Op") => {
                LoadError::Malformed(format!("Op{} at word {}: {cause}", self.op, self.offset))
            }
            other => other,
        }
    }
}

/// An id, or one member of a struct.
pub type Target = (u32, Option<u32>);

#[derive(Default)]
pub struct Module<'a> {
    pub entry_points: Vec<Inst<'a>>,
    pub modes: Vec<Inst<'a>>,
    /// Types, constants and variables.
    pub globals: Vec<Inst<'a>>,
    /// From each `OpFunction` to just before its end.
    pub functions: FxHashMap<u32, Vec<Inst<'a>>>,
    pub strings: FxHashMap<u32, &'a [u32]>,
    /// The string that names the file of each `DebugSource`.
    pub sources: FxHashMap<u32, u32>,
    pub imports: FxHashMap<u32, String>,
    names: FxHashMap<Target, &'a [u32]>,
    decorations: FxHashMap<(Target, u32), &'a [u32]>,
    /// The decoration groups that were applied to a target.
    groups: FxHashMap<Target, Vec<u32>>,
}

pub const PRINTF: &str = "NonSemantic.DebugPrintf";

impl<'a> Module<'a> {
    pub fn decode(words: &'a [u32]) -> Result<Module<'a>, LoadError> {
        if words.len() < HEADER_WORDS || words[0] != MAGIC {
            return malformed("it has no SPIR-V header");
        }
        let (mut module, mut function, mut offset) = (Module::default(), Vec::new(), HEADER_WORDS);
        while let Some(&first) = words.get(offset) {
            let (op, length) = split_first_word(first);
            let Some(info) = op.info().filter(|_| op.is_core()) else { return unsupported(op.to_string()) };
            let head = usize::from(info.has_type) + usize::from(info.has_result);
            let Some(body) = words.get(offset + 1..offset + length).filter(|body| body.len() >= head) else {
                return malformed(format!("Op{op} at word {offset} is cut short"));
            };
            let (ty, id) = (if info.has_type { body[0] } else { 0 }, if info.has_result { body[head - 1] } else { 0 });
            let inst = Inst { op, offset, ty, id, operands: &body[head..] };
            module.file(inst, &mut function).map_err(|error| inst.blame(error))?;
            offset += length;
        }
        if function.is_empty() { Ok(module) } else { malformed("its last function has no end") }
    }

    /// Puts an instruction where it will be looked for. `function` is the one that is open.
    fn file(&mut self, mut inst: Inst<'a>, function: &mut Vec<Inst<'a>>) -> Result<(), LoadError> {
        if matches!(inst.op, Op::ExtInst | Op::ExtInstWithForwardRefsKHR) {
            let Some(import) = self.imports.get(&inst.word(0)?) else { return malformed("its set is not imported") };
            let (set, number) = (ExtSet::from_import(import), inst.word(1)?);
            match set.and_then(|set| set.op(number)) {
                Some(op)
                    if set == Some(ExtSet::Glsl) || matches!(op, Op::DebugSource | Op::DebugLine | Op::DebugNoLine) =>
                {
                    inst = Inst { op, operands: inst.rest(2), ..inst };
                }
                Some(_) => return Ok(()),
                None if import.starts_with("NonSemantic.") && import != PRINTF => return Ok(()),
                None => {}
            }
        }
        match inst.op {
            Op::EntryPoint => self.entry_points.push(inst),
            Op::ExecutionMode | Op::ExecutionModeId => self.modes.push(inst),
            Op::ExtInstImport => {
                self.imports.insert(inst.id, decode_string(inst.operands));
            }
            Op::String => {
                self.strings.insert(inst.id, inst.operands);
            }
            Op::DebugSource => {
                self.sources.insert(inst.id, inst.word(0)?);
            }
            Op::Name => {
                self.names.insert((inst.word(0)?, None), inst.rest(1));
            }
            Op::MemberName => {
                self.names.insert((inst.word(0)?, Some(inst.word(1)?)), inst.rest(2));
            }
            Op::Decorate | Op::DecorateId => {
                self.decorations.insert(((inst.word(0)?, None), inst.word(1)?), inst.rest(2));
            }
            Op::MemberDecorate => {
                self.decorations.insert(((inst.word(0)?, Some(inst.word(1)?)), inst.word(2)?), inst.rest(3));
            }
            Op::GroupDecorate | Op::GroupMemberDecorate => {
                for target in inst.rest(1).chunks(if inst.op == Op::GroupDecorate { 1 } else { 2 }) {
                    self.groups.entry((target[0], target.get(1).copied())).or_default().push(inst.word(0)?);
                }
            }
            Op::FunctionEnd => match function.first() {
                Some(first) => {
                    self.functions.insert(first.id, std::mem::take(function));
                }
                None => return malformed("no function is open"),
            },
            op if op == Op::Function || !function.is_empty() => function.push(inst),
            Op::DecorationGroup => {}
            op if inst.id != 0 || op == Op::TypeForwardPointer => self.globals.push(inst),
            _ => {}
        }
        Ok(())
    }

    /// The first operand of a decoration, or 0 if it takes none.
    pub fn decoration(&self, target: Target, decoration: u32) -> Option<u32> {
        let groups = self.groups.get(&target).into_iter().flatten().map(|&group| (group, None));
        let operands = [target].into_iter().chain(groups).find_map(|at| self.decorations.get(&(at, decoration)))?;
        Some(operands.first().copied().unwrap_or(0))
    }

    pub fn has(&self, target: Target, decoration: u32) -> bool {
        self.decoration(target, decoration).is_some()
    }

    pub fn name(&self, target: Target) -> Option<String> {
        self.names.get(&target).map(|words| decode_string(words)).filter(|name| !name.is_empty())
    }
}
