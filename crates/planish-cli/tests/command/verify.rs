//! `planish verify` and `planish opt --verify`

use planish_testkit::{assemble, compile_glsl, disassemble, to_bytes};

use crate::{Desk, assert_mentions};

const HEAD: &str = "layout(constant_id = 0) const uint K = 2; layout(binding = 0) buffer B { uint at; uint d[8]; };";

fn verify(before: &str, after: &str, flags: &str, status: i32) -> String {
    let desk = Desk::new();
    desk.compile("a.comp", &format!("{HEAD} void main() {{ {before} }}"));
    desk.compile("b.comp", &format!("{HEAD} void main() {{ {after} }}"));
    let done = desk.command(&format!("verify a.spv b.spv {flags}")).assert().code(status);
    String::from_utf8_lossy(&done.get_output().stdout).into_owned()
}

#[test]
fn the_status_gives_the_verdict() {
    assert_mentions(&verify("d[1] *= 2;", "d[1] <<= 1;", "--trials 20", 0), &["agree on 20 inputs", "100%"]);
    assert_mentions(&verify("d[1] *= 2;", "d[1] *= 3;", "--seed 7", 1), &["differ: d[1] at byte 8 of B", "seed 7"]);
    assert_mentions(&verify("uint x; d[1] = x;", "d[1] = 0;", "--trials 20", 2), &["cannot judge"]);
}

#[test]
fn constants_are_varied_unless_the_user_fixes_them() {
    verify("d[1] = K;", "d[1] = 2;", "--seed 0", 1);
    verify("d[1] = K;", "d[1] = 2;", "--default-specs", 0);
    verify("d[1] = K;", "d[1] = 5;", "--spec K=5", 0);
}

#[test]
fn an_error_is_not_taken_for_a_difference() {
    assert_mentions(&Desk::new().run("verify in.spv absent.spv", 2), &["absent.spv: cannot read"]);
}

#[test]
fn a_remainder_agrees_with_the_formula_that_wgsl_gets() {
    let desk = Desk::new();
    desk.compile("a.comp", "layout(binding = 0) buffer B { float f[3]; }; void main() { f[0] = mod(f[1], f[2]); }");
    assert_mentions(&desk.run("opt --verify a.spv -o out.wgsl", 0), &["before and after agree"]);
}

#[test]
fn opt_verifies_what_it_writes() {
    let desk = Desk::new();
    desk.compile("a.comp", &format!("{HEAD} void main() {{ d[1] += K; }}"));
    desk.write("a.wgsl", b"override k = 2u; @group(0) @binding(0) var<storage, read_write> d: u32; @compute @workgroup_size(1) fn main() { d += k; }");
    for arguments in [
        "a.spv -o out.spv",
        "a.spv -o out.spv --spec K=9",
        "a.spv -o out.spv -O --set-spec-const-default-value=0:4 --freeze-spec-const --switch-descriptorset=0:3",
        "a.wgsl -o out.wgsl --minify --spec k=3",
    ] {
        assert_mentions(&desk.run(&format!("opt --verify {arguments}"), 0), &["before and after agree"]);
    }
    desk.compile("g.comp", "layout(binding = 0) buffer B { uint x; }; void main() { while (true) x++; }");
    assert_mentions(&desk.run("opt --verify g.spv -o unjudged.spv", 0), &["notice: g.spv: not verified", "step limit"]);
    assert!(desk.path("unjudged.spv").exists());
}

#[test]
fn opt_names_the_pass_at_fault_and_writes_nothing() {
    // The module breaks its promise not to write the buffer, so a load that is reused gives another result.
    let body = "uint first = d[0]; d[at & 7] = 9; d[1] = first + d[0];";
    let text = disassemble(&compile_glsl(&format!("#version 460\n{HEAD} void main() {{ {body} }}")).unwrap()).unwrap();
    let promise = "OpDecorate %_ NonWritable\nOpDecorate %_ Restrict\nOpDecorate %_ DescriptorSet";
    let desk = Desk::new();
    desk.write("liar.spv", &to_bytes(&assemble(&text.replace("OpDecorate %_ DescriptorSet", promise)).unwrap()));
    desk.write("out.spv", b"as it was");
    assert_mentions(
        &desk.run("opt --verify liar.spv -o out.spv", 1),
        &["error: liar.spv: `simplify` changes what it does", "d[1]"],
    );
    assert!(desk.holds("out.spv", b"as it was"));
}

#[test]
fn folders_are_compared_file_by_file() {
    let desk = Desk::new();
    let compile = |name: &str, body: &str| desk.compile(name, &format!("{HEAD} void main() {{ {body} }}"));
    let summary = |status: i32| {
        let done = desk.command("verify old old/new --trials 20 -j 2").assert().code(status);
        [&done.get_output().stdout, &done.get_output().stderr].map(|bytes| String::from_utf8_lossy(bytes).into_owned())
    };
    compile("old/deep/same.comp", "d[1] *= 2;");
    compile("old/new/deep/same.comp", "d[1] <<= 1;");
    assert_eq!(summary(0)[0], "1 agree, 0 differ, 0 not judged, 0 failed\n");

    compile("old/open.comp", "uint x; d[1] = x;");
    compile("old/new/open.comp", "d[1] = 0;");
    compile("old/lost.comp", "d[1] = 0;");
    let [printed, errors] = summary(2);
    assert_mentions(&printed, &["open.spv: cannot judge", "1 agree, 0 differ, 1 not judged, 1 failed"]);
    assert_mentions(&errors, &["lost.spv: cannot read"]);

    compile("old/new/lost.comp", "d[1] = 1;");
    assert_mentions(&summary(1)[0], &["lost.spv: differ: d[1]", "1 agree, 1 differ, 1 not judged, 0 failed"]);
    assert_mentions(&desk.run("verify old in.spv", 2), &["in.spv: it must be a folder"]);
}

