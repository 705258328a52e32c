//! A variant computes what lavapipe does when it is given the same values.

use anyhow::{Context, Result};
use planish::{Prepared, Spec, SpecValue};
use planish_spec::Op;
use planish_testkit::{Baseline, Device, compile_glsl, compile_glsl_with, count, disassemble, spirv_opt};

use crate::{compile, open_ids, shader, specs, variants};

/// The module with these defaults, by way of `spirv-opt`.
fn with_defaults(module: &[u32], values: &str) -> Result<Vec<u32>> {
    let values = format!("--set-spec-const-default-value={}", values.replace('=', ":"));
    spirv_opt(module, &[&values, "--freeze-spec-const"])
}

const BRANCHES: &str = "
    uint x = in_[0];
    switch (MODE) {
        case 0: x += 1u;
        case 7: x *= 3u; if ((x & 1u) == 0u) break;
        default: x ^= 0x55u; break;
        case -5: out_[1] = x; return;
    }
    for (uint i = 0u; i < COUNT; i++) {
        if (FLAG) { if (COUNT == 2u) break; x += in_[i]; continue; }
        x = x * 5u + i;
    }
    do { if (FLAG && MODE == 7) { out_[2] = x; return; } x++; } while (x % 4u != 0u);
    out_[0] = FLAG ? x : ~x;";

#[test]
fn branches_go_the_way_that_the_values_say() -> Result<()> {
    let constants = "layout(constant_id = 10) const int MODE = 1;
        layout(constant_id = 11) const uint COUNT = 3u;
        layout(constant_id = 12) const bool FLAG = false;";
    let (module, device) = (compile(constants, BRANCHES), &mut Device::open()?);
    for mode in [0, 7, 3, -5] {
        for (trips, flag) in [(0, true), (2, true), (5, true), (4, false)] {
            let values = format!("10={mode} 11={trips} 12={flag}");
            let mut baseline = Baseline::of(device, &with_defaults(&module, &values)?)?;
            for variant in variants(&module, &specs(&values))? {
                baseline.check(device, &variant).context(values.clone())?;
                assert_eq!(open_ids(&variant), []);
            }
        }
    }
    Ok(())
}

#[test]
fn constants_that_are_not_named_stay_specialisable() -> Result<()> {
    // The baseline also runs with ids 0 to 3 set to other values.
    let constants = |mode: &str| {
        format!(
            "{mode}
            layout(constant_id = 1) const uint COUNT = 3u;
            layout(constant_id = 2) const bool FLAG = false;"
        )
    };
    let module = compile(&constants("layout(constant_id = 10) const int MODE = 1;"), BRANCHES);
    let device = &mut Device::open()?;
    let mut baseline = Baseline::of(device, &compile(&constants("const int MODE = 7;"), BRANCHES))?;
    for variant in variants(&module, &specs("MODE=7"))? {
        baseline.check(device, &variant)?;
        assert_eq!(open_ids(&variant), [1, 2]);
    }
    Ok(())
}

#[test]
fn every_scalar_type_takes_typed_values_and_text() -> Result<()> {
    let cases: [(&str, &str, SpecValue); 12] = [
        ("bool", "true", true.into()),
        ("int8_t", "-128", i8::MIN.into()),
        ("uint8_t", "255", u8::MAX.into()),
        ("int16_t", "-300", (-300).into()),
        ("uint16_t", "65535", u16::MAX.into()),
        ("int", "-70000", (-70000).into()),
        ("uint", "4000000000", 4_000_000_000u32.into()),
        ("int64_t", "-5000000000", (-5_000_000_000i64).into()),
        ("uint64_t", "9000000000", 9_000_000_000u64.into()),
        ("float16_t", "-1.5", (-1.5).into()),
        ("float", "3.75e-1", 0.375f32.into()),
        ("double", "0.1", 0.1.into()),
    ];
    let (mut open, mut fixed, mut body) = (String::new(), String::new(), String::new());
    let (mut typed, mut text) = (Vec::new(), String::new());
    for (index, (ty, spelled, value)) in cases.into_iter().enumerate() {
        let (suffix, bits) = match ty {
            "bool" => ("", "uint64_t(C)"),
            "float16_t" | "float" | "double" => ("lf", "doubleBitsToUint64(double(C))"),
            _ => ("l", "uint64_t(int64_t(C))"),
        };
        let bits = bits.replace('C', &format!("C{index}"));
        open += &format!("layout(constant_id = {}) const {ty} C{index} = {ty}(0);\n", index + 10);
        fixed += &format!("const {ty} C{index} = {ty}({spelled}{suffix});\n");
        body += &format!("out_[{index} * 2] = uint({bits}); out_[{index} * 2 + 1] = uint({bits} >> 32);\n");
        typed.push(Spec::new(index as u32 + 10, value));
        text += &format!("C{index}={spelled} ");
    }
    let (module, device) = (compile(&open, &body), &mut Device::open()?);
    let made = variants(&module, &typed)?;
    assert_eq!(made, variants(&module, &specs(&text))?);
    let mut baseline = Baseline::of(device, &compile(&fixed, &body))?;
    made.iter().try_for_each(|variant| baseline.check(device, variant))
}

