//! The frame of a compute shader in SPIR-V assembly, for tests that need exact instructions.

use anyhow::Result;

use crate::assemble;

/// Lines for each part of a module. `body` can use a number `%x` and a condition `%c`, and can store to `%out`.
#[derive(Default)]
pub struct Skeleton {
    pub annotations: String,
    pub declarations: String,
    pub body: String,
    pub functions: String,
}

impl Skeleton {
    /// The module is not validated, so it can be as wrong as a test needs.
    pub fn assemble(&self) -> Result<Vec<u32>> {
        let Skeleton { annotations, declarations, body, functions } = self;
        assemble(&format!(
            r#"OpCapability Shader
            %glsl = OpExtInstImport "GLSL.std.450"
            OpMemoryModel Logical GLSL450
            OpEntryPoint GLCompute %main "main" %out
            OpExecutionMode %main LocalSize 1 1 1
            {annotations}
            %void = OpTypeVoid
            %action = OpTypeFunction %void
            %bool = OpTypeBool
            %uint = OpTypeInt 32 0
            %zero = OpConstant %uint 0
            %one = OpConstant %uint 1
            %shared = OpTypePointer Workgroup %uint
            %out = OpVariable %shared Workgroup
            {declarations}
            %main = OpFunction %void None %action
            %entry = OpLabel
            %x = OpLoad %uint %out
            %c = OpULessThan %bool %x %one
            {body}
            OpReturn
            OpFunctionEnd
            {functions}"#
        ))
    }
}
