//! The types of a program's values.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scalar {
    Bool,
    Unsigned(u32),
    Signed(u32),
    Float(u32),
}

/// The members of a struct in a buffer, with their offsets.
pub type Fields = &'static [(Type, u32)];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Type {
    /// A scalar if there is one lane, and otherwise a vector.
    Lanes(Scalar, u32),
    /// Two columns of [`VEC2`].
    Matrix,
    Array(&'static Type, u32),
    /// An array whose length is a specialisation constant, of at least [`MIN_SPEC_LENGTH`].
    SpecArray(&'static Type),
    Struct(&'static [Type]),
    /// An array in a buffer. A length of zero means that it is known only at run time.
    Strided {
        element: &'static Type,
        length: u32,
        stride: u32,
    },
    Record(Fields),
    /// A whole buffer, with the decoration that says so.
    Block(Fields, u32),
}

pub const MIN_SPEC_LENGTH: u32 = 2;

pub const BOOL: Type = Type::Lanes(Scalar::Bool, 1);
pub const UINT: Type = Type::Lanes(Scalar::Unsigned(32), 1);
pub const INT: Type = Type::Lanes(Scalar::Signed(32), 1);
pub const FLOAT: Type = Type::Lanes(Scalar::Float(32), 1);
pub const UVEC2: Type = Type::Lanes(Scalar::Unsigned(32), 2);
pub const UVEC4: Type = Type::Lanes(Scalar::Unsigned(32), 4);
pub const IVEC2: Type = Type::Lanes(Scalar::Signed(32), 2);
pub const VEC2: Type = Type::Lanes(Scalar::Float(32), 2);
pub const VEC4: Type = Type::Lanes(Scalar::Float(32), 4);

const PAIR: Type = Type::Struct(&[UINT, INT]);

pub const AGGREGATES: &[Type] = &[
    Type::Array(&UINT, 2),
    Type::Array(&UINT, 4),
    Type::Array(&INT, 3),
    Type::Array(&UVEC2, 2),
    Type::Array(&Type::Array(&UINT, 2), 2),
    Type::Array(&PAIR, 2),
    PAIR,
    Type::Struct(&[BOOL, UINT]),
    Type::Struct(&[UINT, Type::Array(&UINT, 3)]),
    Type::Struct(&[UVEC2, FLOAT, PAIR]),
    Type::Matrix,
];

impl Scalar {
    pub fn width(self) -> u32 {
        match self {
            Scalar::Bool => 1,
            Scalar::Unsigned(width) | Scalar::Signed(width) | Scalar::Float(width) => width,
        }
    }

    pub fn is_integer(self) -> bool {
        matches!(self, Scalar::Unsigned(_) | Scalar::Signed(_))
    }

    pub fn is_signed(self) -> bool {
        matches!(self, Scalar::Signed(_))
    }

    pub fn with_other_sign(self) -> Scalar {
        match self {
            Scalar::Unsigned(width) => Scalar::Signed(width),
            Scalar::Signed(width) => Scalar::Unsigned(width),
            other => other,
        }
    }
}

impl Type {
    /// The type of each lane, or of the first scalar in an aggregate.
    pub fn scalar(self) -> Scalar {
        if let Type::Lanes(scalar, _) = self { scalar } else { self.member(0).scalar() }
    }

    pub fn lanes(self) -> u32 {
        if let Type::Lanes(_, lanes) = self { lanes } else { 1 }
    }

    /// As many lanes of another scalar.
    pub fn of(self, scalar: Scalar) -> Type {
        Type::Lanes(scalar, self.lanes())
    }

    pub fn is_scalar(self) -> bool {
        matches!(self, Type::Lanes(_, 1))
    }

    pub fn is_vector(self) -> bool {
        self.lanes() > 1
    }

    pub fn is_array(self) -> bool {
        matches!(self, Type::Array(..) | Type::SpecArray(_) | Type::Strided { .. })
    }

    /// Whether only buffers have variables of this type.
    pub fn is_laid_out(self) -> bool {
        matches!(self, Type::Strided { .. } | Type::Record(_) | Type::Block(..))
    }

    /// How many members it is certain to have.
    pub fn count(self) -> u32 {
        match self {
            Type::Lanes(_, 1) => 0,
            Type::Lanes(_, count) | Type::Array(_, count) | Type::Strided { length: count, .. } => count,
            Type::Matrix => 2,
            Type::SpecArray(_) => MIN_SPEC_LENGTH,
            Type::Struct(members) => members.len() as u32,
            Type::Record(fields) | Type::Block(fields, _) => fields.len() as u32,
        }
    }

    pub fn member(self, index: u32) -> Type {
        match self {
            Type::Lanes(scalar, _) => Type::Lanes(scalar, 1),
            Type::Matrix => VEC2,
            Type::Array(element, _) | Type::SpecArray(element) | Type::Strided { element, .. } => *element,
            Type::Struct(members) => members[index as usize],
            Type::Record(fields) | Type::Block(fields, _) => fields[index as usize].0,
        }
    }

    /// The size in bytes of its widest scalar.
    pub fn alignment(self) -> u32 {
        let members = (0..self.count()).map(|index| self.member(index).alignment());
        members.max().unwrap_or_else(|| self.scalar().width() / 8)
    }

    /// Whether `part` is this type, or that of a member at any depth.
    pub fn contains(self, part: Type) -> bool {
        self == part || (0..self.count()).any(|index| self.member(index).contains(part))
    }
}
