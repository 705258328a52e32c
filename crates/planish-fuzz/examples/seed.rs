//! `seed TARGET CORPUS FOLDER...` fills a fuzz target's corpus from the shaders in the folders.

use std::fs;
use std::path::Path;

use anyhow::{Result, bail};
use planish_fuzz::{MAX_BYTES, Seeds};

fn main() -> Result<()> {
    let arguments: Vec<String> = std::env::args().collect();
    let [_, target, corpus, folders @ ..] = &arguments[..] else { bail!("usage: seed TARGET CORPUS FOLDER...") };
    let mut seeds = Seeds::default();
    folders.iter().try_for_each(|folder| seeds.add(Path::new(folder)))?;
    fs::create_dir_all(corpus)?;
    let inputs = match target.as_str() {
        "text" => seeds.texts,
        "wgsl" => seeds.wgsl,
        _ => seeds.modules,
    };
    for (index, input) in inputs.iter().filter(|input| input.len() <= MAX_BYTES).enumerate() {
        fs::write(Path::new(corpus).join(format!("seed-{index}")), input)?;
    }
    Ok(())
}
