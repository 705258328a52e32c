//! Types. They are globals, and nominal: two structs with the same members are different types.

use planish_spec::binary::Version;
use planish_spec::{Decoration, StorageClass};
use smallvec::SmallVec;

use crate::{Globals, Inst, Marks, Op, Type, Value};

/// A type's declaration, decoded.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shape {
    /// Not a type at all.
    None,
    Void,
    Bool,
    Int {
        width: u8,
        signed: bool,
    },
    /// IEEE 754. Other encodings, such as bfloat16, are `Opaque`.
    Float {
        width: u8,
    },
    Vector {
        element: Type,
        len: u32,
    },
    Matrix {
        column: Type,
        len: u32,
    },
    /// `len` is unknown for run-time arrays, and where it is a specialisation constant.
    Array {
        element: Type,
        len: Option<u32>,
    },
    Struct,
    /// `pointee` is [`Type::NONE`] for an untyped pointer.
    Pointer {
        class: u32,
        pointee: Type,
    },
    /// A cooperative matrix, whose elements are spread over several invocations.
    Cooperative,
    /// Images, samplers, long vectors and everything else that no pass looks into.
    Opaque,
}

/// What is worked out once for each type.
#[derive(Clone, Copy, Debug)]
pub(crate) struct TypeInfo {
    pub shape: Shape,
    pub leaves: u32,
    pub first_class: bool,
    pub has_pointer: bool,
    pub has_handle: bool,
    pub volatile: bool,
    /// For a struct, whether it has `Block`, and whether each of its members has `NonWritable`.
    pub is_block: bool,
    pub is_read_only: bool,
}

impl TypeInfo {
    pub const NONE: TypeInfo = TypeInfo {
        shape: Shape::None,
        leaves: 1,
        first_class: false,
        has_pointer: false,
        has_handle: false,
        volatile: false,
        is_block: false,
        is_read_only: false,
    };
    /// Only a physical pointer can be used before it is declared.
    const FORWARD: TypeInfo = TypeInfo { first_class: true, has_pointer: true, ..TypeInfo::NONE };
}

pub(crate) fn is_cooperative(op: Op) -> bool {
    matches!(op, Op::TypeCooperativeMatrixKHR | Op::TypeCooperativeMatrixNV)
}

impl Globals {
    #[inline]
    pub fn shape(&self, ty: Type) -> Shape {
        self.type_info(ty).shape
    }

    /// The shape of a vector's components, or else of the type itself.
    #[inline]
    pub fn scalar_shape(&self, ty: Type) -> Shape {
        self.shape(self.scalar_type(ty))
    }

    #[inline]
    pub fn scalar_type(&self, ty: Type) -> Type {
        if let Shape::Vector { element, .. } = self.shape(ty) { element } else { ty }
    }

    /// The width of a scalar integer.
    #[inline]
    pub fn int_width(&self, ty: Type) -> Option<u32> {
        if let Shape::Int { width, .. } = self.shape(ty) { Some(width.into()) } else { None }
    }

    /// How many indivisible parts a value of this type has: at least 1, and saturating.
    #[inline]
    pub fn leaves(&self, ty: Type) -> u32 {
        self.type_info(ty).leaves
    }

    /// Whether values of this type may be constant, undefined, or the result of a construct with
    /// several exits. Images, logical pointers and storage-only 8- and 16-bit types may not.
    #[inline]
    pub fn is_first_class(&self, ty: Type) -> bool {
        self.type_info(ty).first_class
    }

    /// Whether the module's capabilities let a phi have this type. Passes make one only of a first-class type.
    pub fn allows_phi(&self, ty: Type) -> bool {
        match self.shape(ty) {
            _ if self.is_first_class(ty) => true,
            Shape::Opaque => !self.has_handle(ty) || self.features.bindless_textures,
            _ => self.has_pointer(ty) && self.features.variable_pointers,
        }
    }

    /// Whether this is a struct or an array.
    #[inline]
    pub fn is_aggregate(&self, ty: Type) -> bool {
        matches!(self.shape(ty), Shape::Struct | Shape::Array { .. })
    }

    /// Whether this is a struct or an array with more scalars than a 4 by 4 matrix has. Other tools copy such a
    /// value whole, however little of it is used.
    pub fn is_large_aggregate(&self, ty: Type) -> bool {
        self.is_aggregate(ty) && self.leaves(ty) > 16
    }

    /// Whether this is the struct of a whole buffer, of the push constants, or of an interface between stages.
    pub fn is_block(&self, ty: Type) -> bool {
        self.shape(ty) == Shape::Struct
            && (self.type_info(ty).is_block || self.decoration(ty.0, Decoration::BufferBlock).is_some())
    }

