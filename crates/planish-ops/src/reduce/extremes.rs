//! Where the least or the greatest element is.

use planish_gpu::prelude::*;

use crate::sequence::Element;
use crate::{OnDevice, Operator, Reduce, Result, Sequence};

pub fn find<S: Sequence<Item: Number + Scalar>, const LEAST: bool>(input: S) -> Result<OnDevice<(u32, S::Item)>> {
    let numbers = input.enumerate().map(|(index, element)| {
        let value = element.pack();
        let is_number = value.eq(value);
        is_number.select::<(u32, S::Item)>((index, value), Extreme::<LEAST>.identity())
    });
    numbers.reduce(Extreme::<LEAST>)
}

/// The better of two indexed elements, or the earlier if they are equal. Neither is NaN.
#[derive(Clone, Copy)]
struct Extreme<const LEAST: bool>;

impl<T: Number + Scalar, const LEAST: bool> Operator<(u32, T)> for Extreme<LEAST> {
    const COMMUTES: bool = true;

    fn identity(self) -> Val<(u32, T)> {
        val((u32::MAX, if LEAST { T::HIGHEST } else { T::LOWEST }))
    }

    fn combine(self, a: Val<(u32, T)>, b: Val<(u32, T)>) -> Val<(u32, T)> {
        let ((i, x), (j, y)) = (a.fields(), b.fields());
        let is_better = if LEAST { y.lt(x) } else { y.gt(x) };
        (is_better | (y.eq(x) & j.lt(i))).select(b, a)
    }
}
