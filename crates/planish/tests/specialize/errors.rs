//! What is refused, and how the error reads.

use planish::{Error, Options, Prepared, Spec, SpecError, SpecKey, SpecType, SpecValue, Step, optimize};

use crate::{compile, open_ids, specs, with_specs};

fn module() -> Vec<u32> {
    compile(
        "layout(local_size_x_id = 5) in;
        layout(constant_id = 0) const bool ON = true;
        layout(constant_id = 1) const int8_t SMALL = int8_t(-1);
        layout(constant_id = 2) const float GAIN = 1.0;
        layout(constant_id = 3) const int LENGTH = 4;
        layout(constant_id = 4) const uint UNUSED = 9u;
        shared uint tile[LENGTH - 1];",
        "tile[in_[0]] = ON ? uint(GAIN) : uint(SMALL); out_[0] = tile[in_[1]];",
    )
}

/// The error, which is the same by both ways.
#[track_caller]
fn error(specs: &[Spec]) -> String {
    let error = optimize(&module(), &with_specs(specs, &[Step::Optimize])).unwrap_err();
    assert_eq!(Prepared::new(&module()).unwrap().specialize(specs).unwrap_err(), error);
    assert!(matches!(error, Error::Spec(_)));
    error.to_string()
}

#[test]
fn an_unknown_constant_is_named_beside_those_that_there_are() {
    let known = "the module has 0 (ON), 1 (SMALL), 2 (GAIN), 3 (LENGTH), 4 (UNUSED), 5";
    assert_eq!(error(&specs("ON=1 77=1")), format!("there is no specialisation constant 77; {known}"));
    assert_eq!(error(&specs("gain=1")), format!("there is no specialisation constant `gain`; {known}"));
}

#[test]
fn a_value_of_the_wrong_type_is_named_with_its_constant() {
    let cases = [
        (specs("ON=2").remove(0), "`ON` has the type bool, and cannot be `2`: expected true or false"),
        (specs("3=1.5").remove(0), "3 has the type i32, and cannot be `1.5`: expected an integer"),
        (specs("GAIN=1e60").remove(0), "`GAIN` has the type f32, and cannot be `1e60`: it is out of range"),
        (Spec::new(0, 1), "0 has the type bool, and cannot be 1: expected true or false"),
        (Spec::new(1, 128), "1 has the type i8, and cannot be 128: it is out of range"),
        (Spec::new(2, 1), "2 has the type f32, and cannot be 1: expected a float"),
        (Spec::new(3, 2.0), "3 has the type i32, and cannot be 2.0: expected an integer"),
        (Spec::new(4, -1), "4 has the type u32, and cannot be -1: it is out of range"),
        (
            Spec::new(1, SpecValue::Raw { bits: 1, size: 4 }),
            "1 has the type i8, and cannot be 0x1 in 4 bytes: its size is 1",
        ),
    ];
    for (spec, message) in cases {
        assert_eq!(error(&[spec]), format!("specialisation constant {message}"));
    }
}

#[test]
fn values_that_would_make_the_module_invalid_are_refused() {
    let array = "with these specialisation constants, an OpTypeArray is not valid";
    assert_eq!(error(&specs("LENGTH=1")), format!("{array}: its length is zero (it depends on id 3)"));
    assert_eq!(error(&specs("LENGTH=0")), format!("{array}: its length is negative (it depends on id 3)"));
    assert_eq!(error(&specs("5=0")), "with these specialisation constants, a workgroup's size is zero");
}

#[test]
fn a_name_that_two_ids_have_is_refused() {
    let text = planish_testkit::disassemble(&module()).unwrap().replace("\"SMALL\"", "\"ON\"");
    let prepared = Prepared::new(&planish_testkit::assemble(&text).unwrap()).unwrap();
    assert_eq!(prepared.specialize(&specs("ON=1")), Err(SpecError::Ambiguous("ON".into()).into()));
    assert!(prepared.specialize(&specs("0=1")).is_ok());
}

#[test]
fn an_unused_constant_can_be_named_and_is_kept_only_on_request() {
    let prepared = Prepared::new(&module()).unwrap();
    assert_eq!(open_ids(&prepared.specialize(&specs("UNUSED=1 ON=true")).unwrap()), [2, 3, 5]);
    let mut options = with_specs(&specs("GAIN=2"), &[Step::Optimize]);
    options.preserve_spec_constants = true;
    let prepared = Prepared::with_options(&module(), &options).unwrap();
    assert_eq!(open_ids(&prepared.specialize(&specs("ON=true")).unwrap()), [1, 3, 4, 5]);
}

#[test]
fn constants_are_listed_and_values_resolve_to_bits() {
    let constants = planish::spec_constants(&module()).unwrap();
    let small = &constants.all()[1];
    assert_eq!(
        (small.id, small.name.as_deref(), small.ty, small.default),
        (1, Some("SMALL"), SpecType::Signed(8), 0xFF)
    );
    assert_eq!(constants.resolve(&specs("GAIN=2 SMALL=5 1=-2")), Ok(vec![(1, 0xFE), (2, 0x4000_0000)]));
}

#[test]
fn a_module_that_is_not_understood_is_an_error_and_not_a_notice() {
    let mut module = module();
    module.insert(7, 1 << 16 | 0x3FFF);
    assert!(!optimize(&module, &Options::default()).unwrap().notices.is_empty());
    assert!(matches!(optimize(&module, &with_specs(&specs("0=1"), &[Step::Optimize])), Err(Error::Change { .. })));
    assert!(matches!(Prepared::new(&module), Err(Error::Unsupported { offset: 7, .. })));
}

#[test]
fn text_is_a_key_and_a_value() {
    assert_eq!(" 12 = -1 ".parse(), Ok(Spec { key: SpecKey::Id(12), value: SpecValue::Text("-1".into()) }));
    assert_eq!("a=b=1".parse::<Spec>().unwrap().key, SpecKey::Name("a=b".into()));
    for text in ["12", "=1", "12=", "4294967296=1"] {
        assert!(text.parse::<Spec>().is_err(), "{text}");
    }
}
