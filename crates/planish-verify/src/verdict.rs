//! What a comparison found.

use std::collections::BTreeMap;
use std::fmt;

use planish_interp::{BlockSpan, EntryPoint, Outline};
use planish_spec::binary::in_host_order;

use crate::input::Input;
use crate::judge::{self, Judgement};
use crate::layout::Layout;
use crate::pair::Pair;
use crate::replay::Replay;

#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Verdict {
    pub outcome: Outcome,
    /// How many inputs both modules ran and agreed on.
    pub inputs: u32,
    /// On how many of those floats differed, by no more than other roundings would explain.
    pub inexact: u32,
    /// What those inputs ran of the first module, and of the second.
    pub coverage: [Coverage; 2],
}

#[derive(Clone, Debug, Default)]
pub enum Outcome {
    #[default]
    Agree,
    Differ(Difference),
    /// With the reason.
    CannotJudge(String),
}

impl Verdict {
    /// The same, with this reason for not judging, unless it has one already.
    pub(crate) fn undecided(self, why: String) -> Verdict {
        if matches!(self.outcome, Outcome::Agree) {
            Verdict { outcome: Outcome::CannotJudge(why), ..self }
        } else {
            self
        }
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.outcome {
            Outcome::Differ(difference) => return write!(f, "differ: {difference}"),
            Outcome::CannotJudge(why) if self.inputs == 0 => return write!(f, "cannot judge: {why}"),
            Outcome::CannotJudge(why) => write!(f, "cannot judge: {why}\nthe same on {} inputs", self.inputs)?,
            Outcome::Agree => write!(f, "agree on {} inputs", self.inputs)?,
        }
        if self.inexact > 0 {
            write!(f, " ({} within the rounding that Vulkan allows)", self.inexact)?;
        }
        write!(
            f,
            ", which ran {} of the first module's instructions and {} of the second's",
            self.coverage[0], self.coverage[1]
        )
    }
}

/// Which blocks of a module ran, of those that its entry points can reach.
#[derive(Clone, Debug, Default)]
pub struct Coverage(BTreeMap<usize, (BlockSpan, bool)>);

impl Coverage {
    pub(crate) fn add(&mut self, blocks: &[BlockSpan], ran: &[bool]) {
        for (index, block) in blocks.iter().enumerate() {
            self.0.entry(block.words.start).or_insert((block.clone(), false)).1 |= ran.get(index) == Some(&true);
        }
    }

    /// How many instructions ran, and how many there are.
    pub fn instructions(&self) -> (u64, u64) {
        let count = |only_ran: bool| {
            self.0.values().filter(|(_, ran)| *ran || !only_ran).map(|(block, _)| u64::from(block.instructions)).sum()
        };
        (count(true), count(false))
    }

    /// Whether the instruction at this offset in words ran.
    pub fn contains(&self, offset: usize) -> bool {
        self.0.range(..=offset).next_back().is_some_and(|(_, (block, ran))| *ran && block.words.contains(&offset))
    }
}

impl fmt::Display for Coverage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (ran, all) = self.instructions();
        write!(f, "{}%", 100 * ran / all.max(1))
    }
}

/// The first thing that two modules did differently.
#[derive(Clone, Debug)]
pub struct Difference {
    pub entry_point: EntryPoint,
    pub description: String,
    /// That of the [`Settings`](crate::Settings).
    pub seed: u64,
    input: Option<Box<Input>>,
}

impl Difference {
    pub(crate) fn new(entry_point: &EntryPoint, seed: u64, description: String, input: Option<Input>) -> Difference {
        Difference { entry_point: entry_point.clone(), description, seed, input: input.map(Box::new) }
    }

    /// The input that showed this, unless the modules differ without being run.
    pub fn replay(&self, before: &[u32], after: &[u32]) -> Option<Replay> {
        let (before, after, input) = (in_host_order(before), in_host_order(after), self.input.as_ref()?);
        Some(Replay::record(input, self.pair([&before, &after])?.load(&input.setup).ok()?))
    }

    /// The entry point in both modules.
    fn pair<'a>(&self, modules: [&'a [u32]; 2]) -> Option<Pair<'a>> {
        let find =
            |words: &[u32]| Outline::of(words).ok()?.entry_points.iter().position(|entry| *entry == self.entry_point);
        Some(Pair::new(modules, [find(modules[0])?, find(modules[1])?]))
    }

    /// Whether the input that showed this also tells another module from the same `before`.
    pub fn recurs(&self, before: &[u32], after: &[u32]) -> bool {
        let (before, after) = (in_host_order(before), in_host_order(after));
        let Some(mut pair) = self.pair([&before, &after]) else { return true };
        let Some(input) = &self.input else { return false };

        let judgement = pair.load(&input.setup).and_then(|programs| {
            let layout = Layout::of(&programs[0]).map_err(Judgement::Skip)?;
            let run = input.run(&programs[0], u64::MAX, 0).map_err(|fault| Judgement::Skip(fault.to_string()))?;
            Ok(judge::judge(programs, &layout, input, &run).0)
        });
        matches!(judgement, Ok(Judgement::Differ(_)) | Err(Judgement::Differ(_)))
    }
}

impl fmt::Display for Difference {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}\nentry point {}, seed {}", self.description, self.entry_point.name, self.seed)?;
        self.input.iter().try_for_each(|input| write!(f, ", {}", input.describe(self.entry_point.stage)))
    }
}
