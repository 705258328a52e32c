// An unread component of a divisor still must not be zero.
passes: dead-inserts

EntryPoint GLCompute @main "main"
@pair: ptr<Workgroup, vec2<u32>> = Variable Workgroup

fn @main() -> u32 {
    %whole: vec2<u32> = Load @pair
    %a: vec2<u32> = CompositeInsert 1u32 %whole 1
    %q: vec2<u32> = UDiv %whole %a
    %e: u32 = CompositeExtract %q 0
    ReturnValue %e
}
---
unchanged
