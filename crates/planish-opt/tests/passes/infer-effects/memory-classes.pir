// A summary has the classes of memory that a function and its callees read and write, but not the function's
// own variables.
passes: infer-effects

EntryPoint GLCompute @main "main"
@Words = TypeStruct u32 u32 [Block] [member 0 Offset 0] [member 1 Offset 4]
@out: ptr<Workgroup, u32> = Variable Workgroup
@state: ptr<Private, u32> = Variable Private
@buffer: ptr<StorageBuffer, @Words> = Variable StorageBuffer [DescriptorSet 0] [Binding 0]
@push: ptr<PushConstant, @Words> = Variable PushConstant

fn @main() {
    FunctionCall @outer
    Return
}

fn @outer() {
    %local: ptr<Function, u32> = Variable Function
    Store %local 1u32
    %a: u32 = Load @state
    Store @out %a
    FunctionCall @inner
    Return
}

fn @inner() {
    %p: ptr<PushConstant, u32> = AccessChain @push 0u32
    %a: u32 = Load %p
    %q: ptr<StorageBuffer, u32> = AccessChain @buffer 0u32
    Store %q %a
    Return
}
---
fn @main() {
    FunctionCall @outer
    Return
}

fn @outer() [summary hazards(traps) reads(private|constant) writes(workgroup|buffer)] {
    %0: ptr<Function, u32> = Variable Function
    Store %0 1u32
    %1: u32 = Load @state
    Store @out %1
    FunctionCall @inner
    Return
}

fn @inner() [summary hazards(traps) reads(constant) writes(buffer)] {
    %0: ptr<PushConstant, u32> = AccessChain @push 0u32
    %1: u32 = Load %0
    %2: ptr<StorageBuffer, u32> = AccessChain @buffer 0u32
    Store %2 %1
    Return
}
