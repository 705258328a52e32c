//! Works out the size of a kernel's grid on the host, by running the instructions that it depends on.

use planish_ir::{Op, Shape, Value};
use planish_spec::arith::{Number, Scalar, evaluate};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::error::{Error, Result};
use crate::record::MAIN;
use crate::record::{Grid, Recording};

#[derive(Debug)]
enum Source {
    Constant(u64),
    /// The first word of an argument.
    Argument(usize),
    /// An instruction, and the steps that give its operands.
    Computed(Op, SmallVec<[usize; 3]>),
}

#[derive(Debug)]
struct Step {
    source: Source,
    ty: Scalar,
    is_unsigned: bool,
}

/// A straight line of integer arithmetic, whose last step is the count.
#[derive(Debug)]
pub struct Count(Vec<Step>);

impl Count {
    pub fn of(kernel: &str, recording: &Recording, grid: Grid) -> Result<Count> {
        let (view, interface) = (recording.module.view(MAIN), &recording.interface);
        let own_pointers = interface.argument_pointers.iter().filter(|&&(function, ..)| function == MAIN);
        let words: FxHashMap<Value, usize> =
            own_pointers.map(|&(_, at, member)| (at, interface.arguments[member].1)).collect();
        let mut steps = Vec::new();
        let mut known = FxHashMap::default();
        let mut pending = vec![grid.count];
        while let Some(&value) = pending.last() {
            let (op, operands) = (view.op(value), view.values(value));
            let unknowable = || {
                let made = if value.is_local() { recording.sites[MAIN][value.index()] } else { grid.site };
                Error::mistake(
                    kernel,
                    grid.site,
                    format!("the size of the grid depends on the value made at {made}, which a launch cannot work out"),
                    "make it from lengths, integer arguments and constants; for the rest, use an upper bound and `if_`",
                )
            };
            let (ty, is_unsigned) = match view.shape(value) {
                Shape::Bool => (Scalar::Bool, false),
                Shape::Int { width, signed } => (Scalar::Int(width.into()), !signed),
                _ => return Err(unknowable()),
            };
            let source = if let Some(bits) = view.globals.as_bits(value) {
                Source::Constant(bits)
            } else if op == Op::Load {
                Source::Argument(*words.get(&operands[0]).ok_or_else(unknowable)?)
            } else if op == Op::Param || !view.effects(value).is_movable() {
                return Err(unknowable());
            } else if let Some(&operand) = operands.iter().find(|&operand| !known.contains_key(operand)) {
                pending.push(operand);
                continue;
            } else {
                Source::Computed(op, operands.iter().map(|operand| known[operand]).collect())
            };
            known.insert(value, steps.len());
            steps.push(Step { source, ty, is_unsigned });
            pending.pop();
        }
        Ok(Count(steps))
    }

    /// `None` if unsigned arithmetic wraps, which is taken to be a mistake.
    pub fn evaluate(&self, arguments: &[u32]) -> Option<u32> {
        let mut results: SmallVec<[Option<Number>; 16]> = SmallVec::new();
        for step in &self.0 {
            let bits = match step.source {
                Source::Constant(bits) => Some(bits),
                Source::Argument(first) => {
                    let words = &arguments[first..][..step.ty.width() as usize / 32];
                    Some(words.iter().rfold(0, |bits, &word| bits << 32 | u64::from(word)))
                }
                // The operand that is not selected may wrap.
                Source::Computed(Op::Select, ref operands) => {
                    let condition = results[operands[0]];
                    condition.and_then(|it| results[operands[if it.bits != 0 { 1 } else { 2 }]]).map(|it| it.bits)
                }
                Source::Computed(op, ref operands) => {
                    let operands: Option<SmallVec<[Number; 3]>> = operands.iter().map(|&step| results[step]).collect();
                    operands.and_then(|operands| step.compute(op, &operands))
                }
            };
            results.push(bits.map(|bits| Number { ty: step.ty, bits }));
        }
        results.pop().flatten().map(|count| count.bits as u32)
    }
}

impl Step {
    fn compute(&self, op: Op, operands: &[Number]) -> Option<u64> {
        let exact = match (op, operands) {
            _ if !self.is_unsigned => None,
            (Op::IAdd, [a, b]) => Some(a.bits.checked_add(b.bits)?),
            (Op::ISub, [a, b]) => Some(a.bits.checked_sub(b.bits)?),
            (Op::IMul, [a, b]) => Some(a.bits.checked_mul(b.bits)?),
            _ => None,
        };
        evaluate(op, self.ty, operands).filter(|&bits| exact.is_none_or(|exact| exact == bits))
    }
}
