//! One input, spelled out so that it can be stored and run again.

use std::cell::RefCell;
use std::collections::BTreeMap;

use planish_interp::{Checks, Fault, FaultKind, Port, Program, Report, Resources};

use crate::input::{Input, shaded};

/// All that a run is given. [`Difference::replay`](crate::Difference::replay) makes one.
#[derive(Clone, Debug, Default)]
pub struct Replay {
    pub entry_point: String,
    /// The ids and bits of specialisation constants.
    pub constants: Vec<(u32, u64)>,
    pub subgroup_size: u32,
    /// The workgroups of a stage that is dispatched.
    pub groups: [u32; 3],
    /// The vertices, fragments, patches or primitives of any other.
    pub invocations: usize,
    pub resources: Resources,
    /// The bits of each scalar of the stage's inputs, by its name, for each invocation in turn.
    pub inputs: BTreeMap<String, Vec<u64>>,
}

fn name(port: &Port) -> String {
    if port.vertex == 0 { port.slot.to_string() } else { format!("{}, vertex {}", port.slot, port.vertex) }
}

impl Replay {
    /// Notes the stage's inputs as the programs ask for them.
    pub(crate) fn record(input: &Input, programs: &[Program; 2]) -> Replay {
        let entry_point = &programs[0].interface().entry_point;
        let (invocations, inputs) = (shaded(entry_point.stage), RefCell::new(BTreeMap::<String, Vec<u64>>::new()));
        let checks = Checks { tolerated: FaultKind::TOLERABLE.into(), ..Checks::default() };
        for program in programs {
            let note = |port: &Port, index: usize| {
                let (bits, mut inputs) = (input.port(port, index, program.interface()), inputs.borrow_mut());
                let values = inputs.entry(name(port)).or_default();
                values.resize(values.len().max(index + 1), 0);
                values[index] = bits;
                bits
            };
            // A fault may be the very difference, and comes again in the replay.
            program.launch(input.groups, invocations, &note, &mut input.resources.clone(), &checks).ok();
        }
        Replay {
            entry_point: entry_point.name.clone(),
            constants: input.setup.constants.clone(),
            subgroup_size: input.setup.subgroup_size,
            groups: input.groups,
            invocations,
            resources: input.resources.clone(),
            inputs: inputs.into_inner(),
        }
    }

    /// Runs a program that was loaded with this entry point, these constants and this size of subgroup, and leaves its
    /// results in `resources`. An input that is not listed is zero.
    ///
    /// # Errors
    /// The first fault that `checks` do not tolerate.
    pub fn run(&mut self, program: &Program, checks: &Checks) -> Result<Report, Fault> {
        let input = |port: &Port, index: usize| {
            self.inputs.get(&name(port)).and_then(|values| values.get(index)).copied().unwrap_or(0)
        };
        program.launch(self.groups, self.invocations, &input, &mut self.resources, checks)
    }
}
