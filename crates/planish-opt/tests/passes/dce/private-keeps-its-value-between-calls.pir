// The store at the end of one call is what the next call loads.
passes: dce

EntryPoint GLCompute @main "main"
@out: ptr<Workgroup, u32> = Variable Workgroup
@state: ptr<Private, u32> = Variable Private

fn @main() {
    FunctionCall @step 1u32
    FunctionCall @step 2u32
    Return
}

fn @step(%a: u32) {
    %last: u32 = Load @state
    Store @out %last
    Store @state %a
    Return
}
---
unchanged
