//! Copies the `aho-corasick` crate's automaton into tables that a kernel can walk.

use std::collections::HashMap;

use aho_corasick::automaton::Automaton;
use aho_corasick::dfa::DFA;
use aho_corasick::{Anchored, MatchKind, StartKind};

use crate::{Error, Result};

/// The limit on a pattern's bytes, and on the patterns that end at one place. Each costs a round of a loop.
pub(super) const LIMIT: u32 = 8192;

/// The table starts with the column that each byte leads to, and the rows of the states follow. The first is the start.
pub(super) const START: u32 = 256;
/// A row's column for how many patterns end in its state.
pub(super) const COUNT: u32 = 0;
/// A row's column for where those are listed in [`Tables::endings`].
pub(super) const FIRST_ENDING: u32 = 1;
/// The other columns give the row of the next state. This one is for the bytes that no pattern has.
const OTHER_BYTES: u32 = 2;

pub(super) struct Tables {
    pub transitions: Vec<u32>,
    /// The index and the length of a pattern.
    pub endings: Vec<(u32, u32)>,
    pub longest: u32,
    /// The most patterns that end in one state.
    pub max_endings: u32,
}

impl Tables {
    pub fn new(patterns: &[&[u8]], ignores_case: bool) -> Result<Tables> {
        let refuse = |cause: String| Error::Argument { operation: "Patterns::new", cause };
        if let Some(index) = patterns.iter().position(|pattern| !(1..=LIMIT as usize).contains(&pattern.len())) {
            let len = patterns[index].len();
            return Err(refuse(format!("pattern {index} has {len} bytes, and must have from 1 to {LIMIT}")));
        }
        let mut builder = DFA::builder();
        builder.match_kind(MatchKind::Standard).start_kind(StartKind::Unanchored).prefilter(false);
        let dfa = builder.ascii_case_insensitive(ignores_case).build(patterns).map_err(|it| refuse(it.to_string()))?;
        let start = dfa.start_state(Anchored::No).map_err(|it| refuse(it.to_string()))?;

        let (mut transitions, examples) = columns(patterns, ignores_case);
        let row_len = OTHER_BYTES + examples.len() as u32;
        let (mut states, mut rows) = (vec![start], HashMap::from([(start, START)]));
        let (mut endings, mut max_endings, mut copied) = (Vec::new(), 0, 0);
        while let Some(&state) = states.get(copied) {
            copied += 1;
            let count = if dfa.is_match(state) { dfa.match_len(state) } else { 0 };
            let ending = (0..count).map(|index| dfa.match_pattern(state, index));
            if count > LIMIT as usize {
                return Err(refuse(format!("{count} patterns can end at one place, and the limit is {LIMIT}")));
            }
            max_endings = max_endings.max(count as u32);
            transitions.extend([count as u32, endings.len() as u32]);
            endings.extend(ending.map(|pattern| (pattern.as_u32(), dfa.pattern_len(pattern) as u32)));
            for next in examples.iter().map(|&byte| dfa.next_state(Anchored::No, state, byte)) {
                transitions.push(*rows.entry(next).or_insert_with(|| {
                    states.push(next);
                    // This wraps only for a table that is too large to upload.
                    (states.len() as u32 - 1).wrapping_mul(row_len).wrapping_add(START)
                }));
            }
        }
        let longest = patterns.iter().map(|pattern| pattern.len() as u32).max().unwrap_or(1);
        Ok(Tables { transitions, endings, longest, max_endings })
    }
}

/// The column of each byte, and a byte of each column from [`OTHER_BYTES`] on.
fn columns(patterns: &[&[u8]], ignores_case: bool) -> (Vec<u32>, Vec<u8>) {
    let folded = |byte: u8| usize::from(if ignores_case { byte.to_ascii_lowercase() } else { byte });
    let (mut columns, mut examples) = ([OTHER_BYTES; 256], vec![0]);
    for &byte in patterns.iter().copied().flatten() {
        if columns[folded(byte)] == OTHER_BYTES {
            columns[folded(byte)] = OTHER_BYTES + examples.len() as u32;
            examples.push(byte);
        }
    }
    examples[0] = (0..=255).find(|&byte| columns[folded(byte)] == OTHER_BYTES).unwrap_or_default();
    ((0..=255).map(|byte| columns[folded(byte)]).collect(), examples)
}
