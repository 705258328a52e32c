// `x / d * d + x % d` is `x`, in either order and for any signedness of the sum. With two divisors it is not.
passes: simplify, dce

EntryPoint GLCompute @main "main"
@scalar: ptr<Output, i32> = Variable Output
@vector: ptr<Output, vec2<u32>> = Variable Output

fn @main(%x: u32, %d: u32, %v: vec2<u32>, %w: vec2<u32>) -> u32 {
    %quotient: u32 = UDiv %x %d
    %whole: u32 = IMul %quotient %d
    %rest: u32 = UMod %x %d
    %sum: i32 = IAdd %whole %rest
    Store @scalar %sum
    %rests: vec2<u32> = UMod %v %w
    %quotients: vec2<u32> = UDiv %v %w
    %wholes: vec2<u32> = IMul %w %quotients
    %sums: vec2<u32> = IAdd %rests %wholes
    Store @vector %sums
    %other: u32 = UMod %x 7u32
    %mixed: u32 = IAdd %whole %other
    ReturnValue %mixed
}
---
fn @main(%0: u32, %1: u32, %2: vec2<u32>, %3: vec2<u32>) -> u32 {
    %4: u32 = UDiv %0 %1
    %5: u32 = IMul %1 %4
    %6: i32 = Bitcast %0
    Store @scalar %6
    Store @vector %2
    %7: u32 = UMod %0 7u32
    %8: u32 = IAdd %5 %7
    ReturnValue %8
}
