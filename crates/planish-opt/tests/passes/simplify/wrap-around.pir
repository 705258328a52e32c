// `x + 1 > x` is false for the largest x, and `x * 2 / 2` loses the top bit.
passes: simplify

EntryPoint GLCompute @main "main"

fn @main(%x: u32, %y: u32) -> u32 {
    %a: u32 = IAdd %x 1u32
    %above: bool = UGreaterThan %a %x
    %b: u32 = IMul %x 2u32
    %e: u32 = UDiv %b 2u32
    %r: u32 = Select %above %e %y
    ReturnValue %r
}
---
unchanged
