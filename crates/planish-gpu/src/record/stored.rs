//! Values in buffers. Vulkan wants explicit offsets there and forbids them elsewhere, and has no booleans there. So
//! each type has a twin for buffers, and a value goes in and out member by member.

use planish_ir::{Inst, Notes, Op, Type, Value, Values};
use planish_spec::Decoration;

use super::Recorder;
use crate::data::{Kind, Layout};

fn stored_kind(kind: Kind) -> Kind {
    if kind == Kind::Bool { Kind::U32 } else { kind }
}

pub fn decorate_offsets(notes: &mut Notes, offsets: impl Iterator<Item = usize>) {
    for (member, offset) in (0..).zip(offsets) {
        notes.add(Op::MemberDecorate, &[], &[member, Decoration::Offset, offset as u32]);
    }
}

impl Recorder {
    fn stored_type(&mut self, layout: Layout) -> Type {
        if let Some(&ty) = self.stored_types.get(&layout) {
            return ty;
        }
        let ty = match layout {
            Layout::Scalar(kind) => self.scalar_type(stored_kind(kind)),
            Layout::Vector(kind, len) => self.ty(Layout::Vector(stored_kind(kind), len)),
            Layout::Array(&element, len) => self.stored_array_type(element, Some(len as u32)),
            Layout::Struct(members) => {
                let types: Values = members.iter().map(|&member| self.stored_type(member).0).collect();
                let offsets = (0..members.len()).map(|member| layout.offset(member));
                let decorations = self.globals.notes.decorations(|notes| decorate_offsets(notes, offsets));
                Type(self.globals.declare(Inst::untyped(Op::TypeStruct).decorated(decorations), &types, &[]))
            }
        };
        self.stored_types.insert(layout, ty);
        ty
    }

    /// With no length, it is as long as its buffer.
    pub(super) fn stored_array_type(&mut self, element: Layout, len: Option<u32>) -> Type {
        let mut operands = vec![self.stored_type(element).0];
        if let Some(len) = len {
            operands.push(self.globals.u32_constant(len));
        }
        let op = if len.is_some() { Op::TypeArray } else { Op::TypeRuntimeArray };
        let inst = self.decorated(Inst::untyped(op), &[&[Decoration::ArrayStride, element.stride() as u32]]);
        Type(self.globals.declare(inst, &operands, &[]))
    }

    pub(super) fn decorated(&mut self, inst: Inst, decorations: &[&[u32]]) -> Inst {
        inst.decorated(self.globals.notes.decorations(|notes| {
            for decoration in decorations {
                notes.add(Op::Decorate, &[], decoration);
            }
        }))
    }

    /// `path` is a buffer, and the indices that lead to a part of it.
    pub(super) fn stored_pointer(&mut self, path: &[Value]) -> Value {
        self.access_chain(path[0], &path[1..])
    }

    fn member_path(&mut self, path: &[Value], member: usize) -> Values {
        path.iter().copied().chain([self.globals.u32_constant(member as u32)]).collect()
    }

    pub(super) fn load_stored(&mut self, layout: Layout, path: &[Value]) -> Value {
        if let Layout::Scalar(kind) | Layout::Vector(kind, _) = layout {
            let pointer = self.stored_pointer(path);
            let stored = self.load(pointer);
            return self.cast(stored, kind);
        }
        self.construct_with(layout, |r, member| {
            let path = r.member_path(path, member);
            r.load_stored(layout.member(member), &path)
        })
    }

    pub(super) fn store_stored(&mut self, layout: Layout, path: &[Value], value: Value) {
        if let Layout::Scalar(kind) | Layout::Vector(kind, _) = layout {
            let pointer = self.stored_pointer(path);
            let stored = self.cast(value, stored_kind(kind));
            self.store(pointer, stored);
            return;
        }
        for member in 0..layout.member_count() {
            let (path, part) = (self.member_path(path, member), self.extract(value, member));
            self.store_stored(layout.member(member), &path, part);
        }
    }
}
