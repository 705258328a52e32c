// One shift by 32 would be undefined.
passes: simplify

EntryPoint GLCompute @main "main"

fn @main(%x: i32) -> i32 {
    %a: i32 = ShiftRightArithmetic %x 16i32
    %b: i32 = ShiftRightArithmetic %a 16i32
    ReturnValue %b
}
---
unchanged
