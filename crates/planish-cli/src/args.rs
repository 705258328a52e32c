//! The command line.

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use clap::error::ErrorKind;
use clap::{ArgGroup, Args, Parser};
use planish::{Goal, Options, Pass, UnknownPass};

use crate::files::is_standard_stream;
use crate::job::Settings;

/// An optimising compiler for GPU programs: SPIR-V in, smaller SPIR-V out.
#[derive(Parser)]
#[command(name = "planish", version)]
pub enum Command {
    /// Optimise one module, or many in parallel
    Opt(OptArgs),
    /// Print a module's IR, with the effects of each function
    Print {
        /// A SPIR-V file, or - for standard input
        input: PathBuf,
    },
    /// List the passes
    Passes,
}

#[derive(Args)]
#[command(
    args_override_self = true,
    group = ArgGroup::new("target").required(true),
    override_usage = "planish opt [-O|-Os] [OPTIONS] <INPUT> -o <FILE>\n       \
                      planish opt [-O|-Os] [OPTIONS] --out-dir <DIR> <INPUT>..."
)]
pub struct OptArgs {
    /// A SPIR-V file, or - for standard input. With --out-dir: files, and folders to search for *.spv
    #[arg(required = true, value_name = "INPUT")]
    pub inputs: Vec<PathBuf>,
    /// Write the one result here, or to standard output for -
    #[arg(short, long, value_name = "FILE", group = "target")]
    output: Option<PathBuf>,
    /// Write each result under this folder
    #[arg(long, value_name = "DIR", group = "target")]
    out_dir: Option<PathBuf>,
    /// Optimise this many modules at a time [default: one for each core]
    #[arg(short, long, value_name = "N")]
    pub jobs: Option<NonZeroUsize>,

    /// Optimise for speed (the default)
    #[arg(short = 'O', long, overrides_with = "size", help_heading = "Optimisation")]
    speed: bool,
    /// Optimise for size; also spelled -Os
    #[arg(long, help_heading = "Optimisation")]
    size: bool,
    /// Keep unused variables that have a descriptor binding
    #[arg(long, help_heading = "Optimisation")]
    preserve_bindings: bool,
    /// Keep unused variables that an entry point lists
    #[arg(long, help_heading = "Optimisation")]
    preserve_interface: bool,
    /// Keep unused specialisation constants
    #[arg(long, help_heading = "Optimisation")]
    preserve_spec_constants: bool,
    /// Drop names, source text, line numbers and other debug information
    #[arg(long, help_heading = "Optimisation")]
    strip_debug: bool,

    /// Run only these passes, in this order; '' only reads and writes
    #[arg(long, value_name = "NAME,...", value_parser = pass_list, help_heading = "Inspection")]
    passes: Option<Vec<PassList>>,
    /// Leave these passes out of the standard pipeline
    #[arg(long, value_name = "NAME,...", value_parser = pass_list, conflicts_with = "passes", help_heading = "Inspection")]
    skip: Vec<PassList>,
    /// Print the IR to standard error after each run of these passes
    #[arg(long, value_name = "NAME,...", value_parser = pass_list, help_heading = "Inspection")]
    print_after: Vec<PassList>,
    /// Print the size before and after, and the time of each stage, to standard error
    #[arg(long, help_heading = "Inspection")]
    stats: bool,
}

type PassList = Vec<Pass>;

fn pass_list(names: &str) -> Result<PassList, UnknownPass> {
    names.split(',').map(str::trim).filter(|name| !name.is_empty()).map(str::parse).collect()
}

pub enum Target<'a> {
    File { input: &'a Path, output: &'a Path },
    Folder(&'a Path),
}

pub fn parse() -> Command {
    // spirv-opt's `-Os` is a long option with one dash, which clap has no way to declare.
    let mut args: Vec<_> = std::env::args_os().collect();
    for arg in args.iter_mut().take_while(|arg| *arg != "--").filter(|arg| *arg == "-Os") {
        *arg = "--size".into();
    }
    Command::parse_from(args)
}

impl OptArgs {
    /// Where the results go. Exits with a usage error if that does not suit the inputs.
    pub fn target(&self) -> Target<'_> {
        let complaint = match (&self.inputs[..], &self.output, &self.out_dir) {
            ([input], Some(output), _) => return Target::File { input, output },
            (inputs, _, Some(out_dir)) if !inputs.iter().any(|input| is_standard_stream(input)) => {
                return Target::Folder(out_dir);
            }
            (_, Some(_), _) => "-o takes one input; use --out-dir for several\n",
            _ => "standard input has no name to give its output under --out-dir; use -o\n",
        };
        clap::Error::raw(ErrorKind::ArgumentConflict, complaint).exit()
    }

    pub fn settings(&self) -> Settings {
        let mut options = Options::default();
        options.goal = if self.size { Goal::Size } else { Goal::Speed };
        options.preserve_bindings = self.preserve_bindings;
        options.preserve_interface = self.preserve_interface;
        options.preserve_spec_constants = self.preserve_spec_constants;
        options.strip_debug = self.strip_debug;
        options.passes = self.passes.as_ref().map(|lists| lists.concat());
        options.skip = self.skip.concat();
        Settings { options, print_after: self.print_after.concat(), stats: self.stats }
    }
}
