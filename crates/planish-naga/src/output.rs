//! A module that is ready to be written, and naga's writers for MSL, HLSL and GLSL.
//!
//! The text gains no bounds checks and no loop counters. Those are its consumer's to add.

use std::collections::BTreeMap;

use naga::back::{glsl, hlsl, msl};
use naga::diagnostic_filter::{
    DiagnosticFilter, DiagnosticFilterNode, FilterableTriggeringRule, Severity, StandardFilterableTriggeringRule,
};
use naga::valid::ModuleInfo;
use naga::{GlobalVariable, Module, ResourceBinding, Span, StorageAccess, TypeInner};

use crate::Source;
use crate::dialect::Directives;
use crate::error::{Error, Result, lacks, with_causes};
use crate::losses::{self, Target};
use crate::uniformity::{self, Demands};

fn refused(error: impl std::error::Error) -> Error {
    lacks(format!("this shader: {}", with_causes(&error)))
}

impl Source {
    /// Validates what [`lower`](crate::lower) made, of `original` or else of SPIR-V.
    pub fn lowered(module: Module, original: Option<&Source>) -> Result<Source> {
        let directives = original.map_or_else(Directives::for_spirv, |original| original.directives.clone());
        let source = Source::new(module).map_err(|error| Error::Internal(error.to_string()))?;
        Ok(Source { directives, ..source })
    }

    /// Whether a browser can tell that every barrier is in uniform control flow. Where it could not tell
    /// that of a derivative or a subgroup operation, this turns its check off, which changes no result.
    pub fn settle_uniformity(&mut self) -> bool {
        let unmet = uniformity::unmet(&self.module);
        let derivatives = FilterableTriggeringRule::Standard(StandardFilterableTriggeringRule::DerivativeUniformity);
        let subgroups = FilterableTriggeringRule::Unknown("subgroup_uniformity".into());
        for (demand, triggering_rule) in [(Demands::DERIVATIVE, derivatives), (Demands::SUBGROUP, subgroups)] {
            if unmet.contains(demand) {
                let inner = DiagnosticFilter { new_severity: Severity::Off, triggering_rule };
                let node = DiagnosticFilterNode { inner, parent: self.module.diagnostic_filter_leaf };
                self.module.diagnostic_filter_leaf = Some(self.module.diagnostic_filters.append(node, Span::UNDEFINED));
            }
        }
        !unmet.contains(Demands::BARRIER)
    }

    /// The overrides that can still be set.
    pub fn override_names(&self) -> Vec<String> {
        self.module.overrides.iter().filter_map(|(_, it)| it.name.clone()).collect()
    }

    fn entry_point_names(&self) -> String {
        self.module.entry_points.iter().map(|entry| &entry.name[..]).collect::<Vec<_>>().join(", ")
    }

    /// Drops every entry point but those of this name.
    pub fn keep_entry_point(&mut self, name: &str) -> Result<()> {
        if !self.module.entry_points.iter().any(|entry| entry.name == name) {
            return Err(Error::Invalid(format!(
                "there is no entry point `{name}`; there are: {}",
                self.entry_point_names()
            )));
        }
        self.module.entry_points.retain(|entry| entry.name == name);
        self.info = crate::source::validate(&self.module).map_err(|error| refused(error.into_inner()))?;
        Ok(())
    }

    pub fn to_wgsl(&self, minify: bool) -> Result<String> {
        self.verbatim.clone().map_or_else(|| crate::wgsl::print(self, minify), Ok)
    }

    /// The module with only what its entry points use, and with each override as its default.
    fn closed(&self, target: Target) -> Result<(Module, ModuleInfo)> {
        let mut module = self.module.clone();
        crate::overrides::name_those_in_use(&mut module);
        if !module.entry_points.is_empty() {
            naga::compact::compact(&mut module, naga::compact::KeepUnused::No);
        }
        if let Some((_, open)) = module.overrides.iter().find(|(_, it)| it.init.is_none()) {
            return Err(lacks(format!(
                "overrides, and `{}` has no default: give it a value",
                open.name.as_deref().unwrap_or_default()
            )));
        }
        let info = crate::source::validate(&module).map_err(|error| refused(error.into_inner()))?;
        let closed = naga::back::pipeline_constants::process_overrides(&module, &info, None, &Default::default());
        let (module, info) = closed.map_err(refused)?;
        losses::check(&module, target)?;
        Ok((module.into_owned(), info.into_owned()))
    }

