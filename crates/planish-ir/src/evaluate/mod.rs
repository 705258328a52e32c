//! Computing an instruction whose operands are all constants.
//!
//! [`arith`] says what the result is. This module spreads that over vectors and matrices, and
//! decides whether the compiler may compute a float in the device's place.

mod linear;
mod packing;

use planish_spec::arith::{self, Number, Scalar};
use smallvec::SmallVec;

use crate::{Class, FloatModes, Globals, Inst, Marks, Op, Shape, Type, Value, Values};

/// The scalars of a value. A matrix's go column by column.
type Numbers = SmallVec<[Number; 4]>;

/// How a scalar, vector or matrix type holds its [`Numbers`].
#[derive(Clone, Copy)]
struct Layout {
    scalar: Scalar,
    rows: usize,
    columns: usize,
}

/// How much of the arithmetic on floats may be done at compile time.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Floats {
    Any,
    /// Only what every device would compute in the same way.
    Exact,
    None,
}

impl Globals {
    /// The constant that `inst` gives on these constant `operands`, which have passed
    /// [`check_instruction`](crate::check_instruction).
    ///
    /// It is `None` if the opcode is not arithmetic, if any part of an operand or of the result is
    /// undefined, or if the result's type can have no constants. It is also `None` for floats that
    /// are NaN, infinite or denormal, and where the module or the instruction restricts rounding.
    /// If the module has an `Invariant` output, the instruction is taken to feed it.
    pub fn evaluate(&mut self, inst: Inst, operands: &[Value]) -> Option<Value> {
        self.evaluate_with(inst, operands, self.features.has_invariant)
    }

    /// The same, for a caller that knows whether it feeds an `Invariant` output. Floats are then left to the driver,
    /// because another module with the same expression may not know the constants.
    pub fn evaluate_with(&mut self, inst: Inst, operands: &[Value], feeds_invariant_output: bool) -> Option<Value> {
        let marks = self.notes.marks(inst.decorations);
        // Rounding modes and saturation are among the other decorations.
        if !self.is_first_class(inst.ty) || marks.contains(Marks::OTHER) {
            return None;
        }
        if let (Op::Select, &[condition, yes, no]) = (inst.op, operands)
            && let Some(condition) = self.as_bool(condition)
        {
            return Some(if condition { yes } else { no });
        }
        if self.shape(inst.ty) == Shape::Struct {
            return self.evaluate_extended(inst, operands);
        }
        let modes = self.float_modes_of(inst, operands);
        let floats = if feeds_invariant_output || modes.contains(FloatModes::ROUNDS_TOWARDS_ZERO) {
            Floats::None
        } else if !modes.is_empty() || marks.contains(Marks::PRECISE) {
            Floats::Exact
        } else {
            Floats::Any
        };
        let result = self.layout(inst.ty)?;
        let operands: SmallVec<[Numbers; 3]> =
            operands.iter().map(|&value| self.numbers(value)).collect::<Option<_>>()?;
        let numbers = compute(inst.op, result, &operands, floats)?;
        (numbers.len() == result.rows * result.columns).then(|| self.constant_of(inst.ty, &numbers))
    }

    /// The modes of every width of float that an instruction takes, gives or rounds to.
    fn float_modes_of(&self, inst: Inst, operands: &[Value]) -> FloatModes {
        let mut modes = FloatModes::empty();
        for ty in
            operands.iter().filter(|operand| !operand.is_local()).map(|&operand| self[operand].ty).chain([inst.ty])
        {
            if let Some(Layout { scalar: Scalar::Float(width), .. }) = self.layout(ty) {
                modes |= self.features.float_modes(width);
            }
        }
        if matches!(inst.op, Op::QuantizeToF16 | Op::PackHalf2x16 | Op::UnpackHalf2x16) {
            modes |= self.features.float_modes(16);
        }
        modes
    }

    /// An integer operation whose result is a struct of a low and a high half.
    fn evaluate_extended(&mut self, inst: Inst, operands: &[Value]) -> Option<Value> {
        let &[a, b] = operands else { return None };
        let (mut low, mut high) = (self.numbers(a)?, self.numbers(b)?);
        for (a, b) in low.iter_mut().zip(&mut high) {
            [a.bits, b.bits] = arith::int_extended(inst.op, a.ty.width(), a.bits, b.bits)?;
        }
        let half = self[a].ty;
        let halves = [self.constant_of(half, &low), self.constant_of(half, &high)];
        Some(self.composite(inst.ty, &halves))
    }

