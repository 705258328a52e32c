//! Arithmetic that naga has no one expression for.

use naga::ScalarKind::{Sint, Uint};
use naga::{BinaryOperator as B, Expression, MathFunction as M, PredeclaredType, Scalar, UnaryOperator};
use planish_ir::{Op, Type, Value};

use crate::error::{Result, lacks};
use crate::lower::function::Lowering;
use crate::lower::types::scalar_of;
use crate::operands::Expr;
use crate::overrides::literal;
use crate::types::vector_size;

impl Lowering<'_, '_> {
    pub fn expansion(&mut self, op: Op, ty: Type, values: &[Value], literals: &[u32]) -> Result<Expr> {
        let globals = self.view.globals;
        match (op, values) {
            (Op::IsNan, &[only]) => self.compare_with_infinity(only, B::Greater),
            (Op::IsInf, &[only]) => self.compare_with_infinity(only, B::Equal),
            (Op::FUnordNotEqual, _) => self.denial(Op::FOrdEqual, ty, values),
            (Op::FUnordLessThan, _) => self.denial(Op::FOrdGreaterThanEqual, ty, values),
            (Op::FUnordGreaterThan, _) => self.denial(Op::FOrdLessThanEqual, ty, values),
            (Op::FUnordLessThanEqual, _) => self.denial(Op::FOrdGreaterThan, ty, values),
            (Op::FUnordGreaterThanEqual, _) => self.denial(Op::FOrdLessThan, ty, values),
            (Op::FUnordEqual, _) => {
                let at_most = self.denial(Op::FOrdGreaterThan, ty, values)?;
                self.denial(Op::FOrdLessThan, ty, values).and_then(|at_least| self.binary(B::And, at_most, at_least))
            }
            (Op::FMod, &[x, y]) => {
                let (x, y) = (self.value(x)?, self.value(y)?);
                let quotient = self.binary(B::Divide, x, y).and_then(|it| self.math(M::Floor, &[it]))?;
                self.binary(B::Multiply, y, quotient).and_then(|multiple| self.binary(B::Subtract, x, multiple))
            }
            (Op::SMod, &[x, y]) => self.floored_remainder(ty, x, y),
            (Op::NMin | Op::NMax, &[a, b]) => {
                let (function, first) = (if op == Op::NMin { M::Min } else { M::Max }, self.value(a)?);
                let is_nan = self.compare_with_infinity(a, B::Greater)?;
                self.ignoring_nan(function, first, is_nan, b)
            }
            (Op::NClamp, &[x, low, high]) => {
                let raised = self.expansion(Op::NMax, ty, &[x, low], &[])?;
                let is_nan = [x, low].map(|it| self.compare_with_infinity(it, B::Greater));
                let is_nan = self.binary(B::And, is_nan[0].clone()?, is_nan[1].clone()?)?;
                self.ignoring_nan(M::Min, raised, is_nan, high)
            }
            (Op::OuterProduct, &[column, row]) => {
                let (column, row) = (self.value(column)?, self.value(row)?);
                let scaled = |index| self.extract(row, &[index]).and_then(|it| self.binary(B::Multiply, column, it));
                let columns = (0..globals.member_count(ty).unwrap_or(0)).map(scaled).collect::<Result<_>>()?;
                self.compose(ty, columns)
            }
            (Op::Ldexp, &[x, exponent]) => {
                let arguments = [self.value(x)?, self.operand(exponent, Sint)?];
                self.math(M::Ldexp, &arguments)
            }
            (Op::ModfStruct | Op::FrexpStruct, &[only]) => {
                let parts = self.split(op == Op::ModfStruct, only, globals.member_type(ty, 1).unwrap_or(Type::NONE))?;
                self.compose(ty, parts.into())
            }
            (Op::BitFieldSExtract | Op::BitFieldUExtract, &[base, offset, count]) => {
                let kind = if op == Op::BitFieldSExtract { Sint } else { Uint };
                let arguments = [self.operand(base, kind)?, self.unsigned(offset)?, self.unsigned(count)?];
                self.math(M::ExtractBits, &arguments).and_then(|it| self.typed(it, kind, ty))
            }
            (Op::BitFieldInsert, &[base, bits, offset, count]) => {
                let arguments = [self.value(base)?, self.value(bits)?, self.unsigned(offset)?, self.unsigned(count)?];
                self.math(M::InsertBits, &arguments)
            }
            (Op::SDot | Op::UDot, &[a, b]) if !literals.is_empty() && globals.int_width(ty) == Some(32) => {
                let (function, kind) = if op == Op::SDot { (M::Dot4I8Packed, Sint) } else { (M::Dot4U8Packed, Uint) };
                let arguments = [self.unsigned(a)?, self.unsigned(b)?];
                self.math(function, &arguments).and_then(|it| self.typed(it, kind, ty))
            }
            (Op::PackDouble2x32 | Op::UnpackDouble2x32, _) => self.operation(Op::Bitcast, ty, values, &[]),
            (Op::IAddCarry | Op::ISubBorrow | Op::UMulExtended | Op::SMulExtended, &[a, b]) => {
                self.extended(op, ty, a, b)
            }
            (Op::ExtInst, _) => Err(lacks("an instruction of an extended set, such as `debugPrintf`")),
            _ => Err(lacks(format!("Op{op}"))),
        }
    }

    fn denial(&mut self, op: Op, ty: Type, values: &[Value]) -> Result<Expr> {
        self.operation(op, ty, values, &[]).and_then(|it| self.unary(UnaryOperator::LogicalNot, it))
    }

