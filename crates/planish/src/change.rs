//! Changes that users ask for by name, and the code that makes each.

use planish_ir::Module;
use planish_opt::changes::{self, ChangeError, specialize};
use planish_spirv::edit::{self, EditError};

use crate::{Error, Spec};

/// A change whose outcome the caller depends on. An optimisation may do nothing; a change is either
/// made or is an [`Error::Change`].
///
/// ```
/// use planish::{Change, Options, Step};
///
/// # let words = planish::words_from_bytes(include_bytes!("../examples/scale.spv"))?;
/// let mut options = Options::default();
/// options.steps = vec![Step::Change(Change::FreezeSpecConstants), Step::Optimize];
/// let frozen = planish::optimize(&words, &options)?.words;
/// assert!(planish::spec_constants(&frozen)?.all().is_empty());
/// # Ok::<(), planish::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Change {
    /// Drops names, source text, line numbers and other debug information.
    StripDebug,
    /// Drops non-semantic instructions, `DebugPrintf` among them, and HLSL's reflection decorations.
    StripNonSemantic,
    /// Numbers the ids from 1, without gaps. It is made after the other steps.
    CompactIds,
    /// Numbers the ids by what they stand for, so that modules compress well together. It is made after
    /// the other steps.
    CanonicalizeIds,
    /// Gives specialisation constants new defaults. An id that the module lacks is passed over.
    SetSpecDefaults(Vec<Spec>),
    /// Makes each scalar specialisation constant an ordinary one, with its default.
    FreezeSpecConstants,
    /// Computes the operations and composites whose operands are no longer specialisable.
    FoldSpecConstants,
    /// Inlines every call, except to a function that is marked `DontInline`, is recursive or has no body.
    InlineExhaustively,
    /// Leaves each function with one return, also after later steps.
    MergeReturn,
    /// Moves `OpKill` out of the functions that a loop can call into one of its own, also after later steps.
    WrapOpKill,
    /// Gives each descriptor that is used in an array or a struct a variable and a binding of its own.
    SplitDescriptors,
    /// Makes an image and a sampler of each combined one. Both stay on its binding.
    SplitCombinedSamplers,
    /// Does `RelaxedPrecision` float arithmetic in 16 bits, and removes every such decoration.
    RelaxedToHalf,
    /// Makes legal what a compiler of HLSL writes, such as textures in structs and local variables.
    LegalizeHlsl,
    /// Drops the capabilities that nothing needs, and their extensions.
    TrimCapabilities,
    /// Lists in each entry point only the variables that it uses, whatever the options preserve.
    RemoveUnusedInterfaceVariables,
    /// Marks as volatile the built-ins that can change while an invocation runs.
    SpreadVolatileSemantics,
    /// Moves the resources of one descriptor set to another.
    SwitchDescriptorSet {
        /// The set that they are in.
        from: u32,
        /// The set that they go to.
        to: u32,
    },
}

/// How a change is made.
pub(crate) enum Method<'a> {
    /// On the words, which leaves the rest of the module exactly as it is.
    Words(WordEdit<'a>),
    Ir(IrEdit<'a>),
}

type WordEdit<'a> = Box<dyn Fn(&[u32]) -> Result<Vec<u32>, EditError> + 'a>;
type IrEdit<'a> = Box<dyn Fn(&mut Module) -> Result<(), ChangeError> + 'a>;

fn on_words<'a>(edit: impl Fn(&[u32]) -> Result<Vec<u32>, EditError> + 'a) -> Method<'a> {
    Method::Words(Box::new(edit))
}

fn on_ir<'a>(edit: impl Fn(&mut Module) -> Result<(), ChangeError> + 'a) -> Method<'a> {
    Method::Ir(Box::new(edit))
}

fn infallible_on_ir(edit: fn(&mut Module)) -> Method<'static> {
    on_ir(move |module| {
        edit(module);
        Ok(())
    })
}

impl Change {
    /// The flag of `spirv-opt` that asks for it, without the dashes.
    pub fn name(&self) -> &'static str {
        match self {
            Change::StripDebug => "strip-debug",
            Change::StripNonSemantic => "strip-nonsemantic",
            Change::CompactIds => "compact-ids",
            Change::CanonicalizeIds => "canonicalize-ids",
            Change::SetSpecDefaults(_) => "set-spec-const-default-value",
            Change::FreezeSpecConstants => "freeze-spec-const",
            Change::FoldSpecConstants => "fold-spec-const-op-composite",
            Change::InlineExhaustively => "inline-entry-points-exhaustive",
            Change::MergeReturn => "merge-return",
            Change::WrapOpKill => "wrap-opkill",
            Change::SplitDescriptors => "descriptor-scalar-replacement",
            Change::SplitCombinedSamplers => "split-combined-image-sampler",
            Change::RelaxedToHalf => "convert-relaxed-to-half",
            Change::LegalizeHlsl => "legalize-hlsl",
            Change::TrimCapabilities => "trim-capabilities",
            Change::RemoveUnusedInterfaceVariables => "remove-unused-interface-variables",
            Change::SpreadVolatileSemantics => "spread-volatile-semantics",
            Change::SwitchDescriptorSet { .. } => "switch-descriptorset",
        }
    }

    /// Whether it includes the removal of dead code, and so of unused declarations.
    pub(crate) fn removes_unused(&self) -> bool {
        *self == Change::LegalizeHlsl
    }

    /// Whether a later step can undo it, so that it is made again after the last.
    pub(crate) fn can_be_undone(&self) -> bool {
        matches!(self, Change::MergeReturn | Change::WrapOpKill)
    }

    /// Whether it is made on the words.
    pub(crate) fn is_edit(&self) -> bool {
        matches!(self.method(), Method::Words(_))
    }

    pub(crate) fn method(&self) -> Method<'_> {
        match self {
            Change::StripDebug => on_words(|words| Ok(edit::strip_debug(words))),
            Change::StripNonSemantic => on_words(|words| Ok(edit::strip_non_semantic(words))),
            Change::CompactIds => on_words(edit::compact_ids),
            Change::CanonicalizeIds => on_words(edit::canonicalize_ids),
            Change::SetSpecDefaults(specs) => on_ir(|module| specialize::set_defaults(module, specs)),
            Change::FreezeSpecConstants => on_ir(specialize::freeze),
            Change::FoldSpecConstants => on_ir(specialize::fold),
            Change::InlineExhaustively => on_ir(changes::inline_exhaustively::run),
            Change::MergeReturn => on_ir(changes::merge_return::run),
            Change::WrapOpKill => infallible_on_ir(changes::wrap_opkill::run),
            Change::SplitDescriptors => on_ir(changes::split_descriptors::run),
            Change::SplitCombinedSamplers => on_ir(changes::split_samplers::run),
            Change::RelaxedToHalf => infallible_on_ir(changes::relaxed_to_half::run),
            Change::LegalizeHlsl => on_ir(changes::legalize_hlsl::run),
            Change::TrimCapabilities => on_words(edit::trim_capabilities),
            Change::RemoveUnusedInterfaceVariables => on_words(edit::remove_unused_interface_variables),
            Change::SpreadVolatileSemantics => on_words(edit::spread_volatile_semantics),
            &Change::SwitchDescriptorSet { from, to } => {
                on_words(move |words| Ok(edit::switch_descriptor_set(words, from, to)))
            }
        }
    }

    pub(crate) fn failed(&self, cause: impl ToString) -> Error {
        Error::Change { name: self.name(), cause: cause.to_string() }
    }
}
