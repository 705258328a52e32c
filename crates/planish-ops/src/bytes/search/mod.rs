//! Search for many patterns at once.
//!
//! Each invocation walks the automaton over a chunk of the text. A state depends on no more bytes than the longest pattern
//! has, so it starts that much early. One walk counts each chunk's matches, a scan gives them their places, and a second
//! walk writes them there.

mod automaton;

use planish_gpu::prelude::*;

use super::{Bytes, Text, byte_at};
use crate::tuning::LOOP_BUDGET;
use crate::{Error, OnDevice, Operator, Reduce, Result, Scan, Tuning, operator};
use automaton::{COUNT, FIRST_ENDING, START, Tables};

/// Byte strings to search for, compiled into an Aho–Corasick automaton on a device.
///
/// ```
/// # use planish_ops::{Match, prelude::*};
/// let device = Device::best()?;
/// let patterns = Patterns::new(&device, ["he", "hers"])?;
/// let found = patterns.find(&Bytes::upload(&device, "ushers")?, 100)?.download()?;
/// assert_eq!(found, [Match { pattern: 0, start: 2, end: 4 }, Match { pattern: 1, start: 2, end: 6 }]);
/// # Ok::<(), planish_ops::Error>(())
/// ```
///
/// A search finds every place where a pattern stands, also where matches overlap. A walk of the text takes at most
/// 1.25 steps for each byte, however many patterns there are. It takes more only if the bytes of the longest pattern, times
/// the patterns that can end at one place, are in the thousands.
#[derive(Debug)]
pub struct Patterns {
    transitions: Buffer<u32>,
    endings: Buffer<(u32, u32)>,
    longest: u32,
    max_endings: u32,
}

/// The text has the pattern of this index in the bytes from `start` up to `end`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Data)]
pub struct Match {
    pub pattern: u32,
    pub start: u32,
    pub end: u32,
}

/// What [`Patterns::find`] gives.
#[derive(Debug)]
pub struct Matches {
    /// The first matches, in the order of their ends, and then zeros.
    pub first: Buffer<Match>,
    /// How many the text has, which may be more than were kept. It stops at `u32::MAX`.
    pub count: OnDevice<u32>,
}

impl Matches {
    /// Waits for the work that has been asked for, and gives all the matches.
    ///
    /// # Errors
    /// If there were more than the capacity, or the device fails.
    pub fn download(&self) -> Result<Vec<Match>> {
        let (count, capacity) = (self.count.get()?, self.first.len());
        if count > capacity {
            let cause = format!("the text has {count} matches, and the capacity is {capacity}");
            return Err(Error::Argument { operation: "find", cause });
        }
        Ok(self.first.download_range(0..count)?)
    }
}

impl Patterns {
    /// # Errors
    /// If a pattern is empty or has more than 8,192 bytes, if more than 8,192 can end at one place, or if the automaton is
    /// too large for a buffer.
    pub fn new(device: &Device, patterns: impl IntoIterator<Item: AsRef<[u8]>>) -> Result<Patterns> {
        Patterns::compile(device, patterns, false)
    }

    /// Patterns in which an ASCII letter stands for either case.
    ///
    /// # Errors
    /// Those of [`new`](Patterns::new).
    pub fn ignoring_ascii_case(device: &Device, patterns: impl IntoIterator<Item: AsRef<[u8]>>) -> Result<Patterns> {
        Patterns::compile(device, patterns, true)
    }

    fn compile(
        device: &Device,
        patterns: impl IntoIterator<Item: AsRef<[u8]>>,
        ignores_case: bool,
    ) -> Result<Patterns> {
        let patterns: Vec<_> = patterns.into_iter().collect();
        let Tables { transitions, endings, longest, max_endings } =
            Tables::new(&patterns.iter().map(AsRef::as_ref).collect::<Vec<_>>(), ignores_case)?;
        let transitions = device.upload(&transitions)?;
        let endings = device.upload(&endings)?;
        Ok(Patterns { transitions, endings, longest, max_endings })
    }

