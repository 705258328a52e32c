// With one more invocation on each axis, every clamp can bite.
passes: simplify

EntryPoint GLCompute @main "main" @id @index
ExecutionMode @main LocalSize 17 5 1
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
