// Only some invocations leave the inner block by its end and set the index, though its own region ends in `Unreachable`.
passes: forward-copies

EntryPoint GLCompute @main "main"
@Row = TypeArray u32 4u32 [ArrayStride 16]
@Data = TypeStruct u32 @Row [Block] [member 0 Offset 0] [member 1 Offset 16]
@data: ptr<PushConstant, @Data> = Variable PushConstant
@id: ptr<Input, u32> = Variable Input [BuiltIn LocalInvocationIndex]

fn @main() -> u32 {
    %lane: u32 = Load @id
    %some: bool = IEqual %lane 0u32
    %index: ptr<Function, u32> = Variable Function
    Store %index 0u32
    Block ^outer {
        Block ^inner {
            If %some { Exit ^outer } else { Exit ^inner }
            Unreachable
        }
        Store %index 1u32
        Exit
    }
    %i: u32 = Load %index
    %copy: ptr<Function, array<u32, 4>> = Variable Function
    %p: ptr<PushConstant, @Row> = AccessChain @data 1u32
    %row: @Row = Load %p
    %local: array<u32, 4> = CopyLogical %row
    Store %copy %local
    %q: ptr<Function, u32> = AccessChain %copy %i
    %x: u32 = Load %q
    ReturnValue %x
}
---
unchanged
