//! The generator's ways of deciding.

use super::Generator;
use crate::choices::{Choice, Choices, Script};

/// One of several things to make, with its weight. It gives `None` where it is not allowed.
pub type Alternative<F> = (u32, F);

impl Generator {
    pub fn below(&mut self, bound: u32) -> u32 {
        self.choices.draw(bound as usize, |rng| rng.usize(..bound as usize)) as u32
    }

    pub fn chance(&mut self, percent: u32) -> bool {
        self.choices.draw(2, |rng| (rng.u32(..100) < percent).into()) == 1
    }

    pub fn pick<T: Copy>(&mut self, items: &[T]) -> T {
        items[self.below(items.len() as u32) as usize]
    }

    /// One of the items, and more often a late one.
    pub fn pick_recent<T: Copy>(&mut self, items: &[T]) -> Option<T> {
        let count = items.len().max(1);
        items.get(self.choices.draw(count, |rng| rng.usize(..count).max(rng.usize(..count)))).copied()
    }

    pub fn weighted(&mut self, weights: &[u32]) -> usize {
        self.choices.draw(weights.len(), |rng| {
            let mut left = rng.u32(..weights.iter().sum::<u32>());
            weights.iter().take_while(|&&weight| left.checked_sub(weight).map(|rest| left = rest).is_some()).count()
        })
    }

    pub fn pick_weighted<F: Copy, const N: usize>(&mut self, alternatives: &[Alternative<F>; N]) -> F {
        alternatives[self.weighted(&alternatives.map(|(weight, _)| weight))].1
    }

    /// Groups the choices that `make` makes.
    pub fn span<T>(&mut self, make: impl FnOnce(&mut Generator) -> T) -> T {
        self.choices.open();
        let made = make(self);
        self.choices.close();
        made
    }

    /// Makes any number of items. `percent` gives the odds of another, from how many there are.
    pub fn list(&mut self, percent: impl Fn(&Generator, u32) -> u32, mut item: impl FnMut(&mut Generator)) {
        self.span(|this| {
            let mut count = 0;
            while this.choices.has_more(percent(this, count)) {
                this.span(&mut item);
                count += 1;
            }
        });
    }

    /// Also gives the choices that `make` made, for [`Generator::echo`].
    pub fn noting<T>(&mut self, make: impl FnOnce(&mut Generator) -> T) -> (T, Script) {
        let start = self.choices.made.len();
        let made = self.span(make);
        (made, self.choices.made[start..].to_vec())
    }

    /// Makes earlier choices again, and so the same code, which is what passes that share and merge look for.
    /// In `percent_varied` of cases one choice differs, which gives a near miss.
    pub fn echo<T>(&mut self, script: &[Choice], percent_varied: u32, make: impl FnOnce(&mut Generator) -> T) -> T {
        let mut script = script.to_vec();
        if self.chance(percent_varied) {
            let numbers: Vec<usize> = (0..script.len()).filter(|&at| matches!(script[at], Choice::Number(_))).collect();
            if let Some(Choice::Number(number)) = self.pick_recent(&numbers).map(|at| &mut script[at]) {
                *number ^= 1;
            }
        }
        let outer = std::mem::replace(&mut self.choices, Choices::following(script));
        self.echoes += 1;
        let made = self.span(make);
        self.echoes -= 1;
        self.choices = outer;
        made
    }
}
