//! One input and one output.

use planish::{Goal, Options};
use planish_testkit::{compile_glsl_with, to_bytes};

use crate::{Desk, EXAMPLE, assert_mentions, from_the_future, optimized, optimized_module};

#[test]
fn success_is_silent() {
    let desk = Desk::new();
    assert!(desk.output("opt -O in.spv -o out.spv").is_empty());
    assert!(desk.holds("out.spv", &optimized(|_| {})));
    assert_eq!(desk.files("."), ["in.spv", "out.spv"]);
}

#[test]
fn flags_choose_the_goal_and_the_passes() {
    let desk = Desk::new();
    let (speed, size) = (optimized(|_| {}), optimized(|o| o.goal = Goal::Size));
    assert!(speed != size);
    let passes = |names: &[&str]| names.iter().map(|name| name.parse().unwrap()).collect::<Vec<_>>();
    for (flags, expected) in [
        ("", &speed),
        (" -Os", &size),
        (" -O -Os", &size),
        (" -Os -O -O", &speed),
        (" --passes ", &optimized(|o| o.passes = Some(vec![]))),
        (" --passes promote,dce", &optimized(|o| o.passes = Some(passes(&["promote", "dce"])))),
        (" --skip inline --skip promote", &optimized(|o| o.skip = passes(&["inline", "promote"]))),
    ] {
        assert!(desk.output(&format!("opt in.spv -o -{flags}")) == *expected, "{flags}");
    }
}

#[test]
fn flags_choose_what_is_kept() {
    let source = "#version 450
        layout(constant_id = 0) const int UNUSED = 1;
        layout(binding = 0) uniform Unused { float unused; };
        layout(location = 0) in float ignored;
        void main() { float dead = unused + ignored + float(UNUSED); }";
    let (desk, module) = (Desk::new(), to_bytes(&compile_glsl_with(source, "frag", &[]).unwrap()));
    desk.write("in.spv", &module);
    let check = |flag: &str, change: fn(&mut Options)| {
        let expected = optimized_module(&module, change);
        assert!(expected != optimized_module(&module, |_| {}), "{flag} does nothing here");
        assert!(desk.output(&format!("opt {flag} in.spv -o -")) == expected, "{flag}");
    };
    check("--preserve-bindings", |o| o.preserve_bindings = true);
    check("--preserve-interface", |o| o.preserve_interface = true);
    check("--preserve-spec-constants", |o| o.preserve_spec_constants = true);
    check("--strip-debug", |o| o.strip_debug = true);
}

#[test]
fn a_dash_is_a_standard_stream() {
    let desk = Desk::new();
    desk.command("opt - -o -").write_stdin(EXAMPLE).assert().success().stdout(optimized(|_| {}));
    let failed = desk.command("opt - -o -").write_stdin("").assert().code(1).stdout("");
    assert_mentions(&String::from_utf8_lossy(&failed.get_output().stderr), &["standard input: word 0", "empty"]);
}

#[test]
fn bad_input_is_explained_and_nothing_is_lost() {
    let desk = Desk::new();
    desk.write("out.spv", b"precious");
    let mut zero_length = EXAMPLE.to_vec();
    zero_length[22] = 0;
    for (bytes, message) in [
        (&b"#version 450\n"[..], "bad.spv: word 0: not a SPIR-V binary"),
        (&EXAMPLE[..24], "bad.spv: word 5: "),
        (&EXAMPLE[..1001], "bad.spv: word 250: "),
        (&zero_length, "bad.spv: word 5: "),
    ] {
        desk.write("bad.spv", bytes);
        for output in ["out.spv", "bad.spv", "new.spv"] {
            assert_mentions(&desk.run(&format!("opt bad.spv -o {output}"), 1), &[message]);
        }
        assert_mentions(&desk.run("print bad.spv", 1), &[message]);
        assert!(desk.holds("out.spv", b"precious") && desk.holds("bad.spv", bytes));
        assert_eq!(desk.files("."), ["bad.spv", "in.spv", "out.spv"]);
    }
}

#[test]
fn files_that_cannot_be_opened_are_named() {
    let desk = Desk::new();
    assert_mentions(&desk.run("opt absent.spv -o out.spv", 1), &["absent.spv: cannot read"]);
    assert_mentions(&desk.run("opt in.spv -o absent/out.spv", 1), &["absent/out.spv: cannot write"]);
    desk.write("folder/file", b"");
    assert_mentions(&desk.run("opt in.spv -o folder", 1), &["folder: cannot write"]);
    assert_eq!(desk.files("."), ["folder/file", "in.spv"]);
}

#[test]
fn a_module_from_the_future_comes_back_with_a_notice() {
    let desk = Desk::new();
    desk.write("new.spv", &from_the_future());
    assert_mentions(&desk.run("opt new.spv -o out.spv", 0), &["notice: new.spv: word ", "unchanged"]);
    assert!(desk.holds("out.spv", &from_the_future()));
}

#[test]
fn the_input_can_be_the_output() {
    let desk = Desk::new();
    desk.run("opt in.spv -o in.spv", 0);
    assert!(desk.holds("in.spv", &optimized(|_| {})));
}

#[test]
fn mistakes_in_the_arguments_are_usage_errors() {
    let desk = Desk::new();
    for (arguments, hint) in [
        ("opt in.spv", "--out-dir"),
        ("opt in.spv in.spv -o out.spv", "--out-dir"),
        ("opt in.spv -o out.spv --out-dir out", "cannot be used with"),
        ("opt - --out-dir out", "standard input"),
        ("opt in.spv -j 0 --out-dir out", "--jobs"),
        ("opt in.spv -o out.spv --passes dce,lcim", "licm"),
    ] {
        assert_mentions(&desk.run(arguments, 2), &[hint]);
    }
    assert_eq!(desk.files("."), ["in.spv"]);
}

#[test]
fn the_flags_for_hints_and_loads_act_alone_or_say_why_not() {
    let desk = Desk::new();
    let count = |flag: &str, op: &str| {
        let words = planish_testkit::to_words(&desk.output(&format!("opt {flag} a.spv -o -")));
        planish_testkit::disassemble(&words).unwrap().matches(op).count()
    };
    let looping = |limit: &str| {
        format!(
            "#extension GL_EXT_control_flow_attributes : require
            layout(binding = 0) buffer B {{ uint n, w[]; }};
            void main() {{ [[unroll]] for (uint i = 0u; i < {limit}; i++) if (w[i] > n) w[i] = i; }}"
        )
    };
    desk.compile("a.comp", &looping("30u"));
    assert_eq!([count("--loop-unroll", "OpLoopMerge"), count("-Os", "OpLoopMerge")], [0, 1]);
    desk.compile("a.comp", &looping("n"));
    assert_mentions(
        &desk.run("opt --loop-unroll a.spv -o b.spv", 0),
        &["notice", "1 of the loops marked `Unroll` stay"],
    );

    let reading = |code: &str| {
        format!(
            "struct S {{ vec4 v[20]; }}; layout(binding = 0) uniform U {{ S s; int i; }};
            layout(binding = 1) buffer B {{ vec4 o; }}; void main() {{ {code} }}"
        )
    };
    desk.compile("a.comp", &reading("S copy = s; o = copy.v[i];"));
    assert_eq!([count("--passes=", "OpLoad %S"), count("--copy-propagate-arrays", "OpLoad %S")], [1, 0]);
    desk.compile("a.comp", &reading("S copy = s; o = copy.v[3];"));
    assert_eq!([count("--ssa-rewrite", "OpLoad %S"), count("--ssa-rewrite --reduce-load-size", "OpLoad %S")], [1, 0]);
}
