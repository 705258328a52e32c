//! Making vectors, arrays, tuples and structs, and taking them apart.

use planish_ir::Op;

use super::values::{IntoVal, Val, Values, handles_of};
use crate::data::{Data, Float, Number, Scalar, Vec2, Vec3, Vec4, Vector};

/// A tuple, an array, a vector or a derived struct: a type whose values have parts.
pub trait Struct: Data {
    /// A [`Val`] for each part.
    type Fields: IntoVal<Self>;

    #[doc(hidden)]
    #[track_caller]
    fn fields(value: Val<Self>) -> Self::Fields;
}

impl<T: Struct> Val<T> {
    /// The parts: a tuple or an array of [`Val`]s, or the `..Fields` of a derived struct.
    #[track_caller]
    pub fn fields(self) -> T::Fields {
        T::fields(self)
    }
}

/// For the derive macro. The IR's verifier refuses a kernel in which the types are wrong.
#[doc(hidden)]
impl<T: Data> Val<T> {
    #[track_caller]
    pub fn member<M: Data>(self, index: usize) -> Val<M> {
        Val::compute([self.handle], |r, [composite]| r.extract(composite, index))
    }

    #[track_caller]
    pub fn from_members(members: impl Values) -> Self {
        let members = handles_of(members);
        Val::try_compute([], |r, []| {
            let (ty, members) = (r.ty(T::LAYOUT), r.value_list(&members)?);
            Ok(r.construct(ty, &members))
        })
    }

    #[track_caller]
    fn members<M: Data, const N: usize>(self) -> [Val<M>; N] {
        let mut members = [self.member(0); N];
        for (index, member) in members.iter_mut().enumerate().skip(1) {
            *member = self.member(index);
        }
        members
    }
}

macro_rules! tuple_struct {
    ($($ty:ident $index:tt),*) => {
        impl<$($ty: Data),*> Struct for ($($ty,)*) {
            type Fields = ($(Val<$ty>,)*);

            fn fields(value: Val<Self>) -> Self::Fields {
                ($(value.member($index),)*)
            }
        }

        impl<$($ty: Data),*> IntoVal<($($ty,)*)> for ($(Val<$ty>,)*) {
            fn into_val(self) -> Val<($($ty,)*)> {
                Val::from_members(self)
            }
        }
    };
}

crate::tuples::for_each_tuple!(tuple_struct);

impl<T: Data, const N: usize> Struct for [T; N] {
    type Fields = [Val<T>; N];

    fn fields(value: Val<Self>) -> [Val<T>; N] {
        value.members()
    }
}

impl<T: Data, const N: usize> IntoVal<[T; N]> for [Val<T>; N] {
    fn into_val(self) -> Val<[T; N]> {
        Val::from_members(self)
    }
}

impl<S: Scalar, const N: usize> Struct for Vector<S, N> {
    type Fields = [Val<S>; N];

    fn fields(value: Val<Self>) -> [Val<S>; N] {
        value.members()
    }
}

impl<S: Scalar, const N: usize> IntoVal<Vector<S, N>> for [Val<S>; N] {
    fn into_val(self) -> Val<Vector<S, N>> {
        Val::from_members(self)
    }
}

#[track_caller]
pub fn vec2<S: Scalar>(x: impl IntoVal<S>, y: impl IntoVal<S>) -> Val<Vec2<S>> {
    [x.into_val(), y.into_val()].into_val()
}

#[track_caller]
pub fn vec3<S: Scalar>(x: impl IntoVal<S>, y: impl IntoVal<S>, z: impl IntoVal<S>) -> Val<Vec3<S>> {
    [x.into_val(), y.into_val(), z.into_val()].into_val()
}

#[track_caller]
pub fn vec4<S: Scalar>(x: impl IntoVal<S>, y: impl IntoVal<S>, z: impl IntoVal<S>, w: impl IntoVal<S>) -> Val<Vec4<S>> {
    [x.into_val(), y.into_val(), z.into_val(), w.into_val()].into_val()
}

macro_rules! components {
    ($($len:literal: $($name:ident $index:literal),*;)*) => {$(
        impl<S: Scalar> Val<Vector<S, $len>> {$(
            #[track_caller]
            pub fn $name(self) -> Val<S> {
                self.member($index)
            }
        )*}
    )*};
}

components! {
    2: x 0, y 1;
    3: x 0, y 1, z 2;
    4: x 0, y 1, z 2, w 3;
}

impl<S: Scalar, const N: usize> Val<Vector<S, N>> {
    /// The vector that has this in every component.
    #[track_caller]
    pub fn splat(value: impl IntoVal<S>) -> Self {
        [value.into_val(); N].into_val()
    }
}

impl<S: Scalar + Number, const N: usize> Val<Vector<S, N>> {
    /// The sum of the components.
    #[track_caller]
    pub fn sum(self) -> Val<S> {
        let components = self.fields();
        let mut sum = components[0];
        for &component in &components[1..] {
            sum += component;
        }
        sum
    }

    #[track_caller]
    pub fn dot(self, other: impl IntoVal<Vector<S, N>>) -> Val<S> {
        (self * other.into_val()).sum()
    }
}

impl<S: Scalar + Float, const N: usize> Val<Vector<S, N>> {
    #[track_caller]
    pub fn length(self) -> Val<S> {
        self.dot(self).sqrt()
    }

    #[track_caller]
    pub fn normalize(self) -> Self {
        self * self.dot(self).inverse_sqrt()
    }
}

impl<S: Scalar + Float> Val<Vec3<S>> {
    #[track_caller]
    pub fn cross(self, other: impl IntoVal<Vec3<S>>) -> Self {
        Val::compute([self.handle, other.into_val().handle], |r, operands| r.apply(Op::Cross, &operands))
    }
}

impl<const N: usize> Val<Vector<bool, N>> {
    #[track_caller]
    pub fn any(self) -> Val<bool> {
        self.convert(Op::Any)
    }

    #[track_caller]
    pub fn all(self) -> Val<bool> {
        self.convert(Op::All)
    }

    /// Chooses component by component.
    #[track_caller]
    pub fn select<S: Scalar>(
        self,
        yes: impl IntoVal<Vector<S, N>>,
        no: impl IntoVal<Vector<S, N>>,
    ) -> Val<Vector<S, N>> {
        let operands = [self.handle, yes.into_val().handle, no.into_val().handle];
        Val::compute(operands, |r, [condition, yes, no]| r.choose(condition, yes, no))
    }
}
