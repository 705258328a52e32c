//! Products of vectors and matrices.

mod product;
mod sparse;

use planish_gpu::prelude::*;

use crate::error::check_shape;
use crate::rows::{Extent, Team, fold_rows};
use crate::sequence::Element;
use crate::{Error, OnDevice, Reduce, Result, Sequence, Sum, Summand, Tuning};
pub use sparse::SparseMatrix;

/// A [`Sequence`] as a vector.
pub trait Linear: Sequence<Item: Summand> {
    /// The sum of the products of the elements. It is one [reduction](Reduce), and that of `f16`s is an `f32`.
    ///
    /// # Errors
    /// If the lengths differ, or the device fails.
    fn dot(self, other: impl Sequence<Item = Self::Item>) -> Result<OnDevice<<Self::Item as Summand>::Wide>> {
        check_shape("dot", "the length of the second vector", self.length()?, other.length()?)?;
        self.zip(other).map(|(a, b)| wide_product(a.pack(), b.pack())).sum()
    }
}

impl<S: Sequence<Item: Summand>> Linear for S {}

fn wide_product<T: Summand>(a: Val<T>, b: Val<T>) -> Val<T::Wide> {
    a.cast::<T::Wide>() * b.cast::<T::Wide>()
}

/// A buffer seen as a matrix that is stored row by row, or as a batch of them, one after another.
///
/// ```
/// # use planish_ops::prelude::*;
/// let elements = Device::best()?.upload(&[1, 2, 3, 4, 5, 6])?;
/// let a = Matrix::new(&elements, 2, 3)?;
/// assert_eq!(a.matmul(a.transposed())?.download()?, [14, 32, 32, 77]);
/// # Ok::<(), planish_ops::Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Matrix<'a, T: Data> {
    elements: &'a Buffer<T>,
    batch: u32,
    rows: u32,
    columns: u32,
    is_transposed: bool,
}

impl<'a, T: Summand> Matrix<'a, T> {
    /// # Errors
    /// Unless the buffer has `rows * columns` elements.
    pub fn new(elements: &'a Buffer<T>, rows: u32, columns: u32) -> Result<Self> {
        Matrix::batch(elements, 1, rows, columns)
    }

    /// # Errors
    /// Unless the buffer has `count * rows * columns` elements.
    pub fn batch(elements: &'a Buffer<T>, count: u32, rows: u32, columns: u32) -> Result<Self> {
        check_shape("Matrix", "the length of the buffer", volume("Matrix", [count, rows, columns])?, elements.len())?;
        Ok(Matrix { elements, batch: count, rows, columns, is_transposed: false })
    }

    /// The same elements, with the rows as columns. Nothing is moved.
    #[must_use]
    pub fn transposed(self) -> Self {
        Matrix { rows: self.columns, columns: self.rows, is_transposed: !self.is_transposed, ..self }
    }

    pub fn rows(self) -> u32 {
        self.rows
    }

    pub fn columns(self) -> u32 {
        self.columns
    }

    /// The product with a column vector. It reads the matrix once, and shares a long row among many invocations.
    ///
    /// # Errors
    /// If this is a batch, if the vector is not as long as a row, or if the device fails.
    pub fn matvec(self, vector: &Buffer<T>) -> Result<Buffer<T>> {
        check_shape("matvec", "the number of matrices", 1u32, self.batch)?;
        check_shape("matvec", "the length of the vector", self.columns, vector.len())?;
        let device = self.elements.device();
        let extent = Extent { rows: self.rows, columns: self.columns };
        let (team, steps) = if self.is_transposed {
            (Team::solo(&Tuning::of(device)), (1, self.rows))
        } else {
            (Team::along_rows::<T::Wide>(&Tuning::of(device), self.columns), (self.columns, 1))
        };
        let term = |(matrix, (down, across), vector): (In<T>, Steps, In<T>), row, column| {
            wide_product(matrix.at_clamped(down * row + across * column), vector.at_clamped(column))
        };
        T::narrow(fold_rows(device, (team, extent), Sum, (self.elements, steps, vector), term)?)
    }

    /// The distance from one matrix to the next. A single matrix stands for any number.
    fn step(self) -> u32 {
        if self.batch > 1 { self.rows * self.columns } else { 0 }
    }
}

/// The distances from one row to the next, and from one column to the next.
type Steps = (Val<u32>, Val<u32>);

/// The number of elements of a batch of matrices.
fn volume(operation: &'static str, [count, rows, columns]: [u32; 3]) -> Result<u32> {
    u32::try_from(u128::from(count) * u128::from(rows) * u128::from(columns)).map_err(|_| Error::Argument {
        operation,
        cause: format!("{count} by {rows} by {columns} elements are more than a buffer can hold"),
    })
}
