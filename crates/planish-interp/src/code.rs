//! The form in which a program runs. Every value has been cut into scalars, and each scalar has a row,
//! which holds it for every lane. A lane is one invocation. Functions do not recurse, so rows are static.

pub mod matrices;

use std::ops::Range;

use planish_spec::Op;
use planish_spec::arith::{Scalar, encode_float};

use crate::small_floats::SmallFloat;
use crate::{Action, ImageType, NonUniform};
use matrices::MatrixOperation;

/// The most invocations in a workgroup, or in one call of [`Program::shade`](crate::Program::shade).
pub const MAX_INVOCATIONS: usize = 1024;

pub type Row = u32;

/// The row whose lanes are all undefined.
pub const UNDEFINED: Row = 0;

/// A pointer is a region in its high bits and an offset in the rest. A pointer to a variable that is
/// private to an invocation is the number of a row.
pub mod address {
    const OFFSET_BITS: u32 = 40;
    /// Set by an index that is out of bounds, which is no fault until the pointer is used.
    pub const OUT_OF_BOUNDS: u64 = 1 << 63;
    /// No index may move a pointer further than this, so none reaches another region.
    pub const REACH: u64 = 1 << (OFFSET_BITS - 4);

    pub const PUSH_CONSTANTS: u64 = 1;
    pub const WORKGROUP: u64 = 2;
    pub const FIRST_DESCRIPTOR: u64 = 3;
    pub const FIRST_PHYSICAL: u64 = 1 << 21;
    /// For an access that is to be skipped: a load gives an undefined value, and neither it nor a store is a fault.
    pub const NOWHERE: u64 = of_region(FIRST_PHYSICAL - 1);

    pub const fn of_region(region: u64) -> u64 {
        region << OFFSET_BITS
    }

    /// The region and the offset.
    #[inline]
    pub const fn split(address: u64) -> (u64, u64) {
        (address >> OFFSET_BITS, address & (of_region(1) - 1))
    }
}

/// A row and the type of what it holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Term {
    pub row: Row,
    pub ty: Scalar,
}

/// A scalar that is moved to or from `offset` past a pointer.
#[derive(Clone, Copy, Debug)]
pub struct Part {
    pub term: Term,
    pub offset: u64,
}

/// How far a device's result may be from the interpreter's.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Tolerance {
    /// In units of the last place.
    pub error: u16,
    /// Whether it may disregard NaNs and the sign of zero.
    pub is_finite_math: bool,
    pub keeps_denormals: bool,
    /// Whether it is decorated `NoContraction`.
    pub is_precise: bool,
}

/// What float controls demand of a result.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Controls {
    pub rounding: Rounding,
    pub flushes_denormals: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Rounding {
    #[default]
    Nearest,
    TowardZero,
    Up,
    Down,
}

/// What a module tells a driver about an access.
#[derive(Clone, Copy, Debug)]
pub struct Marks {
    pub non_uniform: NonUniform,
    pub writes: bool,
    /// Its [`planish_spec::MemoryAccess`] operands, if it is a plain load or store.
    pub operands: Option<u32>,
}

/// Which kinds of memory a barrier or an atomic operation orders: workgroup memory, and all other.
pub type Fences = [bool; 2];

#[derive(Clone, Debug)]
pub enum Instruction {
    Copy {
        to: Row,
        from: Row,
    },
    Undefine {
        rows: Range<Row>,
    },
    Scalar {
        op: Op,
        to: Term,
        operands: Box<[Term]>,
        tolerance: Tolerance,
        controls: Controls,
    },
    Select {
        to: Row,
        condition: Row,
        yes: Row,
        no: Row,
    },
    Convert {
        to: Row,
        from: Row,
        conversion: Conversion,
    },
    /// `base + index * stride`, which is out of bounds unless the signed index is at least 0 and below `length`.
    Index {
        to: Row,
        base: Row,
        index: Term,
        stride: u64,
        length: u64,
    },
    /// Access to an invocation's own variables, where offsets count rows.
    Gather {
        pointer: Row,
        parts: Box<[Part]>,
    },
    Scatter {
        pointer: Row,
        parts: Box<[Part]>,
    },
    Load {
        pointer: Row,
        parts: Box<[Part]>,
    },
    Store {
        pointer: Row,
        parts: Box<[Part]>,
    },
    /// Precedes an access through a pointer, an image or a sampler, and only adds to the trace.
    Access {
        pointer: Row,
        marks: Marks,
    },
    /// The bytes from a pointer to the end of its buffer.
    Remaining {
        to: Row,
        pointer: Row,
    },
    Atomic(Box<Atomic>),
    Fence(Fences),
    Barrier {
        is_subgroup: bool,
    },
    /// Reads `from` in the lane of the subgroup that `lane` names.
    Shuffle {
        to: Row,
        from: Row,
        lane: Row,
    },
    Combine(Box<Combine>),
    Matrix(Box<MatrixOperation>),
    Ask(Box<Question>),
    /// The width, height, depth, layers and levels of an image, to five rows from `to`.
    Measure {
        to: Row,
        image: Row,
    },
    /// The pointer to a texel. `position` is x, y, z, layer and level.
    Texel {
        to: Row,
        image: Row,
        position: [Row; 5],
    },
    Sample(Box<Sample>),
    Emit(Emit),
    Demote,
    IsHelper {
        to: Row,
    },
    /// The change across the quad, along x (0) or y (1), of a component of an input. All lanes have those.
    Slope {
        to: Term,
        pointer: Row,
        component: Row,
        axis: u32,
    },
    /// Whether this run takes the second of two ways between which a device may choose.
    Choice {
        to: Row,
    },
    /// Enters or leaves the critical section of a fragment.
    Interlock {
        enters: bool,
    },
    /// Precedes a use of an acceleration structure, and only adds to the trace.
    UseScene {
        handle: Row,
        mark: NonUniform,
    },
    /// Appends to each active invocation's log of effects.
    Record {
        action: Action,
        values: Box<[Term]>,
    },
    /// The arguments and the result are copied by other instructions.
    Call {
        function: u32,
    },
}

