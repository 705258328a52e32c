// A remainder is within its divisor.
passes: simplify, dce

EntryPoint GLCompute @main "main"

fn @main(%x: u32) -> u32 {
    %a: u32 = UMod %x 10u32
    %b: u32 = UClamp %a 0u32 9u32
    %r: u32 = UMin %b 100u32
    ReturnValue %r
}
---
fn @main(%0: u32) -> u32 {
    %1: u32 = UMod %0 10u32
    ReturnValue %1
}
