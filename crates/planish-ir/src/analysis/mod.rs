//! Analyses that need nothing but the IR. Each is computed when it is asked for, and changes no code.

mod dependence;
mod scalar_evolution;
mod slice;
mod uniformity;

pub use scalar_evolution::{Affine, Recurrence, Step, Term};
pub use slice::{Criterion, Slice, Slicer, is_float_test};
pub use uniformity::{Across, Divergence, Position, Uniformity};
