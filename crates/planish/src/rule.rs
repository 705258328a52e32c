//! The algebraic rules, for listing.

/// An algebraic rule of the pass `simplify`.
///
/// ```
/// let rule = planish::Rule::all().find(|rule| rule.name == "not-not").unwrap();
/// assert_eq!(rule.text, "Not(Not(a)) => a");
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Rule {
    /// What the rule is called.
    pub name: &'static str,
    /// Its pattern, guard and result, for people to read.
    pub text: &'static str,
}

impl Rule {
    /// Every rule, in the order in which they are tried.
    pub fn all() -> impl Iterator<Item = Rule> + Clone {
        planish_opt::RULES.iter().map(|&(name, text)| Rule { name, text })
    }
}
