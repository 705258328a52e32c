//! Expressions of scalars and vectors, and what they start from.

use planish_spec::Op;
use planish_spec::arith::mask;

use super::module::{SpecConstant, Value};
use super::places::Index;
use super::types::{BOOL, FLOAT, INT, Scalar, Type, UINT};
use super::{Generator, templates};
use crate::Features;

/// The largest magnitude of a float in a variable.
const FLOAT_LIMIT: f64 = 1024.0;

impl Generator {
    /// A value of any type that a variable can have. It seldom has more than `depth` levels of operations.
    pub fn expression(&mut self, ty: Type, depth: u32) -> Value {
        self.span(|this| match this.weighted(if depth == 0 { &[95, 0, 5] } else { &[20, 68, 12] }) {
            1 => {
                let (value, script) = this.noting(|this| this.operation(ty, depth.saturating_sub(1)));
                if this.echoes == 0 {
                    this.function.operations.push((ty, script));
                }
                if this.chance(25) {
                    this.remember(value);
                }
                value
            }
            2 if this.echoes < 2 => this.earlier_operation(ty).unwrap_or_else(|| this.leaf(ty)),
            _ => this.leaf(ty),
        })
    }

    /// An expression of the usual size.
    pub fn value(&mut self, ty: Type) -> Value {
        let depth = self.weighted(if self.budget > 0 { &[20, 68, 12] } else { &[50, 48, 2] }) as u32;
        self.expression(ty, depth)
    }

    pub fn condition(&mut self) -> Value {
        self.expression(BOOL, 1)
    }

    /// Computes again what the function has computed before, here or in another branch.
    fn earlier_operation(&mut self, ty: Type) -> Option<Value> {
        let operations = &self.function.operations;
        let suitable: Vec<usize> = (0..operations.len()).filter(|&at| operations[at].0 == ty).collect();
        let chosen = self.pick_recent(&suitable)?;
        let script = self.function.operations[chosen].1.clone();
        Some(self.echo(&script, 20, |this| this.operation(ty, 0)))
    }

    fn operation(&mut self, ty: Type, depth: u32) -> Value {
        let percent_subgroup = if self.has(Features::SUBGROUPS) { 30 } else { 0 };
        let special = match self.weighted(&[100, if ty.is_vector() { 90 } else { 8 }, 4, percent_subgroup]) {
            _ if !matches!(ty, Type::Lanes(..)) => Some(self.composite(ty, depth)),
            1 if ty.is_vector() => Some(self.composite(ty, depth)),
            1 => self.scalar_from_composite(ty, depth),
            2 => self.call_for(ty),
            3 => self.subgroup_operation(ty, depth),
            _ => None,
        };
        special.unwrap_or_else(|| match ty.scalar() {
            Scalar::Bool => self.test(ty, depth),
            Scalar::Float(width) => {
                let is_wide = self.chance(20) && width >= 32;
                self.expand(if is_wide { &templates::WIDE_FLOAT } else { &templates::FLOAT }, ty, depth)
            }
            _ => self.integer_operation(ty, depth),
        })
    }

    fn may_branch_for(&self, ty: Type) -> bool {
        ty.is_scalar() && !self.context.is_straight
    }

    fn integer_operation(&mut self, ty: Type, depth: u32) -> Value {
        let (scalar, is_strict) = (ty.scalar(), self.has(Features::STRICT_FLOATS));
        let has_floats = self.style.palette.iter().any(|ty| matches!(ty.scalar(), Scalar::Float(_)));
        let weights = [45, 32, 8, 8, 4, if has_floats { 12 } else { 0 }, if is_strict { 25 } else { 0 }, 3];
        let templates = match self.weighted(&weights) {
            1 => &templates::INTEGER_IDENTITIES,
            2 if self.may_branch_for(ty) => &templates::GUARDED,
            3 if scalar.is_signed() => &templates::SIGNED,
            3 => &templates::UNSIGNED,
            4 if ty == UINT || ty == INT => &templates::SCALAR_32,
            5 => &templates::FROM_FLOAT,
            6 if is_strict && scalar.width() == 32 => &templates::FLOAT_BITS,
            7 if self.may_branch_for(ty) && self.has(Features::RARE_INSTRUCTIONS) => &templates::GUARDED_DIVISIONS,
            _ => &templates::INTEGER,
        };
        self.expand(templates, ty, depth)
    }

