// Calls that read are one until something writes what they read.
passes: infer-effects, memory

EntryPoint GLCompute @main "main"
@out: ptr<Workgroup, u32> = Variable Workgroup
@state: ptr<Private, u32> = Variable Private

fn @main(%x: u32) -> u32 {
    %a: u32 = FunctionCall @get
    Store @out %a
    %b: u32 = FunctionCall @get
    Store @state %x
    %e: u32 = FunctionCall @get
    %r: u32 = IMul %b %e
    ReturnValue %r
}

fn @get() -> u32 {
    %a: u32 = Load @state
    ReturnValue %a
}
---
fn @main(%0: u32) -> u32 {
    %1: u32 = FunctionCall @get
    Store @out %1
    Store @state %0
    %2: u32 = FunctionCall @get
    %3: u32 = IMul %1 %2
    ReturnValue %3
}

fn @get() -> u32 Pure {
    %0: u32 = Load @state
    ReturnValue %0
}
