//! Takes a shader through the IR and the passes to one of naga's modules.

use planish_ir::Module;
use planish_naga::{Bridge, LowerOptions, MovedSampler, Names, Source, Target, naga, separate_samplers};
use planish_opt::changes::{ChangeError, inline_exhaustively, split_samplers};

use super::{Form, Shader, failed};
use crate::schedule::{Schedule, write_options};
use crate::stage::Observer;
use crate::{Change, Error, Notice, Options, Stage, Step, ir};

#[derive(Clone, Copy)]
pub struct Destination {
    pub language: &'static str,
    pub names: Names,
    pub target: Target,
}

type NagaResult<T> = Result<T, planish_naga::Error>;

impl Shader {
    /// `write` makes the output of the lowered module.
    pub(super) fn lower<T>(
        mut self,
        mut destination: Destination,
        options: &Options,
        observer: Observer,
        write: impl Fn(Source) -> NagaResult<T>,
    ) -> Result<(T, Vec<Notice>), Error> {
        let mut options = self.fix_overrides(options)?;
        // Only buffers that come from SPIR-V can be given other types.
        if let Form::Naga(source) = &self.form
            && source.needs_relayout(destination.target)
        {
            // In SPIR-V, an override with no default would have 0.
            let words = source.check_defaults().and_then(|()| source.to_spirv(false));
            self.form = Form::Spirv(words.map_err(|error| destination.failed(error))?);
            options.to_mut().preserve_bindings = true;
        }
        if write_options(&options).strip_debug {
            destination.names = Names::None;
        }
        let change = options.steps.iter().filter_map(Step::change).find(|&change| *change != Change::StripDebug);
        let module = match self.form {
            Form::Naga(source) => {
                return match change {
                    Some(change) => Err(change.failed("it needs SPIR-V as the input or the output")),
                    None => destination.lower_source(*source, &options, observer, write),
                };
            }
            // Some changes are made on the words.
            _ if change.is_some() || !options.specs.is_empty() => {
                ir::read(&self.optimize_to_spirv(&options, observer)?.words)?
            }
            Form::Spirv(words) => ir::read(&words)?,
            Form::Ir(module) => *module,
        };
        destination.lower_module(module, &options, observer, write)
    }
}

impl Destination {
    /// Lowers a module that has SPIR-V's meaning.
    fn lower_module<T>(
        self,
        mut module: Module,
        options: &Options,
        observer: Observer,
        write: impl Fn(Source) -> NagaResult<T>,
    ) -> Result<(T, Vec<Notice>), Error> {
        let failed = |error| self.failed(error);
        let lacks = |cause: ChangeError| failed(planish_naga::Error::Lacks(format!("this shader: {cause}")));
        inline_exhaustively::where_resources_are_passed(&mut module).map_err(lacks)?;
        if self.is_wgsl() {
            split_samplers::run(&mut module).map_err(lacks)?;
        }
        let mut lowered = self.optimize_and_lower(module, None, options, observer)?.map_err(failed)?;
        let mut notices = Vec::new();
        if self.is_wgsl() {
            for MovedSampler { name, group, from, to } in separate_samplers(&mut lowered) {
                notices.push(Notice::MovedSampler { name, group, from, to });
            }
        }
        let mut lowered = Source::lowered(lowered, None).map_err(failed)?;
        if self.is_wgsl() && !lowered.settle_uniformity() {
            notices.push(Notice::NotUniform);
        }
        self.finish(lowered, notices, write).map_err(failed)
    }

    /// Lowers WGSL or one of naga's modules. If the optimised one cannot be written, the original is.
    fn lower_source<T>(
        self,
        mut source: Source,
        options: &Options,
        observer: Observer,
        write: impl Fn(Source) -> NagaResult<T>,
    ) -> Result<(T, Vec<Notice>), Error> {
        let lowered = match source.import(self.names != Names::None) {
            Ok((module, bridge)) => self.optimize_and_lower(module, Some(bridge), options, observer)?,
            Err(error) => Err(error),
        };
        let optimized = lowered.and_then(|lowered| {
            let mut lowered = Source::lowered(lowered, Some(&source))?;
            if self.is_wgsl() && !lowered.settle_uniformity() && source.settle_uniformity() {
                return Err(planish_naga::Error::Lacks("a barrier whose uniformity would be hidden".into()));
            }
            self.finish(lowered, Vec::new(), &write)
        });
        optimized.or_else(|error| {
            let notice = Notice::Unprintable { feature: error.to_string() };
            self.finish(source, vec![notice], &write).map_err(|error| self.failed(error))
        })
    }

    /// Takes the steps that are not changes, and lowers the result.
    fn optimize_and_lower(
        self,
        mut module: Module,
        bridge: Option<Bridge>,
        options: &Options,
        observer: Observer,
    ) -> Result<NagaResult<naga::Module>, Error> {
        observer(Stage::after("read", &module));
        let schedule = Schedule::passes_only(options);
        schedule.run_on_ir(&mut module, observer)?;
        let preserve_bindings = schedule.writing.preserve_bindings;
        Ok(planish_naga::lower(
            module,
            bridge,
            LowerOptions { target: self.target, names: self.names, preserve_bindings },
        ))
    }

    /// Writes the output, with notices of what the language lacks.
    fn finish<T>(
        self,
        source: Source,
        mut notices: Vec<Notice>,
        write: impl Fn(Source) -> NagaResult<T>,
    ) -> NagaResult<(T, Vec<Notice>)> {
        let names = if self.is_wgsl() { Vec::new() } else { source.override_names() };
        if !names.is_empty() {
            notices.push(Notice::DefaultOverrides { names });
        }
        if self.target == Target::Hlsl && source.counts_workgroups() {
            notices.push(Notice::WorkgroupCount { space: source.spare_space()? });
        }
        Ok((write(source)?, notices))
    }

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
