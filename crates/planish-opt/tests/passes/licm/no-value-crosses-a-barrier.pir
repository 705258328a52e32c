// Another invocation may write between two barriers.
passes: licm

EntryPoint GLCompute @main "main"
@out: ptr<Workgroup, u32> = Variable Workgroup
@state: ptr<Private, u32> = Variable Private

fn @main() {
    Loop ^loop (%i: u32 = 0u32) {
        %more: bool = ULessThan %i 100u32
        If %more { Exit } else { Exit ^loop }
        %a: u32 = Load @out
        Store @state %a
        ControlBarrier 2u32 2u32 264u32
        %next: u32 = IAdd %i 1u32
        Next (%next)
    }
    Return
}
---
unchanged
