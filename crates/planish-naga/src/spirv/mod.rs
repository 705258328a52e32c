//! Source to SPIR-V, through naga's own writer, so that the code is what wgpu would give a driver.
//!
//! That writer has gaps. It takes no overrides, so `stand_ins` hides them from it and
//! `specialisation` puts specialisation constants in their place. It leaves a shift by the whole width
//! or more undefined, so `shifts` masks the amount, as WGSL says. It gives workgroup memory a layout,
//! which `layouts` takes away, and it mistypes a constant, which `coordinates` mends.

mod coordinates;
mod layouts;
mod patch;
mod shifts;
mod specialisation;
mod stand_ins;

use naga::back::spv::{self, Capability, WriterFlags};
use naga::proc::{BoundsCheckPolicies, BoundsCheckPolicy};

use crate::Source;
use crate::error::{Result, lacks, with_causes};
use patch::Patch;

impl Source {
    /// Unoptimised SPIR-V 1.3. With `checks`, indices are clamped and loops are bounded, as wgpu does it
    /// for a device that has no robust access.
    pub fn to_spirv(&self, checks: bool) -> Result<Vec<u32>> {
        let hidden = (!self.module.overrides.is_empty()).then(|| stand_ins::hide_overrides(self)).transpose()?;
        let (module, info) = hidden.as_ref().map_or((&self.module, &self.info), |it| (&it.module, &it.info));
        let words = spv::write_vec(module, info, &options(checks), None).map_err(|error| lacks(with_causes(&error)))?;
        let mut patch = Patch::new(&words);
        if let Some(hidden) = &hidden {
            specialisation::restore(&mut patch, self, &hidden.lengths)?;
        }
        shifts::mask(&mut patch);
        coordinates::mend(&mut patch);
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
