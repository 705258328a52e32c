//! Buffers, and arrays that belong to a workgroup, to an invocation or to the kernel.

use std::marker::PhantomData;

use planish_ir::Value;

use super::grid::{barrier, lane, workgroup_size};
use super::loops::for_step;
use super::values::{IntoVal, Val, val};
use crate::data::Data;
use crate::record::{Bounds, Handle, Length, Recorder, record, record_value};

/// Where an [`Array`] lives, for code that is generic over that.
pub mod space {
    use crate::record::Space;

    pub trait Readable: Copy + 'static {
        #[doc(hidden)]
        const SPACE: Space;
    }

    #[diagnostic::on_unimplemented(message = "this array cannot be written", note = "declare the buffer as `InOut`")]
    pub trait Writable: Readable {}

    /// Several invocations write it, so it has atomics.
    pub trait Concurrent: Writable {}

    macro_rules! spaces {
        ($($name:ident: $space:ident $(, $marker:ident)*;)*) => {$(
            #[derive(Clone, Copy, Debug)]
            pub enum $name {}

            impl Readable for $name {
                const SPACE: Space = Space::$space;
            }

            $(impl $marker for $name {})*
        )*};
    }

    spaces! {
        In: Buffer;
        InOut: Buffer, Writable, Concurrent;
        Shared: Workgroup, Writable, Concurrent;
        Local: Invocation, Writable;
        Table: Table;
    }
}

/// Elements that a kernel reaches by an index. A copy is the same array.
///
/// Every access is checked. Out of bounds, a read gives zeros and a write does nothing, and the interpreter reports
/// either as a mistake. [`get_or`](Array::get_or) and [`at_clamped`](Array::at_clamped) expect such indices.
#[derive(Clone, Copy, Debug)]
pub struct Array<T, S> {
    variable: Handle,
    length: Length,
    ty: PhantomData<(T, S)>,
}

/// A buffer that the kernel reads. A launch gives it as `&Buffer<T>`.
///
/// ```compile_fail,E0599
/// # use planish_gpu::prelude::*;
/// kernel("write", |x: In<u32>| x.set(0, 1));
/// ```
pub type In<T> = Array<T, space::In>;
/// A buffer that the kernel reads and writes. A launch gives it as `&mut Buffer<T>`.
pub type InOut<T> = Array<T, space::InOut>;
/// An array that the invocations of a workgroup share.
pub type Shared<T> = Array<T, space::Shared>;
/// An array of one invocation's own. If every index turns out to be constant, it is kept in registers.
pub type Local<T> = Array<T, space::Local>;
/// Constants that are part of the kernel.
pub type Table<T> = Array<T, space::Table>;

impl<T: Data, S: space::Readable> Array<T, S> {
    #[track_caller]
    pub(crate) fn declare_buffer(writable: bool) -> Self {
        let declared = record(|r| Ok(r.buffer_param(T::LAYOUT, writable)).map(|(it, length)| (r.handle(it), length)));
        let (variable, length) = declared.unwrap_or((Handle::NONE, Length::Fixed(0)));
        Array { variable, length, ty: PhantomData }
    }

    #[track_caller]
    fn declare(len: u32, contents: Option<&[Handle]>) -> Self {
        let variable = record_value([], |r, []| {
            let contents = contents.map(|contents| r.value_list(contents)).transpose()?;
            r.array(S::SPACE, T::LAYOUT, len, contents.as_deref())
        });
        Array { variable, length: Length::Fixed(len), ty: PhantomData }
    }

    #[track_caller]
    fn declare_with(contents: impl IntoIterator<Item: IntoVal<T>>) -> Self {
        let mut handles = Vec::new();
        for item in contents {
            handles.push(item.into_val().handle);
        }
        Array::declare(handles.len().try_into().unwrap_or(u32::MAX), Some(&handles))
    }

    /// The number of elements.
    #[track_caller]
    pub fn len(self) -> Val<u32> {
        Val::try_compute([self.variable], |r, _| r.length(self.length))
    }

    #[track_caller]
    pub fn is_empty(self) -> Val<bool> {
        self.len().eq(0)
    }

