//! Says whose outputs are whose, since a stage may give them for a vertex, a primitive, a patch or a workgroup.

use std::fmt;

/// What one set of [`Outputs`](crate::Outputs) belongs to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Label {
    /// The index in the run of the patch, the input primitive or the workgroup. Other stages have only group 0.
    pub group: u64,
    pub item: Item,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Item {
    /// Of a vertex, tessellation evaluation or fragment shader.
    Invocation(u32),
    /// The per-patch outputs of a tessellation control shader, with the tessellation levels.
    Patch,
    ControlPoint(u32),
    /// A geometry shader's vertex. `index` counts those of its invocation, and each point is a primitive.
    Emitted {
        invocation: u32,
        index: u32,
        stream: u32,
        starts_primitive: bool,
    },
    /// A task shader's payload, and how many mesh workgroups it launches.
    Launch([u32; 3]),
    /// The outputs of an NV task or mesh shader that are for neither a vertex nor a primitive.
    Workgroup,
    /// Of a mesh. Only those within its counts are given.
    Vertex(u32),
    Primitive(u32),
}

impl fmt::Display for Label {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let group = self.group;
        match self.item {
            Item::Invocation(index) => write!(f, "invocation {index}"),
            Item::Patch => write!(f, "patch {group}"),
            Item::ControlPoint(index) => write!(f, "vertex {index} of patch {group}"),
            Item::Emitted { invocation, index, stream, starts_primitive } => {
                let role = if starts_primitive { "starts" } else { "continues" };
                write!(f, "vertex {index} from invocation {invocation} of primitive {group}")?;
                write!(f, " ({role} a primitive in stream {stream})")
            }
            Item::Launch([x, y, z]) => write!(f, "workgroup {group} (launches {x}x{y}x{z})"),
            Item::Workgroup => write!(f, "workgroup {group}"),
            Item::Vertex(index) => write!(f, "vertex {index} of workgroup {group}"),
            Item::Primitive(index) => write!(f, "primitive {index} of workgroup {group}"),
        }
    }
}
