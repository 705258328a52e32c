//! Arguments that several commands take.

use std::path::Path;

use anyhow::Result;
use planish::Spec;

use crate::messages::guarded;

#[derive(clap::Args)]
pub struct Specs {
    /// Give a specialisation constant its value, by id or by name; may be repeated
    #[arg(long = "spec", value_name = "ID_OR_NAME=VALUE")]
    pub values: Vec<Spec>,
}

impl Specs {
    /// The ids and bits of the constants that `--spec` names in the module at `path`.
    pub fn resolve(&self, words: &[u32], path: &Path) -> Result<Vec<(u32, u64)>> {
        if self.values.is_empty() {
            return Ok(Vec::new());
        }
        guarded(path, || Ok(planish::spec_constants(words)?.resolve(&self.values)?))
    }
}

pub fn subgroup_size(text: &str) -> Result<u32, &'static str> {
    match text.parse::<u32>() {
        Ok(size) if size.is_power_of_two() && size <= 128 => Ok(size),
        _ => Err("expected a power of two up to 128"),
    }
}
