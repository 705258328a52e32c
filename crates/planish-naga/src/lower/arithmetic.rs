//! Instructions that only compute. SPIR-V takes its signedness from the opcode and naga from the types,
//! so operands and results are converted where those differ.

use naga::ScalarKind::{self, Float, Sint, Uint};
use naga::{
    BinaryOperator as B, Expression, Literal, MathFunction as M, RelationalFunction, Scalar, Statement, UnaryOperator,
};
use planish_ir::{Op, Shape, Type, Value};

use super::function::Lowering;
use super::types::scalar_of;
use crate::Target;
use crate::error::{Result, lacks};
use crate::operands::Expr;
use crate::operators::{Takes, binary_operator, math_function};
use crate::overrides::literal;
use crate::types::vector_size;

impl Lowering<'_, '_> {
    pub fn operation(&mut self, op: Op, ty: Type, values: &[Value], literals: &[u32]) -> Result<Expr> {
        match (op, values) {
            (Op::CompositeConstruct, _) => self.construct(ty, values),
            (Op::CompositeExtract, &[whole]) => self.value(whole).and_then(|whole| self.extract(whole, literals)),
            (Op::VectorShuffle, &[a, b]) => self.shuffle(ty, [a, b], literals),
            (Op::VectorExtractDynamic, &[vector, index]) => {
                self.value(vector).and_then(|base| self.element(base, self.view.ty(vector), index))
            }
            (Op::CopyObject, &[only]) => self.value(only),
            (Op::CopyLogical, &[only]) => self.value(only).and_then(|it| self.relaid(it, self.view.ty(only), ty)),
            (Op::Select, &[condition, yes, no]) => self.select(ty, condition, yes, no),
            (Op::Bitcast, &[only]) => self.bitcast(ty, only),
            (Op::ConvertFToU | Op::ConvertUToF | Op::UConvert, &[only]) => self.conversion(ty, only, Uint),
            (Op::ConvertFToS | Op::ConvertSToF | Op::SConvert | Op::FConvert, &[only]) => {
                self.conversion(ty, only, Sint)
            }
            (Op::FNegate, &[only]) => self.value(only).and_then(|it| self.unary(UnaryOperator::Negate, it)),
            (Op::LogicalNot, &[only]) => self.value(only).and_then(|it| self.unary(UnaryOperator::LogicalNot, it)),
            (Op::SNegate | Op::Not, &[only]) => {
                let (operator, kind) = if op == Op::Not {
                    (UnaryOperator::BitwiseNot, self.kind(only)?)
                } else {
                    (UnaryOperator::Negate, Sint)
                };
                let result = self.operand(only, kind).and_then(|it| self.unary(operator, it))?;
                self.typed(result, kind, ty)
            }
            (Op::Any | Op::All, &[only]) => {
                let fun = if op == Op::Any { RelationalFunction::Any } else { RelationalFunction::All };
                self.value(only).and_then(|argument| self.build(Expression::Relational { fun, argument }))
            }
            (Op::VectorTimesScalar | Op::MatrixTimesScalar, &[a, b])
            | (Op::VectorTimesMatrix | Op::MatrixTimesVector | Op::MatrixTimesMatrix, &[a, b]) => {
                let (a, b) = (self.value(a)?, self.value(b)?);
                self.binary(B::Multiply, a, b)
            }
            _ => match (binary_operator(op), values) {
                (Some((operator, takes)), &[a, b]) => self.arithmetic(operator, takes, ty, [a, b]),
                _ => match math_function(op).filter(|_| op != Op::OuterProduct) {
                    Some((function, takes)) => self.built_in(function, takes, ty, values),
                    None => self.expansion(op, ty, values, literals),
                },
            },
        }
    }

    fn built_in(&mut self, function: M, takes: Takes, ty: Type, values: &[Value]) -> Result<Expr> {
        let kind = self.common_kind(takes, ty, values)?;
        let arguments: Vec<Expr> = values.iter().map(|&it| self.operand(it, kind)).collect::<Result<_>>()?;
        let needs_vectors = matches!(function, M::Normalize | M::Reflect | M::Refract | M::FaceForward);
        if needs_vectors && self.view.globals.member_count(ty).is_none() {
            return self.in_a_plane(function, ty, arguments);
        }
        let result = self.math(function, &arguments)?;
        // A function of floats gives an integer only by packing them.
        self.typed(result, if kind == Float { Uint } else { kind }, ty)
    }

