//! Mutations that know the shape of their input, so that most results get past the first check.
//!
//! Both take libFuzzer's arguments: a buffer whose first `size` bytes are the input, the most bytes that
//! the result may have, and a seed. They give the new size, or `None` for libFuzzer to mutate plain bytes.

mod spirv;
mod text;

use fastrand::Rng;

pub fn mutate_spirv(buffer: &mut [u8], size: usize, max_size: usize, seed: u32) -> Option<usize> {
    in_place(buffer, size, max_size, seed, spirv::mutate)
}

pub fn mutate_text(buffer: &mut [u8], size: usize, max_size: usize, seed: u32) -> Option<usize> {
    in_place(buffer, size, max_size, seed, text::mutate)
}

type Mutation = fn(&[u8], &mut Rng) -> Option<Vec<u8>>;

fn in_place(buffer: &mut [u8], size: usize, max_size: usize, seed: u32, mutate: Mutation) -> Option<usize> {
    let mut rng = Rng::with_seed(seed.into());
    if rng.u8(..8) == 0 {
        return None;
    }
    let mutant = mutate(&buffer[..size], &mut rng).filter(|mutant| mutant.len() <= max_size)?;
    buffer[..mutant.len()].copy_from_slice(&mutant);
    Some(mutant.len())
}

/// Removes, repeats or moves a short run of `items`, which must not be empty.
fn rearrange<T: Clone>(items: &mut Vec<T>, rng: &mut Rng) {
    let start = rng.usize(..items.len());
    let longest = if rng.bool() { 1 } else { 12 };
    let run = start..items.len().min(start + rng.usize(1..=longest));
    let how = rng.u8(..3);
    let taken: Vec<T> = if how == 0 { items[run].to_vec() } else { items.drain(run).collect() };
    if how != 1 {
        let to = near(start, items.len() + 1, rng);
        items.splice(to..to, taken);
    }
}

/// An index below `len` that is more often than not close to `index`.
fn near(index: usize, len: usize, rng: &mut Rng) -> usize {
    if rng.u8(..3) == 0 { rng.usize(..len) } else { (index + rng.usize(..16)).saturating_sub(10).min(len - 1) }
}
