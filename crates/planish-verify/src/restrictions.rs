//! Finds restrictions on a driver that the code of the second module has lost. The interpreter gives the same results
//! without them, so they are judged by where they mattered in a run. Dead code may thus take its decorations along.

use planish_interp::{Accesses, Checks, MemoryPlace, NonUniform, Program, case_name};

use crate::input::{Input, Run};
use crate::layout::Layout;
use crate::observe::{Observed, Site};

const CONTRACTIONS: u64 = 16;

/// What the accesses of the second run lack, of two that agreed without a fault. Unless they `took_one_path` for
/// certain, only an access that both made counts.
pub fn lost_on_accesses(was: &Accesses, is: &Accesses, took_one_path: bool) -> Option<String> {
    let of_new_access = if took_one_path { NonUniform::Earlier } else { NonUniform::Absent };
    for (binding, mark) in &is.divergent {
        if *mark < was.divergent.get(binding).copied().unwrap_or(of_new_access) {
            return Some(format!(
                "invocations use different descriptors of {binding} in an access that lacks NonUniform"
            ));
        }
    }
    for (key @ (place, writes), operands) in &is.operands {
        let lost = was.operands.get(key).map_or(0, |old| old & !operands);
        if lost != 0 {
            let what = match 1 << lost.trailing_zeros() {
                Accesses::COHERENT => "has lost Coherent".into(),
                Accesses::VOLATILE => "has lost Volatile".into(),
                Accesses::INTERLOCKED => "has left the critical section".into(),
                Accesses::PERMITTED => format!("contradicts {}", if *writes { "NonWritable" } else { "NonReadable" }),
                operand => format!("has lost {}", case_name("MemoryAccess", operand)),
            };
            let place = match place {
                MemoryPlace::Bound(binding, _) => binding.to_string(),
                MemoryPlace::Workgroup => "workgroup memory".into(),
                MemoryPlace::Address(_) => "memory behind a pointer".into(),
            };
            return Some(format!("a {} {place} {what}", if *writes { "store to" } else { "load from" }));
        }
    }
    if !took_one_path {
        return None;
    }
    if is.volatile < was.volatile {
        return Some(format!("there were {} Volatile accesses, and are {}", was.volatile, is.volatile));
    }
    let offset = is.stray_chain.filter(|_| was.stray_chain.is_none())?;
    Some(format!("only the second module has an access chain with an index out of range, at word {offset}"))
}

/// A result that `NoContraction` pins in the first module, and that a driver may round otherwise in the second.
pub fn lost_precision(
    programs: &[Program; 2],
    layout: &Layout,
    input: &Input,
    runs: [&Run; 2],
    step_limit: u64,
) -> Option<String> {
    let observed = [0, 1].map(|side| Observed::new(layout, programs[side].interface(), runs[side]));
    // Even variations change nothing but the rounding.
    let vary =
        |side: usize, seed: u64| input.run(&programs[side], step_limit, Checks::ONLY_CONTRACTION | (2 * seed)).ok();
    // A float may be stored as its bits. Zeros are equal whatever their signs.
    let value = |observed: &Observed<'_>, site: Site| {
        observed.promised(site).map(|value| if value.real() == Some(0.0) { 0 } else { value.bits })
    };
    let mut suspects: Option<Vec<(Site, u64)>> = None;
    for seed in 1..=CONTRACTIONS {
        let varied = [vary(0, seed)?, vary(1, seed)?];
        let moved = [0, 1].map(|side| Observed::new(layout, programs[side].interface(), &varied[side]));
        let moves = |side: usize, site: Site| value(&observed[side], site) != value(&moved[side], site);
        let suspects = suspects.get_or_insert_with(|| {
            let sites = observed[1].sites(&varied[1].resources).into_iter();
            sites.filter(|&site| value(&observed[0], site).is_some() && moves(1, site)).map(|site| (site, 0)).collect()
        });
        suspects.retain(|&(site, _)| !moves(0, site));
        suspects.iter_mut().for_each(|(site, count)| *count += u64::from(moves(1, *site)));
        if suspects.is_empty() {
            return None;
        }
    }
    // One that moves only now and then may just lie near a threshold.
    let (site, _) = suspects?.into_iter().find(|&(_, count)| count > CONTRACTIONS / 2)?;
    Some(format!("the arithmetic that gives {} has lost NoContraction", observed[0].name(site).0))
}