    /// A geometric function of scalars, as that of vectors along the first axis.
    fn in_a_plane(&mut self, function: M, ty: Type, mut arguments: Vec<Expr>) -> Result<Expr> {
        let scalar = scalar_of(self.view.globals, ty)?;
        let (ty, zero) = (self.cx.insert_type(scalar.to_inner_vector(naga::VectorSize::Bi)), self.scalar(scalar, 0)?);
        // The last of `refract`'s is a ratio.
        let vectors = arguments.len() - usize::from(function == M::Refract);
        for argument in &mut arguments[..vectors] {
            *argument = self.emit(Expression::Compose { ty, components: vec![*argument, zero] });
        }
        let result = self.math(function, &arguments)?;
        self.extract(result, &[0])
    }

    pub fn kind(&self, value: Value) -> Result<ScalarKind> {
        Ok(scalar_of(self.view.globals, self.view.ty(value))?.kind)
    }

    /// The signedness that needs the fewest conversions. A constant needs none.
    fn common_kind(&self, takes: Takes, ty: Type, operands: &[Value]) -> Result<ScalarKind> {
        if let Takes::Kind(kind) = takes {
            return Ok(kind);
        }
        let mut votes = 0;
        let variable =
            operands.iter().filter(|&&it| !self.view.globals.is_constant(it)).map(|&it| (self.view.ty(it), 2));
        for (ty, weight) in variable.chain([(ty, 1)]) {
            match scalar_of(self.view.globals, ty)?.kind {
                Sint => votes += weight,
                Uint => votes -= weight,
                _ => {}
            }
        }
        Ok(if votes > 0 { Sint } else { Uint })
    }

    /// A value, as signed or unsigned as `kind` if both are integers.
    pub fn operand(&mut self, value: Value, kind: ScalarKind) -> Result<Expr> {
        let (globals, ty) = (self.view.globals, self.view.ty(value));
        let own = scalar_of(globals, ty)?;
        if !matches!((own.kind, kind), (Sint, Uint) | (Uint, Sint)) {
            return self.value(value);
        }
        match self.casts.get(&value).filter(|&&cast| self.structure.is_visible(cast, self.position)) {
            Some(&cast) => self.value(cast),
            None => self.converted(value, Scalar { kind, ..own }),
        }
    }

    /// An integer as one of another type. It is extended as its own type says.
    fn converted(&mut self, value: Value, target: Scalar) -> Result<Expr> {
        let (globals, ty) = (self.view.globals, self.view.ty(value));
        let own = scalar_of(globals, ty)?;
        if own == target {
            return self.value(value);
        }
        match globals.as_splat(value).filter(|&bits| own.width == target.width || bits < 1 << 15) {
            Some(bits) => Ok(self.splat(ty, literal(target, bits))),
            None => self.value(value).and_then(|expr| self.build(Expression::As { expr, target })),
        }
    }

    /// A result that has the signedness `kind`, as one of the type `ty`.
    pub fn typed(&mut self, expr: Expr, kind: ScalarKind, ty: Type) -> Result<Expr> {
        let target = scalar_of(self.view.globals, ty)?;
        if matches!((kind, target.kind), (Sint, Uint) | (Uint, Sint)) {
            self.build(Expression::As { expr, target })
        } else {
            Ok(expr)
        }
    }

    /// An integer of 32 bits, for an index or a coordinate.
    pub fn index(&mut self, value: Value) -> Result<Expr> {
        self.converted(value, Scalar { kind: self.kind(value)?, width: 4 })
    }

    pub fn unsigned(&mut self, value: Value) -> Result<Expr> {
        self.converted(value, Scalar::U32)
    }

    pub fn unary(&mut self, op: UnaryOperator, expr: Expr) -> Result<Expr> {
        self.build(Expression::Unary { op, expr })
    }

    pub fn binary(&mut self, op: B, left: Expr, right: Expr) -> Result<Expr> {
        self.build(Expression::Binary { op, left, right })
    }