    /// Records `access` where `index` is in bounds. It is given the array, the index and `operands`. If it has a result,
    /// that is `otherwise` elsewhere.
    #[track_caller]
    pub(super) fn access<const N: usize>(
        self,
        (index, bounds): (Val<u32>, Bounds),
        operands: [Handle; N],
        otherwise: Option<Val<T>>,
        access: impl FnOnce(&mut Recorder, [Value; 2], [Value; N]) -> Option<Value>,
    ) -> Val<T> {
        Val::try_compute(operands, |r, operands| {
            let place = r.values([self.variable, index.handle])?;
            let otherwise = otherwise.map(|otherwise| r.value(otherwise.handle)).transpose()?;
            let result = r.guarded((self.length, place[1], bounds), otherwise, |r| access(r, place, operands))?;
            Ok(result.unwrap_or(Value::NONE))
        })
    }

    #[track_caller]
    pub fn at(self, index: impl IntoVal<u32>) -> Val<T> {
        self.read((index.into_val(), Bounds::Reported), Val::zeroed())
    }

    /// The element, or `otherwise` if the index is out of bounds.
    #[track_caller]
    pub fn get_or(self, index: impl IntoVal<u32>, otherwise: impl IntoVal<T>) -> Val<T> {
        self.read((index.into_val(), Bounds::Expected), otherwise.into_val())
    }

    #[track_caller]
    fn read(self, index: (Val<u32>, Bounds), otherwise: Val<T>) -> Val<T> {
        self.access(index, [], Some(otherwise), |r, [array, index], []| {
            Some(r.load_element(S::SPACE, T::LAYOUT, array, index))
        })
    }

    /// The element, or the last if the index is out of bounds. It has no branch. To read an empty buffer is a mistake,
    /// and gives any value.
    #[track_caller]
    pub fn at_clamped(self, index: impl IntoVal<u32>) -> Val<T> {
        let index = index.into_val().min(self.len().saturating_sub(1));
        Val::compute([self.variable, index.handle], |r, [array, index]| {
            r.load_element(S::SPACE, T::LAYOUT, array, index)
        })
    }
}

impl<T: Data, S: space::Writable> Array<T, S> {
    #[track_caller]
    pub fn set(self, index: impl IntoVal<u32>, value: impl IntoVal<T>) {
        let index = (index.into_val(), Bounds::Reported);
        self.access(index, [value.into_val().handle], None, |r, [array, index], [value]| {
            r.store_element(S::SPACE, T::LAYOUT, [array, index, value]);
            None
        });
    }
}

impl<T: Data> Val<T> {
    /// The value whose every bit is zero.
    #[track_caller]
    pub fn zeroed() -> Self {
        Val::compute([], |r, []| {
            let ty = r.ty(T::LAYOUT);
            r.globals.null(ty)
        })
    }
}

impl<T: Data> Shared<T> {
    /// An array of zeros. It ends in a [`barrier`], so the whole workgroup must come here.
    #[track_caller]
    pub fn new(len: u32) -> Self {
        let array = Shared::uninit(len);
        // Some invocations may still be reading what it held the last time.
        if record(|r| Ok(r.is_repeated())) == Some(true) {
            barrier();
        }
        for_step(lane()..val(len), workgroup_size(), |i| array.set(i, Val::zeroed()));
        barrier();
        array
    }

    /// An array that holds anything until it is written. It costs no time, and the interpreter reports the use of an
    /// element that has not been written.
    #[track_caller]
    pub fn uninit(len: u32) -> Self {
        Array::declare(len, None)
    }

    /// An element, as a value that is known to be the same in the whole workgroup. So a barrier may stand under a
    /// condition that is made from it. There is a [`barrier`] before the read, and one after.
    #[track_caller]
    pub fn uniform_at(self, index: u32) -> Val<T> {
        barrier();
        let element = self.at(index);
        record(|r| r.value(element.handle).map(|load| r.note_uniform(load)));
        barrier();
        element
    }
}

impl<T: Data> Local<T> {
    /// An array of zeros.
    #[track_caller]
    pub fn new(len: u32) -> Self {
        Array::declare(len, None)
    }

    /// An array that starts with these elements.
    #[track_caller]
    pub fn of(elements: impl IntoIterator<Item: IntoVal<T>>) -> Self {
        Array::declare_with(elements)
    }
}

impl<T: Data> Table<T> {
    #[track_caller]
    pub fn of(elements: impl IntoIterator<Item = T>) -> Self {
        Array::declare_with(elements)
    }
}
