//! Cooperative matrices and small floats. They are written in assembly, which older assemblers are helped with.

use planish_interp::{Buffer, Checks, Fault, FaultKind, Program, Resources, Setup};
use planish_spec::Op;

use crate::binding;

const HEAD: &str = r#"OpCapability Shader
OpMemoryModel Logical GLSL450
OpEntryPoint GLCompute %main "main" %buffer
OpExecutionMode %main LocalSize 4 1 1
OpDecorate %Block Block
OpMemberDecorate %Block 0 Offset 0
OpDecorate %words ArrayStride 4
OpDecorate %buffer DescriptorSet 0
OpDecorate %buffer Binding 0
OpDecorate %side SpecId 0
%void = OpTypeVoid
%action = OpTypeFunction %void
%bool = OpTypeBool
%uint = OpTypeInt 32 0
%byte = OpTypeInt 8 0
%float = OpTypeFloat 32
%words = OpTypeRuntimeArray %uint
%Block = OpTypeStruct %words
%BlockPointer = OpTypePointer StorageBuffer %Block
%Pointer = OpTypePointer StorageBuffer %uint
%buffer = OpVariable %BlockPointer StorageBuffer
%false = OpConstantFalse %bool
%side = OpSpecConstant %uint 2
"#;

/// Spells as raw words an instruction whose line starts with `+`.
fn raw(line: &str) -> String {
    let Some(line) = line.trim().strip_prefix('+') else { return format!("{line}\n") };
    let (id, rest) = line.split_once(" = ").map_or((None, line), |(id, rest)| (Some(id), rest));
    let mut words: Vec<&str> = rest.split_whitespace().collect();
    let op = (0..u16::MAX).map(Op).find(|op| op.name() == words[0].strip_prefix("Op")).unwrap();
    if let Some(id) = id {
        words.insert(1 + usize::from(op.info().unwrap().has_type), id);
    }
    format!("OpNop\n!{} {}\n", words.len() << 16 | usize::from(op.0), words[1..].join(" "))
}

/// Runs four invocations. `%uN` is the number N, and `%atN` points at that word of the buffer.
fn try_run(globals: &str, body: &str, data: &[u32], setup: &Setup) -> Result<Vec<u32>, Fault> {
    let numbers: String = (0..40).map(|n| format!("%u{n} = OpConstant %uint {n}\n")).collect();
    let pointers: String = (0..40).map(|n| format!("%at{n} = OpAccessChain %Pointer %buffer %u0 %u{n}\n")).collect();
    let text = format!(
        "{HEAD}{numbers}{globals}\n%main = OpFunction %void None %action\n%start = OpLabel\n{pointers}{body}\nOpReturn\nOpFunctionEnd"
    );
    let words = planish_testkit::assemble(&text.lines().map(raw).collect::<String>()).unwrap();
    let mut resources = Resources::default();
    let handle = resources.add_buffer(Buffer::from_words(data));
    resources.bind(binding(0), handle);
    Program::new(&words, setup).unwrap().dispatch([1, 1, 1], &mut resources, &Checks::default())?;
    Ok((0..data.len()).map(|index| resources.buffer(handle).get(4 * index, 4).unwrap() as u32).collect())
}

/// The `count` words that are written after the data.
fn run(globals: &str, body: &str, data: &[u32], count: usize) -> Vec<u32> {
    try_run(globals, body, &[data, &vec![0; count]].concat(), &Setup::default()).unwrap().split_off(data.len())
}

#[test]
fn a_product_does_not_depend_on_how_elements_are_shared() {
    let types = "+%A = OpTypeCooperativeMatrixKHR %uint %u3 %side %u3 %u0
        +%B = OpTypeCooperativeMatrixKHR %uint %u3 %u3 %u1 %u1
        +%C = OpTypeCooperativeMatrixKHR %uint %u3 %side %u1 %u2
        %c = OpConstantComposite %C %u10";
    let body = "+%a = OpCooperativeMatrixLoadKHR %A %at0 %u0 %u3
        +%b = OpCooperativeMatrixLoadKHR %B %at1 %u1 %u3
        +%d = OpCooperativeMatrixMulAddKHR %C %a %b %c
        %e = OpIAdd %C %d %c
        +OpCooperativeMatrixStoreKHR %at9 %e %u0 %u1";
    let data = [1, 2, 3, 4, 5, 6, 7, 8, 9, 0, 0, 0];
    for subgroup_size in [1, 2, 32] {
        let setup = Setup { subgroup_size, ..Setup::default() };
        assert_eq!(try_run(types, body, &data, &setup).unwrap()[9..], [40, 67, 0]);
        let setup = Setup { constants: vec![(0, 3)], ..setup };
        assert_eq!(try_run(types, body, &data, &setup).unwrap()[9..], [40, 67, 94]);
    }
    assert_eq!(try_run(types, body, &data[..10], &Setup::default()).unwrap_err().kind, FaultKind::OutOfBounds);
}

