//! Compares what two modules did with one input.
//!
//! The second must give whatever the first defines. Where it does not, the first is run again with other roundings,
//! and only the values that stay the same count against the second.

use planish_interp::{FaultKind, Number, Program, Report, Slot};
use planish_spec::BuiltIn;

use crate::input::{Input, Run};
use crate::interface::by_slot;
use crate::layout::Layout;
use crate::observe::{Observed, Site};
use crate::restrictions;

const VARIATIONS: u64 = 16;
/// A float may differ from the first module's by this many times the most that any variation did.
const MARGIN: f64 = 4.0;

pub enum Judgement {
    Agree {
        is_exact: bool,
    },
    Differ(String),
    /// They differ, but this input does not fix what the first module does.
    Doubt(String),
    /// They differ, and made their atomic operations in another order. No other input can clear that up.
    Reordered(String),
    /// The first module cannot be run on this input.
    Skip(String),
}

/// A site whose values differ.
struct Mismatch {
    site: Site,
    was: Number,
    is: Option<Number>,
    /// Whether a variation gave something else that cannot be measured against `was`.
    is_unstable: bool,
}

fn same(a: Number, b: Option<Number>) -> bool {
    b.is_some_and(|b| a.bits == b.bits || [a, b].iter().all(|&number| number.real().is_some_and(f64::is_nan)))
}

impl Mismatch {
    /// Whether it could be a device's doing, given that a variation of the first module had this value.
    fn is_explained_by(&mut self, varied: Option<Number>) -> bool {
        let distance = |other: Option<Number>| {
            Some((other?.real()? - self.was.real()?).abs()).filter(|distance| distance.is_finite())
        };
        let (spread, gap) = (distance(varied), distance(self.is));
        if same(self.was, varied) {
            return false;
        }
        self.is_unstable |= spread.is_none();
        varied.is_some_and(|varied| same(varied, self.is))
            || spread.zip(gap).is_some_and(|(spread, gap)| gap <= MARGIN * spread)
    }
}

/// Runs the second program, and compares that with the first one's run. Also gives its report.
pub fn judge(
    programs @ [before, after]: &[Program; 2],
    layout: &Layout,
    input: &Input,
    first: &Run,
) -> (Judgement, Report) {
    // An optimiser may well make a run longer, but not by so much.
    let step_limit = first.report.steps.saturating_mul(20).saturating_add(1_000_000);
    let is_clean = first.report.tolerated.is_empty();
    let second = match input.run(after, step_limit, 0) {
        Ok(second) => second,
        Err(fault) => {
            let text = format!("only the second module fails: {fault}");
            // A fault of the first run leaves values undefined, but that run's branches and stores rested on none.
            let is_of_control = matches!(fault.kind, FaultKind::Usage | FaultKind::StepLimit | FaultKind::OutOfBounds);
            let is_certain = is_clean || (is_of_control && !first.report.has_overtaken_read);
            return (if is_certain { Judgement::Differ(text) } else { Judgement::Doubt(text) }, Report::default());
        }
    };
    let (was, is) =
        (Observed::new(layout, before.interface(), first), Observed::new(layout, after.interface(), &second));
    let is_reordered = are_atomics_reordered(&first.report, &second.report);
    let vary = |variation: u64| input.run(before, step_limit, variation).ok();
    let new_fault = second.report.tolerated.first().filter(|_| is_clean);
    let judgement = match (compare(&was, &is, vary), new_fault) {
        (Judgement::Differ(text), _) if first.report.has_overtaken_read => Judgement::Doubt(text),
        (Judgement::Differ(text), _) if is_reordered => Judgement::Reordered(text),
        (Judgement::Agree { .. }, Some(fault)) => {
            // The first may have escaped it by its rounding, as when racing writes happened to change nothing.
            let is_luck = (1..=VARIATIONS).filter_map(vary).any(|run| run.has(fault.kind));
            let text = format!("only the second module has this fault: {fault}");
            if is_luck { Judgement::Doubt(text) } else { Judgement::Differ(text) }
        }
        (agreed @ Judgement::Agree { is_exact }, None) => {
            let mut found = added_output(&was, &is);
            if found.is_none() && is_clean {
                // After a mismatch, however small, the runs may have taken different paths.
                let took_one_path = is_exact && !is_reordered;
                found = restrictions::lost_on_accesses(&first.report.accesses, &second.report.accesses, took_one_path);
            }
            if found.is_none() && is_exact && before.has_precise_arithmetic() {
                found = restrictions::lost_precision(programs, layout, input, [first, &second], step_limit);
            }
            found.map_or(agreed, Judgement::Differ)
        }
        (judgement, _) => judgement,
    };
    (judgement, second.report)
}

