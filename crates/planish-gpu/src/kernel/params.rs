//! A kernel's parameters, and the arguments that a launch gives for them.

use smallvec::SmallVec;

use crate::data::{Data, bytes_of};
use crate::device::{Buffer, RawBuffer};
use crate::error::Result;
use crate::language::{In, InOut, Val};
use crate::program::Program;
use crate::record::argument_kind;

/// What a kernel's closure can take: a [`Val`], an [`In`], an [`InOut`], or a tuple of these.
///
/// A type of your own can be one, if its two methods call those of its parts in the same order.
#[diagnostic::on_unimplemented(
    message = "a `{Self}` cannot be a kernel's parameter",
    note = "use `Val<T>` for a value, `In<T>` for a buffer that is read, and `InOut<T>` for one that is written"
)]
pub trait Param: Sized + 'static {
    /// What a launch gives for it.
    type Argument<'a>;

    /// Adds it to the kernel that is being built.
    fn declare() -> Self;

    fn bind<'a>(argument: Self::Argument<'a>, launch: &mut Launch<'a>);
}

/// The arguments of a launch, as they are gathered.
#[derive(Default)]
pub struct Launch<'a> {
    pub(super) words: SmallVec<[u32; 32]>,
    pub(super) buffers: SmallVec<[&'a RawBuffer; 8]>,
    writable: SmallVec<[bool; 8]>,
}

impl<'a> Launch<'a> {
    fn add_buffer<T: Data>(&mut self, buffer: &'a Buffer<T>, writable: bool) {
        self.buffers.push(buffer.raw());
        self.writable.push(writable);
    }

    /// Adds the lengths. The bounds checks rest on them, so a user's `Param` is not trusted to have bound what it declared.
    pub(super) fn finish(&mut self, program: &Program) -> Result<()> {
        self.words.extend(self.buffers.iter().map(|buffer| buffer.len()));
        let given = self.buffers.iter().zip(&self.writable).map(|(buffer, &writable)| (buffer.stride(), writable));
        let declared = program.buffers.iter().map(|slot| (slot.stride, slot.writable));
        if self.words.len() == program.argument_words && given.eq(declared) {
            return Ok(());
        }
        Err(program.cannot_launch("a `Param` binds other arguments than it declares"))
    }
}

impl<T: Data> Param for Val<T> {
    type Argument<'a> = T;

    fn declare() -> Self {
        Val::compute([], |r, []| r.value_param(T::LAYOUT))
    }

    fn bind(argument: T, launch: &mut Launch<'_>) {
        let bytes = bytes_of(&argument);
        T::LAYOUT.for_each_scalar(0, &mut |kind, offset| {
            let bits = kind.read_bits(&bytes[offset..]);
            let words = argument_kind(kind).size() / 4;
            launch.words.resize(launch.words.len().next_multiple_of(words), 0);
            launch.words.extend_from_slice(&[bits as u32, (bits >> 32) as u32][..words]);
        });
    }
}

impl<T: Data> Param for In<T> {
    type Argument<'a> = &'a Buffer<T>;

    fn declare() -> Self {
        In::declare_buffer(false)
    }

    fn bind<'a>(argument: &'a Buffer<T>, launch: &mut Launch<'a>) {
        launch.add_buffer(argument, false);
    }
}

impl<T: Data> Param for InOut<T> {
    type Argument<'a> = &'a mut Buffer<T>;

    fn declare() -> Self {
        InOut::declare_buffer(true)
    }

    fn bind<'a>(argument: &'a mut Buffer<T>, launch: &mut Launch<'a>) {
        launch.add_buffer(argument, true);
    }
}

/// A closure whose parameters are [`Param`]s. `Signature` only tells one arity from another.
#[diagnostic::on_unimplemented(
    message = "this closure cannot be a kernel",
    note = "write the type of each parameter, as `Val<T>`, `In<T>` or `InOut<T>`, and return nothing"
)]
pub trait KernelBody<Signature> {
    type Params: Param;

    fn run(self, params: Self::Params);
}

macro_rules! tuple_params {
    ($($ty:ident $index:tt),*) => {
        #[allow(unused_variables, clippy::unused_unit, reason = "the empty tuple")]
        impl<$($ty: Param),*> Param for ($($ty,)*) {
            type Argument<'a> = ($($ty::Argument<'a>,)*);

            fn declare() -> Self {
                ($($ty::declare(),)*)
            }

            fn bind<'a>(argument: Self::Argument<'a>, launch: &mut Launch<'a>) {
                $($ty::bind(argument.$index, launch);)*
            }
        }

        #[allow(unused_parens, non_snake_case, reason = "one parameter is no tuple")]
        impl<Body: FnOnce($($ty),*), $($ty: Param),*> KernelBody<fn($($ty),*)> for Body {
            type Params = ($($ty),*);

            fn run(self, ($($ty),*): Self::Params) {
                self($($ty),*);
            }
        }
    };
}

tuple_params!();
crate::tuples::for_each_tuple!(tuple_params);
