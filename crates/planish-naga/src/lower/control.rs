//! The walk over a body, and its constructs and jumps.
//!
//! A jump first stores its arguments. If `break` or `continue` cannot reach its target, it sets a flag and
//! breaks, and a test of the flag after the construct that it has left takes the next step.

use naga::{
    BinaryOperator as B, Block, Expression, Literal, Span, Statement, SwitchCase, SwitchValue, TypeInner, UnaryOperator,
};
use planish_ir::opcodes::is_int_comparison;
use planish_ir::{Construct, Op, Role, Shape, Value};

use super::exits::Form;
use super::function::Lowering;
use crate::error::{Result, lacks};
use crate::operands::Expr;

/// A construct that is open.
pub struct Frame {
    pub construct: Construct,
    pub form: Form,
    /// The marker of the region that is being lowered, and the regions before it.
    marker: Value,
    pub regions: Vec<Block>,
    /// The statements before it.
    outer: Block,
    /// The condition, or the selector.
    pub operand: Option<Expr>,
    /// The flag that an exit sets when it must pass through inner constructs to reach this one.
    flag: Option<Expr>,
    /// The outer frames whose flags must be tested after this construct.
    passing: Vec<usize>,
    is_left: bool,
    innermost_loop: Option<Value>,
    checkpoint: usize,
    first_change: usize,
    /// In a ladder, the first change in the current case.
    first_in_case: usize,
    /// The variables that have changed in the arms of an `If` that reach its end.
    changed: Vec<Value>,
}

impl Lowering<'_, '_> {
    pub fn walk(&mut self) -> Result<()> {
        let body = self.view.body;
        for at in body.iter() {
            self.position = at;
            match body.role(at) {
                Role::Plain => self.instruction(at)?,
                Role::Opener => self.open(at)?,
                Role::Divider => self.divide(at)?,
                Role::End => self.close(at)?,
                Role::Jump => self.jump(at)?,
                Role::Leave => self.leave(at)?,
                Role::Param => {}
            }
        }
        // Whatever ran off the end of the body returns here.
        if !always_returns(&self.block) {
            self.return_nothing()?;
        }
        Ok(())
    }

    pub fn innermost_loop(&self) -> Option<Value> {
        self.frames.last()?.innermost_loop
    }

    fn open(&mut self, at: Value) -> Result<()> {
        let (op, form, values) = (self.view.op(at), self.exits.form(at), self.view.values(at));
        let operand = match op {
            Op::If => Some(self.value(values[0])?),
            Op::Switch => Some(self.selector(at, form)?),
            _ => None,
        };
        if op == Op::Loop {
            self.pass(at, at, 0)?;
        }
        self.prepare_results(self.structure.construct(at))?;
        self.frames.push(Frame {
            construct: self.structure.construct(at),
            form,
            marker: at,
            regions: Vec::new(),
            outer: std::mem::take(&mut self.block),
            operand,
            flag: None,
            passing: Vec::new(),
            is_left: false,
            innermost_loop: if op == Op::Loop { Some(at) } else { self.innermost_loop() },
            checkpoint: self.variables.checkpoint(),
            first_change: self.variables.changed.len(),
            first_in_case: self.variables.changed.len(),
            changed: Vec::new(),
        });
        self.view.body.params(at).try_for_each(|param| self.snapshot(param))
    }

