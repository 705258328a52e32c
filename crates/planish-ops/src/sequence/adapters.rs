//! The sequences that are made from others. An adapter of sequences is a sequence, and the same adapter of their
//! readers is its reader.

use std::marker::PhantomData;

use planish_gpu::Param;
use planish_gpu::prelude::*;

use super::{Element, Input, Reader, Sequence};
use crate::OnDevice;
use crate::error::{Result, check_shape};

/// See [`Sequence::map`].
#[derive(Clone, Copy, Debug)]
#[must_use = "a sequence computes nothing until an operation takes it"]
pub struct Map<S, F>(pub(super) S, pub(super) F);

impl<R: Reader, E: Element, F: Fn(R::Element) -> E + Copy + 'static> Reader for Map<R, F> {
    type Item = E::Item;
    type Element = E;
    type Param = R::Param;

    fn len(self, param: R::Param) -> Val<u32> {
        self.0.len(param)
    }

    fn read(self, param: R::Param, index: Val<u32>) -> E {
        (self.1)(self.0.read(param, index))
    }
}

impl<S: Sequence, E: Element, F: Fn(S::Element) -> E + Copy + 'static> Sequence for Map<S, F> {
    type Item = E::Item;
    type Element = E;
    type Reader = Map<S::Reader, F>;

    fn device(&self) -> &Device {
        self.0.device()
    }

    fn length(&self) -> Result<u32> {
        self.0.length()
    }

    fn reader(&self) -> Self::Reader {
        Map(self.0.reader(), self.1)
    }

    fn argument<'a>(self) -> <Input<Self> as Param>::Argument<'a>
    where
        Self: 'a,
    {
        self.0.argument()
    }
}

/// See [`Sequence::zip`].
#[derive(Clone, Copy, Debug)]
#[must_use = "a sequence computes nothing until an operation takes it"]
pub struct Zip<A, B>(pub(super) A, pub(super) B);

impl<A: Reader, B: Reader> Reader for Zip<A, B> {
    type Item = (A::Item, B::Item);
    type Element = (A::Element, B::Element);
    type Param = (A::Param, B::Param);

    fn len(self, (a, _): Self::Param) -> Val<u32> {
        self.0.len(a)
    }

    fn read(self, (a, b): Self::Param, index: Val<u32>) -> Self::Element {
        (self.0.read(a, index), self.1.read(b, index))
    }
}

impl<A: Sequence, B: Sequence> Sequence for Zip<A, B> {
    type Item = (A::Item, B::Item);
    type Element = (A::Element, B::Element);
    type Reader = Zip<A::Reader, B::Reader>;

    fn device(&self) -> &Device {
        self.0.device()
    }

    fn length(&self) -> Result<u32> {
        let len = self.0.length()?;
        check_shape("zip", "the length of the second sequence", len, self.1.length()?)?;
        Ok(len)
    }

    fn reader(&self) -> Self::Reader {
        Zip(self.0.reader(), self.1.reader())
    }

    fn argument<'a>(self) -> <Input<Self> as Param>::Argument<'a>
    where
        Self: 'a,
    {
        (self.0.argument(), self.1.argument())
    }
}

/// See [`Sequence::enumerate`].
#[derive(Clone, Copy, Debug)]
#[must_use = "a sequence computes nothing until an operation takes it"]
pub struct Enumerate<S>(pub(super) S);

impl<R: Reader> Reader for Enumerate<R> {
    type Item = (u32, R::Item);
    type Element = (Val<u32>, R::Element);
    type Param = R::Param;

    fn len(self, param: R::Param) -> Val<u32> {
        self.0.len(param)
    }

    fn read(self, param: R::Param, index: Val<u32>) -> Self::Element {
        (index, self.0.read(param, index))
    }
}

impl<S: Sequence> Sequence for Enumerate<S> {
    type Item = (u32, S::Item);
    type Element = (Val<u32>, S::Element);
    type Reader = Enumerate<S::Reader>;

    fn device(&self) -> &Device {
        self.0.device()
    }

    fn length(&self) -> Result<u32> {
        self.0.length()
    }

    fn reader(&self) -> Self::Reader {
        Enumerate(self.0.reader())
    }

    fn argument<'a>(self) -> <Input<Self> as Param>::Argument<'a>
    where
        Self: 'a,
    {
        self.0.argument()
    }
}

/// One value for a whole launch: any [`Data`] from the host, or an [`&OnDevice`](OnDevice).
pub trait Uniform: Copy {
    type Item: Data;
    /// How a kernel takes it.
    type Param: UniformParam<Self::Item>;

    fn argument<'a>(self) -> <Self::Param as Param>::Argument<'a>
    where
        Self: 'a;
}

/// A [`Uniform`] in a kernel.
pub trait UniformParam<T>: Param + Copy {
    fn get(self) -> Val<T>;
}

impl<T: Data> Uniform for T {
    type Item = T;
    type Param = Val<T>;

    fn argument<'a>(self) -> T
    where
        Self: 'a,
    {
        self
    }
}

impl<T: Data> UniformParam<T> for Val<T> {
    fn get(self) -> Val<T> {
        self
    }
}

impl<T: Data> Uniform for &OnDevice<T> {
    type Item = T;
    type Param = In<T>;

    fn argument<'a>(self) -> &'a Buffer<T>
    where
        Self: 'a,
    {
        self.buffer()
    }
}

impl<T: Data> UniformParam<T> for In<T> {
    fn get(self) -> Val<T> {
        self.at_clamped(0)
    }
}

/// See [`Sequence::with`].
#[derive(Clone, Copy, Debug)]
#[must_use = "a sequence computes nothing until an operation takes it"]
pub struct With<S, U>(pub(super) S, pub(super) U);

impl<R: Reader, T: Data, P: UniformParam<T>> Reader for With<R, PhantomData<(T, P)>> {
    type Item = (R::Item, T);
    type Element = (R::Element, Val<T>);
    type Param = (R::Param, P);

    fn len(self, (param, _): Self::Param) -> Val<u32> {
        self.0.len(param)
    }

    fn read(self, (param, value): Self::Param, index: Val<u32>) -> Self::Element {
        (self.0.read(param, index), value.get())
    }
}

impl<S: Sequence, U: Uniform> Sequence for With<S, U> {
    type Item = (S::Item, U::Item);
    type Element = (S::Element, Val<U::Item>);
    type Reader = With<S::Reader, PhantomData<(U::Item, U::Param)>>;

    fn device(&self) -> &Device {
        self.0.device()
    }

    fn length(&self) -> Result<u32> {
        self.0.length()
    }

    fn reader(&self) -> Self::Reader {
        With(self.0.reader(), PhantomData)
    }

    fn argument<'a>(self) -> <Input<Self> as Param>::Argument<'a>
    where
        Self: 'a,
    {
        (self.0.argument(), self.1.argument())
    }
}
