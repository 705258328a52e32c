//! Checks that two SPIR-V modules do the same, by running both on inputs made from the first one's
//! interface. It reads only their words, so it can judge any optimiser.
//!
//! ```
//! use planish_verify::{Outcome, Settings, verify};
//! # let shader = |body: &str| planish_testkit::compile_glsl(&format!("#version 450
//! # layout(binding = 0) buffer B {{ uint x; }}; void main() {{ {body} }}"));
//!
//! let (before, after) = (shader("x = x * 2;")?, shader("x = x + x;")?);
//! assert!(matches!(verify(&before, &after, &Settings::default()).outcome, Outcome::Agree));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! `layout` finds what an entry point takes, `input` makes and mutates that, `search` keeps the inputs
//! that reach new code, and `judge` compares two runs on one of them. `interface` compares what the modules
//! declare, and `restrictions` what their code forbids a driver.

mod input;
mod interface;
mod judge;
mod layout;
mod observe;
mod pair;
mod replay;
mod restrictions;
mod search;
mod settings;
mod setup;
mod values;
mod verdict;

use planish_interp::Outline;
use planish_spec::binary::in_host_order;

use pair::Pair;
pub use replay::Replay;
pub use settings::Settings;
pub use verdict::{Coverage, Difference, Outcome, Verdict};

/// Compares each entry point of `before` with its namesake in `after`. Either may be in either byte order.
pub fn verify(before: &[u32], after: &[u32], settings: &Settings) -> Verdict {
    let (before, after, mut verdict) = (in_host_order(before), in_host_order(after), Verdict::default());
    let outlines = [("first", &before), ("second", &after)]
        .map(|(which, words)| Outline::of(words).map_err(|error| format!("in the {which} module, {error}")));
    let (outline, other) = match outlines {
        [Ok(outline), _] if outline.entry_points.is_empty() => {
            return verdict.undecided("there is no entry point".into());
        }
        [Ok(outline), Ok(other)] => (outline, other),
        [Err(why), _] | [_, Err(why)] => return verdict.undecided(why),
    };
    for (ours, theirs, which) in [(&outline, &other, "second"), (&other, &outline, "first")] {
        if let Some(lone) = ours.entry_points.iter().find(|entry_point| !theirs.entry_points.contains(entry_point)) {
            let text = if theirs.entry_points.iter().any(|namesake| namesake.name == lone.name) {
                format!("in the {which} module it is of another stage")
            } else {
                format!("the {which} module lacks it")
            };
            return Verdict { outcome: Outcome::Differ(Difference::new(lone, settings.seed, text, None)), ..verdict };
        }
    }
    for (index, entry_point) in outline.entry_points.iter().enumerate() {
        // The same place comes first, since an invalid module may use a name twice.
        let mut places = [index].into_iter().chain(0..other.entry_points.len());
        let Some(namesake) = places.find(|&place| other.entry_points.get(place) == Some(entry_point)) else { continue };
        let pair = Pair::new([&before, &after], [index, namesake]);
        let outcome = search::explore(pair, entry_point, &outline.constants, settings, &mut verdict);
        match outcome {
            Outcome::Agree => {}
            Outcome::Differ(_) => return Verdict { outcome, ..verdict },
            Outcome::CannotJudge(why) if outline.entry_points.len() > 1 => {
                verdict = verdict.undecided(format!("entry point {}: {why}", entry_point.name));
            }
            Outcome::CannotJudge(why) => verdict = verdict.undecided(why),
        }
    }
    verdict
}
