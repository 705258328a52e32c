//! Lazy sequences, whose elements are computed by the kernel that needs them.
//!
//! A sequence has two halves. Its [`Reader`] is the code, and holds no data, so a [cached](Device::cached) kernel may
//! capture it. Its [`argument`](Sequence::argument) is the buffers and the scalars. An operation of your own fuses with
//! what comes before it as this one does:
//!
//! ```
//! use planish_ops::prelude::*;
//! use planish_ops::sequence::{Input, Reader};
//!
//! fn reversed<S: Sequence>(input: S) -> planish_ops::Result<Buffer<S::Item>> {
//!     let (device, reader) = (input.device(), input.reader());
//!     let mut output = device.scratch(input.length()?)?;
//!     let build = move |_: &()| {
//!         kernel("reverse", |input: Input<S>, output: InOut<S::Item>| {
//!             let input = reader.open(input);
//!             for_each(input.len(), |i| output.set(i, input.at(input.len() - 1 - i)));
//!         })
//!     };
//!     device.cached((), build)?.run(device, (input.argument(), &mut output))?;
//!     Ok(output)
//! }
//!
//! assert_eq!(reversed(iota(&Device::best()?, 3).map(|i| i * 10))?.download()?, [20, 10, 0]);
//! # Ok::<(), planish_ops::Error>(())
//! ```

mod adapters;
mod reader;
mod sources;

use planish_gpu::Param;
use planish_gpu::prelude::*;

use crate::Tuning;
use crate::error::{Result, check_shape};
use crate::tile::Tile;
pub use adapters::{Enumerate, Map, Uniform, UniformParam, With, Zip};
pub use reader::{Element, Elements, Reader};
pub use sources::{Iota, fill, iota};

/// The parameter by which a kernel takes a sequence of the type `S`.
pub type Input<S> = <<S as Sequence>::Reader as Reader>::Param;

/// Elements on a device: a `&Buffer`, [`fill`], [`iota`], or what the methods here make of these.
///
/// Nothing is computed or stored until an operation takes the sequence, and then it all happens in that operation's
/// kernels. The closures are written in the language of kernels, and must capture nothing: [`with`](Sequence::with)
/// brings in a value at run time.
pub trait Sequence: Copy {
    /// What a buffer of the elements holds.
    type Item: Data;
    /// What a closure is given: a `Val`, or after a [`zip`](Sequence::zip) a tuple of them.
    type Element: Element<Item = Self::Item>;
    type Reader: Reader<Item = Self::Item, Element = Self::Element>;

    fn device(&self) -> &Device;

    /// # Errors
    /// If sequences of different lengths have been zipped.
    fn length(&self) -> Result<u32>;

    fn reader(&self) -> Self::Reader;

    /// What a launch gives for an [`Input`].
    fn argument<'a>(self) -> <Input<Self> as Param>::Argument<'a>
    where
        Self: 'a;

    /// What `f` makes of each element: a `Val`, or a tuple of them.
    fn map<E: Element, F>(self, f: F) -> Map<Self, F>
    where
        F: Fn(Self::Element) -> E + Copy + 'static,
    {
        Map(self, f)
    }

    /// Pairs the elements of two sequences. If their lengths differ, the operation that takes this gives an error.
    fn zip<S: Sequence>(self, other: S) -> Zip<Self, S> {
        Zip(self, other)
    }

    /// Pairs each index with its element.
    fn enumerate(self) -> Enumerate<Self> {
        Enumerate(self)
    }

    /// Pairs each element with one value, which is any [`Data`] or an [`&OnDevice`](crate::OnDevice). Another value
    /// needs no other kernel.
    fn with<U: Uniform>(self, value: U) -> With<Self, U> {
        With(self, value)
    }

    /// [`with`](Sequence::with), and then [`map`](Sequence::map).
    fn map_with<U: Uniform, E: Element, F>(self, value: U, f: F) -> impl Sequence<Item = E::Item, Element = E>
    where
        F: Fn(Self::Element, Val<U::Item>) -> E + Copy + 'static,
    {
        self.with(value).map(move |(element, value)| f(element, value))
    }

    /// The first `len` elements, and then `padding` in place of the rest. So a length that only the device knows, such
    /// as that of a compacted buffer, feeds the next operation: pad with a value that it ignores.
    fn padded_from(
        self,
        len: impl Uniform<Item = u32>,
        padding: Self::Item,
    ) -> impl Sequence<Item = Self::Item, Element = Val<Self::Item>> {
        self.enumerate().with(len).map_with(padding, |((index, element), len), padding| {
            index.lt(len).select::<Self::Item>(element.pack(), padding)
        })
    }

    /// Computes the elements into a new buffer, in one launch.
    ///
    /// # Errors
    /// If zipped lengths differ, or the device fails.
    fn collect(self) -> Result<Buffer<Self::Item>> {
        let mut output = self.device().scratch(self.length()?)?;
        self.collect_into(&mut output)?;
        Ok(output)
    }

    /// As [`collect`](Sequence::collect), into a buffer that exists.
    ///
    /// # Errors
    /// Also if that has another length.
    fn collect_into(self, output: &mut Buffer<Self::Item>) -> Result<()> {
        check_shape("collect_into", "the length of the output", self.length()?, output.len())?;
        let (device, reader) = (self.device(), self.reader());
        let build = move |&tile: &Tile| {
            kernel("collect", |input: Input<Self>, output: InOut<Self::Item>| {
                let input = reader.open(input);
                tile.for_each(input.len(), |span| {
                    span.striped().for_each_loaded(|i| input.at(i), |i, x| output.set(i, x))
                });
            })
        };
        let tile = Tile::for_streaming(&Tuning::to_read(self)?);
        Ok(device.cached(tile, build)?.run(device, (self.argument(), output))?)
    }
}
