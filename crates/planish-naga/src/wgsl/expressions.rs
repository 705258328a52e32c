//! Expressions, with only the parentheses that WGSL needs.

use naga::back::binary_operation_str;
use naga::{BinaryOperator as B, Expression, Literal, ScalarKind, TypeInner, UnaryOperator};

use super::Printer;
use super::literals::{Context, is_negative};
use super::memory::CONTROL;
use crate::error::{Result, lacks};
use crate::operands::Expr;

/// The precedence of an expression. WGSL has no order among the last two kinds.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Level {
    Postfix,
    Unary,
    Product,
    Sum,
    Shift,
    Comparison,
    Bitwise(B),
    Logical(B),
}

fn level_of(operator: B) -> Level {
    match operator {
        B::Multiply | B::Divide | B::Modulo => Level::Product,
        B::Add | B::Subtract => Level::Sum,
        B::ShiftLeft | B::ShiftRight => Level::Shift,
        B::And | B::InclusiveOr | B::ExclusiveOr => Level::Bitwise(operator),
        B::LogicalAnd | B::LogicalOr => Level::Logical(operator),
        _ => Level::Comparison,
    }
}

/// A binary operation as it is written.
#[derive(Clone, Copy)]
pub struct Operation {
    pub operator: B,
    pub left: Expr,
    pub right: Expr,
    /// What is written in place of `right`.
    pub negated: Option<Literal>,
}

