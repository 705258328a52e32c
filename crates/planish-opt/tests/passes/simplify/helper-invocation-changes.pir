// Demotion changes what the built-in reads.
passes: simplify

EntryPoint Fragment @main "main"
@helper: ptr<Input, bool> = Variable Input [BuiltIn HelperInvocation]

fn @main() -> bool {
    %a: bool = Load @helper
    DemoteToHelperInvocation
    %b: bool = Load @helper
    %r: bool = LogicalEqual %a %b
    ReturnValue %r
}
---
unchanged
