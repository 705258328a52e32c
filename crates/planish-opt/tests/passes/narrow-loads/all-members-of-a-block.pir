// Other languages cannot name a block, however small it is.
passes: narrow-loads

EntryPoint GLCompute @main "main"
@Data = TypeStruct u32 [Block] [member 0 Offset 0]
@data: ptr<Uniform, @Data> = Variable Uniform [DescriptorSet 0] [Binding 0]

fn @main() -> u32 {
    %all: @Data = Load @data
    %a: u32 = CompositeExtract %all 0
    ReturnValue %a
}
---
fn @main() -> u32 {
    %0: ptr<Uniform, u32> = AccessChain @data 0i32
    %1: u32 = Load %0
    ReturnValue %1
}
