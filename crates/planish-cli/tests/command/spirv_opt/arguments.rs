//! Spellings, exit statuses and error lines.

use std::process::Command;

use planish::{Goal, Step};
use planish_testkit::{compile_glsl, disassemble, to_bytes, to_words, validate};

use super::changes::shader;
use super::{apply, failure};
use crate::{Desk, EXAMPLE, assert_mentions, from_the_future, optimized};

const DOCS: &str = include_str!("../../../../../docs/spirv-opt.md");

/// The flags in the first column of the table under a heading, with a value where one is needed.
fn documented(heading: &str) -> Vec<String> {
    let section = DOCS.split("\n## ").find(|section| section.lines().next() == Some(heading)).unwrap();
    let cells = section.lines().filter_map(|line| line.strip_prefix("| ")?.split(" | ").next());
    let flags = cells.flat_map(|cell| cell.split(['`', '['])).filter(|part| part.starts_with('-') && *part != "---");
    flags.map(|flag| flag.replace("=N", "=2")).collect()
}

fn stderr(command: &mut assert_cmd::Command, status: i32) -> String {
    String::from_utf8(command.assert().code(status).get_output().stderr.clone()).unwrap()
}

#[test]
fn every_flag_of_the_real_tool_is_documented() {
    let help = Command::new("spirv-opt").arg("--help").output().unwrap().stdout;
    let help = String::from_utf8(help).unwrap();
    let flags: Vec<&str> = help
        .lines()
        .filter(|line| line.starts_with("  -"))
        .map(|line| line.trim().split([' ', '=', '[', ',']).next().unwrap())
        .collect();
    assert!(flags.len() > 70, "{flags:?}");
    for flag in flags {
        assert!(["`", "=", "[", " "].iter().any(|end| DOCS.contains(&format!("`{flag}{end}"))), "{flag}");
    }
}

#[test]
fn both_names_give_the_same_module() {
    let desk = Desk::new();
    for (flag, goal) in [("-O", Goal::Speed), ("-Os", Goal::Size)] {
        let expected = optimized(|o| o.goal = goal);
        desk.spirv_opt([flag, "in.spv", "-o", "out.spv"]).assert().success().stdout("").stderr("");
        assert!(desk.holds("out.spv", &expected));
        // With no input, both read standard input.
        desk.spirv_opt([flag, "-o", "-"]).write_stdin(EXAMPLE).assert().success().stdout(expected.clone());
        desk.command(&format!("opt {flag} -o -")).write_stdin(EXAMPLE).assert().success().stdout(expected);
    }
}

#[test]
fn only_planish_opt_optimises_by_default() {
    let words = to_words(EXAMPLE);
    assert!(apply(&words, &[]) == words);
    assert!(Desk::new().output("opt in.spv -o -") == optimized(|_| {}));
    assert!(Desk::new().output("opt --switch-descriptorset=8:9 in.spv -o -") == EXAMPLE);
}

#[test]
fn each_optimisation_gives_a_valid_module_and_a_stand_in_says_so() {
    let desk = Desk::new();
    for (heading, warns) in [("Optimisations", false), ("Optimisations that Planish lacks", true)] {
        let flags = documented(heading);
        assert!(flags.len() > 5);
        for flag in &flags {
            let said = stderr(&mut desk.spirv_opt([flag, "in.spv", "-o", "out.spv"]), 0);
            let name = flag.split('=').next().unwrap();
            assert_eq!(
                said.starts_with(&format!("warning: line 0: {name}: Planish has no such pass")),
                warns,
                "{said}"
            );
        }
        desk.spirv_opt(&flags).args(["in.spv", "-o", "out.spv"]).assert().success();
        validate(&to_words(&std::fs::read(desk.path("out.spv")).unwrap())).unwrap();
    }
}

#[test]
fn optimisations_run_in_the_order_given() {
    let steps = |names: [&str; 2]| optimized(|o| o.steps = names.map(|name| Step::Pass(name.parse().unwrap())).into());
    let run = |flags: [&str; 2]| to_bytes(&apply(&to_words(EXAMPLE), &flags));
    assert!(steps(["promote", "simplify"]) != steps(["simplify", "promote"]));
    assert!(run(["--scalar-replacement=0", "--ccp"]) == steps(["promote", "simplify"]));
    assert!(run(["--ccp", "--ssa-rewrite"]) == steps(["simplify", "promote"]));
}

