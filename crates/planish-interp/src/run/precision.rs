//! The other results that Vulkan allows a float operation, by its appendix "Precision of Individual Operations",
//! and the results that float controls demand.

use std::cmp::Ordering;
use std::f64::consts::LN_2;

use planish_spec::Op;
use planish_spec::arith::{self, Number, decode_float, encode_float, is_normal_or_zero, mask, sign_extend};

use crate::code::{Rounding, Tolerance};

fn real(number: Number) -> f64 {
    decode_float(number.bits, number.ty.width())
}

/// A denormal becomes the zero of its sign.
pub fn flush(number: Number) -> Number {
    let width = number.ty.width();
    let is_denormal = number.ty.is_float() && real(number).is_finite() && !is_normal_or_zero(number.bits, width);
    Number { bits: if is_denormal { number.bits & 1 << (width - 1) } else { number.bits }, ..number }
}

/// The result of a correctly rounded operation under another rounding, given the nearest.
pub fn round(op: Op, operands: &[Number], nearest: Number, rounding: Rounding) -> u64 {
    // The exact result is `high + low`, where `high` is the nearest `f64`.
    let sum = |x: f64, y: f64| (x + y, (x - ((x + y) - ((x + y) - x))) + (y - ((x + y) - x)));
    let integer = |x: i128| (x as f64, (x - x as f64 as i128) as f64);
    let (high, low) = match (op, operands) {
        _ if operands.iter().any(|&x| x.ty.is_float() && !real(x).is_finite()) => return nearest.bits,
        (Op::FAdd, &[x, y]) => sum(real(x), real(y)),
        (Op::FSub, &[x, y]) => sum(real(x), -real(y)),
        (Op::FMul, &[x, y]) => (real(x) * real(y), libm::fma(real(x), real(y), -(real(x) * real(y)))),
        (Op::FmaKHR, &[x, y, z]) if x.ty.width() < 64 => sum(real(x) * real(y), real(z)),
        (Op::Fract, &[x]) => sum(real(x), -libm::floor(real(x))),
        (Op::FConvert, &[x]) => (real(x), 0.0),
        (Op::ConvertSToF, &[x]) => integer(sign_extend(x.bits, x.ty.width()).into()),
        (Op::ConvertUToF, &[x]) => integer(x.bits.into()),
        _ => return nearest.bits,
    };
    let value = real(nearest);
    let excess = if value.is_infinite() { value } else { (value - high) - low };
    let is_negative = value.is_sign_negative();
    let is_too_large = match excess.partial_cmp(&0.0) {
        Some(Ordering::Greater) => !is_negative,
        Some(Ordering::Less) => is_negative,
        _ => return nearest.bits,
    };
    let shrinks = match rounding {
        Rounding::Nearest => return nearest.bits,
        Rounding::TowardZero => true,
        Rounding::Up => is_negative,
        Rounding::Down => !is_negative,
    };
    match (is_too_large, shrinks) {
        (true, true) => nearest.bits - 1,
        (false, false) => nearest.bits + 1,
        _ => nearest.bits,
    }
}

/// For a result and a variation, a number that is spread evenly from -1 to 1, and the hash that it comes from.
pub fn share(bits: u64, variation: u64) -> (f64, u64) {
    let hash = (bits ^ variation.rotate_right(20) ^ variation << 5).wrapping_mul(0x9E37_79B9_7F4A_7C15);
    let hash = (hash ^ hash >> 32).wrapping_mul(0xD6E8_FEB8_6659_FD93) >> 32;
    ((hash >> 8) as f64 / f64::from(1 << 23) - 1.0, hash)
}

/// The unit in the last place of 1.
pub fn ulp(width: u32) -> f64 {
    match width {
        16 => 1.0 / 1024.0,
        32 => f32::EPSILON.into(),
        _ => f64::EPSILON,
    }
}

