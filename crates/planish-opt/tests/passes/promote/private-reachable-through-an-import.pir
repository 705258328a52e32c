// An imported function may call an exported one, which reads the variable.
passes: promote

EntryPoint GLCompute @main "main"
@out: ptr<Workgroup, u32> = Variable Workgroup
@state: ptr<Private, u32> = Variable Private

fn @main(%x: u32) {
    Store @state %x
    FunctionCall @import
    Return
}

fn @import() [LinkageAttributes "import" Import]

fn @show() [LinkageAttributes "show" Export] {
    %a: u32 = Load @state
    Store @out %a
    Return
}
---
unchanged
