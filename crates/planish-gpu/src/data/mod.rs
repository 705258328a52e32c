//! The Rust types that kernels compute with and buffers hold.

mod layout;
mod numbers;
mod vector;

use half::f16;
use smallvec::SmallVec;

pub use layout::{Kind, Layout};
pub use numbers::{
    Bitwise, Float, HasBits, Integer, Number, Primitive, Scalar, Signed, Transcendental, Unsigned, Word,
};
pub use vector::{Vec2, Vec3, Vec4, Vector};

/// A type that a kernel can compute with, take as an argument and keep in a buffer: a [`Scalar`], a [`Vector`], or an
/// array, tuple or struct of such types. Derive it for a struct.
///
/// A buffer's bytes are laid out as in WGSL, whatever Rust does with the type.
#[diagnostic::on_unimplemented(
    message = "a kernel cannot hold a `{Self}`",
    note = "use `u32`, `i32`, `u64`, `i64`, `f16`, `f32`, `f64` or `bool`, or a vector, array or tuple of them, or `#[derive(Data)]`"
)]
pub trait Data: Copy + Send + Sync + 'static {
    const LAYOUT: Layout;

    /// Writes the value at the start of `bytes`.
    fn write(&self, bytes: &mut [u8]);

    /// Reads the value at the start of `bytes`.
    fn read(bytes: &[u8]) -> Self;

    /// Writes one item to each stride of `bytes`.
    fn write_all(items: &[Self], bytes: &mut [u8]) {
        let places = bytes.chunks_exact_mut(const { Self::LAYOUT.stride() });
        for (item, place) in items.iter().zip(places) {
            item.write(place);
        }
    }

    /// The items' own memory, if it has the layout that a buffer has. An upload then needs no copy of it.
    fn as_bytes(_items: &[Self]) -> Option<&[u8]> {
        None
    }

    /// Reads one item from each stride of `bytes`.
    fn read_all(bytes: &[u8]) -> Vec<Self> {
        bytes.chunks_exact(const { Self::LAYOUT.stride() }).map(Self::read).collect()
    }
}

pub(crate) fn bytes_of<T: Data>(value: &T) -> SmallVec<[u8; 32]> {
    let mut bytes = SmallVec::from_elem(0, const { T::LAYOUT.stride() });
    value.write(&mut bytes);
    bytes
}

macro_rules! plain_data {
    ($($ty:ty: $kind:ident),*) => {$(
        impl Data for $ty {
            const LAYOUT: Layout = Layout::Scalar(Kind::$kind);

            #[inline]
            fn write(&self, bytes: &mut [u8]) {
                bytes[..size_of::<$ty>()].copy_from_slice(&self.to_le_bytes());
            }

            #[inline]
            fn read(bytes: &[u8]) -> $ty {
                bytemuck::pod_read_unaligned(&bytes[..size_of::<$ty>()])
            }

            fn as_bytes(items: &[$ty]) -> Option<&[u8]> {
                Some(bytemuck::cast_slice(items))
            }

            fn read_all(bytes: &[u8]) -> Vec<$ty> {
                bytemuck::try_cast_slice(bytes).map_or_else(|_| bytemuck::pod_collect_to_vec(bytes), <[$ty]>::to_vec)
            }
        }
    )*};
}

plain_data!(u32: U32, i32: I32, u64: U64, i64: I64, f16: F16, f32: F32, f64: F64);

impl Data for bool {
    const LAYOUT: Layout = Layout::Scalar(Kind::Bool);

    #[inline]
    fn write(&self, bytes: &mut [u8]) {
        u32::from(*self).write(bytes);
    }

    #[inline]
    fn read(bytes: &[u8]) -> bool {
        u32::read(bytes) != 0
    }
}

impl<T: Data, const N: usize> Data for [T; N] {
    const LAYOUT: Layout = {
        assert!(N > 0, "a kernel cannot hold an empty array");
        Layout::Array(&T::LAYOUT, N)
    };

    fn write(&self, bytes: &mut [u8]) {
        T::write_all(self, &mut bytes[..const { Self::LAYOUT.stride() }]);
    }

    fn read(bytes: &[u8]) -> [T; N] {
        std::array::from_fn(|index| T::read(&bytes[index * const { T::LAYOUT.stride() }..]))
    }
}

macro_rules! tuple_data {
    ($($ty:ident $index:tt),*) => {
        impl<$($ty: Data),*> Data for ($($ty,)*) {
            const LAYOUT: Layout = Layout::Struct(&[$($ty::LAYOUT),*]);

            fn write(&self, bytes: &mut [u8]) {
                $(self.$index.write(&mut bytes[const { Self::LAYOUT.offset($index) }..]);)*
            }

            fn read(bytes: &[u8]) -> Self {
                ($($ty::read(&bytes[const { Self::LAYOUT.offset($index) }..]),)*)
            }
        }
    };
}

crate::tuples::for_each_tuple!(tuple_data);
