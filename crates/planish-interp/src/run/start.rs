//! The ways to run a program.

use super::{Grid, run};
use crate::{Checks, Fault, MAX_INVOCATIONS, Port, Program, Report, Resources};

impl Program {
    /// Runs a compute, task or mesh shader on a grid of workgroups. The last two get zeros for inputs.
    ///
    /// # Errors
    /// The first fault that is not tolerated. The resources keep what was written before it.
    pub fn dispatch(&self, groups: [u32; 3], resources: &mut Resources, checks: &Checks) -> Result<Report, Fault> {
        self.dispatch_with(groups, &|_, _| 0, resources, checks)
    }

    /// Dispatches `groups` or shades `count`, whichever the stage does.
    ///
    /// # Errors
    /// The first fault that is not tolerated.
    pub fn launch(
        &self,
        groups: [u32; 3],
        count: usize,
        input: &dyn Fn(&Port, usize) -> u64,
        resources: &mut Resources,
        checks: &Checks,
    ) -> Result<Report, Fault> {
        if self.interface.entry_point.stage.is_dispatched() {
            self.dispatch_with(groups, input, resources, checks)
        } else {
            self.shade(count, input, resources, checks)
        }
    }

    /// As [`Program::dispatch`], where `input` gives the bits of a port, such as one of the payload, for a workgroup.
    ///
    /// # Errors
    /// As for [`Program::dispatch`].
    pub fn dispatch_with(
        &self,
        groups: [u32; 3],
        input: &dyn Fn(&Port, usize) -> u64,
        resources: &mut Resources,
        checks: &Checks,
    ) -> Result<Report, Fault> {
        if !self.interface.entry_point.stage.is_dispatched() {
            return Err(Fault::usage("only compute, task and mesh shaders are dispatched"));
        }
        let grid = Grid { groups, size: self.interface.workgroup_size, has_quads: self.needs.has_quads };
        run(self, grid, input, resources, checks)
    }

    /// Runs any other stage on `count` vertices, fragments, patches (tessellation control) or primitives (geometry).
    /// `input` gives the bits of a port for one of those. Each four fragments are a quad: top left, top right, bottom
    /// left, bottom right.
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
        let stage = self.interface.entry_point.stage;
        if stage.is_dispatched() || !(1..=MAX_INVOCATIONS).contains(&count) {
            return Err(Fault::usage(format!(
                "shading takes 1 to {MAX_INVOCATIONS} vertices, fragments, patches or primitives"
            )));
        }
        let row = [count as u32, 1, 1];
        let (groups, size) = if stage.has_groups() { (row, self.interface.workgroup_size) } else { ([1; 3], row) };
        run(self, Grid { groups, size, has_quads: false }, input, resources, checks)
    }
}
