//! Runs a schedule, and writes or reads the module wherever the next action needs it in the other form.

use planish_ir::Module;
use planish_opt::changes::specialize::specialize;
use planish_spec::binary::{Version, in_host_order};

use crate::change::Method;
use crate::schedule::{Action, Schedule};
use crate::stage::Observer;
use crate::{Error, Options, Pass, Stage};

#[expect(clippy::large_enum_variant, reason = "there is one at a time")]
pub enum Form {
    Ir(Module),
    Words(Vec<u32>),
}

impl Schedule {
    /// Takes every action, and gives the result as SPIR-V.
    pub fn run(&self, mut form: Form, observer: Observer) -> Result<Vec<u32>, Error> {
        let mut last_edit = "read";
        for action in &self.actions {
            if let Action::Change(change) = action
                && let Method::Words(edit) = change.method()
            {
                let words = self.words_of(form)?;
                form = Form::Words(edit(&in_host_order(&words)).map_err(|cause| change.failed(cause))?);
                last_edit = change.name();
                continue;
            }
            let mut module = match form {
                Form::Ir(module) => module,
                Form::Words(words) => {
                    let module = planish_spirv::read(&words).map_err(Error::from_reader)?;
                    observer(Stage::after(last_edit, &module));
                    module
                }
            };
            action.apply(&mut module, observer)?;
            form = Form::Ir(module);
        }
        self.words_of(form)
    }

    /// Takes every action but the changes that are made on the words.
    pub fn run_on_ir(&self, module: &mut Module, observer: Observer) -> Result<(), Error> {
        for action in &self.actions {
            action.apply(module, observer)?;
        }
        Ok(())
    }

    fn words_of(&self, form: Form) -> Result<Vec<u32>, Error> {
        match form {
            Form::Words(words) => Ok(words),
            Form::Ir(module) => planish_spirv::write(module, self.writing)
                .map_err(|limit| Error::OverLimit { cause: limit.to_string() }),
        }
    }
}

impl Action {
    fn apply(&self, module: &mut Module, observer: Observer) -> Result<(), Error> {
        match self {
            Action::Specialize(specs) => {
                specialize(module, specs)?;
                observer(Stage::after("spec", module));
            }
            Action::Passes(config) => planish_opt::optimize(module, config, &mut |pass, module, function| {
                observer(Stage { name: pass.name, pass: Some(Pass(pass)), module, function })
            }),
            Action::Rebuild => {}
            Action::Change(change) => {
                if let Method::Ir(edit) = change.method() {
                    edit(module).map_err(|cause| change.failed(cause))?;
                    observer(Stage::after(change.name(), module));
                }
            }
        }
        Ok(())
    }
}

/// Fails if the module's version or id bound is more than the options allow.
pub fn check_target(words: &[u32], options: &Options) -> Result<(), Error> {
    let &[_, version, _, bound] = &in_host_order(words.get(..4).unwrap_or_default())[..] else { return Ok(()) };
    let version = Version(version);
    let newest = options.max_version.map(|(major, minor)| Version::new(major, minor));
    let cause = match (newest, options.max_id_bound) {
        (Some(newest), _) if version > newest => format!("it is SPIR-V {version}, and the target takes up to {newest}"),
        (_, Some(max)) if bound > max => format!("its id bound is {bound}, and the target takes up to {max}"),
        _ => return Ok(()),
    };
    Err(Error::Target { cause })
}
