//! Scalar operations on rows. The arithmetic itself is that of `planish-spec`, which the constant folder shares.

use planish_spec::Op;
use planish_spec::arith::{self, Number, Scalar, decode_float, encode_float, int_binary, mask};

use super::{Machine, Result, precision};
use crate::code::{Controls, Row, Term, Tolerance};
use crate::{Checks, FaultKind};

/// One scalar of a result, if it is defined. Instructions with two results give the second here, but
/// `Frexp` and `Modf`, whose first is their float.
pub fn evaluate(op: Op, ty: Scalar, operands: &[Number]) -> Option<u64> {
    let real = |x: Number| decode_float(x.bits, x.ty.width());
    match (op, operands) {
        (Op::IAddCarry | Op::ISubBorrow | Op::UMulExtended | Op::SMulExtended, &[x, y]) => {
            Some(arith::int_extended(op, ty.width(), x.bits, y.bits)?[1])
        }
        (Op::Modf, &[x]) => Some(encode_float(libm::modf(real(x)).0, ty.width())),
        (Op::Frexp, &[x]) => {
            let (fraction, exponent) = libm::frexp(Some(real(x)).filter(|x| x.is_finite())?);
            Some(if ty.is_float() { encode_float(fraction, ty.width()) } else { exponent as u64 & mask(ty.width()) })
        }
        _ => arith::evaluate(op, ty, operands),
    }
}

/// The result that one operand fixes, whatever the other is, unless that is poison.
fn absorbed(op: Op, ty: Scalar, known: u64) -> Option<u64> {
    match op {
        Op::BitwiseAnd | Op::LogicalAnd | Op::IMul if known == 0 => Some(0),
        Op::BitwiseOr | Op::LogicalOr if known == mask(ty.width()) => Some(known),
        _ => None,
    }
}

/// Whether front ends decorate this instruction `NoContraction` where its result is to be precise.
fn is_contractible(op: Op) -> bool {
    matches!(op, Op::FAdd | Op::FSub | Op::FMul | Op::FDiv | Op::Dot | Op::VectorTimesScalar | Op::MatrixTimesScalar)
        || matches!(op, Op::VectorTimesMatrix | Op::MatrixTimesVector | Op::MatrixTimesMatrix)
}

