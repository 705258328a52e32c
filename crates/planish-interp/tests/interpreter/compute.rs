//! Arithmetic, control flow, memory and subgroups, in compute shaders.

use planish_interp::{Action, Buffer, Checks, Number, Scalar, Setup};
use planish_spec::{Capability, ExecutionMode};

use crate::{Run, binding};

/// Evaluates each expression in one invocation, with `one` unknown to the compiler.
fn floats(expressions: &[(&str, f32)]) {
    let stores = expressions.iter().enumerate().map(|(at, (text, _))| format!("data[{at}] = floatBitsToUint({text});"));
    let source =
        format!("void main() {{ float one = float(data[0]), part; int power; {} }}", stores.collect::<String>());
    for (bits, (text, expected)) in
        Run::default().words(1, &source, &vec![1; expressions.len()]).into_iter().zip(expressions)
    {
        assert!((f32::from_bits(bits) - expected).abs() < 1e-5, "{text} gave {}", f32::from_bits(bits));
    }
}

#[test]
fn vectors_matrices_and_packing_follow_their_formulas() {
    floats(&[
        ("(mat2x3(one, 2, 3, 4, 5, 6) * vec2(10, 100)).z", 630.0),
        ("(vec3(1, 10, 100) * mat2x3(one, 2, 3, 4, 5, 6)).y", 654.0),
        ("(mat2(one, 2, 3, 4) * mat2(5, 6, 7, 8))[1][0]", 31.0),
        ("outerProduct(vec3(one, 2, 3), vec2(5, 7))[1][2]", 21.0),
        ("transpose(mat2x3(one, 2, 3, 4, 5, 6))[2][0]", 3.0),
        ("determinant(mat3(one, 2, 3, 0, 1, 4, 5, 6, 0))", 1.0),
        ("inverse(mat3(one, 2, 3, 0, 1, 4, 5, 6, 0))[0][1]", 18.0),
        ("cross(vec3(one, 2, 3), vec3(4, 5, 7)).y", 5.0),
        ("distance(vec2(one, 1), vec2(4, 5))", 5.0),
        ("normalize(vec2(3 * one, 4)).x", 0.6),
        ("reflect(vec2(one, -1), vec2(0, 1)).y", 1.0),
        ("refract(vec2(0.8 * one, -0.6), vec2(0, 1), 0.75).y", -0.8),
        ("refract(vec2(0.8 * one, -0.6), vec2(0, 1), 2.0).y", 0.0),
        ("faceforward(vec2(one, 2), vec2(1, 0), vec2(1, 0)).y", -2.0),
        ("modf(-2.75 * one, part) + 10 * part", -20.75),
        ("frexp(12 * one, power) + power", 4.75),
        ("unpackUnorm4x8(packUnorm4x8(vec4(0, 0.2 * one, 2, 0))).y", 0.2),
        ("unpackSnorm2x16(packSnorm2x16(vec2(0, -3 * one))).y", -1.0),
        ("unpackHalf2x16(packHalf2x16(vec2(7, 2049 * one))).y", 2048.0),
        ("float(packDouble2x32(unpackDouble2x32(double(one) / 8)))", 0.125),
        ("vec3(4, 5, 6)[int(one)]", 5.0),
    ]);
}

#[test]
fn integers_of_every_width_wrap_and_pack() {
    let source = "layout(binding = 0) buffer Bytes { uint8_t bytes[]; };
        void main() {
            uint x = data[0], high, low;
            umulExtended(x, 0x300, high, low);
            data[1] = high;
            data[2] = uint(int(int8_t(x) + int8_t(0x70)));
            data[3] = unpack32(uint64_t(x) << 16).y + unpack16(x).x;
            bytes[1] = bytes[3];
        }";
    assert_eq!(Run::default().words(1, source, &[0x8000_0020, 0, 0, 0]), [0x8000_8020, 0x180, -112i32 as u32, 0x8020]);
}

