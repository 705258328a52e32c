//! The values that flags take, in spirv-opt's spellings.

use std::collections::HashSet;

use planish::{Change, Options, Spec, SpecValue};

/// Each environment, with the minor number of the newest SPIR-V that it takes.
#[rustfmt::skip]
const ENVIRONMENTS: [(&str, u8); 26] = [
    ("vulkan1.0", 0), ("vulkan1.1", 3), ("vulkan1.1spv1.4", 4), ("vulkan1.2", 5), ("vulkan1.3", 6), ("vulkan1.4", 6),
    ("spv1.0", 0), ("spv1.1", 1), ("spv1.2", 2), ("spv1.3", 3), ("spv1.4", 4), ("spv1.5", 5), ("spv1.6", 6),
    ("opencl1.2", 0), ("opencl2.0", 0), ("opencl2.1", 0), ("opencl2.2", 2),
    ("opencl1.2embedded", 0), ("opencl2.0embedded", 0), ("opencl2.1embedded", 0), ("opencl2.2embedded", 2),
    ("opengl4.0", 0), ("opengl4.1", 0), ("opengl4.2", 0), ("opengl4.3", 0), ("opengl4.5", 0),
];

pub fn target_env(name: &str, options: &mut Options) -> Result<(), String> {
    let found = ENVIRONMENTS.iter().find(|&&(known, _)| known == name);
    let (_, minor) = found.ok_or_else(|| format!("expected one of {}", ENVIRONMENTS.map(|env| env.0).join(", ")))?;
    options.max_version = Some((1, *minor));
    Ok(())
}

pub fn max_id_bound(text: &str, options: &mut Options) -> Result<(), String> {
    /// What SPIR-V requires every consumer to accept.
    const MIN_BOUND: u32 = 0x3F_FFFF;
    let bound = number(text).filter(|&bound| bound >= MIN_BOUND);
    options.max_id_bound = Some(bound.ok_or(format!("the max id bound must be at least {MIN_BOUND:#X}"))?);
    Ok(())
}

pub fn descriptor_sets(text: &str) -> Result<Change, String> {
    let sets = text.split_once(':').and_then(|(from, to)| number(from).zip(number(to)));
    let (from, to) = sets.ok_or("expected two numbers, as in 0:1")?;
    Ok(Change::SwitchDescriptorSet { from, to })
}

pub fn spec_defaults(text: &str) -> Result<Change, String> {
    let pair = |pair: &str| {
        let (id, value) = pair.split_once(':').filter(|(_, value)| !value.is_empty())?;
        Some(Spec::new(number(id)?, SpecValue::Text(value.into())))
    };
    let defaults: Option<Vec<Spec>> = text.split_whitespace().map(pair).collect();
    let defaults =
        defaults.filter(|all| !all.is_empty()).ok_or("expected pairs of an id and a value, as in '1:100 2:0.5'")?;
    let mut seen = HashSet::new();
    match defaults.iter().find(|spec| !seen.insert(spec.key.clone())) {
        Some(spec) => Err(format!("id {} is given twice", spec.key)),
        None => Ok(Change::SetSpecDefaults(defaults)),
    }
}

fn number(text: &str) -> Option<u32> {
    match text.strip_prefix("0x").or_else(|| text.strip_prefix("0X")) {
        Some(hex) => u32::from_str_radix(hex, 16).ok(),
        None => text.parse().ok(),
    }
}
