//! `--spec`

use planish::Spec;

use crate::{Desk, assert_mentions, optimized};

#[test]
fn values_go_by_id_and_by_name_and_the_last_counts() {
    let desk = Desk::new();
    desk.run("opt in.spv --spec 0=7 --spec SHADOWS=false --spec=MAX_STEPS=32 -o out.spv", 0);
    let expected = optimized(|options| options.specs = vec![Spec::new(0, 32), Spec::new(1, false)]);
    assert!(desk.holds("out.spv", &expected) && expected.len() < optimized(|_| {}).len());
}

#[test]
fn a_bad_value_names_the_file_and_the_constant_and_writes_nothing() {
    let desk = Desk::new();
    assert_mentions(&desk.run("opt in.spv --spec SHADOW=1 -o out.spv", 1), &["in.spv", "`SHADOW`", "1 (SHADOWS)"]);
    assert_mentions(&desk.run("opt in.spv --spec 0=1.5 -o out.spv", 1), &["in.spv", "constant 0", "i32", "`1.5`"]);
    assert_mentions(&desk.run("opt in.spv --spec SHADOWS -o out.spv", 2), &["'SHADOWS'", "expected ID_OR_NAME=VALUE"]);
    assert_eq!(desk.files("."), ["in.spv"]);
}
