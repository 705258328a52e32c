//! Optimises a shader into `OUT_DIR`, with one of its constants fixed.

use std::error::Error;
use std::path::Path;
use std::{env, fs};

const SHADER: &str = "shaders/scale.spv";

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed={SHADER}");
    let mut options = planish::Options::default();
    options.strip_debug = env::var("DEBUG")? == "false";
    options.specs = vec![planish::Spec::new("CLAMP", false)];

    let bytes = fs::read(SHADER).map_err(|error| format!("{SHADER}: {error}"))?;
    let optimized = planish::words_from_bytes(&bytes).and_then(|words| planish::optimize(&words, &options));
    let optimized = optimized.map_err(|error| format!("{SHADER}: {error}"))?;
    for notice in &optimized.notices {
        println!("cargo::warning={SHADER}: {notice}");
    }
    fs::write(Path::new(&env::var("OUT_DIR")?).join("scale.spv"), planish::bytes_from_words(&optimized.words))?;
    Ok(())
}
