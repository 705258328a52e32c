//! Source to SPIR-V, through naga's own writer, so that the code is what wgpu would give a driver.
//!
//! That writer has gaps. It takes no overrides, so `stand_ins` hides them from it and
//! `specialisation` puts specialisation constants in their place. It leaves a shift by the whole width
//! or more undefined, so `shifts` masks the amount, as WGSL says. It gives workgroup memory a layout,
//! which `layouts` takes away, and it mistypes a constant, which `coordinates` repairs. It ends an invocation at
//! `discard`, so where that can be seen, `demotion` keeps it running.

mod coordinates;
mod demotion;
mod layouts;
mod patch;
mod shifts;
mod specialisation;
mod stand_ins;

use std::borrow::Cow;

use naga::back::spv::{self, Capability, WriterFlags};
use naga::proc::{BoundsCheckPolicies, BoundsCheckPolicy};

use crate::Source;
use crate::error::{Error, Result, lacks, with_causes, written};
use crate::validation::validate;
use patch::Patch;

impl Source {
    /// Unoptimised SPIR-V 1.3. With `checks`, indices are clamped and loops are bounded, as wgpu does it
    /// for a device that has no robust access.
    pub fn to_spirv(&self, checks: bool) -> Result<Vec<u32>> {
        if self.module.special_types.external_texture_params.is_some() {
            return Err(lacks("an external texture"));
        }
        let (mut source, demotes) = (Cow::Borrowed(self), crate::helpers::are_needed(&self.module));
        if demotes {
            let source = source.to_mut();
            demotion::hide_discards(&mut source.module);
            source.info = validate(&source.module).map_err(|error| Error::Internal(with_causes(error.as_inner())))?;
        }
        let hidden = if self.module.overrides.is_empty() { None } else { Some(stand_ins::hide_overrides(&source)?) };
        let (module, info) = hidden.as_ref().map_or((&source.module, &source.info), |it| (&it.module, &it.info));
        let words = written(|| spv::write_vec(module, info, &options(checks), None))?;
        let mut patch = Patch::new(&words);
        if let Some(hidden) = &hidden {
            specialisation::restore(&mut patch, self, &hidden.lengths)?;
        }
        if demotes {
            demotion::demote(&mut patch);
        }
        shifts::mask(&mut patch);
        coordinates::repair(&mut patch);
        layouts::separate(&mut patch);
        Ok(patch.finish())
    }
}

fn options(checks: bool) -> spv::Options<'static> {
    let policy = if checks { BoundsCheckPolicy::Restrict } else { BoundsCheckPolicy::Unchecked };
    // naga would use these if allowed to, for built-in functions that every device can do without them.
    let optional = [Capability::Int8, Capability::DotProduct, Capability::DotProductInput4x8BitPacked];
    let all = (0..=u16::MAX / 8).filter_map(|number| Capability::from_u32(number.into()));
    spv::Options {
        lang_version: (1, 3),
        flags: WriterFlags::DEBUG | WriterFlags::LABEL_VARYINGS | WriterFlags::FORCE_POINT_SIZE,
        capabilities: Some(all.filter(|capability| !optional.contains(capability)).collect()),
        bounds_check_policies: BoundsCheckPolicies {
            index: policy,
            buffer: policy,
            image_load: policy,
            binding_array: BoundsCheckPolicy::Unchecked,
        },
        force_loop_bounding: checks,
        ..spv::Options::default()
    }
}
