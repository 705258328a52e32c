// Only a task shader writes the payload.
passes: forward-copies, dce

EntryPoint MeshEXT @main "main"
@payload: ptr<TaskPayloadWorkgroupEXT, array<u32, 4>> = Variable TaskPayloadWorkgroupEXT

fn @main(%i: u32) -> u32 {
    %copy: ptr<Function, array<u32, 4>> = Variable Function
    %all: array<u32, 4> = Load @payload
    Store %copy %all
    SetMeshOutputsEXT 3u32 1u32
    %p: ptr<Function, u32> = AccessChain %copy %i
    %x: u32 = Load %p
    ReturnValue %x
}
---
fn @main(%0: u32) -> u32 {
    SetMeshOutputsEXT 3u32 1u32
    %1: ptr<TaskPayloadWorkgroupEXT, u32> = AccessChain @payload %0
    %2: u32 = Load %1
    ReturnValue %2
}
