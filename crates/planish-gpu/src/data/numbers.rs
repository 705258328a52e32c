//! The traits by which generic kernel code says what it needs of a type. A vector has those of its components,
//! apart from [`Scalar`] and [`Word`].

use half::f16;

use super::{Data, Kind, Vector};

pub trait Sealed {}

/// A scalar or a vector.
pub trait Primitive: Data + Sealed {
    /// What a comparison gives: a `bool` for each component.
    type Bool: Bitwise;
    /// The kind of each component.
    const KIND: Kind;
}

/// A number or a `bool`.
pub trait Scalar: Primitive<Bool = bool> {}

/// It has `+`, `-`, `*`, `/`, `%` and an order.
pub trait Number: Primitive {
    const ZERO: Self;
    const ONE: Self;
    /// The least value. That of a float is minus infinity.
    const LOWEST: Self;
    /// The greatest value. That of a float is infinity.
    const HIGHEST: Self;
}

/// It has `&`, `|`, `^` and `!`: an integer or a `bool`.
pub trait Bitwise: Primitive {}

/// `u32`, `i32`, `u64` or `i64`. Arithmetic wraps.
pub trait Integer: Number + Bitwise {}

/// `u32` or `u64`.
pub trait Unsigned: Integer {}

/// It can be negated: `i32`, `i64` or a float.
pub trait Signed: Number {}

/// `f16`, `f32` or `f64`.
pub trait Float: Signed {
    /// The nearest value, in every component.
    fn from_f64(value: f64) -> Self;
}

/// `f16` or `f32`. GPUs have no `exp`, `sin` and the like for `f64`.
pub trait Transcendental: Float {}

/// A number of 32 or 64 bits, which can be read as another of the same size.
pub trait HasBits: Number {
    type Bits: Unsigned;
}

/// `u32`, `i32` or `f32`: the numbers that every device has.
pub trait Word: Scalar + HasBits<Bits = u32> {}

macro_rules! scalars {
    ($($ty:ty: $kind:ident $(, $marker:ident)*;)*) => {$(
        impl Sealed for $ty {}
        impl Scalar for $ty {}
        impl Primitive for $ty {
            type Bool = bool;
            const KIND: Kind = Kind::$kind;
        }
        $(impl $marker for $ty {})*
    )*};
}

scalars! {
    bool: Bool, Bitwise;
    u32: U32, Bitwise, Integer, Unsigned, Word;
    i32: I32, Bitwise, Integer, Signed, Word;
    u64: U64, Bitwise, Integer, Unsigned;
    i64: I64, Bitwise, Integer, Signed;
    f16: F16, Signed, Transcendental;
    f32: F32, Signed, Transcendental, Word;
    f64: F64, Signed;
}

macro_rules! numbers {
    ($($ty:ident: $zero:expr, $one:expr, $lowest:ident, $highest:ident $(, $bits:ty)?;)*) => {$(
        impl Number for $ty {
            const ZERO: $ty = $zero;
            const ONE: $ty = $one;
            const LOWEST: $ty = $ty::$lowest;
            const HIGHEST: $ty = $ty::$highest;
        }
        $(impl HasBits for $ty {
            type Bits = $bits;
        })?
    )*};
}

numbers! {
    u32: 0, 1, MIN, MAX, u32;
    i32: 0, 1, MIN, MAX, u32;
    u64: 0, 1, MIN, MAX, u64;
    i64: 0, 1, MIN, MAX, u64;
    f16: f16::ZERO, f16::ONE, NEG_INFINITY, INFINITY;
    f32: 0.0, 1.0, NEG_INFINITY, INFINITY, u32;
    f64: 0.0, 1.0, NEG_INFINITY, INFINITY, u64;
}

impl Float for f16 {
    fn from_f64(value: f64) -> f16 {
        f16::from_f64(value)
    }
}

impl Float for f32 {
    fn from_f64(value: f64) -> f32 {
        value as f32
    }
}

impl Float for f64 {
    fn from_f64(value: f64) -> f64 {
        value
    }
}

impl<S: Scalar, const N: usize> Sealed for Vector<S, N> {}
impl<S: Scalar + Bitwise, const N: usize> Bitwise for Vector<S, N> {}
impl<S: Scalar + Integer, const N: usize> Integer for Vector<S, N> {}
impl<S: Scalar + Unsigned, const N: usize> Unsigned for Vector<S, N> {}
impl<S: Scalar + Signed, const N: usize> Signed for Vector<S, N> {}
impl<S: Scalar + Transcendental, const N: usize> Transcendental for Vector<S, N> {}

impl<S: Scalar, const N: usize> Primitive for Vector<S, N> {
    type Bool = Vector<bool, N>;
    const KIND: Kind = S::KIND;
}

impl<S: Scalar + Number, const N: usize> Number for Vector<S, N> {
    const ZERO: Self = Vector([S::ZERO; N]);
    const ONE: Self = Vector([S::ONE; N]);
    const LOWEST: Self = Vector([S::LOWEST; N]);
    const HIGHEST: Self = Vector([S::HIGHEST; N]);
}

impl<S: Scalar + Float, const N: usize> Float for Vector<S, N> {
    fn from_f64(value: f64) -> Self {
        Vector([S::from_f64(value); N])
    }
}

impl<S: Scalar + HasBits<Bits: Scalar>, const N: usize> HasBits for Vector<S, N> {
    type Bits = Vector<S::Bits, N>;
}