    fn test(&mut self, ty: Type, depth: u32) -> Value {
        match (self.weighted(&[80, 13, 7]), self.any_type().scalar()) {
            (2, _) if self.may_branch_for(ty) => self.expand(&templates::SHORT_CIRCUITS, ty, depth),
            (1 | 2, _) => self.expand(&templates::LOGIC, ty, depth),
            (_, Scalar::Bool) => self.expand(&templates::INTEGER_TESTS, ty.of(UINT.scalar()), depth),
            (_, scalar @ Scalar::Float(_)) => self.expand(&templates::FLOAT_TESTS, ty.of(scalar), depth),
            (_, scalar) => self.expand(&templates::INTEGER_TESTS, ty.of(scalar), depth),
        }
    }

    pub fn float_type(&mut self) -> Type {
        let scalar = self.any_type().scalar();
        if let Scalar::Float(_) = scalar { Type::Lanes(scalar, 1) } else { FLOAT }
    }

    fn leaf(&mut self, ty: Type) -> Value {
        let percent_spec = if self.has(Features::SPEC_CONSTANTS) { 15 } else { 0 };
        let found = match self.weighted(&[if ty == BOOL { 2 } else { 8 }, 74, 18, percent_spec, 3]) {
            0 => Some(self.literal(ty)),
            1 => self.pick_name(|name| name.ty.contains(ty)).map(|name| {
                let part = self.part_with_type(self.place_of(name), ty);
                self.load(&part)
            }),
            3 => self.spec_constant(ty),
            4 if ty == UINT => Some(Value { id: self.invocation(), ty }),
            _ => None,
        };
        found.unwrap_or_else(|| self.input(ty))
    }

    /// A value that comes from outside the program.
    pub fn input(&mut self, ty: Type) -> Value {
        if ty == UINT && self.has(Features::IMAGES) && self.chance(20) {
            return self.image_word();
        }
        let resource = self.readable_resource();
        let is_there = resource.ty.contains(ty);
        if !is_there && !ty.is_scalar() {
            return self.composite_from_inputs(ty);
        }
        let part = self.part_with_type(resource, if is_there { ty } else { UINT });
        let word = self.load(&part);
        match ty.scalar() {
            _ if is_there => word,
            Scalar::Bool => {
                let operands = [self.with_constant(Op::BitwiseAnd, word, 1).id, self.module.uint(0)];
                self.compute(Op::INotEqual, BOOL, &operands)
            }
            Scalar::Float(_) => {
                let small = self.with_constant(Op::BitwiseAnd, word, 255);
                self.convert(small, ty)
            }
            _ => self.convert(word, ty),
        }
    }

    /// A word that is the same for every invocation.
    pub fn uniform_word(&mut self) -> Value {
        let mut place = self.uniform_resource();
        while !place.ty.is_scalar() {
            let index = self.below(place.ty.count());
            place = place.member(Index::Constant(index));
        }
        let word = self.load(&place);
        self.convert(word, UINT)
    }

