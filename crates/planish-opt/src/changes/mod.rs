//! Changes that users ask for by name. A pass may leave a module as it is; a change keeps its promise
//! or fails. Each has one file with one entry function.

mod descriptor_paths;
pub mod inline_exhaustively;
pub mod legalize_hlsl;
pub mod merge_return;
pub mod relaxed_to_half;
pub mod specialize;
pub mod split_descriptors;
pub mod split_samplers;
pub mod wrap_opkill;

/// Why a change cannot be made. The module may have been changed in part.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct ChangeError(pub String);
