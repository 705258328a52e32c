//! Types, and where their scalars lie in memory.

use std::fmt::Write;
use std::ops::Index;

use planish_spec::arith::Scalar;

use crate::small_floats::SmallFloat;

/// Pointers, images and samplers are all addresses.
pub(crate) const ADDRESS: Scalar = Scalar::Int(64);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct TypeId(pub(crate) u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ImageType {
    /// The type of a texel's components.
    pub ty: Scalar,
    pub signed: bool,
    /// A [`planish_spec::Dim`].
    pub dim: u32,
    pub is_arrayed: bool,
    pub is_multisampled: bool,
    /// Whether it is read and written without a sampler.
    pub is_storage: bool,
    /// A case of SPIR-V's `ImageFormat`.
    pub format: u32,
}

impl ImageType {
    /// How many axes a layer has.
    pub fn axes(&self) -> usize {
        match self.dim {
            planish_spec::Dim::_1D | planish_spec::Dim::Buffer => 1,
            planish_spec::Dim::_3D => 3,
            _ => 2,
        }
    }

    pub fn is_cube(&self) -> bool {
        self.dim == planish_spec::Dim::Cube
    }
}

#[derive(Clone, Debug)]
pub(crate) enum Shape {
    Void,
    Scalar {
        ty: Scalar,
        signed: bool,
    },
    /// A vector, a matrix or an array. `None` is the length of a run-time array.
    Array {
        element: TypeId,
        length: Option<u32>,
        stride: u64,
        is_vector: bool,
    },
    Struct {
        id: u32,
        members: Vec<Member>,
    },
    Pointer {
        class: u32,
        pointee: TypeId,
        stride: u64,
    },
    Image(ImageType),
    Sampler,
    /// Two scalars: the image and the sampler.
    SampledImage(ImageType),
}

#[derive(Clone, Debug)]
pub(crate) struct Member {
    pub ty: TypeId,
    pub offset: u64,
    /// How many scalars the members before it have.
    pub first_scalar: u64,
    pub name: String,
}

#[derive(Clone, Debug)]
pub struct Type {
    pub(crate) shape: Shape,
    /// How many scalars it has, and how many bytes it takes. A run-time array counts for nothing.
    pub scalars: u64,
    pub size: u64,
    pub depth: u32,
    pub is_unsized: bool,
    pub(crate) small_float: Option<SmallFloat>,
}

/// A scalar within a type.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Field {
    pub offset: u64,
    pub ty: Scalar,
    pub signed: bool,
    /// What it points at, if it is a pointer.
    pub pointee: Option<TypeId>,
    /// What its bits stand for, if it is a float that is held as an integer.
    pub small_float: Option<SmallFloat>,
}

impl Field {
    /// In bytes.
    pub fn size(&self) -> usize {
        size_of_scalar(self.ty)
    }
}

pub(crate) fn size_of_scalar(ty: Scalar) -> usize {
    if ty == Scalar::Bool { 4 } else { ty.width() as usize / 8 }
}

/// The types of a module. The loader bounds their depth, so functions here may recurse.
#[derive(Clone, Debug, Default)]
pub struct Types(pub(crate) Vec<Type>);

impl Index<TypeId> for Types {
    type Output = Type;

    fn index(&self, id: TypeId) -> &Type {
        &self.0[id.0 as usize]
    }
}

impl Types {
    pub(crate) fn add(&mut self, shape: Shape) -> TypeId {
        let leaf = |scalars: u64, size: u64| (scalars, size, 0, false);
        let (scalars, size, depth, is_unsized) = match &shape {
            Shape::Void => leaf(0, 0),
            Shape::Scalar { ty, .. } => leaf(1, size_of_scalar(*ty) as u64),
            Shape::Pointer { .. } | Shape::Image(_) | Shape::Sampler => leaf(1, 8),
            Shape::SampledImage(_) => leaf(2, 8),
            &Shape::Array { element, length, stride, .. } => {
                let (element, count) = (&self[element], u64::from(length.unwrap_or(0)));
                let size =
                    count.checked_sub(1).map_or(0, |last| last.saturating_mul(stride).saturating_add(element.size));
                (count.saturating_mul(element.scalars), size, element.depth + 1, length.is_none())
            }
            Shape::Struct { members, .. } => {
                members.iter().fold(leaf(0, 0), |(scalars, size, depth, is_unsized), member| {
                    let ty = &self[member.ty];
                    let end = member.offset.saturating_add(ty.size);
                    (
                        scalars.saturating_add(ty.scalars),
                        size.max(end),
                        depth.max(ty.depth + 1),
                        is_unsized || ty.is_unsized,
                    )
                })
            }
        };
        self.0.push(Type { shape, scalars, size, depth, is_unsized, small_float: None });
        TypeId(self.0.len() as u32 - 1)
    }

