//! Seeks inputs for one entry point that reach new code, and judges both modules on each.

use std::collections::HashMap;

use fastrand::Rng;
use planish_interp::{BlockSpan, EntryPoint, FaultKind, Item, Program, Report, Setup, SpecConstant};

use crate::input::{Input, Run};
use crate::judge::{Judgement, judge};
use crate::layout::Layout;
use crate::observe::{Observed, Site};
use crate::pair::Pair;
use crate::{Difference, Outcome, Settings, Verdict, setup};

/// The work that each trial may take on average, as a [`Report`] counts it: some milliseconds.
const WORK_FOR_EACH_TRIAL: u64 = 1 << 20;
/// However few the trials, one long run must fit.
const MIN_TRIALS_OF_WORK: u32 = 200;
/// A search that finds nothing new goes on for at least this fraction of its trials or of its work.
const STALE_SHARE: u64 = 5;
const MIN_TRIALS_TO_STALL: u32 = 1000;
/// It ends early only if this share of the first module has run, since one lucky input may open all the rest.
const SHARE_TO_STOP: f64 = 0.95;
/// What it costs, in the same unit, to load a word.
const LOAD_WORK: u64 = 100;
/// A run that is longer than this is given up. It rises while no run has ended, and with those that reach new code.
const FIRST_STEP_LIMIT: u64 = 4000;
const LAST_STEP_LIMIT: u64 = 5_000_000;

/// A set of blocks or of edges.
#[derive(Default)]
struct Seen(Vec<bool>);

impl Seen {
    /// Whether any of these is new.
    fn add(&mut self, ran: &[bool]) -> bool {
        self.0.resize(ran.len().max(self.0.len()), false);
        let mut is_new = false;
        for (seen, &ran) in self.0.iter_mut().zip(ran) {
            is_new |= ran && !*seen;
            *seen |= ran;
        }
        is_new
    }
}

struct Search<'a> {
    settings: &'a Settings,
    /// The constants that may be varied.
    open: Vec<&'a SpecConstant>,
    /// The id of the one that sets the width of a workgroup, if that is 1 by default.
    width_constant: Option<u32>,
    rng: Rng,
    /// Inputs that took a new edge, with the traces of their runs.
    parents: Vec<(Input, Report)>,
    /// Those that only gave a new value. They are many, and would crowd the others out.
    variants: Vec<(Input, Report)>,
    /// The edges of the first module that were taken: by any run, by a run with a defined effect, and by such a run
    /// with no fault.
    edges: [Seen; 3],
    /// The operations of the first module that gave something besides zero, in a run that had a defined effect.
    /// They go by their number, which some constants change.
    nonzero: HashMap<usize, Seen>,
    /// The blocks of each module that ran when the two agreed.
    agreed: [Seen; 2],
    /// Those of the first that did so in a run with no fault.
    agreed_without_fault: Seen,
    /// Differences that prove nothing, with the first module's run.
    doubts: Vec<(String, Report)>,
    /// The first difference that came with another order of atomic operations.
    reordered: Option<String>,
    /// The first reason that an input could not be run.
    failure: Option<String>,
    has_effect: bool,
    has_clean_run: bool,
    /// Whether neither module can leave a trace, so that there is no effect to look for.
    is_inert: bool,
    step_limit: u64,
    work: u64,
    budget: u64,
}

