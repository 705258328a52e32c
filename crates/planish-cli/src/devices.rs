//! `planish devices`

use std::process::ExitCode;

use anyhow::Result;
use planish_gpu::{Device, Features, Info};

use crate::messages::print_stdout;

pub fn run() -> Result<ExitCode> {
    print_stdout(&Device::list().iter().enumerate().map(|(index, info)| describe(index, info)).collect::<String>())
}

fn describe(index: usize, info: &Info) -> String {
    let has = info.capabilities;
    let (min, max) = info.subgroup_sizes.clone().into_inner();
    let sizes = if min == max { max.to_string() } else { format!("{min} to {max}") };
    let spell = |(name, feature): (&str, Features)| match feature {
        Features::SUBGROUPS => format!("subgroups of {sizes}"),
        _ => name.to_lowercase(),
    };
    let features: Vec<String> = has.features.iter_names().map(spell).collect();
    format!(
        "{index}: {info}\n   driver: {}\n   features: {}\n   limits: buffers of {} MiB; workgroups of {} invocations and {} KiB\n",
        info.driver,
        if features.is_empty() { "none".into() } else { features.join(", ") },
        info.buffer_bytes >> 20,
        has.workgroup_size,
        has.workgroup_bytes >> 10,
    )
}
