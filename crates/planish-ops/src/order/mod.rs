//! Sorting, and finding keys by their order.

mod key;
mod radix;
mod search;
mod select;

use planish_gpu::prelude::*;

use crate::error::check_shape;
use crate::{Result, Sequence, iota};
pub use key::{Key, Order};
use search::Side;

/// Sorts and searches a buffer, in the order of its [`Key`]s. [`collect`](Sequence::collect) any other sequence first.
///
/// ```
/// # use planish_ops::prelude::*;
/// # let device = Device::best()?;
/// let (mut depths, mut ids) = (device.upload(&[2.5f32, -1.0, 2.5, 0.0])?, device.upload(&[10, 11, 12, 13])?);
/// depths.sort_pairs(&mut ids)?;
/// assert_eq!(depths.download()?, [-1.0, 0.0, 2.5, 2.5]);
/// assert_eq!(ids.download()?, [11, 13, 10, 12]);
/// # Ok::<(), planish_ops::Error>(())
/// ```
///
/// Every sort is stable. It is a radix sort, with a pass for each 8 bits of the keys that reads them twice and writes
/// them once. It needs as much memory again as what it sorts.
///
/// # Errors
/// Each fails if lengths that must agree differ, or if the device fails or lacks one of the types.
pub trait Sort<K: Key> {
    /// Puts the least first.
    fn sort(&mut self) -> Result<()> {
        self.sort_in(Order::ASCENDING)
    }

    fn sort_in(&mut self, order: Order) -> Result<()>;

    /// Puts the least first, and moves each of `values`, which are of any type, with its key.
    fn sort_pairs<V: Data>(&mut self, values: &mut Buffer<V>) -> Result<()> {
        self.sort_pairs_in(Order::ASCENDING, values)
    }

    fn sort_pairs_in<V: Data>(&mut self, order: Order, values: &mut Buffer<V>) -> Result<()>;

    /// The index of the least key, then that of the next, and so on. It costs a copy and a sort of pairs.
    fn argsort(&self) -> Result<Buffer<u32>> {
        self.argsort_in(Order::ASCENDING)
    }

    fn argsort_in(&self, order: Order) -> Result<Buffer<u32>>;

    /// The `k` greatest keys, the greatest first, and their indices. Of equal keys the earlier are taken. If there are
    /// fewer than `k`, it gives all.
    ///
    /// It reads the keys once for each 8 bits and then as a scan does, and sorts only the `k`.
    fn top_k(&self, k: u32) -> Result<(Buffer<K>, Buffer<u32>)> {
        self.top_k_in(Order::DESCENDING, k)
    }

    /// As [`top_k`](Sort::top_k), for the `k` that come first in `order`.
    fn top_k_in(&self, order: Order, k: u32) -> Result<(Buffer<K>, Buffer<u32>)>;

    /// For each needle, how many of the keys are less: where it first stands, or would.
    ///
    /// The keys must be sorted. If not, each result is some number up to their count. A needle costs a binary search.
    fn lower_bound(&self, needles: impl Sequence<Item = K>) -> Result<Buffer<u32>> {
        self.lower_bound_in(Order::ASCENDING, needles)
    }

    /// As [`lower_bound`](Sort::lower_bound), for keys that are sorted in `order`.
    fn lower_bound_in(&self, order: Order, needles: impl Sequence<Item = K>) -> Result<Buffer<u32>>;

    /// As [`lower_bound`](Sort::lower_bound), but it counts the equal keys too.
    fn upper_bound(&self, needles: impl Sequence<Item = K>) -> Result<Buffer<u32>> {
        self.upper_bound_in(Order::ASCENDING, needles)
    }

    fn upper_bound_in(&self, order: Order, needles: impl Sequence<Item = K>) -> Result<Buffer<u32>>;
}

impl<K: Key> Sort<K> for Buffer<K> {
    fn sort_in(&mut self, order: Order) -> Result<()> {
        radix::sort::<K, u32>(self, None, order)
    }

    fn sort_pairs_in<V: Data>(&mut self, order: Order, values: &mut Buffer<V>) -> Result<()> {
        check_shape("sort_pairs", "the number of values", self.len(), values.len())?;
        radix::sort(self, Some(values), order)
    }

    fn argsort_in(&self, order: Order) -> Result<Buffer<u32>> {
        let mut indices = iota(self.device(), self.len()).collect()?;
        self.try_clone()?.sort_pairs_in(order, &mut indices)?;
        Ok(indices)
    }

    fn top_k_in(&self, order: Order, k: u32) -> Result<(Buffer<K>, Buffer<u32>)> {
        let (mut keys, mut indices) = select::first(self, order, k.min(self.len()))?;
        keys.sort_pairs_in(order, &mut indices)?;
        Ok((keys, indices))
    }

    fn lower_bound_in(&self, order: Order, needles: impl Sequence<Item = K>) -> Result<Buffer<u32>> {
        search::bounds(self, order, needles, Side::BeforeEquals)
    }

    fn upper_bound_in(&self, order: Order, needles: impl Sequence<Item = K>) -> Result<Buffer<u32>> {
        search::bounds(self, order, needles, Side::AfterEquals)
    }
}
