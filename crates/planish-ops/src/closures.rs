//! Tuning for closures that have loops.
//!
//! An older lavapipe ends an invocation's loops after 65,535 rounds in all. On a CPU an invocation takes thousands
//! of elements, which would leave a closure some thirty rounds for each. So there, if a closure has a loop, an invocation
//! takes as few elements as it can.

use planish_gpu::prelude::*;
use planish_gpu::{DeviceKind, Param};

use crate::sequence::{Input, Reader};
use crate::{Operator, Result, Sequence, Tuning};

impl Tuning {
    /// For an operation that reads a sequence.
    pub(crate) fn to_read<S: Sequence>(input: S) -> Result<Tuning> {
        let reader = input.reader();
        Tuning::to_run(input.device(), move |input: Input<S>, i| _ = reader.open(input).at(i))
    }

    /// For an operation that combines the elements of a sequence.
    pub(crate) fn to_fold<S: Sequence>(input: S, op: impl Operator<S::Item>) -> Result<Tuning> {
        let reader = input.reader();
        Tuning::to_run(input.device(), move |input: Input<S>, i| {
            _ = op.combine(op.identity(), reader.open(input).at(i))
        })
    }

    /// For an operation that does, with each index, what `step` records.
    pub(crate) fn to_run<P: Param>(device: &Device, step: impl FnOnce(P, Val<u32>) + 'static) -> Result<Tuning> {
        let mut tuning = Tuning::of(device);
        let build = move |_: &()| kernel("closure", |param: P| for_each(1, |index| step(param, index)));
        if device.info().kind == DeviceKind::Cpu && device.cached((), build)?.has_loop() {
            tuning.items = 2;
        }
        Ok(tuning)
    }
}
