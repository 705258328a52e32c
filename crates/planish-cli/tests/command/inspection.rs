//! Looking at the IR, the passes and the times.

use planish::Pass;

use crate::{Desk, EXAMPLE, assert_mentions, optimized};

#[test]
fn print_shows_the_ir() {
    let text = String::from_utf8(Desk::new().output("print in.spv")).unwrap();
    assert_eq!(text, planish::print(&planish::words_from_bytes(EXAMPLE).unwrap()).unwrap());
    assert_mentions(&text, &["cameraRay"]);
}

#[test]
fn passes_lists_each_pass_on_a_line() {
    let text = String::from_utf8(Desk::new().output("passes")).unwrap();
    assert_eq!(text.lines().count(), Pass::all().count());
    for (line, pass) in text.lines().zip(Pass::all()) {
        assert!(line.starts_with(pass.name()) && line.ends_with(pass.about()), "{line}");
    }
}

#[test]
fn passes_lists_each_rule_on_a_line() {
    let text = String::from_utf8(Desk::new().output("passes --rules")).unwrap();
    assert_eq!(text.lines().count(), planish::Rule::all().count());
    assert_mentions(&text, &["merge-shifts ", " if c + d < width => shift(a, c + d); shift = ShiftLeftLogical|"]);
}

#[test]
fn print_after_shows_only_the_pass_that_is_named() {
    let said = Desk::new().run("opt in.spv -o out.spv --passes promote,dce --print-after promote", 0);
    assert_mentions(&said, &["in.spv, after promote", "cameraRay"]);
    assert!(!said.contains("after dce"));
}

#[test]
fn stats_give_the_sizes_and_a_row_for_each_stage() {
    let desk = Desk::new();
    let after = optimized(|o| o.passes = Some(vec!["promote".parse().unwrap()])).len();
    for target in ["-o out.spv", "--out-dir out"] {
        let said = desk.run(&format!("opt in.spv {target} --passes promote --stats"), 0);
        assert_mentions(&said, &[&format!("{} -> {after} bytes", EXAMPLE.len())]);
        let rows: Vec<&str> = said.lines().skip(1).filter_map(|line| line.split(' ').next()).collect();
        assert_eq!(rows, ["stage", "read", "promote", "write", "total"]);
    }
}

#[test]
fn inspection_leaves_standard_output_to_the_module() {
    Desk::new().command("opt in.spv -o - --stats --print-after dce").assert().success().stdout(optimized(|_| {}));
}

#[test]
fn completions_know_the_commands_and_the_flags() {
    let desk = Desk::new();
    for shell in ["bash", "elvish", "fish", "powershell", "zsh"] {
        let script = String::from_utf8(desk.output(&format!("completions {shell}"))).unwrap();
        assert_mentions(&script, &["planish", "passes", "out-dir", "trim-capabilities"]);
        assert!(!script.contains("graphics-robust-access"), "{shell}");
    }
    assert_mentions(&desk.run("completions cmd", 2), &["bash"]);
}
