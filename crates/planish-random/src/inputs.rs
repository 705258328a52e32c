//! What a program is run on.

use fastrand::Rng;
use planish_testkit::{BINDINGS, PUSH_CONSTANT_WORDS};

use crate::generate::{BUFFER_WORDS, MAX_SPEC_COUNT, MIN_SPEC_LENGTH, SPEC_DEFAULTS};

pub type Buffers = [[u32; BUFFER_WORDS]; BINDINGS];
/// The buffers, and the push constants.
pub type Dispatch = (Buffers, [u32; PUSH_CONSTANT_WORDS]);

#[derive(Clone)]
pub struct Inputs {
    /// The specialisation constants by id. None has its default.
    pub constants: [u32; 4],
    pub subgroup_size: u32,
    pub dispatches: Vec<Dispatch>,
}

impl Inputs {
    /// Each invocation has data of its own, so a program with only one is dispatched more often.
    pub fn random(seed: u64, invocations: u32) -> Inputs {
        let rng = &mut Rng::with_seed(!seed);
        let choices: [fn(&mut Rng) -> u32; 4] =
            [|rng| rng.u32(..=MAX_SPEC_COUNT), word, |rng| rng.u32(..2), |rng| MIN_SPEC_LENGTH + rng.u32(..4)];
        let constants = std::array::from_fn(|id| {
            let mut values = std::iter::repeat_with(|| choices[id](rng));
            values.find(|&value| value != SPEC_DEFAULTS[id]).expect("it does not end")
        });
        let subgroup_size = 4 << rng.u32(..3);
        let dispatch = |_| (std::array::from_fn(|_| words(rng)), words(rng));
        Inputs {
            constants,
            subgroup_size,
            dispatches: (0..if invocations == 1 { 4 } else { 1 }).map(dispatch).collect(),
        }
    }
}

fn words<const N: usize>(rng: &mut Rng) -> [u32; N] {
    std::array::from_fn(|_| word(rng))
}

/// Arbitrary words show faults in arithmetic, small ones make tests for equality go both ways, and
/// those at the edges of the integer types show faults in signedness and wrapping.
fn word(rng: &mut Rng) -> u32 {
    const EDGES: [u32; 12] = [0, 31, 127, 128, 255, 0x7FFF, 0x8000, 0x7FFF_FFFF, 0x8000_0000, 0x8000_0001, !1, !0];
    match rng.u32(..10) {
        0..4 => rng.u32(..8),
        4..6 => EDGES[rng.usize(..EDGES.len())],
        6 => (rng.i32(..) >> rng.u32(..32)) as u32,
        _ => rng.u32(..),
    }
}