impl<'a> Printer<'a> {
    /// What an expression is, unless it is written as the name of its `let`.
    pub fn nested(&self, at: Expr) -> Option<&'a Expression> {
        self.body.as_ref().is_none_or(|body| body.lets[at.index()].is_none()).then(|| &self.arena()[at])
    }

    pub fn as_literal(&self, at: Expr) -> Option<Literal> {
        match *self.nested(at)? {
            Expression::Literal(literal) => Some(literal),
            Expression::ZeroValue(ty) => match self.module.types[ty].inner {
                TypeInner::Scalar(scalar) => Literal::zero(scalar),
                _ => None,
            },
            Expression::Constant(it) => crate::overrides::literal_of(self.module, self.module.constants[it].init)
                .filter(|_| matches!(self.inner(at), TypeInner::Scalar(_))),
            _ => None,
        }
    }

    pub fn as_operation(&self, at: Expr) -> Option<Operation> {
        let &Expression::Binary { op: mut operator, mut left, mut right } = self.nested(at)? else { return None };
        // Arithmetic takes a scalar beside a vector.
        let scalar =
            |at: Expr| if let Some(&Expression::Splat { value, .. }) = self.nested(at) { Some(value) } else { None };
        if level_of(operator) <= Level::Sum
            && matches!((self.inner(left), self.inner(right)), (TypeInner::Vector { .. }, TypeInner::Vector { .. }))
        {
            match (scalar(left), scalar(right)) {
                (_, Some(value)) => right = value,
                (Some(value), _) => left = value,
                _ => {}
            }
        }
        let negated = match (operator, self.as_literal(right)) {
            (B::Add, Some(Literal::I32(value @ -0x7FFF_FFFF..0))) => Some(Literal::I32(-value)),
            (B::Add, Some(Literal::U32(value @ 0xFFFF_0000..))) => Some(Literal::U32(value.wrapping_neg())),
            _ => None,
        };
        // `&&` and `||` take no vectors. They may skip their second operand, so that must not hold a derivative.
        let converges =
            self.body.as_ref().is_some_and(|body| body.nesting.states[right.index()].reads.contains(&(CONTROL as u32)));
        let is_eager = converges || matches!(self.inner(left), TypeInner::Vector { .. });
        operator = match operator {
            _ if negated.is_some() => B::Subtract,
            B::LogicalAnd if is_eager => B::And,
            B::LogicalOr if is_eager => B::InclusiveOr,
            _ => operator,
        };
        Some(Operation { operator, left, right, negated })
    }

    fn level(&self, at: Expr) -> Level {
        match self.nested(at) {
            Some(Expression::Binary { .. }) => self.as_operation(at).map_or(Level::Postfix, |it| level_of(it.operator)),
            Some(Expression::Unary { .. }) => Level::Unary,
            Some(&Expression::Load { pointer }) if matches!(self.arena()[pointer], Expression::FunctionArgument(_)) => {
                Level::Unary
            }
            _ if self.as_literal(at).is_some_and(is_negative) => Level::Unary,
            _ => Level::Postfix,
        }
    }

    pub fn parenthesised(&mut self, is_needed: bool, write: impl FnOnce(&mut Self) -> Result<()>) -> Result<()> {
        self.put(if is_needed { "(" } else { "" });
        write(self)?;
        self.put(if is_needed { ")" } else { "" });
        Ok(())
    }

    fn within(&mut self, at: Expr, loosest: Level, context: Context) -> Result<()> {
        self.parenthesised(self.level(at) > loosest, |it| it.expression(at, context))
    }

    /// An expression that is not the last of its list. `f(a < b, c > d)` would be read as a template.
    pub fn argument(&mut self, at: Expr, context: Context) -> Result<()> {
        let mut last = self.as_operation(at);
        if let Some(Operation { operator: B::LogicalAnd | B::LogicalOr, right, .. }) = last {
            last = self.as_operation(right);
        }
        self.parenthesised(last.is_some_and(|it| it.operator == B::Less), |it| it.expression(at, context))
    }

    pub fn arguments(&mut self, arguments: impl IntoIterator<Item = (Expr, Context)>) -> Result<()> {
        self.put("(");
        let mut arguments = arguments.into_iter().peekable();
        while let Some((argument, context)) = arguments.next() {
            match arguments.peek() {
                Some(_) => {
                    self.argument(argument, context)?;
                    self.put(", ");
                }
                None => self.expression(argument, context)?,
            }
        }
        self.put(")");
        Ok(())
    }

    /// A literal takes its type from the operand beside it, unless that is a literal too.
    pub fn beside(&self, other: Expr) -> Context {
        if self.as_literal(other).is_some() { Context::Free } else { Context::Typed }
    }

    pub fn operation(&mut self, Operation { operator, left, right, negated }: Operation) -> Result<()> {
        let level = level_of(operator);
        let [loosest_left, loosest_right] = match level {
            Level::Product => [Level::Product, Level::Unary],
            Level::Sum => [Level::Sum, Level::Product],
            // `a < b >> c` would be read as a template.
            Level::Comparison => [Level::Shift, if operator == B::Less { Level::Sum } else { Level::Shift }],
            Level::Logical(_) => [Level::Comparison; 2],
            _ => [Level::Unary; 2],
        };
        let is_chain = level > Level::Comparison && self.level(left) == level;
        let context = if level == Level::Shift { Context::Free } else { self.beside(right) };
        self.within(left, if is_chain { level } else { loosest_left }, context)?;
        self.out.extend([" ", binary_operation_str(operator), " "]);
        let context = if level == Level::Shift { Context::Typed } else { self.beside(left) };
        match negated {
            Some(literal) => self.literal(literal, context),
            None => self.within(right, loosest_right, context),
        }
    }

    /// The opposite of a condition.
    pub fn negation(&mut self, at: Expr) -> Result<()> {
        let of_integers =
            self.as_operation(at).filter(|it| self.inner(it.left).scalar_kind() != Some(ScalarKind::Float));
        match (
            self.nested(at),
            of_integers.and_then(|it| Some(Operation { operator: crate::operators::opposite(it.operator)?, ..it })),
        ) {
            (Some(&Expression::Unary { op: UnaryOperator::LogicalNot, expr }), _) => {
                self.expression(expr, Context::Free)
            }
            (_, Some(opposite)) => self.operation(opposite),
            _ => {
                self.put("!");
                self.within(at, Level::Unary, Context::Free)
            }
        }
    }

    pub fn expression(&mut self, at: Expr, context: Context) -> Result<()> {
        const MAX_BYTES: usize = 1 << 30;
        if self.out.len() > MAX_BYTES {
            return Err(lacks("a shader of more than 1 GiB"));
        }
        let Some(expression) = self.nested(at) else {
            self.out.extend(self.body.as_ref().and_then(|body| body.lets[at.index()]));
            return Ok(());
        };
        if let Some(literal) = self.as_literal(at) {
            return self.literal(literal, context);
        }
        match *expression {
            Expression::FunctionArgument(index) => {
                self.out.extend(self.body.as_ref().map(|body| body.arguments[index as usize]))
            }
            Expression::LocalVariable(_)
            | Expression::GlobalVariable(_)
            | Expression::Access { .. }
            | Expression::AccessIndex { .. } => {
                self.put(if self.inner(at).pointer_space().is_some() { "&" } else { "" });
                self.place(at)?;
            }
            Expression::Load { pointer } if self.inner(pointer).is_atomic_pointer(&self.module.types) => {
                self.put("atomicLoad");
                self.arguments([(pointer, Context::Free)])?;
            }
            Expression::Load { pointer } => self.place(pointer)?,
            Expression::Constant(it) => {
                let name = self.module.constants[it].name.as_deref().unwrap_or("TABLE");
                self.out.push(
                    *self.constants[it.index()]
                        .get_or_insert_with(|| self.symbols.add(super::symbols::Kind::Global, name)),
                );
            }
            Expression::Override(it) => self.override_value(it)?,
            Expression::ZeroValue(_)
            | Expression::Compose { .. }
            | Expression::Splat { .. }
            | Expression::As { .. } => {
                self.resolved_type(self.resolution(at))?;
                let mut parts = smallvec::SmallVec::<[Expr; 4]>::new();
                crate::operands::of_expression(expression, |&part| parts.push(part));
                let context = if matches!(expression, Expression::As { .. }) { Context::Free } else { Context::Typed };
                self.arguments(parts.into_iter().map(|part| (part, context)))?;
            }
            Expression::Bitcast { expr, ty } => {
                self.put("bitcast<");
                self.ty(ty)?;
                self.put(">");
                self.arguments([(expr, Context::Free)])?;
            }
            Expression::Swizzle { size, vector, pattern } => {
                self.within(vector, Level::Postfix, Context::Free)?;
                self.put(".");
                self.out.extend(pattern[..size as usize].iter().map(|&it| naga::back::COMPONENTS[it as usize]));
            }
            Expression::Unary { op, expr } => {
                self.put(match op {
                    UnaryOperator::Negate => "-",
                    UnaryOperator::LogicalNot => "!",
                    UnaryOperator::BitwiseNot => "~",
                });
                self.within(expr, Level::Postfix, Context::Free)?;
            }
            Expression::Binary { .. } => self.as_operation(at).into_iter().try_for_each(|it| self.operation(it))?,
            _ => match self.body.as_ref().and_then(|body| body.nesting.deferred.get(&at)) {
                Some(statement) => self.call(statement)?,
                None => self.built_in(expression)?,
            },
        }
        Ok(())
    }

    /// What a pointer points to, or a part of a value.
    pub fn place(&mut self, at: Expr) -> Result<()> {
        let base = match self.arena()[at] {
            Expression::Access { base, .. } | Expression::AccessIndex { base, .. } => base,
            Expression::LocalVariable(variable) => {
                self.out.extend(self.body.as_ref().map(|body| body.locals[variable.index()]));
                return Ok(());
            }
            Expression::GlobalVariable(variable) => {
                self.variable(variable);
                return Ok(());
            }
            _ => {
                self.put("*");
                return self.expression(at, Context::Free);
            }
        };
        let pointee = self.inner(base).pointer_base_type();
        match pointee {
            Some(_) => {
                self.parenthesised(matches!(self.arena()[base], Expression::FunctionArgument(_)), |it| it.place(base))?
            }
            None => self.within(base, Level::Postfix, Context::Free)?,
        }
        let whole = pointee.as_ref().unwrap_or(self.resolution(base));
        match (&self.arena()[at], whole.inner_with(&self.module.types), whole.handle()) {
            (&Expression::AccessIndex { index, .. }, TypeInner::Vector { .. }, _) => {
                self.out.extend(['.', naga::back::COMPONENTS[index as usize]])
            }
            (&Expression::AccessIndex { index, .. }, TypeInner::Struct { .. }, Some(ty)) => {
                self.put(".");
                self.member(ty, index);
            }
            (&Expression::AccessIndex { index, .. }, ..) => self.show(format_args!("[{index}]")),
            (&Expression::Access { index, .. }, ..) => {
                self.put("[");
                self.expression(index, Context::Count)?;
                self.put("]");
            }
            _ => {}
        }
        Ok(())
    }
}
