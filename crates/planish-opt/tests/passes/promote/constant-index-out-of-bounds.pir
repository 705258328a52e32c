// An index past the end names no member, though the access may never run.
passes: promote

EntryPoint GLCompute @main "main"

fn @main(%c: bool, %x: u32) -> u32 {
    %array: ptr<Function, array<u32, 4>> = Variable Function
    If %c {
        %p: ptr<Function, u32> = AccessChain %array 9u32
        Store %p %x
        Exit
    } else {
        Exit
    }
    %q: ptr<Function, u32> = AccessChain %array 1u32
    %r: u32 = Load %q
    ReturnValue %r
}
---
unchanged
