// Tint steps each half by itself, and tests the new low half.
passes: simplify, drop-guards, simplify, dce

EntryPoint GLCompute @main "main"
@out: ptr<Workgroup, u32> = Variable Workgroup

fn @main(%n: u32) {
    Loop ^loop (%fuel: vec2<u32> = vec2<u32>(0xffffffff_u32, 0xffffffff_u32), %i: u32 = 0u32) {
        %halves: vec2<bool> = IEqual %fuel vec2<u32>(0u32, 0u32)
        %empty: bool = All %halves
        If %empty { Exit ^loop } else { Exit }
        %more: bool = ULessThan %i %n
        If %more { Exit } else { Exit ^loop }
        Store @out %i
        %low: u32 = CompositeExtract %fuel 0
        %new_low: u32 = ISub %low 1u32
        %half_done: vec2<u32> = CompositeInsert %new_low %fuel 0
        %wraps: bool = IEqual %new_low 0xffffffff_u32
        %carry: u32 = Select %wraps 1u32 0u32
        %high: u32 = CompositeExtract %half_done 1
        %new_high: u32 = ISub %high %carry
        %left: vec2<u32> = CompositeInsert %new_high %half_done 1
        %next: u32 = IAdd %i 1u32
        Next (%left, %next)
    }
    Return
}
---
fn @main(%0: u32) {
    Loop ^1 (%1: u32 = 0u32) {
        %2: bool = ULessThan %1 %0
        If %2 {
            Exit
        } else {
            Exit ^1
        }
        Store @out %1
        %3: u32 = IAdd %1 1u32
        Next (%3)
    }
    Return
}
