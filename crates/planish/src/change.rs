//! Changes that users ask for by name, and the code that makes each.

use planish_ir::Module;
use planish_opt::changes::ChangeError;
use planish_spirv::WriteOptions;

/// A change whose outcome the caller depends on. An optimisation may do nothing; a change is either
/// made or is an [`Error::Change`](crate::Error::Change).
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Change {
    /// Drops names, source text, line numbers and other debug information.
    StripDebug,
}

impl Change {
    /// The flag of `spirv-opt` that asks for it, without the dashes.
    pub fn name(&self) -> &'static str {
        match self {
            Change::StripDebug => "strip-debug",
        }
    }

    /// Whether it includes the removal of dead code, and so of unused declarations.
    pub(crate) fn removes_unused(&self) -> bool {
        false
    }

    pub(crate) fn apply(&self, _module: &mut Module, writing: &mut WriteOptions) -> Result<(), ChangeError> {
        match self {
            Change::StripDebug => writing.strip_debug = true,
        }
        Ok(())
    }
}
