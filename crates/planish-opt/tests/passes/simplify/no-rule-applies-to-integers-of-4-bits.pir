// Ranges know nothing of such a type, and must not take it to have no bits.
passes: simplify, dce

EntryPoint GLCompute @main "main"

@nibble = TypeInt 4 0

fn @main(%x: @nibble, %y: @nibble) -> @nibble {
    %most: @nibble = UMax %x %y
    %both: @nibble = BitwiseOr %most %y
    %size: @nibble = SAbs %both
    %less: bool = ULessThan %size %x
    %r: @nibble = Select %less %size %y
    ReturnValue %r
}
---
unchanged