pub fn explore(
    mut pair: Pair<'_>,
    entry_point: &EntryPoint,
    constants: &[SpecConstant],
    settings: &Settings,
    verdict: &mut Verdict,
) -> Outcome {
    let is_open = |constant: &&SpecConstant| {
        settings.varies_constants && settings.constants.iter().all(|&(id, _)| id != constant.id)
    };
    let mut search = Search {
        settings,
        open: constants.iter().filter(is_open).collect(),
        width_constant: None,
        rng: Rng::with_seed(settings.seed),
        parents: Vec::new(),
        variants: Vec::new(),
        edges: Default::default(),
        nonzero: HashMap::new(),
        agreed: Default::default(),
        agreed_without_fault: Seen::default(),
        doubts: Vec::new(),
        reordered: None,
        failure: None,
        has_effect: false,
        has_clean_run: false,
        is_inert: true,
        step_limit: FIRST_STEP_LIMIT,
        work: 0,
        budget: WORK_FOR_EACH_TRIAL * u64::from(settings.trials.max(MIN_TRIALS_OF_WORK)),
    };
    let (setup, layout) = match search.start(&mut pair) {
        Ok(found) => found,
        Err(why) => return Outcome::CannotJudge(why),
    };
    let (mut spans, mut finds, mut last_find) = (None, 0, [0; 2]);
    for trial in 0..u64::from(settings.trials) {
        let work = search.work + pair.words_loaded * LOAD_WORK;
        let kept = search.parents.len() + search.variants.len();
        if kept > finds {
            (finds, last_find) = (kept, [trial, work]);
        }
        // Once it has gone as long without a find as it took to make the last, more are unlikely.
        let is_stale = |now: u64, then: u64, most: u64| now > 2 * then + most / STALE_SHARE;
        let has_stalled = is_stale(trial, last_find[0], settings.trials.max(MIN_TRIALS_TO_STALL).into())
            || (trial > 16 && is_stale(work, last_find[1], search.budget));
        let may_stop = || {
            let is_covered = |spans: &[Vec<BlockSpan>; 2]| search.share_run(&spans[0]) >= SHARE_TO_STOP;
            search.has_effect && search.doubts.is_empty() && spans.as_ref().is_some_and(is_covered)
        };
        // A search that has found nothing yet may go on for longer.
        let patience = if search.has_effect { 1 } else { 4 };
        if work > search.budget * patience || (has_stalled && may_stop()) {
            break;
        }
        let input = search.next_input(trial, &setup, &layout);
        let judgement = pair.load(&input.setup).map(|programs| {
            spans.get_or_insert_with(|| [0, 1].map(|side| programs[side].blocks().to_vec()));
            search.attempt(programs, &layout, &input)
        });
        match judgement.unwrap_or_else(|judgement| judgement) {
            Judgement::Agree { is_exact } => {
                (verdict.inputs, verdict.inexact) = (verdict.inputs + 1, verdict.inexact + u32::from(!is_exact))
            }
            Judgement::Differ(text) => {
                return Outcome::Differ(Difference::new(entry_point, settings.seed, text, Some(input)));
            }
            Judgement::Doubt(_) => {}
            Judgement::Reordered(text) => _ = search.reordered.get_or_insert(text),
            Judgement::Skip(why) => _ = search.failure.get_or_insert(why),
        }
    }
    let spans = spans.unwrap_or_default();
    for (side, coverage) in verdict.coverage.iter_mut().enumerate() {
        coverage.add(&spans[side], &search.agreed[side].0);
    }
    let is_complete = search.share_run(&spans[0]) >= 1.0;
    search.conclude(is_complete)
}

