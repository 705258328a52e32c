//! One entry point in both modules.

use planish_interp::{LoadError, Program, Setup};

use crate::interface;
use crate::judge::Judgement;

pub struct Pair<'a> {
    modules: [&'a [u32]; 2],
    entry_points: [usize; 2],
    last: Option<(Setup, [Program; 2])>,
    /// How many words have been loaded, as a measure of the time that took.
    pub words_loaded: u64,
}

impl<'a> Pair<'a> {
    pub fn new(modules: [&'a [u32]; 2], entry_points: [usize; 2]) -> Pair<'a> {
        Pair { modules, entry_points, last: None, words_loaded: 0 }
    }

    /// Both programs, if they can be run and have the same interface.
    pub fn load(&mut self, setup: &Setup) -> Result<&[Program; 2], Judgement> {
        let loaded = match self.last.take().filter(|(last, _)| last == setup) {
            Some(loaded) => loaded,
            None => (setup.clone(), self.load_afresh(setup)?),
        };
        Ok(&self.last.insert(loaded).1)
    }

    pub fn load_one(&mut self, side: usize, setup: &Setup) -> Result<Program, LoadError> {
        self.words_loaded += self.modules[side].len() as u64;
        Program::new(self.modules[side], &Setup { entry_point: self.entry_points[side], ..setup.clone() })
    }

    fn load_afresh(&mut self, setup: &Setup) -> Result<[Program; 2], Judgement> {
        let before = self.load_one(0, setup).map_err(|error| Judgement::Skip(error.to_string()))?;
        let after = self.load_one(1, setup).map_err(|error| match error {
            LoadError::Malformed(cause) => Judgement::Differ(format!("only the second module is malformed: {cause}")),
            LoadError::Unsupported(_) => Judgement::Skip(format!("in the second module, {error}")),
        })?;
        interface::compare(before.interface(), after.interface()).map_err(Judgement::Differ)?;
        Ok([before, after])
    }
}
