//! Statements.

use naga::{
    Barrier, BinaryOperator as B, Expression, Handle, Literal, LocalVariable, ScalarKind, Statement, SwitchCase,
    SwitchValue, TypeInner,
};

use super::Printer;
use super::expressions::Operation;
use super::literals::Context;
use super::scopes::assigned;
use super::symbols::{CLOSE, Kind, OPEN};
use crate::error::{Result, lacks};
use crate::operands::{self, Expr};

/// The deepest nesting of braces that WGSL promises.
const MAX_BRACES: usize = 127;

/// The last statement that was printed in a block.
#[derive(Clone, Copy, Default)]
pub struct Latest {
    /// Where its line starts.
    pub start: usize,
    /// The variable that it assigns, and whether it declares that too.
    pub assigns: Option<(Handle<LocalVariable>, bool)>,
}

impl<'a> Printer<'a> {
    pub fn statements(&mut self, block: &'a [Statement]) -> Result<Latest> {
        let mut latest = Latest::default();
        for (position, statement) in block.iter().enumerate() {
            let Some(body) = &self.body else { break };
            let target = assigned(body.function, statement);
            let declared: smallvec::SmallVec<[_; 2]> = body.scopes.declared_before(statement).into();
            for &variable in declared.iter().filter(|&&it| Some(it) != target) {
                latest = Latest { start: self.out.len(), assigns: Some((variable, true)) };
                self.declare(variable, None)?;
            }
            let after_declarations = self.out.len();
            let is_declaration = target.is_some_and(|it| declared.contains(&it));
            match (statement, target) {
                (&Statement::Store { value, .. }, Some(variable)) if is_declaration => {
                    self.declare(variable, Some(value))?
                }
                (Statement::Loop { .. }, _) => {
                    self.loops += 1;
                    self.repetition(statement, latest)?;
                    self.loops -= 1;
                }
                (Statement::MemoryBarrier(barrier), _) => self.memory_barrier(*barrier, block, position)?,
                _ => self.statement(statement)?,
            }
            if self.out.len() != after_declarations || matches!(statement, Statement::Loop { .. }) {
                latest = Latest { start: after_declarations, assigns: target.map(|it| (it, is_declaration)) };
            }
        }
        Ok(latest)
    }

    /// Whether nothing is printed for a statement.
    pub fn is_silent(&self, statement: &Statement) -> bool {
        let (Statement::Emit(run), Some(body)) = (statement, &self.body) else { return false };
        body.scopes.declared_before(statement).is_empty()
            && !run.clone().any(|at| body.nesting.states[at.index()].is_let)
    }

    pub fn open_block(&mut self) -> Result<()> {
        self.out.extend(['{', OPEN]);
        self.indent += 1;
        if self.indent > MAX_BRACES { Err(lacks(format!("statements nested over {MAX_BRACES} deep"))) } else { Ok(()) }
    }

    pub fn close_block(&mut self) {
        self.indent -= 1;
        if !self.out.ends_with(OPEN) {
            self.new_line();
        }
        self.out.extend([CLOSE, '}']);
    }

    fn block(&mut self, block: &'a [Statement]) -> Result<()> {
        self.open_block()?;
        self.statements(block)?;
        self.close_block();
        Ok(())
    }

    pub fn declare(&mut self, variable: Handle<LocalVariable>, value: Option<Expr>) -> Result<()> {
        let Some(body) = &mut self.body else { return Ok(()) };
        let declared = &body.function.local_variables[variable];
        let symbol = self.symbols.add(Kind::Local, declared.name.as_deref().unwrap_or("v"));
        body.locals[variable.index()] = symbol;
        self.new_line();
        self.put("var ");
        self.out.push(symbol);
        let value = value.filter(|&it| !matches!(self.nested(it), Some(Expression::ZeroValue(_))));
        match (value, &self.module.types[declared.ty].inner) {
            (Some(value), _) => {
                self.put(" = ");
                self.expression(value, Context::Free)?;
            }
            (None, &TypeInner::Scalar(scalar)) if scalar.kind != ScalarKind::Bool => {
                self.put(" = ");
                self.literal(crate::overrides::literal(scalar, 0), Context::Free)?;
            }
            // Without an initialiser, Chrome and wgpu-native clear it only on the first trip.
            (None, _) if self.loops > 0 => {
                self.put(" = ");
                self.ty(declared.ty)?;
                self.put("()");
            }
            (None, _) => {
                self.put(": ");
                self.ty(declared.ty)?;
            }
        }
        self.put(";");
        Ok(())
    }

