// A summary says if a function depends on other invocations, may end the invocation or may not return.
passes: infer-effects

EntryPoint Fragment @main "main"
@out: ptr<Workgroup, u32> = Variable Workgroup

fn @main(%c: bool, %x: u32) {
    %s: u32 = FunctionCall @sum %x
    Store @out %s
    FunctionCall @spin %c
    FunctionCall @discard
    Return
}

fn @sum(%a: u32) -> u32 {
    %s: u32 = GroupNonUniformIAdd 3u32 Reduce %a
    ReturnValue %s
}

fn @spin(%a: bool) {
    Loop ^loop {
        If %a { Exit } else { Exit ^loop }
        Next
    }
    Return
}

fn @discard() {
    Kill
}
---
fn @main(%0: bool, %1: u32) {
    %2: u32 = FunctionCall @sum %1
    Store @out %2
    FunctionCall @spin %0
    FunctionCall @discard
    Return
}

fn @sum(%0: u32) -> u32 [summary hazards(traps|convergent|unique)] {
    %1: u32 = GroupNonUniformIAdd 3u32 Reduce %0
    ReturnValue %1
}

fn @spin(%0: bool) [summary hazards(hangs)] {
    Loop ^1 {
        If %0 {
            Exit
        } else {
            Exit ^1
        }
        Next
    }
    Return
}

fn @discard() [summary hazards(ordered|traps|convergent|ends|hangs) reads(private|workgroup|buffer|output|other|constant) writes(private|workgroup|buffer|output|other)] {
    Kill
}