#[test]
fn integer_products_take_signs_and_saturation_from_their_operands() {
    let types = "+%A = OpTypeCooperativeMatrixKHR %byte %u3 %u1 %u2 %u0
        +%B = OpTypeCooperativeMatrixKHR %byte %u3 %u2 %u1 %u1
        +%C = OpTypeCooperativeMatrixKHR %uint %u3 %u1 %u1 %u2";
    let product = |flags: u32, c: u32| {
        let body = format!(
            "+%a = OpCooperativeMatrixLoadKHR %A %at0 %u0 %u1
            +%b = OpCooperativeMatrixLoadKHR %B %at1 %u1 %u1
            +%c = OpCooperativeMatrixLoadKHR %C %at2 %u0 %u1
            +%d = OpCooperativeMatrixMulAddKHR %C %a %b %c {flags}
            +OpCooperativeMatrixStoreKHR %at3 %d %u0 %u1"
        );
        run(types, &body, &[0x02FF, 0x0103, c], 1)[0]
    };
    assert_eq!([product(0, 0), product(15, 0)], [255 * 3 + 2, -1i32 as u32]);
    assert_eq!([product(15, 1 << 31), product(31, 1 << 31)], [i32::MAX as u32, 1 << 31]);
}

#[test]
fn bfloat16_is_rounded_and_multiplied() {
    let types = "+%brain = OpTypeFloat 16 0
        +%F = OpTypeCooperativeMatrixKHR %float %u3 %u1 %u1 %u2
        +%H = OpTypeCooperativeMatrixKHR %brain %u3 %u1 %u1 %u0";
    let body = "+%f = OpCooperativeMatrixLoadKHR %F %at0 %u0 %u1
        %h = OpFConvert %H %f
        %back = OpFConvert %F %h
        +%d = OpCooperativeMatrixMulAddKHR %F %h %h %back
        +OpCooperativeMatrixStoreKHR %at1 %d %u0 %u1";
    assert_eq!(run(types, body, &[3.001f32.to_bits()], 1), [12f32.to_bits()]);
}

const TENSORS: &str = "+%M = OpTypeCooperativeMatrixKHR %uint %u2 %u2 %u3 %u2
    %old = OpConstantComposite %M %u39
    +%View = OpTypeTensorViewNV %u2 %false %u1 %u0";

/// Loads 2x3 elements from the tensor of 3x3 whose elements are 1 to 9.
fn slice(clamp: u32, ranges: &str, more: &str, operands: &str) -> Vec<u32> {
    let body = format!(
        "+%empty = OpCreateTensorLayoutNV %Layout
        +%whole = OpTensorLayoutSetDimensionNV %Layout %empty %u3 %u3
        +%padded = OpTensorLayoutSetClampValueNV %Layout %whole %u20
        +%part = OpTensorLayoutSliceNV %Layout %padded {ranges}
        +%view = OpCreateTensorViewNV %View
        {more}
        +%m = OpCooperativeMatrixLoadTensorNV %M %at0 %old %part 0 {operands}
        +OpCooperativeMatrixStoreKHR %at9 %m %u0 %u3"
    );
    run(&format!("{TENSORS}\n+%Layout = OpTypeTensorLayoutNV %u2 %u{clamp}"), &body, &[1, 2, 3, 4, 5, 6, 7, 8, 9], 6)
}

