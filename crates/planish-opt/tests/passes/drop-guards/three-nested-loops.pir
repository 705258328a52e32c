// Three 32-bit counts can use up a counter that is never started again.
passes: drop-guards

EntryPoint GLCompute @main "main"
@out: ptr<Workgroup, u32> = Variable Workgroup

fn @main(%n: u32) {
    Loop ^k (%k_fuel: vec2<u32> = vec2<u32>(0xffffffff_u32, 0xffffffff_u32), %k: u32 = 0u32) {
        %k_more: bool = ULessThan %k %n
        If %k_more { Exit } else { Exit ^k }
        %j_rest: vec2<u32> = Loop ^j (%j_fuel: vec2<u32> = %k_fuel, %j: u32 = 0u32) {
            %j_more: bool = ULessThan %j %n
            If %j_more { Exit } else { Exit ^j (%j_fuel) }
            %rest: vec2<u32> = Loop ^loop (%fuel: vec2<u32> = %j_fuel, %i: u32 = 0u32) {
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
        %k_next: u32 = IAdd %k 1u32
        Next (%j_rest, %k_next)
    }
    Return
}
---
unchanged
