// Invocations that return early meet the others where the call was.
passes: inline

EntryPoint GLCompute @main "main"

fn @main(%c: bool) -> u32 {
    %r: u32 = FunctionCall @pick %c
    %s: u32 = GroupNonUniformIAdd 3u32 Reduce %r
    ReturnValue %s
}

fn @pick(%a: bool) -> u32 {
    If %a { ReturnValue 1u32 } else { Exit }
    ReturnValue 2u32
}
---
fn @main(%0: bool) -> u32 {
    %1: u32 = Block ^1 {
        If %0 {
            Exit ^1 (1u32)
        } else {
            Exit
        }
        Exit (2u32)
    }
    %2: u32 = GroupNonUniformIAdd 3u32 Reduce %1
    ReturnValue %2
}

fn @pick(%0: bool) -> u32 {
    If %0 {
        ReturnValue 1u32
    } else {
        Exit
    }
    ReturnValue 2u32
}
