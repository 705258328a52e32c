//! Keeps WGSL from rejecting, at compile time, an expression that the original evaluated only at run time.
//!
//! WGSL evaluates an expression as soon as its operands allow, and then a division by zero, an overflow or
//! an index out of range is an error, even in code that is never reached. Optimisation makes more operands
//! constant. So wherever that could be an error, one operand is read from a variable.

use naga::{ArraySize, BinaryOperator as B, Expression, GatherMode, Literal, MathFunction as M, ScalarKind, TypeInner};
use smallvec::SmallVec;

use super::function::Lowering;
use crate::error::{Result, lacks};
use crate::operands::{self, Expr};

/// When WGSL evaluates an expression: as the shader is created, as its pipeline is, or as it runs.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Phase {
    Const,
    Override,
    Runtime,
}

type Lanes = SmallVec<[f64; 4]>;

impl Lowering<'_, '_> {
    pub fn phase_of(&self, expression: &Expression) -> Phase {
        match expression {
            Expression::Literal(_) | Expression::Constant(_) | Expression::ZeroValue(_) => Phase::Const,
            Expression::Override(_) => Phase::Override,
            _ => {
                let mut latest = None;
                operands::of_expression(expression, |operand| latest = latest.max(Some(self.phases[operand.index()])));
                latest.unwrap_or(Phase::Runtime)
            }
        }
    }

    /// Adds an expression. If WGSL would evaluate it early and might fail, one operand is read from a variable.
    pub fn build(&mut self, mut expression: Expression) -> Result<Expr> {
        let mut earliest = Phase::Runtime;
        operands::of_expression(&expression, |operand| earliest = earliest.min(self.phases[operand.index()]));
        if earliest != Phase::Runtime && !self.is_global {
            let mut operands: SmallVec<[Expr; 4]> = SmallVec::new();
            operands::of_expression(&expression, |&operand| operands.push(operand));
            if let Some(position) = self.operand_to_defer(&expression, &operands)? {
                operands[position] = self.at_run_time(operands[position])?;
                let mut replacements = operands.into_iter();
                operands::of_expression_mut(&mut expression, |it| *it = replacements.next().unwrap_or(*it));
            }
        }
        Ok(self.emit(expression))
    }

    /// The position of the operand that must not be known before the shader runs.
    fn operand_to_defer(&mut self, expression: &Expression, operands: &[Expr]) -> Result<Option<usize>> {
        let early = |position: usize| self.phases[operands[position].index()] != Phase::Runtime;
        let are_early = [0, 1, 2, 3].map(|position| position < operands.len() && early(position));
        // Whether the operands at these positions may fail a test. An override may have any value.
        let may_fail = |it: &Self, [a, b]: [usize; 2], test: &dyn Fn(f64, f64) -> bool| {
            let pairs = |a: Lanes, b: Lanes| a.iter().zip(&b).all(|(&a, &b)| test(a, b));
            are_early[a]
                && are_early[b]
                && !it.lanes(operands[a]).zip(it.lanes(operands[b])).is_some_and(|(a, b)| pairs(a, b))
        };
        let checked = match *expression {
            Expression::Binary { op: B::Divide | B::Modulo, right, .. } if are_early[1] => {
                (self.scalar_in(right)?.kind != ScalarKind::Float && may_fail(self, [1, 1], &|it, _| it != 0.0))
                    .then_some(1)
            }
            Expression::Binary { op: B::ShiftLeft | B::ShiftRight, left, .. } if are_early[1] => {
                let min_width = if self.view.globals.features.int16 { 16 } else { 32 };
                let is_short = !may_fail(self, [1, 1], &|it, _| it < min_width.into());
                let width = if is_short { min_width } else { self.scalar_in(left)?.width * 8 };
                may_fail(self, [1, 1], &|it, _| it < width.into()).then_some(1)
            }
            Expression::Access { base, .. } if are_early[1] => {
                let len = self.length_of(base)?;
                let is_unsigned = self.scalar_in(operands[1])?.kind == ScalarKind::Uint;
                (!(len == f64::INFINITY && is_unsigned) && may_fail(self, [1, 1], &|it, _| (0.0..len).contains(&it)))
                    .then_some(1)
            }
            Expression::Math { fun: M::Clamp, .. } => may_fail(self, [1, 2], &|low, high| low <= high).then_some(2),
            Expression::Math { fun: M::SmoothStep, .. } => may_fail(self, [0, 1], &|low, high| low < high).then_some(1),
            Expression::Math { fun: M::ExtractBits, .. } => may_fail(self, [1, 2], &|a, b| a + b <= 32.0).then_some(2),
            Expression::Math { fun: M::InsertBits, .. } => may_fail(self, [2, 3], &|a, b| a + b <= 32.0).then_some(3),
            Expression::Math { fun: M::Ldexp, .. } => may_fail(self, [1, 1], &|it, _| it <= 16.0).then_some(1),
            _ => None,
        };
        let phase = self.phase_of(expression);
        let may_overflow = match *expression {
            _ if phase != Phase::Override => false,
            Expression::Binary { op: B::Add | B::Subtract | B::Multiply, left, .. } => {
                self.scalar_in(left)?.kind == ScalarKind::Float
            }
            Expression::As { expr, target } => {
                target.kind == ScalarKind::Float && target.width < self.scalar_in(expr)?.width
            }
            Expression::Binary { op, .. } => matches!(op, B::Divide | B::Modulo | B::ShiftLeft),
            Expression::Math { fun, .. } => !matches!(fun, M::Min | M::Max | M::Abs | M::Clamp),
            Expression::Bitcast { .. } => true,
            _ => false,
        };
        let is_unfolded = match phase {
            Phase::Const => !matches!(expression, Expression::Compose { .. } | Expression::Splat { .. }),
            Phase::Override => may_overflow,
            Phase::Runtime => false,
        };
        if checked.is_none() && is_unfolded {
            return Ok(Some(operands.len().saturating_sub(1)));
        }
        Ok(checked)
    }

