//! Ways to combine two elements into one.

use planish_gpu::prelude::*;

/// An associative operation with an identity, for reductions and scans.
///
/// It must hold no data, as a kernel is built once for its type. [`operator`] makes one from closures.
pub trait Operator<T: Data>: Copy + 'static {
    /// Whether the operands may be swapped. If not, elements are combined in their order, and a reduction is slower.
    const COMMUTES: bool = false;

    /// The element that leaves any other as it is, on either side.
    fn identity(self) -> Val<T>;

    fn combine(self, earlier: Val<T>, later: Val<T>) -> Val<T>;
}

macro_rules! operators {
    ($($(#[$doc:meta])* $name:ident: $bound:ident, $identity:expr, |$a:ident, $b:ident| $combined:expr;)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug)]
        pub struct $name;

        impl<T: $bound> Operator<T> for $name {
            const COMMUTES: bool = true;

            fn identity(self) -> Val<T> {
                $identity
            }

            fn combine(self, $a: Val<T>, $b: Val<T>) -> Val<T> {
                $combined
            }
        }
    )*};
}

operators! {
    /// `+`. Integers wrap.
    Sum: Number, val(T::ZERO), |a, b| a + b;
    /// `*`. Integers wrap.
    Product: Number, val(T::ONE), |a, b| a * b;
    /// The lesser. It ignores NaN, and its identity is the greatest integer, or infinity.
    Min: Number, val(T::HIGHEST), |a, b| a.min(b);
    /// The greater. It ignores NaN, and its identity is the least integer, or minus infinity.
    Max: Number, val(T::LOWEST), |a, b| a.max(b);
    /// `&`, of integers or of `bool`s.
    And: Bitwise, !Val::<T>::zeroed(), |a, b| a & b;
    /// `|`, of integers or of `bool`s.
    Or: Bitwise, Val::zeroed(), |a, b| a | b;
    /// `^`, of integers or of `bool`s.
    Xor: Bitwise, Val::zeroed(), |a, b| a ^ b;
}

/// An [`Operator`] made by [`operator`].
#[derive(Clone, Copy, Debug)]
pub struct Custom<I, C, const COMMUTES: bool = false> {
    identity: I,
    combine: C,
}

/// An [`Operator`] from two closures that capture nothing.
///
/// ```
/// # use planish_ops::prelude::*;
/// let last_nonzero = operator(|| val(0u32), |earlier, later| later.eq(0).select(earlier, later));
/// let filled = Device::best()?.upload(&[0, 4, 0, 0, 7, 0])?.inclusive_scan(last_nonzero)?;
/// assert_eq!(filled.download()?, [0, 4, 4, 4, 7, 7]);
/// # Ok::<(), planish_ops::Error>(())
/// ```
pub fn operator<T: Data, I, C>(identity: I, combine: C) -> Custom<I, C>
where
    I: Fn() -> Val<T> + Copy + 'static,
    C: Fn(Val<T>, Val<T>) -> Val<T> + Copy + 'static,
{
    Custom { identity, combine }
}

impl<I, C> Custom<I, C> {
    /// Promises that the operands may be swapped.
    pub fn commutative(self) -> Custom<I, C, true> {
        Custom { identity: self.identity, combine: self.combine }
    }
}

impl<T: Data, I, C, const COMMUTES: bool> Operator<T> for Custom<I, C, COMMUTES>
where
    I: Fn() -> Val<T> + Copy + 'static,
    C: Fn(Val<T>, Val<T>) -> Val<T> + Copy + 'static,
{
    const COMMUTES: bool = COMMUTES;

    fn identity(self) -> Val<T> {
        (self.identity)()
    }

    fn combine(self, earlier: Val<T>, later: Val<T>) -> Val<T> {
        (self.combine)(earlier, later)
    }
}
