//! One of naga's modules, with what is known of the text that it came from.

use std::collections::{BTreeMap, BTreeSet};

use naga::Module;
use naga::valid::ModuleInfo;

/// A valid module of naga's.
#[derive(Clone, Debug)]
pub struct Source {
    pub(crate) module: Module,
    pub(crate) info: ModuleInfo,
    /// The specialisation id of each override. Fixing one leaves the others' as they were.
    pub(crate) spec_ids: Vec<u32>,
    pub(crate) directives: Directives,
    /// Its WGSL, if that uses something that Planish cannot print.
    pub(crate) verbatim: Option<String>,
}

/// What the text says that naga's module has no place for, and that the printer must repeat.
#[derive(Clone, Debug, Default)]
pub struct Directives {
    pub enables: BTreeSet<String>,
    pub requires: BTreeSet<String>,
    /// The promise in `@builtin(frag_depth, less)`, by the name of the struct or function that makes it.
    pub depth_modes: BTreeMap<String, String>,
    /// SPIR-V does not show whether it is for browsers or for wgpu, so subgroups are enabled and wgpu's extensions are
    /// reported.
    pub is_from_spirv: bool,
}

impl Directives {
    pub fn for_spirv() -> Directives {
        Directives { is_from_spirv: true, ..Directives::default() }
    }
}
