// An atomic may acquire what another invocation wrote.
passes: memory

EntryPoint GLCompute @main "main"
@out: ptr<Workgroup, u32> = Variable Workgroup
@other: ptr<Workgroup, u32> = Variable Workgroup

fn @main() -> u32 {
    %a: u32 = Load @out
    %b: u32 = AtomicLoad @other 2u32 258u32
    %e: u32 = Load @out
    %r: u32 = ISub %a %e
    ReturnValue %r
}
---
unchanged