/// The value that a difference says was there, and the one that is.
fn was_and_is(verdict: &str) -> [&str; 2] {
    let (was, is) = verdict.lines().next().unwrap().rsplit_once(" was ").unwrap().1.split_once(" and is ").unwrap();
    [was, is]
}

#[test]
fn run_replays_the_input_of_a_difference() {
    let compute = format!(
        "{HEAD} layout(push_constant) uniform P {{ uint p; }}; void main() {{ if (K == 4 && p == 77) d[1] += at * FACTOR; }}"
    );
    let fragment = "layout(binding = 0) uniform sampler2D map; layout(location = 0) in vec2 uv;
        layout(location = 0) out float colour; void main() { colour = texture(map, uv).x * FACTOR; }";
    for (stage, source) in [("comp", &compute[..]), ("frag", fragment)] {
        let desk = Desk::new();
        desk.compile(&format!("a.{stage}"), &source.replace("FACTOR", "3"));
        desk.compile(&format!("b.{stage}"), &source.replace("FACTOR", "5"));
        let done = desk.command("verify a.spv b.spv").assert().code(1);
        let verdict = String::from_utf8_lossy(&done.get_output().stdout).into_owned();
        let repeat = verdict.split_once("to repeat it: planish ").unwrap().1.trim_end();
        let [was, is] = was_and_is(&verdict);
        let [first, second] = [desk.text(&repeat.replace("b.spv", "a.spv")), desk.text(repeat)];
        assert!(first.contains(was) && second.contains(is) && first != second, "{verdict}{first}{second}");
    }
}

#[test]
fn a_replay_shows_writes_that_lie_far_into_a_buffer_or_behind_a_pointer() {
    let source = "#extension GL_EXT_buffer_reference : require
        layout(buffer_reference) buffer Far { uint x; }; layout(push_constant) uniform P { Far far; };
        layout(binding = 0) buffer B { uint d[]; }; void main() { PLACE = NUMBER; }";
    for (place, line) in [("far.x", ".bin = 0x00000c0d"), ("d[9000]", "byte 36000 of B (binding 0.0) = 0x00000c0d")] {
        let desk = Desk::new();
        desk.compile("a.comp", &source.replace("PLACE", place).replace("NUMBER", "0xA0B"));
        desk.compile("b.comp", &source.replace("PLACE", place).replace("NUMBER", "0xC0D"));
        desk.command("verify a.spv b.spv --save-input in").assert().code(1);
        assert_mentions(&desk.text("run b.spv --replay in"), &[line]);
    }
}

#[cfg(unix)]
#[test]
fn linked_folders_are_compared_and_odd_names_are_quoted() {
    let desk = Desk::new();
    for (side, factor) in [("a", 3), ("b", 5)] {
        desk.compile(&format!("{side}.comp"), &format!("{HEAD} void main() {{ d[1] += at * {factor}; }}"));
        for folder in [side.to_owned(), format!("real-{side}")] {
            std::fs::create_dir(desk.path(&folder)).unwrap();
        }
        std::fs::rename(desk.path(&format!("{side}.spv")), desk.path(&format!("real-{side}/x $y.spv"))).unwrap();
        std::os::unix::fs::symlink(desk.path(&format!("real-{side}")), desk.path(&format!("{side}/link"))).unwrap();
    }
    let done = desk.command("verify a b --save-input in").assert().code(1);
    assert_mentions(&String::from_utf8_lossy(&done.get_output().stdout), &["run 'b/link/x $y.spv' --replay"]);
}

/// Users keep such folders, so this one must open in every later version.
#[test]
fn a_stored_input_of_format_1_is_read_and_a_bad_one_is_named() {
    const STORED: &str = r#"{"format": 1, "entry_point": "main", "constants": {"0": 5}, "subgroup_size": 32,
        "groups": [2, 1, 1], "invocations": 16, "push_constants": [], "buffers": [null],
        "bindings": [{"set": 0, "binding": 0, "buffer": 0}],
        "samplers": [{"set": 0, "binding": 1, "linear": true, "wrap": "clamp"}], "inputs": {}}"#;
    let desk = Desk::new();
    desk.compile("a.comp", &format!("{HEAD} void main() {{ d[gl_WorkGroupID.x] = at * K; }}"));
    desk.write("input/0.bin", &to_bytes(&[7, 0, 0, 0, 0, 0, 0, 0, 0]));
    for text in [STORED.to_owned(), format!("\u{FEFF}{}", STORED.replace('\n', "\r\n"))] {
        desk.write("input/input.json", text.as_bytes());
        assert_mentions(&desk.text("run a.spv --replay input"), &["d = 35, 35, 0"]);
    }
    let faults = [
        (r#""format": 1"#, r#""format": 2"#, "it has format 2"),
        (r#""buffer": 0"#, r#""buffer": 3"#, "there is no buffer 3"),
        ("[null]", "[null, null]", "1.bin: cannot read"),
        ("[null]", r#"[{"size": [2, 2, 1], "layers": 1, "levels": 1}]"#, "its image has 64"),
        ("[2, 1, 1]", "[2, 1]", "line 2"),
    ];
    for (good, bad, cause) in faults {
        desk.write("input/input.json", STORED.replace(good, bad).as_bytes());
        assert_mentions(&desk.run("run a.spv --replay input", 1), &["input.json", cause]);
    }
    desk.run("run a.spv --replay input --groups 2", 2);
}
