//! Putting vectors, matrices, arrays and structs together, and taking them apart.

use planish_spec::Op;

use super::Generator;
use super::module::Value;
use super::types::{BOOL, Scalar, Type, UINT, VEC2};
use crate::Features;

impl Generator {
    pub fn extract(&mut self, whole: Value, path: &[u32]) -> Value {
        let ty = path.iter().fold(whole.ty, |ty, &index| ty.member(index));
        if path.is_empty() { whole } else { self.compute(Op::CompositeExtract, ty, &[&[whole.id], path].concat()) }
    }

    pub fn insert(&mut self, whole: Value, path: &[u32], part: Value) -> Value {
        let operands = [&[part.id, whole.id], path].concat();
        if path.is_empty() { part } else { self.compute(Op::CompositeInsert, whole.ty, &operands) }
    }

    fn construct(&mut self, ty: Type, mut member: impl FnMut(&mut Generator, u32) -> Value) -> Value {
        let members: Vec<u32> = (0..ty.count()).map(|index| member(self, index).id).collect();
        self.compute(Op::CompositeConstruct, ty, &members)
    }

    /// An operation that gives a composite.
    pub fn composite(&mut self, ty: Type, depth: u32) -> Value {
        let is_rare = self.has(Features::RARE_INSTRUCTIONS);
        // An array whose length is not known cannot be made from its members.
        let is_sized = !matches!(ty, Type::SpecArray(_));
        match self.weighted(&[22, 18, 10, 6, 22, 8, 5, 2, 7]) {
            1 if is_sized => self.construct(ty, |this, index| this.expression(ty.member(index), 0)),
            2 if is_sized => {
                let whole = self.expression(ty, depth);
                self.construct(ty, |this, index| match this.chance(25) {
                    true => this.expression(ty.member(index), 0),
                    false => this.extract(whole, &[index]),
                })
            }
            3 if is_sized && is_rare => (0..ty.count()).fold(self.module.global(Op::Undef, ty, &[]), |whole, index| {
                let member = self.expression(ty.member(index), 0);
                self.insert(whole, &[index], member)
            }),
            4 if ty.is_vector() => self.shuffle(ty, depth),
            5 if ty.is_vector() => self.splat_or_join(ty, depth),
            6 if is_rare && is_sized && self.has_version(4) => {
                let operands = [BOOL, ty, ty].map(|ty| self.expression(ty, 0).id);
                self.compute(Op::Select, ty, &operands)
            }
            7 => {
                let original = self.expression(ty, depth);
                self.compute(Op::CopyObject, ty, &[original.id])
            }
            8 if ty == Type::Matrix => {
                let matrix = self.expression(ty, depth);
                self.compute(Op::Transpose, ty, &[matrix.id])
            }
            8 if ty == VEC2 => {
                let operands = [Type::Matrix, VEC2].map(|ty| self.expression(ty, 0).id);
                let product = self.compute(Op::MatrixTimesVector, ty, &operands);
                self.fit(product)
            }
            8 if matches!(ty, Type::Lanes(Scalar::Float(32..), _)) => {
                let (vector, scalar) = (self.expression(ty, depth), self.expression(ty.member(0), 0));
                let product = match self.chance(50) {
                    true => {
                        let splat = self.construct(ty, |_, _| scalar);
                        self.compute(Op::FMul, ty, &[vector.id, splat.id])
                    }
                    false => self.compute(Op::VectorTimesScalar, ty, &[vector.id, scalar.id]),
                };
                self.fit(product)
            }
            _ => {
                let (whole, index) = (self.expression(ty, depth), self.below(ty.count()));
                let member = self.expression(ty.member(index), depth);
                self.insert(whole, &[index], member)
            }
        }
    }

    fn vector_like(&mut self, ty: Type, depth: u32) -> Value {
        let lanes = if self.chance(30) { 2 + self.below(3) } else { ty.lanes() };
        self.expression(Type::Lanes(ty.scalar(), lanes), depth)
    }

