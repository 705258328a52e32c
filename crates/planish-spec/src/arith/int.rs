//! Integers, and booleans as integers of one bit.

use super::Number;
use crate::Op;

/// The lowest `width` bits, from none to all 64.
#[inline]
pub fn mask(width: u32) -> u64 {
    u64::MAX.checked_shr(64 - width).unwrap_or(0)
}

/// The signed value of the lowest `width` bits, from 1 to 64.
#[inline]
pub fn sign_extend(bits: u64, width: u32) -> i64 {
    (bits as i64) << (64 - width) >> (64 - width)
}

/// Arithmetic, logic, shifts, comparisons, minima and maxima of two operands of `width` bits.
/// The amount of a shift may have any width, and a comparison gives 0 or 1.
#[inline]
pub fn int_binary(op: Op, width: u32, a: u64, b: u64) -> Option<u64> {
    let (x, y) = (sign_extend(a, width), sign_extend(b, width));
    let amount = || (b < width.into()).then_some(b);
    let bits = match op {
        Op::IAdd => a.wrapping_add(b),
        Op::ISub => a.wrapping_sub(b),
        Op::IMul => a.wrapping_mul(b),
        Op::UDiv => a.checked_div(b)?,
        Op::UMod => a.checked_rem(b)?,
        Op::SDiv => x.checked_div(y).filter(|&quotient| sign_extend(quotient as u64, width) == quotient)? as u64,
        // Vulkan leaves the remainder undefined if either operand is negative.
        Op::SRem | Op::SMod if x >= 0 && y > 0 => a % b,
        Op::ShiftLeftLogical => a << amount()?,
        Op::ShiftRightLogical => a >> amount()?,
        Op::ShiftRightArithmetic => (x >> amount()?) as u64,
        Op::BitwiseAnd | Op::LogicalAnd => a & b,
        Op::BitwiseOr | Op::LogicalOr => a | b,
        Op::BitwiseXor => a ^ b,
        Op::UMin => a.min(b),
        Op::UMax => a.max(b),
        Op::SMin => x.min(y) as u64,
        Op::SMax => x.max(y) as u64,
        Op::IEqual | Op::LogicalEqual => (a == b).into(),
        Op::INotEqual | Op::LogicalNotEqual => (a != b).into(),
        Op::ULessThan => (a < b).into(),
        Op::ULessThanEqual => (a <= b).into(),
        Op::UGreaterThan => (a > b).into(),
        Op::UGreaterThanEqual => (a >= b).into(),
        Op::SLessThan => (x < y).into(),
        Op::SLessThanEqual => (x <= y).into(),
        Op::SGreaterThan => (x > y).into(),
        Op::SGreaterThanEqual => (x >= y).into(),
        _ => return None,
    };
    Some(bits & mask(width))
}

/// The two members of the result of `IAddCarry`, `ISubBorrow`, `UMulExtended` or `SMulExtended`.
pub fn int_extended(op: Op, width: u32, a: u64, b: u64) -> Option<[u64; 2]> {
    let whole = match op {
        Op::IAddCarry => u128::from(a) + u128::from(b),
        Op::ISubBorrow => return Some([a.wrapping_sub(b) & mask(width), (a < b).into()]),
        Op::UMulExtended => u128::from(a) * u128::from(b),
        Op::SMulExtended => (i128::from(sign_extend(a, width)) * i128::from(sign_extend(b, width))) as u128,
        _ => return None,
    };
    Some([whole, whole >> width].map(|half| half as u64 & mask(width)))
}

pub(super) fn evaluate(op: Op, result_width: u32, operands: &[Number]) -> Option<u64> {
    let width = operands.first()?.ty.width();
    let clamp = |[x, low, high]: [Number; 3], ordered: Op, max: Op, min: Op| {
        int_binary(ordered, width, low.bits, high.bits).filter(|&holds| holds != 0)?;
        int_binary(min, width, int_binary(max, width, x.bits, low.bits)?, high.bits)
    };
    // The ones of a field at the bottom of a word, if the field lies within the operand.
    let field = |offset: Number, count: Number| {
        (offset.bits.checked_add(count.bits)? <= width.into()).then(|| mask(count.bits as u32))
    };
    let bits = match (op, operands) {
        (_, &[x]) => unary(op, width, x.bits)?,
        (_, &[a, b]) => int_binary(op, width, a.bits, b.bits)?,
        (Op::UClamp, &[x, low, high]) => clamp([x, low, high], Op::ULessThanEqual, Op::UMax, Op::UMin)?,
        (Op::SClamp, &[x, low, high]) => clamp([x, low, high], Op::SLessThanEqual, Op::SMax, Op::SMin)?,
        (Op::BitFieldUExtract | Op::BitFieldSExtract, &[base, offset, count]) => match field(offset, count)? {
            0 => 0,
            ones if op == Op::BitFieldUExtract => base.bits >> offset.bits & ones,
            _ => sign_extend(base.bits >> offset.bits, count.bits as u32) as u64,
        },
        (Op::BitFieldInsert, &[base, insert, offset, count]) => match field(offset, count)? {
            0 => base.bits,
            ones => base.bits & !(ones << offset.bits) | (insert.bits & ones) << offset.bits,
        },
        _ => return None,
    };
    Some(bits & mask(result_width))
}

/// The caller cuts the result to its width.
fn unary(op: Op, width: u32, a: u64) -> Option<u64> {
    let x = sign_extend(a, width);
    let highest_one = |bits: u64| bits.checked_ilog2().map_or(u64::MAX, u64::from);
    Some(match op {
        Op::SNegate => a.wrapping_neg(),
        Op::Not | Op::LogicalNot => !a,
        Op::SAbs => x.unsigned_abs(),
        Op::SSign => x.signum() as u64,
        Op::UConvert => a,
        Op::SConvert => x as u64,
        Op::BitReverse => a.reverse_bits() >> (64 - width),
        Op::BitCount => a.count_ones().into(),
        Op::FindILsb => highest_one(a & a.wrapping_neg()),
        Op::FindUMsb => highest_one(a),
        Op::FindSMsb => highest_one(if x < 0 { !x } else { x } as u64),
        _ => return None,
    })
}
