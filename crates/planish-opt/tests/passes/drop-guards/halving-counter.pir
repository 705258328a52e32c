// A reduction ends within 32 trips.
passes: drop-guards, simplify, dce

EntryPoint GLCompute @main "main"
@out: ptr<Workgroup, u32> = Variable Workgroup

fn @main(%n: u32) {
    Loop ^loop (%fuel: vec2<u32> = vec2<u32>(0xffffffff_u32, 0xffffffff_u32), %i: u32 = %n) {
        %halves: vec2<bool> = IEqual %fuel vec2<u32>(0u32, 0u32)
        %empty: bool = All %halves
        If %empty { Exit ^loop } else { Exit }
        %low: u32 = CompositeExtract %fuel 1
        %wraps: bool = IEqual %low 0u32
        %carry: u32 = Select %wraps 1u32 0u32
        %amounts: vec2<u32> = CompositeConstruct %carry 1u32
        %left: vec2<u32> = ISub %fuel %amounts
        %more: bool = UGreaterThan %i 0u32
        If %more { Exit } else { Exit ^loop }
        Store @out %i
        %next: u32 = ShiftRightLogical %i 1u32
        Next (%left, %next)
    }
    Return
}
---
fn @main(%0: u32) {
    Loop ^1 (%1: u32 = %0) {
        %2: bool = UGreaterThan %1 0u32
        If %2 {
            Exit
        } else {
            Exit ^1
        }
        Store @out %1
        %3: u32 = ShiftRightLogical %1 1u32
        Next (%3)
    }
    Return
}
