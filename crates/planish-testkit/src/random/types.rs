//! The GLSL types that random shaders use.

use std::fmt;
use std::rc::Rc;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Scalar {
    Bool,
    Int { width: u32, signed: bool },
    Float,
}

impl Scalar {
    pub const UINT: Scalar = Scalar::Int { width: 32, signed: false };
    pub const INT: Scalar = Scalar::Int { width: 32, signed: true };

    pub const fn lanes(self, count: u32) -> Type {
        Type::Lanes(self, count)
    }
}

#[derive(Clone, PartialEq, Eq)]
pub enum Type {
    /// A scalar if there is one lane, and otherwise a vector.
    Lanes(Scalar, u32),
    Mat2,
    Array(Rc<Type>, u32),
    Struct(Rc<Struct>),
}

#[derive(PartialEq, Eq)]
pub struct Struct {
    pub name: String,
    /// They are named `m0`, `m1` and so on.
    pub members: Vec<Type>,
}

pub const BOOL: Type = Scalar::Bool.lanes(1);
pub const UINT: Type = Scalar::UINT.lanes(1);
pub const INT: Type = Scalar::INT.lanes(1);

impl Type {
    pub fn array(self, length: u32) -> Type {
        Type::Array(Rc::new(self), length)
    }

    pub fn is_integer(&self) -> bool {
        matches!(self, Type::Lanes(Scalar::Int { .. }, _))
    }

    /// The type of each of its direct parts. A scalar has none.
    pub fn parts(&self) -> Vec<Type> {
        match self {
            Type::Lanes(_, 1) => Vec::new(),
            Type::Lanes(scalar, count) => vec![scalar.lanes(1); *count as usize],
            Type::Mat2 => vec![Scalar::Float.lanes(2); 2],
            Type::Array(element, length) => vec![(**element).clone(); *length as usize],
            Type::Struct(definition) => definition.members.clone(),
        }
    }

    /// Whether indexing, selecting members and swizzling can lead from this to `wanted`.
    pub fn contains(&self, wanted: &Type) -> bool {
        match (self, wanted) {
            (Type::Lanes(scalar, count), Type::Lanes(other, fewer)) => scalar == other && fewer <= count,
            _ => self == wanted || self.parts().iter().any(|part| part.contains(wanted)),
        }
    }

    pub fn scalar_count(&self) -> usize {
        self.parts().iter().map(Type::scalar_count).sum::<usize>().max(1)
    }
}

impl Struct {
    pub fn declaration(&self) -> String {
        let members: String = self.members.iter().enumerate().map(|(index, ty)| format!(" {ty} m{index};")).collect();
        format!("struct {} {{{members} }};", self.name)
    }
}

impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Type::Lanes(scalar, count) => {
                let (alone, prefix) = match *scalar {
                    Scalar::Bool => ("bool".into(), "b".into()),
                    Scalar::Float => ("float".into(), String::new()),
                    Scalar::INT => ("int".into(), "i".into()),
                    Scalar::UINT => ("uint".into(), "u".into()),
                    Scalar::Int { width, signed: true } => (format!("int{width}_t"), format!("i{width}")),
                    Scalar::Int { width, signed: false } => (format!("uint{width}_t"), format!("u{width}")),
                };
                if *count == 1 { f.write_str(&alone) } else { write!(f, "{prefix}vec{count}") }
            }
            Type::Mat2 => f.write_str("mat2"),
            Type::Struct(definition) => f.write_str(&definition.name),
            Type::Array(element, length) => {
                // The outermost length comes first.
                let element = element.to_string();
                let (base, inner_lengths) = element.split_at(element.find('[').unwrap_or(element.len()));
                write!(f, "{base}[{length}]{inner_lengths}")
            }
        }
    }
}

/// An integer literal with the low bits of `bits`, in every lane.
pub fn integer(ty: &Type, bits: u64) -> String {
    match ty {
        Type::Lanes(Scalar::UINT, 1) => format!("{}u", bits as u32),
        Type::Lanes(Scalar::INT, 1) if bits as i32 >= 0 => format!("{}", bits as i32),
        Type::Lanes(Scalar::Int { width: 64, .. }, _) => format!("{ty}({bits:#x}ul)"),
        _ if bits as i32 == i32::MIN => format!("{ty}(0x80000000u)"),
        _ => format!("{ty}({})", bits as i32),
    }
}
