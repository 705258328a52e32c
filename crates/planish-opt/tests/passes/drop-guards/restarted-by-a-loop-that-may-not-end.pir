// A counter that starts afresh on each outer trip need only outlast its own loop.
passes: drop-guards, simplify, dce

EntryPoint GLCompute @main "main"
@out: ptr<Workgroup, u32> = Variable Workgroup

fn @main(%n: u32) {
    Loop ^j (%j_fuel: vec2<u32> = vec2<u32>(0xffffffff_u32, 0xffffffff_u32), %j: u32 = 0u32) {
        %j_more: bool = ULessThanEqual %j %n
        If %j_more { Exit } else { Exit ^j }
        %rest: vec2<u32> = Loop ^loop (%fuel: vec2<u32> = vec2<u32>(0xffffffff_u32, 0xffffffff_u32), %i: u32 = 0u32) {
            %halves: vec2<bool> = IEqual %fuel vec2<u32>(0u32, 0u32)
            %empty: bool = All %halves
            If %empty { Exit ^loop (%fuel) } else { Exit }
            %low: u32 = CompositeExtract %fuel 1
            %wraps: bool = IEqual %low 0u32
            %carry: u32 = Select %wraps 1u32 0u32
            %amounts: vec2<u32> = CompositeConstruct %carry 1u32
            %left: vec2<u32> = ISub %fuel %amounts
            %more: bool = ULessThan %i %n
            If %more { Exit } else { Exit ^loop (%left) }
            Store @out %i
            %next: u32 = IAdd %i 1u32
            Next (%left, %next)
        }
        %j_next: u32 = IAdd %j 1u32
        Next (%rest, %j_next)
    }
    Return
}
---
fn @main(%0: u32) {
    Loop ^1 (%1: u32 = 0u32) {
        %2: bool = ULessThanEqual %1 %0
        If %2 {
            Exit
        } else {
            Exit ^1
        }
        Loop ^2 (%3: u32 = 0u32) {
            %4: bool = ULessThan %3 %0
            If %4 {
                Exit
            } else {
                Exit ^2
            }
            Store @out %3
            %5: u32 = IAdd %3 1u32
            Next (%5)
        }
        %6: u32 = IAdd %1 1u32
        Next (%6)
    }
    Return
}
