// The built-in overrides the execution mode, and only its second axis is fixed.
passes: simplify

EntryPoint GLCompute @main "main" @id @index
ExecutionMode @main LocalSize 1 1 1
@width: u32 = SpecConstant 16u32 [SpecId 0]
@size: vec3<u32> = SpecConstantComposite @width 4u32 1u32 [BuiltIn WorkgroupSize]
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
fn @main() {
    %0: vec3<u32> = Load @id
    %1: u32 = CompositeExtract %0 0
    %2: u32 = UMin %1 15u32
    Store @out %2
    %3: ptr<Input, u32> = AccessChain @id 1u32
    %4: u32 = Load %3
    Store @out %4
    %5: u32 = Load @index
    %6: u32 = UMin %5 63u32
    Store @out %6
    Return
}