#[test]
fn tensors_are_sliced_clamped_transposed_and_clipped() {
    assert_eq!(slice(1, "%u1 %u2 %u1 %u3", "", "0"), [5, 6, 20, 8, 9, 20]);
    assert_eq!(slice(2, "%u1 %u2 %u1 %u3", "", "0"), [5, 6, 6, 8, 9, 9]);
    assert_eq!(slice(3, "%u1 %u2 %u1 %u3", "", "0"), [5, 6, 4, 8, 9, 7]);
    assert_eq!(slice(4, "%u1 %u2 %u1 %u3", "", "0"), [5, 6, 5, 8, 9, 8]);
    assert_eq!(slice(0, "%u0 %u3 %u0 %u2", "", "1 %view"), [1, 4, 7, 2, 5, 8]);
    let clip = "+%clipped = OpTensorViewSetClipNV %View %view %u1 %u1 %u0 %u3";
    assert_eq!(slice(0, "%u0 %u3 %u0 %u2", clip, "1 %clipped"), [39, 39, 39, 1, 4, 7]);
}

#[test]
fn blocks_are_decoded_and_stores_outside_a_tensor_are_dropped() {
    let globals = format!(
        "{TENSORS}
        +%Layout = OpTypeTensorLayoutNV %u2 %u1
        %Pair = OpTypeArray %uint %u2
        %Far = OpTypePointer PhysicalStorageBuffer %uint
        %Decode = OpTypeFunction %uint %Far %Pair %Pair
        %decode = OpFunction %uint None %Decode
        %block = OpFunctionParameter %Far
        %which = OpFunctionParameter %Pair
        %within = OpFunctionParameter %Pair
        %entry = OpLabel
        %base = OpLoad %uint %block
        %column = OpCompositeExtract %uint %within 1
        %sum = OpIAdd %uint %base %column
        OpReturnValue %sum
        OpFunctionEnd"
    );
    let body = "+%empty = OpCreateTensorLayoutNV %Layout
        +%blocks = OpTensorLayoutSetBlockSizeNV %Layout %empty %u1 %u2
        +%source = OpTensorLayoutSetDimensionNV %Layout %blocks %u2 %u3
        +%m = OpCooperativeMatrixLoadTensorNV %M %at0 %old %source 0 2 %decode
        +%small = OpTensorLayoutSetDimensionNV %Layout %empty %u2 %u2
        +%target = OpTensorLayoutSliceNV %Layout %small %u0 %u2 %u0 %u3
        +OpCooperativeMatrixStoreTensorNV %at4 %m %target 0 0";
    assert_eq!(run(&globals, body, &[10, 20, 30, 40], 5), [10, 11, 30, 31, 0]);
}

#[test]
fn functions_reduce_and_map_elements() {
    let globals = "+%M = OpTypeCooperativeMatrixKHR %uint %u2 %u2 %u3 %u2
        +%T = OpTypeCooperativeMatrixKHR %uint %u2 %u3 %u2 %u1
        %Add = OpTypeFunction %uint %uint %uint
        %Map = OpTypeFunction %uint %uint %uint %uint %uint
        %add = OpFunction %uint None %Add
        %x = OpFunctionParameter %uint
        %y = OpFunctionParameter %uint
        %first = OpLabel
        %sum = OpIAdd %uint %x %y
        OpReturnValue %sum
        OpFunctionEnd
        %map = OpFunction %uint None %Map
        %row = OpFunctionParameter %uint
        %column = OpFunctionParameter %uint
        %element = OpFunctionParameter %uint
        %scale = OpFunctionParameter %uint
        %second = OpLabel
        %scaled = OpIMul %uint %column %scale
        %mapped = OpIAdd %uint %element %scaled
        OpReturnValue %mapped
        OpFunctionEnd";
    let apply = |instruction: &str, stride: u32| {
        let body = format!(
            "+%m = OpCooperativeMatrixLoadKHR %M %at0 %u0 %u3
            +%r = OpCooperativeMatrix{instruction}
            +OpCooperativeMatrixStoreKHR %at6 %r %u0 %u{stride}"
        );
        run(globals, &body, &[1, 2, 3, 4, 5, 6], 6)
    };
    assert_eq!(apply("ReduceEXT %M %m 1 %add", 3), [6, 6, 6, 15, 15, 15]);
    assert_eq!(apply("ReduceEXT %M %m 2 %add", 3), [5, 7, 9, 5, 7, 9]);
    assert_eq!(apply("ReduceEXT %M %m 3 %add", 3), [21; 6]);
    assert_eq!(apply("PerElementOpEXT %M %m %map %u10", 3), [1, 12, 23, 4, 15, 26]);
    assert_eq!(apply("TransposeNV %T %m", 2), [1, 4, 2, 5, 3, 6]);
}
