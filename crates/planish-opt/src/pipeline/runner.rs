//! Runs passes. Every run goes through here, so it can be skipped, is observed and, in debug builds, is verified.

use planish_ir::exits::has_rigid_results;
use planish_ir::{Code, FunctionId, Module, PerFunction, View};

use crate::analysis::calls::{CallGraph, Node};
use crate::context::{Analyses, Context, Goal};
use crate::passes::{DCE, DEAD_INSERTS, INFER_EFFECTS, INLINE, Pass, PassSet, infer_effects};

/// Is told of each pass that has run, and of the function that it ran on unless that was all of them.
pub type Observer<'a> = &'a mut dyn FnMut(&'static Pass, &Module, Option<FunctionId>);

pub struct Runner<'a> {
    pub module: &'a mut Module,
    pub calls: CallGraph,
    goal: Goal,
    pub skipped: PassSet,
    after_pass: Observer<'a>,
}

impl<'a> Runner<'a> {
    pub fn new(module: &'a mut Module, goal: Goal, skip: &[&Pass], after_pass: Observer<'a>) -> Runner<'a> {
        Runner { calls: CallGraph::of(module), module, goal, skipped: PassSet::of(skip), after_pass }
    }

    pub fn skips(&self, pass: &Pass) -> bool {
        self.skipped.contains(pass)
    }

    pub fn has_calls(&mut self) -> bool {
        if self.calls.nodes.values().all(|node| node.calls == 0 || node.absorbed) {
            return false;
        }
        self.calls.update(self.module);
        self.calls.nodes.values().any(|node| node.calls > 0)
    }

    /// Runs passes across the module, and returns which functions they changed.
    pub fn run(&mut self, passes: &[&'static Pass]) -> PerFunction<bool> {
        let mut is_changed = PerFunction::new();
        for &pass in passes {
            let Some(run) = pass.on_module.filter(|_| !self.skips(pass)) else { continue };
            let changed = run(self.module, &self.calls, self.goal);
            changed.iter().for_each(|&id| is_changed[id] = true);
            self.finish(pass, !changed.is_empty());
        }
        is_changed
    }

    /// Does `work` on a copy of the module, which replaces it if that returns true. It counts as a run of `pass`, and
    /// leaves out the `skipped` passes. The observer sees its steps whether or not they are kept.
    pub fn attempt(&mut self, pass: &'static Pass, skipped: PassSet, work: impl FnOnce(&mut Runner) -> bool) -> bool {
        let mut copy = self.module.clone();
        let (calls, goal) = (CallGraph::of(&copy), Goal::Speed);
        let succeeded = work(&mut Runner { module: &mut copy, calls, goal, skipped, after_pass: self.after_pass });
        if succeeded {
            *self.module = copy;
        }
        self.finish(pass, succeeded);
        succeeded
    }

    /// Ends a run of a pass across the module.
    pub fn finish(&mut self, pass: &'static Pass, changed: bool) {
        if changed {
            self.calls.update(self.module);
        }
        self.calls.order.iter().for_each(|&id| verify(pass, self.module, id));
        (self.after_pass)(pass, self.module, None);
    }

    pub fn function(&mut self, id: FunctionId) -> FunctionRunner<'_, 'a> {
        FunctionRunner { runner: self, id, analyses: None, settled: PassSet::default(), is_rigid: None }
    }

    /// Does `work`, which starts with the pass `first`, on the wanted functions, callees first. A function
    /// that is about to be inlined into its one caller is left for that. Returns whether there was any.
    pub fn each_function<T>(
        &mut self,
        first: &Pass,
        is_wanted: impl Fn(FunctionId) -> bool,
        mut work: impl FnMut(&mut FunctionRunner) -> T,
    ) -> bool {
        let inlines = first == &INLINE && !self.skips(first);
        let mut any = false;
        for id in self.calls.order.clone() {
            let is_absorbed = |function: FunctionId| inlines && self.calls.nodes[function].absorbed;
            let absorbs = self.calls.nodes[id].callees.iter().copied().any(is_absorbed);
            if is_absorbed(id) || !(absorbs || is_wanted(id)) || !self.module.functions[id].is_defined() {
                continue;
            }
            any = true;
            let mut function = self.function(id);
            work(&mut function);
            let analyses = function.analyses;
            if !self.skips(&INFER_EFFECTS) && self.calls.nodes[id].calls > 0 {
                infer_effects::summarise_one(self.module, &self.calls, id, analyses);
            }
        }
        any
    }
}

