//! What a closure that runs inside an operation's kernel can be given.

use planish_gpu::Param;
use planish_gpu::prelude::*;

/// A `&Buffer`, which a kernel sees as an [`In`], a `&mut Buffer` as an [`InOut`], a 32-bit number as a [`Val`], or a
/// tuple of these.
pub trait Arguments {
    type Param: Param + Copy;

    fn argument<'a>(self) -> <Self::Param as Param>::Argument<'a>
    where
        Self: 'a;
}

macro_rules! arguments {
    ($([$($generics:tt)*] $argument:ty => $param:ty, |$it:ident| $value:expr;)*) => {$(
        impl<$($generics)*> Arguments for $argument {
            type Param = $param;

            fn argument<'a>(self) -> <Self::Param as Param>::Argument<'a>
            where
                Self: 'a,
            {
                let $it = self;
                $value
            }
        }
    )*};
}

arguments! {
    [T: Data] &Buffer<T> => In<T>, |it| it;
    [T: Data] &mut Buffer<T> => InOut<T>, |it| it;
    [] () => (), |it| it;
    [] u32 => Val<u32>, |it| it;
    [] i32 => Val<i32>, |it| it;
    [] f32 => Val<f32>, |it| it;
    [A: Arguments, B: Arguments] (A, B) => (A::Param, B::Param), |it| (it.0.argument(), it.1.argument());
    [A: Arguments, B: Arguments, C: Arguments] (A, B, C) => (A::Param, B::Param, C::Param),
        |it| (it.0.argument(), it.1.argument(), it.2.argument());
}