impl Machine<'_> {
    pub(super) fn scalar(
        &mut self,
        op: Op,
        to: Term,
        operands: &[Term],
        tolerance: Tolerance,
        controls: Controls,
    ) -> Result {
        let (rows, lanes) = (self.rows, &self.active.mask);
        let is_defined = self.are_defined(operands.iter().map(|term| term.row));
        let may_absorb = !is_defined
            && [0, u64::MAX].iter().any(|&known| absorbed(op, to.ty, known & mask(to.ty.width())).is_some());
        if !may_absorb && self.total(op, to, operands) {
            rows.mark(to.row, lanes, true);
            operands.iter().filter(|_| !is_defined).for_each(|operand| rows.taint(to.row, operand.row, lanes));
        } else {
            self.try_each_lane(|machine, lane| machine.one(op, to, operands, lane))?;
        }
        if !is_defined {
            for operand in operands {
                let poisoned = self.active.list.iter().filter(|&&lane| rows.is_poison(operand.row, lane));
                poisoned.for_each(|&lane| rows.poison(to.row, lane));
            }
        }
        if controls != Controls::default() {
            self.revise(to, operands, |operands, nearest| {
                let rounded = Number { bits: precision::round(op, operands, nearest, controls.rounding), ..nearest };
                if controls.flushes_denormals { precision::flush(rounded).bits } else { rounded.bits }
            });
        }
        let variation = self.checks.variation;
        let is_spared =
            variation & Checks::ONLY_CONTRACTION != 0 && (tolerance.is_precise || !is_contractible(self.origin.op));
        if variation != 0 && tolerance != Tolerance::default() && !is_spared {
            self.revise(to, operands, |operands, result| precision::vary(op, operands, result, tolerance, variation));
        }
        Ok(())
    }

    /// Replaces each defined result by a function of the operands and of itself.
    fn revise(&self, to: Term, operands: &[Term], change: impl Fn(&[Number], Number) -> u64) {
        for &lane in &self.active.list {
            if let Some(result) = self.number(to, lane) {
                let (numbers, count) = self.defined_operands(operands, lane);
                self.rows.bits(to.row)[lane].set(change(&numbers[..count], result));
            }
        }
    }

    /// Those that are defined, and how many they are.
    #[inline(always)]
    fn defined_operands(&self, operands: &[Term], lane: usize) -> ([Number; 4], usize) {
        let (mut numbers, mut count) = ([Number { ty: Scalar::Bool, bits: 0 }; 4], 0);
        for number in operands.iter().filter_map(|&term| self.number(term, lane)) {
            numbers[count] = number;
            count += 1;
        }
        (numbers, count)
    }

    #[inline]
    fn one(&mut self, op: Op, to: Term, operands: &[Term], lane: usize) -> Result {
        let (numbers, count) = self.defined_operands(operands, lane);
        if count < operands.len() {
            self.rows.set(to.row, lane, numbers[..count].first().and_then(|known| absorbed(op, to.ty, known.bits)));
        } else if let Some(bits) = evaluate(op, to.ty, &numbers[..count]) {
            self.rows.set(to.row, lane, Some(bits));
        } else {
            self.rows.poison(to.row, lane);
            if matches!(op, Op::UDiv | Op::SDiv | Op::UMod | Op::SRem | Op::SMod) && numbers[1].bits == 0 {
                self.complain(FaultKind::DivisionByZero, lane, |_| "the divisor of integers is 0".into())?;
            }
        }
        Ok(())
    }

    /// Runs one of the commonest operations in a loop of its own, if defined operands give it a defined result.
    fn total(&self, op: Op, to: Term, operands: &[Term]) -> bool {
        let (rows, active) = (self.rows, &self.active);
        let &[x, y] = operands else {
            let ty = to.ty;
            let always = |operands: &[Number]| arith::evaluate(op, ty, operands).unwrap_or(0);
            match (op, operands, ty) {
                (Op::UConvert, &[x], Scalar::Int(width)) => rows.map(to.row, [x.row], active, |[x]| x & mask(width)),
                (Op::FConvert, &[Term { row, ty: Scalar::Float(from) }], Scalar::Float(width)) => {
                    rows.map(to.row, [row], active, |[x]| encode_float(decode_float(x, from), width));
                }
                (Op::Fma, &[x, y, z], Scalar::Float(_)) => {
                    rows.map(to.row, [x.row, y.row, z.row], active, |all| always(&all.map(|bits| Number { ty, bits })));
                }
                _ => return false,
            }
            return true;
        };
        macro_rules! integers {
            ($($op:ident)*) => {
                match (op, x.ty) {
                    $((Op::$op, Scalar::Int(32)) => rows.map(to.row, [x.row, y.row], active, |[x, y]| int_binary(Op::$op, 32, x, y).unwrap_or(0)),)*
                    (Op::IAdd, Scalar::Int(64)) => rows.map(to.row, [x.row, y.row], active, |[x, y]| x.wrapping_add(y)),
                    _ => return false,
                }
            };
        }
        let nan = encode_float(f64::NAN, 32);
        macro_rules! floats {
            ($operator:tt) => {
                rows.map(to.row, [x.row, y.row], active, |operands| {
                    let [x, y] = operands.map(|bits| f32::from_bits(bits as u32));
                    let result = x $operator y;
                    if result.is_nan() { nan } else { result.to_bits().into() }
                })
            };
        }
        match op {
            Op::ShiftLeftLogical | Op::ShiftRightLogical if rows.fold(y.row, active, 0, |union, y| union | y) >= 32 => {
                return false;
            }
            Op::UDiv | Op::UMod if rows.fold(y.row, active, 0, |zeros, y| zeros | u64::from(y as u32 == 0)) != 0 => {
                return false;
            }
            Op::FAdd if x.ty == Scalar::Float(32) => floats!(+),
            Op::FSub if x.ty == Scalar::Float(32) => floats!(-),
            Op::FMul if x.ty == Scalar::Float(32) => floats!(*),
            Op::FDiv if x.ty == Scalar::Float(32) => floats!(/),
            Op::LogicalAnd => rows.map(to.row, [x.row, y.row], active, |[x, y]| x & y),
            Op::LogicalOr => rows.map(to.row, [x.row, y.row], active, |[x, y]| x | y),
            _ => integers!(
                IAdd ISub IMul UDiv UMod ShiftLeftLogical ShiftRightLogical BitwiseAnd BitwiseOr BitwiseXor UMin
                IEqual INotEqual ULessThan ULessThanEqual UGreaterThan UGreaterThanEqual SLessThan SGreaterThan
                SLessThanEqual SGreaterThanEqual UMax SMin SMax
            ),
        }
        true
    }

    pub(super) fn select(&self, to: Row, condition: Row, yes: Row, no: Row) {
        if self.are_defined([condition, yes, no]) {
            self.rows.map(
                to,
                [condition, yes, no],
                &self.active,
                |[condition, yes, no]| if condition != 0 { yes } else { no },
            );
            return self.rows.mark(to, &self.active.mask, true);
        }
        let rows = self.rows;
        for &lane in &self.active.list {
            let chosen = match rows.get(condition, lane) {
                Some(0) => no,
                Some(_) => yes,
                None if !rows.is_poison(condition, lane) && rows.get(yes, lane) == rows.get(no, lane) => yes,
                None => condition,
            };
            rows.copy_lane(to, chosen, lane);
        }
    }
}
