//! A skip shows in the output of a run that passes.

use std::process::Command;

#[test]
fn a_skip_is_not_captured() {
    const MARK: &str = "PLANISH_TEST_CHILD";
    if std::env::var_os(MARK).is_some() {
        return planish_testkit::skipped("there is no such driver");
    }
    let mut child = Command::new(std::env::current_exe().unwrap());
    let output = child.env(MARK, "1").env_remove("RUST_TEST_NOCAPTURE").output().unwrap();
    let stderr = String::from_utf8(output.stderr).unwrap();
    assert!(output.status.success(), "{stderr}");
    assert!(stderr.contains("skipped: ") && stderr.contains(file!()) && stderr.contains("no such driver"), "{stderr}");
}
