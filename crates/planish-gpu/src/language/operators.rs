//! Rust's operators, comparisons and casts on values.

use std::ops;

use half::f16;
use planish_ir::{Op, Value};

use super::values::{IntoVal, Val, val};
use super::variables::Var;
use crate::data::{Bitwise, Data, HasBits, Integer, Kind, Number, Primitive, Scalar, Signed, Vector};
use crate::record::Recorder;

/// What can stand to the right of a `Val<T>`: another, a constant or a [`Var`], and for a vector a scalar too.
#[diagnostic::on_unimplemented(
    message = "a `Val<{T}>` cannot be combined with a `{Self}`",
    note = "both sides must have one type: use `.cast()`, or put the vector on the left"
)]
pub trait Operand<T> {
    #[track_caller]
    fn into_operand(self) -> Val<T>;
}

impl<T: Primitive> Operand<T> for T {
    fn into_operand(self) -> Val<T> {
        val(self)
    }
}

impl<T: Primitive> Operand<T> for Val<T> {
    fn into_operand(self) -> Val<T> {
        self
    }
}

impl<T: Primitive> Operand<T> for Var<T> {
    fn into_operand(self) -> Val<T> {
        self.get()
    }
}

impl<S: Scalar, const N: usize> Operand<Vector<S, N>> for S {
    fn into_operand(self) -> Val<Vector<S, N>> {
        val(Vector([self; N]))
    }
}

impl<S: Scalar, const N: usize> Operand<Vector<S, N>> for Val<S> {
    fn into_operand(self) -> Val<Vector<S, N>> {
        Val::splat(self)
    }
}

impl<T: Data> Val<T> {
    /// An instruction with this one operand.
    #[track_caller]
    pub(super) fn convert<R: Data>(self, op: Op) -> Val<R> {
        Val::compute([self.handle], |r, operands| {
            let ty = r.ty(R::LAYOUT);
            r.emit(op, ty, &operands, &[])
        })
    }

    #[track_caller]
    pub(super) fn binary<R>(self, other: impl Operand<T>, action: fn(&mut Recorder, Value, Value) -> Value) -> Val<R> {
        Val::compute([self.handle, other.into_operand().handle], |r, [a, b]| action(r, a, b))
    }
}

/// Records the opcode for unsigned integers, signed ones or floats, whichever suits.
pub(super) fn arithmetic(r: &mut Recorder, ops: [Op; 3], a: Value, b: Value) -> Value {
    r.apply(r.suiting(a, ops), &[a, b])
}

fn logic(r: &mut Recorder, on_bits: Op, on_bools: Op, operands: &[Value]) -> Value {
    r.apply(if r.kind_of(operands[0]) == Kind::Bool { on_bools } else { on_bits }, operands)
}

/// `$right` is the type of the right side, and `$left` the constants that may stand on the left.
macro_rules! operators {
    ($bound:ident, $right:ty, $left:tt, $($op:ident $method:ident $assign_op:ident $assign:ident $action:expr;)*) => {$(
        impl<T: $bound, R: Operand<$right>> ops::$op<R> for Val<T> {
            type Output = Val<T>;

            #[track_caller]
            fn $method(self, other: R) -> Val<T> {
                let action: fn(&mut Recorder, Value, Value) -> Value = $action;
                Val::compute([self.handle, other.into_operand().handle], |r, [a, b]| action(r, a, b))
            }
        }

        /// It makes a new value, which is not visible after a branch or a loop. Use a [`Var`] for that.
        impl<T: $bound, R: Operand<$right>> ops::$assign_op<R> for Val<T> {
            #[track_caller]
            fn $assign(&mut self, other: R) {
                *self = ops::$op::$method(*self, other);
            }
        }

        impl<T: $bound, R: Operand<$right>> ops::$op<R> for Var<T> {
            type Output = Val<T>;

            #[track_caller]
            fn $method(self, other: R) -> Val<T> {
                ops::$op::$method(self.get(), other)
            }
        }

        impl<T: $bound, R: Operand<$right>> ops::$assign_op<R> for Var<T> {
            #[track_caller]
            fn $assign(&mut self, other: R) {
                self.set(ops::$op::$method(self.get(), other));
            }
        }

        constant_on_the_left!($op $method $left);
    )*};
}

macro_rules! constant_on_the_left {
    ($op:ident $method:ident [$($ty:ty),*]) => {$(
        impl ops::$op<Val<$ty>> for $ty {
            type Output = Val<$ty>;

            #[track_caller]
            fn $method(self, other: Val<$ty>) -> Val<$ty> {
                ops::$op::$method(val::<$ty>(self), other)
            }
        }
    )*};
}