/// Another result that a device might give. Equal operations on equal values stay equal.
pub fn vary(op: Op, operands: &[Number], result: Number, tolerance: Tolerance, variation: u64) -> u64 {
    let (width, is_odd) = (result.ty.width(), variation % 2 == 1);
    let (share, hash) = share(result.bits, variation);
    let result = match (op, operands) {
        (Op::FRem | Op::FMod, &[x, y]) if is_odd => remainder_by_formula(op, x, y, hash).unwrap_or(result),
        _ if is_odd && !tolerance.keeps_denormals => flush(result),
        _ => result,
    };
    let (value, disregards) = (real(result), tolerance.is_finite_math && is_odd);
    if !value.is_finite() {
        return if value.is_nan() && disregards { 0 } else { result.bits };
    }
    let slack = if tolerance.error == 0 { 0.0 } else { slack(op, operands, value.abs(), width, tolerance) };
    if value == 0.0 && slack == 0.0 {
        return result.bits ^ u64::from(disregards) << (width - 1);
    }
    let (error, moved) = (u64::from(tolerance.error), encode_float(value + share * slack, width));
    let moved = moved.wrapping_add(hash % (2 * error + 1)).wrapping_sub(error) & mask(width);
    if decode_float(moved, width).is_finite() { moved } else { result.bits }
}

/// `x - y * trunc(x / y)`, or that with `floor`, where the quotient may be off in its last place.
fn remainder_by_formula(op: Op, x: Number, y: Number, hash: u64) -> Option<Number> {
    let apply = |op: Op, operands: &[Number]| Some(Number { ty: x.ty, bits: arith::evaluate(op, x.ty, operands)? });
    let mut quotient = apply(Op::FDiv, &[x, y])?;
    if real(quotient) != 0.0 && real(quotient).is_finite() {
        quotient.bits = quotient.bits + hash % 3 - 1;
    }
    let whole = apply(if op == Op::FRem { Op::Trunc } else { Op::Floor }, &[quotient])?;
    apply(Op::FSub, &[x, apply(Op::FMul, &[y, whole])?])
}

/// The error that an operation may have beyond a few last places of its result, whose magnitude is `size`. Where the
/// precision is inherited from a formula, this is the formula's error to first order.
fn slack(op: Op, operands: &[Number], size: f64, width: u32, tolerance: Tolerance) -> f64 {
    let operand = |index: usize| operands.get(index).filter(|x| x.ty.is_float()).map_or(0.0, |&x| real(x));
    let (x, y, z) = (operand(0), operand(1), operand(2));
    let ulp = ulp(width);
    let (of_sine, of_log_near_one, of_arctangent) =
        if width == 16 { (1.0 / 128.0, 1.0 / 128.0, 5.0 * ulp) } else { (1.0 / 2048.0, 4.0 * ulp, 4096.0 * ulp) };
    let of_exp = |x: f64| (3.0 + 2.0 * x.abs()) * ulp;
    let of_log = |logarithm: f64| of_log_near_one.max(3.0 * ulp * logarithm.abs());
    // Of `sqrt(1 - x * x)` or `sqrt(x * x - 1)`, which cancel near 1.
    let of_leg = || ulp * x * x / libm::sqrt((1.0 - x * x).abs().max(ulp));
    let slack = match op {
        // In another order, a sum may round at the size of its larger term.
        Op::FAdd | Op::FSub if size != 0.0 && !tolerance.is_precise => ulp * x.abs().max(y.abs()),
        Op::Fma => ulp * (x * y).abs(),
        Op::FMix => 2.0 * ulp * (x.abs() + (x * z).abs() + (y * z).abs()),
        Op::FRem | Op::FMod if size != 0.0 => ulp * x.abs(),
        Op::SmoothStep if (x..y).contains(&z) => 4.0 * ulp * (size + libm::sqrt(size) * (x.abs() + z.abs()) / (y - x)),
        Op::Sqrt => 3.0 * ulp * size,
        Op::Exp | Op::Exp2 | Op::Cosh => of_exp(x) * size,
        Op::Log | Op::Log2 => of_log(size),
        Op::Pow if size != 0.0 => size * (of_exp(y * libm::log2(x)) + LN_2 * y.abs() * of_log(libm::log2(x))),
        Op::Sin | Op::Cos => of_sine,
        Op::Tan => of_sine * (1.0 + size) / libm::cos(x).abs(),
        Op::Atan | Op::Atan2 => of_arctangent * size,
        Op::Asin | Op::Acos => of_arctangent * size + of_leg(),
        Op::Sinh => of_exp(x) * libm::cosh(x),
        Op::Tanh => 2.0 * of_exp(x),
        Op::Asinh => of_log(size) + 6.0 * ulp * if x < 0.0 { 1.0 + 2.0 * x * x } else { 1.0 },
        Op::Acosh => of_log(size) + 6.0 * ulp + of_leg() / x,
        Op::Atanh => of_log(size) + 2.0 * ulp,
        _ => 0.0,
    };
    if slack.is_finite() { slack } else { 0.0 }
}
