//! Holding a module's optimised forms to the results of the original.

use std::collections::HashSet;

use anyhow::{Context, Result, bail};
use fastrand::Rng;

use crate::device::{BINDINGS, BUFFER_WORDS, Device, Memory};
use crate::{spec_ids, validate};

/// The values that specialisation constants 0 to 3 get in the run that does not use their defaults.
pub const SPECIALISED: [u32; 4] = [7, 2, 1, -5i32 as u32];

/// What a compute shader leaves in memory, for some fixed inputs.
pub struct Baseline {
    inputs: Vec<Memory>,
    /// The outputs for each choice of specialisation constants.
    runs: Vec<(&'static [u32], Vec<Memory>)>,
    /// The modules that are known to agree, because compiling one again is what takes the time.
    agreeing: HashSet<Vec<u32>>,
}

impl Baseline {
    pub fn of(device: &mut Device, module: &[u32]) -> Result<Baseline> {
        validate(module)?;
        let inputs = inputs();
        let mut runs = vec![(&[][..], device.run(module, &[], &inputs)?)];
        if !spec_ids(module).is_empty() {
            runs.push((&SPECIALISED, device.run(module, &SPECIALISED, &inputs)?));
        }
        Ok(Baseline { inputs, runs, agreeing: HashSet::from([module.to_vec()]) })
    }

    /// Whether the shader changes memory at all. If it does not, agreeing with it shows little.
    pub fn has_effect(&self) -> bool {
        self.runs.iter().any(|(_, outputs)| *outputs != self.inputs)
    }

    /// Fails, saying how, unless `module` is valid and gives the same results.
    pub fn check(&mut self, device: &mut Device, module: &[u32]) -> Result<()> {
        if self.agreeing.contains(module) {
            return Ok(());
        }
        validate(module).context("invalid output")?;
        for (constants, outputs) in &self.runs {
            for (input, (expected, actual)) in
                outputs.iter().zip(device.run(module, constants, &self.inputs)?).enumerate()
            {
                if let Some(at) = expected.buffers.iter().zip(&actual.buffers).position(|(a, b)| a != b) {
                    let (binding, word) = (at / BUFFER_WORDS, at % BUFFER_WORDS);
                    bail!(
                        "different result: word {word} of binding {binding} is {:#x} and should be {:#x}, \
                         for input {input} and specialisation constants {constants:?}",
                        actual.buffers[at],
                        expected.buffers[at],
                    );
                }
            }
        }
        self.agreeing.insert(module.to_vec());
        Ok(())
    }
}

/// Arbitrary words show faults in arithmetic, small ones make tests for equality go both ways, and
/// those at the edges of the integer types show faults in signedness and wrapping.
pub fn inputs() -> Vec<Memory> {
    const EDGES: [u32; 10] = [0, 1, 31, 32, 255, 0x7FFF_FFFF, 0x8000_0000, 0x8000_0001, !1, !0];
    let kinds: [fn(&mut Rng) -> u32; 4] = [
        |rng| rng.u32(..),
        |rng| rng.u32(..8),
        |rng| EDGES[rng.usize(..EDGES.len())],
        |rng| (rng.i32(..) >> rng.u32(..32)) as u32,
    ];
    let mut rng = Rng::with_seed(0);
    let fill = |word: fn(&mut Rng) -> u32| Memory {
        buffers: (0..BINDINGS * BUFFER_WORDS).map(|_| word(&mut rng)).collect(),
        push_constants: std::array::from_fn(|_| word(&mut rng)),
    };
    kinds.map(fill).into()
}
