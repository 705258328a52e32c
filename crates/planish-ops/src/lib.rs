//! Sort, scan, reduce and other standard operations for portable GPUs.
//!
//! ```
//! use planish_ops::prelude::*;
//!
//! let device = Device::best()?;
//! let (a, b) = (device.upload(&[1.0f32, 2.0, 3.0])?, device.upload(&[1.0f32, 4.0, 6.0])?);
//!
//! // One kernel reads both buffers and adds up the squares. No differences are stored.
//! let distance = a.zip(&b).map(|(a, b)| (a - b) * (a - b)).sum()?;
//! assert_eq!(distance.get()?, 13.0);
//!
//! // A result feeds the next operation without coming to the host.
//! let shares = a.map_with(&a.sum()?, |x, total| x * 12.0 / total).inclusive_scan(Sum)?;
//! assert!((shares.read(2)? - 12.0).abs() < 1e-5);
//! # Ok::<(), planish_ops::Error>(())
//! ```
//!
//! An operation takes a [`Sequence`], which is a buffer or a recipe for elements, of any length. It adds launches to
//! the device's work and returns at once. Its kernels are written with [`planish_gpu`], built at the first call and
//! kept with the device. [`workgroup`] has the parts from which to make your own.

mod bits;
mod bytes;
mod closures;
mod error;
mod graph;
mod histogram;
mod linear;
mod movement;
mod neural;
mod offsets;
mod on_device;
mod operators;
mod order;
mod random;
mod reduce;
mod rows;
mod scan;
pub mod sequence;
mod strips;
mod summand;
#[cfg(test)]
mod tests;
mod tile;
mod tuning;
pub mod workgroup;

pub use bits::Bitset;
pub use bytes::{Bytes, Match, MatchFields, Matches, Messages, Patterns};
pub use error::{Error, Result};
pub use graph::{Graph, UNREACHED};
pub use histogram::Histogram;
pub use linear::{Linear, Matrix, SparseMatrix};
pub use movement::{Compacted, Move, Runs};
pub use neural::{Neural, Real, activation};
pub use on_device::OnDevice;
pub use operators::{And, Custom, Max, Min, Operator, Or, Product, Sum, Xor, operator};
pub use order::{Key, Order, Sort};
pub use random::{Random, philox};
pub use reduce::Reduce;
pub use scan::{Arguments, Prefix, Scan};
pub use sequence::{Sequence, fill, iota};
pub use summand::Summand;
pub use tuning::{Target, Tuning};

/// The operations, and all of [`planish_gpu::prelude`].
pub mod prelude {
    pub use planish_gpu::prelude::*;

    pub use crate::{And, Max, Min, OnDevice, Operator, Or, Product, Sum, Xor, operator, workgroup};
    pub use crate::{
        Bitset, Bytes, Graph, Linear, Matrix, Messages, Neural, Patterns, Random, SparseMatrix, activation,
    };
    pub use crate::{Histogram, Move, Order, Reduce, Scan, Sequence, Sort, fill, iota};
}

#[cfg(doctest)]
#[doc = include_str!("../../../docs/operations.md")]
struct Guide;