    /// The number of matches, up to `u32::MAX`. It walks the text once.
    ///
    /// # Errors
    /// If the device fails.
    pub fn count(&self, text: &Bytes) -> Result<OnDevice<u32>> {
        self.count_in_chunks(text)?.reduce(saturating_sum())
    }

    /// The first `capacity` matches, and the number of them all. It walks the text twice.
    ///
    /// # Errors
    /// If the device fails.
    pub fn find(&self, text: &Bytes, capacity: u32) -> Result<Matches> {
        let (device, counts) = (self.transitions.device(), self.count_in_chunks(text)?);
        let build = |(): &()| {
            kernel("find", |search: Search, endings: In<(u32, u32)>, places: In<u32>, found: InOut<Match>| {
                let (_, transitions, _) = search;
                for_each(places.len(), |chunk| {
                    let mut place = var(places.at(chunk));
                    walk(search, chunk, |state, end| {
                        let count = transitions.at_clamped(state + COUNT).min(found.len().saturating_sub(place));
                        for_(..count, |index: Val<u32>| {
                            let (pattern, len) = endings.at(transitions.at(state + FIRST_ENDING) + index).fields();
                            found.set(place + index, MatchFields { pattern, start: end - len, end });
                        });
                        place += count;
                    });
                });
            })
        };
        let places = counts.exclusive_scan(saturating_sum())?;
        let mut first = device.zeros(capacity)?;
        device.cached((), build)?.run(device, (self.search(text), &self.endings, &places, &mut first))?;
        Ok(Matches { first, count: counts.reduce(saturating_sum())? })
    }

    fn count_in_chunks(&self, text: &Bytes) -> Result<Buffer<u32>> {
        let build = |(): &()| {
            kernel("count_matches", |search: Search, counts: InOut<u32>| {
                let (_, transitions, _) = search;
                for_each(counts.len(), |chunk| {
                    let mut count = var(0);
                    walk(search, chunk, |state, _| count += transitions.at_clamped(state + COUNT));
                    counts.set(chunk, count);
                });
            })
        };
        let device = self.transitions.device();
        let search @ (_, _, chunks) = self.search(text);
        let mut counts = device.scratch(text.len().div_ceil(chunks.len))?;
        device.cached((), build)?.run(device, (search, &mut counts))?;
        Ok(counts)
    }

    /// What a launch gives for a [`Search`].
    fn search<'a>(&'a self, text: &'a Bytes) -> ((&'a Buffer<u32>, u32), &'a Buffer<u32>, Chunks) {
        // Make a chunk much longer than its overlap, unless writing its matches might then take too many iterations.
        let wanted = Tuning::of(self.transitions.device()).items.max(4 * self.longest);
        let chunks = Chunks { len: wanted.min(LOOP_BUDGET / (self.max_endings + 2)), overlap: self.longest - 1 };
        (text.argument(), &self.transitions, chunks)
    }
}

fn saturating_sum() -> impl Operator<u32> {
    operator(|| val(0), |a: Val<u32>, b| a.saturating_add(b)).commutative()
}

#[derive(Clone, Copy, Data)]
struct Chunks {
    len: u32,
    /// How many bytes before a chunk can belong to a match that ends in it.
    overlap: u32,
}

/// The text, the automaton's transitions, and how the text is cut.
type Search = (Text, In<u32>, Val<Chunks>);

/// Gives `visit` the state after each byte of a chunk, and the index after that byte.
fn walk(((words, len), transitions, chunks): Search, chunk: Val<u32>, visit: impl FnOnce(Val<u32>, Val<u32>)) {
    let (chunks, state) = (chunks.fields(), var(START));
    let step = |at| state.set(transitions.at_clamped(state + transitions.at_clamped(byte_at(words, at))));
    let start = chunk * chunks.len;
    for_(start.saturating_sub(chunks.overlap)..start, step);
    for_(start..start.saturating_add(chunks.len).min(len), |at| {
        step(at);
        visit(state.get(), at + 1);
    });
}
