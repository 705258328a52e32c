//! Loads one part of what another instruction read whole. `narrow-loads`, `split-loads` and `forward-copies`
//! share it.

use planish_ir::{Decorations, Editor, Globals, Inst, Marks, Op, Shape, Type, Value, Values, View};
use planish_spec::{Decoration, MemoryAccess};
use smallvec::SmallVec;

/// The pointer that a `Load` or a `CopyMemory` reads through.
pub fn source_of(view: View, read: Value) -> Value {
    view.values(read)[usize::from(view.op(read) == Op::CopyMemory)]
}

/// Inserts a load of the part that `indices` choose. It takes its place in the source and its decorations from
/// `like`, and is non-uniform if that or `read` is.
pub fn insert(
    globals: &mut Globals,
    editor: &mut Editor,
    before: Value,
    read: Value,
    indices: &[Value],
    like: Inst,
) -> Option<Value> {
    let view = View::new(globals, editor);
    let mut pointer = source_of(view, read);
    let Shape::Pointer { class, pointee: mut ty } = view.shape(pointer) else { return None };
    // A `CopyMemory` that has memory operands is not a plain access, so these are a load's.
    let mut operands: SmallVec<[u32; 2]> = SmallVec::from_slice(view.literals(read));
    for &index in indices {
        let member = globals.as_int(index).map(|member| member as u32);
        if let [mask, alignment, ..] = &mut operands[..]
            && *mask & MemoryAccess::Aligned != 0
        {
            *alignment = 1 << (*alignment | offset_factor(globals, ty, member)).trailing_zeros().min(31);
        }
        ty = globals.member_type(ty, member.unwrap_or(0))?;
    }
    let marks = view.marks(read) | view.marks(pointer) | globals.notes.marks(like.decorations);
    let uniformity = if marks.contains(Marks::NON_UNIFORM) { Decorations::NON_UNIFORM } else { Decorations::NONE };
    if !indices.is_empty() {
        let chain = Inst::new(Op::AccessChain, globals.pointer_type(class, ty)).decorated(uniformity);
        let values: Values = [pointer].iter().chain(indices).copied().collect();
        pointer = editor.insert(before, chain.at(globals.notes.location_of(like.origin)), &values, &[]);
    }
    let is_relaxed = uniformity == Decorations::NONE && ty == like.ty;
    let decorations = if is_relaxed { globals.notes.precision_of(like.decorations) } else { uniformity };
    Some(editor.insert(before, Inst::new(Op::Load, ty).at(like.origin).decorated(decorations), &[pointer], &operands))
}

/// A number of bytes that a member's offset is a multiple of. `None` stands for any member.
fn offset_factor(globals: &Globals, ty: Type, member: Option<u32>) -> u32 {
    let first = |operands: &[u32]| operands.first().copied();
    let factor = match globals.shape(ty) {
        Shape::Struct => {
            let mut offsets = globals.notes.on_members(globals[ty.0].decorations, Decoration::Offset);
            offsets.find(|&(index, _)| Some(index) == member).and_then(|(_, offset)| first(offset))
        }
        Shape::Array { .. } => {
            let stride = globals.decoration(ty.0, Decoration::ArrayStride).and_then(first);
            stride.map(|stride| stride.wrapping_mul(member.unwrap_or(1)))
        }
        Shape::Matrix { column: inner, .. } | Shape::Vector { element: inner, .. } => match globals.scalar_shape(inner)
        {
            Shape::Int { width, .. } | Shape::Float { width } => Some(u32::from(width) / 8),
            _ => None,
        },
        _ => None,
    };
    factor.unwrap_or(1)
}
