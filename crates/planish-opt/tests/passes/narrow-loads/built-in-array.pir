// GLSL declares this built-in with signed elements, and SPIRV-Cross converts only one at a time.
passes: narrow-loads

EntryPoint Fragment @main "main"
@mask: ptr<Input, array<u32, 1>> = Variable Input [BuiltIn SampleMask]

fn @main() -> array<u32, 1> {
    %all: array<u32, 1> = Load @mask
    ReturnValue %all
}
---
unchanged
