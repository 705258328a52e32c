// `DontFlatten` is obeyed.
passes: if-convert

EntryPoint GLCompute @main "main"

fn @main(%c: bool, %x: u32, %y: u32) -> u32 {
    %r: u32 = If %c DontFlatten {
        %a: u32 = IAdd %x 1u32
        Exit (%a)
    } else {
        Exit (%y)
    }
    ReturnValue %r
}
---
unchanged
