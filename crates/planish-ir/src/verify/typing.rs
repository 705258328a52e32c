//! Questions about types that are safe to ask of any operand.

use crate::{Globals, Op, Shape, Type, Value, View};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Class {
    Bool,
    Signed,
    Unsigned,
    Float,
}

/// How many components a [`Numeric`] type has.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Lanes {
    /// 1 for a scalar.
    Fixed(u32),
    /// A vector whose length is an id.
    Symbolic,
    Cooperative,
}

impl Lanes {
    pub const SCALAR: Lanes = Lanes::Fixed(1);

    #[inline]
    pub fn may_equal(self, other: Lanes) -> bool {
        self == other
            || matches!((self, other), (Lanes::Symbolic, Lanes::Fixed(_)) | (Lanes::Fixed(_), Lanes::Symbolic))
    }
}

/// A type that arithmetic applies to, including those whose [`Shape`] does not tell its contents.
#[derive(Clone, Copy)]
pub(super) struct Numeric {
    pub ty: Type,
    pub element: Type,
    pub class: Class,
    pub width: u32,
    pub lanes: Lanes,
}

impl Numeric {
    #[inline]
    pub fn of(globals: &Globals, ty: Type) -> Option<Numeric> {
        let (element, lanes) = match globals.shape(ty) {
            Shape::Vector { element, len } => (element, Lanes::Fixed(len)),
            Shape::Cooperative => (hidden_element(globals, ty)?, Lanes::Cooperative),
            Shape::Opaque if matches!(globals.code()[ty.0.position()].op, Op::TypeVector | Op::TypeVectorIdEXT) => {
                (hidden_element(globals, ty)?, Lanes::Symbolic)
            }
            _ => (ty, Lanes::SCALAR),
        };
        let integer = |signed| if signed { Class::Signed } else { Class::Unsigned };
        let (class, width) = match globals.shape(element) {
            Shape::Bool => (Class::Bool, 1),
            Shape::Int { width, signed } => (integer(signed), width.into()),
            Shape::Float { width } => (Class::Float, width.into()),
            Shape::Opaque => match (globals.code()[element.0.position()].op, globals.literals(element.0)) {
                (Op::TypeFloat, &[width, ..]) => (Class::Float, width),
                (Op::TypeInt, &[width, sign]) => (integer(sign != 0), width),
                _ => return None,
            },
            _ => return None,
        };
        Some(Numeric { ty, element, class, width, lanes })
    }

    #[inline]
    pub fn is_int(self) -> bool {
        matches!(self.class, Class::Signed | Class::Unsigned)
    }

    #[inline]
    pub fn is_float(self) -> bool {
        self.class == Class::Float
    }

    #[inline]
    pub fn is_bool(self) -> bool {
        self.class == Class::Bool
    }

    #[inline]
    pub fn is_scalar(self) -> bool {
        self.ty == self.element
    }

    #[inline]
    pub fn is_vector(self) -> bool {
        !self.is_scalar() && self.lanes != Lanes::Cooperative
    }

    /// Whether the two are one type, or may be once their sizes are specialised.
    #[inline]
    pub fn is_same(self, other: Numeric) -> bool {
        self.ty == other.ty || (self.element == other.element && self.lanes.may_equal(other.lanes))
    }
}

/// The element type of a composite whose [`Shape`] does not give it.
pub(super) fn hidden_element(globals: &Globals, ty: Type) -> Option<Type> {
    let has_elements = match globals.shape(ty) {
        Shape::Cooperative => true,
        Shape::Opaque => {
            matches!(
                globals.code()[ty.0.position()].op,
                Op::TypeVector | Op::TypeVectorIdEXT | Op::TypeNodePayloadArrayAMDX | Op::TypeTensorARM
            )
        }
        _ => false,
    };
    if has_elements { globals.values(ty.0).first().copied().map(Type) } else { None }
}

#[inline]
pub(super) fn is_type(globals: &Globals, ty: Type) -> bool {
    !ty.0.is_local() && globals.shape(ty) != Shape::None
}

/// Whether `ty` is a type that has values.
#[inline]
pub(super) fn is_inhabited(globals: &Globals, ty: Type) -> bool {
    is_type(globals, ty) && globals.shape(ty) != Shape::Void
}

/// The type of `operand`, which must be a value.
#[inline]
pub(crate) fn value_type(view: View, operand: Value) -> Result<Type, &'static str> {
    let code = if operand.is_local() { view.body } else { view.globals.code() };
    match code.insts().get(operand.index()) {
        Some(inst) if inst.op != Op::Function && is_inhabited(view.globals, inst.ty) => Ok(inst.ty),
        _ => Err("an operand is not a value"),
    }
}

#[inline]
pub(super) fn numeric(view: View, operand: Value) -> Result<Numeric, &'static str> {
    Numeric::of(view.globals, value_type(view, operand)?).ok_or("an operand is not a scalar or a vector")
}

/// The storage class and pointee of `operand`, which must be a pointer.
#[inline]
pub(super) fn pointer(view: View, operand: Value) -> Result<(u32, Type), &'static str> {
    match view.globals.shape(value_type(view, operand)?) {
        Shape::Pointer { class, pointee } => Ok((class, pointee)),
        _ => Err("an operand is not a pointer"),
    }
}

#[inline]
pub(super) fn scalar_int(view: View, operand: Value) -> super::Check {
    let operand = numeric(view, operand)?;
    super::ensure(operand.is_int() && operand.is_scalar(), "an operand is not a scalar integer")
}

/// The operands of an instruction that has exactly `N`.
#[inline]
pub(super) fn exactly<const N: usize>(values: &[Value]) -> Result<[Value; N], &'static str> {
    values.try_into().map_err(|_| "it has the wrong number of operands")
}
