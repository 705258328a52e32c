//! What a module shows to whoever runs it.

use std::fmt;

use planish_spec::arith::Scalar;
use planish_spec::grammar::Enumeration;

use crate::code::Row;
use crate::{Binding, Decorations, ImageType, TypeId, Types};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stage {
    Compute,
    Vertex,
    TessellationControl,
    TessellationEvaluation,
    Geometry,
    Fragment,
    /// These two are the EXT stages or the NV ones.
    Task,
    Mesh,
    /// One of the six execution models of a ray-tracing pipeline.
    RayTracing(u32),
    /// An execution model that the interpreter does not run.
    Other(u32),
}

impl Stage {
    /// Whether it runs as a grid of workgroups.
    pub fn is_dispatched(self) -> bool {
        matches!(self, Stage::Compute | Stage::Task | Stage::Mesh)
    }

    /// Whether its invocations run in groups that have the same inputs: a workgroup, a patch's or a primitive's.
    pub fn has_groups(self) -> bool {
        self.is_dispatched() || matches!(self, Stage::TessellationControl | Stage::Geometry)
    }

    pub(crate) fn shares_outputs(self) -> bool {
        matches!(self, Stage::TessellationControl | Stage::Task | Stage::Mesh)
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct EntryPoint {
    pub name: String,
    pub stage: Stage,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SpecConstant {
    pub id: u32,
    pub name: Option<String>,
    pub ty: Scalar,
    pub signed: bool,
    pub default: u64,
}

/// The choices that a [`Setup`](crate::Setup) has for a module.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Outline {
    pub entry_points: Vec<EntryPoint>,
    pub constants: Vec<SpecConstant>,
}

/// What one entry point reads and writes, once its specialisation constants have values.
#[derive(Clone, Debug)]
pub struct Interface {
    pub entry_point: EntryPoint,
    /// In a tessellation control or geometry shader, the invocations for each patch or primitive.
    pub workgroup_size: [u32; 3],
    /// The variables with a binding that its code uses.
    pub descriptors: Vec<Descriptor>,
    pub push_constants: Option<TypeId>,
    /// What the caller of [`Program::shade`](crate::Program::shade) must give.
    pub inputs: Vec<Port>,
    pub outputs: Vec<Port>,
    /// The execution modes with the values of their operands, sorted. The workgroup's size is not among them.
    pub modes: Vec<Vec<u32>>,
    pub types: Types,
}

#[derive(Clone, Debug)]
pub struct Descriptor {
    pub binding: Binding,
    pub name: String,
    pub kind: DescriptorKind,
    /// How many descriptors it is an array of: 1 if it is no array, and `None` if the application decides.
    pub count: Option<u32>,
    pub is_writable: bool,
    pub is_readable: bool,
    /// Whether it is a uniform buffer, and not a storage buffer.
    pub is_uniform: bool,
    /// Whether it is an image that is combined with a sampler.
    pub has_sampler: bool,
    /// The offset and the decorations of each member of a buffer. Anything else counts as one member.
    pub members: Vec<(u64, Decorations)>,
    /// The region of memory that its first element stands for.
    pub(crate) region: u64,
}

impl Descriptor {
    /// How many descriptors a run-time array of them may have.
    pub(crate) const MAX_RUNTIME_COUNT: u32 = 1 << 12;

    pub(crate) fn regions(&self) -> usize {
        self.count.unwrap_or(Descriptor::MAX_RUNTIME_COUNT) as usize
    }
}

impl fmt::Display for Descriptor {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.name.is_empty() { self.binding.fmt(f) } else { write!(f, "{} ({})", self.name, self.binding) }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DescriptorKind {
    Buffer(TypeId),
    /// With or without a sampler.
    Image(ImageType),
    Sampler,
}

/// One scalar of a stage's inputs or outputs.
#[derive(Clone, Debug)]
pub struct Port {
    pub slot: Slot,
    pub ty: Scalar,
    pub signed: bool,
    /// Whether it is the same across a primitive.
    pub is_flat: bool,
    /// Whether the entry point's code names its variable and, in a block of built-ins, its member.
    pub is_used: bool,
    pub decorations: Decorations,
    pub rate: Rate,
    /// An input that is an array of vertices has a port for each, and this is its index. An output has one for all.
    pub vertex: u32,
    /// The vertex stream of a geometry shader's output.
    pub stream: u32,
    pub(crate) place: Place,
}

/// Whether a variable is an array with an element for each vertex or primitive. A [`Slot`] leaves that index out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Rate {
    Single,
    Vertex,
    Primitive,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Place {
    Row(Row),
    /// In workgroup memory, `length` times over.
    Shared {
        offset: usize,
        stride: usize,
        length: u32,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Slot {
    /// `index` tells the two sources of a blend apart.
    Location {
        location: u32,
        component: u32,
        index: u32,
    },
    BuiltIn {
        built_in: u32,
        element: u32,
    },
    /// A scalar of what a task shader passes to mesh shaders, counted depth first.
    Payload {
        element: u32,
    },
    /// The same for a ray's incoming payload or hit attributes, or incoming callable data, by storage class.
    RayData {
        class: u32,
        element: u32,
    },
}

impl fmt::Display for Slot {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Slot::Location { location, component, index } => {
                write!(f, "location {location}, component {component}")?;
                if index == 0 { Ok(()) } else { write!(f, ", index {index}") }
            }
            Slot::BuiltIn { built_in, element } => write!(f, "{}[{element}]", case_name("BuiltIn", built_in)),
            Slot::Payload { element } => write!(f, "payload[{element}]"),
            Slot::RayData { class, element } => write!(f, "{}[{element}]", case_name("StorageClass", class)),
        }
    }
}

/// What the specification calls a value of an enumeration.
pub fn case_name(enumeration: &str, value: u32) -> &'static str {
    Enumeration::named(enumeration).and_then(|cases| cases.case(value)).map_or("unknown", |case| case.name)
}
