//! What a row of the table of flags means.

use planish::{Change, Goal, Options, Step};

pub struct Flag {
    pub name: &'static str,
    pub takes: Takes,
    /// Empty where the class says it all.
    pub about: &'static str,
    pub class: Class,
}

/// A flag's value, with the name that the help gives it.
#[derive(Clone, Copy)]
pub enum Takes {
    Nothing,
    /// It can only follow `=`.
    Optional(&'static str),
    Required(&'static str),
}

pub enum Class {
    Pipeline(Goal),
    /// An optimisation, and the passes that do its job. If there are none, reading and writing the module does it.
    /// Any value is a budget, which is checked and then ignored.
    Passes(&'static [&'static str]),
    /// An optimisation that we lack, and the passes that come nearest. The user is told.
    StandIn(&'static [&'static str]),
    Switch(fn(&mut Options) -> &mut bool),
    Parsed(fn(&str, &mut Options) -> Result<(), String>),
    /// It relaxes a check that spirv-opt makes of its input, and that we never make.
    ForValidator,
    Change(Change),
    ChangeWith(fn(&str) -> Result<Change, String>),
    Refused,
}

/// A flag that is refused, or whose value is wrong.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct FlagError(String);

impl Flag {
    pub const fn taking(mut self, takes: Takes) -> Flag {
        self.takes = takes;
        self
    }

    /// Adds what one occurrence asks for to `options`. `value` is empty if it has none.
    pub fn apply(&self, value: &str, options: &mut Options) -> Result<(), FlagError> {
        let name = self.name;
        let invalid = |cause: String| FlagError(format!("Invalid argument for --{name}: '{value}': {cause}"));
        match &self.class {
            Class::Pipeline(goal) => {
                options.goal = *goal;
                if options.steps.last() != Some(&Step::Optimize) {
                    options.steps.push(Step::Optimize);
                }
            }
            Class::Passes(passes) | Class::StandIn(passes) => {
                self.check_budget(value).map_err(invalid)?;
                if passes.is_empty() {
                    options.steps.push(Step::Rebuild);
                }
                for pass in *passes {
                    options.steps.push(Step::Pass(pass.parse().map_err(|error| FlagError(format!("{error}")))?));
                }
            }
            Class::Switch(field) => *field(options) = true,
            Class::Parsed(set) => set(value, options).map_err(invalid)?,
            Class::ForValidator => {}
            Class::Change(change) => options.steps.push(Step::Change(change.clone())),
            Class::ChangeWith(parse) => options.steps.push(Step::Change(parse(value).map_err(invalid)?)),
            Class::Refused => {
                return Err(FlagError(format!(
                    "Unsupported flag '--{name}'. Planish does not do this; SPIRV-Tools does"
                )));
            }
        }
        Ok(())
    }

    fn check_budget(&self, value: &str) -> Result<(), String> {
        let (fits, expected) = match self.takes {
            Takes::Required(_) => (value.parse::<u32>().is_ok_and(|n| n > 0), "a positive integer"),
            _ if value.is_empty() => return Ok(()),
            Takes::Optional("N") => (value.parse::<u32>().is_ok(), "an integer that is not negative"),
            _ => (value.parse::<f64>().is_ok(), "a number"),
        };
        if fits { Ok(()) } else { Err(format!("expected {expected}")) }
    }

    pub fn help(&self) -> String {
        match self.class {
            Class::Passes(passes) => format!("Planish {}", describe(passes)),
            Class::StandIn(passes) => format!("Planish has no such pass, and {} instead", describe(passes)),
            _ => self.about.into(),
        }
    }
}

fn describe(passes: &[&str]) -> String {
    if passes.is_empty() { "rebuilds the module".into() } else { format!("runs {}", passes.join(" and ")) }
}
