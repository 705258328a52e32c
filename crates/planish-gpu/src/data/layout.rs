//! What a type is made of, and where its parts lie in a buffer. The rules are those of WGSL's storage buffers.

/// A scalar type.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Kind {
    /// It is stored as a `u32`.
    Bool,
    U32,
    I32,
    U64,
    I64,
    F16,
    F32,
    F64,
}

impl Kind {
    /// Its size in a buffer, in bytes.
    pub const fn size(self) -> usize {
        match self {
            Kind::F16 => 2,
            Kind::Bool | Kind::U32 | Kind::I32 | Kind::F32 => 4,
            Kind::U64 | Kind::I64 | Kind::F64 => 8,
        }
    }

    pub const fn is_float(self) -> bool {
        matches!(self, Kind::F16 | Kind::F32 | Kind::F64)
    }

    /// Whether it is a signed integer.
    pub const fn is_signed(self) -> bool {
        matches!(self, Kind::I32 | Kind::I64)
    }

    pub(crate) const fn bits(self) -> u32 {
        self.size() as u32 * 8
    }

    pub(crate) const fn integer(bits: u32, is_signed: bool) -> Kind {
        match (bits, is_signed) {
            (64, true) => Kind::I64,
            (64, false) => Kind::U64,
            (_, true) => Kind::I32,
            (_, false) => Kind::U32,
        }
    }

    /// The bits of the scalar at the start of `bytes`.
    pub(crate) fn read_bits(self, bytes: &[u8]) -> u64 {
        bytes[..self.size()].iter().rfold(0, |bits, &byte| bits << 8 | u64::from(byte))
    }
}

/// The structure of a [`Data`](crate::Data) type.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Layout {
    Scalar(Kind),
    Vector(Kind, usize),
    Array(&'static Layout, usize),
    Struct(&'static [Layout]),
}

impl Layout {
    /// The bytes from one element of a buffer to the next.
    pub const fn stride(&self) -> usize {
        self.size().next_multiple_of(self.align())
    }

    /// Where a member starts, in bytes.
    pub const fn offset(&self, member: usize) -> usize {
        let Layout::Struct(members) = self else {
            return member * self.member(member).stride();
        };
        let (mut index, mut end) = (0, 0usize);
        while index < member {
            end = end.next_multiple_of(members[index].align()) + members[index].size();
            index += 1;
        }
        end.next_multiple_of(members[member].align())
    }

    const fn size(&self) -> usize {
        match *self {
            Layout::Scalar(kind) => kind.size(),
            Layout::Vector(kind, len) => kind.size() * len,
            Layout::Array(element, len) => element.stride() * len,
            Layout::Struct([]) => 0,
            Layout::Struct(members @ [.., last]) => {
                (self.offset(members.len() - 1) + last.size()).next_multiple_of(self.align())
            }
        }
    }

    const fn align(&self) -> usize {
        match *self {
            Layout::Scalar(kind) => kind.size(),
            Layout::Vector(kind, len) => kind.size() * len.next_power_of_two(),
            Layout::Array(element, _) => element.align(),
            Layout::Struct([]) => 1,
            Layout::Struct([first, rest @ ..]) => {
                let (first, rest) = (first.align(), Layout::Struct(rest).align());
                if first > rest { first } else { rest }
            }
        }
    }

    pub(crate) const fn member(&self, index: usize) -> Layout {
        match *self {
            Layout::Scalar(kind) | Layout::Vector(kind, _) => Layout::Scalar(kind),
            Layout::Array(element, _) => *element,
            Layout::Struct(members) => members[index],
        }
    }

    /// A scalar has none.
    pub(crate) const fn member_count(&self) -> usize {
        match *self {
            Layout::Scalar(_) => 0,
            Layout::Vector(_, len) | Layout::Array(_, len) => len,
            Layout::Struct(members) => members.len(),
        }
    }

    /// Calls `visit` with each scalar in turn, and with its place if the whole is at `offset`.
    pub(crate) fn for_each_scalar(&self, offset: usize, visit: &mut impl FnMut(Kind, usize)) {
        if let Layout::Scalar(kind) = *self {
            visit(kind, offset);
        }
        for it in 0..self.member_count() {
            self.member(it).for_each_scalar(offset + self.offset(it), visit);
        }
    }
}
