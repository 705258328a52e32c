//! Takes a module through the steps that the options list.

use planish_ir::Module;
use planish_opt::Config;
use planish_opt::changes::specialize::specialize;
use planish_spirv::{ReadError, WriteError};

use crate::{Error, Notice, Optimized, Options, Pass, Stage, Step};

pub fn run(words: &[u32], options: &Options, observer: &mut dyn FnMut(Stage<'_>)) -> Result<Optimized, Error> {
    let mut module = match planish_spirv::read(words) {
        Ok(module) => module,
        Err(ReadError::Unsupported { offset, cause }) => {
            return decline(words, options, Notice::Unsupported { offset, cause });
        }
        Err(error) => return Err(Error::from_reader(error)),
    };
    observer(Stage { pass: None, module: &module, function: None });
    if !options.specs.is_empty() {
        specialize(&mut module, &options.specs)?;
    }
    match take(module, options, observer)? {
        Ok(words) => Ok(Optimized { words, notices: Vec::new() }),
        Err(limit) => decline(words, options, Notice::OverLimit { cause: limit.to_string() }),
    }
}

/// Takes the steps, and writes the result if SPIR-V can hold it.
pub fn take(
    mut module: Module,
    options: &Options,
    observer: &mut dyn FnMut(Stage<'_>),
) -> Result<Result<Vec<u32>, WriteError>, Error> {
    let mut writing = options.write_options();
    for step in &options.steps {
        let config = match step {
            Step::Optimize => options.config(),
            Step::Pass(pass) => Config { only: Some(vec![pass.0]), ..options.config() },
            Step::Change(change) => {
                let outcome = change.apply(&mut module, &mut writing);
                outcome.map_err(|error| Error::Change { name: change.name(), cause: error.to_string() })?;
                continue;
            }
        };
        planish_opt::optimize(&mut module, &config, &mut |pass, module, function| {
            observer(Stage { pass: Some(Pass(pass)), module, function })
        });
    }
    Ok(planish_spirv::write(module, writing))
}

/// Gives the module back as it was, unless the caller depends on a change.
fn decline(words: &[u32], options: &Options, notice: Notice) -> Result<Optimized, Error> {
    if !options.specs.is_empty() {
        return Err(Error::Change { name: "spec", cause: notice.to_string() });
    }
    for step in &options.steps {
        if let Step::Change(change) = step {
            return Err(Error::Change { name: change.name(), cause: notice.to_string() });
        }
    }
    Ok(Optimized { words: words.to_vec(), notices: vec![notice] })
}