#[test]
fn only_dead_code_elimination_drops_a_binding() {
    let module = compile_glsl("#version 450\nlayout(binding = 3) buffer B { uint unused; }; void main() {}").unwrap();
    let keeps = |flags: &[&str]| disassemble(&apply(&module, flags)).unwrap().contains("Binding 3");
    assert!(keeps(&["--eliminate-dead-const", "--ccp"]));
    assert!(!keeps(&["--eliminate-dead-code-aggressive"]));
    assert!(keeps(&["--eliminate-dead-code-aggressive", "--preserve-bindings"]));
}

#[test]
fn anything_else_is_refused_by_name() {
    let (desk, flags) = (Desk::new(), documented("Refused"));
    assert!(flags.len() > 10);
    for flag in flags {
        let said = stderr(&mut desk.spirv_opt([&flag, "in.spv", "-o", "out.spv"]), 1);
        assert!(said.starts_with(&format!("error: line 0: Unsupported flag '{flag}'")), "{said}");
    }
    assert_eq!(desk.files("."), ["in.spv"]);
}

#[test]
fn a_wrong_flag_has_status_1_under_both_names() {
    let desk = Desk::new();
    for (flags, message) in [
        ("--frobnicate", "Unknown flag '--frobnicate'"),
        ("-ccp", "Unknown flag '-ccp'"),
        ("-O3", "Unknown flag '-O3'"),
        ("--struct-packing=S:std430", "Unsupported flag '--struct-packing'"),
        ("--convert-to-sampled-image 0:1", "Unsupported flag '--convert-to-sampled-image'"),
        ("--target-env=vulkan9", "Invalid argument for --target-env"),
        ("--max-id-bound=5", "Invalid argument for --max-id-bound: '5': the max id bound must be at least 0x3FFFFF"),
        ("--scalar-replacement=-1", "Invalid argument for --scalar-replacement"),
        ("--reduce-load-size=half", "Invalid argument for --reduce-load-size"),
        ("--loop-unroll-partial=0", "Invalid argument for --loop-unroll-partial"),
        ("--switch-descriptorset=1", "Invalid argument for --switch-descriptorset"),
        ("--set-spec-const-default-value 1", "Invalid argument for --set-spec-const-default-value"),
    ] {
        let arguments = format!("{flags} in.spv -o out.spv");
        let said = stderr(&mut desk.spirv_opt(arguments.split(' ')), 1);
        assert!(said.starts_with(&format!("error: line 0: {message}")) && said.lines().count() == 1, "{said}");
        assert_eq!(desk.run(&format!("opt {arguments}"), 1), said);
    }
    assert_eq!(desk.files("."), ["in.spv"]);
}

#[test]
fn every_other_failure_has_status_1_too() {
    let desk = Desk::new();
    desk.write("cut.spv", &EXAMPLE[..24]);
    for (arguments, start) in [
        ("in.spv", "error: -o required"),
        ("in.spv -o", "error: "),
        ("in.spv -o a.spv -o b.spv", "error: -o is given more than once"),
        ("in.spv in.spv -o out.spv", "error: More than one input file specified"),
        ("absent.spv -o out.spv", "error: absent.spv: cannot read"),
        ("cut.spv -o out.spv", "error: line 0: cut.spv: word 5: "),
        ("-Oconfig=absent in.spv -o out.spv", "error: absent: cannot read"),
    ] {
        let said = stderr(&mut desk.spirv_opt(arguments.split(' ')), 1);
        assert!(said.starts_with(start), "{said}");
    }
    assert_eq!(desk.files("."), ["cut.spv", "in.spv"]);
}

#[test]
fn help_and_version_go_to_standard_output() {
    let shown = |flag| String::from_utf8(Desk::new().spirv_opt([flag]).assert().success().get_output().stdout.clone());
    assert_mentions(&shown("--version").unwrap(), &["Planish", "SPIRV-Tools v2026.4"]);
    let help = shown("--help").unwrap();
    assert_mentions(&help, &["Usage: spirv-opt ", "-Oconfig=", "--ssa-rewrite", "--trim-capabilities", "spirv-val"]);
    // Builds search the help to see whether they can pass a flag.
    assert!(!help.contains("--graphics-robust-access"));
}