    /// Whether SPIR-V lets another type have the same contents as this one, and tells the two apart.
    pub fn is_nominal(&self, ty: Type) -> bool {
        matches!(self.shape(ty), Shape::Struct | Shape::Array { .. } | Shape::Pointer { .. })
            || self[ty.0].op == Op::TypeNodePayloadArrayAMDX
    }

    pub fn has_pointer(&self, ty: Type) -> bool {
        self.type_info(ty).has_pointer
    }

    /// Whether this is or holds a *handle*: an image, a sampler, an acceleration structure or a logical
    /// pointer. Vulkan must be able to tell, from the code alone, which variable each comes from.
    pub fn has_handle(&self, ty: Type) -> bool {
        self.type_info(ty).has_handle
    }

    /// Whether `Select` can choose between values of this type on one boolean.
    pub fn is_selectable(&self, ty: Type) -> bool {
        self.is_first_class(ty)
            && match self.shape(ty) {
                Shape::Bool | Shape::Int { .. } | Shape::Float { .. } => true,
                Shape::Vector { element, .. } => {
                    self.features.version >= Version::new(1, 4) && self.is_selectable(element)
                }
                _ => false,
            }
    }

    /// The number of members, where a composite type has a fixed one.
    #[inline]
    pub fn member_count(&self, ty: Type) -> Option<u32> {
        match self.shape(ty) {
            Shape::Vector { len, .. } | Shape::Matrix { len, .. } => Some(len),
            Shape::Array { len, .. } => len,
            Shape::Struct => Some(self.values(ty.0).len() as u32),
            _ => None,
        }
    }

    /// The type of a member. The index matters, and is checked, only for a struct.
    #[inline]
    pub fn member_type(&self, ty: Type, index: u32) -> Option<Type> {
        match self.shape(ty) {
            Shape::Vector { element, .. } | Shape::Matrix { column: element, .. } | Shape::Array { element, .. } => {
                Some(element)
            }
            Shape::Struct => self.values(ty.0).get(index as usize).copied().map(Type),
            _ => None,
        }
    }

    /// The type that these indices lead to.
    pub fn part_type(&self, whole: Type, path: &[u32]) -> Option<Type> {
        path.iter().try_fold(whole, |ty, &index| self.member_type(ty, index))
    }

    /// The type of an access chain with these indices, from a pointer of the type `base`.
    pub fn chain_type(&mut self, base: Type, indices: &[Value]) -> Option<Type> {
        let step = |ty: Type, &index: &Value| self.member_type(ty, self.as_int(index).unwrap_or(0) as u32);
        let reached = indices.iter().try_fold(self.pointee(base)?, step)?;
        Some(self.pointer_type(self.storage_class(base)?, reached))
    }

    /// The type of a member that a value of this type is certain to have.
    #[inline]
    pub fn member_in_bounds(&self, ty: Type, index: u32) -> Option<Type> {
        self.member_count(ty).filter(|&count| index < count).and_then(|_| self.member_type(ty, index))
    }

    #[inline]
    pub fn pointee(&self, pointer: Type) -> Option<Type> {
        match self.shape(pointer) {
            Shape::Pointer { pointee, .. } if pointee != Type::NONE => Some(pointee),
            _ => None,
        }
    }

    #[inline]
    pub fn storage_class(&self, pointer: Type) -> Option<u32> {
        if let Shape::Pointer { class, .. } = self.shape(pointer) { Some(class) } else { None }
    }

    pub fn void_type(&mut self) -> Type {
        self.intern_type(Op::TypeVoid, &[], &[])
    }

    pub fn bool_type(&mut self) -> Type {
        self.intern_type(Op::TypeBool, &[], &[])
    }

    pub fn int_type(&mut self, width: u32, signed: bool) -> Type {
        self.intern_type(Op::TypeInt, &[], &[width, signed.into()])
    }

    pub fn vector_type(&mut self, element: Type, len: u32) -> Type {
        self.intern_type(Op::TypeVector, &[element.0], &[len])
    }

    pub fn pointer_type(&mut self, class: u32, pointee: Type) -> Type {
        self.intern_type(Op::TypePointer, &[pointee.0], &[class])
    }

    pub fn intern_type(&mut self, op: Op, values: &[Value], literals: &[u32]) -> Type {
        Type(self.intern(Inst::untyped(op), values, literals))
    }

    #[inline]
    pub(crate) fn type_info(&self, ty: Type) -> &TypeInfo {
        self.types.get(ty.0.index()).unwrap_or(&TypeInfo::NONE)
    }

