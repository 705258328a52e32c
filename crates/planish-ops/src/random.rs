//! Counter-based random numbers. Each is a function of a seed and its index alone, so they are the same however the work is
//! divided, and take no memory. They are not fit for secrets.
//!
//! ```
//! # use planish_ops::prelude::*;
//! let (device, random) = (Device::best()?, Random::new(7));
//! let (x, y) = (random.uniform(&device, 10_000), random.stream(1).uniform(&device, 10_000));
//! let inside = x.zip(y).count(|(x, y)| (x * x + y * y).lt(1.0))?.get()?;
//! assert!((7_700..8_000).contains(&inside));
//! # Ok::<(), planish_ops::Error>(())
//! ```

use std::f32::consts::TAU;

use planish_gpu::prelude::*;

use crate::{Sequence, iota};

/// One stream of Philox4x32-10. Each of its lazy sequences starts at the beginning, and computes one block for an element.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Data)]
pub struct Random {
    key: [u32; 2],
    /// The upper half of the counter.
    stream: [u32; 2],
}

impl Random {
    /// Stream 0 of a seed.
    pub fn new(seed: u64) -> Random {
        Random { key: halves(seed), stream: [0; 2] }
    }

    /// Another stream of the same seed. Give one to each use, and to each step of a simulation.
    #[must_use]
    pub fn stream(self, stream: u64) -> Random {
        Random { stream: halves(stream), ..self }
    }

    /// Words in which every bit is random. They are the same on every device.
    pub fn words(self, device: &Device, len: u32) -> impl Sequence<Item = u32, Element = Val<u32>> {
        iota(device, len).map_with(self, |index, random| {
            let [even, odd] = pair(random, index / 2);
            (index % 2).eq(0).select::<u32>(even, odd)
        })
    }

    /// Multiples of 2⁻²⁴ from 0 inclusive to 1 exclusive. They are the same on every device.
    pub fn uniform(self, device: &Device, len: u32) -> impl Sequence<Item = f32, Element = Val<f32>> {
        self.words(device, len).map(fraction)
    }

    /// Numbers of the standard normal distribution, by the Box–Muller transform. None is further than 5.8 from zero.
    pub fn normal(self, device: &Device, len: u32) -> impl Sequence<Item = f32, Element = Val<f32>> {
        iota(device, len).map_with(self, |index, random| {
            let [radius, turn] = pair(random, index / 2).map(fraction);
            // Devices promise an accurate sine only within half a turn of zero, and a logarithm near 1 may have either sign.
            let angle = (turn - 0.5) * TAU;
            (-2.0 * (1.0 - radius).ln()).max(0.0).sqrt() * (index % 2).eq(0).select::<f32>(angle.cos(), angle.sin())
        })
    }
}

/// The four random words that Philox4x32-10 makes of a counter and a key, for your own kernels.
pub fn philox(counter: impl IntoVal<[u32; 4]>, key: impl IntoVal<[u32; 2]>) -> Val<[u32; 4]> {
    const MULTIPLIERS: [u32; 2] = [0xd251_1f53, 0xcd9e_8d57];
    const KEY_STEPS: [u32; 2] = [0x9e37_79b9, 0xbb67_ae85];
    let (mut words, mut key) = (val(counter).fields(), val(key).fields());
    for _ in 0..10 {
        let [a, b, c, d] = words;
        let high = [a.mul_high(MULTIPLIERS[0]), c.mul_high(MULTIPLIERS[1])];
        let low = [a * MULTIPLIERS[0], c * MULTIPLIERS[1]];
        words = [high[1] ^ b ^ key[0], low[1], high[0] ^ d ^ key[1], low[0]];
        key = [key[0] + KEY_STEPS[0], key[1] + KEY_STEPS[1]];
    }
    val(words)
}

fn halves(number: u64) -> [u32; 2] {
    [number as u32, (number >> 32) as u32]
}

/// Words `2 * index` and `2 * index + 1` of a stream.
fn pair(random: Val<Random>, index: Val<u32>) -> [Val<u32>; 2] {
    let random = random.fields();
    let [low, high] = random.stream.fields();
    let block = philox([index / 2, val(0), low, high], random.key).fields();
    [0, 1].map(|word| (index % 2).eq(0).select(block[word], block[word + 2]))
}

fn fraction(word: Val<u32>) -> Val<f32> {
    (word >> 8).cast::<f32>() * (1.0 / (1 << 24) as f32)
}
