// A callee may write what was stored.
passes: infer-effects, memory

EntryPoint GLCompute @main "main"
@state: ptr<Private, u32> = Variable Private

fn @main(%x: u32) -> u32 {
    Store @state %x
    FunctionCall @reset
    %r: u32 = Load @state
    ReturnValue %r
}

fn @reset() {
    Store @state 0u32
    Return
}
---
unchanged