    /// Stores a result before its construct, if that leaves one of the exits with nothing to do.
    fn prepare_results(&mut self, construct: Construct) -> Result<()> {
        let (view, end) = (self.view, self.structure.end(construct));
        if self.passes_results_on(construct) {
            return Ok(());
        }
        for (index, result) in view.body.params(end).enumerate() {
            let class = self.variables.class(result);
            let arguments = self.structure.exits(construct).map(|exit| view.body.arguments(exit)[index]);
            let mut early: Vec<Value> =
                arguments.filter(|&it| it.precedes(construct) && !view.globals.is_undef(it)).collect();
            early.sort_unstable();
            let is_ready = early.iter().any(|&it| self.variables.holds(class, it, self.innermost_loop()));
            let commonest = early.chunk_by(PartialEq::eq).max_by_key(|run| run.len()).map(|run| run[0]);
            if let Some(value) = commonest
                && view.op(construct) != Op::Loop
                && !is_ready
                && !self.variables.is_needed(class, construct.opener(), end)
            {
                self.assign(class, value, construct.opener())?;
            }
            self.introduce(class)?;
        }
        Ok(())
    }

    /// Whether this is a `Block` that is left only at its end, so that its results need no variables.
    fn passes_results_on(&self, construct: Construct) -> bool {
        let last = self.structure.end(construct).previous();
        self.view.op(construct) == Op::Block && self.structure.only_exit(construct) == Some(last)
    }

    /// Stores what the instruction `at` gives to the `Param`s after `marker`, from its operand `first` on.
    pub fn pass(&mut self, at: Value, marker: Value, first: usize) -> Result<()> {
        let mut moves: smallvec::SmallVec<[(Value, Value); 8]> =
            self.view.values(at)[first..].iter().copied().zip(self.view.body.params(marker)).collect();
        // Stored in the order in which they were computed, they are less likely to need a variable that is already
        // overwritten.
        moves.sort_unstable();
        for (argument, param) in moves {
            let class = self.variables.class(param);
            self.assign(class, argument, at)?;
            self.introduce(class)?;
        }
        Ok(())
    }

    fn end_region(&mut self, next_marker: Value) {
        let Some(frame) = self.frames.last_mut() else { return };
        if self.view.op(frame.marker) != Op::Switch {
            frame.regions.push(std::mem::take(&mut self.block));
        }
        let reaches_end = self.view.body.exit_target(next_marker.previous()) == Some(frame.construct);
        self.variables.rewind(frame.checkpoint, |class| {
            if reaches_end {
                frame.changed.push(class);
            }
        });
        frame.marker = next_marker;
    }

    fn divide(&mut self, at: Value) -> Result<()> {
        self.end_region(at);
        if let Some(ladder) = self.frames.len().checked_sub(1).filter(|&it| self.frames[it].form == Form::Ladder) {
            // The case before may have fallen through. So forget what its variables held, for this case and all later
            // ones.
            self.forget_changes(self.frames[ladder].first_in_case, at);
            let frame = &mut self.frames[ladder];
            (frame.checkpoint, frame.first_in_case) = (self.variables.checkpoint(), self.variables.changed.len());
            return self.view.body.params(at).try_for_each(|param| self.snapshot(param));
        }
        for (param, &initial) in self.view.body.params(at).zip(self.view.values(at)) {
            self.locals[param.index()] = Some(self.value(initial)?);
        }
        Ok(())
    }

    fn forget_changes(&mut self, first: usize, at: Value) {
        let mut changed = self.variables.changed.split_off(first);
        changed.sort_unstable();
        changed.dedup();
        for class in changed {
            self.variables.set(class, None, at);
        }
    }

