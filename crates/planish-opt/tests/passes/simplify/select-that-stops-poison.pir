// `LogicalAnd` would be poison where the shift is too long.
passes: simplify

EntryPoint GLCompute @main "main"
fn @main(%c: bool, %k: u32, %m: u32) -> bool {
    %shifted: u32 = ShiftRightLogical %m %k
    %any: bool = INotEqual %shifted 0u32
    %both: bool = Select %c %any false
    ReturnValue %both
}
---
unchanged
