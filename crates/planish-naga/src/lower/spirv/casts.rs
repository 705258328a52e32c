//! Casts between components of different widths, which naga's WGSL lacks. The low bits come first.

use naga::ScalarKind::Uint;
use naga::{BinaryOperator as B, Expression, MathFunction as M, Scalar};
use planish_ir::{Type, Value};

use crate::error::Result;
use crate::lower::function::Lowering;
use crate::lower::types::scalar_of;
use crate::operands::Expr;

impl Lowering<'_, '_> {
    pub fn regrouped(&mut self, ty: Type, value: Value) -> Result<Expr> {
        let (globals, source) = (self.view.globals, self.view.ty(value));
        let (from, to) = (scalar_of(globals, source)?, scalar_of(globals, ty)?);
        let target = Scalar { kind: Uint, width: to.width.max(4) };
        let (whole, mut components) = (self.value(value)?, Vec::new());
        for index in 0..globals.leaves(source) {
            let part = if globals.leaves(source) > 1 { self.extract(whole, &[index])? } else { whole };
            let part = self.bits_of(part, from)?;
            for piece in 0..(from.width / to.width).max(1) {
                let expr = self.shifted(B::ShiftRight, part, u32::from(piece * to.width))?;
                let piece = self.build(Expression::As { expr, target })?;
                let offset = index * u32::from(from.width) % u32::from(to.width);
                let mut joined = self.shifted(B::ShiftLeft, piece, offset)?;
                if let Some(low) = components.pop_if(|_| offset > 0) {
                    joined = self.binary(B::InclusiveOr, low, joined)?;
                }
                components.push(joined);
            }
        }
        let components: Vec<Expr> =
            components.into_iter().map(|bits| self.with_bits(bits, to)).collect::<Result<_>>()?;
        if let [only] = components[..] { Ok(only) } else { self.compose(ty, components) }
    }

    fn shifted(&mut self, direction: B, value: Expr, bytes: u32) -> Result<Expr> {
        if bytes == 0 {
            return Ok(value);
        }
        let amount = self.literal(naga::Literal::U32(bytes * 8));
        self.binary(direction, value, amount)
    }

    /// A scalar's bits, zero-extended to 32 at least.
    fn bits_of(&mut self, expr: Expr, scalar: Scalar) -> Result<Expr> {
        if scalar == Scalar::F16 {
            let (wide, zero) =
                (self.build(Expression::As { expr, target: Scalar::F32 })?, self.literal(naga::Literal::F32(0.0)));
            let ty = self.cx.insert_type(Scalar::F32.to_inner_vector(naga::VectorSize::Bi));
            let pair = self.emit(Expression::Compose { ty, components: vec![wide, zero] });
            return self.math(M::Pack2x16float, &[pair]);
        }
        let ty = self.cx.insert_type(Scalar { kind: Uint, ..scalar }.to_inner_scalar());
        let expr = if scalar.kind == Uint { expr } else { self.build(Expression::Bitcast { expr, ty })? };
        if scalar.width < 4 { self.build(Expression::As { expr, target: Scalar::U32 }) } else { Ok(expr) }
    }

    /// The scalar that has the low bits of an unsigned integer of 32 bits at least.
    fn with_bits(&mut self, expr: Expr, target: Scalar) -> Result<Expr> {
        let expression = match target {
            Scalar::F16 => Expression::As {
                expr: self.math(M::Unpack2x16float, &[expr]).and_then(|it| self.extract(it, &[0]))?,
                target,
            },
            Scalar::F32 | Scalar::F64 => {
                Expression::Bitcast { expr, ty: self.cx.insert_type(target.to_inner_scalar()) }
            }
            Scalar::U32 | Scalar::U64 => return Ok(expr),
            _ => Expression::As { expr, target },
        };
        self.build(expression)
    }
}
