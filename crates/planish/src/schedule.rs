//! Turns [`Options`] into the one list of actions that every entry to the library runs.

use planish_opt::Config;
use planish_spirv::WriteOptions;

use crate::{Change, Options, Pass, Spec, Step};

pub enum Action {
    Specialize(Vec<Spec>),
    /// The standard pipeline, or a list of passes.
    Passes(Config),
    /// Only takes the module through the IR.
    Rebuild,
    Change(Change),
}

pub struct Schedule {
    pub actions: Vec<Action>,
    /// How the IR is written, at the end and before each change that is made on the words.
    pub writing: WriteOptions,
}

impl Schedule {
    /// All that the options ask for, of a module that is in the IR.
    pub fn of(options: &Options) -> Schedule {
        let mut schedule = Schedule::empty(options);
        schedule.add_specs(options);
        schedule.add_steps(options);
        schedule
    }

    /// What is done once to a module that has many variants, and what is then done to each.
    pub fn for_variants(options: &Options) -> (Schedule, Schedule) {
        let (mut shared, mut each) = (Schedule::empty(options), Schedule::empty(options));
        shared.add_specs(options);
        each.add_steps(options);
        // A change that comes first must see the module as it was given.
        if options.steps.first() == Some(&Step::Optimize) {
            shared.actions.push(Action::Passes(pipeline(options)));
            for action in &mut each.actions {
                if let Action::Passes(config) = action {
                    config.is_variant = true;
                }
            }
        }
        (shared, each)
    }

    /// The steps that are not changes.
    #[cfg(feature = "naga")]
    pub fn passes_only(options: &Options) -> Schedule {
        let mut schedule = Schedule::empty(options);
        for step in options.steps.iter().filter(|step| step.change().is_none()) {
            schedule.add(step, options);
        }
        schedule
    }

    /// The changes that are made on the words, for a module that does not go through the IR.
    pub fn edits_only(options: &Options) -> Schedule {
        let mut schedule = Schedule::empty(options);
        if options.strip_debug {
            schedule.actions.push(Action::Change(Change::StripDebug));
        }
        for step in in_order(options).into_iter().filter(|step| step.is_edit()) {
            schedule.add(step, options);
        }
        schedule
    }

    fn empty(options: &Options) -> Schedule {
        Schedule { actions: Vec::new(), writing: write_options(options) }
    }

    fn add_specs(&mut self, options: &Options) {
        if !options.specs.is_empty() {
            self.actions.push(Action::Specialize(options.specs.clone()));
        }
    }

    fn add_steps(&mut self, options: &Options) {
        let mut steps = in_order(options);
        // The writer strips debug information as it goes, and with it the constants that only that uses.
        steps.retain(|step| step.change() != Some(&Change::StripDebug));
        let last_edits = steps.iter().rposition(|step| !step.is_edit()).map_or(0, |last| last + 1);
        let (earlier, edits) = steps.split_at(last_edits);
        let repeated = earlier.iter().filter(|step| step.change().is_some_and(Change::can_be_undone));
        for step in earlier.iter().chain(repeated).chain(edits) {
            self.add(step, options);
        }
    }

    fn add(&mut self, step: &Step, options: &Options) {
        // No pass looks at declarations, so what depends on frozen constants would stay unknown.
        if *step == Step::Optimize && options.steps.contains(&Step::Change(Change::FreezeSpecConstants)) {
            self.actions.push(Action::Change(Change::FoldSpecConstants));
        }
        self.actions.push(match step {
            Step::Optimize => Action::Passes(pipeline(options)),
            Step::Pass(pass) => Action::Passes(Config { only: Some(vec![pass.0]), ..pipeline(options) }),
            Step::Rebuild => Action::Rebuild,
            Step::Change(change) => Action::Change(change.clone()),
        });
    }
}

/// What [`Step::Optimize`] runs.
fn pipeline(options: &Options) -> Config {
    let unwrap = |passes: &[Pass]| passes.iter().map(|pass| pass.0).collect();
    let (only, skip) = (options.passes.as_deref().map(unwrap), unwrap(&options.skip));
    Config { goal: options.goal, only, skip, is_variant: false }
}

/// Writing numbers the ids afresh, so the steps that number them go last.
fn in_order(options: &Options) -> Vec<&Step> {
    let mut steps: Vec<&Step> = options.steps.iter().collect();
    steps.sort_by_key(|step| matches!(step.change(), Some(Change::CompactIds | Change::CanonicalizeIds)));
    steps
}

pub fn write_options(options: &Options) -> WriteOptions {
    let keeps_unused = !options.steps.iter().any(Step::removes_unused);
    WriteOptions {
        preserve_bindings: options.preserve_bindings || keeps_unused,
        preserve_interface: options.preserve_interface || keeps_unused,
        preserve_spec_constants: options.preserve_spec_constants || keeps_unused,
        strip_debug: options.strip_debug || options.steps.contains(&Step::Change(Change::StripDebug)),
    }
}
