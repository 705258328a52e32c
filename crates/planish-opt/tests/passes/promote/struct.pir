// A struct is split into its members.
passes: promote

EntryPoint GLCompute @main "main"

fn @main(%c: bool, %x: u32, %y: u32) -> struct<u32, u32> {
    %pair: ptr<Function, struct<u32, u32>> = Variable Function
    %p: ptr<Function, u32> = AccessChain %pair 0u32
    %q: ptr<Function, u32> = AccessChain %pair 1u32
    Store %p %x
    Store %q %y
    If %c {
        Store %q 0u32
        Exit
    } else {
        Exit
    }
    %r: struct<u32, u32> = Load %pair
    ReturnValue %r
}
---
fn @main(%0: bool, %1: u32, %2: u32) -> struct<u32, u32> {
    %3: u32 = If %0 {
        Exit (0u32)
    } else {
        Exit (%2)
    }
    %4: struct<u32, u32> = CompositeConstruct %1 %3
    ReturnValue %4
}
