//! A sequence as a kernel sees it.

use planish_gpu::Param;
use planish_gpu::prelude::*;

/// A [`Val`], or a tuple of elements.
#[diagnostic::on_unimplemented(
    message = "a `{Self}` cannot be an element of a sequence",
    note = "give a `Val`, or a tuple of them; `val(..)` makes a `Val` of a constant or of a struct's fields"
)]
pub trait Element: Copy + 'static {
    type Item: Data;

    /// The whole as one value.
    fn pack(self) -> Val<Self::Item>;
}

impl<T: Data> Element for Val<T> {
    type Item = T;

    fn pack(self) -> Val<T> {
        self
    }
}

macro_rules! tuple_element {
    ($($ty:ident $index:tt),*) => {
        impl<$($ty: Element),*> Element for ($($ty,)*) {
            type Item = ($($ty::Item,)*);

            fn pack(self) -> Val<Self::Item> {
                val(($(self.$index.pack(),)*))
            }
        }
    };
}

tuple_element!(A 0, B 1);
tuple_element!(A 0, B 1, C 2);
tuple_element!(A 0, B 1, C 2, D 3);

/// The code of a [`Sequence`](super::Sequence), with none of its data.
pub trait Reader: Copy + 'static {
    type Item: Data;
    type Element: Element<Item = Self::Item>;
    /// How a kernel takes the data.
    type Param: Param + Copy;

    fn len(self, param: Self::Param) -> Val<u32>;

    fn read(self, param: Self::Param, index: Val<u32>) -> Self::Element;

    /// Joins the code to its data.
    fn open(self, param: Self::Param) -> Elements<Self> {
        Elements { reader: self, param }
    }
}

/// The elements of a sequence, in a kernel. Each read computes its element anew.
#[derive(Clone, Copy)]
pub struct Elements<R: Reader> {
    reader: R,
    param: R::Param,
}

impl<R: Reader> Elements<R> {
    /// The size of a grid may be made from it.
    pub fn len(self) -> Val<u32> {
        self.reader.len(self.param)
    }

    pub fn is_empty(self) -> Val<bool> {
        self.len().eq(0)
    }

    /// An element. It has no branch, and past the end it gives any value. To read an empty sequence is a mistake.
    pub fn at(self, index: impl IntoVal<u32>) -> Val<R::Item> {
        self.element(index).pack()
    }

    /// As [`at`](Elements::at), with the parts of a tuple apart.
    pub fn element(self, index: impl IntoVal<u32>) -> R::Element {
        self.reader.read(self.param, index.into_val())
    }

    /// The element, or `otherwise` past the end.
    pub fn get_or(self, index: impl IntoVal<u32>, otherwise: impl IntoVal<R::Item>) -> Val<R::Item> {
        let (index, otherwise) = (index.into_val(), otherwise.into_val());
        if_else(index.lt(self.len()), || self.at(index), || otherwise)
    }
}
