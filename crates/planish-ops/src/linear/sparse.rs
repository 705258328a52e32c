//! Matrices in compressed sparse row form.

use planish_gpu::prelude::*;

use super::wide_product;
use crate::error::check_shape;
use crate::{Move, Reduce, Result, Sequence, Sum, Summand, offsets};

/// Buffers seen as a matrix of which only some entries are stored, row by row.
///
/// ```
/// # use planish_ops::prelude::*;
/// let device = Device::best()?;
/// // 1 0 2
/// // 0 3 0
/// let (offsets, indices, values) = (device.upload(&[0, 2, 3])?, device.upload(&[0, 2, 1])?, device.upload(&[1, 2, 3])?);
/// let matrix = SparseMatrix::new(&offsets, &indices, &values, 3)?;
/// assert_eq!(matrix.matvec(&device.upload(&[1, 10, 100])?)?.download()?, [201, 30]);
/// # Ok::<(), planish_ops::Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub struct SparseMatrix<'a, T: Data> {
    offsets: &'a Buffer<u32>,
    indices: &'a Buffer<u32>,
    values: &'a Buffer<T>,
    columns: u32,
}

impl<'a, T: Summand> SparseMatrix<'a, T> {
    /// Row `r` has the entries from `offsets[r]` up to `offsets[r + 1]`, in any order. Each has its column in `indices`.
    ///
    /// An offset past the end counts as the end, and a row that ends before it starts is empty. An entry whose column is
    /// out of range is multiplied by zero.
    ///
    /// # Errors
    /// If there is no offset, or if the indices are not as many as the values.
    pub fn new(
        offsets: &'a Buffer<u32>,
        indices: &'a Buffer<u32>,
        values: &'a Buffer<T>,
        columns: u32,
    ) -> Result<Self> {
        offsets::count("SparseMatrix::new", offsets.len())?;
        check_shape("SparseMatrix::new", "the number of values", indices.len(), values.len())?;
        Ok(SparseMatrix { offsets, indices, values, columns })
    }

    pub fn rows(self) -> u32 {
        self.offsets.len() - 1
    }

    pub fn columns(self) -> u32 {
        self.columns
    }

    /// The product with a column vector. It is a [segmented sum](Reduce::segmented_reduce) of the entries' products, so the
    /// work is spread evenly whatever the rows' lengths.
    ///
    /// # Errors
    /// If the vector is not as long as a row, or the device fails.
    pub fn matvec(self, vector: &Buffer<T>) -> Result<Buffer<T>> {
        check_shape("matvec", "the length of the vector", self.columns, vector.len())?;
        let products = self.values.zip(vector.gather(self.indices)).map(|(value, factor)| wide_product(value, factor));
        T::narrow(products.segmented_reduce(self.offsets, Sum)?)
    }
}
