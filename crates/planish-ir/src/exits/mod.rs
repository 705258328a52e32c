//! Shortens exits that leave several constructs at once.

mod flags;
mod nest;

pub use flags::{FlagTest, leave_with_flag};
pub use nest::{Budget, nest_blocks};

use crate::{Op, Value, View};

/// What `value` is at an exit that passes `arguments` for its construct's `results`.
pub fn at_exit(value: Value, results: &[Value], arguments: &[Value]) -> Value {
    results.iter().position(|&result| result == value).map_or(value, |index| arguments[index])
}

/// Whether some construct yields a pointer, an image or another value that cannot be undefined or
/// chosen by a phi. The exits of such a function must stay as they are.
pub fn has_rigid_results(view: View) -> bool {
    let mut results = view.body.find_all(Op::Param).skip(view.body.function_params().len());
    results.any(|result| !view.globals.is_first_class(view.body[result].ty))
}
