//! Ray tracing, and instructions of other extensions.

use planish_interp::{Action, Buffer, Checks, Extent, Resources, Setup};
use planish_spec::Op;

use crate::{Run, binding, load};

fn extension(name: &str) -> String {
    format!("\n#extension GL_{name} : require\n")
}

#[test]
fn calls_into_a_ray_tracing_pipeline_are_logged_with_their_payloads() {
    let source = extension("EXT_ray_tracing")
        + "layout(location = 0) rayPayloadInEXT uint depth; layout(location = 1) callableDataEXT uint question;
        void main() { question = depth + 1; executeCallableEXT(5, 1); depth = question; }";
    let program = load("rmiss", &source, &Setup::default());
    let mut resources = Resources::default();
    let report = program.shade(2, &|_, lane| 100 * lane as u64, &mut resources, &Checks::default()).unwrap();
    for (effect, payload) in report.effects.iter().zip([1, 101]) {
        assert_eq!(effect.action, Action::Instruction(Op::ExecuteCallableKHR));
        assert_eq!(effect.values.iter().map(|value| value.unwrap().bits).collect::<Vec<_>>(), [5, payload]);
    }
    assert_eq!((report.effects.len(), &report.outputs[0]), (2, &report.outputs[1]));
    assert!(report.outputs[0].as_ref().unwrap()[0].unwrap() < 8);
}

#[test]
fn ignoring_an_intersection_ends_the_shader_and_keeps_its_payload() {
    for (vendor, statement) in [("EXT", "ignoreIntersectionEXT"), ("NV", "ignoreIntersectionNV()")] {
        let source = extension(&format!("{vendor}_ray_tracing"))
            + &format!(
                "layout(location = 0) rayPayloadIn{vendor} uint hits;
                void ignore() {{ {statement}; }} void main() {{ if (++hits == 1) ignore(); hits += 10; }}"
            );
        let program = load("rahit", &source, &Setup::default());
        let report = program.shade(2, &|_, lane| lane as u64, &mut Resources::default(), &Checks::default()).unwrap();
        assert_eq!(report.outputs, [Some(vec![Some(1)]), Some(vec![Some(12)])]);
        assert_eq!(report.effects.len(), 1);
    }
}

#[test]
fn a_ray_query_remembers_its_ray_and_what_was_committed() {
    let source = extension("EXT_ray_query")
        + "layout(binding = 1) uniform accelerationStructureEXT scene;
        void main() {
            rayQueryEXT query;
            rayQueryInitializeEXT(query, scene, 4, 255, vec3(ID), 0, vec3(1), 9);
            uint before = rayQueryGetIntersectionTypeEXT(query, true);
            if (!rayQueryProceedEXT(query)) return;
            rayQueryGenerateIntersectionEXT(query, 7);
            rayQueryTerminateEXT(query);
            data[ID] = 10000 * uint(rayQueryProceedEXT(query)) + 1000 * before + 100 * rayQueryGetRayFlagsEXT(query)
                + 10 * rayQueryGetIntersectionTypeEXT(query, true) + uint(rayQueryGetIntersectionTEXT(query, true));
        }";
    let mut results = Run::default().words(32, &source, &[0; 32]);
    results.sort_unstable();
    results.dedup();
    assert_eq!(results, [0, 427]);
}

#[test]
fn an_image_of_64_bits_is_read_written_and_added_to() {
    let source = extension("EXT_shader_image_int64")
        + &extension("EXT_shader_atomic_int64")
        + "layout(binding = 1, r64ui) uniform u64image2D wide;
        void main() {
            imageStore(wide, ivec2(1, 0), u64vec4(0x1fffffffful));
            imageAtomicAdd(wide, ivec2(1, 0), 3ul);
            u64vec4 texel = imageLoad(wide, ivec2(1, 0));
            data[0] = uint(texel.x); data[1] = uint(texel.x >> 32); data[2] = uint(texel.w);
        }";
    let mut run = Run::default();
    let image = run.resources.add_buffer(Buffer::image(Extent { size: [2, 1, 1], layers: 1, levels: 1 }, vec![0; 32]));
    run.resources.bind(binding(1), image);
    assert_eq!(run.words(1, &source, &[0; 3]), [2, 2, 1]);
}

#[test]
fn intels_integer_functions_do_not_overflow() {
    let (lowest, highest) = (i32::MIN as u32, i32::MAX as u32);
    for (call, x, y, expected) in [
        ("countLeadingZeros(x)", 0, 0, 32),
        ("countLeadingZeros(x)", 12, 0, 28),
        ("countTrailingZeros(x)", 12, 0, 2),
        ("absoluteDifference(int(x), int(y))", lowest, highest, u32::MAX),
        ("addSaturate(x, y)", u32::MAX - 1, 5, u32::MAX),
        ("subtractSaturate(x, y)", 3, 5, 0),
        ("addSaturate(int(x), int(y))", highest, 5, highest),
        ("addSaturate(int(x), int(y))", 7, u32::MAX, 6),
        ("subtractSaturate(int(x), int(y))", lowest, 1, lowest),
        ("average(x, y)", u32::MAX, u32::MAX - 1, u32::MAX - 1),
        ("averageRounded(int(x), int(y))", -3i32 as u32, 0, u32::MAX),
        ("multiply32x16(int(x), int(y))", 3, 0x1_FFFF, -3i32 as u32),
    ] {
        let source = extension("INTEL_shader_integer_functions2")
            + &format!("void main() {{ uint x = data[0], y = data[1]; data[0] = uint({call}); }}");
        assert_eq!(Run::default().words(1, &source, &[x, y])[0], expected, "{call}");
    }
}
