//! Calls of built-in functions, and of the shader's own.

use naga::common::wgsl::TryToWgsl;
use naga::{
    AtomicFunction, CollectiveOperation, DerivativeAxis, DerivativeControl, Direction, Expression, GatherMode,
    ImageQuery, MathFunction as M, RelationalFunction, SampleLevel, Statement, TypeInner,
};
use smallvec::SmallVec;

use super::Printer;
use super::literals::Context;
use super::symbols::Kind;
use crate::error::{Result, lacks};
use crate::operands::{self, Expr};
use crate::uniformity::{self, Demands};

type Operands = SmallVec<[Expr; 8]>;

fn atomic_name(function: AtomicFunction) -> &'static str {
    match function {
        AtomicFunction::Add => "Add",
        AtomicFunction::Subtract => "Sub",
        AtomicFunction::And => "And",
        AtomicFunction::InclusiveOr => "Or",
        AtomicFunction::ExclusiveOr => "Xor",
        AtomicFunction::Min => "Min",
        AtomicFunction::Max => "Max",
        AtomicFunction::Exchange { compare: None } => "Exchange",
        AtomicFunction::Exchange { compare: Some(_) } => "CompareExchangeWeak",
    }
}

impl Printer<'_> {
    /// naga's operands are visited in the order of WGSL's arguments.
    pub fn built_in(&mut self, expression: &Expression) -> Result<()> {
        let mut operands = Operands::new();
        operands::of_expression(expression, |&operand| operands.push(operand));
        // How many of the first operands have one scalar type.
        let mut alike = 0;
        match *expression {
            Expression::Select { .. } => {
                alike = 2;
                self.put("select");
            }
            Expression::Math { fun: M::Inverse, arg, .. } => self.inverse(arg),
            Expression::Math { fun, .. } => {
                alike = if matches!(fun, M::Ldexp | M::ExtractBits | M::InsertBits) { 0 } else { operands.len() };
                self.put(fun.try_to_wgsl().ok_or_else(|| lacks(format!("the function {fun:?}")))?);
            }
            Expression::Relational { fun: RelationalFunction::All, .. } => self.put("all"),
            Expression::Relational { fun: RelationalFunction::Any, .. } => self.put("any"),
            Expression::ArrayLength(_) => self.put("arrayLength"),
            Expression::Derivative { axis, ctrl, .. } => {
                self.put(match axis {
                    DerivativeAxis::X => "dpdx",
                    DerivativeAxis::Y => "dpdy",
                    DerivativeAxis::Width => "fwidth",
                });
                if ctrl != DerivativeControl::None {
                    self.show(format_args!("{ctrl:?}"));
                }
            }
            Expression::ImageLoad { .. } => self.put("textureLoad"),
            Expression::ImageQuery { query: ImageQuery::Size { .. }, .. } => self.put("textureDimensions"),
            Expression::ImageQuery { query, .. } => self.show(format_args!("texture{query:?}")),
            Expression::ImageSample { .. } => return self.sample(expression, operands),
            Expression::Relational { fun, .. } => return Err(lacks(format!("the function {fun:?}"))),
            _ => return Err(lacks(format!("{expression:?}"))),
        }
        let anchor = operands[..alike].iter().position(|&it| self.as_literal(it).is_none()).unwrap_or(0);
        let context =
            |position: usize| if position < alike && position != anchor { Context::Typed } else { Context::Free };
        self.arguments(operands.into_iter().enumerate().map(|(position, operand)| (operand, context(position))))
    }

    fn sample(&mut self, expression: &Expression, operands: Operands) -> Result<()> {
        let &Expression::ImageSample { image, gather, offset, level, depth_ref, clamp_to_edge, .. } = expression else {
            return Ok(());
        };
        let is_depth = matches!(self.inner(image), TypeInner::Image { class, .. } if class.is_depth());
        self.put(if gather.is_some() { "textureGather" } else { "textureSample" });
        self.put(if depth_ref.is_some() { "Compare" } else { "" });
        self.put(match level {
            _ if gather.is_some() => "",
            _ if clamp_to_edge => "BaseClampToEdge",
            SampleLevel::Auto => "",
            SampleLevel::Zero | SampleLevel::Exact(_) => "Level",
            SampleLevel::Bias(_) => "Bias",
            SampleLevel::Gradient { .. } => "Grad",
        });
        self.put("(");
        if let Some(component) = gather
            && !is_depth
        {
            self.show(format_args!("{}, ", component as u8));
        }
        for (position, &operand) in operands[..operands.len() - usize::from(offset.is_some())].iter().enumerate() {
            self.put(if position > 0 { ", " } else { "" });
            self.expression(operand, Context::Free)?;
        }
        if level == SampleLevel::Zero && gather.is_none() && depth_ref.is_none() && !clamp_to_edge {
            self.put(", 0");
        }
        if let Some(offset) = offset {
            // It must be a constant expression, which the name of a `let` is not.
            self.put(", ");
            let name = self.body.as_mut().and_then(|body| body.lets[offset.index()].take());
            self.expression(offset, Context::Free)?;
            self.body.iter_mut().for_each(|body| body.lets[offset.index()] = name);
        }
        self.put(")");
        Ok(())
    }

    /// A statement that WGSL writes as a call.
    pub fn call(&mut self, statement: &Statement) -> Result<()> {
        let mut operands = Operands::new();
        operands::of_statement(statement, |&operand| operands.push(operand));
        let mut context = Context::Free;
        if uniformity::of_statement(statement) == Demands::SUBGROUP {
            self.enable_subgroups();
        }
        match *statement {
            Statement::Call { function, .. } => {
                context = Context::Typed;
                self.out.push(self.functions[function.index()]);
            }
            Statement::Store { .. } | Statement::Atomic { .. } => {
                context = Context::Typed;
                self.put("atomic");
                self.put(match statement {
                    Statement::Atomic { fun, .. } => atomic_name(*fun),
                    _ => "Store",
                });
            }
            Statement::ImageAtomic { fun, .. } => self.show(format_args!("textureAtomic{}", atomic_name(fun))),
            Statement::ImageStore { .. } => self.put("textureStore"),
            Statement::WorkGroupUniformLoad { .. } => self.put("workgroupUniformLoad"),
            Statement::SubgroupBallot { predicate: None, .. } => {
                self.put("subgroupBallot(true)");
                return Ok(());
            }
            Statement::SubgroupBallot { .. } => self.put("subgroupBallot"),
            Statement::SubgroupCollectiveOperation { op, collective_op, .. } => {
                let scan = match collective_op {
                    CollectiveOperation::Reduce => "",
                    CollectiveOperation::InclusiveScan => "Inclusive",
                    CollectiveOperation::ExclusiveScan => "Exclusive",
                };
                self.show(format_args!("subgroup{scan}{op:?}"));
            }
            Statement::SubgroupGather { mode, .. } => self.put(match mode {
                GatherMode::BroadcastFirst => "subgroupBroadcastFirst",
                GatherMode::Broadcast(_) => "subgroupBroadcast",
                GatherMode::Shuffle(_) => "subgroupShuffle",
                GatherMode::ShuffleDown(_) => "subgroupShuffleDown",
                GatherMode::ShuffleUp(_) => "subgroupShuffleUp",
                GatherMode::ShuffleXor(_) => "subgroupShuffleXor",
                GatherMode::QuadBroadcast(_) => "quadBroadcast",
                GatherMode::QuadSwap(Direction::X) => "quadSwapX",
                GatherMode::QuadSwap(Direction::Y) => "quadSwapY",
                GatherMode::QuadSwap(Direction::Diagonal) => "quadSwapDiagonal",
            }),
            Statement::DebugPrintf { ref format, .. } => {
                self.extensions.insert("wgpu_debug_printf");
                let format = self.symbols.add(Kind::Member, format!("\"{}\"", format.replace('"', "'")));
                let rest = self.aside(|it| it.arguments(operands.iter().map(|&operand| (operand, context))))?;
                self.show(format_args!(
                    "debugPrintf({format}{}{}",
                    if operands.is_empty() { "" } else { ", " },
                    &rest[1..]
                ));
                return Ok(());
            }
            _ => return Err(lacks("a search for a bit in a ballot")),
        }
        self.arguments(operands.into_iter().map(|operand| (operand, context)))
    }

    fn inverse(&mut self, matrix: Expr) {
        let &TypeInner::Matrix { columns, scalar, .. } = self.inner(matrix) else { return };
        let known = self.inverses.iter().find(|it| (it.0, it.1) == (scalar, columns as u8)).map(|it| it.2);
        let symbol = known.unwrap_or_else(|| self.symbols.add(Kind::Global, "inverse"));
        if known.is_none() {
            self.inverses.push((scalar, columns as u8, symbol));
        }
        self.out.push(symbol);
    }

    /// WGSL has no `inverse`. By Cramer's rule, each element is a ratio of two determinants.
    pub fn inverse_functions(&mut self) {
        use super::symbols::{CLOSE, OPEN};
        for (scalar, size, name) in std::mem::take(&mut self.inverses) {
            let [m, result, column, row, other] =
                ["m", "result", "column", "row", "other"].map(|it| self.symbols.add(Kind::Local, it));
            let [matrix, vector] = [size, 1].map(|columns| {
                self.numeric_type(scalar, size, columns);
                self.out.pop().unwrap_or_default()
            });
            self.show(format_args!(
                "fn {name}({OPEN}{m}: {matrix}) -> {matrix} {{
    var {result}: {matrix};
    for (var {column} = 0; {column} < {size}; {column}++) {{
        for (var {row} = 0; {row} < {size}; {row}++) {{
            var {other} = {m};
            {other}[{row}] = {vector}();
            {other}[{row}][{column}] = 1;
            {result}[{column}][{row}] = determinant({other});
        }}
    }}
    return {result} * (1 / determinant({m}));{CLOSE}
}}\n\n"
            ));
        }
    }
}
