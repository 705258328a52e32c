//! `schedule` says in which order passes run, `handles` does the same for the steps of `promote-handles`, and `runner`
//! runs them.

pub mod handles;
mod runner;
mod schedule;

use planish_ir::Module;

use crate::analysis::built_ins;
use crate::context::Goal;
use crate::passes::Pass;
use runner::{Observer, Runner};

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

pub fn optimize(module: &mut Module, config: &Config, after_pass: Observer) {
    module.globals.input_limits = built_ins::input_limits(module);
    let mut runner = Runner::new(module, config.goal, &config.skip, after_pass);
    match &config.only {
        Some(passes) => passes.iter().for_each(|pass| schedule::one_pass(&mut runner, pass)),
        None => schedule::module(&mut runner, config.is_variant),
    }
}
