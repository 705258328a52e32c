// An instruction that no pass models stays, and the rest is still optimised.
passes: dce

EntryPoint GLCompute @main "main"

fn @main(%x: u32) {
    %time: u32 = ReadClockKHR 3u32
    %unused: u32 = IMul %time %x
    Return
}
---
fn @main(%0: u32) {
    %1: u32 = ReadClockKHR 3u32
    Return
}
