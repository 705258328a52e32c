//! The scan of a CPU. The totals of short strips are scanned, and then each strip is walked from its prefix.

use planish_gpu::prelude::*;

use super::{Arguments, Prefix, Scan};
use crate::sequence::{Input, Reader};
use crate::strips::Strips;
use crate::{Operator, Result, Sequence, Tuning};

pub fn scan<S: Sequence, A: Arguments>(
    input: S,
    op: impl Operator<S::Item>,
    arguments: A,
    body: impl Fn(A::Param, Prefix<S::Element>) + Copy + 'static,
    tuning: &Tuning,
) -> Result<()> {
    let device = input.device();
    let reader = input.reader();
    let strips = Strips::new(tuning);
    let has_several = input.length()? > strips.width;
    let prefixes = if has_several { strips.totals(input, op)?.exclusive_scan(op)? } else { device.scratch(0)? };
    let build = move |&strips: &Strips| {
        kernel("scan_strips", |input: Input<S>, prefixes: In<S::Item>, param: A::Param| {
            let input = reader.open(input);
            let step = |exclusive, index| {
                let at = Prefix::after(exclusive, op, input, index);
                body(param, at);
                at.inclusive
            };
            strips.walk(input.len(), |strip| prefixes.get_or(strip, op.identity()), step, |_, _| ());
        })
    };
    Ok(device.cached(strips, build)?.run(device, (input.argument(), &prefixes, arguments.argument()))?)
}
