//! Takes a shader through the IR and the passes to one of naga's modules.

use planish_ir::Module;
use planish_naga::{Bridge, LowerOptions, Names, Source};

use super::{Form, Output, Shader, failed};
use crate::{Change, Error, Notice, Options, Stage, Step, steps};

#[derive(Clone, Copy)]
pub struct Destination {
    pub language: &'static str,
    pub names: Names,
    /// It has overrides, and WGSL's rules on uniformity.
    pub is_wgsl: bool,
}

type Outcome<T> = Result<T, planish_naga::Error>;

impl Shader {
    /// `write` makes the result of the module. If the optimised one cannot be had, it gets the original.
    pub(super) fn lower<T>(
        mut self,
        mut destination: Destination,
        options: &Options,
        observer: &mut dyn FnMut(Stage<'_>),
        write: impl Fn(Source) -> Outcome<T>,
    ) -> Result<Output<T>, Error> {
        let (options, failed) = (&*self.fix_overrides(options)?, failed(destination.language));
        if options.write_options().strip_debug {
            destination.names = Names::None;
        }
        let mut changes = options.steps.iter().filter_map(Step::change).filter(|&change| *change != Change::StripDebug);
        let finish = |source: Source, mut notices: Vec<Notice>| {
            let names = if destination.is_wgsl { Vec::new() } else { source.override_names() };
            notices.extend((!names.is_empty()).then_some(Notice::DefaultOverrides { names }));
            write(source).map(|code| Output { code, notices })
        };
        match self.form {
            Form::Spirv(mut words) => {
                if changes.next().is_some() || !options.specs.is_empty() {
                    words = crate::optimize_observed(&words, options, observer)?.words;
                }
                let module = planish_spirv::read(&words).map_err(Error::from_reader)?;
                let mut lowered = optimize(module, None, destination, options, observer)?.map_err(&failed)?;
                let is_uniform = !destination.is_wgsl || lowered.settle_uniformity();
                finish(lowered, (!is_uniform).then_some(Notice::NotUniform).into_iter().collect()).map_err(failed)
            }
            Form::Naga(mut source) => {
                if let Some(change) = changes.next() {
                    return Err(change.failed("it needs SPIR-V as the input or the output"));
                }
                let lowered = match source.import(destination.names != Names::None) {
                    Ok((module, bridge)) => optimize(module, Some((bridge, &source)), destination, options, observer)?,
                    Err(error) => Err(error),
                };
                let attempt = lowered.and_then(|mut lowered| {
                    if destination.is_wgsl && !lowered.settle_uniformity() && source.settle_uniformity() {
                        return Err(planish_naga::Error::Lacks("a barrier whose uniformity would be hidden".into()));
                    }
                    finish(lowered, Vec::new())
                });
                attempt
                    .or_else(|error| finish(*source, vec![Notice::Unprintable { feature: error.to_string() }]))
                    .map_err(failed)
            }
        }
    }
}

/// Takes the steps that are not changes, and lowers the result.
fn optimize(
    mut module: Module,
    imported: Option<(Bridge, &Source)>,
    destination: Destination,
    options: &Options,
    observer: &mut dyn FnMut(Stage<'_>),
) -> Result<Outcome<Source>, Error> {
    observer(Stage::after("read", &module));
    let mut writing = options.write_options();
    for step in options.steps.iter().filter(|step| step.change().is_none()) {
        steps::take_on_ir(step, &mut module, options, &mut writing, observer)?;
    }
    let lowering = LowerOptions { names: destination.names, preserve_bindings: writing.preserve_bindings };
    let (bridge, original) = imported.unzip();
    Ok(planish_naga::lower(&module, bridge, lowering).and_then(|lowered| Source::lowered(lowered, original)))
}
