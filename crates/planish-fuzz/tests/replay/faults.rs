//! Each fault that fuzzing has found, as the smallest module that shows it. `!N` is the word `N` as it is.

use planish_testkit::{Skeleton, to_bytes};

/// A shader with these lines among its annotations, its declarations and its code.
fn module(parts: [&str; 3]) -> Vec<u32> {
    let [annotations, declarations, body] = parts.map(String::from);
    Skeleton { annotations, declarations, body, ..Skeleton::default() }.assemble().unwrap()
}

/// Runs the targets, and gives the reader's complaint, if any.
fn run(parts: [&str; 3]) -> Option<String> {
    let words = module(parts);
    planish_fuzz::reader(&to_bytes(&words));
    planish_fuzz::pipeline(&to_bytes(&words));
    planish_fuzz::interpreter(&to_bytes(&words));
    planish_spirv::read(&words).err().map(|error| error.to_string())
}

#[track_caller]
fn assert_refused(parts: [&str; 3], cause: &str) {
    let complaint = run(parts).expect("the module was read");
    assert!(complaint.contains(cause), "{complaint}");
}

#[track_caller]
fn assert_read(parts: [&str; 3]) {
    assert_eq!(run(parts), None);
}

#[test]
fn a_label_with_operands() {
    assert_read(["", "", "OpBranch %next\n !0x400F8 %next !0 !0\n %y = OpPhi %uint %x %entry\n OpStore %out %y"]);
}

#[test]
fn an_execution_mode_of_something_that_is_not_a_function() {
    assert_refused(["OpExecutionMode %out LocalSize 1 1 1", "", ""], "not a function");
}

#[test]
fn a_declaration_in_a_body() {
    for code in ["%s = OpString \"s\"", "%t = OpTypeRayQueryKHR", "%g = OpDecorationGroup"] {
        assert_refused(["", "", code], "cannot stand in a function's body");
    }
    assert_refused(["", "", "%v = OpVariable %shared Workgroup"], "in Function storage");
}

/// Ends the current function, and starts another.
fn then_function(name: &str, control_and_type: &str, parameters: &str) -> String {
    format!(
        "OpReturn\n OpFunctionEnd\n %{name} = OpFunction %void {control_and_type}\n {parameters}\n %{name}_entry = OpLabel"
    )
}

#[test]
fn the_result_of_a_call_that_has_none() {
    let callee = then_function("f", "None %action", "");
    let code = format!("%r = OpFunctionCall %void %f\n %y = OpGroupNonUniformSMin %uint %one Reduce %r\n {callee}");
    assert_refused(["", "", &code], "a call with no result");
}

#[test]
fn an_unreached_call_to_a_function_that_loses_a_parameter() {
    let callee = then_function("f", "DontInline %takes", "%unused = OpFunctionParameter %uint");
    let unreached = then_function("g", "None %action", "");
    let code = format!(
        "%r = OpFunctionCall %void %f %x
        {callee}\n OpStore %out %one
        {unreached}\n %s = OpFunctionCall %void %f %one"
    );
    assert_read(["", "%takes = OpTypeFunction %void %uint", &code]);
}

#[test]
fn a_line_in_a_file_that_is_not_a_string() {
    assert_refused(["", "OpLine %glsl 1 1\n %two = OpConstant %uint 2", "OpStore %out %two"], "not a string");
}

#[test]
fn an_extended_instruction_before_its_set() {
    let declarations =
        "%s = OpTypeSampler\n !0x6000C %uint %early %late !38 %one\n %late = OpExtInstImport \"GLSL.std.450\"";
    assert_refused(["", declarations, "OpStore %out %early"], "is not imported before");
}

#[test]
fn a_void_result_where_a_value_must_be() {
    let import = "%notes = OpExtInstImport \"NonSemantic.Notes\"";
    let note = "%note = OpExtInst %void %notes 1";
    let phi = format!("{note}\n OpBranch %next\n %next = OpLabel\n %y = OpPhi %void %note %entry");
    assert_refused([import, "", &phi], "is not a value");

    let after_a_loop = format!(
        "OpBranch %top\n %top = OpLabel\n {note}\n OpLoopMerge %end %top None\n OpBranchConditional %c %top %end
        %end = OpLabel\n %later = OpExtInst %void %notes 2 %note"
    );
    assert_refused([import, "", &after_a_loop], "used after its construct");

    let function = then_function("f", "None %takes", "%nothing = OpFunctionParameter %void");
    assert_refused(["", "%takes = OpTypeFunction %void %void", &function], "FunctionParameter");
}

#[test]
fn a_second_boolean_type() {
    let folds = "%same = OpIEqual %bool %x %x\n %y = OpSelect %uint %same %x %one\n OpStore %out %y";
    assert_refused(["OpDecorate %bool RelaxedPrecision", "", folds], "TypeBool is decorated");
    assert_refused(["", "%again = OpTypeBool", folds], "declared twice");
}

#[test]
fn an_array_whose_length_is_not_an_earlier_number() {
    assert_refused(["", "%array = OpTypeArray %uint %array", ""], "TypeArray");
    assert_refused(["", "%array = OpTypeArray %uint %later\n %later = OpConstant %uint 2", ""], "TypeArray");
    assert_refused(["", "%array = OpTypeArray %uint %main", ""], "TypeArray");
}

#[test]
fn a_function_or_a_composite_where_neither_can_be_written() {
    let helper = then_function("f", "None %action", "");
    assert_refused(["", "%k = OpSpecConstantOp %uint IAdd %one %f", &helper], "SpecConstantOp");

    let pair = "%pair = OpTypeStruct %uint %uint\n %ones = OpConstantComposite %pair %one %one";
    assert_refused(["OpExecutionModeId %main LocalSizeId %one %one %ones", pair, ""], "a composite");
}

#[test]
fn many_descriptors_that_each_repeat_many_decorations() {
    let listed = "OpEntryPoint GLCompute %main \"other\" %out %all\n OpDecorate %all Binding 0\n";
    let annotations = listed.to_owned() + &"OpDecorate %all DescriptorSet 0\n".repeat(2000);
    let declarations = "%sampler = OpTypeSampler\n %count = OpConstant %uint 100\n %array = OpTypeArray %sampler %count
        %to_all = OpTypePointer UniformConstant %array\n %all = OpVariable %to_all UniformConstant";
    let mut options = planish::Options::default();
    options.steps = vec![planish::Step::Change(planish::Change::SplitDescriptors)];
    let outcome = planish::optimize(&module([&annotations, declarations, ""]), &options);
    assert!(outcome.is_err_and(|error| error.to_string().contains("2 MiB")));
}
