// Another module may call it.
passes: infer-effects, promote

EntryPoint GLCompute @main "main"
@out: ptr<Workgroup, u32> = Variable Workgroup

fn @main() {
    %a: u32 = FunctionCall @put 1u32 2u32
    Return
}

fn @put(%unused: u32, %a: u32) -> u32 [LinkageAttributes "put" Export] {
    Store @out %a
    ReturnValue %a
}
---
unchanged
