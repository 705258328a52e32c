//! How the program was called: as `planish`, or as `spirv-opt`, and with which arguments.

mod config;

use std::error::Error;
use std::ffi::OsString;
use std::path::Path;
use std::sync::{LazyLock, OnceLock};

use anyhow::{Result, anyhow, bail};
use clap::error::{ContextKind, ErrorKind};
use clap::{Args, CommandFactory, FromArgMatches};

use crate::tuning::FlagError;
use crate::{Command, opt};

/// Builds look for the name and number of the tool whose arguments we take.
pub const VERSION: &str = concat!("(Planish ", env!("CARGO_PKG_VERSION"), ") in place of SPIRV-Tools v2026.4");

/// Whether the program was started through a link or copy of that name.
pub fn is_spirv_opt() -> bool {
    static ANSWER: LazyLock<bool> = LazyLock::new(|| {
        let program = std::env::args_os().next().unwrap_or_default();
        Path::new(&program).file_stem().is_some_and(|name| name.eq_ignore_ascii_case("spirv-opt"))
    });
    *ANSWER
}

static GIVEN: OnceLock<Vec<String>> = OnceLock::new();

/// The long flags on the command line, unless this run is to list the flags that there are.
pub fn given_flags() -> Option<&'static [String]> {
    GIVEN.get().map(Vec::as_slice)
}

fn note_flags(arguments: &[OsString]) {
    let arguments = || arguments.iter().map(|argument| argument.to_string_lossy());
    if !arguments().any(|argument| matches!(&*argument, "-h" | "--help" | "help" | "completions")) {
        let name = |argument: &str| Some(argument.strip_prefix("--")?.split('=').next()?.to_owned());
        // `-O` may hide in a cluster.
        GIVEN.get_or_init(|| arguments().filter_map(|argument| name(&argument)).chain(["speed".into()]).collect());
    }
}

/// The command to run. After `--help` or `--version`, and for what is a usage error, it exits.
pub fn parse() -> Result<Command> {
    let arguments = respell(std::env::args_os())?;
    note_flags(&arguments);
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
    parsed.map_err(|error| as_spirv_opt_puts_it(&error, &arguments).unwrap_or_else(|| usage_error(&error)))
}

/// Exits with status 2, except under the name of spirv-opt, which has only status 1.
pub fn usage_error(error: &clap::Error) -> anyhow::Error {
    if !is_spirv_opt() || !error.use_stderr() {
        error.exit();
    }
    if error.kind() == ErrorKind::MissingRequiredArgument {
        return anyhow!("-o required");
    }
    anyhow!("{}", error.to_string().trim_start_matches("error: ").trim_end())
}

/// The error for a flag that is unknown, is refused or has a wrong value.
fn as_spirv_opt_puts_it(error: &clap::Error, arguments: &[OsString]) -> Option<anyhow::Error> {
    if let Some(error) = error.source().and_then(|source| source.downcast_ref::<FlagError>()) {
        return Some(anyhow!("line 0: {error}"));
    }
    let is_opt = is_spirv_opt() || arguments.get(1).is_some_and(|command| command == "opt");
    let flag = error.get(ContextKind::InvalidArg).filter(|_| is_opt && error.kind() == ErrorKind::UnknownArgument)?;
    // To clap, `-ccp` is three flags.
    let flag = flag.to_string();
    let whole = arguments.iter().filter_map(|argument| argument.to_str()).find(|argument| argument.starts_with(&flag));
    let flag = whole.filter(|_| !flag.starts_with("--")).unwrap_or(&flag);
    Some(unknown_flag(flag))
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
