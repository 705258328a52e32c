//! A reference interpreter for SPIR-V shaders.
//!
//! It runs a module's words and shares nothing with Planish's IR, so a fault in the reader or the
//! writer shows like any other. By default it reports accesses out of bounds, uses of undefined
//! values, data races, divergent barriers and division by zero.
//!
//! ```
//! use planish_interp::{Binding, Buffer, Checks, Program, Resources, Setup};
//! # let words = planish_testkit::compile_glsl("#version 450
//! # layout(local_size_x = 4) in; layout(binding = 0) buffer B { uint data[]; };
//! # void main() { data[gl_GlobalInvocationID.x] *= 2; }")?;
//!
//! let program = Program::new(&words, &Setup::default())?;
//! let mut resources = Resources::default();
//! let data = resources.add_buffer(Buffer::from_words(&[1, 2, 3, 4]));
//! resources.bind(Binding { set: 0, binding: 0 }, data);
//! program.dispatch([1, 1, 1], &mut resources, &Checks::default())?;
//! assert_eq!(resources.buffer(data), &Buffer::from_words(&[2, 4, 6, 8]));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! `load` lowers a module to `code`: a few kinds of instruction on rows, where a row holds one scalar
//! for each of many invocations. `run` executes each instruction for all of them at once.

mod checks;
mod code;
mod decorations;
mod error;
mod interface;
mod label;
mod lanes;
mod load;
mod marks;
mod program;
mod resources;
mod run;
mod small_floats;
mod types;

pub use checks::{Accesses, Checks, Effect, MemoryPlace, Outputs, Read, Report};
pub use code::{BlockSpan, MAX_INVOCATIONS};
pub use decorations::Decorations;
pub use error::{Fault, FaultKind, LoadError};
pub use interface::{
    Descriptor, DescriptorKind, EntryPoint, Interface, Outline, Port, Rate, Slot, SpecConstant, Stage, case_name,
};
pub use label::{Item, Label};
pub use marks::{Action, NonUniform};
pub use planish_spec::arith::{Number, Scalar};
pub use program::{Program, Setup};
pub use resources::{Binding, Buffer, Extent, Handle, Resources, Sampler, Wrap};
pub use small_floats::SmallFloat;
pub use types::{Field, ImageType, TypeId, Types};
