// A minimum of relaxed precision may see only the low bits, and so be above an operand.
passes: simplify

EntryPoint GLCompute @main "main"
@out: ptr<Workgroup, bool> = Variable Workgroup

fn @main(%i: u32, %m: u32, %n: u32) {
    %shorter: u32 = UMin %m %n [RelaxedPrecision]
    %test: bool = ULessThan %i %shorter
    If %test {
        %within: bool = ULessThan %i %n
        Store @out %within
        Exit
    } else {
        Exit
    }
    Return
}
---
unchanged
