//! Turns the table of flags into clap's arguments, and their occurrences into options.

use std::ffi::OsString;
use std::sync::OnceLock;

use clap::error::ErrorKind;
use clap::{Arg, ArgAction, ArgMatches, Command, FromArgMatches};
use planish::Options;

use super::flag::{Class, Flag, Takes};
use super::flags::FLAGS;

/// What the flags ask for, in the order in which they were given.
pub struct Sequence {
    /// Its steps are only those that were asked for.
    pub options: Options,
    /// The optimisations for which other passes will run.
    pub stand_ins: Vec<&'static Flag>,
}

/// The long flags on the command line. It is unset if this run lists the flags that there are.
static GIVEN: OnceLock<Vec<String>> = OnceLock::new();

/// Declaring every flag to clap takes as long as optimising a small shader, so a run declares only those that it names.
pub fn declare_only_flags_in(arguments: &[OsString]) {
    // `-O` may be part of a cluster of short flags.
    let mut given = vec!["speed".to_owned()];
    for argument in arguments {
        let argument = argument.to_string_lossy();
        if matches!(&*argument, "-h" | "--help" | "help" | "completions") {
            return;
        }
        if let Some(flag) = argument.strip_prefix("--") {
            given.push(flag.split_once('=').map_or(flag, |(name, _)| name).to_owned());
        }
    }
    GIVEN.get_or_init(|| given);
}

fn declared() -> impl Iterator<Item = &'static Flag> {
    FLAGS.iter().filter(|flag| match GIVEN.get() {
        Some(given) => given.iter().any(|name| name == flag.name),
        None => !matches!(flag.class, Class::Refused),
    })
}

fn argument(flag: &'static Flag) -> Arg {
    let check = |value: &str| flag.apply(value, &mut Options::default()).map(|()| value.to_owned());
    // Only an option with a value has an index for each of its occurrences, so a bare flag gets an empty one.
    let arg = Arg::new(flag.name).long(flag.name).action(ArgAction::Append).value_parser(check).help(flag.help());
    let arg = match flag.takes {
        Takes::Nothing => arg.num_args(0).default_missing_value(""),
        Takes::Optional(value) => arg.value_name(value).num_args(0..=1).require_equals(true).default_missing_value(""),
        Takes::Required(value) => arg.value_name(value).allow_hyphen_values(true),
    };
    match flag.class {
        Class::Pipeline(_) if flag.name == "speed" => arg.short('O').help_heading("Optimisation"),
        Class::Pipeline(_) | Class::Switch(_) | Class::Parsed(_) => arg.help_heading("Optimisation"),
        Class::Change(_) | Class::ChangeWith(_) => arg.help_heading("Changes"),
        Class::Passes(_) | Class::StandIn(_) => arg.help_heading("spirv-opt's passes").hide_short_help(true),
        Class::ForValidator => arg.help_heading("spirv-opt's validator").hide_short_help(true),
        Class::Refused => arg,
    }
}

impl clap::Args for Sequence {
    fn augment_args(command: Command) -> Command {
        command.args(declared().map(argument))
    }

    fn augment_args_for_update(command: Command) -> Command {
        Sequence::augment_args(command)
    }
}

impl FromArgMatches for Sequence {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Sequence, clap::Error> {
        let mut given: Vec<(usize, &String, &Flag)> = Vec::new();
        for flag in declared() {
            let values = matches.get_many(flag.name).into_iter().flatten();
            let indices = matches.indices_of(flag.name).into_iter().flatten();
            given.extend(indices.zip(values).map(|(index, value)| (index, value, flag)));
        }
        given.sort_by_key(|&(index, ..)| index);
        let mut options = Options::default();
        options.steps.clear();
        for (_, value, flag) in given {
            flag.apply(value, &mut options).map_err(|error| clap::Error::raw(ErrorKind::ValueValidation, error))?;
        }
        let stands_in = |flag: &&Flag| matches!(flag.class, Class::StandIn(_)) && matches.contains_id(flag.name);
        Ok(Sequence { options, stand_ins: declared().filter(stands_in).collect() })
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        Sequence::from_arg_matches(matches).map(|sequence| *self = sequence)
    }
}
