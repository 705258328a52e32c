//! Types.

use std::num::NonZeroU32;

use naga::{AddressSpace, ArraySize, Handle, Scalar, ScalarKind, Span, StructMember, TypeInner};
use planish_ir::{Globals, Op, Shape, Type};
use planish_spec::binary::decode_string;
use planish_spec::{Decoration, StorageClass};

use super::Context;
use crate::bridge::MAX_DEPTH;
use crate::error::{Result, lacks};
use crate::types::vector_size;

pub type Ty = Handle<naga::Type>;

/// The scalar of a scalar or vector type.
pub fn scalar_of(globals: &Globals, ty: Type) -> Result<Scalar> {
    let (kind, width) = match globals.scalar_shape(ty) {
        Shape::Bool => return Ok(Scalar::BOOL),
        Shape::Int { width: 8, .. } => return Err(lacks("8-bit integers")),
        Shape::Int { width, signed } => (if signed { ScalarKind::Sint } else { ScalarKind::Uint }, width),
        Shape::Float { width } => (ScalarKind::Float, width),
        Shape::Matrix { column, .. } => return scalar_of(globals, column),
        _ => return Err(lacks(format!("arithmetic on a value of Op{}", globals[globals.scalar_type(ty).0].op))),
    };
    Ok(Scalar { kind, width: width / 8 })
}

