//! Typed values, and what can stand for one.

use std::fmt;
use std::marker::PhantomData;

use planish_ir::Value;

use crate::data::{Data, Layout, bytes_of};
use crate::error::Result;
use crate::record::{Handle, Recorder, record_value};

/// A value that a kernel computes as it runs. It never changes: see [`var`](crate::var).
///
/// It has Rust's operators, and takes a constant on either side. Comparisons are methods, as in `i.lt(n)`, since Rust's
/// must give a `bool`. Types never convert by themselves:
///
/// ```compile_fail,E0277
/// # use planish_gpu::prelude::*;
/// fn scale(x: Val<f32>, n: Val<u32>) -> Val<f32> {
///     x * n // It needs `n.cast::<f32>()`.
/// }
/// ```
pub struct Val<T> {
    pub(crate) handle: Handle,
    ty: PhantomData<T>,
}

impl<T> Clone for Val<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Val<T> {}

impl<T> fmt::Debug for Val<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Val<{}>", std::any::type_name::<T>())
    }
}

impl<T> Val<T> {
    pub(crate) fn new(handle: Handle) -> Self {
        Val { handle, ty: PhantomData }
    }

    /// Records an action that cannot be a mistake if its operands are in scope.
    #[track_caller]
    pub(crate) fn compute<const N: usize>(
        operands: [Handle; N],
        action: impl FnOnce(&mut Recorder, [Value; N]) -> Value,
    ) -> Self {
        Val::try_compute(operands, |r, operands| Ok(action(r, operands)))
    }

    #[track_caller]
    pub(crate) fn try_compute<const N: usize>(
        operands: [Handle; N],
        action: impl FnOnce(&mut Recorder, [Value; N]) -> Result<Value>,
    ) -> Self {
        Val::new(record_value(operands, action))
    }
}

/// A constant, or any other [`IntoVal`], as a [`Val`].
#[track_caller]
pub fn val<T: Data>(value: impl IntoVal<T>) -> Val<T> {
    value.into_val()
}

/// What can be given where a kernel wants a `T`: a [`Val`], a constant, a [`Var`](crate::Var)'s present value, or a
/// tuple, array or struct's fields made of `Val`s.
#[diagnostic::on_unimplemented(
    message = "a `{Self}` cannot stand for a `Val<{T}>`",
    note = "a kernel converts nothing by itself: use `.cast()`"
)]
pub trait IntoVal<T> {
    #[track_caller]
    fn into_val(self) -> Val<T>;
}

impl<T: Data> IntoVal<T> for Val<T> {
    fn into_val(self) -> Val<T> {
        self
    }
}

impl<T: Data> IntoVal<T> for T {
    fn into_val(self) -> Val<T> {
        let bytes = bytes_of(&self);
        Val::compute([], |r, []| r.constant(T::LAYOUT, &bytes))
    }
}

impl Val<bool> {
    /// `yes` if this holds, and otherwise `no`. Both are computed: see [`if_else`](crate::if_else).
    #[track_caller]
    pub fn select<T: Data>(self, yes: impl IntoVal<T>, no: impl IntoVal<T>) -> Val<T> {
        let operands = [self.handle, yes.into_val().handle, no.into_val().handle];
        Val::compute(operands, |r, [condition, yes, no]| r.select(T::LAYOUT, condition, yes, no))
    }
}

/// What a branch can give and a [`function`](crate::function) can take and return: `()`, a [`Val`], or a tuple or array
/// of these.
#[diagnostic::on_unimplemented(
    message = "a `{Self}` cannot come out of a branch or a function",
    note = "give `()`, a `Val`, or a tuple or array of them; `val(..)` makes a `Val` of a constant"
)]
pub trait Values: Sized {
    #[doc(hidden)]
    fn add_layouts(layouts: &mut Vec<Layout>);
    #[doc(hidden)]
    fn add_handles(self, handles: &mut Vec<Handle>);
    #[doc(hidden)]
    fn from_handles(handles: &mut dyn Iterator<Item = Handle>) -> Self;
}

pub(super) fn layouts_of<V: Values>() -> Vec<Layout> {
    let mut layouts = Vec::new();
    V::add_layouts(&mut layouts);
    layouts
}

pub(super) fn handles_of(values: impl Values) -> Vec<Handle> {
    let mut handles = Vec::new();
    values.add_handles(&mut handles);
    handles
}

/// Records an action that gives several values.
#[track_caller]
pub(super) fn compute_values<V: Values>(action: impl FnOnce(&mut Recorder) -> Result<planish_ir::Values>) -> V {
    let handles = crate::record::record(|r| Ok(action(r)?.into_iter().map(|it| r.handle(it)).collect::<Vec<_>>()));
    V::from_handles(&mut handles.into_iter().flatten())
}

impl<T: Data> Values for Val<T> {
    fn add_layouts(layouts: &mut Vec<Layout>) {
        layouts.push(T::LAYOUT);
    }

    fn add_handles(self, handles: &mut Vec<Handle>) {
        handles.push(self.handle);
    }

    fn from_handles(handles: &mut dyn Iterator<Item = Handle>) -> Self {
        Val::new(handles.next().unwrap_or(Handle::NONE))
    }
}

impl<V: Values, const N: usize> Values for [V; N] {
    fn add_layouts(layouts: &mut Vec<Layout>) {
        for _ in 0..N {
            V::add_layouts(layouts);
        }
    }

    fn add_handles(self, handles: &mut Vec<Handle>) {
        for value in self {
            value.add_handles(handles);
        }
    }

    fn from_handles(handles: &mut dyn Iterator<Item = Handle>) -> Self {
        std::array::from_fn(|_| V::from_handles(handles))
    }
}

macro_rules! tuple_values {
    ($($ty:ident $index:tt),*) => {
        #[allow(unused_variables, clippy::unused_unit, reason = "the empty tuple")]
        impl<$($ty: Values),*> Values for ($($ty,)*) {
            fn add_layouts(layouts: &mut Vec<Layout>) {
                $($ty::add_layouts(layouts);)*
            }

            fn add_handles(self, handles: &mut Vec<Handle>) {
                $(self.$index.add_handles(handles);)*
            }

            fn from_handles(handles: &mut dyn Iterator<Item = Handle>) -> Self {
                ($($ty::from_handles(handles),)*)
            }
        }
    };
}

tuple_values!();
crate::tuples::for_each_tuple!(tuple_values);
