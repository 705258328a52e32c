// A variable that a function writes comes back with its result.
passes: infer-effects, promote

EntryPoint GLCompute @main "main"

fn @main(%x: u32) -> u32 {
    %local: ptr<Function, u32> = Variable Function
    Store %local %x
    %old: u32 = FunctionCall @bump %local
    %new: u32 = Load %local
    %r: u32 = IMul %old %new
    ReturnValue %r
}

fn @bump(%p: ptr<Function, u32>) -> u32 {
    %a: u32 = Load %p
    %b: u32 = IAdd %a 1u32
    Store %p %b
    ReturnValue %a
}
---
fn @main(%0: u32) -> u32 {
    %1: struct<u32, u32> = FunctionCall @bump %0
    %2: u32 = CompositeExtract %1 1
    %3: u32 = CompositeExtract %1 0
    %4: u32 = IMul %3 %2
    ReturnValue %4
}

fn @bump(%0: u32) -> struct<u32, u32> Const {
    %1: u32 = IAdd %0 1u32
    %2: struct<u32, u32> = CompositeConstruct %0 %1
    ReturnValue %2
}
