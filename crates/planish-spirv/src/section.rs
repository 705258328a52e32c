//! The sections of a module, in the order that SPIR-V requires.

use planish_ir::Op;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Section {
    Capabilities,
    Extensions,
    Imports,
    Modes,
    Strings,
    Sources,
    Names,
    Processes,
    Annotations,
    Declarations,
    /// Functions without a body.
    Prototypes,
    Functions,
    /// Data graphs, and non-semantic instructions that refer to functions.
    Epilogue,
}

impl Section {
    pub const COUNT: usize = Section::Epilogue as usize + 1;

    pub fn of_directive(op: Op) -> Option<Section> {
        Some(match op {
            Op::Capability => Section::Capabilities,
            Op::Extension => Section::Extensions,
            Op::MemoryModel | Op::SamplerImageAddressingModeNV | Op::EntryPoint => Section::Modes,
            Op::ExecutionMode | Op::ExecutionModeId => Section::Modes,
            Op::Source | Op::SourceContinued | Op::SourceExtension => Section::Sources,
            Op::ModuleProcessed => Section::Processes,
            _ => return None,
        })
    }
}
