//! Judging an optimiser on one module.

use std::panic::{AssertUnwindSafe, catch_unwind};

use anyhow::Result;

use crate::{Baseline, Device, spirv_opt, validate};

#[derive(Debug)]
pub enum Verdict {
    Agrees,
    /// The optimiser panicked or gave an error.
    Fails(String),
    Invalid(String),
    Differs(String),
    /// The results differ from the input's, but are those of spirv-opt's version of the input. Two
    /// optimisers hardly share a fault, so it is the driver that has miscompiled the input.
    DriverFault,
}

impl Verdict {
    /// What the optimiser did wrong, if anything.
    pub fn fault(&self) -> Option<&str> {
        match self {
            Verdict::Agrees | Verdict::DriverFault => None,
            Verdict::Fails(how) | Verdict::Invalid(how) | Verdict::Differs(how) => Some(how),
        }
    }
}

/// A module and its results.
pub struct Trial {
    pub input: Vec<u32>,
    baseline: Baseline,
}

impl Trial {
    /// Fails if the input is invalid, as glslang makes it for a few shaders in a hundred.
    pub fn new(device: &mut Device, input: Vec<u32>) -> Result<Trial> {
        Ok(Trial { baseline: Baseline::of(device, &input)?, input })
    }

    pub fn judge(&mut self, device: &mut Device, optimize: impl FnOnce(&[u32]) -> Result<Vec<u32>>) -> Verdict {
        let output = match catch_unwind(AssertUnwindSafe(|| optimize(&self.input))) {
            Ok(Ok(output)) => output,
            Ok(Err(error)) => return Verdict::Fails(format!("{error:#}")),
            Err(panic) => {
                let message =
                    panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref::<&str>().copied());
                return Verdict::Fails(format!("panic: {}", message.unwrap_or("no message")));
            }
        };
        let Err(error) = self.baseline.check(device, &output) else { return Verdict::Agrees };
        if validate(&output).is_err() {
            Verdict::Invalid(format!("{error:#}"))
        } else if self.second_opinion(device, &output).is_ok() {
            Verdict::DriverFault
        } else {
            Verdict::Differs(format!("{error:#}"))
        }
    }

    fn second_opinion(&self, device: &mut Device, output: &[u32]) -> Result<()> {
        Baseline::of(device, &spirv_opt(&self.input, &["-O"])?)?.check(device, output)
    }
}