#[test]
fn the_target_limits_the_version_and_the_ids() {
    let mut words = to_words(EXAMPLE);
    assert_mentions(&failure(&words, &["--target-env=vulkan1.0", "-O"]), &["error: line 0: ", "1.3", "up to 1.0"]);
    assert!(apply(&words, &["--target-env=vulkan1.1"]) == words);
    words[3] = 0x50_0000;
    assert_mentions(&failure(&words, &["--max-id-bound=4194303"]), &["id bound is 5242880"]);
    assert!(apply(&words, &["--max-id-bound=0x500000"]) == words);
}

#[test]
fn a_relaxed_struct_store_is_read() {
    let module = |member: &str| {
        let declarations = format!(
            "%float = OpTypeFloat 32; %seven = OpConstant %uint 7; %A = OpTypeStruct %uint; %B = OpTypeStruct {member}
            %OuterA = OpTypeStruct %A; %OuterB = OpTypeStruct %B; %a = OpConstantComposite %A %seven
            %outer = OpConstantComposite %OuterA %a; %p = OpTypePointer Workgroup %OuterB; %v = OpVariable %p Workgroup"
        );
        shader("", "", &declarations.replace('\n', ";"), "OpStore %v %outer Volatile")
    };
    let stored = apply(&module("%uint"), &["--relax-struct-store", "-O"]);
    validate(&stored).unwrap();
    assert_mentions(&disassemble(&stored).unwrap(), &["OpStore", "OpConstant %uint 7"]);
    assert_mentions(&failure(&module("%float"), &["--relax-struct-store", "-O"]), &["Store: "]);
}

#[test]
fn a_configuration_file_is_its_flags_however_it_was_saved() {
    let module = compile_glsl("#version 450\nlayout(constant_id = 1) const uint N = 1u; layout(binding = 0) buffer B { uint x; }; void main() { uint n = N; x = n; }").unwrap();
    let expected = apply(&module, &["--ccp", "--set-spec-const-default-value", "1:7 2:8", "-Os", "--strip-debug"]);
    let text = "# caf\u{e9} --frobnicate\n--set-spec-const-default-value \"1:7 2:8\"\t-Os # why\n\n";
    let windows = format!("\u{FEFF}{}", text.replace('\n', "\r\n"));
    let wide: Vec<u8> = windows.encode_utf16().flat_map(u16::to_le_bytes).collect();
    let desk = Desk::new();
    for bytes in [text.as_bytes(), windows.as_bytes(), &wide] {
        desk.write("flags", bytes);
        let config = format!("-Oconfig={}", desk.path("flags").display());
        assert!(apply(&module, &["--ccp", &config, "--strip-debug"]) == expected);
    }
    for (text, message) in [("-O\r\n-Oconfig=flags", "flags:2: -Oconfig="), ("\"-O", "flags:1: a quotation mark")] {
        desk.write("flags", text.as_bytes());
        assert_mentions(&desk.run("opt -Oconfig=flags in.spv -o out.spv", 1), &[message]);
    }
}

#[test]
fn a_module_from_the_future_gets_a_warning_or_its_change() {
    let (desk, future) = (Desk::new(), to_words(&from_the_future()));
    desk.write("new.spv", &from_the_future());
    let said = stderr(&mut desk.spirv_opt(["-O", "new.spv", "-o", "out.spv"]), 0);
    assert!(
        said.starts_with("warning: line 0: new.spv: word 7: ") && desk.holds("out.spv", &from_the_future()),
        "{said}"
    );

    let mut stripped = apply(&future, &["--strip-debug"]);
    assert_mentions(&desk.run("opt -O --strip-debug new.spv -o out.spv", 0), &["notice: "]);
    assert!(desk.holds("out.spv", &from_the_future()));
    stripped.remove(7);
    assert!(stripped == apply(&to_words(EXAMPLE), &["--strip-debug"]) && stripped.len() * 4 < EXAMPLE.len());

    for flag in ["--compact-ids", "--trim-capabilities", "--remove-unused-interface-variables", "--freeze-spec-const"] {
        assert_mentions(&failure(&future, &[flag]), &[&flag[2..], "word 7: "]);
    }
}
