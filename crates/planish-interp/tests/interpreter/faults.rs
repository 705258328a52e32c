//! What the interpreter reports, and what it lets pass.

use planish_interp::{Checks, FaultKind, Program, Setup};

use crate::Run;

fn two_groups() -> Run {
    Run { extra_groups: 1, checks: Checks { step_limit: 10_000, ..Checks::default() }, ..Run::default() }
}

fn shader(body: &str) -> String {
    format!(
        "shared uint tile[4]; layout(binding = 1) buffer Other {{ uint other; }};\nvoid main() {{ uint i = gl_LocalInvocationIndex, x; uint own[2];\n{body} }}"
    )
}

#[test]
fn each_kind_of_fault_is_reported_with_its_line() {
    for (body, kind) in [
        ("data[ID + 1] = 1;", FaultKind::OutOfBounds),
        ("data[ID] = data[ID - 1];", FaultKind::OutOfBounds),
        ("tile[i + 1] = 1;", FaultKind::OutOfBounds),
        ("own[i] = 1;", FaultKind::OutOfBounds),
        ("data[ID] = x + 1;", FaultKind::Undefined),
        ("if (tile[i] == 0) return;", FaultKind::Undefined),
        ("own[0] = 1; data[own[1]] = 1;", FaultKind::Undefined),
        ("data[ID] = 1u << (31 + i);", FaultKind::Undefined),
        ("data[ID] = subgroupShuffleUp(i, 1);", FaultKind::Undefined),
        ("data[i] = ID;", FaultKind::Race),
        ("data[0] = 7; if (ID == 7) data[0] = 8;", FaultKind::Race),
        ("tile[i] = i; data[ID] = tile[3 - i];", FaultKind::Race),
        ("tile[i] = i; barrier(); x = tile[3 - i]; tile[i] = 9;", FaultKind::Race),
        ("data[ID] = 5; barrier(); x = data[ID ^ 1];", FaultKind::Race),
        ("data[ID] = 5; memoryBarrierBuffer(); barrier(); x = data[ID ^ 4];", FaultKind::Race),
        ("atomicAdd(data[0], 1); x = data[0];", FaultKind::Race),
        ("if (i != 2) barrier();", FaultKind::DivergentBarrier),
        ("data[ID] = 1 / i;", FaultKind::DivisionByZero),
        ("while (data[ID] == 0) {}", FaultKind::StepLimit),
        ("other = 1;", FaultKind::Usage),
    ] {
        let fault = two_groups().go(4, &shader(body), &[0; 8]).expect_err(body);
        assert_eq!((fault.kind, fault.line.as_ref().map(|(_, line)| *line)), (kind, Some(3)), "{body}: {fault}");
    }
}

#[test]
fn what_only_looks_wrong_is_not_reported() {
    for body in [
        "tile[i] = i; barrier(); x = tile[3 - i]; barrier(); tile[i] = x;",
        "tile[i] = i; subgroupBarrier(); data[ID] = tile[3 - i];",
        "data[ID] = 5; memoryBarrierBuffer(); barrier(); x = data[ID ^ 1];",
        "data[0] = 7; x = data[0];",
        "atomicAdd(data[0], 1);",
        "if (ID == 0) { data[1] = 3; memoryBarrierBuffer(); atomicExchange(data[0], 1); }
         if (ID == 4 && atomicAdd(data[0], 0) == 1) { memoryBarrierBuffer(); data[2] = data[1]; }",
        "uvec2 half_set; half_set.x = i; uvec2 copy = half_set; data[ID] = copy.x + (x & 0);",
        "if (gl_WorkGroupID.x == 1) barrier();",
    ] {
        if let Err(fault) = two_groups().go(4, &shader(body), &[0; 8]) {
            panic!("{body}: {fault}");
        }
    }
}

#[test]
fn a_tolerated_fault_leaves_undefined_values() {
    let checks = Checks { tolerated: vec![FaultKind::OutOfBounds, FaultKind::Undefined], ..Checks::default() };
    let (words, report) =
        Run { checks, ..Run::default() }.go(3, "void main() { data[ID + 2] = data[ID * 9]; }", &[4, 5, 6, 7]).unwrap();
    assert_eq!(words, [Some(4), Some(5), Some(4), None]);
    assert_eq!(
        report.tolerated.iter().map(|fault| fault.kind).collect::<Vec<_>>(),
        [FaultKind::OutOfBounds, FaultKind::Undefined]
    );
}

#[test]
fn damaged_words_never_panic() {
    let source = "#version 450
        layout(local_size_x = 2) in; layout(binding = 0) buffer B { mat2 m; uint data[]; }; shared uint tile[2];
        uint pick(uint i) { switch (i) { case 1: return tile[i]; default: return uint((inverse(m) * vec2(i))[i]); } }
        void main() { for (uint i = 0; i < 2; i++) atomicAdd(data[i], pick(i)); }";
    let words = planish_testkit::compile_glsl(source).unwrap();
    let tolerated = vec![FaultKind::OutOfBounds, FaultKind::Undefined, FaultKind::Race];
    let (checks, mut runs) = (Checks { step_limit: 1000, tolerated, ..Checks::default() }, 0);
    for (at, change) in (0..words.len()).flat_map(|at| [1, 2, 8, 1 << 16, u32::MAX].map(|change| (at, change))) {
        let mut damaged = words.clone();
        damaged[at] ^= change;
        if let Ok(program) = Program::new(&damaged, &Setup::default()) {
            let mut resources = planish_interp::Resources::default();
            let data = resources.add_buffer(planish_interp::Buffer::from_words(&[1; 8]));
            resources.bind(crate::binding(0), data);
            runs += usize::from(program.dispatch([1; 3], &mut resources, &checks).is_ok());
        }
    }
    assert!(runs > 100, "only {runs} ran");
}