    /// The bytes that a type takes, without its run-time array.
    pub fn size(&self, ty: TypeId) -> u64 {
        self[ty].size
    }

    /// The element of an array of any depth. Any other type is its own.
    pub(crate) fn innermost(&self, mut ty: TypeId) -> TypeId {
        while let Shape::Array { element, .. } = self[ty].shape {
            ty = element;
        }
        ty
    }

    /// Whether it ends in a run-time array.
    pub fn is_unsized(&self, ty: TypeId) -> bool {
        self[ty].is_unsized
    }

    /// The element and the stride of the run-time array that it ends in.
    pub fn runtime_element(&self, ty: TypeId) -> Option<(TypeId, u64)> {
        match &self[ty].shape {
            &Shape::Array { element, length: None, stride, .. } => Some((element, stride)),
            Shape::Struct { members, .. } => self.runtime_element(members.last()?.ty),
            _ => None,
        }
    }

    /// The scalars of a type that lie within `size` bytes, in the order of its members. A run-time
    /// array has as many elements as fit.
    pub fn fields(&self, ty: TypeId, size: u64) -> Vec<Field> {
        let mut fields = Vec::new();
        // Only a layout whose members overlap has more scalars than bytes.
        self.collect(ty, 0, size, &mut size.saturating_mul(4), &mut fields);
        fields
    }

    fn collect(&self, ty: TypeId, offset: u64, end: u64, visits: &mut u64, fields: &mut Vec<Field>) {
        if *visits == 0 || (self[ty].scalars == 0 && !self[ty].is_unsized) {
            return;
        }
        *visits -= 1;
        let small_float = self[ty].small_float;
        let mut push = |ty: Scalar, signed: bool, pointee: Option<TypeId>| {
            let field = Field { offset, ty, signed, pointee, small_float };
            if offset.saturating_add(field.size() as u64) <= end {
                fields.push(field);
            }
        };
        match self[ty].shape {
            Shape::Void => {}
            Shape::Scalar { ty, signed } => push(ty, signed, None),
            Shape::Pointer { pointee, .. } => push(ADDRESS, false, Some(pointee)),
            Shape::Image(_) | Shape::Sampler | Shape::SampledImage(_) => {
                (0..self[ty].scalars).for_each(|_| push(ADDRESS, false, None));
            }
            Shape::Array { element, length, stride, .. } => {
                let fitting = end.saturating_sub(offset).div_ceil(stride.max(1));
                for index in 0..length.map_or(fitting, |length| fitting.min(length.into())) {
                    self.collect(element, offset + index * stride, end, visits, fields);
                }
            }
            Shape::Struct { ref members, .. } => {
                for member in members {
                    self.collect(member.ty, offset.saturating_add(member.offset), end, visits, fields);
                }
            }
        }
    }

    /// The members and indices that lead to the byte at `offset`, such as `.lights[2].colour[0]`.
    pub fn path(&self, mut ty: TypeId, mut offset: u64) -> String {
        let mut path = String::new();
        loop {
            (ty, offset) = match &self[ty].shape {
                // The columns of a row-major matrix interleave.
                &Shape::Array { element, stride, .. } if stride >= self[element].size.max(1) => {
                    let _ = write!(path, "[{}]", offset / stride);
                    (element, offset % stride)
                }
                Shape::Struct { members, .. } => {
                    let before = members.iter().filter(|member| member.offset <= offset);
                    let Some(member) = before.max_by_key(|member| member.offset) else { return path };
                    let _ = write!(path, ".{}", member.name);
                    (member.ty, offset - member.offset)
                }
                _ => return path,
            };
        }
    }
}
