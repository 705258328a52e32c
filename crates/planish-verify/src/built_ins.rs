//! Finds a built-in output that only the second module writes, though both declare it.
//!
//! An output that a run leaves unwritten is undefined, so one run cannot tell. But a pipeline treats these built-ins
//! in one way if the shader never writes them, and in another if it does.

use std::collections::{BTreeMap, BTreeSet};

use planish_interp::{Interface, Report, Slot};
use planish_spec::BuiltIn;

use crate::input::Input;

const HAVE_A_DEFAULT: [u32; 8] = [
    BuiltIn::PointSize,
    BuiltIn::ClipDistance,
    BuiltIn::CullDistance,
    BuiltIn::Layer,
    BuiltIn::ViewportIndex,
    BuiltIn::SampleMask,
    BuiltIn::PrimitiveShadingRateKHR,
    BuiltIn::CullPrimitiveEXT,
];

/// The built-ins that each module has given a value, over all runs.
#[derive(Default)]
pub struct WrittenBuiltIns {
    by_first: BTreeSet<u32>,
    /// With the first input that showed it.
    by_second: BTreeMap<u32, Input>,
}

impl WrittenBuiltIns {
    pub fn add(&mut self, interfaces: [&Interface; 2], reports: [&Report; 2], input: &Input) {
        self.by_first.extend(written(interfaces[0], reports[0]));
        for built_in in written(interfaces[1], reports[1]).filter(|built_in| !self.by_first.contains(built_in)) {
            self.by_second.entry(built_in).or_insert_with(|| input.clone());
        }
    }

    pub fn only_by_second(&self) -> Option<(u32, Input)> {
        let (&built_in, input) = self.by_second.iter().find(|(built_in, _)| !self.by_first.contains(built_in))?;
        Some((built_in, input.clone()))
    }
}

fn written(interface: &Interface, report: &Report) -> impl Iterator<Item = u32> {
    interface.outputs.iter().enumerate().filter_map(|(index, port)| {
        let Slot::BuiltIn { built_in, .. } = port.slot else { return None };
        let has_value = |values: &Vec<Option<u64>>| values.get(index).is_some_and(Option::is_some);
        (HAVE_A_DEFAULT.contains(&built_in) && report.outputs.iter().flatten().any(has_value)).then_some(built_in)
    })
}
