//! Making a script of choices smaller.

use crate::choices::{Choice, Script, end_of_span};

/// Edits `script` for as long as an edit helps. `attempt` builds a program from a script, and gives the
/// choices that were made for it if the program is smaller than the last and still of interest.
pub fn shrink(mut script: Script, mut attempt: impl FnMut(Script) -> Option<Script>) {
    let mut improved = true;
    while std::mem::take(&mut improved) {
        // Spans are tried first, because deleting one removes the most.
        for edits in [without_span, with_smaller_number] {
            let mut at = 0;
            while at < script.len() {
                match edits(&script, at).into_iter().find_map(&mut attempt) {
                    Some(smaller) => (script, improved) = (smaller, true),
                    None => at += 1,
                }
            }
        }
    }
}

/// The span that opens at `at` deleted, emptied, or replaced by one of the spans near the top of it.
fn without_span(script: &[Choice], at: usize) -> Vec<Script> {
    const MAX_REPLACEMENTS: usize = 12;
    if script[at] != Choice::Open {
        return Vec::new();
    }
    let end = end_of_span(script, at + 1);
    let mut inner: Vec<&[Choice]> = (at + 1..end)
        .filter(|&open| script[open] == Choice::Open)
        .map(|open| &script[open..end_of_span(script, open + 1)])
        .collect();
    inner.sort_by_key(|span| std::cmp::Reverse(span.len()));
    inner.truncate(MAX_REPLACEMENTS);
    let replacements = [&[][..], &[Choice::Open, Choice::Close]].into_iter().chain(inner);
    replacements.map(|replacement| [&script[..at], replacement, &script[end..]].concat()).collect()
}

fn with_smaller_number(script: &[Choice], at: usize) -> Vec<Script> {
    let Choice::Number(number @ 1..) = script[at] else { return Vec::new() };
    let mut smaller = vec![0, number / 2, number - 1];
    smaller.dedup();
    smaller.into_iter().map(|number| [&script[..at], &[Choice::Number(number)], &script[at + 1..]].concat()).collect()
}
