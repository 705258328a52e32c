//! The fold of every prefix of a sequence.
//!
//! Every scan is [`Scan::for_each_prefix`], which a GPU does by `tiles` and a CPU by `strips`.

mod arguments;
mod look_back;
mod segments;
mod strips;
mod tiles;

use planish_gpu::prelude::*;

use crate::error::check_shape;
use crate::sequence::{Element, Elements, Input, Reader};
use crate::{Operator, Result, Sequence, Target, Tuning};
pub use arguments::Arguments;
use segments::Restarting;

/// One place in a scan, as [`Scan::for_each_prefix`] gives it. What is not used is not computed.
#[derive(Clone, Copy)]
pub struct Prefix<E: Element> {
    pub index: Val<u32>,
    pub element: E,
    /// The fold of the elements before this one.
    pub exclusive: Val<E::Item>,
    /// The fold of the elements up to and including this one.
    pub inclusive: Val<E::Item>,
}

impl<E: Element> Prefix<E> {
    /// The place at `index`, given the fold of the elements before it.
    fn after<R>(exclusive: Val<E::Item>, op: impl Operator<E::Item>, input: Elements<R>, index: Val<u32>) -> Self
    where
        R: Reader<Element = E>,
    {
        let element = input.element(index);
        Prefix { index, element, exclusive, inclusive: op.combine(exclusive, element.pack()) }
    }
}

/// The scans of a [`Sequence`]. On a GPU each reads it once, and on a CPU twice: see [`Tuning`](crate::Tuning).
///
/// # Errors
/// Each fails if lengths that must agree differ, or if the device fails or lacks the element's type.
pub trait Scan: Sequence {
    /// For each element, the fold of it and those before it.
    fn inclusive_scan(self, op: impl Operator<Self::Item>) -> Result<Buffer<Self::Item>> {
        let mut output = self.device().scratch(self.length()?)?;
        self.inclusive_scan_into(op, &mut output)?;
        Ok(output)
    }

    /// For each element, the fold of those before it. That of the first is the identity.
    fn exclusive_scan(self, op: impl Operator<Self::Item>) -> Result<Buffer<Self::Item>> {
        let mut output = self.device().scratch(self.length()?)?;
        self.exclusive_scan_into(op, &mut output)?;
        Ok(output)
    }

    /// As [`inclusive_scan`](Scan::inclusive_scan), into a buffer of the same length.
    fn inclusive_scan_into(self, op: impl Operator<Self::Item>, output: &mut Buffer<Self::Item>) -> Result<()> {
        check_shape("inclusive_scan_into", "the length of the output", self.length()?, output.len())?;
        self.for_each_prefix(op, output, |output, at| output.set(at.index, at.inclusive))
    }

    /// As [`exclusive_scan`](Scan::exclusive_scan), into a buffer of the same length.
    fn exclusive_scan_into(self, op: impl Operator<Self::Item>, output: &mut Buffer<Self::Item>) -> Result<()> {
        check_shape("exclusive_scan_into", "the length of the output", self.length()?, output.len())?;
        self.for_each_prefix(op, output, |output, at| output.set(at.index, at.exclusive))
    }

    /// As [`inclusive_scan`](Scan::inclusive_scan), but it starts anew at each element whose flag in `heads` is set.
    ///
    /// ```
    /// # use planish_ops::prelude::*;
    /// # let device = Device::best()?;
    /// let (x, heads) = (device.upload(&[1, 2, 3, 4])?, device.upload(&[false, false, true, false])?);
    /// assert_eq!(x.segmented_inclusive_scan(&heads, Sum)?.download()?, [1, 3, 3, 7]);
    /// assert_eq!(x.segmented_exclusive_scan(&heads, Sum)?.download()?, [0, 1, 0, 3]);
    /// # Ok::<(), planish_ops::Error>(())
    /// ```
    fn segmented_inclusive_scan(
        self,
        heads: impl Sequence<Item = bool>,
        op: impl Operator<Self::Item>,
    ) -> Result<Buffer<Self::Item>> {
        let mut output = segments::output("segmented_inclusive_scan", self, heads)?;
        heads.zip(self).for_each_prefix(Restarting(op), &mut output, |output, at| {
            output.set(at.index, at.inclusive.fields().1);
        })?;
        Ok(output)
    }

    /// As [`exclusive_scan`](Scan::exclusive_scan), but it starts anew at each element whose flag in `heads` is set.
    fn segmented_exclusive_scan(
        self,
        heads: impl Sequence<Item = bool>,
        op: impl Operator<Self::Item>,
    ) -> Result<Buffer<Self::Item>> {
        let mut output = segments::output("segmented_exclusive_scan", self, heads)?;
        heads.zip(self).for_each_prefix(Restarting(op), &mut output, move |output, at| {
            let is_head = at.element.0.pack();
            output.set(at.index, is_head.select::<Self::Item>(op.identity(), at.exclusive.fields().1));
        })?;
        Ok(output)
    }

    /// Runs `body` once for each place of a scan, in the scan's own kernel and in no order, so that the scan need not
    /// be stored. `body` is also given the [`Arguments`], as a kernel sees them.
    ///
    /// ```
    /// # use planish_ops::prelude::*;
    /// # let device = Device::best()?;
    /// let x = device.upload(&[5, -1, 0, -7])?;
    /// let mut places = device.zeros(2)?;
    /// x.map(|x| x.lt(0).cast::<u32>()).for_each_prefix(Sum, &mut places, |places, at| {
    ///     if_(at.element.eq(1), || places.set(at.exclusive, at.index));
    /// })?;
    /// assert_eq!(places.download()?, [1, 3]);
    /// # Ok::<(), planish_ops::Error>(())
    /// ```
    fn for_each_prefix<A: Arguments>(
        self,
        op: impl Operator<Self::Item>,
        arguments: A,
        body: impl Fn(A::Param, Prefix<Self::Element>) + Copy + 'static,
    ) -> Result<()> {
        let reader = self.reader();
        let tuning = Tuning::to_run(self.device(), move |(input, param): (Input<Self>, A::Param), index| {
            body(param, Prefix::after(op.identity(), op, reader.open(input), index));
        })?;
        match tuning.target {
            Target::Gpu => tiles::scan(self, op, arguments, body, &tuning),
            Target::Cpu => strips::scan(self, op, arguments, body, &tuning),
        }
    }
}

impl<S: Sequence> Scan for S {}
