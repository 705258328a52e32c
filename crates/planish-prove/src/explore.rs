//! Runs a function once for each combination of the choices that it makes.

use std::cell::RefCell;

/// The choices of the current run. Those from `position` on are replayed from the run before.
#[derive(Default)]
struct Trail {
    choices: Vec<Choice>,
    position: usize,
}

struct Choice {
    taken: usize,
    options: usize,
}

thread_local! {
    static TRAIL: RefCell<Trail> = RefCell::default();
}

/// The results of all runs that have one. What `run` does must depend only on what [`choose`] gives it.
pub fn explore<T>(run: impl Fn() -> Option<T>) -> Vec<T> {
    let (mut results, mut choices) = (Vec::new(), Vec::new());
    loop {
        TRAIL.set(Trail { choices, position: 0 });
        results.extend(run());
        choices = TRAIL.take().choices;
        while choices.pop_if(|choice| choice.taken + 1 == choice.options).is_some() {}
        let Some(last) = choices.last_mut() else { return results };
        last.taken += 1;
    }
}

/// Each of `options` in turn, in the runs of [`explore`].
pub fn choose<T: Clone>(options: &[T]) -> Option<T> {
    if options.is_empty() {
        return None;
    }
    TRAIL.with_borrow_mut(|trail| {
        if trail.position == trail.choices.len() {
            trail.choices.push(Choice { taken: 0, options: options.len() });
        }
        trail.position += 1;
        Some(options[trail.choices[trail.position - 1].taken].clone())
    })
}
