//! Opcodes.

/// An opcode. Core instructions keep their SPIR-V number. The instructions of each [`ExtSet`] and
/// the control flow of a structured IR have numbers far above those, so one `match` covers them all.
///
/// Neighbouring numbers need not be related, so opcodes have no order, and a range of them cannot be tested:
///
/// ```compile_fail,E0277
/// use planish_spec::Op;
/// let is_division = (Op::UDiv..=Op::SMod).contains(&Op::FDiv);
/// ```
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Op(pub u16);

/// An extended instruction set whose instructions have an [`Op`] of their own.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ExtSet {
    Glsl,
    ShaderDebugInfo,
    OpenClDebugInfo,
}

/// Structured control flow, which SPIR-V spells with labels and branches. `planish-ir` defines it.
#[allow(non_upper_case_globals)]
impl Op {
    pub const Block: Op = Op::structured(0);
    pub const If: Op = Op::structured(1);
    pub const Loop: Op = Op::structured(2);
    pub const Else: Op = Op::structured(3);
    pub const Case: Op = Op::structured(4);
    pub const End: Op = Op::structured(5);
    pub const Param: Op = Op::structured(6);
    pub const Exit: Op = Op::structured(7);
    pub const Next: Op = Op::structured(8);
    pub const Fallthrough: Op = Op::structured(9);
    /// An operation of a language other than SPIR-V.
    pub const Foreign: Op = Op::structured(10);
    /// A value of the wrong type, in a module that is not yet legal.
    pub const Cast: Op = Op::structured(11);

    /// One more than the highest number that names an instruction.
    pub const LIMIT: usize = Op::Cast.0 as usize + 1;

    const fn structured(number: u16) -> Op {
        Op(ExtSet::LIMIT as u16 + number)
    }
}

impl Op {
    /// Whether this number belongs to the core instruction set, known or not.
    #[inline]
    pub const fn is_core(self) -> bool {
        self.0 < ExtSet::Glsl.base()
    }

    /// Whether this number is among the core numbers that Khronos gives out to extensions.
    pub const fn is_from_extension(self) -> bool {
        self.0 >= 4096 && self.is_core()
    }

    /// The set and the number within it, for an extended instruction.
    #[inline]
    pub fn extended(self) -> Option<(ExtSet, u32)> {
        let index = self.0.checked_sub(ExtSet::Glsl.base())? / ExtSet::SIZE;
        Some((*ExtSet::ALL.get(usize::from(index))?, u32::from(self.0 % ExtSet::SIZE)))
    }

    /// Whether this stands among the instructions of a data graph, outside any function, but has no result.
    pub fn is_graph_statement(self) -> bool {
        matches!(self, Op::GraphEntryPointARM | Op::GraphSetOutputARM | Op::GraphEndARM)
    }

    /// Whether this belongs to one of the two sets of debug information.
    #[inline]
    pub fn is_debug_info(self) -> bool {
        matches!(self.extended(), Some((ExtSet::ShaderDebugInfo | ExtSet::OpenClDebugInfo, _)))
    }
}

impl ExtSet {
    pub const ALL: [ExtSet; 3] = [ExtSet::Glsl, ExtSet::ShaderDebugInfo, ExtSet::OpenClDebugInfo];
    const SIZE: u16 = 0x100;
    pub(crate) const LIMIT: usize = (ExtSet::OpenClDebugInfo.base() + ExtSet::SIZE) as usize;

    const fn base(self) -> u16 {
        0x4000 + self as u16 * ExtSet::SIZE
    }

    pub(crate) const fn numbered(self, number: u8) -> Op {
        Op(self.base() + number as u16)
    }

    /// The set that `OpExtInstImport` names.
    pub fn from_import(name: &str) -> Option<ExtSet> {
        match name {
            "GLSL.std.450" => Some(ExtSet::Glsl),
            "OpenCL.DebugInfo.100" => Some(ExtSet::OpenClDebugInfo),
            // Later versions only add to version 100.
            _ => name.starts_with("NonSemantic.Shader.DebugInfo.").then_some(ExtSet::ShaderDebugInfo),
        }
    }

    /// Whether a set, which the grammar may lack, is known to have no literal operands.
    pub fn takes_only_ids(name: &str) -> bool {
        ["NonSemantic.", "SPV_AMD_", "TOSA.001000.1", "Arm.MotionEngine.100"].iter().any(|set| name.starts_with(set))
    }

    /// The name that `OpExtInstImport` gives.
    pub fn name(self) -> &'static str {
        match self {
            ExtSet::Glsl => "GLSL.std.450",
            ExtSet::ShaderDebugInfo => "NonSemantic.Shader.DebugInfo.100",
            ExtSet::OpenClDebugInfo => "OpenCL.DebugInfo.100",
        }
    }
}