    /// Gives an expression its `let`, if it is to have one.
    fn bind(&mut self, at: Expr) -> Result<()> {
        let Some(body) = self.body.as_ref().filter(|body| body.nesting.states[at.index()].is_let) else {
            return Ok(());
        };
        let name = if self.style.minify { None } else { body.function.named_expressions.get(&at) };
        let symbol = self.symbols.add(Kind::Local, name.map_or("t", |name| name));
        self.new_line();
        self.put("let ");
        self.out.push(symbol);
        self.put(" = ");
        self.expression(at, Context::Free)?;
        self.put(";");
        self.body.iter_mut().for_each(|body| body.lets[at.index()] = Some(symbol));
        Ok(())
    }

    fn line(&mut self, text: &str) {
        self.new_line();
        self.put(text);
    }

    fn statement(&mut self, statement: &'a Statement) -> Result<()> {
        let is_used = |at: &Expr| self.body.as_ref().is_some_and(|body| body.nesting.states[at.index()].count > 0);
        if let Some(result) = operands::result_of(statement).filter(is_used) {
            return self.bind(result);
        }
        match *statement {
            Statement::Emit(ref run) => run.clone().try_for_each(|at| self.bind(at))?,
            Statement::Block(ref block) => {
                self.new_line();
                self.block(block)?;
            }
            Statement::If { .. } => {
                self.new_line();
                self.selection(statement)?;
            }
            Statement::Switch { selector, ref cases } => self.switch(selector, cases)?,
            Statement::Break => self.line("break;"),
            Statement::Continue => self.line("continue;"),
            Statement::Kill => self.line("discard;"),
            Statement::Return { value: None } => self.line("return;"),
            Statement::Return { value: Some(value) } => {
                self.line("return ");
                self.expression(value, Context::Typed)?;
                self.put(";");
            }
            Statement::ControlBarrier(barrier) => self.barrier(barrier),
            Statement::Store { pointer, value } if !self.inner(pointer).is_atomic_pointer(&self.module.types) => {
                self.assignment(pointer, value)?;
            }
            _ => {
                // Some built-in functions object to their result being dropped.
                let must_use = operands::result_of(statement).is_some()
                    && !matches!(statement, Statement::Call { .. } | Statement::Atomic { .. });
                self.line(if must_use { "_ = " } else { "" });
                self.call(statement)?;
                self.put(";");
            }
        }
        Ok(())
    }

    fn assignment(&mut self, pointer: Expr, value: Expr) -> Result<()> {
        let start = self.out.len();
        self.new_line();
        let first = self.out.len();
        self.place(pointer)?;
        let target = first..self.out.len();
        // Any other assignment may be the last mention of a binding.
        let is_local = matches!(operands::root(self.arena(), pointer), Expression::LocalVariable(_))
            && !self.out[target.clone()].contains('[');
        if is_local && self.is_written_at(value, target.clone())? {
            self.out.truncate(start);
            return Ok(());
        }
        match self.update(value, target)? {
            Some(Operation { operator, right, negated, .. }) => {
                let literal = negated.or(self.as_literal(right));
                let is_step = matches!(literal, Some(Literal::U32(1) | Literal::I32(1)))
                    && matches!(self.inner(value), TypeInner::Scalar(_));
                match operator {
                    B::Add if is_step => self.put("++"),
                    B::Subtract if is_step => self.put("--"),
                    _ => {
                        self.out.extend([" ", naga::back::binary_operation_str(operator), "= "]);
                        match literal {
                            Some(literal) => self.literal(literal, Context::Typed)?,
                            None => self.expression(right, Context::Typed)?,
                        }
                    }
                }
            }
            None => {
                self.put(" = ");
                self.expression(value, Context::Typed)?;
            }
        }
        self.put(";");
        Ok(())
    }

    /// `value` as an operation whose left operand is the text at `target`, which ends the output.
    fn update(&mut self, value: Expr, target: std::ops::Range<usize>) -> Result<Option<Operation>> {
        let Some(operation) = self.as_operation(value) else { return Ok(None) };
        let commutes = match operation.operator {
            B::Add | B::And | B::InclusiveOr | B::ExclusiveOr => true,
            B::Multiply => {
                ![operation.left, operation.right].iter().any(|&it| matches!(self.inner(it), TypeInner::Matrix { .. }))
            }
            B::Subtract | B::Divide | B::Modulo | B::ShiftLeft | B::ShiftRight => false,
            _ => return Ok(None),
        };
        let swapped = commutes.then_some(Operation { left: operation.right, right: operation.left, ..operation });
        for candidate in [operation].into_iter().chain(swapped) {
            if self.is_written_at(candidate.left, target.clone())? {
                return Ok(Some(candidate));
            }
        }
        Ok(None)
    }

