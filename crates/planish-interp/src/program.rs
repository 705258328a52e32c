//! A loaded entry point, and the ways to run it.

use std::ops::Range;
use std::sync::Mutex;

use rustc_hash::FxHashMap;

use crate::code::{Code, Row};
use crate::run::{self, Grid, Registers};
use crate::{Checks, Fault, Interface, LoadError, Port, Report, Resources, Stage};

/// The most invocations in a workgroup, or in one call of [`Program::shade`].
pub const MAX_INVOCATIONS: usize = 1024;

/// What is fixed when a pipeline is created.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Setup {
    /// An index into [`Outline::entry_points`](crate::Outline).
    pub entry_point: usize,
    /// The ids and bits of specialisation constants. An id that the module lacks has no effect.
    pub constants: Vec<(u32, u64)>,
    /// A power of two up to 128. Subgroups are runs of invocations by local index.
    pub subgroup_size: u32,
}

impl Default for Setup {
    fn default() -> Setup {
        Setup { entry_point: 0, constants: Vec::new(), subgroup_size: 32 }
    }
}

/// A block of the module.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct BlockSpan {
    /// The offsets at which its instructions start lie in this range.
    pub words: Range<usize>,
    /// Without its label and its debug information.
    pub instructions: u32,
}

/// One entry point of a module, ready to run.
#[derive(Debug)]
pub struct Program {
    pub(crate) code: Code,
    pub(crate) interface: Interface,
    pub(crate) needs: Needs,
    pub(crate) subgroup_size: u32,
    /// The names of source files, by id.
    pub(crate) files: FxHashMap<u32, String>,
    /// Kept from one run to the next, because fresh pages cost more than a short run does.
    pub(crate) spare_registers: Mutex<Option<Registers>>,
}

/// What the code needs of the machine that runs it.
#[derive(Debug, Default)]
pub(crate) struct Needs {
    /// The inputs that say where an invocation is: a row, a built-in and its element.
    pub built_ins: Vec<(Row, u32, u32)>,
    pub workgroup_bytes: usize,
    /// The workgroup memory that starts as zero.
    pub zeroed: Vec<Range<usize>>,
    /// The size in bytes of the narrowest access, if that is under 4. Races are found at this grain.
    pub narrowest_access: Option<usize>,
    pub has_atomics: bool,
    pub has_physical_pointers: bool,
}

impl Program {
    /// Loads a module, whose words are in the host's byte order.
    ///
    /// # Errors
    /// If it is malformed, or the entry point uses something that the interpreter lacks.
    pub fn new(words: &[u32], setup: &Setup) -> Result<Program, LoadError> {
        crate::load::program(words, setup)
    }

    pub fn interface(&self) -> &Interface {
        &self.interface
    }

    /// Whether it may reach a buffer by its [address](crate::Handle::address).
    pub fn has_physical_pointers(&self) -> bool {
        self.needs.has_physical_pointers
    }

    /// The size of all the module's workgroup variables.
    pub fn workgroup_bytes(&self) -> usize {
        self.needs.workgroup_bytes
    }

    /// The blocks that control can reach, which do not depend on the [`Setup`]'s constants.
    pub fn blocks(&self) -> &[BlockSpan] {
        &self.code.spans
    }

    /// Runs a compute shader on a grid of workgroups.
    ///
    /// # Errors
    /// The first fault that is not tolerated. The resources keep what was written before it.
    pub fn dispatch(&self, groups: [u32; 3], resources: &mut Resources, checks: &Checks) -> Result<Report, Fault> {
        if self.interface.entry_point.stage != Stage::Compute {
            return Err(Fault::usage("only a compute shader is dispatched"));
        }
        run::run(self, Grid { groups, size: self.interface.workgroup_size }, &|_, _| 0, resources, checks)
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
        run::run(self, Grid { groups: [1; 3], size: [count as u32, 1, 1] }, input, resources, checks)
    }
}
