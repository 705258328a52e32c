//! `planish explain`

use planish_testkit::{assemble, compile_glsl, to_bytes};
use serde_json::Value;

use crate::{Desk, EXAMPLE, assert_mentions, from_the_future, optimized};

const START: &str = r#"<script id="report" type="application/json">"#;

/// A page without its report, and the report as a browser would find it.
fn split(page: Vec<u8>) -> (String, Value) {
    let page = String::from_utf8(page).unwrap();
    let (before, rest) = page.split_once(START).unwrap();
    let (report, after) = rest.split_once("</script").unwrap();
    assert!(!report.contains('<'));
    ([before, after].concat(), serde_json::from_str(report).unwrap())
}

fn report(desk: &Desk, arguments: &str) -> Value {
    split(desk.output(&format!("explain {arguments} -o -"))).1
}

fn steps(report: &Value) -> impl DoubleEndedIterator<Item = &Value> {
    report["steps"].as_array().unwrap().iter()
}

/// The rows of each part that the steps of this name changed.
fn rows<'a>(report: &'a Value, name: &str) -> Vec<&'a str> {
    let changed =
        steps(report).filter(|step| step["name"] == name).flat_map(|step| step["changed"].as_array().unwrap());
    let text = |version: &Value| report["versions"][version.as_u64().unwrap() as usize]["rows"].as_str().unwrap();
    changed.flat_map(|version| text(version).lines()).collect()
}

#[test]
fn the_page_is_one_file_that_asks_for_no_other() {
    let desk = Desk::new();
    desk.output("explain in.spv -o report.html");
    assert_eq!(desk.files(""), ["in.spv", "report.html"]);
    let (page, _) = split(std::fs::read(desk.path("report.html")).unwrap());
    assert_mentions(&page, &["default-src 'none'", "function drawTimeline", "color-scheme"]);
    for reference in ["://", "src=", "href=", "url(", "@import", "innerHTML"] {
        assert!(!page.contains(reference), "{reference}");
    }
}

#[test]
fn the_steps_and_sizes_are_those_of_opt_with_the_same_options() {
    let desk = Desk::new();
    let small = report(&desk, "in.spv -Os --strip-debug");
    let bytes = optimized(|o| (o.goal, o.strip_debug) = (planish::Goal::Size, true)).len();
    assert_eq!(small["bytes"], serde_json::json!([EXAMPLE.len(), bytes]));
    assert!(steps(&small).all(|step| step["microseconds"].is_f64()));

    let chosen = report(&desk, "in.spv --passes promote,dce");
    let mut names: Vec<&Value> = steps(&chosen).map(|step| &step["name"]).collect();
    names.dedup();
    assert_eq!(names, ["read", "promote", "dce", "write"]);
    assert!(rows(&chosen, "read").iter().all(|row| row.starts_with(' ')));
    assert!(rows(&chosen, "promote").iter().any(|row| row.starts_with('-') && row.contains("Variable Function")));
}

#[test]
fn a_function_that_is_inlined_no_longer_counts() {
    let desk = Desk::new();
    let source = "#version 450
        layout(binding = 0) buffer B { uint data[]; };
        void helper() { data[0] *= data[1]; }
        void main() { helper(); }";
    desk.write("call.spv", &to_bytes(&compile_glsl(source).unwrap()));
    let report = report(&desk, "call.spv --passes inline");
    let [read, inline] = [0, 1].map(|index| &report["steps"][index]);
    assert_eq!((&inline["function"], &inline["dropped"][0]), (&"@main".into(), &"@helper".into()));
    // The call and one return have gone.
    assert_eq!(inline["instructions"], read["instructions"].as_u64().unwrap() - 2);
}

#[test]
fn a_change_is_a_step_of_its_own() {
    let desk = Desk::new();
    let source = "#version 450
        layout(constant_id = 0) const uint SCALE = 1u;
        layout(binding = 0) buffer B { uint data[]; };
        void main() { data[0] *= SCALE; }";
    desk.write("spec.spv", &to_bytes(&compile_glsl(source).unwrap()));
    let report = report(&desk, "spec.spv --spec SCALE=77");
    assert!(rows(&report, "spec").iter().any(|row| row.starts_with('+') && row.ends_with("77u32")));
}

#[test]
fn names_from_the_module_stay_text() {
    let desk = Desk::new();
    let name = "</script><!--<script><img src=x onerror=alert(1)> & /* page.js */ /* report */ é\u{2028}";
    let module = format!(
        r#"OpCapability Shader
        OpMemoryModel Logical GLSL450
        OpEntryPoint GLCompute %main "{name}"
        OpExecutionMode %main LocalSize 1 1 1
        OpName %main "{name}"
        %void = OpTypeVoid
        %action = OpTypeFunction %void
        %main = OpFunction %void None %action
        %entry = OpLabel
        OpReturn
        OpFunctionEnd"#
    );
    desk.write("&'name.spv", &to_bytes(&assemble(&module).unwrap()));
    let (page, report) = split(desk.output("explain &'name.spv -o -"));
    assert_eq!(page, split(desk.output("explain in.spv -o -")).0);
    assert_eq!(report["input"], "&'name.spv");
    assert!(
        rows(&report, "read")
            .iter()
            .any(|row| row.starts_with(" fn") && row.contains(name.split(" é").next().unwrap()))
    );
}

#[test]
fn nothing_is_written_over_the_input_or_for_a_module_that_was_not_read() {
    let desk = Desk::new();
    assert_mentions(&desk.run("explain in.spv -o ./in.spv", 1), &["in.spv", "overwrite"]);
    desk.write("new.spv", &from_the_future());
    assert_mentions(&desk.run("explain new.spv -o report.html", 1), &["new.spv", "nothing to explain", "word 7"]);
    desk.write("cut.spv", &EXAMPLE[..400]);
    assert_mentions(&desk.run("explain cut.spv -o report.html", 1), &["cut.spv", "word"]);
    assert!(desk.holds("in.spv", EXAMPLE));
    assert_eq!(desk.files(""), ["cut.spv", "in.spv", "new.spv"]);
}
