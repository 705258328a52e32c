//! A loaded entry point.

use std::ops::Range;
use std::sync::Mutex;

use rustc_hash::FxHashMap;

use crate::code::{BlockSpan, Code, Exit, Instruction, Part, Row};
use crate::lanes::Registers;
use crate::{Binding, Interface};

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
    /// The bytes of each variable in workgroup memory, but for blocks, which overlay each other.
    pub workgroup_variables: Vec<Range<u64>>,
    /// The workgroup memory that starts as zero.
    pub zeroed: Vec<Range<usize>>,
    /// The size in bytes of the narrowest access, if that is under 4. Races are found at this grain.
    pub narrowest_access: Option<usize>,
    pub has_atomics: bool,
    pub has_descriptor_arrays: bool,
    /// The bindings of arrays of acceleration structures.
    pub arrays_of_scenes: Vec<Binding>,
    pub has_precise_arithmetic: bool,
    pub has_physical_pointers: bool,
    pub has_split_addresses: bool,
    /// Whether a workgroup is cut into quads of 2 by 2 invocations.
    pub has_quads: bool,
    pub assembly: Assembly,
}

/// How the outputs of a tessellation control, geometry, task or mesh shader are put together.
#[derive(Debug, Default)]
pub(crate) struct Assembly {
    pub max_vertices: u32,
    pub max_primitives: u32,
    pub emits_points: bool,
    /// NV task and mesh shaders give their counts in outputs, and not by instructions.
    pub is_nv: bool,
    /// The scalars of the shared outputs that have initialisers, by their offsets in workgroup memory.
    pub initial: Vec<Part>,
    /// The workgroup memory of the other shared outputs.
    pub uninitialised: Vec<Range<usize>>,
}

impl Program {
    pub fn interface(&self) -> &Interface {
        &self.interface
    }

    /// Whether it may reach a buffer by its [address](crate::Handle::address).
    pub fn has_physical_pointers(&self) -> bool {
        self.needs.has_physical_pointers
    }

    /// Whether any of its code is decorated `NoContraction`.
    pub fn has_precise_arithmetic(&self) -> bool {
        self.needs.has_precise_arithmetic
    }

    /// Whether it makes a pointer of two 32-bit words.
    pub fn has_split_addresses(&self) -> bool {
        self.needs.has_split_addresses
    }

    /// Whether it has no means to leave a trace: no output, writable memory, effect or discard.
    pub fn is_inert(&self) -> bool {
        let acts = |instruction| {
            matches!(instruction, &Instruction::Record { .. } | &Instruction::Emit(_) | &Instruction::Demote)
        };
        self.interface.outputs.is_empty()
            && !self.needs.has_physical_pointers
            && !self.interface.descriptors.iter().any(|descriptor| descriptor.is_writable)
            && !self.code.instructions.iter().any(acts)
            && !self.code.blocks.iter().any(|block| matches!(block.exit, Exit::Kill))
    }

    /// The size of all the module's workgroup variables.
    pub fn workgroup_bytes(&self) -> usize {
        self.needs.workgroup_bytes
    }

    /// The blocks that control can reach, which do not depend on the [`Setup`]'s constants.
    pub fn blocks(&self) -> &[BlockSpan] {
        &self.code.spans
    }
}
