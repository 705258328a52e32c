// Before SPIR-V 1.4, a struct cannot be selected.
passes: if-convert

version 1.3
EntryPoint GLCompute @main "main"

fn @main(%c: bool) -> struct<u32, u32> {
    %r: struct<u32, u32> = If %c { Exit (struct<u32, u32>(1u32, 2u32)) } else { Exit (null<struct<u32, u32>>) }
    ReturnValue %r
}
---
unchanged
