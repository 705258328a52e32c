//! Questions about naga's types.

use naga::{Binding, Handle, Module, Type, TypeInner};

/// The built-ins and locations of an entry point's argument or result: its own, or its members'.
pub fn bindings<'a>(
    module: &'a Module,
    ty: Handle<Type>,
    own: &'a Option<Binding>,
) -> impl Iterator<Item = &'a Binding> {
    let members = match &module.types[ty].inner {
        TypeInner::Struct { members, .. } => &members[..],
        _ => &[],
    };
    own.iter().chain(members.iter().filter_map(|member| member.binding.as_ref()))
}

pub fn vector_size(len: usize) -> Option<naga::VectorSize> {
    naga::proc::vector_sizes().find(|&size| size as usize == len)
}