    /// A number for each binding, in a language that has no groups: its own if all are in group 0, and
    /// otherwise its position in the order of group and binding.
    fn slots(&self) -> Result<BTreeMap<ResourceBinding, u8>> {
        let mut slots: BTreeMap<ResourceBinding, u8> =
            self.module.global_variables.iter().filter_map(|(_, it)| Some((it.binding?, 0))).collect();
        let is_flat = slots.keys().all(|binding| binding.group == 0);
        for (position, (binding, slot)) in (0..).zip(&mut slots) {
            let number = if is_flat { binding.binding } else { position };
            *slot = u8::try_from(number)
                .ok()
                .filter(|&slot| slot < u8::MAX - 1)
                .ok_or_else(|| lacks(format!("a binding as high as {number}")))?;
        }
        Ok(slots)
    }

    pub fn to_msl(&self) -> Result<String> {
        let ((module, info), slots) = (self.closed(Target::Msl)?, self.slots()?);
        let target = |variable: &GlobalVariable, slot: u8| {
            let mutable = variable.space.access().contains(StorageAccess::STORE);
            let mut target = msl::BindTarget { mutable, ..Default::default() };
            match module.types[variable.ty].inner {
                TypeInner::Sampler { .. } => target.sampler = Some(msl::BindSamplerTarget::Resource(slot)),
                TypeInner::Image { .. } => target.texture = Some(slot),
                _ => target.buffer = Some(slot),
            }
            target
        };
        let free = slots.values().max().map_or(0, |last| last + 1);
        let mut options = msl::Options { lang_version: (3, 1), force_loop_bounding: false, ..Default::default() };
        for (index, entry) in module.entry_points.iter().enumerate() {
            let used =
                module.global_variables.iter().filter(|&(handle, _)| !info.get_entry_point(index)[handle].is_empty());
            let resources = used.filter_map(|(_, it)| Some((it.binding?, target(it, slots[&it.binding?])))).collect();
            let resources =
                msl::EntryPointResources { resources, sizes_buffer: Some(free), immediates_buffer: Some(free + 1) };
            options.per_entry_point_map.insert(entry.name.clone(), resources);
        }
        let allow_and_force_point_size = losses::has_built_in(&module, naga::BuiltIn::PointSize);
        let pipeline = msl::PipelineOptions { allow_and_force_point_size, ..Default::default() };
        let (text, _) = msl::write_string(&module, &info, &options, &pipeline).map_err(refused)?;
        losses::check_metal_slots(&text)?;
        Ok(text)
    }

    pub fn to_hlsl(&self) -> Result<String> {
        let (module, info) = self.closed(Target::Hlsl)?;
        let groups =
            self.module.global_variables.iter().filter_map(|(_, it)| it.binding).map(|it| it.group.saturating_add(1));
        let space = u8::try_from(groups.max().unwrap_or(0)).map_err(|_| lacks("a group above 254"))?;
        let options = hlsl::Options {
            shader_model: hlsl::ShaderModel::V6_6,
            immediates_target: Some(hlsl::BindTarget { space, ..Default::default() }),
            restrict_indexing: false,
            force_loop_bounding: false,
            ..Default::default()
        };
        let mut text = String::new();
        let written =
            hlsl::Writer::new(&mut text, &options, &Default::default()).write(&module, &info, None).map_err(refused)?;
        written.entry_point_names.into_iter().try_for_each(|name| name.map(drop)).map_err(refused)?;
        Ok(text)
    }

    pub fn to_glsl(&self) -> Result<String> {
        let [entry] = &self.module.entry_points[..] else {
            let count = self.module.entry_points.len();
            return Err(lacks(format!(
                "{count} entry points in one file; choose one of: {}",
                self.entry_point_names()
            )));
        };
        let (module, info) = self.closed(Target::Glsl)?;
        let mut options =
            glsl::Options { version: glsl::Version::Desktop(460), binding_map: self.slots()?, ..Default::default() };
        options.writer_flags.set(glsl::WriterFlags::ADJUST_COORDINATE_SPACE, false);
        let pipeline =
            glsl::PipelineOptions { shader_stage: entry.stage, entry_point: entry.name.clone(), multiview: None };
        let mut text = String::new();
        glsl::Writer::new(&mut text, &module, &info, &options, &pipeline, Default::default())
            .and_then(|mut it| it.write())
            .map_err(refused)?;
        Ok(text)
    }
}
