//! The flags that set, freeze and fold specialisation constants.

use planish_testkit::compile_glsl;

use super::{assert_lacks, listing};
use crate::assert_mentions;
use crate::spirv_opt::failure;

fn module() -> Vec<u32> {
    let source = "#version 450
        layout(local_size_x_id = 4) in;
        layout(constant_id = 0) const int N = 3; layout(constant_id = 1) const bool ON = false;
        layout(constant_id = 2) const double SCALE = 0.5lf; layout(constant_id = 3) const uint UNUSED = 9u;
        const int TWICE = N * 2;
        layout(binding = 0) buffer B { int x; double y; };
        void main() { x = TWICE; if (ON) y = SCALE; }";
    compile_glsl(source).unwrap()
}

const SET: &str = "--set-spec-const-default-value";

#[test]
fn new_defaults_stay_specialisable() {
    let text = listing(&module(), &[SET, "0:-21 1:true  2:0.1 77:1", &format!("{SET}=3:0x10")]);
    let values = ["%N = OpSpecConstant %int -21", "%ON = OpSpecConstantTrue", "%double 0.1000000000000000", "%uint 16"];
    assert_mentions(&text, &values);
    assert_mentions(&text, &["SpecId 0", "SpecId 1", "SpecId 2", "SpecId 3", "SpecId 4", "OpSpecConstantOp"]);
}

#[test]
fn a_default_must_suit_its_type() {
    assert_mentions(&failure(&module(), &[SET, "0:1.5"]), &["error: line 0: ", &SET[2..], "1.5"]);
    assert_mentions(&failure(&module(), &[SET, "3:-1"]), &["-1"]);
    assert_mentions(&failure(&module(), &[SET, "0:1 0:2"]), &["id 0 is given twice"]);
}

#[test]
fn freezing_makes_the_defaults_final() {
    let text = listing(&module(), &[SET, "0:21", "--freeze-spec-const"]);
    assert_lacks(&text, &["SpecId", "OpSpecConstant ", "OpSpecConstantFalse"]);
    assert_mentions(&text, &["OpConstant %int 21", "OpConstantFalse", "OpSpecConstantOp"]);
}

#[test]
fn folding_computes_only_what_is_frozen() {
    assert_mentions(&listing(&module(), &["--fold-spec-const-op-composite"]), &["OpSpecConstantOp", "SpecId 0"]);
    for last in ["--fold-spec-const-op-composite", "-O"] {
        let text = listing(&module(), &[SET, "0:21 4:64", "--freeze-spec-const", last]);
        assert_lacks(&text, &["Spec"]);
        assert_mentions(&text, &["OpConstant %int 42", "OpConstant %uint 64", "BuiltIn WorkgroupSize"]);
    }
}
