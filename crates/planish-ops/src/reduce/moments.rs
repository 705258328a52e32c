//! The mean and the variance.

use planish_gpu::prelude::*;

use crate::sequence::Element;
use crate::{OnDevice, Reduce, Result, Sequence};

pub fn mean<T: Float + Scalar>(input: impl Sequence<Item = T>) -> Result<OnDevice<T>> {
    let Some(count) = count(input)? else { return OnDevice::new(input.device(), T::from_f64(f64::NAN)) };
    OnDevice::from_buffer(input.sum()?.buffer().map_with(count, |sum, count| sum / count).collect()?)
}

/// The deviations from an exact mean would sum to zero, so their sum corrects for the rounding of the mean.
pub fn variance<T: Float + Scalar>(input: impl Sequence<Item = T>, mean: &OnDevice<T>) -> Result<OnDevice<T>> {
    let Some(count) = count(input)? else { return OnDevice::new(input.device(), T::from_f64(f64::NAN)) };
    let distances = input.map_with(mean, |x, mean| x.pack() - mean);
    let sums = distances.map(|distance| vec2::<T>(distance, distance * distance)).sum()?;
    let variance = sums.buffer().map_with(count, |sums, count| {
        let [drift, square] = (sums / count).fields();
        let variance = square - drift * drift;
        // Unlike `max`, this keeps NaN.
        variance.lt(T::ZERO).select::<T>(T::ZERO, variance)
    });
    OnDevice::from_buffer(variance.collect()?)
}

/// The divisor, or `None` if it is zero, since devices leave division by zero undefined.
fn count<T: Float>(input: impl Sequence<Item = T>) -> Result<Option<T>> {
    let len = input.length()?;
    Ok(if len > 0 { Some(T::from_f64(len.into())) } else { None })
}