#[test]
fn lanes_take_their_own_ways_through_calls_loops_and_switches() {
    let source = "uint steps(uint n, inout uint odd[2]) {
            for (uint count = 0;; count++) {
                switch (n & 3) {
                    case 1: if (n == 1) return count;
                    case 3: odd[(n >> 1) & 1]++; n = 3 * n + 1; continue;
                }
                n /= 2;
            }
        }
        void main() { uint odd[2] = uint[](0, 0); uint count = steps(data[ID], odd); data[ID] = count * 100 + odd[0] * 10 + odd[1]; }";
    let run = Run { extra_groups: 1, ..Run::default() };
    assert_eq!(run.words(2, source, &[1, 2, 3, 7]), [0, 100, 711, 1632]);
}

#[test]
fn each_workgroup_has_its_own_shared_memory() {
    let source = "shared uint tile[4];
        void main() { uint i = gl_LocalInvocationIndex; tile[i] = data[ID]; barrier(); data[ID] = tile[3 - i] + 1000 * gl_NumWorkGroups.x; }";
    let input: Vec<u32> = (0..400).collect();
    let expected: Vec<u32> = input.iter().map(|index| (index ^ 3) + 100_000).collect();
    assert_eq!(Run { extra_groups: 99, ..Run::default() }.words(4, source, &input), expected);
}

#[test]
fn subgroup_operations_see_the_active_lanes_of_their_own_subgroup() {
    let cases: [(&str, [u32; 6]); 11] = [
        ("subgroupAdd(ID + 1)", [8, 0, 8, 8, 11, 11]),
        ("subgroupExclusiveMul(ID + 2)", [1, 0, 2, 8, 1, 6]),
        ("subgroupClusteredMax(ID, 2)", [0, 0, 3, 3, 5, 5]),
        ("subgroupBallot(ID != 2).x", [9, 0, 9, 9, 3, 3]),
        ("subgroupBallotInclusiveBitCount(subgroupBallot(true))", [1, 0, 2, 3, 1, 2]),
        ("subgroupBallotFindMSB(subgroupBallot(true))", [3, 0, 3, 3, 1, 1]),
        ("uint(subgroupElect()) + 2 * uint(subgroupAllEqual(ID / 2))", [1, 0, 0, 0, 3, 2]),
        ("subgroupBroadcastFirst(ID + 7)", [7, 0, 7, 7, 11, 11]),
        ("ID == 0 ? 9 : subgroupShuffleXor(ID, 1)", [9, 0, 3, 2, 5, 4]),
        ("ID == 0 ? 9 : subgroupQuadSwapHorizontal(ID)", [9, 0, 3, 2, 5, 4]),
        ("gl_SubgroupGtMask.x + 100 * gl_SubgroupID", [14, 0, 8, 0, 114, 112]),
    ];
    for (expression, expected) in cases {
        let run = Run { setup: Setup { subgroup_size: 4, ..Setup::default() }, ..Run::default() };
        assert_eq!(
            run.words(6, &format!("void main() {{ if (ID != 1) data[ID] = {expression}; }}"), &[0; 6]),
            expected,
            "{expression}"
        );
    }
}

#[test]
fn lanes_that_leave_a_loop_apart_meet_again_only_at_its_merge() {
    let source = "void main() {
            uint inside;
            for (uint i = 0;; i++) if (i == ID / 2) { inside = subgroupAdd(1u); break; }
            data[ID] = 10 * inside + subgroupAdd(1u);
        }";
    assert_eq!(Run::default().words(5, source, &[0; 5]), [25, 25, 25, 25, 15]);
}

#[test]
fn atomics_run_in_lane_order() {
    let source = "void main() { data[2 + ID] = atomicAdd(data[0], 1); atomicCompSwap(data[1], 0, ID + 5); }";
    assert_eq!(Run::default().words(3, source, &[0; 5]), [3, 5, 0, 1, 2]);
}