    fn shuffle(&mut self, ty: Type, depth: u32) -> Value {
        let first = self.vector_like(ty, depth);
        let second = if self.chance(50) { self.vector_like(ty, depth) } else { first };
        let mut operands = vec![first.id, second.id];
        operands.extend((0..ty.lanes()).map(|_| self.below(first.ty.lanes() + second.ty.lanes())));
        self.compute(Op::VectorShuffle, ty, &operands)
    }

    fn splat_or_join(&mut self, ty: Type, depth: u32) -> Value {
        let scalar = self.expression(ty.member(0), depth);
        if !self.chance(50) {
            return self.construct(ty, |_, _| scalar);
        }
        let mut parts = [scalar.id, self.expression(Type::Lanes(ty.scalar(), ty.lanes() - 1), depth).id];
        parts.rotate_left(self.below(2) as usize);
        self.compute(Op::CompositeConstruct, ty, &parts)
    }

    /// A composite of which one part, at least, comes from outside the program.
    pub fn composite_from_inputs(&mut self, ty: Type) -> Value {
        if ty.is_vector() {
            let first = self.input(ty.member(0));
            return self.construct(ty, |this, index| match index > 0 && this.chance(60) {
                true => this.expression(ty.member(0), 0),
                false => first,
            });
        }
        let (whole, index) = (self.literal(ty), self.below(ty.count()));
        let member = self.input(ty.member(index));
        self.insert(whole, &[index], member)
    }

    /// A scalar that is a part of a new composite, or is made from all of one.
    pub fn scalar_from_composite(&mut self, ty: Type, depth: u32) -> Option<Value> {
        let vector = Type::Lanes(ty.scalar(), 2 + self.below(3));
        Some(match (self.chance(50), ty.scalar()) {
            (true, Scalar::Bool) => {
                let (op, lanes) = (self.pick(&[Op::Any, Op::All]), self.expression(vector, 1));
                self.compute(op, ty, &[lanes.id])
            }
            (true, Scalar::Float(32..)) => {
                let operands = [(); 2].map(|()| self.expression(vector, 0).id);
                let product = self.compute(Op::Dot, ty, &operands);
                self.fit(product)
            }
            (true, Scalar::Unsigned(32)) if self.has(Features::RARE_INSTRUCTIONS) => {
                let op = self.pick(&[Op::IAddCarry, Op::ISubBorrow, Op::UMulExtended, Op::SMulExtended]);
                let operands = [(); 2].map(|()| self.expression(ty, depth).id);
                let (pair, half) = (self.compute(op, Type::Struct(&[UINT, UINT]), &operands), self.below(2));
                self.extract(pair, &[half])
            }
            _ => {
                let whole = Some(self.any_type()).filter(|whole| whole.contains(ty) && *whole != ty)?;
                let value = self.expression(whole, depth + 1);
                let name = self.remember(value);
                let part = self.part_with_type(self.place_of(name), ty);
                self.load(&part)
            }
        })
    }

    /// A word that depends on a value. Of a composite it leaves some parts out, which are then dead.
    pub fn digest(&mut self, value: Value) -> Value {
        if value.ty.is_scalar() {
            let mut value = value;
            if value.ty.scalar().is_integer() && value.ty.scalar().width() == 64 {
                let high = self.with_constant(Op::ShiftRightLogical, value, 32);
                value = self.compute(Op::IAdd, value.ty, &[value.id, high.id]);
            }
            return self.convert(value, UINT);
        }
        let count = value.ty.count();
        let (first, wanted) = (self.below(count), 1 + self.below(count.min(4)));
        let mut words = Vec::new();
        for index in first..first + wanted {
            let member = self.extract(value, &[index % count]);
            words.push(self.digest(member));
        }
        let steps = words[1..].iter().zip([Op::ISub, Op::BitwiseXor, Op::IAdd]);
        steps.fold(words[0], |sum, (word, op)| self.compute(op, UINT, &[sum.id, word.id]))
    }
}
