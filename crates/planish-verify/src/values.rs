//! Random numbers of the kinds that shaders are really given.

use fastrand::Rng;
use planish_interp::{Number, Scalar};
use planish_spec::arith::{decode_float, encode_float, mask};

#[derive(Clone, Copy, Debug)]
enum Integers {
    /// Between these, inclusive: sizes, counts and indices.
    Between(u64, u64),
    Any,
    /// Zero, ones, powers of two and their neighbours.
    Edges,
    /// Small numbers among the bits of floats, as in a buffer of words that holds structs.
    Slab,
}

#[derive(Clone, Copy, Debug)]
enum Floats {
    Fractions,
    Signed,
    /// Small integers and halves, which compare equal at times.
    Round,
    Wide,
    /// Among the round ones: negative zero, infinities and NaN.
    Special,
}

/// How to fill one buffer.
#[derive(Clone, Copy, Debug)]
pub struct Style {
    integers: Integers,
    floats: Floats,
}

impl Style {
    /// Parameters are mostly sizes, which make for long runs if they are large and for none if they are zero.
    pub fn choose(rng: &mut Rng, holds_parameters: bool, takes_special_floats: bool) -> Style {
        let top = 1 << rng.u32(..if holds_parameters { 7 } else { 9 });
        let integers = match rng.u32(..if holds_parameters { 6 } else { 12 }) {
            0 => Integers::Between(top, top),
            1 | 2 => Integers::Between(1, top),
            3 => Integers::Between(1, 4),
            4..=6 => Integers::Between(0, top),
            7 => Integers::Edges,
            8 => Integers::Slab,
            _ => Integers::Any,
        };
        let floats = match rng.u32(..if takes_special_floats { 10 } else { 8 }) {
            0..=2 => Floats::Fractions,
            3..=5 => Floats::Signed,
            6 => Floats::Round,
            7 => Floats::Wide,
            _ => Floats::Special,
        };
        Style { integers, floats }
    }

    #[inline(always)]
    pub fn draw(self, rng: &mut Rng, ty: Scalar) -> u64 {
        let bits = match (ty, self.integers) {
            (Scalar::Bool, _) => rng.u64(..),
            (Scalar::Float(width), _) => encode_float(self.float(rng), width),
            (_, Integers::Between(low, high)) => rng.u64(low..=high),
            (_, Integers::Any) => rng.u64(..),
            (_, Integers::Edges) => edge(rng, ty.width()),
            (_, Integers::Slab) if rng.bool() => rng.u64(..16),
            (_, Integers::Slab) => encode_float(self.float(rng), 32),
        };
        bits & mask(ty.width())
    }

    #[inline(always)]
    fn float(self, rng: &mut Rng) -> f64 {
        match self.floats {
            Floats::Fractions => 0.02 + 0.96 * rng.f64(),
            Floats::Signed => 4.0 * rng.f64() - 2.0,
            Floats::Wide => (2.0 * rng.f64() - 1.0) * 2f64.powi(rng.i32(-8..=8)),
            Floats::Special if rng.bool() => [-0.0, f64::INFINITY, f64::NEG_INFINITY, f64::NAN][rng.usize(..4)],
            Floats::Round | Floats::Special => f64::from(rng.i32(-2..=6)) / 2.0,
        }
    }
}

fn edge(rng: &mut Rng, width: u32) -> u64 {
    let power = match rng.u32(..4) {
        0 => 0,
        1 => 1 << (width - 1),
        _ => 1u64 << rng.u32(..width),
    };
    power.wrapping_add_signed(rng.i64(-1..=1))
}

/// A number that is equal or close to this one.
pub fn near(rng: &mut Rng, Number { ty, bits }: Number) -> u64 {
    let step = rng.i8(-1..=1);
    match ty {
        Scalar::Float(width) => {
            let value = decode_float(bits, width);
            encode_float(value + f64::from(step) * rng.f64() * value.abs().max(1e-3), width)
        }
        _ => bits.wrapping_add_signed(step.into()) & mask(ty.width()),
    }
}

/// Another value for something that the shader read.
pub fn instead_of(rng: &mut Rng, old: Number) -> u64 {
    let bits = match rng.u32(..15) {
        _ if old.ty.is_float() => Style::choose(rng, false, false).draw(rng, old.ty),
        0 | 1 => 0,
        2 | 9 => rng.u64(1..=8),
        3 => rng.u64(..=300),
        4 | 5 => 1 << rng.u32(..=10),
        6 => near(rng, old),
        7 => old.bits ^ 1 << rng.u32(..old.ty.width()),
        8 => encode_float(rng.f64(), 32),
        10 => rng.u64(..),
        11 | 12 => rng.u64(..) >> rng.u32(48..58),
        // Another field of a word that packs several.
        13 => old.bits | rng.u64(1..4) << (8 * rng.u32(..old.ty.width().div_ceil(8))),
        _ => edge(rng, old.ty.width()),
    };
    bits & mask(old.ty.width())
}
