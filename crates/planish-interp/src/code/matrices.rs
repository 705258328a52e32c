//! What the invocations that share a cooperative matrix do together. Arithmetic on each element is ordinary code.

use super::{Row, Term};
use crate::small_floats::SmallFloat;

/// The shape of a cooperative matrix. Its elements are numbered row by row, and dealt out to the invocations in turn.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Matrix {
    pub rows: u32,
    pub columns: u32,
    pub invocations: u32,
}

impl Matrix {
    pub fn elements(self) -> u32 {
        self.rows * self.columns
    }

    /// How many components each invocation has.
    pub fn length(self) -> u32 {
        self.elements().div_ceil(self.invocations)
    }

    /// The element that a component holds. Components past the last element are padding, which repeats the first ones.
    pub fn element(self, invocation: u32, component: u32) -> u32 {
        (component * self.invocations + invocation) % self.elements()
    }

    pub fn is_padding(self, invocation: u32, component: u32) -> bool {
        component * self.invocations + invocation >= self.elements()
    }

    /// The row and the column of an element.
    pub fn coordinates(self, element: u32) -> [u32; 2] {
        [element / self.columns, element % self.columns]
    }
}

#[derive(Clone, Debug)]
pub struct MatrixValue {
    pub matrix: Matrix,
    pub components: Box<[Term]>,
    pub is_signed: bool,
    pub small_float: Option<SmallFloat>,
}

#[derive(Clone, Debug)]
pub enum MatrixOperation {
    /// Sets each element to its entry in a table.
    Constant {
        to: MatrixValue,
        values: Box<[u32]>,
    },
    /// Sets each element to the element of `from` that a table names.
    Rearrange {
        to: MatrixValue,
        from: MatrixValue,
        sources: Box<[u32]>,
    },
    MulAdd {
        to: MatrixValue,
        operands: [MatrixValue; 3],
        saturates: bool,
    },
    Locate(Locate),
}

/// Finds where in memory each component is.
#[derive(Clone, Debug)]
pub struct Locate {
    pub to: Box<[Location]>,
    pub matrix: Matrix,
    pub pointer: Row,
    /// The bytes of an element, or of a block that is decoded.
    pub size: u64,
    pub addressing: Addressing,
    pub is_store: bool,
}

/// The rows that say where one component is.
#[derive(Clone, Debug)]
pub struct Location {
    pub pointer: Term,
    /// Whether it is outside the view's clip region, and whether it takes the layout's clamp value.
    pub is_clipped: Term,
    pub is_clamped: Term,
    /// For a decode function: the coordinates of the block, and then those within it.
    pub coordinates: Box<[Term]>,
}

#[derive(Clone, Debug)]
pub enum Addressing {
    /// Rows or columns start `stride * unit` bytes apart.
    Strided {
        stride: Row,
        unit: u64,
        is_column_major: bool,
    },
    Tensor {
        layout: TensorLayout<Term>,
        clamp: Clamp,
        view: Option<(TensorView<Term>, ViewType)>,
    },
}

/// What a load does with a coordinate outside the tensor.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Clamp {
    Undefined,
    Constant,
    ToEdge,
    Repeat,
    Mirror,
}

/// The state that `SPV_NV_tensor_addressing` gives a layout.
#[derive(Clone, Debug)]
pub struct TensorLayout<T> {
    /// From the outermost dimension: the block size, the dimension, the stride, the offset and the span.
    pub axes: Vec<[T; 5]>,
    pub clamp_value: T,
}

#[derive(Clone, Debug)]
pub struct TensorView<T> {
    /// The dimension and the stride.
    pub axes: Vec<[T; 2]>,
    /// The offset and the span of rows, and those of columns.
    pub clip: [T; 4],
}

#[derive(Clone, Debug)]
pub struct ViewType {
    pub has_dimensions: bool,
    pub permutation: Vec<usize>,
}
