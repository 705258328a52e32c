//! Takes a shader through the IR and the passes to one of naga's modules.

use planish_ir::Module;
use planish_naga::{Bridge, LowerOptions, MovedSampler, Names, Source, Target, naga, separate_samplers};
use planish_opt::changes::{ChangeError, inline_exhaustively, split_samplers};

use super::{Form, Shader, failed};
use crate::{Change, Error, Notice, Options, Stage, Step, steps};

#[derive(Clone, Copy)]
pub struct Destination {
    pub language: &'static str,
    pub names: Names,
    pub target: Target,
}

impl Destination {
    fn failed(self, error: planish_naga::Error) -> Error {
        failed(self.language)(match error {
            planish_naga::Error::Lacks(feature) if !self.is_wgsl() => {
                planish_naga::Error::Lacks(format!("{feature}; write SPIR-V instead, and give that to SPIRV-Cross"))
            }
            error => error,
        })
    }

    /// It has overrides, and WGSL's rules on uniformity.
    fn is_wgsl(self) -> bool {
        self.target == Target::Wgsl
    }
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
    ) -> Result<(T, Vec<Notice>), Error> {
        let (mut options, failed) = (self.fix_overrides(options)?, move |error| destination.failed(error));
        // Only buffers that come from SPIR-V can be given other types.
        if let Form::Naga(source) = &self.form
            && source.needs_relayout(destination.target)
        {
            // In SPIR-V, an override with no default would have 0.
            source.check_defaults().map_err(failed)?;
            self.form = Form::Spirv(source.to_spirv(false).map_err(failed)?);
            options.to_mut().preserve_bindings = true;
        }
        let options = &*options;
        if options.write_options().strip_debug {
            destination.names = Names::None;
        }
        let mut changes = options.steps.iter().filter_map(Step::change).filter(|&change| *change != Change::StripDebug);
        let finish = |source: Source, mut notices: Vec<Notice>| {
            let names = if destination.is_wgsl() { Vec::new() } else { source.override_names() };
            notices.extend((!names.is_empty()).then_some(Notice::DefaultOverrides { names }));
            if destination.target == Target::Hlsl && source.counts_workgroups() {
                notices.push(Notice::WorkgroupCount { space: source.spare_space()? });
            }
            write(source).map(|code| (code, notices))
        };
        match self.form {
            Form::Spirv(mut words) => {
                if changes.next().is_some() || !options.specs.is_empty() {
                    words = crate::optimize_observed(&words, options, observer)?.words;
                }
                let mut module = planish_spirv::read(&words).map_err(Error::from_reader)?;
                let lacks = |cause: ChangeError| failed(planish_naga::Error::Lacks(format!("this shader: {cause}")));
                inline_exhaustively::where_resources_are_passed(&mut module).map_err(lacks)?;
                if destination.is_wgsl() {
                    split_samplers::run(&mut module).map_err(lacks)?;
                }
                let mut lowered = optimize(module, None, destination, options, observer)?.map_err(failed)?;
                let moved = if destination.is_wgsl() { separate_samplers(&mut lowered) } else { Vec::new() };
                let mut lowered = Source::lowered(lowered, None).map_err(failed)?;
                let mut notices = Vec::new();
                if destination.is_wgsl() && !lowered.settle_uniformity() {
                    notices.push(Notice::NotUniform);
                }
                let moved = moved.into_iter().map(|MovedSampler { name, group, from, to }| Notice::MovedSampler {
                    name,
                    group,
                    from,
                    to,
                });
                finish(lowered, moved.chain(notices).collect()).map_err(failed)
            }
            Form::Naga(mut source) => {
                if let Some(change) = changes.next() {
                    return Err(change.failed("it needs SPIR-V as the input or the output"));
                }
                let lowered = match source.import(destination.names != Names::None) {
                    Ok((module, bridge)) => optimize(module, Some(bridge), destination, options, observer)?,
                    Err(error) => Err(error),
                };
                let attempt = lowered.and_then(|lowered| {
                    let mut lowered = Source::lowered(lowered, Some(&source))?;
                    if destination.is_wgsl() && !lowered.settle_uniformity() && source.settle_uniformity() {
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
    bridge: Option<Bridge>,
    destination: Destination,
    options: &Options,
    observer: &mut dyn FnMut(Stage<'_>),
) -> Result<Outcome<naga::Module>, Error> {
    observer(Stage::after("read", &module));
    let mut writing = options.write_options();
    for step in options.steps.iter().filter(|step| step.change().is_none()) {
        steps::take_on_ir(step, &mut module, options, &mut writing, observer)?;
    }
    let lowering = LowerOptions {
        target: destination.target,
        names: destination.names,
        preserve_bindings: writing.preserve_bindings,
    };
    Ok(planish_naga::lower(module, bridge, lowering))
}
