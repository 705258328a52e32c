//! Types and their layouts.

use planish_spec::arith::Scalar;
use planish_spec::{Decoration, Op, StorageClass};

use super::variables::is_bound;
use super::{Inst, Loader, Result};
use crate::code::address;
use crate::error::{malformed, unsupported};
use crate::types::{Member, Shape};
use crate::{Descriptor, ImageType, TypeId};

/// SPIR-V lets structs nest 255 deep, and arrays lie between them.
const MAX_DEPTH: u32 = 1024;
const MAX_RESOURCES_IN_STRUCT: u64 = 1024;

impl Loader<'_> {
    pub(super) fn declare_type(&mut self, inst: &Inst<'_>) -> Result<()> {
        let stride = self.module.decoration((inst.id, None), Decoration::ArrayStride).map(u64::from);
        let shape = match inst.op {
            Op::TypeVoid | Op::TypeFunction => Shape::Void,
            Op::TypeBool => Shape::Scalar { ty: Scalar::Bool, signed: false },
            Op::TypeInt | Op::TypeFloat => match (inst.op, inst.operands) {
                (Op::TypeInt, &[width @ (8 | 16 | 32 | 64), signed]) => {
                    Shape::Scalar { ty: Scalar::Int(width), signed: signed != 0 }
                }
                (Op::TypeFloat, &[width @ (16 | 32 | 64)]) => Shape::Scalar { ty: Scalar::Float(width), signed: true },
                (Op::TypeFloat, &[_, _]) => return self.declare_opaque_type(inst),
                _ => return unsupported("numbers of other than 8, 16, 32 or 64 bits"),
            },
            Op::TypeVector | Op::TypeMatrix | Op::TypeArray | Op::TypeRuntimeArray => {
                let element = self.ty(inst.word(0)?)?;
                let length = match inst.op {
                    Op::TypeRuntimeArray => None,
                    Op::TypeArray => Some(u32::try_from(self.known(inst, 1)?).unwrap_or(0)),
                    _ => Some(inst.word(1).map(|count| if count <= 16 { count } else { 0 })?),
                };
                if length == Some(0) {
                    return malformed("its length is out of range");
                }
                let stride = stride.unwrap_or(self.packed_size(element));
                Shape::Array { element, length, stride, is_vector: inst.op == Op::TypeVector }
            }
            Op::TypeStruct => Shape::Struct { id: inst.id, members: self.members(inst)? },
            Op::TypeForwardPointer => {
                let pointee = self.types.add(Shape::Void);
                let placeholder = self.types.add(Shape::Pointer { class: inst.word(1)?, pointee, stride: 0 });
                self.type_ids.insert(inst.word(0)?, placeholder);
                return Ok(());
            }
            Op::TypePointer => {
                let (class, mut pointee) = (inst.word(0)?, self.ty(inst.word(1)?)?);
                let class = if self.is_shared_interface(class) { StorageClass::Workgroup } else { class };
                if is_bound(class) {
                    self.spend(self.types[pointee].depth.into())?;
                    pointee = self.lay_out_descriptors(pointee).map_or(pointee, |(ty, _)| ty);
                }
                self.needs.has_physical_pointers |= class == StorageClass::PhysicalStorageBuffer;
                let shape = Shape::Pointer { class, pointee, stride: stride.unwrap_or(self.packed_size(pointee)) };
                match self.type_ids.get(&inst.id) {
                    Some(&declared) if matches!(self.types[declared].shape, Shape::Pointer { .. }) => {
                        self.types.0[declared.0 as usize].shape = shape;
                        return Ok(());
                    }
                    _ => shape,
                }
            }
            Op::TypeUntypedPointerKHR | Op::TypeBufferEXT => {
                let (class, pointee) = (inst.word(0)?, self.types.add(Shape::Void));
                self.has_untyped_pointers = true;
                self.needs.has_physical_pointers |= class == StorageClass::PhysicalStorageBuffer;
                Shape::Pointer { class, pointee, stride: stride.unwrap_or(0) }
            }
            Op::TypeImage => Shape::Image(self.image_type(inst)?),
            Op::TypeSampler => Shape::Sampler,
            Op::TypeSampledImage => match self.types[self.ty(inst.word(0)?)?].shape {
                Shape::Image(image) => Shape::SampledImage(image),
                _ => return malformed("its operand is not an image type"),
            },
            _ => return self.declare_opaque_type(inst),
        };
        let ty = self.types.add(shape);
        if self.types[ty].depth > MAX_DEPTH {
            return unsupported(format!("types that nest more than {MAX_DEPTH} deep"));
        }
        self.type_ids.insert(inst.id, ty);
        Ok(())
    }

    fn image_type(&self, inst: &Inst<'_>) -> Result<ImageType> {
        let Shape::Scalar { ty: ty @ (Scalar::Int(32 | 64) | Scalar::Float(32)), signed } =
            self.types[self.ty(inst.word(0)?)?].shape
        else {
            return unsupported("images whose components are neither 32-bit numbers nor 64-bit integers");
        };
        let (is_arrayed, is_multisampled, is_storage) = (inst.word(3)? == 1, inst.word(4)? == 1, inst.word(5)? == 2);
        Ok(ImageType { ty, signed, dim: inst.word(1)?, is_arrayed, is_multisampled, is_storage, format: inst.word(6)? })
    }

    /// The bytes that a type takes where the module gives no layout. Every scalar is aligned, up to 4 bytes.
    fn packed_size(&self, ty: TypeId) -> u64 {
        let size = self.types.size(ty);
        if matches!(self.types[ty].shape, Shape::Struct { .. }) { round_to_word(size) } else { size }
    }

    fn members(&mut self, inst: &Inst<'_>) -> Result<Vec<Member>> {
        let (module, mut members, mut end, mut first_scalar) = (self.module, Vec::new(), 0, 0u64);
        for (index, &id) in (0..).zip(inst.operands) {
            let (target, mut ty) = ((inst.id, Some(index)), self.ty(id)?);
            if let Some(stride) = module.decoration(target, Decoration::MatrixStride) {
                self.spend(self.types[ty].depth.into())?;
                ty = self.lay_out_matrix(ty, stride.into(), module.has(target, Decoration::RowMajor));
            }
            let offset = module.decoration(target, Decoration::Offset).map_or(round_to_word(end), u64::from);
            members.push(Member {
                ty,
                offset,
                first_scalar,
                name: module.name(target).unwrap_or_else(|| index.to_string()),
            });
            end = offset.saturating_add(self.types.size(ty));
            first_scalar = first_scalar.saturating_add(self.types[ty].scalars);
        }
        Ok(members)
    }

    pub(super) fn is_block(&self, ty: TypeId) -> bool {
        let Shape::Struct { id, .. } = self.types[ty].shape else { return false };
        [Decoration::Block, Decoration::BufferBlock].iter().any(|&kind| self.module.has((id, None), kind))
    }

    /// For a descriptor, or arrays or structs of them: a copy of the type whose descriptors are one region apart, and their number.
    pub(super) fn lay_out_descriptors(&mut self, ty: TypeId) -> Option<(TypeId, u64)> {
        match self.types[ty].shape {
            Shape::Image(_) | Shape::Sampler | Shape::SampledImage(_) => Some((ty, 1)),
            Shape::Struct { .. } if self.is_block(ty) => Some((ty, 1)),
            Shape::Struct { id, ref members } if self.types[ty].scalars <= MAX_RESOURCES_IN_STRUCT => {
                let (mut members, mut regions) = (members.clone(), 0);
                for member in &mut members {
                    self.spend(16).ok().filter(|()| self.types[member.ty].scalars > 0)?;
                    let (ty, count) = self.lay_out_descriptors(member.ty)?;
                    (member.ty, member.offset) = (ty, address::of_region(regions));
                    regions = (regions + count).min(address::FIRST_PHYSICAL);
                }
                (regions > 0).then(|| (self.types.add(Shape::Struct { id, members }), regions))
            }
            Shape::Array { element, length, .. } => {
                let (element, regions) = self.lay_out_descriptors(element)?;
                let array = self.types.add(Shape::Array {
                    element,
                    length,
                    stride: address::of_region(regions),
                    is_vector: false,
                });
                let count = u64::from(length.unwrap_or(Descriptor::MAX_RUNTIME_COUNT));
                Some((array, (regions * count).min(address::FIRST_PHYSICAL)))
            }
            _ => None,
        }
    }

    /// A copy of a matrix type, or of arrays of one, with the layout that SPIR-V gives on the member.
    fn lay_out_matrix(&mut self, ty: TypeId, matrix_stride: u64, is_row_major: bool) -> TypeId {
        let Shape::Array { element, length, stride, is_vector: false } = self.types[ty].shape else { return ty };
        let (element, stride) = match self.types[element].shape {
            Shape::Array { element: scalar, length, stride: scalar_size, is_vector: true } if is_row_major => (
                self.types.add(Shape::Array { element: scalar, length, stride: matrix_stride, is_vector: true }),
                scalar_size,
            ),
            Shape::Array { is_vector: true, .. } => (element, matrix_stride),
            _ => (self.lay_out_matrix(element, matrix_stride, is_row_major), stride),
        };
        self.types.add(Shape::Array { element, length, stride, is_vector: false })
    }
}

pub fn round_to_word(bytes: u64) -> u64 {
    bytes.saturating_add(3) & !3
}
