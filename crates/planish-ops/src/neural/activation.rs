//! Activation functions of `f32` and `f16`, for [`map`](crate::Sequence::map) and for your own kernels.
//!
//! ```
//! # use planish_ops::prelude::*;
//! let x = Device::best()?.upload(&[-1.0f32, 2.0])?;
//! assert_eq!(x.map(activation::relu).collect()?.download()?, [0.0, 2.0]);
//! # Ok::<(), planish_ops::Error>(())
//! ```
//!
//! They compute in `f32`. No finite input overflows on the way.

use std::f32::consts::{FRAC_1_SQRT_2, FRAC_2_SQRT_PI};

use planish_gpu::prelude::*;

use super::Real;

fn in_f32<T: Real>(x: Val<T>, function: impl FnOnce(Val<f32>) -> Val<f32>) -> Val<T> {
    function(x.cast()).cast()
}

/// The polynomial with these coefficients, from the constant up.
fn polynomial(x: Val<f32>, coefficients: &[f32]) -> Val<f32> {
    coefficients.iter().rev().map(|&it| val(it)).reduce(|higher, it| higher * x + it).unwrap_or_else(Val::zeroed)
}

/// `x`, or 0 if that is negative.
pub fn relu<T: Real>(x: Val<T>) -> Val<T> {
    x.lt(T::ZERO).select(T::ZERO, x)
}

/// `x`, or `slope * x` if that is negative.
pub fn leaky_relu<T: Real>(x: Val<T>, slope: impl IntoVal<T>) -> Val<T> {
    x.lt(T::ZERO).select(x * val(slope), x)
}

/// `x`, or `exp(x) - 1` if that is negative.
pub fn elu<T: Real>(x: Val<T>) -> Val<T> {
    in_f32(x, |x| x.lt(0.0).select(x.min(0.0).exp() - 1.0, x))
}

/// `1 / (1 + exp(-x))`
pub fn sigmoid<T: Real>(x: Val<T>) -> Val<T> {
    in_f32(x, |x| {
        let small = (-x.abs()).exp();
        x.lt(0.0).select::<f32>(small, 1.0) / (small + 1.0)
    })
}

/// The hyperbolic tangent.
pub fn tanh<T: Real>(x: Val<T>) -> Val<T> {
    in_f32(x, Val::tanh)
}

/// `x * sigmoid(x)`, which is also called swish.
pub fn silu<T: Real>(x: Val<T>) -> Val<T> {
    in_f32(x, |x| x * sigmoid(x))
}

/// `ln(1 + exp(x))`
pub fn softplus<T: Real>(x: Val<T>) -> Val<T> {
    in_f32(x, |x| {
        // A device's logarithm has few right digits near 1, where the series needs few terms.
        let small = (-x.abs()).exp();
        let series = small * polynomial(small, &[1.0, -1.0 / 2.0, 1.0 / 3.0, -1.0 / 4.0, 1.0 / 5.0]);
        relu(x) + small.lt(1.0 / 16.0).select::<f32>(series, (small + 1.0).ln())
    })
}

/// `x` times the share of the standard normal distribution that lies under it.
pub fn gelu<T: Real>(x: Val<T>) -> Val<T> {
    in_f32(x, |x| {
        // Formula 7.1.26 of Abramowitz and Stegun, which is within 1.5e-7 of `erfc`. Past 10 it underflows an `f32`.
        let z = (x.abs() * FRAC_1_SQRT_2).min(11.0);
        let t = 1.0 / (z * 0.327_591_1 + 1.0);
        let factor = t * polynomial(t, &[0.254_829_6, -0.284_496_72, 1.421_413_8, -1.453_152_1, 1.061_405_4]);
        let tail = factor * (-z * z).exp() * 0.5;
        x * x.lt(0.0).select::<f32>(tail, 1.0 - tail)
    })
}

/// The approximation of [`gelu`] that GPT-2 uses: `x / 2 * (1 + tanh(sqrt(2 / π) * (x + 0.044715 * x³)))`.
pub fn gelu_tanh<T: Real>(x: Val<T>) -> Val<T> {
    in_f32(x, |x| {
        let held = x.clamp(-16.0, 16.0);
        x * sigmoid(held * (held * held * 0.044_715 + 1.0) * (2.0 * FRAC_2_SQRT_PI * FRAC_1_SQRT_2))
    })
}
