// The size of the workgroup bounds each axis of the id, and their product the index.
passes: simplify

EntryPoint GLCompute @main "main" @id @index
ExecutionMode @main LocalSize 16 4 1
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
    Store @out %1
    %2: ptr<Input, u32> = AccessChain @id 1u32
    %3: u32 = Load %2
    Store @out %3
    %4: u32 = Load @index
    Store @out %4
    Return
}
