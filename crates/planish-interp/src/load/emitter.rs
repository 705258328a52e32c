//! Appends instructions, with a vocabulary for writing formulas on scalars.

use planish_spec::arith::{Number, Scalar, encode_float, mask};
use planish_spec::{ExecutionMode, Op};
use rustc_hash::FxHashMap;

use crate::code::{Code, Controls, Instruction, Origin, Rounding, Row, Term, Tolerance, UNDEFINED};
use crate::run::evaluate;

pub const U32: Scalar = Scalar::Int(32);
pub const F32: Scalar = Scalar::Float(32);

pub struct Emitter {
    pub code: Code,
    /// These three apply to whatever is emitted next.
    pub origin: Origin,
    pub tolerance: Tolerance,
    /// `None` leaves it to the modes.
    pub rounding: Option<Rounding>,
    /// Each execution mode of the entry point that has one operand, with that. For float controls it is a width.
    pub modes: Vec<[u32; 2]>,
    /// Whether to compute at once, as for a specialisation constant. In a function only addresses are
    /// folded, so that its arithmetic meets the same checks whether or not the operands are constant.
    pub folds: bool,
    rows_by_bits: FxHashMap<u64, Row>,
    bits_by_row: FxHashMap<Row, u64>,
}

impl Emitter {
    pub fn new() -> Emitter {
        Emitter {
            code: Code { rows: UNDEFINED + 1, ..Code::default() },
            origin: Origin { op: Op::Nop, offset: 0, file: 0, line: 0 },
            tolerance: Tolerance::default(),
            rounding: None,
            modes: Vec::new(),
            folds: true,
            rows_by_bits: FxHashMap::default(),
            bits_by_row: FxHashMap::default(),
        }
    }

    pub fn push(&mut self, instruction: Instruction) {
        self.code.instructions.push(instruction);
        self.code.origins.push(self.origin);
    }

    /// The first of `count` new rows.
    pub fn rows(&mut self, count: u32) -> Row {
        self.code.rows += count;
        self.code.rows - count
    }

    pub fn fresh(&mut self, ty: Scalar) -> Term {
        Term { row: self.rows(1), ty }
    }

    /// Emits the instruction that `make` gives for a new row.
    pub fn result(&mut self, ty: Scalar, make: impl FnOnce(Row) -> Instruction) -> Term {
        let term = self.fresh(ty);
        self.push(make(term.row));
        term
    }

    pub fn constant(&mut self, ty: Scalar, bits: u64) -> Term {
        let bits = bits & mask(ty.width());
        let row = self.rows_by_bits.get(&bits).copied().unwrap_or_else(|| {
            let row = self.rows(1);
            self.code.constants.push((row, bits));
            self.rows_by_bits.insert(bits, row);
            self.bits_by_row.insert(row, bits);
            row
        });
        Term { row, ty }
    }

    pub fn uint(&mut self, value: u32) -> Term {
        self.constant(U32, value.into())
    }

    pub fn float(&mut self, ty: Scalar, value: f64) -> Term {
        self.constant(ty, encode_float(value, ty.width()))
    }

    pub fn known(&self, term: Term) -> Option<u64> {
        self.bits_by_row.get(&term.row).copied()
    }

    pub fn copy(&mut self, to: &[Term], from: &[Term]) {
        for (to, from) in to.iter().zip(from) {
            self.push(Instruction::Copy { to: to.row, from: from.row });
        }
    }

    /// A scalar operation whose result has the type `ty`.
    pub fn compute(&mut self, op: Op, ty: Scalar, operands: &[Term]) -> Term {
        if self.folds {
            let numbers: Option<Vec<Number>> =
                operands.iter().map(|&term| Some(Number { ty: term.ty, bits: self.known(term)? })).collect();
            let bits = numbers.and_then(|numbers| evaluate(op, ty, &numbers));
            return bits.map_or(Term { row: UNDEFINED, ty }, |bits| self.constant(ty, bits));
        }
        let tolerance = if ty.is_float() && rounds(op, ty, operands) { self.tolerance } else { Tolerance::default() };
        let (operands, controls) = (operands.into(), self.controls(ty));
        self.result(ty, |row| Instruction::Scalar { op, to: Term { row, ty }, operands, tolerance, controls })
    }

