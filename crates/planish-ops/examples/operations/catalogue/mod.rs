//! A seeded problem for each operation, with its answer from the CPU. The benchmark uses these too.

mod bytes;
mod case;
mod folds;
mod graph;
mod matrices;
mod moves;

use std::ops::{Range, RangeBounds};

use anyhow::{Result, ensure};
use planish_ops::prelude::*;

pub use case::*;

/// The least length that every problem can be made of.
pub const SHORTEST: u32 = 4096;

/// Makes a problem of about this many elements.
type Prepare = fn(&Device, usize) -> Result<Case>;
type Family = &'static [(&'static str, Prepare)];

const FAMILIES: &[(&str, Family)] = &[
    ("element-wise", folds::ELEMENT_WISE),
    ("reduce", folds::REDUCE),
    ("scan", folds::SCAN),
    ("count", folds::COUNT),
    ("move", moves::MOVE),
    ("order", moves::ORDER),
    ("linear algebra", matrices::LINEAR),
    ("neural", matrices::NEURAL),
    ("bytes and bits", bytes::BYTES_AND_BITS),
    ("graph", graph::GRAPH),
];

pub struct Entry {
    pub family: &'static str,
    pub name: &'static str,
    pub prepare: Prepare,
}

pub fn entries() -> impl Iterator<Item = Entry> {
    FAMILIES.iter().flat_map(|&(family, all)| all.iter().map(move |&(name, prepare)| Entry { family, name, prepare }))
}

/// The entries with these names or families, or all of them if none is given.
pub fn select(names: &[String]) -> Result<Vec<Entry>> {
    let is_called = |entry: &Entry, name: &String| name == entry.name || name == entry.family;
    for name in names {
        let known = || Vec::from_iter(entries().map(|entry| entry.name)).join(", ");
        ensure!(entries().any(|entry| is_called(&entry, name)), "`{name}` is no family, and none of: {}", known());
    }
    Ok(entries().filter(|entry| names.is_empty() || names.iter().any(|name| is_called(entry, name))).collect())
}

fn random_words(seed: u64, len: usize, range: impl RangeBounds<u32> + Clone) -> Vec<u32> {
    let mut random = fastrand::Rng::with_seed(seed);
    (0..len).map(|_| random.u32(range.clone())).collect()
}

/// From 0 up to 1.
fn random_floats(seed: u64, len: usize) -> Vec<f32> {
    let mut random = fastrand::Rng::with_seed(seed);
    (0..len).map(|_| random.f32()).collect()
}

/// Where each of `count` ranges of random lengths starts, and then `len`, at which the last ends.
fn random_offsets(seed: u64, len: usize, count: usize) -> Vec<u32> {
    let mut offsets = random_words(seed, count - 1, ..=len as u32);
    offsets.extend([0, len as u32]);
    offsets.sort_unstable();
    offsets
}

fn ranges(offsets: &[u32]) -> impl Iterator<Item = Range<usize>> {
    offsets.windows(2).map(|ends| ends[0] as usize..ends[1] as usize)
}

fn wide(items: &[f32]) -> impl Iterator<Item = f64> + Clone {
    items.iter().map(|&item| item.into())
}

fn mean_and_variance(items: &[f32]) -> (f64, f64) {
    let mean = wide(items).sum::<f64>() / items.len() as f64;
    (mean, wide(items).map(|item| (item - mean) * (item - mean)).sum::<f64>() / items.len() as f64)
}