/// What hands vertices, primitives or workgroups to the next stage.
#[derive(Clone, Copy, Debug)]
pub enum Emit {
    Vertex {
        stream: u32,
    },
    EndPrimitive {
        stream: u32,
    },
    /// How many vertices and primitives a mesh has.
    MeshCounts([Row; 2]),
    Tasks {
        counts: [Row; 3],
        has_payload: bool,
    },
}

#[derive(Clone, Debug)]
pub struct Atomic {
    pub operation: AtomicOperation,
    pub to: Term,
    pub pointer: Row,
    pub value: Row,
}

#[derive(Clone, Copy, Debug)]
pub enum AtomicOperation {
    Load,
    Exchange,
    CompareExchange { comparator: Row },
    Apply(Op),
}

#[derive(Clone, Copy, Debug)]
pub enum Conversion {
    /// To a 32-bit float.
    Widen(SmallFloat),
    /// From a 64-bit float.
    Narrow { format: SmallFloat, saturates: bool },
}

impl Conversion {
    pub fn apply(self, bits: u64) -> u64 {
        match self {
            Conversion::Widen(format) => encode_float(format.decode(bits), 32),
            Conversion::Narrow { format, saturates } => format.encode(f64::from_bits(bits), saturates),
        }
    }
}

/// Something that the stand-in for the rest of the device answers.
#[derive(Clone, Debug)]
pub struct Question {
    pub topic: Op,
    pub arguments: Box<[Term]>,
    pub answers: Box<[Term]>,
}

impl Question {
    /// An integer answer is below this.
    pub const INTEGER_ANSWERS: u32 = 8;
}

/// A reduction or a scan over the active lanes of each cluster of a subgroup.
#[derive(Clone, Debug)]
pub struct Combine {
    pub op: Op,
    pub to: Term,
    pub from: Row,
    pub identity: u64,
    /// A [`planish_spec::GroupOperation`], other than a clustered one.
    pub operation: u32,
    pub cluster: u32,
}

#[derive(Clone, Debug)]
pub struct Sample {
    /// The first of four rows.
    pub to: Row,
    pub ty: ImageType,
    pub image: Row,
    pub sampler: Row,
    pub position: [Row; 3],
    pub offset: [Row; 3],
    pub layer: Row,
    pub level: Row,
    pub reference: Option<Row>,
    /// The component to take from each of the four texels, which are then not blended.
    pub gather: Option<Row>,
}

/// The SPIR-V instruction that some code was made from.
#[derive(Clone, Copy, Debug)]
pub struct Origin {
    pub op: Op,
    /// In words.
    pub offset: u32,
    /// The id of the file's name, and the line; or zeros.
    pub file: u32,
    pub line: u32,
}

#[derive(Clone, Debug)]
pub struct Block {
    pub body: Range<usize>,
    pub exit: Exit,
    /// That of the exit.
    pub origin: Origin,
}

#[derive(Clone, Debug)]
pub enum Exit {
    /// Each case is a value and the index of an edge, by rising value.
    Branch {
        selector: Option<Term>,
        cases: Box<[(u64, usize)]>,
        default: usize,
    },
    Return,
    Kill,
    /// Ends the invocation, whose outputs stand.
    Stop,
    Unreachable,
}

#[derive(Clone, Debug, Default)]
pub struct Edge {
    pub target: usize,
    /// Pairs of destination and source. They go to rows that only the target's phis read, so all change at once.
    pub copies: Vec<(Row, Row)>,
}

#[derive(Debug, Default)]
pub struct Code {
    pub instructions: Vec<Instruction>,
    /// For each instruction.
    pub origins: Vec<Origin>,
    /// Each function's are in structured order: a construct's blocks come before its continue target, and that before
    /// its merge. So always running the earliest block at which lanes wait gives maximal reconvergence.
    pub blocks: Vec<Block>,
    /// For each block.
    pub spans: Vec<BlockSpan>,
    pub edges: Vec<Edge>,
    /// The first block of each function. Function 0 is the entry point.
    pub functions: Vec<usize>,
    /// The instructions that give global variables their first values.
    pub prologue: Range<usize>,
    pub constants: Vec<(Row, u64)>,
    pub rows: Row,
}

/// A block of the module.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct BlockSpan {
    /// The offsets at which its instructions start lie in this range.
    pub words: Range<usize>,
    /// Without its label and its debug information.
    pub instructions: u32,
}
