// The call must run, but only one member of its result is computed.
passes: dead-inserts

EntryPoint GLCompute @main "main"
@out: ptr<Workgroup, u32> = Variable Workgroup

fn @pair(%x: u32) -> vec2<u32> {
    Store @out %x
    %square: u32 = IMul %x %x
    %both: vec2<u32> = CompositeConstruct %x %square
    ReturnValue %both
}

fn @main(%x: u32) {
    %v: vec2<u32> = FunctionCall @pair %x
    %first: u32 = CompositeExtract %v 0
    Store @out %first
    Return
}
---
fn @pair(%0: u32) -> vec2<u32> {
    Store @out %0
    %1: vec2<u32> = CompositeConstruct %0 undef<u32>
    ReturnValue %1
}

fn @main(%0: u32) {
    %1: vec2<u32> = FunctionCall @pair %0
    %2: u32 = CompositeExtract %1 0
    Store @out %2
    Return
}