    fn close(&mut self, end: Value) -> Result<()> {
        self.end_region(end);
        let Some(mut frame) = self.frames.pop() else { return Ok(()) };
        let construct = frame.construct;
        self.block = std::mem::take(&mut frame.outer);
        if let Some(flag) = frame.flag {
            let no = self.literal(Literal::Bool(false));
            self.store(flag, no);
        }
        let mut regions = std::mem::take(&mut frame.regions);
        match (self.view.op(construct), frame.form, frame.operand) {
            (Op::If, _, Some(condition)) => {
                let (reject, accept) = (regions.pop().unwrap_or_default(), regions.pop().unwrap_or_default());
                self.selection(construct, condition, accept, reject);
            }
            (Op::Switch, Form::Ladder, Some(entry)) => self.ladder(entry, regions),
            (Op::Switch, _, Some(selector)) => self.switch(construct.opener(), selector, regions),
            (Op::Loop, ..) => self.repetition(regions, frame.is_left),
            (_, Form::Wrapped, _) => self.wrap(regions.remove(0)),
            (_, form, _) => {
                self.block.append(&mut regions[0]);
                if let (Form::LoopBody, Some(outer)) = (form, self.frames.last_mut()) {
                    outer.regions.push(std::mem::take(&mut self.block));
                }
            }
        }
        for target in frame.passing {
            let flag = self.flag(target);
            let condition = self.load(flag);
            let accept = self.gather(|it| {
                it.go_to(target, true);
                Ok(())
            })?;
            self.push(Statement::If { condition, accept, reject: Block::new() });
        }

        if self.view.op(construct) == Op::If {
            frame.changed.sort_unstable();
            frame.changed.dedup();
            for class in frame.changed {
                self.variables.set(class, None, end);
            }
        } else {
            self.forget_changes(frame.first_change, end);
        }
        if self.passes_results_on(construct) {
            for (result, &argument) in self.view.body.params(end).zip(self.view.body.arguments(end.previous())) {
                self.locals[result.index()] = Some(self.value(argument)?);
            }
            return Ok(());
        }
        self.view.body.params(end).try_for_each(|result| self.snapshot(result))
    }

    /// An arm that never reaches the end comes first, and the other then needs no `else`.
    fn selection(&mut self, construct: Construct, mut condition: Expr, mut accept: Block, mut reject: Block) {
        let is_idle = |block: &Block| block.iter().all(|it| matches!(it, Statement::Emit(_)));
        let is_backwards = match (always_leaves(&accept), always_leaves(&reject)) {
            (true, true) => accept.len() > reject.len(),
            (false, true) => true,
            (leaves, _) => !leaves && is_idle(&accept),
        };
        if is_backwards {
            condition = self.negated(self.view.values(construct)[0], condition);
            std::mem::swap(&mut accept, &mut reject);
        }
        let mut rest = if always_leaves(&accept) { std::mem::take(&mut reject) } else { Block::new() };
        if !is_idle(&accept) {
            self.push(Statement::If {
                condition,
                accept,
                reject: if is_idle(&reject) { Block::new() } else { reject },
            });
        }
        self.block.append(&mut rest);
    }

    fn negated(&mut self, value: Value, condition: Expr) -> Expr {
        let is_private = value.is_local() && self.variables.use_count(value) == 1;
        let negation = match self.out.expressions[condition] {
            Expression::Unary { op: UnaryOperator::LogicalNot, expr } if is_private => return expr,
            Expression::Binary { op, left, right } if is_private && is_int_comparison(self.view.op(value)) => {
                crate::operators::opposite(op).map(|op: B| Expression::Binary { op, left, right })
            }
            _ => None,
        };
        self.emit(negation.unwrap_or(Expression::Unary { op: UnaryOperator::LogicalNot, expr: condition }))
    }

    fn repetition(&mut self, mut regions: Vec<Block>, is_left: bool) {
        let continuing = if regions.len() > 1 { regions.remove(1) } else { Block::new() };
        let mut body = regions.remove(0);
        // WGSL rejects a loop that has no way out.
        if !is_left {
            let (condition, accept) = (self.literal(Literal::Bool(false)), Block::from_vec(vec![Statement::Break]));
            body.splice(..0, Block::from_vec(vec![Statement::If { condition, accept, reject: Block::new() }]));
        }
        self.push(Statement::Loop { body, continuing, break_if: None });
    }

    /// Makes `break` go to the end of these statements.
    pub fn wrap(&mut self, body: Block) {
        let selector = self.literal(Literal::I32(0));
        let cases = vec![SwitchCase { value: SwitchValue::Default, body, fall_through: false }];
        self.push(Statement::Switch { selector, cases });
    }

