//! Differential testing on random programs, with what is needed to start on each failure.

use std::fs;
use std::ops::Range;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use indicatif::ProgressBar;
use planish_random::{Campaign, Finding};
use planish_testkit::to_bytes;

/// One seed in this many also makes a program as a compiler of HLSL would.
const LOOSE_HANDLES_EVERY: u64 = 10;

#[derive(clap::Args)]
pub struct Args {
    /// The seeds, from A up to but not including B.
    #[arg(long, value_name = "A..B", value_parser = parse_range)]
    seeds: Range<u64>,
    /// Try each pass alone on one seed in this many. The others get only the pipelines and the analyses.
    #[arg(long, value_name = "N", default_value_t = 1)]
    each_pass_every: u64,
    /// Compare the interpreter with lavapipe on one seed in this many, or on none if it is 0.
    #[arg(long, value_name = "N", default_value_t = 1000)]
    lavapipe_every: u64,
    /// Also check the program after spirv-opt on one seed in this many, or on none if it is 0.
    #[arg(long, value_name = "N", default_value_t = 25)]
    restructure_every: u64,
    /// Save each failing program as it is, without the time that it takes to shrink one.
    #[arg(long)]
    no_shrink: bool,
}

fn parse_range(text: &str) -> Result<Range<u64>> {
    let (start, end) = text.split_once("..").context("write a range such as 0..1000")?;
    let range = start.parse()?..end.parse()?;
    ensure!(!range.is_empty(), "the range is empty");
    Ok(range)
}

pub fn run(args: &Args) -> Result<()> {
    let mut campaign = Campaign::new()?;
    let bar = ProgressBar::new(args.seeds.end - args.seeds.start);
    let mut failures = 0;
    for seed in bar.wrap_iter(args.seeds.clone()) {
        let sampled = |every: u64| (seed.checked_rem(every) == Some(0)).then_some(seed);
        let findings = [
            match sampled(args.each_pass_every) {
                Some(_) => campaign.check_passes(seed),
                None => campaign.check_pipelines(seed),
            },
            sampled(LOOSE_HANDLES_EVERY).and_then(|seed| campaign.check_legalization(seed)),
            sampled(args.restructure_every).and_then(|seed| campaign.check_restructured(seed)),
            sampled(args.lavapipe_every).and_then(|seed| campaign.check_interpreter(seed)),
        ];
        for finding in findings.into_iter().flatten() {
            failures += 1;
            bar.suspend(|| println!("{finding}"));
            let report = quietly(|| investigate(&mut campaign, finding, !args.no_shrink))?;
            bar.suspend(|| println!("{report}"));
        }
    }
    bar.finish_and_clear();
    println!("{}\nseeds {:?}: {failures} failed", campaign.counts, args.seeds);
    ensure!(failures == 0, "there are faults");
    Ok(())
}

/// Saves the program, shrinks it and looks for the pass at fault. Gives what it found.
fn investigate(campaign: &mut Campaign, mut finding: Finding, shrink: bool) -> Result<String> {
    let mut saved = save(&finding, "spv")?;
    if shrink {
        finding = campaign.shrink(finding);
        saved = save(&finding, "small.spv")?;
    }
    let constants = Vec::from_iter(finding.case.constants().map(|(id, bits)| format!("{id}={bits}"))).join(" ");
    let (saved, culprit) = (saved.display(), campaign.blame(&finding));
    Ok(format!("  saved {saved}, which ran with the constants {constants}\n  at fault: {culprit}"))
}

fn save(finding: &Finding, extension: &str) -> Result<PathBuf> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).with_file_name("target").join("random");
    fs::create_dir_all(&folder)?;
    let path = folder.join(format!("{}.{extension}", finding.seed));
    fs::write(&path, to_bytes(&finding.case.words))?;
    Ok(path)
}

/// Runs `work` without a message for each of the panics that it catches.
fn quietly<T>(work: impl FnOnce() -> T) -> T {
    let hook = std::panic::take_hook();
    std::panic::set_hook(Box::new(|_| {}));
    let result = work();
    std::panic::set_hook(hook);
    result
}