#[test]
fn array_lengths_and_workgroup_sizes_become_fixed() -> Result<()> {
    let source = shader(
        "layout(local_size_x_id = 10) in;
        layout(constant_id = 10) const uint WIDTH = 1u;
        layout(constant_id = 11) const int TAPS = 2;
        shared uint tile[WIDTH * 2u];",
        "uint t = gl_LocalInvocationIndex, window[TAPS + 1], sum = gl_WorkGroupSize.x;
        tile[t * 2u] = in_[t];
        barrier();
        for (int i = 0; i <= TAPS; i++) window[i] = tile[(t + i) % WIDTH * 2u];
        for (int i = 0; i < window.length(); i++) sum = sum * 3u + window[TAPS - i];
        out_[t] = sum;",
    );
    let device = &mut Device::open()?;
    // The size is a built-in in the first, and a `LocalSizeId` in the second.
    for target in ["vulkan1.1", "vulkan1.3"] {
        let module = compile_glsl_with(&source, "comp", &["--target-env", target])?;
        let mut baseline = Baseline::of(device, &with_defaults(&module, "10=8 11=3")?)?;
        let made = variants(&module, &specs("WIDTH=8 TAPS=3"))?;
        for variant in &made {
            baseline.check(device, variant)?;
            assert_eq!(
                [Op::SpecConstant, Op::SpecConstantOp, Op::SpecConstantComposite].map(|op| count(variant, op)),
                [0; 3]
            );
            assert!(!disassemble(variant)?.contains("LocalSize 1 1 1"));
        }
        // The loops are unrolled, and the array is in registers.
        assert_eq!([count(&made[2], Op::LoopMerge), count(&made[2], Op::TypeArray)], [0, 1]);
    }
    Ok(())
}

#[test]
fn debug_information_and_recursive_types_are_copied() -> Result<()> {
    let source = shader(
        "#extension GL_EXT_buffer_reference : require
        layout(constant_id = 10) const int N = 2;
        layout(buffer_reference) buffer Node;
        layout(buffer_reference) buffer Node { Node next; uint value; };
        layout(push_constant) uniform Push { Node head; };
        uint twice(uint x) { return x * 2u; }",
        "Node node = head; uint seen[N];
        for (int i = 0; i < N; i++) { seen[i] = node.value; node = node.next; }
        out_[0] = N > 2 ? twice(seen[in_[0]]) : 0u;",
    );
    let watched = shader("layout(constant_id = 10) const int N = 2;", "if (N > 2) { uint x = in_[0]; out_[0] = x; }");
    for (source, flag, kept) in [(source, "-g", ["OpLine"; 2]), (watched, "-gV", ["DebugDeclare", "DebugValue"])] {
        let module = compile_glsl_with(&source, "comp", &["--target-env", "vulkan1.2", flag])?;
        for variant in variants(&module, &specs("N=40"))? {
            let text = disassemble(&variant)?;
            assert!(kept.iter().any(|kept| text.contains(kept)) && count(&variant, Op::Store) > 0, "{text}");
        }
    }
    Ok(())
}

#[test]
fn threads_share_one_prepared_module() -> Result<()> {
    let module =
        compile("layout(constant_id = 0) const uint N = 1u;", "for (uint i = 0u; i < N; i++) out_[i] = in_[i];");
    let prepared = std::sync::Arc::new(Prepared::new(&module)?);
    let spawn = |n: u32| {
        let prepared = prepared.clone();
        std::thread::spawn(move || prepared.specialize(&[Spec::new(0, n)]))
    };
    for (n, thread) in (0..4).zip([0, 1, 2, 3].map(spawn)) {
        let variant = thread.join().unwrap()?;
        assert_eq!(count(&variant, Op::Store), n as usize);
        assert_eq!(variant, Prepared::new(&module)?.specialize(&[Spec::new(0, n)])?);
    }
    Ok(())
}

#[test]
fn a_variant_is_no_larger_than_spirv_opts() -> Result<()> {
    let flag = |k| format!("layout(constant_id = {k}) const bool F{k} = true;");
    let arm = |k| format!("if (F{k}) x = (x ^ (x >> 7)) * {}u + in_[x % 64u];", 2 * k + 3);
    let body = format!("uint x = in_[0]; {} out_[0] = x;", (0..32).map(arm).collect::<String>());
    let module = compile_glsl(&shader(&(0..32).map(flag).collect::<String>(), &body))?;
    let values: String = (0..32).map(|k| format!("{k}={} ", k % 4 == 1)).collect();
    let variant = Prepared::new(&module)?.specialize(&specs(&values))?;
    assert!(variant.len() <= spirv_opt(&with_defaults(&module, values.trim())?, &["-O"])?.len());
    assert_eq!([count(&variant, Op::Label), count(&variant, Op::IMul)], [1, 8]);
    Ok(())
}
