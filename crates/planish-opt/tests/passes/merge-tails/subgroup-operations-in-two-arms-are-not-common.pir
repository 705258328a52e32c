// Each arm sums over its own invocations.
passes: merge-tails

EntryPoint GLCompute @main "main"

fn @main(%c: bool, %x: u32) -> u32 {
    %r: u32 = If %c {
        %a: u32 = GroupNonUniformIAdd 3u32 Reduce %x
        Exit (%a)
    } else {
        %b: u32 = GroupNonUniformIAdd 3u32 Reduce %x
        Exit (%b)
    }
    ReturnValue %r
}
---
unchanged
