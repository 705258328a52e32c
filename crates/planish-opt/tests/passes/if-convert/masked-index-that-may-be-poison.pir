// A mask bounds every value but poison, and nothing is known of a parameter.
passes: if-convert

EntryPoint GLCompute @main "main"

fn @main(%c: bool, %y: u32, %n: u32) -> u32 {
    %array: ptr<Function, array<u32, 4>> = Variable Function
    %r: u32 = If %c {
        %k: u32 = BitwiseAnd %n 3u32
        %p: ptr<Function, u32> = AccessChain %array %k
        %a: u32 = Load %p
        Exit (%a)
    } else {
        Exit (%y)
    }
    ReturnValue %r
}
---
unchanged
