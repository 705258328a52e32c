//! Mutable variables.

use super::values::{IntoVal, Val};
use crate::data::Data;
use crate::record::record;

/// A variable of one invocation. Unlike a [`Val`], it carries what a branch or a loop sets to the code after that.
///
/// A copy is the same variable. Compound assignments such as `+=` work on one that is bound with `let mut`. If two
/// closures of one call use it so, make them `move`.
#[derive(Clone, Copy, Debug)]
pub struct Var<T> {
    pointer: Val<*mut T>,
}

/// Declares a variable.
#[track_caller]
pub fn var<T: Data>(initial: impl IntoVal<T>) -> Var<T> {
    Var { pointer: Val::compute([initial.into_val().handle], |r, [initial]| r.variable(r.type_of(initial), initial)) }
}

impl<T: Data> Var<T> {
    /// The value that it has now.
    #[track_caller]
    pub fn get(self) -> Val<T> {
        Val::compute([self.pointer.handle], |r, [pointer]| r.load(pointer))
    }

    #[track_caller]
    pub fn set(self, value: impl IntoVal<T>) {
        let operands = [self.pointer.handle, value.into_val().handle];
        record(|r| r.values(operands).map(|[pointer, value]| r.store(pointer, value)));
    }
}

impl<T: Data> IntoVal<T> for Var<T> {
    fn into_val(self) -> Val<T> {
        self.get()
    }
}