    /// Compares the bits of a float's magnitude with those of infinity. No fast-math mode can fold that.
    fn compare_with_infinity(&mut self, value: Value, comparison: B) -> Result<Expr> {
        let (ty, mut expr) = (self.view.ty(value), self.value(value)?);
        let width = scalar_of(self.view.globals, ty)?.width;
        if width == 2 {
            expr = self.build(Expression::As { expr, target: Scalar::F32 })?;
        }
        let (scalar, infinity) = if width == 8 {
            (Scalar::U64, f64::INFINITY.to_bits())
        } else {
            (Scalar::U32, f32::INFINITY.to_bits().into())
        };
        let bits = self.cx.numeric_type(ty, scalar);
        let bits = self.build(Expression::Bitcast { expr, ty: bits })?;
        let [mask, infinity] = [infinity | (infinity - 1), infinity].map(|bits| self.splat(ty, literal(scalar, bits)));
        self.binary(B::And, bits, mask).and_then(|magnitude| self.binary(comparison, magnitude, infinity))
    }

    fn ignoring_nan(&mut self, function: M, first: Expr, first_is_nan: Expr, second: Value) -> Result<Expr> {
        let (condition, second) = (self.compare_with_infinity(second, B::Greater)?, self.value(second)?);
        let reject = self.math(function, &[first, second])?;
        let reject = self.build(Expression::Select { condition, accept: first, reject })?;
        self.build(Expression::Select { condition: first_is_nan, accept: second, reject })
    }

    /// The remainder that has the sign of the divisor.
    fn floored_remainder(&mut self, ty: Type, x: Value, y: Value) -> Result<Expr> {
        let scalar = Scalar { kind: Sint, ..scalar_of(self.view.globals, ty)? };
        let (x, y, zero) = (self.operand(x, Sint)?, self.operand(y, Sint)?, self.splat(ty, literal(scalar, 0)));
        let remainder = self.binary(B::Modulo, x, y)?;
        let signs_differ = self.binary(B::ExclusiveOr, remainder, y).and_then(|it| self.binary(B::Less, it, zero))?;
        let condition =
            self.binary(B::NotEqual, remainder, zero).and_then(|it| self.binary(B::And, it, signs_differ))?;
        let accept = self.binary(B::Add, remainder, y)?;
        self.build(Expression::Select { condition, accept, reject: remainder }).and_then(|it| self.typed(it, Sint, ty))
    }

    /// A float's fraction, and its whole part or its exponent, which has the type `rest`.
    pub fn split(&mut self, is_modf: bool, value: Value, rest: Type) -> Result<[Expr; 2]> {
        let (globals, ty) = (self.view.globals, self.view.ty(value));
        let (size, scalar) =
            (globals.member_count(ty).and_then(|len| vector_size(len as usize)), scalar_of(globals, ty)?);
        let (function, result) = match is_modf {
            true => (M::Modf, PredeclaredType::ModfResult { size, scalar }),
            false => (M::Frexp, PredeclaredType::FrexpResult { size, scalar }),
        };
        self.cx.bridge.module.generate_predeclared_type(result);
        let parts = self.value(value).and_then(|it| self.math(function, &[it]))?;
        Ok([self.extract(parts, &[0])?, self.extract(parts, &[1]).and_then(|it| self.typed(it, Sint, rest))?])
    }

    /// An operation on 32-bit integers that gives a low and a high half.
    fn extended(&mut self, op: Op, ty: Type, a: Value, b: Value) -> Result<Expr> {
        let half = self.view.ty(a);
        if scalar_of(self.view.globals, half)?.width != 4 {
            return Err(lacks(format!("Op{op} on integers that have not 32 bits")));
        }
        let (a, b) = (self.unsigned(a)?, self.unsigned(b)?);
        let operator = match op {
            Op::IAddCarry => B::Add,
            Op::ISubBorrow => B::Subtract,
            _ => B::Multiply,
        };
        let low = self.binary(operator, a, b)?;
        let mut high = if operator == B::Multiply {
            self.high_product(half, a, b)?
        } else {
            let expr = if operator == B::Add { self.binary(B::Less, low, a)? } else { self.binary(B::Less, a, b)? };
            self.build(Expression::As { expr, target: Scalar::U32 })?
        };
        // Read as unsigned, a negative factor is 2^32 too large.
        for (factor, other) in [(a, b), (b, a)].into_iter().filter(|_| op == Op::SMulExtended) {
            let top = self.splat(half, naga::Literal::U32(31));
            let excess =
                self.binary(B::ShiftRight, factor, top).and_then(|sign| self.binary(B::Multiply, sign, other))?;
            high = self.binary(B::Subtract, high, excess)?;
        }
        let halves = vec![self.typed(low, Uint, half)?, self.typed(high, Uint, half)?];
        self.compose(ty, halves)
    }

    /// Long multiplication, in digits of 16 bits.
    fn high_product(&mut self, ty: Type, a: Expr, b: Expr) -> Result<Expr> {
        let [mask, shift] = [0xFFFF, 16].map(|it| self.splat(ty, naga::Literal::U32(it)));
        let digits = |it: &mut Self, x: Expr| Ok([it.binary(B::And, x, mask)?, it.binary(B::ShiftRight, x, shift)?]);
        let multiply_add =
            |it: &mut Self, x, y, z| it.binary(B::Multiply, x, y).and_then(|xy| it.binary(B::Add, xy, z));
        let ([a0, a1], [b0, b1]) = (digits(self, a)?, digits(self, b)?);
        let carry = self.binary(B::Multiply, a0, b0).and_then(|it| self.binary(B::ShiftRight, it, shift))?;
        let [middle, carry] = multiply_add(self, a1, b0, carry).and_then(|it| digits(self, it))?;
        let other_carry = multiply_add(self, a0, b1, middle).and_then(|it| self.binary(B::ShiftRight, it, shift))?;
        multiply_add(self, a1, b1, carry).and_then(|it| self.binary(B::Add, it, other_carry))
    }
}
