//! A module that is ready to be written, and naga's writers for MSL, HLSL and GLSL.
//!
//! The text gains no bounds checks and no loop counters. Those are its consumer's to add.

use std::collections::BTreeMap;

use naga::back::pipeline_constants::process_overrides;
use naga::back::{glsl, hlsl, msl};
use naga::diagnostic_filter::{
    DiagnosticFilter, DiagnosticFilterNode, FilterableTriggeringRule, Severity, StandardFilterableTriggeringRule,
};
use naga::valid::ModuleInfo;
use naga::{GlobalVariable, MemoryDecorations, Module, ResourceBinding, Span, StorageAccess, TypeInner};

use crate::error::{Error, Result, lacks, unpanicked, written};
use crate::source::Directives;
use crate::uniformity::{self, Demands};
use crate::wgsl::{Printed, Style};
use crate::{Source, Target, losses, validation};

fn revalidate(module: &Module) -> Result<ModuleInfo> {
    explained(module, validation::validate)
}

fn explained(module: &Module, validate: fn(&Module) -> validation::Validated) -> Result<ModuleInfo> {
    let outcome = unpanicked(|| validate(module)).map_err(Error::Internal)?;
    outcome.map_err(|error| crate::rejections::explain(module, error.as_inner()))
}

impl Source {
    /// Validates what [`lower`](crate::lower) made, of `original` or else of SPIR-V.
    pub fn lowered(module: Module, original: Option<&Source>) -> Result<Source> {
        let directives = original.map_or_else(Directives::for_spirv, |original| original.directives.clone());
        // Kernels come this way too, and go to wgpu.
        let validate = if original.is_some() { validation::validate } else { validation::validate_for_wgpu };
        let (info, spec_ids) = (explained(&module, validate)?, crate::overrides::spec_ids(&module));
        Ok(Source { module, info, spec_ids, directives, verbatim: None })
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

    /// Whether the language would move a part of some buffer, unless that is given another type.
    pub fn needs_relayout(&self, target: Target) -> bool {
        target == Target::Glsl && losses::check_variables(&self.module, target).is_err()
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
        self.info = revalidate(&self.module)?;
        Ok(())
    }

    pub fn to_wgsl(&self, style: Style) -> Result<Printed> {
        match &self.verbatim {
            Some(text) => Ok(Printed { text: text.clone(), ..Printed::default() }),
            None => crate::wgsl::print(self, style),
        }
    }

    /// For a language with no overrides, each that is used must have a default.
    pub fn check_defaults(&self) -> Result<()> {
        self.used_part()?;
        Ok(())
    }

    /// The module with only what its entry points use.
    fn used_part(&self) -> Result<Module> {
        let mut module = self.module.clone();
        crate::overrides::name_those_in_use(&mut module);
        if !module.entry_points.is_empty() {
            naga::compact::compact(&mut module, naga::compact::KeepUnused::No);
        }
        if let Some((_, open)) = module.overrides.iter().find(|(_, it)| it.init.is_none()) {
            return Err(Error::Needs(format!(
                "overrides, and `{}` has no default: give it a value",
                open.name.as_deref().unwrap_or_default()
            )));
        }
        Ok(module)
    }

    /// That part, with each override as its default.
    fn closed(&self, target: Target) -> Result<(Module, ModuleInfo)> {
        let module = self.used_part()?;
        let info = revalidate(&module)?;
        let (module, info) = written(|| process_overrides(&module, &info, None, &Default::default()))?;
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
        let is_coherent = |variable: &GlobalVariable| variable.memory_decorations.contains(MemoryDecorations::COHERENT);
        let lang_version = if module.global_variables.iter().any(|(_, it)| is_coherent(it)) { (3, 2) } else { (3, 1) };
        let mut options = msl::Options { lang_version, force_loop_bounding: false, ..Default::default() };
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
        let (text, _) = written(|| msl::write_string(&module, &info, &options, &pipeline))?;
        losses::check_metal_slots(&text)?;
        Ok(text)
    }

    /// The register space after those of the groups.
    pub fn spare_space(&self) -> Result<u8> {
        let groups = self.module.global_variables.iter().filter_map(|(_, it)| it.binding);
        u8::try_from(groups.map(|it| it.group.saturating_add(1)).max().unwrap_or(0))
            .map_err(|_| lacks("a group above 254"))
    }

    /// HLSL has no such built-in, so it is read from a constant buffer.
    pub fn counts_workgroups(&self) -> bool {
        losses::has_built_in(&self.module, naga::BuiltIn::NumWorkGroups)
    }

    pub fn to_hlsl(&self) -> Result<String> {
        let (module, info) = self.closed(Target::Hlsl)?;
        let space = self.spare_space()?;
        let counts = hlsl::BindTarget { space, register: 1, ..Default::default() };
        let options = hlsl::Options {
            shader_model: hlsl::ShaderModel::V6_6,
            immediates_target: Some(hlsl::BindTarget { space, ..Default::default() }),
            special_constants_binding: self.counts_workgroups().then_some(counts),
            restrict_indexing: false,
            force_loop_bounding: false,
            ..Default::default()
        };
        let mut text = String::new();
        let report =
            written(|| hlsl::Writer::new(&mut text, &options, &Default::default()).write(&module, &info, None))?;
        written(|| report.entry_point_names.into_iter().collect::<std::result::Result<Vec<_>, _>>())?;
        Ok(text)
    }

    pub fn to_glsl(&self) -> Result<String> {
        let [entry] = &self.module.entry_points[..] else {
            let count = self.module.entry_points.len();
            return Err(Error::Needs(format!(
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
        written(|| glsl::Writer::new(&mut text, &module, &info, &options, &pipeline, Default::default())?.write())?;
        if crate::helpers::are_needed(&module) {
            text = with_demotions(&text);
        }
        Ok(text)
    }
}

/// `demote` becomes a keyword, so a name like it gets the `_` that naga gives only to keywords.
fn with_demotions(glsl: &str) -> String {
    let is_separator = |it: char| !it.is_ascii_alphanumeric() && it != '_';
    let mut text = String::new();
    for piece in glsl.split_inclusive(is_separator) {
        let word = piece.trim_end_matches(is_separator);
        text += match word {
            "demote" => "demote_",
            "discard" => "demote",
            _ => word,
        };
        text += &piece[word.len()..];
    }
    text.replacen('\n', "\n#extension GL_EXT_demote_to_helper_invocation : require\n", 1)
}