    /// A specialisation constant, or an operation on one.
    fn spec_constant(&mut self, ty: Type) -> Option<Value> {
        if !self.has(Features::SPEC_CONSTANTS) {
            return None;
        }
        let which = match ty.member(0) {
            UINT => SpecConstant::Count,
            INT => SpecConstant::Number,
            BOOL => SpecConstant::Switch,
            _ => return None,
        };
        let constant = self.module.spec_constant(which);
        match ty {
            Type::Lanes(_, lanes @ 2..) => {
                let mut members = vec![self.literal(constant.ty).id; lanes as usize];
                members[self.below(lanes) as usize] = constant.id;
                Some(self.module.global(Op::SpecConstantComposite, ty, &members))
            }
            UINT | INT if self.chance(30) => {
                let op = self.pick(&[Op::IAdd, Op::IMul, Op::ISub, Op::BitwiseXor]);
                let operands = [op.0.into(), constant.id, self.literal(ty).id];
                Some(self.module.global(Op::SpecConstantOp, ty, &operands))
            }
            _ => (ty == constant.ty).then_some(constant),
        }
    }

    pub fn literal(&mut self, ty: Type) -> Value {
        match ty {
            Type::Lanes(Scalar::Float(_), 1) => {
                let number = self.pick(&[0.0, 1.0, -1.0, 2.0, 3.0, -7.0, 100.0, FLOAT_LIMIT]);
                self.module.number(ty, number)
            }
            Type::Lanes(scalar, lanes) if lanes == 1 || (scalar.is_integer() && self.chance(60)) => {
                let bits = self.integer(scalar.width());
                self.module.constant(ty, bits)
            }
            _ if matches!(ty, Type::SpecArray(_)) || !self.chance(75) => self.module.global(Op::ConstantNull, ty, &[]),
            _ => {
                let members: Vec<u32> = (0..ty.count()).map(|index| self.literal(ty.member(index)).id).collect();
                self.module.global(Op::ConstantComposite, ty, &members)
            }
        }
    }

    /// Bits that are often small, or at an edge of their type.
    pub fn integer(&mut self, width: u32) -> u64 {
        let top = 1 << (width - 1);
        let bits = match self.weighted(&[50, 20, 18, 12]) {
            0 => self.below(8).into(),
            1 => self.pick(&[u64::MAX, u64::MAX - 1, top, top - 1, top + 1]),
            2 => (1u64 << self.below(width)) - u64::from(self.below(2)),
            _ => u64::from(self.below(u32::MAX)).wrapping_mul(0x9E37_79B9_7F4A_7C15),
        };
        bits & mask(width)
    }

    /// The same number in another type with as many lanes. A float must be in range, and `ty` is not boolean.
    pub fn convert(&mut self, value: Value, ty: Type) -> Value {
        let (op, next) = match (value.ty.scalar(), ty.scalar()) {
            (from, to) if from == to => return value,
            (Scalar::Bool, _) => {
                let operands = [value.id, self.module.number(ty, 1.0).id, self.module.number(ty, 0.0).id];
                return self.compute(Op::Select, ty, &operands);
            }
            (Scalar::Float(_), to @ Scalar::Float(_)) => (Op::FConvert, to),
            (Scalar::Float(_), _) => (Op::ConvertFToS, Scalar::Signed(32)),
            (Scalar::Signed(_), to @ Scalar::Float(_)) => (Op::ConvertSToF, to),
            (_, to @ Scalar::Float(_)) => (Op::ConvertUToF, to),
            (from, to) if from.width() == to.width() => (Op::Bitcast, to),
            (Scalar::Signed(_), to) => (Op::SConvert, to),
            (_, to) => (Op::UConvert, Scalar::Unsigned(to.width())),
        };
        let converted = self.compute(op, ty.of(next), &[value.id]);
        self.convert(converted, ty)
    }

    /// Clamps a float to the range that variables keep to.
    pub fn fit(&mut self, value: Value) -> Value {
        let [low, high] = [-FLOAT_LIMIT, FLOAT_LIMIT].map(|bound| self.module.number(value.ty, bound).id);
        self.compute(Op::FClamp, value.ty, &[value.id, low, high])
    }

    /// A word that depends on both, and on their order.
    pub fn mix(&mut self, earlier: Value, word: Value) -> Value {
        let scaled = self.with_constant(Op::IMul, earlier, 31);
        self.compute(Op::IAdd, UINT, &[scaled.id, word.id])
    }
}
