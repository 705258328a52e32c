//! What softmax and layer norm need to know of a row, in forms that one pass can fold without losing precision.

use planish_gpu::prelude::*;

use crate::Operator;

/// Joins the totals of two parts of a row.
#[derive(Clone, Copy)]
pub(super) struct Merge;

/// A sum of exponentials, as `exp(shift) * sum`. The shift is finite, so two can be subtracted.
#[derive(Clone, Copy, Data)]
pub(super) struct Exponentials {
    pub shift: f32,
    pub sum: f32,
}

impl Exponentials {
    pub fn of(x: Val<f32>) -> Val<Exponentials> {
        // NaN is passed on in the sum.
        let sum = x.le(f32::MAX).select(x.ge(f32::MIN).cast::<f32>(), x);
        val(ExponentialsFields { shift: x.max(f32::MIN), sum })
    }
}

impl Operator<Exponentials> for Merge {
    const COMMUTES: bool = true;

    fn identity(self) -> Val<Exponentials> {
        val(Exponentials { shift: f32::MIN, sum: 0.0 })
    }

    fn combine(self, a: Val<Exponentials>, b: Val<Exponentials>) -> Val<Exponentials> {
        let is_rising = a.fields().shift.lt(b.fields().shift);
        let [low, high] = [(a, b), (b, a)].map(|(yes, no)| is_rising.select::<Exponentials>(yes, no).fields());
        val(ExponentialsFields { sum: high.sum + low.sum * (low.shift - high.shift).exp(), ..high })
    }
}

#[derive(Clone, Copy, Data)]
pub(super) struct Moments {
    pub count: f32,
    pub mean: f32,
    /// The sum of the squares of the distances from the mean.
    pub spread: f32,
}

impl Moments {
    pub fn of(x: Val<f32>) -> Val<Moments> {
        val(MomentsFields { count: val(1.0), mean: x, spread: val(0.0) })
    }
}

impl Operator<Moments> for Merge {
    const COMMUTES: bool = true;

    fn identity(self) -> Val<Moments> {
        Val::zeroed()
    }

    /// The update of Chan, Golub and LeVeque.
    fn combine(self, a: Val<Moments>, b: Val<Moments>) -> Val<Moments> {
        let (a, b) = (a.fields(), b.fields());
        let (count, gap) = (a.count + b.count, b.mean - a.mean);
        let step = gap * (b.count / count.max(1.0));
        val(MomentsFields { count, mean: a.mean + step, spread: a.spread + b.spread + step * (gap * a.count) })
    }
}
