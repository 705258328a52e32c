//! What is newer than the grammar: a name changes nothing, and anything else leaves the module unread.

use planish_opt::{Config, optimize};
use planish_spec::binary::{MAGIC, Version, first_word};
use planish_spec::{Capability, Op};
use planish_spirv::{ReadError, WriteOptions, read, write};
use planish_testkit::{assemble, offsets_of, spans};

const MODULE: &str = r#"
            OpCapability Shader
            OpCapability Int64
            OpExtension "SPV_NEW_never_heard_of"
    %glsl = OpExtInstImport "GLSL.std.450"
            OpMemoryModel Logical GLSL450
            OpEntryPoint GLCompute %main "main" %out
            OpExecutionMode %main LocalSize 1 1 1
            OpDecorate %out RelaxedPrecision
    %void = OpTypeVoid
  %action = OpTypeFunction %void
    %uint = OpTypeInt 32 0
 %pointer = OpTypePointer Workgroup %uint
     %out = OpVariable %pointer Workgroup
    %main = OpFunction %void None %action
   %entry = OpLabel
       %x = OpLoad %uint %out None
  %unused = OpIMul %uint %x %x
       %y = OpExtInst %uint %glsl FindILsb %x
            OpStore %out %y
            OpReturn
            OpFunctionEnd
"#;

/// A number that no enumeration or instruction set has reached.
const NEW: u32 = 0x3F00;

/// The module with one word of its last `op` changed, and the offset of that instruction.
fn with_word(op: Op, position: usize, change: impl FnOnce(u32) -> u32) -> (Vec<u32>, usize) {
    let mut words = assemble(MODULE).unwrap();
    let offset = offsets_of(&words, op).pop().unwrap();
    words[offset + position] = change(words[offset + position]);
    (words, offset)
}

#[track_caller]
fn assert_unsupported((words, at): (Vec<u32>, usize), named: &str) {
    match read(&words).map(drop) {
        Err(ReadError::Unsupported { offset, cause }) => {
            assert_eq!(offset, at, "{cause}");
            assert!(cause.contains(named), "`{cause}` does not name {named}");
        }
        other => panic!("{other:?}"),
    }
}

#[test]
fn a_new_capability_or_extension_is_kept_and_the_module_is_optimised() {
    let (input, _) = with_word(Op::Capability, 1, |_| NEW);
    let mut module = read(&input).unwrap();
    optimize(&mut module, &Config::default(), &mut |_, _, _| {});
    let output = write(module, WriteOptions::default()).unwrap();

    let declarations = offsets_of(&input, Op::Capability)[0]..offsets_of(&input, Op::ExtInstImport)[0];
    assert_eq!(output[declarations.clone()], input[declarations]);
    assert!(offsets_of(&output, Op::IMul).is_empty());
}

#[test]
fn a_new_opcode_is_unsupported() {
    assert_unsupported(with_word(Op::IMul, 0, |first| first & !0xFFFF | NEW), &NEW.to_string());
}

#[test]
fn a_new_extended_instruction_is_unsupported() {
    assert_unsupported(with_word(Op::ExtInst, 4, |_| NEW), &NEW.to_string());
}

#[test]
fn a_new_instruction_set_is_unsupported() {
    assert_unsupported(with_word(Op::ExtInstImport, 2, |_| u32::from_le_bytes(*b"NEWS")), "NEWS.std.450");
}

#[test]
fn a_new_enumerant_is_unsupported_because_it_may_take_ids() {
    assert_unsupported(with_word(Op::Decorate, 2, |_| NEW), "Decoration");
    assert_unsupported(with_word(Op::ExecutionMode, 2, |_| NEW), "ExecutionMode");
    assert_unsupported(with_word(Op::Load, 4, |_| 1 << 30), "MemoryAccess");
}

#[test]
fn a_new_version_is_unsupported() {
    let mut words = assemble(MODULE).unwrap();
    words[1] = 0x0001_0700;
    assert_unsupported((words, 1), "1.7");
}

#[test]
fn a_module_that_is_new_and_cut_short_is_malformed() {
    let (words, _) = with_word(Op::IMul, 0, |first| first & !0xFFFF | NEW);
    let store = offsets_of(&words, Op::Store)[0];
    assert!(matches!(read(&words[..store + 1]), Err(ReadError::Malformed { offset, .. }) if offset == store));
}

/// A module from bare instructions, for what older assemblers lack.
fn module_of(bound: u32, instructions: &[(Op, &[u32])]) -> Vec<u32> {
    let encode = |&(op, operands): &(Op, &[u32])| [&[first_word(op, operands.len() + 1).unwrap()], operands].concat();
    [MAGIC, Version::NEWEST.0, 0, bound, 0].into_iter().chain(instructions.iter().flat_map(encode)).collect()
}

fn opcodes(words: &[u32]) -> Vec<Op> {
    spans(words).map(|(op, _)| op).collect()
}

#[test]
fn a_data_graph_and_a_long_vector_come_through_in_order() {
    let input = module_of(
        10,
        &[
            (Op::Capability, &[Capability::GraphARM]),
            (Op::MemoryModel, &[0, 3]),
            (Op::TypeInt, &[1, 32, 0]),
            (Op::Constant, &[1, 2, 0]),
            (Op::TypeVector, &[3, 1, 100]),
            (Op::TypeTensorARM, &[4, 3]),
            (Op::TypePointer, &[5, 0, 4]),
            (Op::Variable, &[5, 6, 0]),
            (Op::TypeGraphARM, &[7, 1, 4, 4]),
            (Op::GraphEntryPointARM, &[8, u32::from(b'g'), 6, 6]),
            (Op::GraphARM, &[7, 8]),
            (Op::GraphInputARM, &[4, 9, 2]),
            (Op::GraphSetOutputARM, &[9, 2]),
            (Op::GraphEndARM, &[]),
        ],
    );
    let output = write(read(&input).unwrap(), WriteOptions::default()).unwrap();
    assert_eq!((opcodes(&output), output.len()), (opcodes(&input), input.len()));
}

#[test]
fn an_operand_that_an_extension_has_gained_is_new_but_one_too_many_in_the_core_is_an_error() {
    let with = |op: Op| read(&module_of(2, &[(Op::MemoryModel, &[0, 1]), (op, &[1, 1])])).map(drop);
    assert!(matches!(with(Op::TypeRayQueryKHR), Err(ReadError::Unsupported { offset: 8, .. })));
    assert!(matches!(with(Op::TypeSampler), Err(ReadError::Malformed { offset: 8, .. })));
}
