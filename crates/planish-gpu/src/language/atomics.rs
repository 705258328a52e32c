//! Atomic operations on `u32` and `i32`, in buffers and in workgroup memory.

use planish_ir::Op;

use super::arrays::{Array, space};
use super::values::{IntoVal, Val};
use crate::data::{Integer, Word};
use crate::record::{Bounds, Handle};

macro_rules! updates {
    ($($name:ident $unsigned:ident $signed:ident;)*) => {$(
        /// Updates the element in one step, and gives what it held before.
        #[track_caller]
        pub fn $name(self, index: impl IntoVal<u32>, value: impl IntoVal<T>) -> Val<T> {
            let op = if T::KIND.is_signed() { Op::$signed } else { Op::$unsigned };
            self.atomic(op, index.into_val(), [value.into_val().handle])
        }
    )*};
}

/// Like Rust's `Relaxed`, an atomic operation orders no access to any other element.
impl<T: Word + Integer, S: space::Concurrent> Array<T, S> {
    #[track_caller]
    fn atomic<const N: usize>(self, op: Op, index: Val<u32>, operands: [Handle; N]) -> Val<T> {
        let otherwise = if op == Op::AtomicStore { None } else { Some(Val::zeroed()) };
        self.access((index, Bounds::Reported), operands, otherwise, |r, place, operands| {
            r.atomic(op, S::SPACE, T::LAYOUT, place, &operands)
        })
    }

    #[track_caller]
    pub fn atomic_load(self, index: impl IntoVal<u32>) -> Val<T> {
        self.atomic(Op::AtomicLoad, index.into_val(), [])
    }

    #[track_caller]
    pub fn atomic_store(self, index: impl IntoVal<u32>, value: impl IntoVal<T>) {
        self.atomic(Op::AtomicStore, index.into_val(), [value.into_val().handle]);
    }

    updates! {
        atomic_add AtomicIAdd AtomicIAdd;
        atomic_sub AtomicISub AtomicISub;
        atomic_min AtomicUMin AtomicSMin;
        atomic_max AtomicUMax AtomicSMax;
        atomic_and AtomicAnd AtomicAnd;
        atomic_or AtomicOr AtomicOr;
        atomic_xor AtomicXor AtomicXor;
        atomic_swap AtomicExchange AtomicExchange;
    }

    /// Stores `new` if the element is `expected`, and gives what it held before. It never fails spuriously.
    #[track_caller]
    pub fn atomic_compare_exchange(
        self,
        index: impl IntoVal<u32>,
        expected: impl IntoVal<T>,
        new: impl IntoVal<T>,
    ) -> Val<T> {
        self.atomic(Op::AtomicCompareExchange, index.into_val(), [new.into_val().handle, expected.into_val().handle])
    }
}
