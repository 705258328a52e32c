// The pipeline need not cover the last member, so the block is not loaded whole.
passes: combine-loads

EntryPoint GLCompute @main "main"
@out: ptr<Workgroup, u32> = Variable Workgroup
@Block = TypeStruct u32 u32 u32 [Block] [member 0 Offset 0] [member 1 Offset 4] [member 2 Offset 8]
@push: ptr<PushConstant, @Block> = Variable PushConstant

fn @main() {
    %p: ptr<PushConstant, u32> = AccessChain @push 0u32
    %a: u32 = Load %p
    %q: ptr<PushConstant, u32> = AccessChain @push 1u32
    %b: u32 = Load %q
    %sum: u32 = IAdd %a %b
    Store @out %sum
    Return
}
---
unchanged
