// Division by zero, and the overflow of a signed division, are left to the device.
passes: simplify

EntryPoint GLCompute @main "main"

fn @main() -> u32 {
    %a: u32 = UDiv 1u32 0u32
    %b: u32 = SDiv 0x80000000_u32 0xffffffff_u32
    %r: u32 = IAdd %a %b
    ReturnValue %r
}
---
unchanged