impl Search<'_> {
    /// Finds constants with which the first module loads, and so the memory that it needs.
    fn start(&mut self, pair: &mut Pair<'_>) -> Result<(Setup, Layout), String> {
        let mut setup = setup::first(self.settings);
        let mut loaded = pair.load_one(0, &setup);
        // A default may be a placeholder, such as 0 for the length of an array.
        for changes in (0..self.open.len().min(4) * 16).map(|attempt| attempt.div_ceil(8)) {
            if !matches!(loaded, Err(planish_interp::LoadError::Malformed(_))) {
                break;
            }
            setup = setup::first(self.settings);
            setup::unify(&mut setup, &self.open);
            (0..changes).for_each(|_| setup::mutate(&mut setup, &mut self.rng, &self.open, self.settings));
            loaded = pair.load_one(0, &setup).or(loaded);
        }
        let program = loaded.map_err(|error| error.to_string())?;
        let mut widens = |&id: &u32| {
            let mut wider = setup.clone();
            setup::set(&mut wider, id, 2);
            pair.load_one(0, &wider).is_ok_and(|program| program.interface().workgroup_size[0] == 2)
        };
        let placeholders =
            self.open.iter().filter(|constant| constant.default == 1 && program.interface().workgroup_size[0] == 1);
        self.width_constant = placeholders.map(|constant| constant.id).take(16).find(&mut widens);
        self.step_limit += program.blocks().iter().map(|block| u64::from(block.instructions)).sum::<u64>();
        Ok((setup, Layout::of(&program)?))
    }

    fn next_input(&mut self, trial: u64, setup: &Setup, layout: &Layout) -> Input {
        let rng = &mut self.rng;
        let pool = if !self.variants.is_empty() && rng.u32(..5) < 2 { &self.variants } else { &self.parents };
        // Favour later inputs, which have reached more code.
        let parent = (!pool.is_empty()).then(|| &pool[rng.usize(..pool.len()).max(rng.usize(..pool.len()))]);
        let mut input = match parent {
            Some((parent, trace)) if trial >= 16 && rng.u32(..5) != 0 => {
                let mut input = parent.clone();
                (0..1 << rng.u32(..4)).for_each(|_| input.mutate(rng, layout, trace));
                input
            }
            Some((parent, _)) if rng.bool() => Input::fresh(rng, layout, parent.setup.clone()),
            _ => Input::fresh(rng, layout, setup.clone()),
        };
        // A few runs keep the defaults exactly.
        if trial % 32 != 4 {
            setup::unify(&mut input.setup, &self.open);
            if let Some(id) = self.width_constant.filter(|&id| !setup::gives(&input.setup, id)) {
                setup::set(&mut input.setup, id, 16 << rng.u32(..5));
            }
        }
        let odds = if self.open.is_empty() { 16 } else { 3 };
        if trial >= 8 && rng.u32(..odds) == 0 {
            (0..rng.u32(1..=3)).for_each(|_| setup::mutate(&mut input.setup, rng, &self.open, self.settings));
        }
        // Each size of subgroup is tried early, so that a short search misses none.
        if (8..14).contains(&trial) {
            input.setup.subgroup_size = self.settings.subgroup_size.unwrap_or(4 << (trial - 8));
        }
        match rng.u32(..16) {
            _ if trial < 8 => {}
            0 | 1 => input.shorten(rng, layout),
            2 => input.bind_twice(rng, layout),
            _ => {}
        }
        input
    }

    fn attempt(&mut self, programs: &[Program; 2], layout: &Layout, input: &Input) -> Judgement {
        let interface = programs[0].interface();
        self.is_inert = self.is_inert && programs.iter().all(Program::is_inert);
        let lanes = 16 + u64::from(interface.workgroup_size.iter().product::<u32>());
        // A limit that is four times as high is tried a quarter as often, so each wastes the same on runaway loops.
        let boost = 1 << (self.rng.u32(..).trailing_zeros().min(8) & !1);
        let step_limit = (self.step_limit * boost).min(self.budget / 4 / lanes);
        let run = match input.run(&programs[0], step_limit, 0) {
            Ok(run) => run,
            Err(fault) => {
                if fault.kind == FaultKind::StepLimit {
                    self.work += step_limit * lanes;
                    self.step_limit =
                        (self.step_limit * if self.parents.is_empty() { 2 } else { 1 }).min(LAST_STEP_LIMIT);
                }
                return Judgement::Skip(format!("no input suits the first module; on the first, {fault}"));
            }
        };
        // Most shaders are not written for one buffer on two bindings, and then promise nothing.
        if input.alias.is_some() && (run.report.accesses.has_stale_load || !run.report.tolerated.is_empty()) {
            self.work += run.report.work;
            return Judgement::Skip("the first module cannot have one buffer bound twice".into());
        }
        let (mut judgement, other) = judge(programs, layout, input, &run);
        if let Judgement::Differ(text) | Judgement::Reordered(text) = &judgement
            && self.settings.defined_only
            && !run.report.tolerated.is_empty()
        {
            judgement = Judgement::Doubt(text.clone());
        }
        let runs = if matches!(judgement, Judgement::Agree { is_exact: true }) { 2 } else { 8 };
        self.work += runs * run.report.work;

        let (defined, open) = effects(&Observed::new(layout, interface, &run), input);
        let (has_effect, is_clean) = (defined > 0, open == 0 && run.report.tolerated.is_empty());
        match &judgement {
            Judgement::Agree { .. } => {
                (self.has_effect, self.has_clean_run) = (self.has_effect || has_effect, self.has_clean_run || is_clean);
                self.agreed[0].add(&run.report.blocks);
                self.agreed[1].add(&other.blocks);
                if run.report.tolerated.is_empty() {
                    self.agreed_without_fault.add(&run.report.blocks);
                }
            }
            Judgement::Doubt(text) => self.doubts.push((text.clone(), run.report.clone())),
            _ => {}
        }
        // Whatever descends from these would be dropped or out of bounds too.
        if input.alias.is_some() || (input.is_shortened && run.has(FaultKind::OutOfBounds)) {
            return judgement;
        }
        let Run { report, .. } = run;
        let levels = 1 + usize::from(has_effect) + usize::from(has_effect && is_clean);
        let has_new_value = has_effect && self.nonzero.entry(report.nonzero.len()).or_default().add(&report.nonzero);
        let edges = self.edges[..levels].iter_mut();
        if edges.fold(self.parents.is_empty(), |is_new, edges| edges.add(&report.edges) | is_new) {
            self.step_limit = self.step_limit.max(2 * report.steps).min(LAST_STEP_LIMIT);
            self.parents.push((input.clone(), report));
        } else if has_new_value {
            self.variants.push((input.clone(), report));
        }
        judgement
    }

    /// Of the instructions of the first module, the share that ran when the two agreed.
    fn share_run(&self, blocks: &[BlockSpan]) -> f64 {
        let size = |block: &BlockSpan| f64::from(block.instructions);
        let ran: f64 =
            blocks.iter().zip(&self.agreed[0].0).filter(|(_, ran)| **ran).map(|(block, _)| size(block)).sum();
        ran / blocks.iter().map(size).sum::<f64>().max(1.0)
    }

    /// `is_complete` is whether all of the first module ran.
    fn conclude(mut self, is_complete: bool) -> Outcome {
        let has_agreed = !self.agreed[0].0.is_empty();
        // A fault leaves results undefined, so to agree in spite of one settles no doubt about a run without.
        let mut is_unsettled = |run: &Report| {
            if run.tolerated.is_empty() { &mut self.agreed_without_fault } else { &mut self.agreed[0] }.add(&run.blocks)
        };
        if let Some((text, _)) = self.doubts.iter().find(|(_, run)| is_unsettled(run)) {
            Outcome::CannotJudge(format!("some code ran only on inputs that leave its results open, and then {text}"))
        } else if let Some(text) = self.reordered {
            Outcome::CannotJudge(format!("the second module makes its atomic operations in another order, and {text}"))
        } else if !has_agreed {
            Outcome::CannotJudge(self.failure.unwrap_or_else(|| "no input was tried".into()))
        } else if self.has_effect || self.is_inert || (is_complete && self.has_clean_run) {
            Outcome::Agree
        } else {
            Outcome::CannotJudge("no input that was found makes the first module write a defined value".into())
        }
    }
}

/// How many defined values a run left that were not there before, and how many that are not defined.
fn effects(observed: &Observed<'_>, input: &Input) -> (usize, usize) {
    let (mut defined, mut open) = (observed.effects.len(), 0);
    defined += observed.run.report.labels.iter().filter(|label| matches!(label.item, Item::Launch(_))).count();
    for site in observed.sites(&input.resources) {
        match (site, observed.value(site)) {
            (Site::IsDiscarded { .. }, Some(value)) => defined += value.bits as usize,
            (Site::Memory { area, cell }, value)
                if value == observed.layout.areas[area].get(cell, &input.resources) => {}
            (Site::IsDiscarded { .. } | Site::Output { .. } | Site::Argument { .. }, None) => {}
            _ if observed.promised(site).is_some() => defined += 1,
            _ => open += 1,
        }
    }
    (defined, open)
}
