// Only the invocations in the branch take part.
passes: if-convert

EntryPoint GLCompute @main "main"

fn @main(%c: bool, %x: u32, %y: u32) -> u32 {
    %r: u32 = If %c {
        %a: u32 = GroupNonUniformIAdd 3u32 Reduce %x
        Exit (%a)
    } else {
        Exit (%y)
    }
    ReturnValue %r
}
---
unchanged
