// No other invocation can reach private memory.
passes: memory

EntryPoint GLCompute @main "main"
@state: ptr<Private, u32> = Variable Private

fn @main(%x: u32) -> u32 {
    Store @state %x
    ControlBarrier 2u32 2u32 264u32
    %r: u32 = Load @state
    ReturnValue %r
}
---
fn @main(%0: u32) -> u32 {
    Store @state %0
    ControlBarrier 2u32 2u32 264u32
    ReturnValue %0
}
