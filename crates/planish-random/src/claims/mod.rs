//! Holding what the optimiser's analyses claim against what a program does.
//!
//! `probes` makes the program print what each claim is about, and the lines are judged here. So the interpreter knows
//! nothing of the analyses, and a value that is undefined shows as such.

mod probes;

use anyhow::{Result, bail};
use planish_interp::Effect;
use planish_ir::{Module, Op};
use planish_opt::{Claim, Property};
use rustc_hash::FxHashMap;

use self::probes::Event;
use crate::{Case, Failure, FailureKind};

/// Some form of a program, and what is claimed of it.
pub struct Claims {
    module: Module,
    pub list: Vec<Claim>,
}

impl Claims {
    pub fn of(words: &[u32]) -> Result<Claims> {
        let mut module = planish_spirv::read(words)?;
        let mut list = planish_opt::claims(&mut module);
        // The analysis does not count a discarded fragment as having gone another way.
        let discards = [Op::Kill, Op::TerminateInvocation, Op::DemoteToHelperInvocation];
        if module.functions.values().any(|function| discards.iter().any(|&op| function.body.contains_op(op))) {
            list.retain(|claim| claim.property != Property::UniformControl);
        }
        Ok(Claims { module, list })
    }

    /// Fails with the first claim that is false on the case's inputs. Otherwise gives the claims that were put to the test.
    pub fn check(&self, case: &Case) -> Result<Vec<Claim>, Failure> {
        let words = FailureKind::NoOutput.unless(|| probes::instrument(self.module.clone(), &self.list))?;
        // With one subgroup, its operations see the whole workgroup.
        let case = case.clone().with_subgroup_size(32);
        let runs = FailureKind::FaultyOutput.unless(|| case.printed_by(&words))?;
        let mut is_tested = vec![false; self.list.len()];
        FailureKind::FalseClaim.unless(|| runs.iter().try_for_each(|run| self.judge(run, &case, &mut is_tested)))?;
        Ok(self.list.iter().zip(is_tested).filter(|&(_, is_tested)| is_tested).map(|(&claim, _)| claim).collect())
    }

    fn judge(&self, lines: &[Effect], case: &Case, is_tested: &mut [bool]) -> Result<()> {
        // For each claim and invocation, how often it has stayed in the loop since it came there.
        let mut trips: FxHashMap<(u64, u64), u64> = FxHashMap::default();
        for line in lines {
            let numbers: Option<Vec<u64>> = line.values.iter().map(|value| value.map(|number| number.bits)).collect();
            let Some([index, seen @ ..]) = numbers.as_deref() else { continue };
            let claim = self.list[*index as usize];
            let holds = match (claim.property, seen) {
                (Property::InRange { range, low: None }, &[bits]) => range.contains(bits),
                (Property::InRange { range, low: Some(low) }, [_, _]) => {
                    let width = line.values[1].map_or(0, |number| number.ty.width());
                    range.contains(seen[1 - low] << width | seen[low])
                }
                (Property::Trips { most, exactly }, &[event]) => {
                    let count = trips.entry((*index, line.invocation)).or_default();
                    *count =
                        if event == Event::Enter as u64 { 0 } else { *count + u64::from(event == Event::Stay as u64) };
                    let is_exact = event != Event::Leave as u64 || exactly.is_none_or(|exactly| *count == exactly);
                    *count <= most && is_exact
                }
                (Property::UniformValue, _) => seen[..seen.len() / 2] == seen[seen.len() / 2..],
                (Property::UniformControl, &[ballot, ..]) => ballot.count_ones() == case.invocations(),
                _ => bail!("the probe of {claim:?} printed {seen:?}"),
            };
            if !holds {
                let op = self.module.functions[claim.subject.function].body[claim.subject.at].op;
                bail!("invocation {} saw {seen:?} at a {op}, against {claim:?}", line.invocation);
            }
            is_tested[*index as usize] = true;
        }
        Ok(())
    }
}
