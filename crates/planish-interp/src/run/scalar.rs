//! Scalar operations on rows. The arithmetic itself is that of `planish-spec`, which the constant folder shares.

use planish_spec::Op;
use planish_spec::arith::{self, Number, Scalar, decode_float, encode_float, int_binary, mask};

use super::{Machine, Result};
use crate::FaultKind;
use crate::code::{Row, Term, Tolerance};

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

/// The result that one operand fixes, whatever the other is.
fn absorbed(op: Op, ty: Scalar, known: u64) -> Option<u64> {
    match op {
        Op::BitwiseAnd | Op::LogicalAnd | Op::IMul if known == 0 => Some(0),
        Op::BitwiseOr | Op::LogicalOr if known == mask(ty.width()) => Some(known),
        _ => None,
    }
}

/// Vulkan asks of a remainder only the precision of `x - y * trunc(x / y)`, or of that with `floor`.
fn remainder_by_formula(op: Op, x: Number, y: Number) -> Option<u64> {
    let apply = |op: Op, operands: &[Number]| Some(Number { ty: x.ty, bits: arith::evaluate(op, x.ty, operands)? });
    let whole = apply(if op == Op::FRem { Op::Trunc } else { Op::Floor }, &[apply(Op::FDiv, &[x, y])?])?;
    Some(apply(Op::FSub, &[x, apply(Op::FMul, &[y, whole])?])?.bits)
}

/// Another result that a device might give. It depends only on the value, so equal values stay equal.
fn vary(bits: u64, width: u32, tolerance: Tolerance, variation: u64) -> u64 {
    let value = decode_float(bits, width);
    let hash = (bits ^ variation.rotate_right(20) ^ variation << 5).wrapping_mul(0x9E37_79B9_7F4A_7C15);
    let hash = (hash ^ hash >> 32).wrapping_mul(0xD6E8_FEB8_6659_FD93) >> 32;
    let disregards = tolerance.is_finite_math && variation % 2 == 1;
    if value.is_nan() {
        if disregards { 0 } else { bits }
    } else if value == 0.0 {
        bits ^ u64::from(disregards) << (width - 1)
    } else {
        let error = u64::from(tolerance.error);
        let moved = bits.wrapping_add(hash % (2 * error + 1)).wrapping_sub(error) & mask(width);
        if value.is_finite() && decode_float(moved, width).is_finite() { moved } else { bits }
    }
}

impl Machine<'_> {
    pub(super) fn scalar(&mut self, op: Op, to: Term, operands: &[Term], tolerance: Tolerance) -> Result {
        let (rows, lanes) = (self.rows, &self.active.mask);
        let is_defined = self.are_defined(operands.iter().map(|term| term.row));
        let may_absorb = !is_defined
            && [0, u64::MAX].iter().any(|&known| absorbed(op, to.ty, known & mask(to.ty.width())).is_some());
        if !may_absorb && self.total(op, to, operands) {
            rows.mark(to.row, lanes, true);
            operands.iter().filter(|_| !is_defined).for_each(|operand| rows.taint(to.row, operand.row, lanes));
        } else {
            self.try_each_lane(|machine, lane| {
                let value = machine.one(op, to.ty, operands, lane)?;
                machine.rows.set(to.row, lane, value);
                Ok(())
            })?;
        }
        if self.checks.variation != 0 && tolerance != Tolerance::default() {
            self.rows.map(to.row, [to.row], &self.active, |[bits]| {
                vary(bits, to.ty.width(), tolerance, self.checks.variation)
            });
        }
        Ok(())
    }

    #[inline]
    fn one(&mut self, op: Op, ty: Scalar, operands: &[Term], lane: usize) -> Result<Option<u64>> {
        let (mut numbers, mut count) = ([Number { ty, bits: 0 }; 4], 0);
        for number in operands.iter().filter_map(|&term| self.number(term, lane)) {
            numbers[count] = number;
            count += 1;
        }
        if count < operands.len() {
            return Ok(numbers[..count].first().and_then(|known| absorbed(op, ty, known.bits)));
        }
        let value = evaluate(op, ty, &numbers[..count]);
        if matches!(op, Op::FRem | Op::FMod) && self.checks.variation % 2 == 1 {
            return Ok(value.and_then(|exact| remainder_by_formula(op, numbers[0], numbers[1]).or(Some(exact))));
        }
        if value.is_none() && matches!(op, Op::UDiv | Op::SDiv | Op::UMod | Op::SRem | Op::SMod) && numbers[1].bits == 0
        {
            self.complain(FaultKind::DivisionByZero, lane, |_| "the divisor of integers is 0".into())?;
        }
        Ok(value)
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
            _ => integers!(
                IAdd ISub IMul UDiv UMod ShiftLeftLogical ShiftRightLogical BitwiseAnd BitwiseOr BitwiseXor UMin
                IEqual INotEqual ULessThan ULessThanEqual UGreaterThan UGreaterThanEqual SLessThan SGreaterThan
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
        self.for_each_lane(to, |lane| {
            let (yes, no) = (self.rows.get(yes, lane), self.rows.get(no, lane));
            match self.rows.get(condition, lane) {
                Some(0) => no,
                Some(_) => yes,
                None => yes.filter(|_| yes == no),
            }
        });
    }
}
