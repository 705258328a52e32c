//! Where the generator's decisions come from: a random source, or a script of earlier decisions.
//!
//! Every script makes a well-defined program, so shrinking edits scripts and knows nothing of SPIR-V. Zero is
//! always the simplest choice, and a script that runs out gives zeros. Choices are grouped in nested spans, one
//! for each statement or expression, so an edit inside one span does not shift the choices of the next.

use fastrand::Rng;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Choice {
    Number(u32),
    Open,
    Close,
}

pub type Script = Vec<Choice>;

pub struct Choices {
    source: Source,
    /// What has been chosen so far.
    pub made: Script,
}

enum Source {
    Random(Rng),
    /// `missing` counts the open spans that the script does not have.
    Script {
        script: Script,
        next: usize,
        missing: u32,
    },
}

/// The position after the `Close` of the span that `inside` is in.
pub fn end_of_span(script: &[Choice], inside: usize) -> usize {
    let mut depth = 1;
    let closes = |&at: &usize| {
        depth += i32::from(script[at] == Choice::Open) - i32::from(script[at] == Choice::Close);
        depth == 0
    };
    (inside..script.len()).find(closes).map_or(script.len(), |close| close + 1)
}

impl Choices {
    pub fn random(seed: u64) -> Choices {
        Choices { source: Source::Random(Rng::with_seed(seed)), made: Script::new() }
    }

    pub fn following(script: Script) -> Choices {
        Choices { source: Source::Script { script, next: 0, missing: 0 }, made: Script::new() }
    }

    /// A number below `bound`. A script may give any, so `likely` sets the odds and never the rules.
    pub fn draw(&mut self, bound: usize, likely: impl FnOnce(&mut Rng) -> usize) -> usize {
        let number = match &mut self.source {
            Source::Random(rng) => likely(rng),
            Source::Script { script, next, missing } => match script.get(*next) {
                Some(&Choice::Number(number)) if *missing == 0 => {
                    *next += 1;
                    number as usize % bound
                }
                _ => 0,
            },
        };
        self.made.push(Choice::Number(number as u32));
        number
    }

    pub fn open(&mut self) {
        self.made.push(Choice::Open);
        let Source::Script { script, next, missing } = &mut self.source else { return };
        while *missing == 0 && matches!(script.get(*next), Some(Choice::Number(_))) {
            *next += 1;
        }
        match script.get(*next) {
            Some(Choice::Open) if *missing == 0 => *next += 1,
            _ => *missing += 1,
        }
    }

    pub fn close(&mut self) {
        self.made.push(Choice::Close);
        match &mut self.source {
            Source::Random(_) => {}
            Source::Script { script, next, missing: 0 } => *next = end_of_span(script, *next),
            Source::Script { missing, .. } => *missing -= 1,
        }
    }

    /// Whether a list of spans has another. Deleting a span from a script thus deletes one item.
    pub fn has_more(&mut self, percent: u32) -> bool {
        match &mut self.source {
            Source::Random(rng) => rng.u32(..100) < percent,
            Source::Script { script, next, missing } => *missing == 0 && script.get(*next) == Some(&Choice::Open),
        }
    }
}
