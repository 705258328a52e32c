//! Moving elements: by index, by a test, or by their neighbours.

mod compact;
mod lookup;
mod scatter;
mod transpose;

use planish_gpu::prelude::*;

use crate::sequence::Element;
use crate::{OnDevice, Result, Sequence};
pub(crate) use compact::Counted;
pub use compact::{Compacted, Runs};
pub(crate) use lookup::lookup;

/// The ways to rearrange a [`Sequence`].
///
/// ```
/// # use planish_ops::prelude::*;
/// # let device = Device::best()?;
/// let x = device.upload(&[3, -1, 4, 4, -5, 9])?;
/// let positive = x.compact(|x| x.gt(0))?;
/// assert_eq!(positive.download()?, [3, 4, 4, 9]);
/// // How many there are stays on the device.
/// assert_eq!(positive.padded(i32::MAX).min()?.get()?, 3);
/// assert_eq!(x.gather(&device.upload(&[5, 0, 99])?).sum()?.get()?, 12);
/// # Ok::<(), planish_ops::Error>(())
/// ```
///
/// # Errors
/// Each fails if lengths that must agree differ, or if the device fails or lacks the element's type.
pub trait Move: Sequence {
    /// The element at each of `indices`, or zeros for one that is out of range. It is lazy, as a map is.
    fn gather(self, indices: impl Sequence<Item = u32>) -> impl Sequence<Item = Self::Item, Element = Val<Self::Item>> {
        lookup(indices, self, |index, source| source.get_or(index.pack(), Val::zeroed()))
    }

    /// As [`gather`](Move::gather), with `otherwise` for an index that is out of range.
    fn gather_or(
        self,
        indices: impl Sequence<Item = u32>,
        otherwise: Self::Item,
    ) -> impl Sequence<Item = Self::Item, Element = Val<Self::Item>> {
        lookup(indices.with(otherwise), self, |(index, otherwise), source| source.get_or(index.pack(), otherwise))
    }

    /// Writes each element to `target` at its index, and leaves the rest of that as it is. An index that is out of range
    /// is ignored, and of equal indices the last wins, as in a loop.
    ///
    /// It takes two launches, and a word of memory for each element of `target`.
    fn scatter(self, indices: impl Sequence<Item = u32>, target: &mut Buffer<Self::Item>) -> Result<()> {
        scatter::last_wins(self, indices, target)
    }

    /// As [`scatter`](Move::scatter), in one launch and no memory, for indices of which no two in range are equal. Where
    /// two are, the element is some mixture of theirs, and the interpreter reports the race.
    fn scatter_distinct(self, indices: impl Sequence<Item = u32>, target: &mut Buffer<Self::Item>) -> Result<()> {
        scatter::distinct(self, indices, target)
    }

    /// Takes the elements as a matrix, row after row, and gives its columns one after another. It costs about a copy.
    fn transpose(self, rows: u32, columns: u32) -> Result<Buffer<Self::Item>> {
        transpose::transpose(self, rows, columns)
    }

    /// The elements of which `test` holds, in their order. It costs a scan.
    fn compact(self, test: impl Fn(Self::Element) -> Val<bool> + Copy + 'static) -> Result<Compacted<Self::Item>> {
        compact::compact(self.map(move |element| Counted::flagged(element, test(element))))
    }

    /// The elements whose flag is `true`, in their order. It costs a scan.
    fn compact_by(self, flags: impl Sequence<Item = bool>) -> Result<Compacted<Self::Item>> {
        compact::compact(self.zip(flags).map(|(element, flag)| Counted::flagged(element, flag.pack())))
    }

    /// The elements of which `test` holds and then the others, each in their order, and the number of the first. It
    /// costs a reduction and a scan.
    fn partition(
        self,
        test: impl Fn(Self::Element) -> Val<bool> + Copy + 'static,
    ) -> Result<(Buffer<Self::Item>, OnDevice<u32>)> {
        compact::partition(self.map(move |element| Counted::flagged(element, test(element))))
    }

    /// The first of each run of equal elements: of sorted ones, each value once. It costs a scan.
    ///
    /// Elements are equal if their bits are. So, as in a sort, a NaN equals itself, and -0 is not +0.
    fn unique(self) -> Result<Compacted<Self::Item>> {
        compact::compact(compact::heads(&self)?)
    }

    /// As [`unique`](Move::unique), with the length of each run. It takes one more launch.
    fn run_length_encode(self) -> Result<Runs<Self::Item>> {
        compact::runs(compact::heads(&self)?)
    }
}

impl<S: Sequence> Move for S {}