operators! {
    Number, T, [u32, i32, u64, i64, f16, f32, f64],
    Add add AddAssign add_assign |r, a, b| arithmetic(r, [Op::IAdd, Op::IAdd, Op::FAdd], a, b);
    Sub sub SubAssign sub_assign |r, a, b| arithmetic(r, [Op::ISub, Op::ISub, Op::FSub], a, b);
    Mul mul MulAssign mul_assign |r, a, b| arithmetic(r, [Op::IMul, Op::IMul, Op::FMul], a, b);
    Div div DivAssign div_assign Recorder::divide;
    Rem rem RemAssign rem_assign Recorder::remainder;
}

operators! {
    Bitwise, T, [u32, i32, u64, i64, bool],
    BitAnd bitand BitAndAssign bitand_assign |r, a, b| logic(r, Op::BitwiseAnd, Op::LogicalAnd, &[a, b]);
    BitOr bitor BitOrAssign bitor_assign |r, a, b| logic(r, Op::BitwiseOr, Op::LogicalOr, &[a, b]);
    BitXor bitxor BitXorAssign bitxor_assign |r, a, b| logic(r, Op::BitwiseXor, Op::LogicalNotEqual, &[a, b]);
}

operators! {
    Integer, u32, [u32],
    Shl shl ShlAssign shl_assign |r, a, b| r.shift(Op::ShiftLeftLogical, a, b);
    Shr shr ShrAssign shr_assign |r, a, b| {
        r.shift(if r.kind_of(a).is_signed() { Op::ShiftRightArithmetic } else { Op::ShiftRightLogical }, a, b)
    };
}

impl<T: Signed> ops::Neg for Val<T> {
    type Output = Val<T>;

    #[track_caller]
    fn neg(self) -> Val<T> {
        self.convert(if T::KIND.is_float() { Op::FNegate } else { Op::SNegate })
    }
}

impl<T: Bitwise> ops::Not for Val<T> {
    type Output = Val<T>;

    #[track_caller]
    fn not(self) -> Val<T> {
        Val::compute([self.handle], |r, operands| logic(r, Op::Not, Op::LogicalNot, &operands))
    }
}

macro_rules! comparisons {
    ($bound:ident, $($name:ident $sign:literal $ops:expr, $on_bools:expr;)*) => {
        impl<T: $bound> Val<T> {$(
            #[doc = concat!("`self ", $sign, " other`")]
            #[track_caller]
            pub fn $name(self, other: impl Operand<T>) -> Val<T::Bool> {
                self.binary(other, |r, a, b| {
                    let on_bools: Option<Op> = $on_bools;
                    let op = match on_bools {
                        Some(op) if T::KIND == Kind::Bool => op,
                        _ => r.suiting(a, $ops),
                    };
                    r.test(op, &[a, b])
                })
            }
        )*}
    };
}

comparisons! {
    Primitive,
    eq "==" [Op::IEqual, Op::IEqual, Op::FOrdEqual], Some(Op::LogicalEqual);
    ne "!=" [Op::INotEqual, Op::INotEqual, Op::FUnordNotEqual], Some(Op::LogicalNotEqual);
}

comparisons! {
    Number,
    lt "<" [Op::ULessThan, Op::SLessThan, Op::FOrdLessThan], None;
    le "<=" [Op::ULessThanEqual, Op::SLessThanEqual, Op::FOrdLessThanEqual], None;
    gt ">" [Op::UGreaterThan, Op::SGreaterThan, Op::FOrdGreaterThan], None;
    ge ">=" [Op::UGreaterThanEqual, Op::SGreaterThanEqual, Op::FOrdGreaterThanEqual], None;
}

impl<T: Primitive> Val<T> {
    /// Converts as Rust's `as` does, component by component. A number becomes `true` unless it is zero.
    #[track_caller]
    pub fn cast<U: Primitive<Bool = T::Bool>>(self) -> Val<U> {
        Val::compute([self.handle], |r, [value]| r.cast(value, U::KIND))
    }
}

impl<T: HasBits> Val<T> {
    /// The same bits, read as another type of the same size.
    #[track_caller]
    pub fn bitcast<U: HasBits<Bits = T::Bits>>(self) -> Val<U> {
        Val::compute([self.handle], |r, [value]| r.bitcast(value, U::KIND))
    }

    #[track_caller]
    pub fn to_bits(self) -> Val<T::Bits> {
        Val::compute([self.handle], |r, [value]| r.bitcast(value, T::Bits::KIND))
    }

    #[track_caller]
    pub fn from_bits(bits: impl IntoVal<T::Bits>) -> Self {
        Val::compute([bits.into_val().handle], |r, [value]| r.bitcast(value, T::KIND))
    }
}
