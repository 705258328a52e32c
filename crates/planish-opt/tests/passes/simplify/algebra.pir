// Identities go and constants merge.
passes: simplify, dce

EntryPoint GLCompute @main "main"

fn @main(%x: u32, %y: u32) -> u32 {
    %a: u32 = IMul %x 1u32
    %b: u32 = IAdd %a 3u32
    %e: u32 = IAdd %b 4u32
    %h: u32 = IAdd %e %y
    %r: u32 = ISub %h %y
    ReturnValue %r
}
---
fn @main(%0: u32, %1: u32) -> u32 {
    %2: u32 = IAdd %0 7u32
    ReturnValue %2
}
