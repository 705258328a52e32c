use planish_ir::analysis::{Affine, Recurrence, Step, Term};
use planish_ir::{FunctionId, Module, Op};
use planish_spec::BuiltIn;
use planish_spec::arith::{int_binary, mask};

use crate::{module, named};

fn function(code: &str) -> Module {
    module(&format!(
        "@id: ptr<Input, vec3<u32>> = Variable Input [BuiltIn GlobalInvocationId]
         @other: ptr<Input, vec3<u32>> = Variable Input [Location 0]
         @size: u32 = SpecConstant 4 [SpecId 0]
         fn @f(%x: u32, %y: u32, %wide: u64, %pair: vec2<u32>) {{\n{code}\nReturn\n}}"
    ))
}

/// From `%a` to `%b`.
fn distance(code: &str) -> Option<u64> {
    let module = function(code);
    Affine::distance(module.view(FunctionId::FIRST), named(&module, "a").at, named(&module, "b").at)
}

#[test]
fn an_index_in_a_counter_and_an_id() {
    let module = function(
        "%p: ptr<Input, u32> = AccessChain @id 1u32; %id: u32 = Load %p
         Loop (%i: u32 [named] = 0u32) {
             %row: u32 = IMul %i 64u32; %sum: u32 = IAdd %row %id; %scaled: u32 = ShiftLeftLogical %sum 2u32
             %index: u32 = ISub %scaled 1u32 [named]
             Next (%index)
         }",
    );
    let index = Affine::of(module.view(FunctionId::FIRST), named(&module, "index").at).unwrap();
    let id = Term::InvocationId { built_in: BuiltIn::GlobalInvocationId, axis: 1 };
    assert_eq!(index.terms(), [(id, 4), (Term::Local(named(&module, "i").at), 256)]);
    assert_eq!(index.offset(), u64::from(u32::MAX));
}

#[test]
fn terms_cancel_however_they_are_grouped() {
    let grouped = "%s: u32 = IAdd %x %y; %a: u32 = IMul %s 2u32 [named]
                   %t: u32 = IAdd %y 3u32; %u: u32 = IAdd %x %t; %b: u32 = IAdd %u %u [named]";
    assert_eq!(distance(grouped), Some(6));
    assert_eq!(
        distance("%a: u32 = IAdd %x @size [named]; %s: u32 = IAdd @size 1u32; %b: u32 = IAdd %s %x [named]"),
        Some(1)
    );
    assert_eq!(
        distance("%a: u32 = IAdd %x 1u32 [named]; %s: i32 = Bitcast %x; %b: i32 = IAdd %s 3i32 [named]"),
        Some(2)
    );
    assert_eq!(distance("%a: u32 = IAdd %x 1u32 [named]; %b: u32 = IAdd %y 2u32 [named]"), None);
}

#[test]
fn only_ids_are_the_same_in_two_reads() {
    let reads = |variable: &str, axis: u32| {
        distance(&format!(
            "%p: ptr<Input, u32> = AccessChain {variable} 0u32; %a: u32 = Load %p [named]
             %all: vec3<u32> = Load {variable}; %b: u32 = CompositeExtract %all {axis} [named]"
        ))
    };
    assert_eq!([reads("@id", 0), reads("@id", 1), reads("@other", 0)], [Some(0), None, None]);
}

#[test]
fn what_is_not_exact_is_opaque() {
    for b in [
        "%b: u32 = IAdd %x 2u32 [named] [RelaxedPrecision]",
        "%s: u32 = ShiftLeftLogical %y 32u32; %b: u32 = IAdd %x %s [named]",
        "%s: u32 = IAdd %x undef<u32>; %b: u32 = ISub %s undef<u32> [named]",
        "%b: u32 = IAdd %x @size [named]",
        "%b: u64 = UConvert %x [named]",
        "%b: vec2<u32> = IAdd %pair %pair [named]",
    ] {
        assert_eq!(distance(&format!("%a: u32 = IAdd %x 1u32 [named]\n{b}")), None, "{b}");
    }
}

/// Every expression of three operations, against the instructions' own arithmetic.
#[test]
fn expressions_agree_with_evaluation() {
    let operations =
        [(Op::IAdd, "IAdd"), (Op::ISub, "ISub"), (Op::IMul, "IMul"), (Op::ShiftLeftLogical, "ShiftLeftLogical")];
    for width in [8, 32, 64] {
        // The second operand is a constant, or else the function's parameter.
        let seconds = [None, Some(3), Some(u64::from(width) - 1)];
        let steps: Vec<_> =
            operations.iter().flat_map(|&operation| seconds.map(|second| (operation, second))).collect();
        for choice in 0..steps.len().pow(3) {
            let chosen = [0, 1, 2].map(|digit| steps[choice / steps.len().pow(digit) % steps.len()]);
            let mut text = format!("Capability Int8\nCapability Int64\nfn @f(%v0: u{width}) {{\n");
            for (index, ((_, name), second)) in chosen.iter().enumerate() {
                let second = second.map_or("%v0".to_owned(), |bits| format!("{bits}u{width}"));
                text += &format!("%v{}: u{width} = {name} %v{index} {second}\n", index + 1);
            }
            let module = module(&(text + "Return\n}"));
            let view = module.view(FunctionId::FIRST);
            let affine = Affine::of(view, view.body.iter().nth(3).unwrap()).unwrap();
            for x in [0, 5, mask(width) >> 1, mask(width)] {
                let mut values = vec![x];
                for ((op, _), second) in chosen {
                    values.push(int_binary(op, width, values[values.len() - 1], second.unwrap_or(x)).unwrap_or(0));
                }
                let mut sum = affine.offset();
                for &(term, coefficient) in affine.terms() {
                    let Term::Local(value) = term else { panic!("{term:?}") };
                    sum = sum.wrapping_add(values[value.index()].wrapping_mul(coefficient));
                }
                assert_eq!(sum & mask(width), values[3], "{chosen:?} of {x} at {width} bits");
            }
        }
    }
}

#[test]
fn steps_of_counters() {
    for (code, expected) in [
        ("%n: u32 = IAdd 2u32 %i", Some(Step::Add(2))),
        ("%n: u32 = ISub %i 1u32", Some(Step::Add(u32::MAX.into()))),
        ("%s: u32 = IAdd %i 2u32; %n: u32 = IAdd %s 3u32", Some(Step::Add(5))),
        ("%n: u32 = IAdd %i 1u32 [RelaxedPrecision]", Some(Step::Add(1))),
        ("%s: u32 = IAdd %i 70000u32; %n: u32 = ISub %s 69999u32 [RelaxedPrecision]", None),
        ("%n: u32 = ShiftRightLogical %i 1u32", Some(Step::Apply(Op::ShiftRightLogical, 1))),
        ("%n: u32 = IMul %i 3u32", Some(Step::Apply(Op::IMul, 3))),
        ("%n: u32 = IAdd %i %x", None),
        ("%n: u32 = ISub 1u32 %i", None),
    ] {
        let module = function(&format!("Loop (%i: u32 [named] = 7u32) {{\n{code}\nNext (%n)\n}}"));
        let view = module.view(FunctionId::FIRST);
        let recurrence = Recurrence::all(view.body, view.body.find_all(Op::Next).next().unwrap()).next().unwrap();
        assert_eq!((recurrence.counter, view.globals.as_int(recurrence.initial)), (named(&module, "i").at, Some(7)));
        assert_eq!(recurrence.step(view), expected, "{code}");
    }
}
