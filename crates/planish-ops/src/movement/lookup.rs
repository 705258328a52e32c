//! A sequence whose elements are made with the whole of another at hand.

use planish_gpu::Param;
use planish_gpu::prelude::*;

use crate::Result;
use crate::sequence::{Element, Elements, Input, Reader, Sequence};

/// What `f` makes of each element of `input`, given all of `table`, which may have any length.
pub fn lookup<S: Sequence, T: Sequence, E: Element, F>(input: S, table: T, f: F) -> Lookup<S, T, F>
where
    F: Fn(S::Element, Elements<T::Reader>) -> E + Copy + 'static,
{
    Lookup { input, table, f }
}

#[derive(Clone, Copy)]
pub struct Lookup<S, T, F> {
    input: S,
    table: T,
    f: F,
}

impl<S: Reader, T: Reader, E: Element, F> Reader for Lookup<S, T, F>
where
    F: Fn(S::Element, Elements<T>) -> E + Copy + 'static,
{
    type Item = E::Item;
    type Element = E;
    type Param = (S::Param, T::Param);

    fn len(self, (input, _): Self::Param) -> Val<u32> {
        self.input.len(input)
    }

    fn read(self, (input, table): Self::Param, index: Val<u32>) -> E {
        (self.f)(self.input.read(input, index), self.table.open(table))
    }
}

impl<S: Sequence, T: Sequence, E: Element, F> Sequence for Lookup<S, T, F>
where
    F: Fn(S::Element, Elements<T::Reader>) -> E + Copy + 'static,
{
    type Item = E::Item;
    type Element = E;
    type Reader = Lookup<S::Reader, T::Reader, F>;

    fn device(&self) -> &Device {
        self.input.device()
    }

    fn length(&self) -> Result<u32> {
        self.table.length()?;
        self.input.length()
    }

    fn reader(&self) -> Self::Reader {
        Lookup { input: self.input.reader(), table: self.table.reader(), f: self.f }
    }

    fn argument<'a>(self) -> <Input<Self> as Param>::Argument<'a>
    where
        Self: 'a,
    {
        (self.input.argument(), self.table.argument())
    }
}
