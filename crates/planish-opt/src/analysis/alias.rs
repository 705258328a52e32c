//! Whether two pointers can reach the same memory.

use planish_ir::analysis::Affine;
use planish_ir::opcodes::is_chain;
use planish_ir::{Memory, Op, Place, Shape, Value, View};
use planish_spec::Decoration;

pub fn may_alias(view: View, a: Value, b: Value) -> bool {
    let (first, second) = (view.place(a), view.place(b));
    if first.memory != second.memory {
        false
    } else if first.root == second.root {
        !paths_part(view, first, a, b)
    } else {
        !roots_differ(view, first.memory, first.root, second.root)
    }
}

/// Whether two pointers into buffers certainly reach different ones, even if one of them is read-only.
pub fn are_other_buffers(view: View, a: Value, b: Value) -> bool {
    roots_differ(view, Memory::BUFFER, view.place(a).root, view.place(b).root)
}

fn roots_differ(view: View, memory: Memory, a: Value, b: Value) -> bool {
    let globals = view.globals;
    let is_variable = |root: Value| view.op(root) == Op::Variable;
    let is_argument = |root: Value| root.is_local() && root.index() < view.body.function_params().len();
    if memory == Memory::FUNCTION {
        // A caller cannot pass a pointer to one of our own variables.
        return (is_variable(a) && (is_variable(b) || is_argument(b))) || (is_variable(b) && is_argument(a));
    }
    if a.is_local() || b.is_local() || !is_variable(a) || !is_variable(b) {
        return false;
    }
    let either = |decoration: u32| [a, b].iter().any(|&root| globals.decoration(root, decoration).is_some());
    let differ = |decoration: u32| globals.decoration(a, decoration) != globals.decoration(b, decoration);
    let is_block = |root: Value| {
        globals.pointee(view.ty(root)).is_some_and(|ty| globals.decoration(ty.0, Decoration::Block).is_some())
    };
    match memory {
        _ if either(Decoration::Aliased) => false,
        Memory::BUFFER => {
            either(Decoration::Restrict) && (differ(Decoration::Binding) || differ(Decoration::DescriptorSet))
        }
        // Workgroup variables that are blocks all overlay each other.
        Memory::WORKGROUP => !is_block(a) && !is_block(b),
        Memory::PRIVATE | Memory::OUTPUT => true,
        _ => false,
    }
}

/// Whether two access chains of one root certainly choose different members at some level.
fn paths_part(view: View, place: Place, a: Value, b: Value) -> bool {
    let path = |pointer: Value| match view.values(pointer) {
        [base, indices @ ..] if is_chain(view.op(pointer)) && *base == place.root => indices,
        _ => &[],
    };
    let (a, b) = (path(a), path(b));
    // Two elements of an array of descriptors may be one buffer, at any two offsets.
    let is_array = view
        .globals
        .pointee(view.ty(place.root))
        .is_some_and(|ty| matches!(view.globals.shape(ty), Shape::Array { .. }));
    if place.memory == Memory::BUFFER && is_array && a.first() != b.first() {
        return false;
    }
    a.iter().zip(b).any(|(&a, &b)| Affine::distance(view, a, b).is_some_and(|distance| distance != 0))
}
