//! The flags that number ids afresh.

use std::collections::BTreeSet;

use planish_testkit::{compile_glsl, spirv_opt, to_words, validate};

use super::{apply, listing, shader};
use crate::EXAMPLE;

/// The result of every instruction, from a listing without names.
fn results(module: &[u32]) -> BTreeSet<u32> {
    let mut dis = assert_cmd::Command::new("spirv-dis");
    let done = dis.args(["--raw-id", "-"]).write_stdin(planish_testkit::to_bytes(module)).assert().success();
    let text = String::from_utf8_lossy(&done.get_output().stdout);
    text.lines().filter_map(|line| line.trim().strip_prefix('%')?.split_once(" = ")?.0.parse().ok()).collect()
}

#[test]
fn compact_ids_leaves_no_gap() {
    let sparse = spirv_opt(&to_words(EXAMPLE), &["-O"]).unwrap();
    assert!(results(&sparse).len() + 1 < sparse[3] as usize);
    for flags in [&["--compact-ids"][..], &["--compact-ids", "--strip-debug"], &["--compact-ids", "-O"]] {
        let compact = apply(&sparse, flags);
        validate(&compact).unwrap();
        assert!(results(&compact).into_iter().eq(1..compact[3]), "{flags:?}");
    }
    assert!(apply(&sparse, &["--compact-ids"]) == spirv_opt(&sparse, &["--compact-ids"]).unwrap());
}

#[test]
fn the_cases_of_a_wide_switch_are_not_taken_for_ids() {
    let code = "OpSelectionMerge %end None; OpSwitch %one %end 2 %a 0x300000004 %b
        %a = OpLabel; OpBranch %end; %b = OpLabel; OpBranch %end; %end = OpLabel";
    let module = shader("OpCapability Int64", "", "%ulong = OpTypeInt 64 0; %one = OpConstant %ulong 1", code);
    let text = listing(&module, &["--canonicalize-ids"]);
    assert!(text.contains(" 2 %") && text.contains(" 12884901892 %"), "{text}");
}

#[test]
fn canonical_ids_depend_on_nothing_but_the_code() {
    let module = to_words(EXAMPLE);
    let canonical = apply(&module, &["--canonicalize-ids"]);
    validate(&canonical).unwrap();
    let renumbered = apply(&module, &["--compact-ids"]);
    assert!(renumbered != module && apply(&renumbered, &["--canonicalize-ids"]) == canonical);
    assert!(apply(&canonical, &["--compact-ids"]) == renumbered);
    assert!(apply(&module, &["--canonicalize-ids", "-O"]) == apply(&apply(&module, &["-O"]), &["--canonicalize-ids"]));
}

#[test]
fn an_edit_to_the_source_keeps_most_canonical_ids() {
    let ids = |extra: &str| {
        let source = format!(
            "#version 450\nlayout(binding = 0) buffer B {{ float x[]; }};
            void main() {{ {extra} for (int i = 0; i < 9; i++) x[i] = sin(x[i + 1]) * 2.0 + sqrt(x[i * 3]); }}"
        );
        results(&apply(&compile_glsl(&source).unwrap(), &["--canonicalize-ids"]))
    };
    let (before, after) = (ids(""), ids("uvec2 v = gl_WorkGroupID.xy; v >>= 5u;"));
    let kept = before.intersection(&after).count();
    assert!(kept * 10 >= before.len() * 9, "{kept} of {}", before.len());
}
