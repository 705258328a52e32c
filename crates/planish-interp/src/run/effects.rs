//! The log of what invocations do that leaves no trace in memory or outputs.

use super::{Machine, Result};
use crate::code::Term;
use crate::{Action, Effect, FaultKind};

/// The most effects that a run records.
const MAX_EFFECTS: usize = 1 << 20;

impl Machine<'_> {
    pub(super) fn record(&mut self, action: &Action, values: &[Term]) -> Result {
        self.steps += values.len() as u64;
        self.try_each_lane(|machine, lane| {
            if machine.report.effects.len() >= MAX_EFFECTS {
                return Err(machine.fault(
                    FaultKind::StepLimit,
                    lane,
                    format!("it has more than {MAX_EFFECTS} effects"),
                ));
            }
            let values = values.iter().map(|&term| machine.number(term, lane)).collect();
            let invocation = machine.batch.invocation(lane);
            machine.report.effects.push(Effect { invocation, action: action.clone(), values });
            Ok(())
        })
    }
}
