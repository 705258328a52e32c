//! The ways to run a program.

use super::{Grid, run};
use crate::{Checks, Fault, MAX_INVOCATIONS, Port, Program, Report, Resources, Stage};

impl Program {
    /// Runs a compute shader on a grid of workgroups.
    ///
    /// # Errors
    /// The first fault that is not tolerated. The resources keep what was written before it.
    pub fn dispatch(&self, groups: [u32; 3], resources: &mut Resources, checks: &Checks) -> Result<Report, Fault> {
        if self.interface.entry_point.stage != Stage::Compute {
            return Err(Fault::usage("only a compute shader is dispatched"));
        }
        run(self, Grid { groups, size: self.interface.workgroup_size }, &|_, _| 0, resources, checks)
    }

    /// Runs `count` invocations of a vertex or fragment shader. `input` gives the bits of a port for an
    /// invocation. Each four fragments are a quad: top left, top right, bottom left, bottom right.
    ///
    /// # Errors
    /// As for [`Program::dispatch`].
    pub fn shade(
        &self,
        count: usize,
        input: &dyn Fn(&Port, usize) -> u64,
        resources: &mut Resources,
        checks: &Checks,
    ) -> Result<Report, Fault> {
        if self.interface.entry_point.stage == Stage::Compute || !(1..=MAX_INVOCATIONS).contains(&count) {
            return Err(Fault::usage(format!("shading takes 1 to {MAX_INVOCATIONS} vertices or fragments")));
        }
        run(self, Grid { groups: [1; 3], size: [count as u32, 1, 1] }, input, resources, checks)
    }
}