    fn jump(&mut self, at: Value) -> Result<()> {
        let (op, construct) = (self.view.op(at), self.view.body.target(at));
        if let Some((marker, first)) = self.structure.destination(self.view.body, at)
            && !(op == Op::Exit && self.passes_results_on(construct))
        {
            self.pass(at, marker, first)?;
        }
        if op == Op::Exit && !self.exits.is_free(at) {
            self.go_to(self.frames.partition_point(|frame| frame.construct < construct), false);
        }
        Ok(())
    }

    /// Jumps to the end of a frame. `is_flagged` says that its flag is set already.
    fn go_to(&mut self, target: usize, is_flagged: bool) {
        let continues = self.frames[target].form == Form::LoopBody;
        let stops = |frame: &Frame| match self.view.op(frame.construct) {
            Op::Loop => true,
            op => !continues && (op == Op::Switch || frame.form == Form::Wrapped),
        };
        let obstacle = (target + 1..self.frames.len()).rfind(|&index| stops(&self.frames[index]));
        if let Some(obstacle) = obstacle {
            if !is_flagged {
                let (flag, yes) = (self.flag(target), self.literal(Literal::Bool(true)));
                self.store(flag, yes);
            }
            if !self.frames[obstacle].passing.contains(&target) {
                self.frames[obstacle].passing.push(target);
            }
        }
        self.frames[obstacle.unwrap_or(target)].is_left = true;
        self.push(if continues && obstacle.is_none() { Statement::Continue } else { Statement::Break });
    }

    fn flag(&mut self, target: usize) -> Expr {
        let flag = self.frames[target].flag.unwrap_or_else(|| {
            let ty = self.cx.insert_type(TypeInner::Scalar(naga::Scalar::BOOL));
            self.variable(self.cx.has_names().then(|| "leaving".into()), ty)
        });
        *self.frames[target].flag.insert(flag)
    }

    fn leave(&mut self, at: Value) -> Result<()> {
        match self.view.op(at) {
            Op::Return if self.exits.is_free(at) => return Ok(()),
            Op::Unreachable => return Ok(()),
            Op::Return => self.return_nothing()?,
            Op::ReturnValue => {
                let value = Some(self.value(self.view.values(at)[0])?);
                self.push(Statement::Return { value });
            }
            // After `discard` the invocation runs on, though to no effect.
            Op::Kill | Op::TerminateInvocation => {
                self.push(Statement::Kill);
                self.return_nothing()?;
            }
            op => return Err(lacks(format!("Op{op}"))),
        }
        self.frames.iter_mut().for_each(|frame| frame.is_left = true);
        Ok(())
    }

    /// Returns a stage's outputs, or else a value that nothing will read.
    fn return_nothing(&mut self) -> Result<()> {
        let value = match self.out.result.as_ref().map(|result| result.ty) {
            Some(ty) if self.view.shape(self.id) == Shape::Void => Some(self.collect_outputs(ty)?),
            ty => ty.map(|ty| self.emit(Expression::ZeroValue(ty))),
        };
        self.block.push(Statement::Return { value }, Span::UNDEFINED);
        Ok(())
    }
}

/// Whether the last statement is a jump. An `if` whose arms both end in one has been flattened.
fn always_leaves(block: &Block) -> bool {
    let last = block.iter().rfind(|it| !matches!(it, Statement::Emit(_)));
    matches!(last, Some(Statement::Break | Statement::Continue | Statement::Return { .. }))
}

fn always_returns(block: &Block) -> bool {
    let returns = |case: &SwitchCase| {
        let mut breaks = false;
        crate::operands::each_statement(&case.body, |inner| breaks |= matches!(inner, Statement::Break));
        case.fall_through || (!breaks && always_returns(&case.body))
    };
    match block.last() {
        Some(Statement::Switch { cases, .. }) => cases.iter().all(returns),
        last => matches!(last, Some(Statement::Return { .. })),
    }
}
