//! Turns the table of flags into clap's arguments, and their occurrences into steps.

use clap::{Arg, ArgAction, ArgMatches, Command, FromArgMatches};
use planish::{Goal, Step};

use super::flags::{Class, FLAGS, Flag};

/// What the flags ask for, in the order in which they were given.
#[derive(Default)]
pub struct Sequence {
    pub steps: Vec<Step>,
    pub goal: Option<Goal>,
}

fn argument(flag: &'static Flag) -> Arg {
    // Only an option with a value has an index for each of its occurrences.
    let arg = Arg::new(flag.name).long(flag.name).action(ArgAction::Append).num_args(0).default_missing_value("");
    arg.short((flag.name == "speed").then_some('O')).help(flag.about).help_heading("Optimisation")
}

impl clap::Args for Sequence {
    fn augment_args(command: Command) -> Command {
        command.args(FLAGS.iter().map(argument))
    }

    fn augment_args_for_update(command: Command) -> Command {
        Sequence::augment_args(command)
    }
}

impl FromArgMatches for Sequence {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Sequence, clap::Error> {
        let occurrences =
            |flag: &'static Flag| matches.indices_of(flag.name).into_iter().flatten().map(move |at| (at, flag));
        let mut given: Vec<(usize, &Flag)> = FLAGS.iter().flat_map(occurrences).collect();
        given.sort_by_key(|&(at, _)| at);
        let mut sequence = Sequence::default();
        for (_, flag) in given {
            match flag.class.clone() {
                Class::Pipeline(goal) => {
                    sequence.goal = Some(goal);
                    sequence.steps.push(Step::Optimize);
                }
                Class::Change(change) => sequence.steps.push(Step::Change(change)),
            }
        }
        sequence.steps.dedup_by(|a, b| (&*a, &*b) == (&Step::Optimize, &Step::Optimize));
        Ok(sequence)
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        Sequence::from_arg_matches(matches).map(|sequence| *self = sequence)
    }
}
