//! Floats of 16, 32 and 64 bits.
//!
//! Every operation runs on `f64` and is then rounded to its width. For the narrower widths that
//! rounds twice, which does not change a sum, product, quotient or square root, because `f64` has
//! more than twice their digits. Anything that IEEE 754 does not fix comes from `libm`.

use std::f64::consts::PI;

use super::{Number, Scalar, mask, sign_extend};
use crate::Op;

const HALF_INFINITY: u64 = 0x7C00;

/// For the exponent of any normal `f64`.
#[inline]
fn power_of_two(exponent: i32) -> f64 {
    f64::from_bits(((1023 + exponent) as u64) << 52)
}

/// The exact value of a float of `width` bits.
#[inline]
pub fn decode_float(bits: u64, width: u32) -> f64 {
    match width {
        16 => {
            let fraction = (bits & 0x3FF) as f64;
            let magnitude = match bits >> 10 & 0x1F {
                0 => fraction * power_of_two(-24),
                0x1F if fraction == 0.0 => f64::INFINITY,
                0x1F => f64::NAN,
                exponent => (1024.0 + fraction) * power_of_two(exponent as i32 - 25),
            };
            if bits & 0x8000 != 0 { -magnitude } else { magnitude }
        }
        32 => f32::from_bits(bits as u32).into(),
        _ => f64::from_bits(bits),
    }
}

/// The float of `width` bits that is nearest to `value`, with ties to even.
#[inline]
pub fn encode_float(value: f64, width: u32) -> u64 {
    match width {
        // Hosts disagree on the sign and payload of a NaN that they make.
        16 if value.is_nan() => 0x7E00,
        32 if value.is_nan() => 0x7FC0_0000,
        _ if value.is_nan() => 0x7FF8 << 48,
        16 => {
            let exponent = ((value.abs().to_bits() >> 52) as i32 - 1023).clamp(-14, 16);
            // The leading digit, and any carry out of the rounding, add to the exponent field.
            let digits = libm::rint(value.abs() * power_of_two(10 - exponent)).min(2048.0) as u64;
            let magnitude = (((exponent + 14) as u64) << 10) + digits;
            u64::from(value.is_sign_negative()) << 15 | magnitude.min(HALF_INFINITY)
        }
        32 => (value as f32).to_bits().into(),
        _ => value.to_bits(),
    }
}

/// Whether every device takes this float for what it is: no NaN, infinity or denormal.
pub fn is_normal_or_zero(bits: u64, width: u32) -> bool {
    let fraction_bits = match width {
        16 => 10,
        32 => 23,
        _ => 52,
    };
    let magnitude = bits & mask(width - 1);
    magnitude == 0 || (1..mask(width - 1 - fraction_bits)).contains(&(magnitude >> fraction_bits))
}

/// Whether Vulkan allows this float operation no error beyond one rounding. Division and square
/// roots are not among them, and `Fma` may be computed in two steps.
pub fn is_correctly_rounded(op: Op) -> bool {
    matches!(op, Op::FAdd | Op::FSub | Op::FMul | Op::FNegate | Op::FAbs | Op::Step)
        || matches!(op, Op::Round | Op::RoundEven | Op::Trunc | Op::Floor | Op::Ceil)
        || matches!(op, Op::FMin | Op::FMax | Op::FClamp | Op::NMin | Op::NMax | Op::NClamp)
        || matches!(op, Op::ConvertFToU | Op::ConvertFToS | Op::ConvertSToF | Op::ConvertUToF | Op::FConvert)
        // Every comparison is exact.
        || compare(op, 0.0, 0.0).is_some()
}

