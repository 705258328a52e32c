//! The languages that are written through naga's IR.

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Target {
    /// As text, or as one of naga's modules.
    #[default]
    Wgsl,
    Msl,
    Hlsl,
    Glsl,
}
