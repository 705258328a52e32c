//! Checks that optimising has not changed what a module does, by running it before and after.
//!
//! ```
//! use planish::verify::{Outcome, Settings, check};
//! # let words = planish::words_from_bytes(include_bytes!("../examples/scale.spv"))?;
//!
//! let options = planish::Options::default();
//! let optimized = planish::optimize(&words, &options)?;
//! let checked = check(&words, &optimized.words, &options, &Settings::default())?;
//! assert!(matches!(checked.verdict.outcome, Outcome::Agree), "{}", checked.verdict);
//! # Ok::<(), planish::Error>(())
//! ```

pub use planish_verify::{Coverage, Difference, Outcome, Replay, Settings, Verdict, verify};

use crate::schedule::write_options;
use crate::{Change, Error, Options, Step, optimize, optimize_observed, spec_constants};

/// What [`check`] found.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Checked {
    pub verdict: Verdict,
    /// If they differ, the [stage](crate::Stage::name) that brought the difference in, or `write`.
    pub culprit: Option<&'static str>,
}

/// Compares a module with what [`optimize`] made of it with these options.
///
/// Changes that are meant to alter what a module does, such as new bindings or new defaults, are first
/// made to the original too, so they are themselves not checked.
///
/// # Errors
/// As for [`optimize`].
pub fn check(words: &[u32], optimized: &[u32], options: &Options, settings: &Settings) -> Result<Checked, Error> {
    let (mut settings, mut options) = (settings.clone(), options.clone());
    let mut baseline = words.to_vec();
    let alters = |step: &Step| step.change().is_some_and(alters_behaviour);
    if options.steps.iter().any(alters) {
        // These two depend on the steps before them, so those steps go into the baseline too, and are not checked.
        let builds_on_earlier =
            |step: &Step| matches!(step, Step::Change(Change::SplitDescriptors | Change::RelaxedToHalf));
        let settled = options.steps.iter().rposition(builds_on_earlier).map_or(0, |last| last + 1);
        let (altering, left): (Vec<Step>, Vec<Step>) = options.steps.drain(settled..).partition(alters);
        options.steps.extend(altering);
        baseline = optimize(words, &options)?.words;
        options.steps = left;
        options.specs.clear();
    } else if !options.specs.is_empty() {
        settings.constants.extend(spec_constants(words)?.resolve(&options.specs)?);
    }

    let verdict = verify(&baseline, optimized, &settings);
    let culprit = match &verdict.outcome {
        Outcome::Differ(difference) => Some(bisect(&baseline, &options, difference)?),
        _ => None,
    };
    Ok(Checked { verdict, culprit })
}

fn alters_behaviour(change: &Change) -> bool {
    matches!(
        change,
        Change::SetSpecDefaults(_)
            | Change::FreezeSpecConstants
            | Change::SplitDescriptors
            | Change::SwitchDescriptorSet { .. }
            | Change::RelaxedToHalf
            | Change::StripNonSemantic
    )
}

/// Finds a stage after which the module shows a difference that it did not before.
fn bisect(words: &[u32], options: &Options, difference: &Difference) -> Result<&'static str, Error> {
    let mut names = Vec::new();
    optimize_observed(words, options, &mut |stage| names.push(stage.name()))?;
    let differs_after = |wanted: usize| {
        let (mut index, mut written) = (0, None);
        let outcome = optimize_observed(words, options, &mut |stage| {
            if index == wanted {
                written = planish_spirv::write(stage.module.clone(), write_options(options)).ok();
            }
            index += 1;
        });
        outcome.is_ok() && written.is_some_and(|written| difference.recurs(words, &written))
    };
    let first = (0..names.len()).collect::<Vec<usize>>().partition_point(|&index| !differs_after(index));
    Ok(names.get(first).copied().unwrap_or("write"))
}

/// The SPIR-V of WGSL output that came with these notices, with each sampler on the binding that it had.
pub fn with_samplers_moved_back(mut words: Vec<u32>, notices: &[crate::Notice]) -> Vec<u32> {
    for notice in notices {
        if let &crate::Notice::MovedSampler { group, from, to, .. } = notice {
            words = planish_spirv::edit::switch_binding(&words, group, to, from);
        }
    }
    words
}