    /// Describes the global `at`, given the descriptions of those before it.
    pub(crate) fn describe_type(&self, at: Value) -> TypeInfo {
        let (op, values) = (self[at].op, self.values(at));
        let shape = self.decode_shape(op, values, self.literals(at));
        let part = |ty: Value| *self.types.get(ty.index()).unwrap_or(&TypeInfo::FORWARD);
        let leaf = |first_class: bool| TypeInfo { shape, first_class, ..TypeInfo::NONE };
        let repeated = |element: Type, len: u32| {
            let element = part(element.0);
            TypeInfo { shape, leaves: element.leaves.saturating_mul(len).max(1), ..element }
        };
        let features = &self.features;
        let handle = TypeInfo { has_handle: true, ..leaf(features.free_handles) };
        match shape {
            Shape::None | Shape::Void => leaf(false),
            Shape::Bool | Shape::Cooperative => leaf(true),
            Shape::Int { width: 8, .. } => leaf(features.int8),
            Shape::Int { width: 16, .. } => leaf(features.int16),
            Shape::Float { width: 16 } => leaf(features.float16),
            Shape::Int { .. } | Shape::Float { .. } => leaf(true),
            Shape::Vector { element, len } | Shape::Matrix { column: element, len } => repeated(element, len),
            Shape::Array { element, len: Some(len) } => repeated(element, len),
            Shape::Array { element, len: None } => {
                let element = part(element.0);
                TypeInfo { shape, leaves: 1, first_class: element.first_class && op == Op::TypeArray, ..element }
            }
            Shape::Struct => {
                let members = || values.iter().map(|&member| part(member));
                let read_only = self.notes.on_members(self[at].decorations, Decoration::NonWritable);
                let mut read_only: SmallVec<[u32; 16]> = read_only.map(|(member, _)| member).collect();
                read_only.sort_unstable();
                read_only.dedup();
                TypeInfo {
                    shape,
                    is_block: self.decoration(at, Decoration::Block).is_some(),
                    is_read_only: read_only.len() == values.len(),
                    leaves: members().fold(0, |sum: u32, member| sum.saturating_add(member.leaves)).max(1),
                    first_class: members().all(|member| member.first_class),
                    has_pointer: members().any(|member| member.has_pointer),
                    has_handle: members().any(|member| member.has_handle),
                    volatile: self.marks(at).contains(Marks::VOLATILE) || members().any(|member| member.volatile),
                }
            }
            Shape::Pointer { class: StorageClass::PhysicalStorageBuffer, .. } => {
                TypeInfo { has_pointer: true, ..leaf(true) }
            }
            Shape::Pointer { .. } => TypeInfo { has_pointer: true, ..handle },
            Shape::Opaque
                if matches!(
                    op,
                    Op::TypeImage | Op::TypeSampler | Op::TypeSampledImage | Op::TypeAccelerationStructureKHR
                ) =>
            {
                handle
            }
            Shape::Opaque => leaf(matches!(
                op,
                Op::TypeFloat | Op::TypeVector | Op::TypeVectorIdEXT | Op::TypeTensorLayoutNV | Op::TypeTensorViewNV
            )),
        }
    }

    fn decode_shape(&self, op: Op, values: &[Value], literals: &[u32]) -> Shape {
        match (op, values, literals) {
            (Op::TypeVoid, ..) => Shape::Void,
            (Op::TypeBool, ..) => Shape::Bool,
            (Op::TypeInt, _, &[width @ (8 | 16 | 32 | 64), sign]) => {
                Shape::Int { width: width as u8, signed: sign != 0 }
            }
            (Op::TypeFloat, _, &[width @ (16 | 32 | 64)]) => Shape::Float { width: width as u8 },
            (Op::TypeVector, &[element], &[len @ (0 | 2..=16)]) => Shape::Vector { element: Type(element), len },
            (Op::TypeMatrix, &[column], &[len]) => Shape::Matrix { column: Type(column), len },
            (Op::TypeArray, &[element, len], _) => {
                // Nothing has been checked yet, so the length may be anything.
                let len = Some(len).filter(|len| len.index() < self.types.len()).and_then(|len| self.as_int(len));
                Shape::Array { element: Type(element), len: len.and_then(|len| len.try_into().ok()) }
            }
            (Op::TypeRuntimeArray, &[element], _) => Shape::Array { element: Type(element), len: None },
            (Op::TypeStruct, ..) => Shape::Struct,
            (Op::TypePointer, &[pointee], &[class]) => Shape::Pointer { class, pointee: Type(pointee) },
            (Op::TypeUntypedPointerKHR, _, &[class]) => Shape::Pointer { class, pointee: Type::NONE },
            _ if is_cooperative(op) => Shape::Cooperative,
            _ if op.info().is_some_and(|info| info.name.starts_with("Type")) => Shape::Opaque,
            _ => Shape::None,
        }
    }
}
