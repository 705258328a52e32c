//! The mean and the variance.

use planish_gpu::prelude::*;

use crate::sequence::Element;
use crate::{OnDevice, Reduce, Result, Sequence};

pub fn mean<T: Float + Scalar>(input: impl Sequence<Item = T>) -> Result<OnDevice<T>> {
    let Some(count) = count(input)? else { return OnDevice::new(input.device(), T::from_f64(f64::NAN)) };
    OnDevice::from_buffer(input.sum()?.buffer().map_with(count, |sum, count| sum / count).collect()?)
}

/// The distances from an exact mean would add up to zero. What they do add up to corrects for its rounding.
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

/// What to divide by, unless that is zero, for which devices promise nothing.
fn count<T: Float>(input: impl Sequence<Item = T>) -> Result<Option<T>> {
    let len = input.length()?;
    Ok((len > 0).then(|| T::from_f64(len.into())))
}