/// Whether the same invocations made their atomic operations in another order, as when the arms of a branch have
/// changed places. Results are compared under one order only.
fn are_atomics_reordered(first: &Report, second: &Report) -> bool {
    first.accesses.atomics == second.accesses.atomics && first.accesses.atomic_order != second.accesses.atomic_order
}

/// An output that the second module gives a value and the first does not have. A built-in such as `ClipDistance`
/// acts on the pipeline only if it is written, so there it is not enough for the first to declare it.
fn added_output(was: &Observed<'_>, is: &Observed<'_>) -> Option<String> {
    let (first, second) = (was.interface, is.interface);
    let known = by_slot(&first.outputs);
    let is_added = |slot: Slot| match known.get(&slot) {
        Some(port) => !port.is_used && matches!(slot, Slot::BuiltIn { built_in, .. } if built_in != BuiltIn::Position),
        None => true,
    };
    if !second.outputs.iter().any(|port| is_added(port.slot)) {
        return None;
    }
    let is_initialised = |site: Site| match site {
        Site::Output { slot: Slot::BuiltIn { .. }, .. } => was.value(site).is_some(),
        _ => false,
    };
    let is_written =
        |&site: &Site| matches!(site, Site::Output { slot, .. } if is_added(slot) && !is_initialised(site));
    let site = is.sites(&is.run.resources).into_iter().find(is_written)?;
    Some(format!("only the second module writes {}", is.name(site).0))
}

fn compare(was: &Observed<'_>, is: &Observed<'_>, vary: impl Fn(u64) -> Option<Run>) -> Judgement {
    if let Some(text) = was.unmatched_effect(is) {
        let acts_alike = |variation| {
            vary(variation)
                .is_some_and(|run| was.unmatched_effect(&Observed::new(was.layout, was.interface, &run)).is_none())
        };
        return if (1..=VARIATIONS).all(acts_alike) { Judgement::Differ(text) } else { Judgement::Doubt(text) };
    }
    // Variations do not always show that the sign of a zero is open: two flips cancel.
    let is_any_zero =
        |number: Number| number.real() == Some(0.0) && !was.layout.preserved_widths.contains(&number.ty.width());
    let mismatch = |site: Site| {
        let (value, other) = (was.promised(site)?, is.value(site));
        let agrees = same(value, other) || (is_any_zero(value) && other.is_some_and(is_any_zero));
        let is_unstable = other.is_none() && is_defined_by_luck(was.run, is.run, is_any_zero(value));
        (!agrees).then_some(Mismatch { site, was: value, is: other, is_unstable })
    };
    let mut mismatches: Vec<Mismatch> = was.sites(&is.run.resources).into_iter().filter_map(mismatch).collect();
    let is_exact = mismatches.is_empty();
    for variation in 1..=VARIATIONS {
        if mismatches.is_empty() {
            break;
        }
        match vary(variation) {
            Some(run) => {
                let varied = Observed::new(was.layout, was.interface, &run);
                mismatches.retain_mut(|mismatch| !mismatch.is_explained_by(varied.value(mismatch.site)));
            }
            None => mismatches.iter_mut().for_each(|mismatch| mismatch.is_unstable = true),
        }
    }
    let Some(worst) = mismatches.iter().min_by_key(|mismatch| mismatch.is_unstable) else {
        return Judgement::Agree { is_exact };
    };
    let text = was.describe(worst.site, [Some(worst.was), worst.is]);
    if worst.is_unstable { Judgement::Doubt(text) } else { Judgement::Differ(text) }
}

/// Whether the interpreter may have taken a value of the first run for defined although it depended on undefined
/// behaviour, so that a legal rewrite can leave it undefined. A wider rule, such as any fault in either run, would also
/// excuse a lost barrier.
fn is_defined_by_luck(first: &Run, second: &Run, is_any_zero: bool) -> bool {
    // `x - x / y * y` comes out defined where `y` is 0, and the remainder that it stands for does not. Racing writes
    // of one value are harmless, but stop being so if they are zeros and one changes its sign.
    first.has(FaultKind::DivisionByZero) || (second.has(FaultKind::Race) && is_any_zero)
}