    /// WGSL rejects a shuffle with a constant that no subgroup is wide enough for.
    pub fn defer_lane(&mut self, mode: &mut GatherMode) -> Result<()> {
        const MAX_SUBGROUP: f64 = 128.0;
        use GatherMode::{Shuffle, ShuffleDown, ShuffleUp, ShuffleXor};
        if let Shuffle(lane) | ShuffleDown(lane) | ShuffleUp(lane) | ShuffleXor(lane) = mode
            && self.lanes(*lane).is_none_or(|lanes| lanes[0] >= MAX_SUBGROUP)
        {
            *lane = self.at_run_time(*lane)?;
        }
        Ok(())
    }

    /// The same value, as one that WGSL does not know until the shader runs.
    pub fn at_run_time(&mut self, value: Expr) -> Result<Expr> {
        if self.phases[value.index()] == Phase::Runtime {
            return Ok(value);
        }
        let ty = match self.resolve(value)? {
            naga::proc::TypeResolution::Handle(ty) => ty,
            naga::proc::TypeResolution::Value(inner) => self.cx.insert_type(inner),
        };
        let pointer = self.variable(self.cx.has_names().then(|| "late".into()), ty);
        self.store(pointer, value);
        Ok(self.load(pointer))
    }

    /// The type of an expression. Each is worked out once, and only as far as one is asked for.
    fn resolve(&mut self, at: Expr) -> Result<naga::proc::TypeResolution> {
        let (module, out) = (&self.cx.bridge.module, &self.out);
        let context = naga::proc::ResolveContext::with_locals(module, &out.local_variables, &out.arguments);
        self.typifier.grow(at, &out.expressions, &context).map_err(|error| lacks(format!("this code ({error})")))?;
        Ok(self.typifier[at].clone())
    }

    fn scalar_in(&mut self, at: Expr) -> Result<naga::Scalar> {
        if let Expression::Literal(literal) = self.out.expressions[at] {
            return Ok(literal.scalar());
        }
        Ok(self.resolve(at)?.inner_with(&self.cx.bridge.module.types).scalar().unwrap_or(naga::Scalar::U32))
    }

    /// How many elements a value, or what a pointer points to, is sure to have. A run-time array has no limit.
    fn length_of(&mut self, at: Expr) -> Result<f64> {
        let (ty, types) = (self.resolve(at)?, &self.cx.bridge.module.types);
        let pointee = ty.inner_with(types).pointer_base_type().unwrap_or(ty);
        Ok(match *pointee.inner_with(types) {
            TypeInner::Vector { size, .. } | TypeInner::Matrix { columns: size, .. } => (size as u8).into(),
            TypeInner::Array { size, .. } | TypeInner::BindingArray { size, .. } => match size {
                ArraySize::Constant(len) => len.get().into(),
                ArraySize::Pending(_) => 1.0,
                ArraySize::Dynamic => f64::INFINITY,
            },
            _ => 0.0,
        })
    }

    /// The components of a literal scalar or vector. One value stands for all, if they are equal.
    fn lanes(&self, at: Expr) -> Option<Lanes> {
        let number = match self.out.expressions[at] {
            Expression::Splat { value, .. } => return self.lanes(value),
            Expression::Compose { ref components, .. } => {
                return components.iter().map(|&it| self.lanes(it).map(|lanes| lanes[0])).collect();
            }
            Expression::ZeroValue(_) => 0.0,
            Expression::Literal(Literal::F64(value)) => value,
            Expression::Literal(Literal::F32(value)) => value.into(),
            Expression::Literal(Literal::F16(value)) => value.into(),
            Expression::Literal(Literal::I16(value)) => value.into(),
            Expression::Literal(Literal::I32(value)) => value.into(),
            Expression::Literal(Literal::I64(value)) => value as f64,
            Expression::Literal(literal) => crate::overrides::bits_of(literal) as f64,
            _ => return None,
        };
        Some(Lanes::from_elem(number, 4))
    }
}
