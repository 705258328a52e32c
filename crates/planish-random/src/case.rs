//! A program with its inputs.

use std::collections::BTreeMap;

use anyhow::{Result, bail};
use planish_interp::{Effect, Setup, Slot};
use planish_testkit::{BINDINGS, Device, Memory, spirv_opt};

use crate::Features;
use crate::choices::{Choices, Script};
use crate::environment::Environment;
use crate::generate::{BUFFER_WORDS, Needs, Program, generate};
use crate::inputs::Inputs;
use crate::shrink::shrink;
use crate::validator::validate;

#[derive(Clone)]
pub struct Case {
    /// A module with one entry point, called `main`.
    pub words: Vec<u32>,
    seed: u64,
    pub(crate) features: Features,
    script: Script,
    needs: Needs,
    /// What spirv-opt was given to make `words` from the generator's, if it was run.
    restructuring: Option<&'static [&'static str]>,
    inputs: Inputs,
}

/// What each dispatch leaves.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Outcome {
    buffers: Vec<u32>,
    storage_image: Vec<u32>,
    /// For each vertex or fragment, unless it was discarded.
    outputs: Vec<Option<BTreeMap<Slot, Option<u64>>>>,
}

/// The first position at which two lists differ.
fn mismatch<T: PartialEq>(a: &[T], b: &[T]) -> Option<usize> {
    a.iter().zip(b).position(|(a, b)| a != b)
}

impl Outcome {
    /// Fails with the first difference, if there is one.
    pub fn must_equal(&self, expected: &Outcome) -> Result<()> {
        if let Some(at) = mismatch(&self.outputs, &expected.outputs) {
            bail!("invocation {at} gives {:x?} and not {:x?}", self.outputs[at], expected.outputs[at]);
        }
        if let Some(at) = mismatch(&self.storage_image, &expected.storage_image) {
            bail!("word {at} of the image is {:#x} and not {:#x}", self.storage_image[at], expected.storage_image[at]);
        }
        let Some(at) = mismatch(&self.buffers, &expected.buffers) else { return Ok(()) };
        let (word, binding, dispatch) = (at % BUFFER_WORDS, at / BUFFER_WORDS % BINDINGS, at / BUFFER_WORDS / BINDINGS);
        bail!(
            "word {word} of binding {binding} is {:#x} and not {:#x}, in dispatch {dispatch}",
            self.buffers[at],
            expected.buffers[at]
        )
    }
}

impl Case {
    /// The same seed and features always give the same case.
    pub fn generate(seed: u64, features: Features) -> Case {
        Case::of(seed, features, Choices::random(seed))
    }

    fn of(seed: u64, features: Features, choices: Choices) -> Case {
        let Program { words, script, needs } = generate(choices, features);
        Case {
            words,
            seed,
            features,
            script,
            needs,
            restructuring: None,
            inputs: Inputs::random(seed, needs.invocations),
        }
    }

    /// The same case after spirv-opt with these flags. It fails if spirv-opt does, or makes the program invalid or wrong.
    pub fn restructured(&self, flags: &'static [&'static str]) -> Result<Case> {
        let words = spirv_opt(&self.words, flags)?;
        validate(&words)?;
        self.run(&words)?.must_equal(&self.run(&self.words)?)?;
        Ok(Case { words, restructuring: Some(flags), ..self.clone() })
    }

    pub(crate) fn invocations(&self) -> u32 {
        self.needs.invocations
    }

    /// The values of the specialisation constants, by id.
    pub fn constants(&self) -> impl Iterator<Item = (u32, u32)> {
        (0..).zip(self.inputs.constants)
    }

    /// Interprets `words`, which is this program or some form of it, on this case's inputs.
    pub fn run(&self, words: &[u32]) -> Result<Outcome> {
        let (program, mut outcome) = (self.load(words)?, Outcome::default());
        let slots = || program.interface().outputs.iter().map(|port| port.slot);
        for dispatch in &self.inputs.dispatches {
            let mut environment = Environment::new(self.needs, dispatch);
            let outputs = environment.run(&program)?.outputs;
            outcome.outputs.extend(outputs.into_iter().map(|values| Some(slots().zip(values?).collect())));
            outcome.buffers.extend(environment.buffers());
            outcome.storage_image.extend(environment.storage_image());
        }
        Ok(outcome)
    }

    /// As [`Case::run`], but gives what each dispatch prints.
    pub(crate) fn printed_by(&self, words: &[u32]) -> Result<Vec<Vec<Effect>>> {
        let program = self.load(words)?;
        let run = |dispatch| Ok(Environment::new(self.needs, dispatch).run(&program)?.effects);
        self.inputs.dispatches.iter().map(run).collect()
    }

    fn load(&self, words: &[u32]) -> Result<planish_interp::Program> {
        let constants = self.constants().map(|(id, bits)| (id, bits.into())).collect();
        let setup = Setup { constants, subgroup_size: self.inputs.subgroup_size, ..Setup::default() };
        Ok(planish_interp::Program::new(words, &setup)?)
    }

    /// The same case, for subgroups of another size.
    pub fn with_subgroup_size(mut self, size: u32) -> Case {
        self.inputs.subgroup_size = size;
        self
    }

    /// As [`Case::run`], on lavapipe. The case must keep to [`Features::LAVAPIPE`], and `words` must be valid.
    pub fn run_on(&self, device: &mut Device, words: &[u32]) -> Result<Outcome> {
        const LENGTH: usize = planish_testkit::BUFFER_WORDS;
        let padded = |words: &[u32; BUFFER_WORDS]| [words, &[0; LENGTH - BUFFER_WORDS][..]].concat();
        let inputs: Vec<Memory> = (self.inputs.dispatches.iter())
            .map(|&(ref buffers, push_constants)| Memory {
                buffers: buffers.iter().flat_map(padded).collect(),
                push_constants,
            })
            .collect();
        let outputs = device.run(words, &self.inputs.constants, &inputs)?;
        let buffers = outputs.iter().flat_map(|memory| memory.buffers.chunks(LENGTH));
        Ok(Outcome {
            buffers: buffers.flat_map(|words| &words[..BUFFER_WORDS]).copied().collect(),
            ..Outcome::default()
        })
    }

    /// As [`Case::run`], where `dispatch` takes the buffers, end to end, and the push constants, and gives the buffers.
    pub fn run_with(&self, mut dispatch: impl FnMut(&[u32], &[u32]) -> Result<Vec<u32>>) -> Result<Outcome> {
        let outputs = self
            .inputs
            .dispatches
            .iter()
            .map(|(buffers, push_constants)| dispatch(buffers.as_flattened(), push_constants));
        Ok(Outcome { buffers: outputs.collect::<Result<Vec<_>>>()?.concat(), ..Outcome::default() })
    }

    /// A case that is as small as can be found, and for which `still_fails` holds, as it must for this one.
    pub fn shrink(&self, mut still_fails: impl FnMut(&Case) -> bool) -> Case {
        let mut best = self.clone();
        shrink(self.script.clone(), |script| {
            let case = Case::of(self.seed, self.features, Choices::following(script));
            let mut case = case.with_subgroup_size(self.inputs.subgroup_size);
            if let Some(flags) = self.restructuring {
                case = case.restructured(flags).ok()?;
            }
            if case.size() >= best.size() || !still_fails(&case) {
                return None;
            }
            best = case;
            Some(best.script.clone())
        });
        best
    }

    /// A well-founded order, so that shrinking ends.
    fn size(&self) -> (usize, usize, &Script) {
        (self.words.len(), self.script.len(), &self.script)
    }
}