    pub fn math(&mut self, fun: M, arguments: &[Expr]) -> Result<Expr> {
        let [arg, arg1, arg2, arg3] = [0, 1, 2, 3].map(|position| arguments.get(position).copied());
        let arg = arg.ok_or_else(|| lacks(format!("{fun:?} without an operand")))?;
        self.build(Expression::Math { fun, arg, arg1, arg2, arg3 })
    }

    fn arithmetic(&mut self, operator: B, takes: Takes, ty: Type, operands: [Value; 2]) -> Result<Expr> {
        let is_shift = matches!(operator, B::ShiftLeft | B::ShiftRight);
        let kind = self.common_kind(takes, ty, &operands[..if is_shift { 1 } else { 2 }])?;
        let left = self.operand(operands[0], kind)?;
        let right = if is_shift { self.unsigned(operands[1])? } else { self.operand(operands[1], kind)? };
        // `&&` and `||` take no vectors.
        let operator = match (operator, self.view.globals.shape(ty)) {
            (B::LogicalAnd, Shape::Vector { .. }) => B::And,
            (B::LogicalOr, Shape::Vector { .. }) => B::InclusiveOr,
            _ => operator,
        };
        let result = self.binary(operator, left, right)?;
        self.typed(result, kind, ty)
    }

    /// `kind` is the signedness of the integers on either side.
    fn conversion(&mut self, ty: Type, value: Value, kind: ScalarKind) -> Result<Expr> {
        let (mut expr, to) = (self.operand(value, kind)?, scalar_of(self.view.globals, ty)?);
        let target = if to.kind == Float { to } else { Scalar { kind, ..to } };
        // naga's writers cannot make a narrow integer of a float.
        if self.kind(value)? == Float && to.kind != Float && to.width < 4 {
            expr = self.build(Expression::As { expr, target: Scalar { kind, width: 4 } })?;
        }
        let result = self.build(Expression::As { expr, target })?;
        self.typed(result, target.kind, ty)
    }

    fn bitcast(&mut self, ty: Type, value: Value) -> Result<Expr> {
        let globals = self.view.globals;
        if globals.has_pointer(ty) || globals.has_pointer(self.view.ty(value)) {
            return Err(lacks("physical pointers"));
        }
        let (from, to) = (scalar_of(globals, self.view.ty(value))?, scalar_of(globals, ty)?);
        if from.width == to.width && from.kind != Float && to.kind != Float {
            return self.operand(value, to.kind);
        }
        if from.width != to.width {
            return self.regrouped(ty, value);
        }
        let (expr, ty) = (self.value(value)?, self.cx.ty(ty)?);
        self.build(Expression::Bitcast { expr, ty })
    }

    fn select(&mut self, ty: Type, condition: Value, yes: Value, no: Value) -> Result<Expr> {
        let globals = self.view.globals;
        let is_number = matches!(globals.scalar_shape(ty), Shape::Bool | Shape::Int { .. } | Shape::Float { .. });
        if is_number && globals.member_count(ty) == globals.member_count(self.view.ty(condition)) {
            let target = scalar_of(globals, ty)?;
            let one = Literal::one(target).map(crate::overrides::bits_of);
            if globals.as_splat(no) == Some(0) && globals.as_splat(yes) == one {
                return self.value(condition).and_then(|expr| self.build(Expression::As { expr, target }));
            }
        }
        let is_scalar = globals.member_count(self.view.ty(condition)).is_none();
        let (mut condition, accept, reject) = (self.value(condition)?, self.value(yes)?, self.value(no)?);
        if is_number {
            // With one condition, naga writes `?:`, which is a branch.
            if let (Target::Glsl, true, Some(size)) =
                (self.cx.target, is_scalar, vector_size(globals.leaves(ty) as usize))
            {
                condition = self.emit(Expression::Splat { size, value: condition });
            }
            return self.build(Expression::Select { condition, accept, reject });
        }
        if globals.has_handle(ty) {
            return Err(lacks("a pointer or a texture that is chosen at run time"));
        }
        let ty = self.cx.ty(ty)?;
        let pointer = self.variable(None, ty);
        self.store(pointer, reject);
        let accept = naga::Block::from_vec(vec![Statement::Store { pointer, value: accept }]);
        self.push(Statement::If { condition, accept, reject: naga::Block::new() });
        Ok(self.load(pointer))
    }
}
