//! The passes, by name.

use std::fmt;
use std::str::FromStr;

/// An optimisation pass. Parse its name to get one.
///
/// ```
/// let dce: planish::Pass = "dce".parse()?;
/// assert!(planish::Pass::all().any(|pass| pass == dce));
/// # Ok::<(), planish::UnknownPass>(())
/// ```
#[derive(Clone, Copy)]
pub struct Pass(pub(crate) &'static planish_opt::Pass);

impl Pass {
    /// Every pass.
    pub fn all() -> impl Iterator<Item = Pass> + Clone {
        planish_opt::PASSES.iter().copied().map(Pass)
    }

    /// The name that selects it.
    pub fn name(self) -> &'static str {
        self.0.name
    }

    /// What it does, in one line.
    pub fn about(self) -> &'static str {
        self.0.about
    }
}

impl PartialEq for Pass {
    fn eq(&self, other: &Pass) -> bool {
        self.name() == other.name()
    }
}

impl Eq for Pass {}

impl fmt::Debug for Pass {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl fmt::Display for Pass {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl FromStr for Pass {
    type Err = UnknownPass;

    fn from_str(name: &str) -> Result<Pass, UnknownPass> {
        planish_opt::Pass::named(name).map(Pass).ok_or_else(|| UnknownPass(name.to_owned()))
    }
}

/// A name that no pass has. Its message lists the names that there are.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("there is no pass `{0}`; the passes are {names}", names = Pass::all().map(Pass::name).collect::<Vec<_>>().join(", "))]
pub struct UnknownPass(String);
