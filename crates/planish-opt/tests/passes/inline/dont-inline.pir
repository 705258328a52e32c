// `DontInline` is obeyed.
passes: inline

EntryPoint GLCompute @main "main"

fn @main(%x: u32) -> u32 {
    %r: u32 = FunctionCall @cube %x
    ReturnValue %r
}

fn @cube(%a: u32) -> u32 DontInline {
    %b: u32 = IMul %a %a
    %e: u32 = IMul %b %a
    ReturnValue %e
}
---
unchanged
