//! The decorations of an interface that change nothing in the interpreter, but bind a driver or the next stage.

use planish_spec::Decoration;

const KEPT: [u32; 18] = [
    Decoration::Flat,
    Decoration::NoPerspective,
    Decoration::Centroid,
    Decoration::Sample,
    Decoration::PerVertexKHR,
    Decoration::ExplicitInterpAMD,
    Decoration::Patch,
    Decoration::PerPrimitiveEXT,
    Decoration::PerViewNV,
    Decoration::Invariant,
    Decoration::XfbBuffer,
    Decoration::XfbStride,
    Decoration::Offset,
    Decoration::InputAttachmentIndex,
    Decoration::Coherent,
    Decoration::Volatile,
    Decoration::Aliased,
    Decoration::Restrict,
];

/// Those of a variable, or of a member together with what encloses it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Decorations([Option<u32>; KEPT.len()]);

impl Decorations {
    /// The operand of a [`Decoration`], or 0 if it takes none.
    pub fn get(&self, decoration: u32) -> Option<u32> {
        self.0[KEPT.iter().position(|&kept| kept == decoration)?]
    }

    pub fn has(&self, decoration: u32) -> bool {
        self.get(decoration).is_some()
    }

    /// Those of a part, which has its own and inherits the rest.
    pub(crate) fn with(self, own: impl Fn(u32) -> Option<u32>) -> Decorations {
        Decorations(std::array::from_fn(|index| own(KEPT[index]).or(self.0[index])))
    }
}
