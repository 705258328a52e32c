//! Maintenance commands.

mod grammar;
#[cfg(feature = "plant")]
mod plant;
#[cfg(feature = "random")]
mod random;

use std::path::PathBuf;

use clap::Parser;

#[derive(Parser)]
enum Task {
    /// Regenerates planish-spec's tables from the Khronos grammar.
    Grammar {
        /// The `include/spirv/unified1` folder of SPIRV-Headers.
        headers: PathBuf,
    },
    /// Plants faults in optimised modules, and counts those that `planish verify` reports.
    #[cfg(feature = "plant")]
    Plant(plant::Args),
    /// Runs random programs before and after each pass and both pipelines. Failures go to target/random.
    #[cfg(feature = "random")]
    Random(random::Args),
}

fn main() -> anyhow::Result<()> {
    match Task::parse() {
        Task::Grammar { headers } => grammar::generate(&headers),
        #[cfg(feature = "plant")]
        Task::Plant(args) => plant::run(&args),
        #[cfg(feature = "random")]
        Task::Random(args) => random::run(&args),
    }
}
