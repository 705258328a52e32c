//! The limits on size, nesting and growth. A module that passes one is declined.
//! `docs/limits.md` states them.

/// 1 GiB.
pub const MAX_WORDS: usize = 1 << 28;

/// The id bound that every consumer of SPIR-V must accept. A module longer than this may have more.
pub const UNIVERSAL_ID_BOUND: usize = 1 << 22;

/// SPIR-V allows 1,023 levels of control flow, and one of those can take several of the IR's.
pub const MAX_CONTROL_DEPTH: usize = 8192;

/// SPIR-V allows 255 levels of structs, and 255 indices.
pub const MAX_TYPE_DEPTH: usize = 1024;

/// The growth that is still allowed where one instruction expands into many, as a decoration group does.
pub struct Growth(pub usize);

impl Growth {
    /// The allowance for a function of this many instructions, or a module of this many words.
    pub fn of(size: usize) -> Growth {
        Growth(size.saturating_mul(64).saturating_add(1 << 18))
    }

    /// Uses some of the allowance, unless too little is left.
    pub fn take(&mut self, amount: usize) -> Option<()> {
        self.0.checked_sub(amount).map(|left| self.0 = left)
    }
}
