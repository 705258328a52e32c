//! A segmented scan is a plain scan of each element with its flag.

use planish_gpu::prelude::*;

use crate::error::check_shape;
use crate::{Operator, Result, Sequence};

/// Combines stretches of a sequence: whether a segment starts in one, and its fold from the last such start.
#[derive(Clone, Copy)]
pub struct Restarting<O>(pub O);

impl<T: Data, O: Operator<T>> Operator<(bool, T)> for Restarting<O> {
    fn identity(self) -> Val<(bool, T)> {
        val((val::<bool>(false), self.0.identity()))
    }

    fn combine(self, earlier: Val<(bool, T)>, later: Val<(bool, T)>) -> Val<(bool, T)> {
        let ((started, earlier), (restarts, later)) = (earlier.fields(), later.fields());
        val((started | restarts, restarts.select::<T>(later, self.0.combine(earlier, later))))
    }
}

pub fn output<S: Sequence>(operation: &'static str, input: S, heads: impl Sequence) -> Result<Buffer<S::Item>> {
    let len = input.length()?;
    check_shape(operation, "the number of flags", len, heads.length()?)?;
    Ok(input.device().scratch(len)?)
}