    /// Equal text has an equal value, as all of a statement is evaluated at once.
    fn is_written_at(&mut self, at: Expr, text: std::ops::Range<usize>) -> Result<bool> {
        if !matches!(
            self.nested(at),
            Some(Expression::Load { .. } | Expression::Access { .. } | Expression::AccessIndex { .. })
        ) {
            return Ok(false);
        }
        self.expression(at, Context::Free)?;
        let is_same = self.out[text.clone()] == self.out[text.end..];
        self.out.truncate(text.end);
        Ok(is_same)
    }

    /// The expression after `if`, `while` or `switch`. The parser `wgsl_reflect` takes a parenthesis at its start to
    /// enclose it all.
    pub fn header(&mut self, write: impl FnOnce(&mut Self) -> Result<()>) -> Result<()> {
        let start = self.out.len();
        write(self)?;
        if self.out[start..].starts_with('(') {
            self.out.insert(start, '(');
            self.put(")");
        }
        Ok(())
    }

    fn selection(&mut self, mut statement: &'a Statement) -> Result<()> {
        while let Statement::If { condition, accept, reject } = statement {
            self.put("if ");
            self.header(|it| it.expression(*condition, Context::Free))?;
            self.put(" ");
            self.block(accept)?;
            let mut spoken = reject.iter().filter(|it| !self.is_silent(it));
            let declares =
                |it: &Statement| self.body.as_ref().is_some_and(|body| !body.scopes.declared_before(it).is_empty());
            match (spoken.next(), spoken.next()) {
                (None, _) => break,
                (Some(only @ Statement::If { .. }), None) if !declares(only) => {
                    self.put(" else ");
                    statement = only;
                }
                _ => {
                    self.put(" else ");
                    return self.block(reject);
                }
            }
        }
        Ok(())
    }

    fn switch(&mut self, selector: Expr, cases: &'a [SwitchCase]) -> Result<()> {
        self.line("switch ");
        self.header(|it| it.expression(selector, Context::Free))?;
        self.put(" ");
        self.open_block()?;
        for group in cases.split_inclusive(|case| !case.fall_through) {
            let [labels @ .., last] = group else { continue };
            if labels.iter().any(|case| !case.body.is_empty()) {
                return Err(lacks("a case that falls through"));
            }
            self.line(if labels.is_empty() && last.value == SwitchValue::Default { "" } else { "case " });
            for (position, case) in group.iter().enumerate() {
                self.put(if position > 0 { ", " } else { "" });
                match case.value {
                    SwitchValue::I32(value) => self.literal(Literal::I32(value), Context::Typed)?,
                    SwitchValue::U32(value) => self.literal(Literal::U32(value), Context::Typed)?,
                    SwitchValue::Default => self.put("default"),
                }
            }
            self.put(if self.style.minify { "" } else { ": " });
            self.block(&last.body)?;
        }
        self.close_block();
        Ok(())
    }

    fn barrier(&mut self, barrier: Barrier) {
        if barrier.contains(Barrier::SUB_GROUP) {
            self.only_wgpu.insert("subgroupBarrier");
        }
        let names = [
            (Barrier::STORAGE, "storage"),
            (Barrier::WORK_GROUP, "workgroup"),
            (Barrier::SUB_GROUP, "subgroup"),
            (Barrier::TEXTURE, "texture"),
        ];
        for (_, name) in names.into_iter().filter(|&(flag, _)| barrier.contains(flag)) {
            self.line(name);
            self.put("Barrier();");
        }
    }

    /// Every barrier in WGSL waits for the whole workgroup, so one must stand here already.
    fn memory_barrier(&mut self, barrier: Barrier, block: &[Statement], position: usize) -> Result<()> {
        let is_barrier = |it: &&Statement| matches!(it, Statement::ControlBarrier(_) | Statement::MemoryBarrier(_));
        let neighbours = block[..position]
            .iter()
            .rev()
            .take_while(is_barrier)
            .chain(block[position..].iter().take_while(is_barrier));
        let waits =
            neighbours.filter_map(|it| if let Statement::ControlBarrier(flags) = it { Some(*flags) } else { None });
        let covered = waits.collect::<Barrier>() - Barrier::SUB_GROUP;
        if covered.is_empty() {
            return Err(lacks("a memory barrier that is not beside a control barrier"));
        }
        self.barrier(barrier - covered);
        Ok(())
    }
}