    /// Whether the entry point has this float control for a type.
    pub fn has_mode(&self, mode: u32, ty: Scalar) -> bool {
        ty.is_float() && self.modes.contains(&[mode, ty.width()])
    }

    fn controls(&self, ty: Scalar) -> Controls {
        let truncates = self.has_mode(ExecutionMode::RoundingModeRTZ, ty);
        Controls {
            rounding: self.rounding.unwrap_or(if truncates { Rounding::TowardZero } else { Rounding::Nearest }),
            flushes_denormals: self.has_mode(ExecutionMode::DenormFlushToZero, ty),
        }
    }

    pub fn unary(&mut self, op: Op, x: Term) -> Term {
        self.compute(op, x.ty, &[x])
    }

    pub fn binary(&mut self, op: Op, x: Term, y: Term) -> Term {
        self.compute(op, x.ty, &[x, y])
    }

    /// An operation whose second operand is these bits, of the first's type.
    pub fn with_bits(&mut self, op: Op, x: Term, bits: u64) -> Term {
        let y = self.constant(x.ty, bits);
        self.binary(op, x, y)
    }

    pub fn with_float(&mut self, op: Op, x: Term, value: f64) -> Term {
        let y = self.float(x.ty, value);
        self.binary(op, x, y)
    }

    pub fn compare(&mut self, op: Op, x: Term, y: Term) -> Term {
        self.compute(op, Scalar::Bool, &[x, y])
    }

    pub fn equals(&mut self, x: Term, bits: u64) -> Term {
        let y = self.constant(x.ty, bits);
        self.compare(Op::IEqual, x, y)
    }

    pub fn clamp(&mut self, x: Term, low: f64, high: f64) -> Term {
        let above = self.with_float(Op::NMax, x, low);
        self.with_float(Op::NMin, above, high)
    }

    pub fn select(&mut self, condition: Term, yes: Term, no: Term) -> Term {
        match self.known(condition) {
            Some(bits) => [no, yes][usize::from(bits != 0)],
            None if self.folds => Term { row: UNDEFINED, ty: yes.ty },
            None => {
                self.result(yes.ty, |to| Instruction::Select { to, condition: condition.row, yes: yes.row, no: no.row })
            }
        }
    }

    /// One of two results that a device may give. Some [variations](crate::Checks::variation) give the second.
    pub fn either(&mut self, first: &[Term], second: &[Term]) -> Vec<Term> {
        let takes_second = self.result(Scalar::Bool, |to| Instruction::Choice { to });
        first.iter().zip(second).map(|(&first, &second)| self.select(takes_second, second, first)).collect()
    }

    /// Combines terms from left to right. With none, the result is undefined.
    pub fn reduce(&mut self, op: Op, terms: &[Term]) -> Term {
        terms.iter().copied().reduce(|sum, term| self.binary(op, sum, term)).unwrap_or(Term { row: UNDEFINED, ty: U32 })
    }

    /// An operation on each pair of components.
    pub fn pairwise(&mut self, op: Op, x: &[Term], y: &[Term]) -> Vec<Term> {
        x.iter().zip(y).map(|(&x, &y)| self.binary(op, x, y)).collect()
    }

    /// An operation on each component and one scalar.
    pub fn scale(&mut self, op: Op, x: &[Term], by: Term) -> Vec<Term> {
        x.iter().map(|&x| self.binary(op, x, by)).collect()
    }

    /// Adds a constant to an address.
    pub fn displace(&mut self, pointer: Term, offset: u64) -> Term {
        match self.known(pointer) {
            _ if offset == 0 => pointer,
            Some(address) => self.constant(pointer.ty, address.wrapping_add(offset)),
            None => self.with_bits(Op::IAdd, pointer, offset),
        }
    }
}

/// Whether a float operation's result is one that a device or an optimiser may compute in another way.
fn rounds(op: Op, ty: Scalar, operands: &[Term]) -> bool {
    match op {
        Op::FConvert => operands.iter().any(|x| x.ty.width() > ty.width()),
        Op::FAbs | Op::FSign | Op::Step | Op::RoundEven | Op::Trunc | Op::Floor | Op::Ceil | Op::Frexp => false,
        Op::FNegate | Op::NMin | Op::NMax | Op::NClamp | Op::QuantizeToF16 | Op::ConvertSToF | Op::ConvertUToF => false,
        _ => true,
    }
}
