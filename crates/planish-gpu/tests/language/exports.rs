use planish::shader::{Language, Shader, Text};
use planish_gpu::prelude::*;
use planish_gpu::{Arguments, Features};

#[test]
fn exports_can_be_read_back() {
    let count = kernel("count", |limit: Val<u32>, x: In<u32>, out: InOut<u32>| {
        // A name that is not an identifier stays out of the source.
        let twice = function("*/ fn () {\n", |n: Val<u32>| n * 2);
        let keyword = function("loop", |n: Val<u32>| n + 1);
        for_each_group(x.len(), 64, |group, lane| {
            let (rounds, seen) = (Shared::<u32>::uninit(1), Shared::<u32>::new(8));
            if_(lane.eq(0), || rounds.atomic_store(0, x.at(group).min(limit)));
            for_(..rounds.uniform_at(0), |round| {
                seen.atomic_add(round % 8, keyword.call(twice.call(lane)));
                barrier();
            });
            if_(lane.lt(8), || out.atomic_add(lane, seen.atomic_load(lane)));
        });
    })
    .unwrap();
    let needs = count.needs();
    assert_eq!(
        (needs.features, needs.workgroup_size, needs.workgroup_bytes, needs.buffers),
        (Features::empty(), 64, 48, 2)
    );
    assert!(planish_ir::text::parse(&count.to_text()).is_ok());
    for (arguments, declaration) in
        [(Arguments::PushConstants, "var<immediate>"), (Arguments::UniformBuffer, "@binding(2) var<uniform>")]
    {
        let (spirv, wgsl) = (count.to_spirv(arguments).unwrap(), count.to_wgsl(arguments).unwrap());
        planish_testkit::validate(&spirv).unwrap();
        assert!(!planish_testkit::disassemble(&spirv).unwrap().contains("exports.rs"));
        assert!(wgsl.contains(declaration) && wgsl.contains("workgroupUniformLoad"), "{wgsl}");
        let reread = Shader::parse(&wgsl, Language::Wgsl, "count.wgsl").unwrap();
        assert_eq!(reread.optimize_to_text(Text::Wgsl, &Default::default(), &mut |_| {}).unwrap().notices, []);
    }
}
