//! A function's variables and statements.

use naga::valid::FunctionInfo;
use naga::{Block, Statement, SwitchCase, SwitchValue};
use planish_ir::{Builder, Code, Construct, Op, Origin, Value, Values};

use super::globals::Importer;
use crate::bridge::MAX_DEPTH;
use crate::error::{Result, lacks};
use crate::operands::{self, Expr};

pub struct Body<'a, 's> {
    pub importer: &'a mut Importer<'s>,
    pub function: &'a naga::Function,
    pub info: &'a FunctionInfo,
    pub out: Builder,
    /// The value of each expression that has been evaluated.
    pub values: Vec<Option<Value>>,
    pub locals: Vec<Value>,
    names: Vec<Option<&'a str>>,
    /// The constructs that `break` and `continue` leave.
    targets: [Option<Construct>; 2],
    depth: usize,
}

pub fn import(importer: &mut Importer, function: &naga::Function, info: &FunctionInfo) -> Result<Code> {
    let count = function.expressions.len();
    let mut names = vec![None; if importer.has_names { count } else { 0 }];
    for (at, name) in function.named_expressions.iter().filter(|_| importer.has_names) {
        names[at.index()] = Some(&name[..]);
    }
    let (out, values) = (Builder::with_capacity(count), vec![None; count]);
    let mut body =
        Body { importer, function, info, out, values, locals: Vec::new(), names, targets: [None; 2], depth: 0 };
    body.declare()?;
    if body.block(&function.body)? {
        body.out.mark(if function.result.is_some() { Op::Unreachable } else { Op::Return });
    }
    Ok(body.out.body)
}

impl Body<'_, '_> {
    fn declare(&mut self) -> Result<()> {
        let function = self.function;
        for argument in &function.arguments {
            let param = self.out.param(self.importer.value_type(argument.ty));
            self.name(param, argument.name.as_deref());
        }
        for (_, local) in function.local_variables.iter() {
            let pointee = self.importer.types[local.ty.index()];
            let variable = self.out.variable(&mut self.importer.globals, pointee);
            self.name(variable, local.name.as_deref());
            self.locals.push(variable);
            let init = match local.init {
                Some(init) => {
                    operands::tree(&function.expressions, init).into_iter().try_for_each(|at| self.evaluate(at))?;
                    self.value(init)?
                }
                None => self.importer.globals.null(pointee),
            };
            self.out.store(variable, init);
        }
        Ok(())
    }

    fn name(&mut self, value: Value, name: Option<&str>) {
        if name.is_some() && value.is_local() && self.out.body[value].origin == Origin::NONE {
            self.out.body[value].origin = self.importer.origin(name);
        }
    }

    pub fn define(&mut self, at: Expr, value: Value) {
        self.values[at.index()] = Some(value);
        self.name(value, self.names.get(at.index()).copied().flatten());
    }

    /// Returns whether its end can be reached.
    fn block(&mut self, statements: &[Statement]) -> Result<bool> {
        self.depth += 1;
        if self.depth > MAX_DEPTH {
            return Err(lacks(format!("statements nested over {MAX_DEPTH} deep")));
        }
        let mut goes_on = true;
        for statement in statements {
            goes_on = goes_on && self.statement(statement)?;
        }
        self.depth -= 1;
        Ok(goes_on)
    }

