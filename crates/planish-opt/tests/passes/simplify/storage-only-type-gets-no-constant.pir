// Without `Int16`, a 16-bit value can only be converted and stored.
passes: simplify

EntryPoint Fragment @main "main"
@short: ptr<Output, u16> = Variable Output [Location 0]

fn @main() {
    %a: u16 = UConvert 7u32
    Store @short %a
    Return
}
---
unchanged
