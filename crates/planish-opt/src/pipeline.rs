//! The order in which passes run. Every loop here has a fixed bound, so the cost stays linear.

use planish_ir::Module;

use crate::analysis::built_ins;
use crate::analysis::calls::CallGraph;
use crate::context::{Analyses, Context, Goal};
use crate::passes::*;

/// How often a function goes through the passes that feed each other.
const ROUNDS: usize = 4;
/// How often the functions that remain are optimised again for what their callers and callees became.
const PHASES: usize = 3;

#[derive(Clone, Debug, Default)]
pub struct Config {
    pub goal: Goal,
    /// Run just these passes, in order, in place of the pipeline.
    pub only: Option<Vec<&'static Pass>>,
    /// Leave these out, to find which one a fault comes from.
    pub skip: Vec<&'static Pass>,
    /// The module has been optimised before, and only specialised since.
    pub is_variant: bool,
}

/// Is told of each pass that has run, and of the function that it ran on unless that was all of them.
type Observer<'a> = &'a mut dyn FnMut(&'static Pass, &Module, Option<usize>);

pub fn optimize(module: &mut Module, config: &Config, after_pass: Observer) {
    module.globals.input_limits = built_ins::input_limits(module);
    let skipped = config.skip.iter().fold(0, |set, pass| set | pass.bit);
    let has_wide_loads = vec![false; module.functions.len()];
    let mut runner = Runner { calls: CallGraph::of(module), module, config, skipped, has_wide_loads, after_pass };
    match &config.only {
        Some(passes) => passes.iter().for_each(|pass| runner.run_alone(pass)),
        None => optimise_module(&mut runner),
    }
}

fn optimise_module(runner: &mut Runner) {
    runner.run_global(&PROMOTE_HANDLES);
    runner.each_function(&INLINE, |_| true, optimise_function);
    for _ in 0..PHASES {
        if !runner.has_calls() {
            break;
        }
        let mut changed = vec![false; runner.module.functions.len()];
        let returns_parts = dead_inserts::returning_composites(runner.module, &runner.calls).next().is_some();
        for pass in [Some(&DCE), returns_parts.then_some(&DEAD_INSERTS), Some(&INFER_EFFECTS)].into_iter().flatten() {
            runner.run_global(pass).into_iter().for_each(|index| changed[index] = true);
        }
        if !runner.each_function(&INLINE, |index| changed[index], optimise_function) {
            break;
        }
    }
    let has_wide_loads = runner.has_wide_loads.clone();
    runner.each_function(&NARROW_LOADS, |index| has_wide_loads[index], narrow_loads);
    runner.run_global(&SPLIT_LOADS);
}

fn optimise_function(f: &mut FunctionRunner) {
    f.run(&[&INLINE, &PROMOTE, &SIMPLIFY]);
    if f.runner.config.is_variant {
        f.settle_variant();
    }
    f.run(&[&DEAD_INSERTS]);
    // Unrolling makes indices constant, which lets arrays be promoted, and outer loops be unrolled. Each
    // run takes one level of a nest. `-Os` allows no growth, so it judges each level once the last is cleaned up.
    let (mut levels, at_once) = (ROUNDS, if f.runner.config.goal == Goal::Size { 1 } else { ROUNDS });
    for _ in 0..ROUNDS {
        if f.run(&[&DROP_GUARDS]) {
            f.run(&[&SIMPLIFY, &DEAD_INSERTS]);
        }
        let obeyed = f.runner.config.goal == Goal::Speed && f.run(&[&UNROLL_HINTED]);
        let unrolled = (0..levels.min(at_once)).take_while(|_| f.run(&[&UNROLL]) && f.run(&[&SIMPLIFY])).count();
        levels -= unrolled;
        let promoted = f.run(&[&PROMOTE]) && f.run(&[&SIMPLIFY]);
        if unrolled == 0 && !obeyed && !promoted {
            break;
        }
        f.run(&[&DEAD_INSERTS]);
    }
    if f.run(&[&FORWARD_COPIES]) {
        f.run(&[&PROMOTE, &SIMPLIFY, &DEAD_INSERTS]);
    }
    // A load that is still to be forwarded in the callers must stay whole until it is there.
    if f.runner.calls.nodes[f.index].passes_buffer_data {
        f.runner.has_wide_loads[f.index] = true;
    } else {
        narrow_loads(f);
    }
    if f.run(&[&NEST_EXITS, &MEMORY]) {
        f.run(&[&SIMPLIFY, &NEST_EXITS]);
    }
    // Each run reaches one level further in.
    for _ in 0..ROUNDS {
        if !f.run(&[&FUSE_SELECTIONS]) {
            break;
        }
    }
    f.run(&[&LICM, &SHARE]);
    if f.run(&[&MERGE_TAILS]) {
        f.run(&[&MEMORY]);
    }
    f.run(&[&IF_CONVERT, &SIMPLIFY, &NEST_EXITS, &DCE]);
}

fn narrow_loads(f: &mut FunctionRunner) {
    if f.run(&[&NARROW_LOADS]) {
        f.run(&[&SIMPLIFY]);
    }
}

struct Runner<'a> {
    module: &'a mut Module,
    calls: CallGraph,
    config: &'a Config,
    skipped: u32,
    /// The functions whose loads have been left whole.
    has_wide_loads: Vec<bool>,
    after_pass: Observer<'a>,
}

