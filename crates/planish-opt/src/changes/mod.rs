//! Changes that users ask for by name. A pass may leave a module as it is; a change keeps its promise
//! or fails. Each has one file with one entry function.

pub mod specialize;

/// Why a change cannot be made. The module may have been changed in part.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct ChangeError(pub String);
