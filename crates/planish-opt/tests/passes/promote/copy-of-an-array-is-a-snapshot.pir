// A later store to the source does not reach the copy.
passes: promote, simplify, dce

EntryPoint GLCompute @main "main"

fn @main(%x: u32, %y: u32) -> u32 {
    %array: ptr<Function, array<u32, 4>> = Variable Function
    %copy: ptr<Function, array<u32, 4>> = Variable Function
    %p: ptr<Function, u32> = AccessChain %array 1u32
    Store %p %x
    CopyMemory %copy %array
    Store %p %y
    %q: ptr<Function, u32> = AccessChain %copy 1u32
    %r: u32 = Load %q
    ReturnValue %r
}
---
fn @main(%0: u32, %1: u32) -> u32 {
    ReturnValue %0
}