impl<'a> Runner<'a> {
    fn is_skipped(&self, pass: &Pass) -> bool {
        self.skipped & pass.bit != 0
    }

    fn has_calls(&mut self) -> bool {
        if self.calls.nodes.iter().all(|node| node.calls == 0 || node.absorbed) {
            return false;
        }
        self.calls.update(self.module);
        self.calls.nodes.iter().any(|node| node.calls > 0)
    }

    fn run_alone(&mut self, pass: &'static Pass) {
        if !self.is_skipped(&INFER_EFFECTS) {
            infer_effects::summarise_missing(self.module, &self.calls);
        }
        match pass.global {
            Some(_) => drop(self.run_global(pass)),
            None => drop(self.each_function(pass, |_| true, |f| _ = f.run(&[pass]))),
        }
        self.calls.update(self.module);
    }

    fn run_global(&mut self, pass: &'static Pass) -> Vec<usize> {
        let Some(run) = pass.global.filter(|_| !self.is_skipped(pass)) else { return Vec::new() };
        let changed = run(self.module, &self.calls, self.config.goal);
        if !changed.is_empty() {
            self.calls.update(self.module);
        }
        self.calls.order.iter().for_each(|&index| verify(pass, self.module, index));
        (self.after_pass)(pass, self.module, None);
        changed
    }

    /// Does `work`, which starts with the pass `first`, on the wanted functions, callees first. A function
    /// that is about to be inlined into its one caller is left for that. Returns whether there was any.
    fn each_function(
        &mut self,
        first: &Pass,
        is_wanted: impl Fn(usize) -> bool,
        work: impl Fn(&mut FunctionRunner),
    ) -> bool {
        let inlines = first.bit == INLINE.bit && !self.is_skipped(first);
        let infers = !self.is_skipped(&INFER_EFFECTS);
        let mut any = false;
        for position in 0..self.calls.order.len() {
            let (index, nodes) = (self.calls.order[position], &self.calls.nodes);
            let absorbs = inlines && nodes[index].callees.iter().any(|&callee| nodes[callee].absorbed);
            if (inlines && nodes[index].absorbed)
                || !(absorbs || is_wanted(index))
                || !self.module.functions[index].is_defined()
            {
                continue;
            }
            any = true;
            let mut function = FunctionRunner { analyses: None, runner: self, index, settled: 0 };
            work(&mut function);
            let analyses = function.analyses;
            if infers && self.calls.nodes[index].calls > 0 {
                infer_effects::summarise_one(self.module, &self.calls, index, analyses);
            }
        }
        any
    }
}

struct FunctionRunner<'a, 'r> {
    runner: &'a mut Runner<'r>,
    index: usize,
    analyses: Option<Analyses>,
    /// The passes that have found nothing to do since the body last changed.
    settled: u32,
}

impl FunctionRunner<'_, '_> {
    /// Returns whether any of the passes changed the function.
    fn run(&mut self, passes: &[&'static Pass]) -> bool {
        passes.iter().fold(false, |changed, pass| self.run_one(pass) | changed)
    }

    /// For code that was optimal until it was specialised, one round of cleaning is enough, unless another
    /// pass then finds something. Without composites, `dead-inserts` would only repeat `dce`.
    fn settle_variant(&mut self) {
        self.run(&[&DCE]);
        let view = self.runner.module.view(self.index);
        let has_composites = view.body.insts().iter().any(|inst| view.globals.leaves(inst.ty) > 1);
        self.settled |= SIMPLIFY.bit | DCE.bit | if has_composites { 0 } else { DEAD_INSERTS.bit };
    }

    fn run_one(&mut self, pass: &'static Pass) -> bool {
        let runner = &mut *self.runner;
        let Some(run) = pass.local.filter(|_| (self.settled | runner.skipped) & pass.bit == 0) else {
            return false;
        };
        let changed = Context::lend(runner.module, &runner.calls, runner.config.goal, self.index, |cx, body| {
            let analyses = self.analyses.get_or_insert_with(|| Analyses::of(body));
            run(cx, body, analyses)
        });
        if changed {
            self.analyses = None;
            self.settled = 0;
            verify(pass, runner.module, self.index);
        } else {
            self.settled |= pass.bit;
        }
        if pass.bit == DEAD_INSERTS.bit {
            // It leaves nothing that is dead as a whole.
            self.settled |= DCE.bit;
        }
        (runner.after_pass)(pass, runner.module, Some(self.index));
        changed
    }
}

/// In debug builds, a pass that breaks the IR's rules is caught at once.
fn verify(pass: &Pass, module: &Module, index: usize) {
    if cfg!(debug_assertions)
        && let Err(error) = planish_ir::verify_function(module, index)
    {
        panic!("{} broke the IR: {error}\n{}", pass.name, planish_ir::text::print_function(module, index));
    }
}
