// An index that may equal the shorter of two lengths may equal either.
passes: simplify

EntryPoint GLCompute @main "main"
@out: ptr<Workgroup, bool> = Variable Workgroup

fn @main(%i: u32, %m: u32, %n: u32) {
    %shorter: u32 = UMin %m %n
    %test: bool = ULessThanEqual %i %shorter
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
