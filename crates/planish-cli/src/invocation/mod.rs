//! Parses the command line, as `planish` or as `spirv-opt`.

mod config;

use std::error::Error;
use std::ffi::OsString;
use std::path::Path;

use anyhow::{Result, anyhow, bail};
use clap::error::{ContextKind, ErrorKind};
use clap::{Args, CommandFactory, FromArgMatches, Parser};

use crate::options::{FlagError, declare_only_flags_in};
use crate::persona::{is_spirv_opt, usage_error};
use crate::{completions, explain, opt, passes, print, run, verify};

/// An optimising compiler for GPU programs: SPIR-V in, smaller SPIR-V out.
#[derive(Parser)]
#[command(name = "planish", version)]
pub enum Command {
    /// Optimise one module, or many in parallel
    Opt(Box<opt::Args>),
    /// Check that two modules do the same, by running both
    Verify(verify::Args),
    /// Run a shader on the reference interpreter, or on a device
    Run(run::Args),
    /// List the devices that `run --device` can use
    #[cfg(feature = "device")]
    Devices,
    /// Print a module's IR, with the effects of each function
    Print(print::Args),
    /// Write a web page that shows what each pass does to a module
    Explain(Box<explain::Args>),
    /// List the passes, or the algebraic rules
    Passes(passes::Args),
    /// Print a script that completes this command's arguments in a shell
    Completions(completions::Args),
}

/// The command to run. After `--help` or `--version`, and for what is a usage error, it exits.
pub fn parse() -> Result<Command> {
    let arguments = respell(std::env::args_os())?;
    declare_only_flags_in(&arguments);
    let parsed = if is_spirv_opt() {
        let command = opt::Args::augment_args(clap::Command::new("spirv-opt"))
            .about("Optimise a SPIR-V module with Planish. It checks structure, and does not replace spirv-val.")
            .override_usage("spirv-opt [OPTIONS] [INPUT] -o <FILE>");
        let matches = command.try_get_matches_from(&arguments);
        matches.and_then(|matches| opt::Args::from_arg_matches(&matches)).map(|args| Command::Opt(Box::new(args)))
    } else {
        let matches = Command::command().try_get_matches_from(&arguments);
        matches.and_then(|matches| Command::from_arg_matches(&matches))
    };
    parsed.map_err(|error| flag_error(&error, &arguments).unwrap_or_else(|| usage_error(&error)))
}

/// The error, in spirv-opt's words, for a flag that is unknown, is refused or has a wrong value.
fn flag_error(error: &clap::Error, arguments: &[OsString]) -> Option<anyhow::Error> {
    if let Some(error) = error.source().and_then(|source| source.downcast_ref::<FlagError>()) {
        return Some(anyhow!("line 0: {error}"));
    }
    let is_opt = is_spirv_opt() || arguments.get(1).is_some_and(|command| command == "opt");
    if !is_opt || error.kind() != ErrorKind::UnknownArgument {
        return None;
    }
    let flag = error.get(ContextKind::InvalidArg)?.to_string();
    if flag.starts_with("--") {
        return Some(unknown_flag(&flag));
    }
    // clap takes `-ccp` for three flags, and names only the first.
    let whole = arguments.iter().filter_map(|argument| argument.to_str()).find(|argument| argument.starts_with(&flag));
    Some(unknown_flag(whole.unwrap_or(&flag)))
}

fn unknown_flag(flag: &str) -> anyhow::Error {
    anyhow!("line 0: Unknown flag '{flag}'. Use --help for a list of valid flags")
}

/// The command line in spellings that clap can declare, with the flags of each `-Oconfig` file in its place.
fn respell(arguments: impl Iterator<Item = OsString>) -> Result<Vec<OsString>> {
    let (mut arguments, mut respelled) = (arguments.peekable(), Vec::new());
    while let Some(argument) = arguments.next_if(|argument| argument != "--") {
        match argument.to_str().and_then(|argument| argument.strip_prefix(config::FLAG)) {
            Some(path) => {
                for flag in config::read(Path::new(path))? {
                    respelled.push(respell_one(flag.into())?);
                }
            }
            None => respelled.push(respell_one(argument)?),
        }
    }
    respelled.extend(arguments);
    Ok(respelled)
}

fn respell_one(argument: OsString) -> Result<OsString> {
    Ok(match argument.to_str() {
        Some("-O" | "--O") => "--speed".into(),
        Some("-Os" | "--Os") => "--size".into(),
        // `-Oo FILE` and `-Oj4` are clusters of our own flags.
        Some(flag) if flag.strip_prefix("-O").is_some_and(|rest| !rest.starts_with(['o', 'j'])) => {
            bail!(unknown_flag(flag))
        }
        _ => argument,
    })
}
