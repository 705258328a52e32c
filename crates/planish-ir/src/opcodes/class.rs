//! The families of opcodes, and the part that each plays in control flow.

use super::{row, table};
use crate::Op;

/// The family of an opcode. The first six are the [`Role`]s of the same names.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Class {
    Opener,
    Divider,
    End,
    Param,
    Jump,
    Leave,
    /// It runs a function of the module.
    Call,
    /// SPIR-V's functions, blocks and branches, which never stand in a body of the IR.
    Unstructured,
    /// A type of SPIR-V 1.0.
    Type,
    /// A constant or specialisation constant of SPIR-V 1.0.
    Constant,

    Variable,
    /// It loads, stores or measures what a pointer names.
    Memory,
    /// An access chain whose operands are a base and indices into its type.
    Chain,

    /// It takes a composite apart or puts one together.
    Composite,
    Copy,
    Select,
    Conversion,
    Packing,
    /// Arithmetic on integers.
    Integer,
    /// Arithmetic that gives its second result in a struct or through a pointer.
    TwoResults,
    Shift,
    Bitwise,
    /// It moves, counts or finds bits.
    BitField,
    Logical,
    IntComparison,
    FloatComparison,
    /// A test for NaN, infinity and the like.
    FloatTest,
    /// Arithmetic on each component of floats, other than a `FloatFunction`.
    Float,
    /// A function of one float from GLSL.std.450.
    FloatFunction,
    /// Arithmetic on whole vectors and matrices of floats.
    LinearAlgebra,
    /// A dot product of integers, or of floats of mixed widths.
    PackedDot,
    Derivative,
    Interpolation,

    /// It joins an image to a sampler, or takes it from one.
    ImageHandle,
    /// A sample or a gather.
    ImageSample,
    /// It reads or writes one texel.
    ImageAccess,
    ImageQuery,
    /// A sample or a read that also says whether its texels were resident.
    SparseImage,

    Atomic,
    Barrier,
    Subgroup,
    Other,
}

impl Class {
    #[inline(always)]
    pub fn of(op: Op) -> Class {
        row(op).class
    }

    /// Whether its opcodes compute a result from numbers or composites.
    #[inline]
    pub fn is_computation(self) -> bool {
        use Class::*;
        matches!(self, Composite | Copy | Select | Conversion | Packing | TwoResults | Derivative | Interpolation)
            || matches!(self, Integer | Shift | Bitwise | BitField | Logical | IntComparison | PackedDot)
            || matches!(self, Float | FloatFunction | FloatComparison | FloatTest | LinearAlgebra)
    }

    /// Whether its opcodes sample, read, write or query the image that is their first operand.
    #[inline]
    pub fn accesses_image(self) -> bool {
        matches!(self, Class::ImageSample | Class::ImageAccess | Class::ImageQuery | Class::SparseImage)
    }

    const fn role(self) -> Role {
        match self {
            Class::Opener => Role::Opener,
            Class::Divider => Role::Divider,
            Class::End => Role::End,
            Class::Param => Role::Param,
            Class::Jump => Role::Jump,
            Class::Leave => Role::Leave,
            _ => Role::Plain,
        }
    }
}

/// The part that an opcode plays in control flow.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// `Block`, `If`, `Loop` or `Switch`.
    Opener,
    /// `Else` or `Case`.
    Divider,
    End,
    Param,
    /// `Exit`, `Next` or `Fallthrough`: a terminator whose first value is its construct.
    Jump,
    /// A terminator that leaves the function, ends the invocation or is never reached.
    Leave,
    Plain,
}

impl Role {
    #[inline(always)]
    pub fn of(op: Op) -> Role {
        // Nearly every walk asks this of every instruction. An entry for each 16-bit number spares a bounds check.
        static BY_OPCODE: [Role; 1 << 16] = {
            let mut roles = [Role::Plain; 1 << 16];
            let mut index = 0;
            while index < table::ROWS.len() {
                let (op, row) = table::ROWS[index];
                roles[op.0 as usize] = row.class.role();
                index += 1;
            }
            roles
        };
        BY_OPCODE[usize::from(op.0)]
    }

    /// Whether `op` is an opener, a divider or an `End`. This takes no branch.
    #[inline(always)]
    pub fn is_marker(op: Op) -> bool {
        matches!(Role::of(op), Role::Opener | Role::Divider | Role::End)
    }

    /// Whether `op` is a marker, a `Param` or a jump. This takes no branch.
    #[inline(always)]
    pub fn is_structural(op: Op) -> bool {
        !matches!(Role::of(op), Role::Leave | Role::Plain)
    }

    #[inline]
    pub fn is_terminator(self) -> bool {
        matches!(self, Role::Jump | Role::Leave)
    }
}
