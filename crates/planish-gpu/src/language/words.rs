//! Any value as 32-bit words, which are all that atomics and some devices' subgroups can move.

use super::values::Val;
use crate::data::{Data, Kind};
use crate::record::{Handle, record};

impl<T: Data> Val<T> {
    /// The bits of each scalar in turn, with no padding. One of 64 bits gives two words, the low one first, a `bool`
    /// gives 0 or 1, and an `f16` the bits of the equal `f32`.
    ///
    /// ```
    /// # use planish_gpu::prelude::*;
    /// let turn = kernel("turn", |x: InOut<(f32, [i32; 2])>, words: InOut<u32>| {
    ///     let mut parts = x.at(0).to_words();
    ///     for (i, &word) in (0..).zip(&parts) {
    ///         words.set(i, word);
    ///     }
    ///     parts.swap(1, 2);
    ///     x.set(0, Val::from_words(&parts));
    /// })?;
    /// let device = Device::best()?;
    /// let (mut x, mut words) = (device.upload(&[(1.5, [-1, 7])])?, device.zeros(3)?);
    /// turn.run(&device, (&mut x, &mut words))?;
    /// assert_eq!(words.download()?, [1.5f32.to_bits(), u32::MAX, 7]);
    /// assert_eq!(x.download()?, [(1.5, [7, -1])]);
    /// # Ok::<(), planish_gpu::Error>(())
    /// ```
    #[track_caller]
    pub fn to_words(self) -> Vec<Val<u32>> {
        let handles = record(|r| {
            let (value, mut words) = (r.value(self.handle)?, Vec::new());
            r.map_scalars(T::LAYOUT, [value], &mut |r, [scalar]| {
                let (carrier, bits) = carriers(r.kind_of(scalar));
                let carried = r.cast(scalar, carrier);
                let bits = r.bitcast(carried, bits);
                words.extend(r.words_of(bits));
                scalar
            });
            Ok(words.into_iter().map(|word| r.handle(word)).collect())
        });
        handles.unwrap_or_else(|| vec![Handle::NONE; Self::word_count()]).into_iter().map(Val::new).collect()
    }

    /// How many words [`to_words`](Val::to_words) gives. It may be called outside a kernel.
    pub fn word_count() -> usize {
        let mut count = 0;
        T::LAYOUT.for_each_scalar(0, &mut |kind, _| count += kind.size().div_ceil(4));
        count
    }

    /// The inverse of [`to_words`](Val::to_words). It is a mistake to give another number of words.
    #[track_caller]
    pub fn from_words(words: &[Val<u32>]) -> Self {
        Val::try_compute([], |r, []| {
            let (given, needed) = (words.len(), Self::word_count());
            if given != needed {
                return r.fail(format!("a value of {needed} words is made from {given}"), "give what `to_words` gave");
            }
            let words = r.value_list(&words.iter().map(|word| word.handle).collect::<Vec<_>>())?;
            let (ty, mut rest) = (r.ty(T::LAYOUT), &words[..]);
            let zeros = r.globals.null(ty);
            Ok(r.map_scalars(T::LAYOUT, [zeros], &mut |r, [zero]| {
                let kind = r.kind_of(zero);
                let own;
                (own, rest) = rest.split_at(kind.size().div_ceil(4));
                let carried = r.join_words(own, carriers(kind).0);
                r.cast(carried, kind)
            }))
        })
    }
}

/// The kind of whole words that holds every value of `kind`, and the unsigned kind of that size.
fn carriers(kind: Kind) -> (Kind, Kind) {
    let carrier = match kind {
        Kind::Bool => Kind::U32,
        Kind::F16 => Kind::F32,
        _ => kind,
    };
    (carrier, Kind::integer(carrier.bits(), false))
}
