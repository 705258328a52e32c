// A pipeline need not cover a push constant that the shader does not use.
passes: combine-loads

EntryPoint GLCompute @main "main"
@Words = TypeStruct u32 u32 u32 [Block] [member 0 Offset 0] [member 1 Offset 4] [member 2 Offset 8]
@push: ptr<PushConstant, @Words> = Variable PushConstant

fn @main() -> u32 {
    %p: ptr<PushConstant, u32> = AccessChain @push 0u32
    %q: ptr<PushConstant, u32> = AccessChain @push 1u32
    %a: u32 = Load %p
    %b: u32 = Load %q
    %r: u32 = IAdd %a %b
    ReturnValue %r
}
---
unchanged
