//! A program with its inputs.

use anyhow::{Result, bail};
use planish_interp::{Binding, Buffer, Checks, Resources, Setup};
use planish_testkit::{BINDINGS, Device, Memory, to_bytes, to_words};

use crate::Features;
use crate::choices::{Choices, Script};
use crate::generate::{BUFFER_WORDS, Program, generate};
use crate::inputs::Inputs;
use crate::shrink::shrink;

#[derive(Clone)]
pub struct Case {
    /// A module with one compute shader, called `main`.
    pub words: Vec<u32>,
    seed: u64,
    pub(crate) features: Features,
    script: Script,
    overlaps: bool,
    inputs: Inputs,
}

/// The words that each dispatch leaves in each binding.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Outcome(Vec<u32>);

impl Outcome {
    /// Fails with the first difference, if there is one.
    pub fn must_equal(&self, expected: &Outcome) -> Result<()> {
        let Some(at) = self.0.iter().zip(&expected.0).position(|(a, b)| a != b) else { return Ok(()) };
        let (word, binding, dispatch) = (at % BUFFER_WORDS, at / BUFFER_WORDS % BINDINGS, at / BUFFER_WORDS / BINDINGS);
        bail!(
            "word {word} of binding {binding} is {:#x} and not {:#x}, in dispatch {dispatch}",
            self.0[at],
            expected.0[at]
        )
    }
}

impl Case {
    /// The same seed and features always give the same case.
    pub fn generate(seed: u64, features: Features) -> Case {
        Case::of(seed, features, Choices::random(seed))
    }

    fn of(seed: u64, features: Features, choices: Choices) -> Case {
        let Program { words, script, invocations, overlaps } = generate(choices, features);
        Case { words, seed, features, script, overlaps, inputs: Inputs::random(seed, invocations) }
    }

    /// The values of the specialisation constants, by id.
    pub fn constants(&self) -> impl Iterator<Item = (u32, u32)> {
        (0..).zip(self.inputs.constants)
    }

    /// Interprets `words`, which is this program or some form of it, on this case's inputs.
    pub fn run(&self, words: &[u32]) -> Result<Outcome> {
        let constants = self.constants().map(|(id, bits)| (id, bits.into())).collect();
        let setup = Setup { constants, subgroup_size: self.inputs.subgroup_size, ..Setup::default() };
        let program = planish_interp::Program::new(words, &setup)?;
        let mut outcome = Vec::new();
        for (buffers, push_constants) in &self.inputs.dispatches {
            let mut resources = Resources::default();
            resources.push_constants = to_bytes(push_constants);
            let mut handles = buffers.each_ref().map(|words| resources.add_buffer(Buffer::from_words(words)));
            if self.overlaps {
                handles[1] = handles[0];
            }
            (0..).zip(handles).for_each(|(binding, handle)| resources.bind(Binding { set: 0, binding }, handle));
            program.dispatch([1; 3], &mut resources, &Checks::default())?;
            outcome.extend(handles.into_iter().flat_map(|handle| to_words(resources.buffer(handle).bytes())));
        }
        Ok(Outcome(outcome))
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
        Ok(Outcome(buffers.flat_map(|words| &words[..BUFFER_WORDS]).copied().collect()))
    }

    /// As [`Case::run`], where `dispatch` takes the buffers, end to end, and the push constants, and gives the buffers.
    pub fn run_with(&self, mut dispatch: impl FnMut(&[u32], &[u32]) -> Result<Vec<u32>>) -> Result<Outcome> {
        let outputs = self
            .inputs
            .dispatches
            .iter()
            .map(|(buffers, push_constants)| dispatch(buffers.as_flattened(), push_constants));
        Ok(Outcome(outputs.collect::<Result<Vec<_>>>()?.concat()))
    }

    /// A case that is as small as can be found, and for which `still_fails` holds, as it must for this one.
    pub fn shrink(&self, mut still_fails: impl FnMut(&Case) -> bool) -> Case {
        let mut best = self.clone();
        shrink(self.script.clone(), |script| {
            let case = Case::of(self.seed, self.features, Choices::following(script));
            let case = case.with_subgroup_size(self.inputs.subgroup_size);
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