pub struct FunctionRunner<'a, 'r> {
    runner: &'a mut Runner<'r>,
    pub id: FunctionId,
    analyses: Option<Analyses>,
    /// The passes that have found nothing to do since the body last changed.
    settled: PassSet,
    /// Whether it [has rigid results](has_rigid_results), once a pass has had to know.
    is_rigid: Option<bool>,
}

impl FunctionRunner<'_, '_> {
    pub fn goal(&self) -> Goal {
        self.runner.goal
    }

    pub fn node(&self) -> &Node {
        &self.runner.calls.nodes[self.id]
    }

    pub fn view(&self) -> View<'_> {
        self.runner.module.view(self.id)
    }

    /// Returns whether any of the passes changed the function.
    pub fn run(&mut self, passes: &[&'static Pass]) -> bool {
        let mut any = false;
        for &pass in passes {
            let is_idle = self.settled.contains(pass) || self.runner.skips(pass);
            let Some(run) = pass.on_function.filter(|_| !is_idle) else { continue };
            if self.run_as(pass, run) {
                any = true;
            } else {
                self.settle(&[pass]);
            }
            if pass == &DEAD_INSERTS {
                // It leaves nothing that is dead as a whole.
                self.settle(&[&DCE]);
            }
        }
        any
    }

    /// Does `work` until it returns false, at most `limit` times. Returns how often it returned true.
    pub fn repeat(&mut self, limit: usize, mut work: impl FnMut(&mut Self) -> bool) -> usize {
        (0..limit).take_while(|_| work(self)).count()
    }

    /// Leaves these passes out until the body next changes.
    pub fn settle(&mut self, passes: &[&Pass]) {
        self.settled.extend(passes);
    }

    /// Does `work`, which returns whether it changed the function, as a run of `pass`.
    pub fn run_as(
        &mut self,
        pass: &'static Pass,
        work: impl FnOnce(&mut Context, &mut Code, &Analyses) -> bool,
    ) -> bool {
        if self.runner.skips(pass) || (!pass.allows_rigid_results && self.is_rigid()) {
            return false;
        }
        // Only inlining may bring a rigid result into a function that had none.
        let must_stay_flexible = cfg!(debug_assertions) && pass != &INLINE && !has_rigid_results(self.view());
        let runner = &mut *self.runner;
        let changed = Context::lend(runner.module, &runner.calls, runner.goal, self.id, |cx, body| {
            let analyses = self.analyses.get_or_insert_with(|| Analyses::of(body));
            work(cx, body, analyses)
        });
        if changed {
            (self.analyses, self.settled) = (None, PassSet::default());
            if self.is_rigid == Some(true) || pass == &INLINE {
                self.is_rigid = None;
            }
            let became_rigid = must_stay_flexible && has_rigid_results(runner.module.view(self.id));
            debug_assert!(!became_rigid, "{} made a result that no phi may have", pass.name);
            verify(pass, runner.module, self.id);
        }
        (runner.after_pass)(pass, runner.module, Some(self.id));
        changed
    }

    fn is_rigid(&mut self) -> bool {
        *self.is_rigid.get_or_insert_with(|| has_rigid_results(self.runner.module.view(self.id)))
    }
}

/// In debug builds, a pass that breaks the IR's rules is caught at once.
fn verify(pass: &Pass, module: &Module, id: FunctionId) {
    if cfg!(debug_assertions)
        && let Err(error) = planish_ir::verify_function(module, id)
    {
        panic!("{} broke the IR: {error}\n{}", pass.name, planish_ir::text::print_function(module, id));
    }
}
