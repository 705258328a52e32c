//! Expressions that have an opcode. The rest are left to `foreign`.

use naga::{
    BinaryOperator as B, Expression, MathFunction, RelationalFunction, Scalar, ScalarKind, TypeInner, UnaryOperator,
};
use planish_ir::{Op, Shape, Type, Value, Values, View};

use super::body::Body;
use crate::error::{Result, lacks};
use crate::operands::{self, Expr};
use crate::operators::{binary_op, looser_math_op, math_op};

impl Body<'_, '_> {
    pub fn inner(&self, at: Expr) -> &TypeInner {
        self.info[at].ty.inner_with(&self.importer.source.module.types)
    }

    pub fn is_atomic(&self, pointer: Expr) -> bool {
        self.inner(pointer).is_atomic_pointer(&self.importer.source.module.types)
    }

    fn is_address(&self, at: Expr) -> bool {
        matches!(
            self.inner(at),
            TypeInner::Pointer { .. } | TypeInner::ValuePointer { .. } | TypeInner::BindingArray { .. }
        )
    }

    pub fn view(&self) -> View<'_> {
        View::new(&self.importer.globals, &self.out.body)
    }

    /// An operand. An access chain is made afresh, whole, wherever it is used.
    pub fn value(&mut self, at: Expr) -> Result<Value> {
        if let Some(value) = self.values[at.index()] {
            return Ok(value);
        }
        let importer = &mut *self.importer;
        Ok(match self.function.expressions[at] {
            Expression::Literal(literal) => importer.literal(literal),
            Expression::Constant(constant) => {
                let init = importer.source.module.constants[constant].init;
                importer.constant(init).ok_or_else(|| lacks("a `const` that has not been evaluated"))?
            }
            Expression::Override(it) => importer.overrides[it.index()],
            Expression::ZeroValue(ty) => importer.globals.null(importer.types[ty.index()]),
            Expression::FunctionArgument(index) => Value::local(index as usize),
            Expression::GlobalVariable(variable) => importer.variables[variable.index()],
            Expression::LocalVariable(variable) => self.locals[variable.index()],
            Expression::Access { base, .. } | Expression::AccessIndex { base, .. } if self.is_address(base) => {
                self.access_chain(at)?
            }
            _ => return Err(lacks("a value that is used where it may not have been computed")),
        })
    }

    fn access_chain(&mut self, mut at: Expr) -> Result<Value> {
        let mut operands = Values::new();
        loop {
            let (base, index) = match self.function.expressions[at] {
                Expression::Access { base, index } => (base, self.value(index)?),
                Expression::AccessIndex { base, index } => (base, self.importer.globals.u32_constant(index)),
                _ => break,
            };
            operands.push(index);
            at = base;
        }
        operands.push(self.value(at)?);
        operands.reverse();
        let (root, globals) = (self.view().shape(operands[0]), &mut self.importer.globals);
        let Shape::Pointer { class, pointee } = root else { return Err(lacks("an access to this kind of value")) };
        let step = |ty, &index: &Value| globals.member_type(ty, globals.as_int(index).unwrap_or(0) as u32);
        let pointee =
            operands[1..].iter().try_fold(pointee, step).ok_or_else(|| lacks("an access to this kind of value"))?;
        Ok(self.out.compute(Op::AccessChain, globals.pointer_type(class, pointee), &operands, &[]))
    }

    pub fn evaluate(&mut self, at: Expr) -> Result<()> {
        let expression = &self.function.expressions[at];
        let is_link = match *expression {
            Expression::Access { base, .. } | Expression::AccessIndex { base, .. } => self.is_address(base),
            _ => false,
        };
        if is_link || expression.needs_pre_emit() {
            return Ok(());
        }
        let (mut operands, mut outcome) = (Values::new(), Ok(()));
        operands::of_expression(expression, |&operand| match self.value(operand) {
            Ok(value) => operands.push(value),
            Err(error) => outcome = Err(error),
        });
        outcome?;
        let ty = self.importer.resolved_type(&self.info[at].ty);
        let value = match self.native(expression, ty, &operands) {
            Ok(value) => value,
            Err(like) => self.foreign_expression(expression, ty, &operands, like),
        };
        self.define(at, value);
        Ok(())
    }

    /// The instruction for an expression, or else the opcode that resembles it, which may be `Nop`.
    fn native(&mut self, expression: &Expression, ty: Type, operands: &[Value]) -> std::result::Result<Value, Op> {
        let kind = |at: Expr| self.inner(at).scalar_kind().ok_or(Op::Nop);
        let op = match *expression {
            Expression::Compose { .. } => return Ok(self.construct(ty, operands)),
            Expression::Splat { .. } => return Ok(self.splat(ty, operands[0])),
            Expression::AccessIndex { index, .. } => {
                return Ok(self.out.compute(Op::CompositeExtract, ty, operands, &[index]));
            }
            Expression::Swizzle { size, pattern, .. } => {
                let components = &pattern.map(|component| component as u32)[..size as usize];
                return Ok(self.out.compute(Op::VectorShuffle, ty, &[operands[0]; 2], components));
            }
            Expression::Select { .. } => {
                return Ok(self.out.compute(Op::Select, ty, &[operands[2], operands[1], operands[0]], &[]));
            }
            Expression::Binary { op, left, .. } => return self.binary(op, kind(left)?, ty, [operands[0], operands[1]]),
            Expression::Access { base, .. } => match self.inner(base) {
                TypeInner::Vector { .. } => Op::VectorExtractDynamic,
                _ => return Err(Op::CompositeExtract),
            },
            Expression::Load { pointer } if !self.is_atomic(pointer) => Op::Load,
            Expression::Unary { op: UnaryOperator::Negate, expr } if kind(expr)? == ScalarKind::Float => Op::FNegate,
            Expression::Unary { op: UnaryOperator::Negate, .. } => Op::SNegate,
            Expression::Unary { op: UnaryOperator::LogicalNot, .. } => Op::LogicalNot,
            Expression::Unary { op: UnaryOperator::BitwiseNot, .. } => Op::Not,
            Expression::Relational { fun: RelationalFunction::All, .. } => Op::All,
            Expression::Relational { fun: RelationalFunction::Any, .. } => Op::Any,
            Expression::Relational { fun: RelationalFunction::IsNan, .. } => Op::IsNan,
            Expression::Relational { fun: RelationalFunction::IsInf, .. } => Op::IsInf,
            Expression::Math { fun, arg, .. } => self.math(fun, kind(arg)?, ty, operands)?,
            Expression::As { .. } | Expression::Bitcast { .. } if self.view().ty(operands[0]) == ty => {
                return Ok(operands[0]);
            }
            Expression::As { expr, target } => {
                let (_, from) = self.inner(expr).vector_size_and_scalar().ok_or(Op::Nop)?;
                return self.conversion(operands[0], from, target, ty);
            }
            Expression::Bitcast { .. } => Op::Bitcast,
            _ => return Err(Op::Nop),
        };
        Ok(self.out.compute(op, ty, operands, &[]))
    }

    fn construct(&mut self, ty: Type, parts: &[Value]) -> Value {
        match *parts {
            [only] if self.view().ty(only) == ty => only,
            _ => self
                .importer
                .composite(ty, parts)
                .unwrap_or_else(|| self.out.compute(Op::CompositeConstruct, ty, parts, &[])),
        }
    }

    fn splat(&mut self, ty: Type, scalar: Value) -> Value {
        let len = self.importer.globals.member_count(ty).unwrap_or(1);
        self.construct(ty, &[scalar; 4][..len as usize])
    }

    fn binary(
        &mut self,
        operator: B,
        kind: ScalarKind,
        ty: Type,
        operands: [Value; 2],
    ) -> std::result::Result<Value, Op> {
        use Shape::{Float, Matrix, Vector};
        let [a, b] = operands;
        let (op, operands) = match (operator, operands.map(|operand| self.view().shape(operand))) {
            (B::Multiply, [Matrix { .. }, Matrix { .. }]) => (Op::MatrixTimesMatrix, [a, b]),
            (B::Multiply, [Matrix { .. }, Vector { .. }]) => (Op::MatrixTimesVector, [a, b]),
            (B::Multiply, [Vector { .. }, Matrix { .. }]) => (Op::VectorTimesMatrix, [a, b]),
            (B::Multiply, [Matrix { .. }, _]) => (Op::MatrixTimesScalar, [a, b]),
            (B::Multiply, [_, Matrix { .. }]) => (Op::MatrixTimesScalar, [b, a]),
            (B::Multiply, [Vector { .. }, Float { .. }]) => (Op::VectorTimesScalar, [a, b]),
            (B::Multiply, [Float { .. }, Vector { .. }]) => (Op::VectorTimesScalar, [b, a]),
            (B::Multiply, [Vector { .. }, Shape::Int { .. }]) => (Op::IMul, [a, self.splat(ty, b)]),
            (B::Multiply, [Shape::Int { .. }, Vector { .. }]) => (Op::IMul, [self.splat(ty, a), b]),
            (_, [Matrix { .. } | Shape::Array { .. } | Shape::Struct, _]) => return Err(Op::Nop),
            _ => (binary_op(operator, kind).ok_or(Op::Nop)?, operands),
        };
        if !self.importer.globals.is_defined_with(op, ty, operands[1]) {
            return Err(op);
        }
        Ok(self.out.compute(op, ty, &operands, &[]))
    }

    fn math(
        &self,
        function: MathFunction,
        kind: ScalarKind,
        ty: Type,
        operands: &[Value],
    ) -> std::result::Result<Op, Op> {
        let op = math_op(function, kind).ok_or_else(|| looser_math_op(function, kind).unwrap_or(Op::Nop))?;
        let (view, first) = (self.view(), self.view().ty(operands[0]));
        let is_mixed = operands.iter().any(|&it| view.ty(it) != first) && !matches!(op, Op::Refract | Op::OuterProduct);
        let counts_bits = matches!(op, Op::BitCount | Op::BitReverse | Op::FindILsb | Op::FindUMsb | Op::FindSMsb);
        let is_odd = counts_bits && view.globals.int_width(view.globals.scalar_type(ty)) != Some(32);
        if is_mixed || is_odd { Err(Op::Nop) } else { Ok(op) }
    }

    fn conversion(&mut self, value: Value, from: Scalar, to: Scalar, ty: Type) -> std::result::Result<Value, Op> {
        use ScalarKind::{Bool, Float, Sint, Uint};
        let (source, globals) = (self.view().ty(value), &mut self.importer.globals);
        let op = match (from.kind, to.kind) {
            (Bool, _) => {
                let one = self.importer.literal(naga::Literal::one(to).ok_or(Op::Nop)?);
                let zero = self.importer.globals.constant(ty, 0);
                let one = self.splat(ty, one);
                return Ok(self.out.compute(Op::Select, ty, &[value, one, zero], &[]));
            }
            (Sint | Uint, Bool) => {
                let zero = globals.constant(source, 0);
                return Ok(self.out.compute(Op::INotEqual, ty, &[value, zero], &[]));
            }
            (Sint | Uint, Sint | Uint) if from.width == to.width => Op::Bitcast,
            (Sint, Sint) => Op::SConvert,
            (Uint, Uint) => Op::UConvert,
            (Sint, Float) => Op::ConvertSToF,
            (Uint, Float) => Op::ConvertUToF,
            (Float, Float) => Op::FConvert,
            // WGSL clamps what is out of range.
            (Float, Sint) => return Err(Op::ConvertFToS),
            (Float, Uint) => return Err(Op::ConvertFToU),
            _ => return Err(Op::Nop),
        };
        Ok(self.out.compute(op, ty, &[value], &[]))
    }
}