#[test]
fn float_controls_round_towards_zero_and_flush_denormals() {
    let run = |capability: u32, mode: u32, expression: &str, operands: [f32; 2]| {
        let source = format!(
            "
            #extension GL_EXT_spirv_intrinsics : require
            spirv_execution_mode(extensions = [\"SPV_KHR_float_controls\"], capabilities = [{capability}], {mode}, 32);
            void main() {{
                float x = uintBitsToFloat(data[0]), y = uintBitsToFloat(data[1]);
                data[0] = floatBitsToUint({expression});
            }}"
        );
        f32::from_bits(Run::default().words(1, &source, &operands.map(f32::to_bits))[0])
    };
    let truncated = |text, operands| run(Capability::RoundingModeRTZ, ExecutionMode::RoundingModeRTZ, text, operands);
    assert_eq!(truncated("x + y", [1.0, -1e-30]), 1f32.next_down());
    assert_eq!(truncated("x - y", [-1.0, 1e-7]), -1.0);
    assert_eq!(truncated("x * y", [f32::MAX, 2.0]), f32::MAX);
    assert_eq!(truncated("float(data[1])", [0.0, f32::from_bits((1 << 25) - 1)]), ((1 << 25) - 2) as f32);
    let flushed = |operands| run(Capability::DenormFlushToZero, ExecutionMode::DenormFlushToZero, "x * y", operands);
    assert_eq!(flushed([f32::MIN_POSITIVE, 0.5]), 0.0);
    assert_eq!(flushed([f32::MIN_POSITIVE, 1.0]), f32::MIN_POSITIVE);
}

#[test]
fn variations_move_floats_that_are_not_precise() {
    let source = "void main() {
            float x = 1.5 + ID;
            precise float exact = x * 3.0;
            data[0] = floatBitsToUint(exact);
            data[1] = floatBitsToUint(x * 3.0);
        }";
    let run = |variation| {
        Run { checks: Checks { variation, ..Checks::default() }, ..Run::default() }.words(1, source, &[0; 2])
    };
    let (results, expected) = ([1, 2, 3, 4].map(run), 4.5f32.to_bits());
    assert!(results.iter().all(|words| words[0] == expected && words[1].abs_diff(expected) <= 2));
    assert!(results.iter().any(|words| words[1] != expected));
}

#[test]
fn specialisation_sets_constants_array_lengths_and_the_workgroup_size() {
    let source = "layout(local_size_x_id = 0) in; layout(constant_id = 1) const int N = 1;
        void main() { uint table[N * 2]; table[N * 2 - 1] = table.length(); data[ID] = table[N * 2 - 1] + gl_WorkGroupSize.x; }";
    let run = Run { setup: Setup { constants: vec![(0, 3), (1, 10)], ..Setup::default() }, ..Run::default() };
    assert_eq!(run.words(1, source, &[0; 4]), [23, 23, 23, 0]);
}

#[test]
fn layouts_physical_pointers_and_arrays_of_descriptors_reach_the_right_bytes() {
    let source = "layout(buffer_reference) buffer Node { uint value; uint other; };
        layout(push_constant) uniform Push { Node node; };
        layout(binding = 1) uniform Matrices { layout(row_major) mat2 turned; mat2 plain; } blocks[2];
        void main() {
            data[0] = (node + 1).other;
            data[1] = floatBitsToUint(blocks[data[1]].turned[0].y);
            data[2] = floatBitsToUint(blocks[0].plain[1][data[2]]);
            data[3] = data.length();
        }";
    let mut run = Run::default();
    let [first, second] = [100, 200]
        .map(|start| run.resources.add_buffer(Buffer::from_words(&(start..start + 16).collect::<Vec<u32>>())));
    run.resources.bind(binding(1), first);
    run.resources.bind(binding(1), second);
    run.resources.push_constants = second.address().to_le_bytes().into();
    assert_eq!(run.words(1, source, &[0, 1, 1, 0]), [205, 204, 113, 4]);
}

#[test]
fn printing_is_recorded() {
    let (_, report) =
        Run::default().go(2, r#"void main() { if (ID == 1) debugPrintfEXT("x=%u", data[0]); }"#, &[7]).unwrap();
    let [printed] = &report.effects[..] else { panic!("{:?}", report.effects) };
    assert_eq!((printed.invocation, &printed.action), (1, &Action::Print("x=%u".into())));
    assert_eq!(printed.values, [Some(Number { ty: Scalar::Int(32), bits: 7 })]);
}
