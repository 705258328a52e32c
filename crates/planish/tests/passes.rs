//! What every pass comes with. CONTRIBUTING.md says how to add one.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result};
use planish::Pass;

#[test]
fn each_pass_is_described() -> Result<()> {
    let page = fs::read_to_string("../../docs/passes.md")?;
    for pass in Pass::all() {
        let is_described = ["## ", "| "].iter().any(|start| page.contains(&format!("\n{start}`{pass}`")));
        assert!(is_described, "docs/passes.md has no section or row for {pass}");
    }
    Ok(())
}

#[test]
fn each_pass_has_a_case_where_it_fires_and_one_where_it_holds_back() -> Result<()> {
    for pass in Pass::all() {
        let folder = Path::new("../planish-opt/tests/passes").join(pass.name());
        let mut holds_back = Vec::new();
        for case in fs::read_dir(&folder).with_context(|| format!("there is no {}", folder.display()))? {
            holds_back.push(fs::read_to_string(case?.path())?.trim_end().ends_with("unchanged"));
        }
        assert!(holds_back.contains(&false), "{pass} has no case where it fires");
        assert!(holds_back.contains(&true), "{pass} has no case where it holds back");
    }
    Ok(())
}
