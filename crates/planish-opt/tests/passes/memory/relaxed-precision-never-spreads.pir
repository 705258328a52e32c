// A load of relaxed precision does not stand for one of full precision.
passes: memory

EntryPoint GLCompute @main "main"
@out: ptr<Workgroup, u32> = Variable Workgroup

fn @main() -> u32 {
    %a: u32 = Load @out [RelaxedPrecision]
    %b: u32 = Load @out
    %r: u32 = IAdd %a %b
    ReturnValue %r
}
---
unchanged
