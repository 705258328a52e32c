//! Branches.

use super::values::{IntoVal, Val, Values, compute_values, handles_of};
use crate::data::{Integer, Word, bytes_of};
use crate::record::{Handle, record, record_value};

#[track_caller]
fn open_if(condition: Val<bool>) {
    record(|r| r.open_if(r.value(condition.handle)?));
}

/// Records `region`, and its exit from the innermost construct.
#[track_caller]
fn region<R: Values>(region: impl FnOnce() -> R) {
    let results = handles_of(region());
    record(|r| r.value_list(&results).map(|results| r.yield_results(&results)));
}

#[track_caller]
fn close<R: Values>() -> R {
    compute_values(|r| Ok(r.close()))
}

/// Runs `then` if the condition holds. What it returns is dropped.
#[track_caller]
pub fn if_<R: Values>(condition: impl IntoVal<bool>, then: impl FnOnce() -> R) {
    open_if(condition.into_val());
    then();
    close()
}

/// Runs one of two closures, and gives what that returns.
#[track_caller]
pub fn if_else<R: Values>(condition: impl IntoVal<bool>, then: impl FnOnce() -> R, otherwise: impl FnOnce() -> R) -> R {
    open_if(condition.into_val());
    region(then);
    record(|r| {
        r.open_else();
        Ok(())
    });
    region(otherwise);
    close()
}

/// Chooses by the value of an integer. It must end in [`default`](Match::default).
///
/// ```
/// # use planish_gpu::prelude::*;
/// fn days_in(month: Val<u32>) -> Val<u32> {
///     match_(month).case([2], || val(28)).case([4, 6, 9, 11], || val(30)).default(|| val(31))
/// }
/// ```
#[track_caller]
pub fn match_<'a, T: Word + Integer, R: Values>(selector: impl IntoVal<T>) -> Match<'a, T, R> {
    let (selector, site) = (selector.into_val(), std::panic::Location::caller());
    Match { selector, cases: Vec::new(), unfinished: Unfinished(site) }
}

/// The selector values of a case, and its closure.
type Case<'a, R> = (Vec<u32>, Box<dyn FnOnce() -> R + 'a>);

/// The cases of a [`match_`] so far.
#[must_use = "a match does nothing until it has a `default`"]
pub struct Match<'a, T, R> {
    selector: Val<T>,
    cases: Vec<Case<'a, R>>,
    unfinished: Unfinished,
}

/// Makes it a mistake to drop a match whose cases have not been recorded.
struct Unfinished(crate::record::Site);

impl Drop for Unfinished {
    fn drop(&mut self) {
        record(|r| r.fail_at::<()>(self.0, "a `match_` has no default", "end it with `.default(|| ..)`"));
    }
}

impl<'a, T: Word + Integer, R: Values> Match<'a, T, R> {
    /// Runs `then` if the selector is one of `values`.
    #[track_caller]
    pub fn case(mut self, values: impl IntoIterator<Item = T>, then: impl FnOnce() -> R + 'a) -> Self {
        let values: Vec<u32> = values.into_iter().map(|value| T::KIND.read_bits(&bytes_of(&value)) as u32).collect();
        if !values.is_empty() {
            self.cases.push((values, Box::new(then)));
        }
        self
    }

    /// Runs `otherwise` if no case has the selector, and gives what the closure that ran returns.
    #[track_caller]
    pub fn default(self, otherwise: impl FnOnce() -> R + 'a) -> R {
        /// SPIR-V's limit.
        const MAX_VALUES: usize = 16_383;
        let Match { selector, mut cases, unfinished } = self;
        std::mem::forget(unfinished);
        let mut all: Vec<u32> = cases.iter().flat_map(|(values, _)| values).copied().collect();
        all.sort_unstable();
        record(|r| match all.windows(2).find(|pair| pair[0] == pair[1]) {
            Some(pair) => {
                let value = if T::KIND.is_signed() { i64::from(pair[0] as i32) } else { pair[0].into() };
                r.fail(format!("a `match_` has the value {value} twice"), "give each value to one case")
            }
            None if all.len() > MAX_VALUES => r.fail(
                format!("a `match_` has more than {MAX_VALUES} values"),
                "use a `Table`, or compare with a range",
            ),
            None => Ok(()),
        });
        record(|r| r.open_switch(r.value(selector.handle)?));
        cases.push((Vec::new(), Box::new(otherwise)));
        for (values, then) in cases {
            record(|r| {
                r.open_case(&values);
                Ok(())
            });
            region(then);
        }
        close()
    }
}

/// The name of a [`block`].
#[derive(Clone, Copy, Debug)]
pub struct Label(Handle);

impl Label {
    /// Goes on after the block, from however far inside it.
    #[track_caller]
    pub fn exit(self) {
        record(|r| r.exit_label(r.value(self.0)?));
    }
}

/// Runs `body`, which can be left early as Rust's `'label: { .. }` can. It is the way out of nested loops.
#[track_caller]
pub fn block(body: impl FnOnce(Label)) {
    let label = Label(record_value([], |r, []| Ok(r.open_block()?.opener())));
    region(|| body(label));
    close()
}
