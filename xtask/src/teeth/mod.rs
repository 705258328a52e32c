//! Shows that the tests have teeth: takes each legality check out of a copy of the sources, and expects
//! one of the optimiser's file tests to fail.

mod checks;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};

use anyhow::{Context, Result, ensure};
use walkdir::{DirEntry, WalkDir};

use checks::{CHECKS, Check};

#[derive(clap::Args)]
pub struct Args {
    /// Take out only the checks whose file or purpose holds this text.
    #[arg(default_value = "")]
    filter: String,
}

pub fn run(args: &Args) -> Result<()> {
    let is_chosen = |check: &&Check| check.file.contains(&args.filter) || check.purpose.contains(&args.filter);
    let chosen: Vec<&Check> = CHECKS.iter().filter(is_chosen).collect();
    ensure!(!chosen.is_empty(), "no check matches `{}`", args.filter);
    let copy = tempfile::tempdir()?;
    copy_sources(copy.path())?;
    if let Some(test) = failing_test(copy.path())? {
        anyhow::bail!("{test} fails with every check in place");
    }

    let mut caught = 0;
    for check in &chosen {
        let (path, source) = check.source(copy.path())?;
        fs::write(&path, source.replace(check.code, check.without))?;
        let failure = failing_test(copy.path()).with_context(|| format!("without the check that {}", check.purpose))?;
        fs::write(&path, source)?;
        caught += usize::from(failure.is_some());
        println!("{:<72} {}", check.purpose, failure.as_deref().unwrap_or("NO TEST FAILS"));
    }
    println!("a test fails for {caught} of {} checks", chosen.len());
    ensure!(caught == chosen.len(), "some checks have no test");
    Ok(())
}

impl Check {
    /// The path and the text of the file that has this check.
    fn source(&self, workspace: &Path) -> Result<(PathBuf, String)> {
        const ADVICE: &str = "update xtask/src/teeth/checks.rs";
        let path = workspace.join("crates").join(self.file);
        let source = fs::read_to_string(&path).with_context(|| format!("cannot read {}: {ADVICE}", self.file))?;
        let count = source.matches(self.code).count();
        ensure!(count == 1, "{} has `{}` {count} times: {ADVICE}", self.file, self.code);
        Ok((path, source))
    }
}

fn workspace() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("..")
}

fn copy_sources(to: &Path) -> Result<()> {
    let root = workspace();
    let is_source = |entry: &DirEntry| ![".git", "fuzz", "target"].iter().any(|&name| entry.file_name() == name);
    for entry in WalkDir::new(&root).min_depth(1).into_iter().filter_entry(is_source) {
        let entry = entry?;
        let copy = to.join(entry.path().strip_prefix(&root)?);
        match entry.file_type().is_dir() {
            true => fs::create_dir(copy)?,
            false => drop(fs::copy(entry.path(), copy)?),
        }
    }
    Ok(())
}

/// The first file test that fails. Code that does not compile is an error, and not a failing test.
fn failing_test(copy: &Path) -> Result<Option<String>> {
    let target = std::env::var_os("CARGO_TARGET_DIR").map_or(workspace().join("target"), PathBuf::from);
    let Output { status, stdout, stderr } = Command::new(env!("CARGO"))
        .args(["test", "--package", "planish-opt", "--test", "filetests", "--", "--color", "never"])
        .current_dir(copy)
        .env("CARGO_TARGET_DIR", std::path::absolute(target.join("teeth"))?)
        .envs([("CARGO_PROFILE_DEV_OPT_LEVEL", "0"), ("CARGO_PROFILE_DEV_DEBUG", "0"), ("RUST_BACKTRACE", "0")])
        .env_remove("BLESS")
        .output()?;
    let report = String::from_utf8_lossy(&stdout);
    let failures = report.lines().filter_map(|line| line.strip_prefix("test passes::")?.strip_suffix("... FAILED"));
    let first = failures.min().map(|name| name.trim().to_owned());
    ensure!(status.success() == first.is_none(), "the tests did not run:\n{}", String::from_utf8_lossy(&stderr));
    Ok(first)
}

#[test]
fn each_check_is_still_in_the_sources() {
    let errors = CHECKS.iter().filter_map(|check| check.source(&workspace()).err());
    let stale: Vec<String> = errors.map(|error| error.to_string()).collect();
    assert!(stale.is_empty(), "{}", stale.join("\n"));
}