pub(super) fn evaluate(op: Op, result: Scalar, operands: &[Number]) -> Option<u64> {
    let real = |x: Number| x.ty.is_float().then(|| decode_float(x.bits, x.ty.width()));
    let signed = |x: Number| sign_extend(x.bits, x.ty.width());
    match (result, operands) {
        (Scalar::Bool, &[x]) if op == Op::IsNan => Some(real(x)?.is_nan().into()),
        (Scalar::Bool, &[x]) if op == Op::IsInf => Some(real(x)?.is_infinite().into()),
        (Scalar::Bool, &[x, y]) => compare(op, real(x)?, real(y)?).map(u64::from),
        (Scalar::Int(width), &[x]) => to_int(op, real(x)?, width),
        (Scalar::Float(width), _) => {
            let value = match (op, operands) {
                // Rounding first to `f64` would change some results of 32 bits.
                (Op::ConvertSToF, &[x]) if width == 32 => (signed(x) as f32).into(),
                (Op::ConvertUToF, &[x]) if width == 32 => (x.bits as f32).into(),
                (Op::Fma | Op::FmaKHR, &[x, y, z]) if width == 32 => {
                    libm::fmaf(real(x)? as f32, real(y)? as f32, real(z)? as f32).into()
                }
                (Op::ConvertSToF, &[x]) => signed(x) as f64,
                (Op::ConvertUToF, &[x]) => x.bits as f64,
                (Op::Ldexp, &[x, exponent]) => ldexp(real(x)?, signed(exponent), width)?,
                (_, &[x]) => unary(op, real(x)?)?,
                (_, &[x, y]) => binary(op, real(x)?, real(y)?)?,
                (_, &[x, y, z]) => ternary(op, real(x)?, real(y)?, real(z)?)?,
                _ => return None,
            };
            Some(encode_float(value, width))
        }
        _ => None,
    }
}

fn compare(op: Op, x: f64, y: f64) -> Option<bool> {
    let (holds, if_unordered) = match op {
        Op::FOrdEqual | Op::FUnordEqual => (x == y, Op::FUnordEqual),
        Op::FOrdNotEqual | Op::FUnordNotEqual => (x != y, Op::FUnordNotEqual),
        Op::FOrdLessThan | Op::FUnordLessThan => (x < y, Op::FUnordLessThan),
        Op::FOrdGreaterThan | Op::FUnordGreaterThan => (x > y, Op::FUnordGreaterThan),
        Op::FOrdLessThanEqual | Op::FUnordLessThanEqual => (x <= y, Op::FUnordLessThanEqual),
        Op::FOrdGreaterThanEqual | Op::FUnordGreaterThanEqual => (x >= y, Op::FUnordGreaterThanEqual),
        _ => return None,
    };
    Some(if x.is_nan() || y.is_nan() { op == if_unordered } else { holds })
}

fn to_int(op: Op, x: f64, width: u32) -> Option<u64> {
    let (whole, half_range) = (libm::trunc(x), power_of_two(width as i32 - 1));
    match op {
        Op::ConvertFToU if (0.0..2.0 * half_range).contains(&whole) => Some(whole as u64),
        Op::ConvertFToS if (-half_range..half_range).contains(&whole) => Some(whole as i64 as u64 & mask(width)),
        _ => None,
    }
}

fn ldexp(x: f64, exponent: i64, width: u32) -> Option<f64> {
    let largest = match width {
        16 => 16,
        32 => 128,
        _ => 1024,
    };
    // Below this range a device may give zero, whatever `x` is.
    if !(2 - largest..=largest).contains(&exponent) {
        return None;
    }
    let value = libm::scalbn(x, exponent as i32);
    (x.is_infinite() || !decode_float(encode_float(value, width), width).is_infinite()).then_some(value)
}

