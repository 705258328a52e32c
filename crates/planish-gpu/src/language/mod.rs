//! What a kernel is written in: Rust's types and operators, over `record`.

mod arrays;
mod atomics;
mod composites;
mod control;
mod functions;
mod grid;
mod loops;
mod maths;
mod operators;
pub mod subgroup;
mod values;
mod variables;
mod words;

pub use arrays::{Array, In, InOut, Local, Shared, Table, space};
pub use composites::{Struct, vec2, vec3, vec4};
pub use control::{Label, Match, block, if_, if_else, match_};
pub use functions::{Function, FunctionBody, function, return_};
pub use grid::{barrier, buffer_barrier, for_each, for_each_2d, for_each_group, lane, workgroup_size};
pub use loops::{Counting, break_, continue_, for_, for_step, loop_, while_};
pub use operators::Operand;
pub use values::{IntoVal, Val, Values, val};
pub use variables::{Var, var};
