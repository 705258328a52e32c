//! What the caller can choose.

/// How to search. The verdict depends only on the modules and on these.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Settings {
    pub seed: u64,
    /// The most inputs to try for each entry point. Costly shaders get fewer, in proportion.
    pub trials: u32,
    /// The ids and bits of specialisation constants that have these values in every run.
    pub constants: Vec<(u32, u64)>,
    /// Whether to try the other specialisation constants at values besides their defaults.
    pub varies_constants: bool,
    /// `None` tries several.
    pub subgroup_size: Option<u32>,
    /// A mismatch proves nothing on an input where the first module goes out of bounds, races or divides by zero.
    pub defined_only: bool,
}

impl Default for Settings {
    fn default() -> Settings {
        Settings {
            seed: 0,
            trials: 1000,
            constants: Vec::new(),
            varies_constants: true,
            subgroup_size: None,
            defined_only: false,
        }
    }
}
