// The branch may be what keeps the index in bounds.
passes: if-convert

EntryPoint GLCompute @main "main"

fn @main(%c: bool, %y: u32, %n: u32) -> u32 {
    %array: ptr<Function, array<u32, 4>> = Variable Function
    %r: u32 = If %c {
        %p: ptr<Function, u32> = AccessChain %array %n
        %a: u32 = Load %p
        Exit (%a)
    } else {
        Exit (%y)
    }
    ReturnValue %r
}
---
unchanged
