// A payload is ordinary memory between the instructions that hand it to another shader.
passes: memory

EntryPoint RayGenerationKHR @main "main"
@payload: ptr<CallableDataKHR, u32> = Variable CallableDataKHR
@out: ptr<Private, u32> = Variable Private

fn @main(%x: u32) {
    Store @payload %x
    %same: u32 = Load @payload
    ExecuteCallableKHR %same @payload
    %changed: u32 = Load @payload
    Store @payload 0u32
    Store @out %changed
    Return
}
---
fn @main(%0: u32) {
    Store @payload %0
    ExecuteCallableKHR %0 @payload
    %1: u32 = Load @payload
    Store @payload 0u32
    Store @out %1
    Return
}
