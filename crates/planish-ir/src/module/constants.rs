//! Making and reading constants. A specialisation constant is not one: its default is not its value.

use planish_spec::Decoration;

use crate::{Globals, Inst, Op, Shape, Type, Value};

impl Globals {
    /// Whether `value`, local or global, is a constant whose value is known.
    #[inline]
    pub fn is_constant(&self, value: Value) -> bool {
        !value.is_local()
            && matches!(
                self[value].op,
                Op::Constant | Op::ConstantTrue | Op::ConstantFalse | Op::ConstantComposite | Op::ConstantNull
            )
    }

    #[inline]
    pub fn is_undef(&self, value: Value) -> bool {
        !value.is_local() && self[value].op == Op::Undef
    }

    /// The bits of a constant boolean, integer or float, zero-extended.
    #[inline(always)]
    pub fn as_bits(&self, value: Value) -> Option<u64> {
        if value.is_local() { None } else { self.bits_of(&self[value]) }
    }

    #[inline]
    fn bits_of(&self, inst: &Inst) -> Option<u64> {
        let width = match self.shape(inst.ty) {
            Shape::Int { width, .. } | Shape::Float { width } => width,
            Shape::Bool => 1,
            _ => return None,
        };
        match inst.op {
            Op::Constant => match *self.code().literals_of(inst) {
                [word] => Some(u64::from(word) & (u64::MAX >> (64 - width))),
                [low, high] => Some(u64::from(high) << 32 | u64::from(low)),
                _ => None,
            },
            Op::ConstantTrue => Some(1),
            Op::ConstantFalse | Op::ConstantNull => Some(0),
            _ => None,
        }
    }

    /// A constant scalar integer, zero-extended.
    #[inline]
    pub fn as_int(&self, value: Value) -> Option<u64> {
        self.as_bits(value).filter(|_| self.int_width(self[value].ty).is_some())
    }

    #[inline]
    pub fn as_bool(&self, value: Value) -> Option<bool> {
        self.as_bits(value).filter(|_| self.shape(self[value].ty) == Shape::Bool).map(|bit| bit != 0)
    }

    /// The bits of a constant scalar, or of every component of a constant vector if they are all equal.
    #[inline(always)]
    pub fn as_splat(&self, value: Value) -> Option<u64> {
        if value.is_local() { None } else { self.splat_of(&self[value]) }
    }

    #[inline]
    fn splat_of(&self, inst: &Inst) -> Option<u64> {
        if !matches!(self.shape(inst.ty), Shape::Vector { .. }) {
            return self.bits_of(inst);
        }
        match (inst.op, self.code().values_of(inst)) {
            (Op::ConstantNull, _) => Some(0),
            (Op::ConstantComposite, [first, rest @ ..]) => {
                self.as_bits(*first).filter(|_| rest.iter().all(|other| other == first))
            }
            _ => None,
        }
    }

    /// Whether a binary operation on `ty` is defined for every first operand, given its second. Only a
    /// division or a shift may not be.
    pub fn is_defined_with(&self, op: Op, ty: Type, second: Value) -> bool {
        let (bits, width) = (self.as_splat(second), self.int_width(self.scalar_type(ty)));
        match op {
            Op::UDiv | Op::UMod => bits.is_some_and(|bits| bits != 0),
            Op::SDiv | Op::SRem | Op::SMod => bits.is_some_and(|bits| bits != 0 && Some(bits.count_ones()) != width),
            Op::ShiftLeftLogical | Op::ShiftRightLogical | Op::ShiftRightArithmetic => {
                bits.is_some_and(|bits| Some(bits) < width.map(u64::from))
            }
            _ => true,
        }
    }

    /// The constant scalar with these bits, or the vector with them in every component. Excess bits are dropped.
    pub fn constant(&mut self, ty: Type, bits: u64) -> Value {
        let word = match self.shape(ty) {
            Shape::Bool => {
                return self.intern(
                    Inst::new(if bits & 1 != 0 { Op::ConstantTrue } else { Op::ConstantFalse }, ty),
                    &[],
                    &[],
                );
            }
            Shape::Vector { element, len } => {
                let component = self.constant(element, bits);
                return self.composite(ty, &crate::Values::from_elem(component, len as usize));
            }
            Shape::Int { width: 64, .. } | Shape::Float { width: 64 } => {
                return self.intern(Inst::new(Op::Constant, ty), &[], &[bits as u32, (bits >> 32) as u32]);
            }
            // Narrow signed literals are stored sign-extended.
            Shape::Int { width, signed: true } => ((bits as i32) << (32 - width) >> (32 - width)) as u32,
            Shape::Int { width, .. } | Shape::Float { width } => bits as u32 & (u32::MAX >> (32 - width)),
            _ => bits as u32,
        };
        self.intern(Inst::new(Op::Constant, ty), &[], &[word])
    }

    pub fn bool_constant(&mut self, value: bool) -> Value {
        let ty = self.bool_type();
        self.constant(ty, value.into())
    }

    pub fn u32_constant(&mut self, value: u32) -> Value {
        let ty = self.int_type(32, false);
        self.constant(ty, value.into())
    }

    /// An index of an access chain. Front ends make these signed, so equal chains are then seen to be equal.
    pub fn index_constant(&mut self, index: u32) -> Value {
        let ty = self.int_type(32, i32::try_from(index).is_ok());
        self.constant(ty, index.into())
    }

    /// A constant composite, with one constant or undefined value for each member.
    pub fn composite(&mut self, ty: Type, members: &[Value]) -> Value {
        self.intern(Inst::new(Op::ConstantComposite, ty), members, &[])
    }

    pub fn undef(&mut self, ty: Type) -> Value {
        self.intern(Inst::new(Op::Undef, ty), &[], &[])
    }

    pub fn null(&mut self, ty: Type) -> Value {
        match self.shape(ty) {
            Shape::Bool | Shape::Int { .. } | Shape::Float { .. } => self.constant(ty, 0),
            _ => self.intern(Inst::new(Op::ConstantNull, ty), &[], &[]),
        }
    }

    /// A member of a global composite, specialisable or not, if that is a global too.
    pub fn constant_member(&mut self, value: Value, index: u32) -> Option<Value> {
        if value.is_local() {
            return None;
        }
        let inst = self[value];
        let member_type = self.member_type(inst.ty, index).filter(|&ty| self.is_first_class(ty))?;
        match inst.op {
            // SPIRV-Cross gives the specialisable members of `WorkgroupSize` no names of their own.
            Op::SpecConstantComposite if self.decoration(value, Decoration::BuiltIn).is_some() => {
                self.values(value).get(index as usize).copied().filter(|&member| self.is_constant(member))
            }
            Op::ConstantComposite | Op::SpecConstantComposite => self.values(value).get(index as usize).copied(),
            Op::ConstantNull if !self.has_pointer(member_type) => Some(self.null(member_type)),
            Op::Undef => Some(self.undef(member_type)),
            _ => None,
        }
    }
}
