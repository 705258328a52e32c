//! The target for `planish verify`.

use planish::verify::{Outcome, Settings, verify as compare};
use planish::{Options, optimize};

use crate::recipe::SEED_WORD;

/// No module differs from itself, and any gets a verdict against its optimised form. A mutant may be invalid in ways
/// that the reader does not see, so that verdict may be any.
pub fn verify(bytes: &[u8]) {
    let words = crate::words(bytes);
    let mut settings = Settings::default();
    settings.seed = words.get(SEED_WORD).map_or(0, |&word| word.into());
    settings.trials = 2;
    let verdict = compare(&words, &words, &settings);
    assert!(!matches!(verdict.outcome, Outcome::Differ(_)), "a module differs from itself: {verdict}");
    if verdict.inputs > 0
        && let Ok(optimized) = optimize(&words, &Options::default())
    {
        std::hint::black_box(compare(&words, &optimized.words, &settings).to_string());
    }
}
