//! The arguments of `planish opt`.

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use anyhow::Result;
use clap::ArgGroup;
use clap::error::ErrorKind;

use super::job::Settings;
use crate::files::is_standard_stream;
use crate::languages::Languages;
use crate::options::{OptionArgs, PassList, pass_list};
use crate::persona::{VERSION, usage_error};

#[derive(clap::Args)]
#[command(
    version = VERSION,
    args_override_self = true,
    after_help = "-Oconfig=<FILE> stands for the flags in that file.",
    group = ArgGroup::new("target").required(true),
    override_usage = "planish opt [-O|-Os] [OPTIONS] <INPUT> -o <FILE>\n       \
                      planish opt [-O|-Os] [OPTIONS] --out-dir <DIR> <INPUT>..."
)]
pub struct Args {
    /// A SPIR-V, WGSL or GLSL file; - or none is standard input. With --out-dir: files, and folders to search for *.spv
    #[arg(value_name = "INPUT")]
    pub inputs: Vec<PathBuf>,
    /// Write the one result here, or to standard output for -
    #[arg(short, long, value_name = "FILE", group = "target")]
    output: Vec<PathBuf>,
    /// Write each result under this folder
    #[arg(long, value_name = "DIR", group = "target")]
    out_dir: Option<PathBuf>,
    /// Optimise this many modules at a time [default: one for each core]
    #[arg(short, long, value_name = "N")]
    pub jobs: Option<NonZeroUsize>,

    #[command(flatten)]
    options: OptionArgs,
    #[command(flatten)]
    languages: Languages,

    /// Run each module before and after; if they differ, name the pass at fault and write nothing
    #[arg(long, help_heading = "Inspection")]
    verify: bool,
    /// Print the IR to standard error after each run of these passes
    #[arg(long, value_name = "NAME,...", value_parser = pass_list, help_heading = "Inspection")]
    print_after: Vec<PassList>,
    /// Print the size before and after, and the time of each stage, to standard error
    #[arg(long, visible_alias = "time-report", help_heading = "Inspection")]
    stats: bool,
}

pub enum Target<'a> {
    File { input: &'a Path, output: &'a Path },
    Folder(&'a Path),
}

impl Args {
    /// Where the results go. It is a usage error if that does not suit the inputs.
    pub fn target(&self) -> Result<Target<'_>> {
        let message = match (&self.inputs[..], &self.output[..], &self.out_dir) {
            ([], [output], _) => return Ok(Target::File { input: Path::new("-"), output }),
            ([input], [output], _) => return Ok(Target::File { input, output }),
            (_, [_, _, ..], _) => "-o is given more than once\n",
            ([], ..) => "--out-dir needs an input\n",
            (inputs, _, Some(out_dir)) if !inputs.iter().any(|input| is_standard_stream(input)) => {
                return Ok(Target::Folder(out_dir));
            }
            (_, [_], _) => "More than one input file specified: -o takes one; use --out-dir for several\n",
            _ => "standard input has no name to give its output under --out-dir; use -o\n",
        };
        Err(usage_error(&clap::Error::raw(ErrorKind::ArgumentConflict, message)))
    }

    pub fn settings(&self) -> Settings {
        let options = self.options.to_options();
        let print_after = self.print_after.concat();
        Settings { options, print_after, stats: self.stats, verify: self.verify, languages: self.languages.clone() }
    }
}
