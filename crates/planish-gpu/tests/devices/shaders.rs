//! SPIR-V that the builder did not make. The command's tests have more.

use planish_gpu::Dispatch;
use planish_interp::{Binding, Buffer, Resources};

#[test]
#[expect(unsafe_code)]
fn a_callers_module_runs_on_every_device() {
    let source = "#version 450
        layout(local_size_x = 2) in; layout(set = 2, binding = 7) buffer B { uint data[]; };
        void main() { data[gl_GlobalInvocationID.x] *= 2; }";
    let words = planish_testkit::compile_glsl(source).unwrap();
    for device in crate::devices() {
        let mut resources = Resources::default();
        let data = resources.add_buffer(Buffer::from_words(&[1, 2, 3, 4]));
        resources.bind(Binding { set: 2, binding: 7 }, data);
        let dispatch = Dispatch { words: &words, entry_point: "main", specs: &[], groups: [2, 1, 1] };
        // SAFETY: the shader is valid, and four invocations stay within four elements.
        unsafe { device.run_spirv(&dispatch, &mut resources).unwrap() };
        assert_eq!(resources.buffer(data), &Buffer::from_words(&[2, 4, 6, 8]), "{device}");
    }
}
