// The tag of an optional value decides the branch that unwraps it.
passes: fuse-selections

EntryPoint GLCompute @main "main"
@out: ptr<Workgroup, u32> = Variable Workgroup

fn @main(%c: bool, %x: u32) {
    %option: struct<u32, u32> = If %c {
        %some: struct<u32, u32> = CompositeConstruct 1u32 %x
        Exit (%some)
    } else {
        Exit (struct<u32, u32>(0u32, 0u32))
    }
    %tag: u32 = CompositeExtract %option 0
    %is_some: bool = IEqual %tag 1u32
    If %is_some {
        %a: u32 = CompositeExtract %option 1
        Store @out %a
        Exit
    } else {
        Exit
    }
    Return
}
---
fn @main(%0: bool, %1: u32) {
    %2: struct<u32, u32> = If %0 {
        %3: struct<u32, u32> = CompositeConstruct 1u32 %1
        %4: u32 = CompositeExtract %3 1
        Store @out %4
        Exit (%3)
    } else {
        Exit (struct<u32, u32>(0u32, 0u32))
    }
    %5: u32 = CompositeExtract %2 0
    %6: bool = IEqual %5 1u32
    Return
}