impl Context<'_> {
    pub fn insert_type(&mut self, inner: TypeInner) -> Ty {
        self.bridge.module.types.insert(naga::Type { name: None, inner }, Span::UNDEFINED)
    }

    /// The scalar or vector with as many components as `like` has.
    pub fn numeric_type(&mut self, like: Type, scalar: Scalar) -> Ty {
        let size = self.ir.globals.member_count(like).and_then(|len| vector_size(len as usize));
        self.insert_type(size.map_or(TypeInner::Scalar(scalar), |size| TypeInner::Vector { size, scalar }))
    }

    /// Does `work`, which may come back here, unless that has happened too often.
    pub fn nested<T>(&mut self, work: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        self.depth += 1;
        let outcome = if self.depth > MAX_DEPTH { Err(too_deep("types or constants")) } else { work(self) };
        self.depth -= 1;
        outcome
    }

    pub fn ty(&mut self, ty: Type) -> Result<Ty> {
        if let Some(&known) = self.bridge.types.get(&ty) {
            return Ok(known);
        }
        let lowered = self.nested(|cx| cx.new_type(ty))?;
        self.bridge.types.insert(ty, lowered);
        Ok(lowered)
    }

    fn new_type(&mut self, ty: Type) -> Result<Ty> {
        let globals = &self.ir.globals;
        let size = |len: Option<u32>| {
            len.and_then(|len| vector_size(len as usize)).ok_or_else(|| lacks("vectors of more than 4 components"))
        };
        let inner = match globals.shape(ty) {
            Shape::Bool | Shape::Int { .. } | Shape::Float { .. } => TypeInner::Scalar(scalar_of(globals, ty)?),
            Shape::Vector { len, .. } => TypeInner::Vector { size: size(Some(len))?, scalar: scalar_of(globals, ty)? },
            Shape::Matrix { column, len } => {
                let (columns, rows) = (size(Some(len))?, size(globals.member_count(column))?);
                TypeInner::Matrix { columns, rows, scalar: scalar_of(globals, ty)? }
            }
            Shape::Array { element, .. } => {
                let base = self.ty(element)?;
                match self.array(ty, base)? {
                    TypeInner::Array { size: ArraySize::Pending(_), .. } => {
                        return Err(lacks(
                            "a specialisation constant as the length of any array but a workgroup variable",
                        ));
                    }
                    array => array,
                }
            }
            Shape::Struct => return self.structure(ty),
            // Inputs and handles are values.
            Shape::Pointer { class: StorageClass::Input | StorageClass::UniformConstant, pointee } => {
                return self.ty(pointee);
            }
            Shape::Pointer { class: StorageClass::Function, pointee } => {
                TypeInner::Pointer { base: self.ty(pointee)?, space: AddressSpace::Function }
            }
            Shape::Pointer { class: StorageClass::Private, pointee } => {
                TypeInner::Pointer { base: self.ty(pointee)?, space: AddressSpace::Private }
            }
            Shape::Pointer { class: StorageClass::PhysicalStorageBuffer, .. } => {
                return Err(lacks("physical pointers"));
            }
            Shape::Pointer { .. } => return Err(lacks("a pointer to shared memory as an argument or a variable")),
            Shape::Cooperative => return Err(lacks("cooperative matrices")),
            _ => match globals[ty.0].op {
                Op::TypeImage => self.image_type(ty, None)?,
                Op::TypeSampler => TypeInner::Sampler { comparison: false },
                Op::TypeSampledImage => return Err(lacks("a combined image and sampler")),
                op => return Err(lacks(format!("Op{op}"))),
            },
        };
        Ok(self.insert_type(inner))
    }

    fn layout(&mut self, ty: Ty) -> Result<naga::proc::TypeLayout> {
        self.layouter.update(self.bridge.module.to_ctx()).map_err(|_| lacks("a type of this size"))?;
        Ok(self.layouter[ty])
    }

    pub fn array(&mut self, ty: Type, base: Ty) -> Result<TypeInner> {
        let globals = &self.ir.globals;
        let size = match (globals.member_count(ty).and_then(NonZeroU32::new), globals.values(ty.0).get(1)) {
            (Some(len), _) => ArraySize::Constant(len),
            (_, Some(&len)) => ArraySize::Pending(self.length_override(len)?),
            _ => ArraySize::Dynamic,
        };
        let element = Type(globals.values(ty.0)[0]);
        let is_block = |it| globals.decoration(element.0, it).is_some();
        if globals.has_handle(element) || is_block(Decoration::Block) || is_block(Decoration::BufferBlock) {
            return Ok(TypeInner::BindingArray { base, size });
        }
        let stride = match globals.decoration(ty.0, Decoration::ArrayStride) {
            Some(&[stride]) => stride,
            _ => self.layout(base)?.to_stride(),
        };
        Ok(TypeInner::Array { base, size, stride })
    }

    fn structure(&mut self, ty: Type) -> Result<Ty> {
        let globals = &self.ir.globals;
        let (notes, decorations) = (&globals.notes, globals[ty.0].decorations);
        let mut members = Vec::new();
        for &member in globals.values(ty.0) {
            members.push(StructMember { name: None, ty: self.ty(Type(member))?, binding: None, offset: u32::MAX });
        }
        if members.is_empty() {
            return Err(lacks("a struct with no members"));
        }
        for note in notes.members(decorations) {
            let (op, _, [index, operands @ ..]) = notes.get(note) else { continue };
            let Some(member) = members.get_mut(*index as usize) else { continue };
            match (op, operands) {
                (Op::MemberName, _) => member.name = Some(decode_string(operands)),
                (Op::MemberDecorate, &[Decoration::Offset, offset]) => member.offset = offset,
                _ => {}
            }
        }
        let mut inner = self.lay_out(members)?;
        // SPIR-V gives a struct no size, so it can fill the stride of an array of it.
        if let (TypeInner::Struct { span, .. }, Some(&stride)) = (&mut inner, self.global_uses.strides.get(&ty)) {
            *span = stride.max(*span);
        }
        // With the name that naga gives a built-in result, it would be taken for one.
        let name = self.name(&globals[ty.0]).map(|name| name.trim_start_matches("__").into());
        Ok(self.bridge.module.types.insert(naga::Type { name, inner }, Span::UNDEFINED))
    }

    /// A struct, with WGSL's own offset for each member whose offset is `u32::MAX`.
    pub fn lay_out(&mut self, mut members: Vec<StructMember>) -> Result<TypeInner> {
        let (mut end, mut alignment) = (0u32, naga::proc::Alignment::ONE);
        for member in &mut members {
            let layout = self.layout(member.ty)?;
            if member.offset == u32::MAX {
                member.offset = layout.alignment.round_up(end);
            } else if member.offset < end || !layout.alignment.is_aligned(member.offset) {
                let name = member.name.as_ref().map_or(String::new(), |name| format!(" (`{name}`)"));
                return Err(lacks(format!("a member{name} packed as tightly as at offset {}", member.offset)));
            }
            end = member
                .offset
                .checked_add(layout.size)
                .filter(|&end| end < 1 << 30)
                .ok_or_else(|| lacks("a type of this size"))?;
            alignment = alignment.max(layout.alignment);
        }
        Ok(TypeInner::Struct { members, span: alignment.round_up(end) })
    }
}

pub fn too_deep(what: &str) -> crate::Error {
    lacks(format!("{what} nested over {MAX_DEPTH} deep"))
}
