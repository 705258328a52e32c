// A known selector leaves its case, and those that it falls into.
passes: simplify

EntryPoint GLCompute @main "main"
@out: ptr<Workgroup, u32> = Variable Workgroup

fn @main() {
    Switch 2u32 {
        Case 1 {
            Store @out 1u32
            Fallthrough
        }
        Case 2 {
            Store @out 2u32
            Fallthrough
        }
        Case 3 {
            Store @out 3u32
            Exit
        }
        Case default {
            Store @out 4u32
            Exit
        }
    }
    Return
}
---
fn @main() {
    Store @out 2u32
    Store @out 3u32
    Return
}