fn unary(op: Op, x: f64) -> Option<f64> {
    let is_undefined = match op {
        // The device chooses which way a half goes.
        Op::Round => (x - libm::trunc(x)).abs() == 0.5,
        Op::FSign => x.is_nan(),
        Op::Asin | Op::Acos => x.abs() > 1.0,
        Op::Acosh => x < 1.0,
        Op::Atanh => x.abs() >= 1.0,
        Op::Log | Op::Log2 | Op::InverseSqrt => x <= 0.0,
        Op::Sqrt => x < 0.0,
        _ => false,
    };
    Some(match op {
        _ if is_undefined => return None,
        Op::FConvert => x,
        Op::QuantizeToF16 => match encode_float(x, 16) {
            half if half & HALF_INFINITY == 0 => 0f64.copysign(x),
            half => decode_float(half, 16),
        },
        Op::FNegate => -x,
        Op::FAbs => x.abs(),
        Op::FSign if x == 0.0 => 0.0,
        Op::FSign => 1f64.copysign(x),
        Op::Round | Op::RoundEven => libm::rint(x),
        Op::Trunc => libm::trunc(x),
        Op::Floor => libm::floor(x),
        Op::Ceil => libm::ceil(x),
        Op::Fract => x - libm::floor(x),
        Op::Radians => x * (PI / 180.0),
        Op::Degrees => x * (180.0 / PI),
        Op::Sin => libm::sin(x),
        Op::Cos => libm::cos(x),
        Op::Tan => libm::tan(x),
        Op::Asin => libm::asin(x),
        Op::Acos => libm::acos(x),
        Op::Atan => libm::atan(x),
        Op::Sinh => libm::sinh(x),
        Op::Cosh => libm::cosh(x),
        Op::Tanh => libm::tanh(x),
        Op::Asinh => libm::asinh(x),
        Op::Acosh => libm::acosh(x),
        Op::Atanh => libm::atanh(x),
        Op::Exp => libm::exp(x),
        Op::Exp2 => libm::exp2(x),
        Op::Log => libm::log(x),
        Op::Log2 => libm::log2(x),
        Op::Sqrt => libm::sqrt(x),
        Op::InverseSqrt => 1.0 / libm::sqrt(x),
        _ => return None,
    })
}

fn binary(op: Op, x: f64, y: f64) -> Option<f64> {
    let is_undefined = match op {
        Op::FRem | Op::FMod => y == 0.0,
        Op::Atan2 => x == 0.0 && y == 0.0,
        Op::Pow => x < 0.0 || (x == 0.0 && y <= 0.0),
        Op::FMin | Op::FMax => x.is_nan() || y.is_nan(),
        _ => false,
    };
    Some(match op {
        _ if is_undefined => return None,
        Op::FAdd => x + y,
        Op::FSub => x - y,
        Op::FMul => x * y,
        Op::FDiv => x / y,
        Op::FRem => libm::fmod(x, y),
        Op::FMod => match libm::fmod(x, y) {
            0.0 => 0f64.copysign(y),
            remainder if (remainder < 0.0) != (y < 0.0) => remainder + y,
            remainder => remainder,
        },
        Op::Atan2 => libm::atan2(x, y),
        Op::Pow => libm::pow(x, y),
        Op::FMin | Op::NMin if y < x || x.is_nan() => y,
        Op::FMax | Op::NMax if x < y || x.is_nan() => y,
        Op::FMin | Op::NMin | Op::FMax | Op::NMax => x,
        Op::Step if y < x => 0.0,
        Op::Step => 1.0,
        _ => return None,
    })
}

fn ternary(op: Op, x: f64, y: f64, z: f64) -> Option<f64> {
    match op {
        Op::Fma | Op::FmaKHR => Some(libm::fma(x, y, z)),
        Op::FMix => Some(x * (1.0 - z) + y * z),
        Op::FClamp | Op::NClamp if y > z => None,
        Op::FClamp => binary(Op::FMin, binary(Op::FMax, x, y)?, z),
        Op::NClamp => binary(Op::NMin, binary(Op::NMax, x, y)?, z),
        Op::SmoothStep if x < y => {
            let t = ternary(Op::FClamp, (z - x) / (y - x), 0.0, 1.0)?;
            Some(t * t * (3.0 - 2.0 * t))
        }
        _ => None,
    }
}
