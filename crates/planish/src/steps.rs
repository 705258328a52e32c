//! Takes a module through the steps that the options list.

use planish_opt::Config;
use planish_spirv::ReadError;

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
    match planish_spirv::write(module, writing) {
        Ok(words) => Ok(Optimized { words, notices: Vec::new() }),
        Err(limit) => decline(words, options, Notice::OverLimit { cause: limit.to_string() }),
    }
}

/// Gives the module back as it was, unless the caller depends on a change.
fn decline(words: &[u32], options: &Options, notice: Notice) -> Result<Optimized, Error> {
    for step in &options.steps {
        if let Step::Change(change) = step {
            return Err(Error::Change { name: change.name(), cause: notice.to_string() });
        }
    }
    Ok(Optimized { words: words.to_vec(), notices: vec![notice] })
}
