// Its default is not its value.
passes: simplify

EntryPoint GLCompute @main "main"
@out: ptr<Workgroup, u32> = Variable Workgroup
@size: u32 = SpecConstant 2u32 [SpecId 0]
@enabled: bool = SpecConstantTrue [SpecId 1]

fn @main() {
    If @enabled {
        %a: u32 = IMul @size 3u32
        Store @out %a
        Exit
    } else {
        Exit
    }
    Return
}
---
unchanged
