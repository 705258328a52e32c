// A masked index is in bounds on every path.
passes: if-convert

EntryPoint GLCompute @main "main"
@id: ptr<Input, u32> = Variable Input [BuiltIn LocalInvocationIndex]

fn @main(%c: bool, %y: u32) -> u32 {
    %n: u32 = Load @id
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
fn @main(%0: bool, %1: u32) -> u32 {
    %2: u32 = Load @id
    %3: ptr<Function, array<u32, 4>> = Variable Function
    %4: u32 = BitwiseAnd %2 3u32
    %5: ptr<Function, u32> = AccessChain %3 %4
    %6: u32 = Load %5
    %7: u32 = Select %0 %6 %1
    ReturnValue %7
}
