//! A type for each kind of index.

use std::cmp::Ordering;
use std::fmt;

use cranelift_entity::packed_option::ReservedValue;
use cranelift_entity::{SecondaryMap, entity_impl};

/// An instruction of the current function's body or of the module's globals, and what it defines. An instruction
/// has at most one result, so the two need only one index. Locals compare by their order in the body.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Value(pub(crate) u32);

/// A short list of operands.
pub type Values = smallvec::SmallVec<[Value; 8]>;

impl Value {
    pub(crate) const GLOBAL: u32 = 1 << 31;
    /// Pads a list of operands, or stands for one that is not yet known. It is not local. A value that may be absent
    /// is an `Option`, or in a large table a [`PackedOption`](crate::PackedOption).
    pub const NONE: Value = Value(u32::MAX);

    #[inline]
    pub const fn local(index: usize) -> Value {
        Value(index as u32)
    }

    #[inline]
    pub const fn global(index: usize) -> Value {
        Value(index as u32 | Value::GLOBAL)
    }

    #[inline]
    pub const fn index(self) -> usize {
        (self.0 & !Value::GLOBAL) as usize
    }

    #[inline]
    pub(crate) const fn bits(self) -> u32 {
        self.0
    }

    #[inline]
    pub const fn is_local(self) -> bool {
        self.0 < Value::GLOBAL
    }

    /// This, unless it is padding.
    #[inline]
    pub fn some(self) -> Option<Value> {
        if self == Value::NONE { None } else { Some(self) }
    }

    /// The instruction that is stored after this one.
    #[inline]
    pub const fn next(self) -> Value {
        Value(self.0 + 1)
    }

    /// The instruction that is stored before this one.
    #[inline]
    pub const fn previous(self) -> Value {
        Value(self.0.wrapping_sub(1))
    }

    /// This value's position in the code that holds it.
    #[inline]
    pub(crate) const fn position(self) -> Value {
        Value(self.0 & !Value::GLOBAL)
    }

    /// The `Param` with this index among those that follow a marker.
    #[inline]
    pub const fn param(self, index: usize) -> Value {
        Value(self.0 + 1 + index as u32)
    }

    /// The instructions from this one up to, but without, `end`.
    #[inline]
    pub fn until(self, end: Value) -> impl DoubleEndedIterator<Item = Value> + ExactSizeIterator + Clone + use<> {
        (self.0..end.0).map(Value)
    }

    /// Whether this is a global, or a local that is defined before `position`.
    #[inline]
    pub fn precedes(self, position: impl Into<Value>) -> bool {
        !self.is_local() || self < position.into()
    }
}

impl fmt::Debug for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Value::NONE => f.write_str("none"),
            value => write!(f, "{}{}", if value.is_local() { '%' } else { '@' }, value.index()),
        }
    }
}

impl ReservedValue for Value {
    #[inline]
    fn reserved_value() -> Value {
        Value::NONE
    }

    #[inline]
    fn is_reserved_value(&self) -> bool {
        *self == Value::NONE
    }
}

/// A `Block`, `If`, `Loop` or `Switch` of a body. It comes from a [`Structure`](crate::Structure), from a jump or from
/// the builder that opened it, and compares with values by the position of its opener.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Construct(pub(crate) Value);

impl Construct {
    /// The instruction that opens it, which is also how a jump names it.
    #[inline]
    pub const fn opener(self) -> Value {
        self.0
    }

    /// The index of its opener.
    #[inline]
    pub const fn index(self) -> usize {
        self.0.index()
    }
}

impl From<Construct> for Value {
    #[inline]
    fn from(construct: Construct) -> Value {
        construct.0
    }
}

impl PartialEq<Construct> for Value {
    #[inline]
    fn eq(&self, construct: &Construct) -> bool {
        *self == construct.0
    }
}

impl PartialOrd<Construct> for Value {
    #[inline]
    fn partial_cmp(&self, construct: &Construct) -> Option<Ordering> {
        self.partial_cmp(&construct.0)
    }
}

/// One of [`Module::functions`](crate::Module::functions).
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct FunctionId(u32);
entity_impl!(FunctionId, "function ");

impl FunctionId {
    pub const FIRST: FunctionId = FunctionId(0);
}

/// Something for each function. One that has not been given anything has the default.
pub type PerFunction<T> = SecondaryMap<FunctionId, T>;

/// A global that declares a type.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Type(pub Value);

impl Type {
    pub const NONE: Type = Type(Value::NONE);
}

/// An annotation or debug instruction, stored without the id that it is about. Its values are globals.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Note(pub(crate) u32);

/// A set of decorations. Equal sets have equal indices.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Decorations(pub(crate) u32);

/// The index of a [`Source`](crate::Source).
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Origin(pub(crate) u32);

impl Note {
    pub const NONE: Note = Note(0);

    #[inline]
    pub fn some(self) -> Option<Note> {
        if self == Note::NONE { None } else { Some(self) }
    }
}

impl Decorations {
    pub const NONE: Decorations = Decorations(0);
    /// `RelaxedPrecision` alone.
    pub const RELAXED: Decorations = Decorations(1);
    /// `NonUniform` alone.
    pub const NON_UNIFORM: Decorations = Decorations(2);
}

impl Origin {
    pub const NONE: Origin = Origin(0);
}