    fn statement(&mut self, statement: &Statement) -> Result<bool> {
        match *statement {
            Statement::Emit(ref run) => run.clone().try_for_each(|at| self.evaluate(at))?,
            Statement::Block(ref block) => return self.block(block),
            Statement::If { condition, ref accept, ref reject } => self.selection(condition, accept, reject)?,
            Statement::Switch { selector, ref cases } => self.switch(selector, cases)?,
            Statement::Loop { ref body, ref continuing, break_if } => self.repetition(body, continuing, break_if)?,
            Statement::Break | Statement::Continue => {
                // naga has checked that there is one.
                if let Some(target) = self.targets[usize::from(matches!(statement, Statement::Continue))] {
                    self.out.jump(Op::Exit, target, []);
                }
                return Ok(false);
            }
            Statement::Return { value } => {
                let value = value.map(|value| self.value(value)).transpose()?;
                self.out.return_(value);
                return Ok(false);
            }
            Statement::Store { pointer, value } if !self.is_atomic(pointer) => {
                let (pointer, value) = (self.value(pointer)?, self.value(value)?);
                // A variable lends its name to what is assigned to it.
                let view = &mut self.out.body;
                let is_variable = pointer.is_local() && view[pointer].op == Op::Variable;
                if is_variable && value.is_local() && view[value].origin == Origin::NONE {
                    view[value].origin = view[pointer].origin;
                }
                self.out.store(pointer, value);
            }
            Statement::Call { function, ref arguments, result } => {
                let callee = self.importer.functions[function.index()];
                let arguments: Values =
                    arguments.iter().map(|&argument| self.value(argument)).collect::<Result<_>>()?;
                let call = self.out.call(&self.importer.globals, callee, &arguments);
                if let Some(result) = result {
                    self.define(result, call);
                }
            }
            _ => self.foreign_statement(statement)?,
        }
        Ok(true)
    }

    fn selection(&mut self, condition: Expr, accept: &[Statement], reject: &[Statement]) -> Result<()> {
        let condition = self.value(condition)?;
        self.out.if_(condition);
        self.block(accept)?;
        self.out.else_();
        self.block(reject)?;
        self.out.close();
        Ok(())
    }

    fn switch(&mut self, selector: Expr, cases: &[SwitchCase]) -> Result<()> {
        let selector = self.value(selector)?;
        let construct = self.out.switch(selector);
        let outer = self.targets[0].replace(construct);
        let mut literals = vec![0];
        for (index, case) in cases.iter().enumerate() {
            match case.value {
                SwitchValue::I32(value) => literals.push(value as u32),
                SwitchValue::U32(value) => literals.push(value),
                SwitchValue::Default => literals[0] = 1,
            }
            let falls = case.fall_through && index + 1 < cases.len();
            if !(falls && case.body.is_empty()) {
                self.out.case(&[], &std::mem::replace(&mut literals, vec![0]));
                if self.block(&case.body)? && falls {
                    self.out.jump(Op::Fallthrough, construct, []);
                }
            }
        }
        self.out.close();
        self.targets[0] = outer;
        Ok(())
    }

    /// The `Block` that `continue` leaves starts as late as it can, so `continuing` sees what comes before.
    fn repetition(&mut self, body: &Block, continuing: &Block, break_if: Option<Expr>) -> Result<()> {
        let (construct, _) = self.out.loop_(&self.importer.globals, &[]);
        let outer = std::mem::replace(&mut self.targets, [Some(construct), None]);
        let (head, rest) = body.split_at(body.iter().position(operands::continues).unwrap_or(body.len()));
        let mut goes_on = self.block(head)?;
        if goes_on && !rest.is_empty() {
            self.targets[1] = Some(self.out.block());
            self.block(rest)?;
            self.out.close();
            self.forget(rest);
        }
        goes_on = goes_on && self.block(continuing)?;
        if goes_on && let Some(condition) = break_if {
            let condition = self.value(condition)?;
            self.out.exit_if(condition, construct, &[]);
        }
        self.out.close();
        self.targets = outer;
        Ok(())
    }

    /// Puts what these statements evaluated out of scope.
    fn forget(&mut self, statements: &[Statement]) {
        for statement in statements {
            let run = if let Statement::Emit(run) = statement { Some(run.clone()) } else { None };
            let defined = run.into_iter().flatten().chain(operands::result_of(statement));
            for at in defined {
                self.values[at.index()] = None;
            }
        }
    }
}
