// This counter has 1,000 steps left, and the loop may take more.
passes: drop-guards

EntryPoint GLCompute @main "main"
@out: ptr<Workgroup, u32> = Variable Workgroup

fn @main(%n: u32) {
    Loop ^loop (%fuel: vec2<u32> = vec2<u32>(0u32, 1000u32), %i: u32 = 0u32) {
        %halves: vec2<bool> = IEqual %fuel vec2<u32>(0u32, 0u32)
        %empty: bool = All %halves
        If %empty { Exit ^loop } else { Exit }
        %low: u32 = CompositeExtract %fuel 1
        %wraps: bool = IEqual %low 0u32
        %carry: u32 = Select %wraps 1u32 0u32
        %amounts: vec2<u32> = CompositeConstruct %carry 1u32
        %left: vec2<u32> = ISub %fuel %amounts
        %more: bool = ULessThan %i %n
        If %more { Exit } else { Exit ^loop }
        Store @out %i
        %next: u32 = IAdd %i 1u32
        Next (%left, %next)
    }
    Return
}
---
unchanged
