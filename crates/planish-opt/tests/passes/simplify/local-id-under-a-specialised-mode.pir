// A specialisation constant's default is not the size.
passes: simplify

EntryPoint GLCompute @main "main" @id @index
ExecutionModeId @main LocalSizeId @width @width 1u32
@width: u32 = SpecConstant 16u32 [SpecId 0]
@id: ptr<Input, vec3<u32>> = Variable Input [BuiltIn LocalInvocationId]
@index: ptr<Input, u32> = Variable Input [BuiltIn LocalInvocationIndex]
@out: ptr<Workgroup, u32> = Variable Workgroup

fn @main() {
    %id: vec3<u32> = Load @id
    %x: u32 = CompositeExtract %id 0
    %clamped_x: u32 = UMin %x 15u32
    Store @out %clamped_x
    %place: ptr<Input, u32> = AccessChain @id 1u32
    %y: u32 = Load %place
    %clamped_y: u32 = UMin %y 3u32
    Store @out %clamped_y
    %index: u32 = Load @index
    %clamped_index: u32 = UMin %index 63u32
    Store @out %clamped_index
    Return
}
---
unchanged
