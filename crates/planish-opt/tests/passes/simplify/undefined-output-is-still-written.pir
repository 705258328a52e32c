// An attachment whose output is never written keeps its old contents, so this store can be seen.
passes: simplify

EntryPoint Fragment @main "main" @colour
@colour: ptr<Output, vec4<f32>> = Variable Output [Location 0]

fn @main() {
    Store @colour undef<vec4<f32>>
    Return
}
---
unchanged
