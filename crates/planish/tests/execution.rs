//! Shaders give the same results on lavapipe before and after they are optimised.
//!
//! To add a case, put a `.comp` or `.spvasm` file in a folder under `shaders/`. It runs as one
//! workgroup on the resources that [`Device`] describes, and must be well defined on any input.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use planish::{Goal, Options, Pass};
use planish_testkit::{Baseline, Device, build};

fn optimize(words: &[u32], options: &Options) -> Result<Vec<u32>> {
    let optimized = planish::optimize(words, options)?;
    ensure!(optimized.notices.is_empty(), "declined: {}", optimized.notices[0]);
    Ok(optimized.words)
}

fn goals() -> [(String, Options); 2] {
    [("-O", Goal::Speed), ("-Os", Goal::Size)].map(|(flag, goal)| {
        let mut options = Options::default();
        options.goal = goal;
        (flag.to_owned(), options)
    })
}

fn only(passes: &[Pass]) -> (String, Options) {
    let mut options = Options::default();
    options.passes = Some(passes.to_vec());
    (format!("--passes '{}'", passes.iter().map(|pass| pass.name()).collect::<Vec<_>>().join(",")), options)
}

fn entries(folder: &Path) -> Result<Vec<PathBuf>> {
    let mut paths = fs::read_dir(folder)?.map(|entry| Ok(entry?.path())).collect::<Result<Vec<_>>>()?;
    ensure!(!paths.is_empty(), "{} is empty", folder.display());
    paths.sort();
    Ok(paths)
}

#[test]
fn written_shaders_keep_their_results() -> Result<()> {
    let promote: Pass = "promote".parse()?;
    let mut variants = vec![only(&[])];
    variants.extend(goals());
    // Most passes find little to do until variables have become values.
    variants.extend(Pass::all().flat_map(|pass| [only(&[pass]), only(&[promote, pass])]));

    let device = &mut Device::open()?;
    let mut faults = Vec::new();
    for folder in entries(Path::new("tests/shaders"))? {
        for shader in entries(&folder)? {
            let name = shader.display().to_string();
            let input = build(&shader).context(name.clone())?;
            let mut baseline = Baseline::of(device, &input).context(name.clone())?;
            assert!(baseline.has_effect(), "{name} writes nothing");
            for (flags, options) in &variants {
                let checked = optimize(&input, options).and_then(|output| baseline.check(device, &output));
                faults.extend(checked.err().map(|error| format!("{name} with {flags}: {error:#}")));
            }
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
    Ok(())
}
