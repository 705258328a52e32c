//! Vectors, as the host sees them.

use super::{Data, Layout, Scalar};

/// Two, three or four scalars, on which a kernel's operators work component by component.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Vector<S, const N: usize>(pub [S; N]);

pub type Vec2<S> = Vector<S, 2>;
/// In a buffer it is aligned as a [`Vec4`].
pub type Vec3<S> = Vector<S, 3>;
pub type Vec4<S> = Vector<S, 4>;

impl<S, const N: usize> From<[S; N]> for Vector<S, N> {
    fn from(components: [S; N]) -> Self {
        Vector(components)
    }
}

impl<S: Scalar, const N: usize> Data for Vector<S, N> {
    const LAYOUT: Layout = {
        assert!(2 <= N && N <= 4, "a vector has two, three or four components");
        Layout::Vector(S::KIND, N)
    };

    fn write(&self, bytes: &mut [u8]) {
        self.0.write(bytes);
    }

    fn read(bytes: &[u8]) -> Self {
        Vector(Data::read(bytes))
    }
}
