//! Maintenance commands.

mod grammar;

use std::path::PathBuf;

use clap::Parser;

#[derive(Parser)]
enum Task {
    /// Regenerates planish-spec's tables from the Khronos grammar.
    Grammar {
        /// The `include/spirv/unified1` folder of SPIRV-Headers.
        headers: PathBuf,
    },
}

fn main() -> anyhow::Result<()> {
    match Task::parse() {
        Task::Grammar { headers } => grammar::generate(&headers),
    }
}
