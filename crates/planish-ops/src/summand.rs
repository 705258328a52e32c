//! The type in which long sums of a number are made.

use planish_gpu::prelude::*;

use crate::{Result, Sequence};

/// A number that matrices and tensors can hold.
pub trait Summand: Scalar + Number {
    /// What products and sums of it are computed in: `f32` for `f16`, and otherwise itself.
    type Wide: Summand;

    #[doc(hidden)]
    fn narrow(sums: Buffer<Self::Wide>) -> Result<Buffer<Self>>;
}

macro_rules! wide_enough {
    ($($ty:ty),*) => {$(
        impl Summand for $ty {
            type Wide = $ty;

            fn narrow(sums: Buffer<$ty>) -> Result<Buffer<$ty>> {
                Ok(sums)
            }
        }
    )*};
}

wide_enough!(u32, i32, u64, i64, f32, f64);

impl Summand for f16 {
    type Wide = f32;

    fn narrow(sums: Buffer<f32>) -> Result<Buffer<f16>> {
        sums.map(|sum| sum.cast::<f16>()).collect()
    }
}