    fn layout(&self, ty: Type) -> Option<Layout> {
        let (column, columns) =
            if let Shape::Matrix { column, len } = self.shape(ty) { (column, len) } else { (ty, 1) };
        let scalar = match self.scalar_shape(column) {
            Shape::Bool => Scalar::Bool,
            Shape::Int { width, .. } => Scalar::Int(width.into()),
            Shape::Float { width } => Scalar::Float(width.into()),
            _ => return None,
        };
        Some(Layout { scalar, rows: self.member_count(column).unwrap_or(1) as usize, columns: columns as usize })
    }

    /// The scalars of a constant, if all are known. It recurses from a matrix to a vector to a scalar.
    fn numbers(&self, value: Value) -> Option<Numbers> {
        if !self.is_constant(value) {
            return None;
        }
        let Layout { scalar: ty, rows, columns } = self.layout(self[value].ty)?;
        match self[value].op {
            Op::ConstantComposite => self.values(value).iter().try_fold(Numbers::new(), |mut all, &member| {
                all.extend(self.numbers(member)?);
                Some(all)
            }),
            Op::ConstantNull => Some(Numbers::from_elem(Number { ty, bits: 0 }, rows * columns)),
            _ => Some(Numbers::from_elem(Number { ty, bits: self.as_bits(value)? }, 1)),
        }
    }

    /// The inverse of [`Globals::numbers`].
    fn constant_of(&mut self, ty: Type, numbers: &[Number]) -> Value {
        let Some((member, count)) = self.member_type(ty, 0).zip(self.member_count(ty)) else {
            return self.constant(ty, numbers[0].bits);
        };
        let parts = numbers.chunks(numbers.len() / count as usize);
        let members: Values = parts.map(|part| self.constant_of(member, part)).collect();
        self.composite(ty, &members)
    }
}

fn compute(op: Op, result: Layout, operands: &[Numbers], floats: Floats) -> Option<Numbers> {
    let boolean = |value: bool| Some(Numbers::from_elem(Number { ty: Scalar::Bool, bits: value.into() }, 1));
    let class = Class::of(op);
    match (op, operands) {
        (Op::Any, [vector]) => boolean(vector.iter().any(|component| component.bits != 0)),
        (Op::All, [vector]) => boolean(vector.iter().all(|component| component.bits != 0)),
        (Op::Bitcast | Op::PackDouble2x32 | Op::UnpackDouble2x32, [value]) => {
            Some(packing::recut(value, result.scalar))
        }
        (Op::Transpose, [matrix]) => linear::transpose(matrix, result),
        (Op::VectorTimesScalar | Op::MatrixTimesScalar, _) => component_wise(Op::FMul, result, operands, floats),
        _ if floats != Floats::Any && matches!(class, Class::Packing | Class::LinearAlgebra) => None,
        (_, [value]) if class == Class::Packing => packing::convert(op, value),
        _ if class == Class::LinearAlgebra => linear::compute(op, result, operands),
        _ => component_wise(op, result, operands, floats),
    }
}

/// A scalar operand serves every component.
fn component_wise(op: Op, result: Layout, operands: &[Numbers], floats: Floats) -> Option<Numbers> {
    let component = |index: usize| {
        let pick = |operand: &Numbers| operand.get(if operand.len() == 1 { 0 } else { index }).copied();
        scalar(op, result.scalar, &operands.iter().map(pick).collect::<Option<Numbers>>()?, floats)
    };
    (0..result.rows * result.columns).map(component).collect()
}

/// One operation on scalars. All arithmetic goes through here, so each step obeys `floats`.
fn scalar(op: Op, ty: Scalar, operands: &[Number], floats: Floats) -> Option<Number> {
    let result = Number { ty, bits: arith::evaluate(op, ty, operands)? };
    let involved = || operands.iter().chain([&result]).filter(|number| number.ty.is_float());
    if op == Op::Select || involved().next().is_none() {
        return Some(result);
    }
    let allowed = match floats {
        Floats::Any => !matches!(op, Op::IsNan | Op::IsInf),
        Floats::Exact => arith::is_correctly_rounded(op) && !chooses_between_zeros(op, operands),
        Floats::None => false,
    };
    (allowed && involved().all(|number| arith::is_normal_or_zero(number.bits, number.ty.width()))).then_some(result)
}

/// Devices differ on whether -0 is less than +0 in a minimum or maximum.
fn chooses_between_zeros(op: Op, operands: &[Number]) -> bool {
    matches!(op, Op::FMin | Op::FMax | Op::FClamp | Op::NMin | Op::NMax | Op::NClamp)
        && operands.iter().any(|number| number.bits == 0)
        && operands.iter().any(|number| number.bits == 1 << (number.ty.width() - 1))
}
