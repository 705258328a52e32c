// GLSL declares this built-in with signed elements, and SPIRV-Cross converts only one at a time.
passes: split-loads

EntryPoint Fragment @main "main"
@mask: ptr<Input, array<u32, 1>> = Variable Input [BuiltIn SampleMask]

fn @main() -> array<u32, 1> {
    %all: array<u32, 1> = Load @mask
    ReturnValue %all
}
---
fn @main() -> array<u32, 1> {
    %0: ptr<Input, u32> = AccessChain @mask 0i32
    %1: u32 = Load %0
    %2: array<u32, 1> = CompositeConstruct %1
    ReturnValue %2
}
