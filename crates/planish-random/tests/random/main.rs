//! A quick seeded run. `cargo xtask random` takes more seeds.

mod claims;
mod detection;

use anyhow::Result;
use planish_random::{Campaign, Finding};

/// Fails with the first of the findings, shrunk and blamed.
fn expect_none(campaign: &mut Campaign, findings: Vec<Finding>) {
    let count = findings.len();
    if let Some(first) = findings.into_iter().next() {
        let small = campaign.shrink(first);
        let text = planish_testkit::disassemble(&small.case.words).unwrap_or_default();
        panic!("{count} seeds failed\n{small}\nat fault: {}\n{text}", campaign.blame(&small));
    }
}

#[test]
fn every_pass_fires_and_keeps_the_results() -> Result<()> {
    const SEEDS: u64 = 1000;
    let mut campaign = Campaign::new()?;
    let mut findings: Vec<Finding> = (0..SEEDS).filter_map(|seed| campaign.check_passes(seed)).collect();
    findings.extend((0..SEEDS / 10).filter_map(|seed| campaign.check_legalization(seed)));
    findings.extend((0..SEEDS / 10).filter_map(|seed| campaign.check_restructured(seed)));
    expect_none(&mut campaign, findings);
    assert!(campaign.counts.restructured >= SEEDS / 12, "{}", campaign.counts);
    assert!(campaign.counts.claims.iter().all(|&count| count >= SEEDS / 10), "{}", campaign.counts);
    for (pass, count) in &campaign.counts.fired {
        assert!(*count >= SEEDS / 100, "{pass} changes too few programs for them to test it\n{}", campaign.counts);
    }
    Ok(())
}

#[test]
fn the_interpreter_agrees_with_lavapipe() -> Result<()> {
    const SEEDS: u64 = 100;
    let mut campaign = Campaign::new()?;
    let findings = (0..SEEDS).filter_map(|seed| campaign.check_interpreter(seed)).collect();
    expect_none(&mut campaign, findings);
    let faults = campaign.counts.driver_faults;
    assert!(faults <= SEEDS / 20, "{}", campaign.counts);
    if faults > 0 {
        planish_testkit::skipped(&format!("{faults} of {SEEDS} programs, on which lavapipe contradicts itself"));
    }
    Ok(())
}
