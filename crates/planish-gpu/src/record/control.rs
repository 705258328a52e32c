//! Constructs and jumps, and the scopes that they open.

use planish_ir::{Op, Type, Value, Values};

use super::{Recorder, Scope};
use crate::error::Result;

/// SPIR-V allows 1,023 levels, and bounds checks and the writer add some.
const MAX_DEPTH: usize = 500;

/// A construct that is still open.
pub struct Construct {
    opener: Value,
    outer_scope: u32,
    /// Some jump leaves it.
    is_left: bool,
}

/// Where `break` and `continue` go.
#[derive(Clone, Copy)]
pub struct Loop {
    whole: Value,
    body: Value,
}

impl Recorder {
    pub(super) fn enter_scope(&mut self) {
        self.frame_mut().scope = self.scopes.len() as u32;
        self.scopes.push(Scope { function: self.current, is_open: true });
    }

    pub(super) fn leave_scope(&mut self) {
        let scope = self.frame().scope as usize;
        self.scopes[scope].is_open = false;
    }

    /// Opens a `Block`, `If`, `Switch` or `Loop`.
    pub fn open(&mut self, op: Op, values: &[Value]) -> Result<Value> {
        if self.frame().constructs.len() == MAX_DEPTH {
            return self.fail(
                format!("branches and loops are nested more than {MAX_DEPTH} deep"),
                "use `match_` for a long chain of conditions, or move the inner part to a `function`",
            );
        }
        let opener = self.emit(op, Type::NONE, values, if op == Op::Block { &[] } else { &[0] });
        let construct = Construct { opener, outer_scope: self.frame().scope, is_left: false };
        self.frame_mut().constructs.push(construct);
        self.enter_scope();
        Ok(opener)
    }

    /// Starts the next region of the innermost construct, at an `Else` or a `Case`.
    pub fn divide_region(&mut self, op: Op, literals: &[u32]) {
        self.leave_scope();
        self.emit(op, Type::NONE, &[], literals);
        self.enter_scope();
    }

    /// Ends a region of the innermost construct with an `Exit` or a `Next`.
    pub fn end_region(&mut self, op: Op, values: &[Value]) {
        let construct = self.frame().constructs.last().map(|construct| construct.opener);
        self.statement(op, &construct.into_iter().chain(values.iter().copied()).collect::<Values>());
    }

    /// Closes the innermost construct, and gives its results.
    pub fn close(&mut self, results: &[Type]) -> Values {
        self.leave_scope();
        let frame = self.frame_mut();
        frame.scope = frame.constructs.pop().map_or(frame.scope, |construct| construct.outer_scope);
        self.statement(Op::End, &[]);
        results.iter().map(|&ty| self.emit(Op::Param, ty, &[], &[])).collect()
    }

    /// Ends the first arm of an `If` that has nothing in its second.
    pub fn close_if(&mut self) {
        self.end_region(Op::Exit, &[]);
        self.close_empty_arm();
    }

    fn close_empty_arm(&mut self) {
        self.divide_region(Op::Else, &[]);
        self.end_region(Op::Exit, &[]);
        self.close(&[]);
    }

    /// Exits an enclosing construct, or returns, if the condition holds. A plain jump has the condition `true`, so
    /// that what the user records after it still has a place to stand.
    pub fn jump_if(&mut self, condition: Value, op: Op, operands: &[Value]) -> Result<()> {
        let is_left = |construct: &&mut Construct| op != Op::Exit || construct.opener >= operands[0];
        self.frame_mut().constructs.iter_mut().rev().take_while(is_left).for_each(|construct| construct.is_left = true);
        self.open(Op::If, &[condition])?;
        self.statement(op, operands);
        self.close_empty_arm();
        Ok(())
    }

    pub fn jump(&mut self, op: Op, operands: &[Value]) -> Result<()> {
        let always = self.globals.bool_constant(true);
        self.jump_if(always, op, operands)
    }

    /// Leaves the innermost construct, which is a loop, unless the condition holds.
    pub fn stay_if(&mut self, condition: Value) -> Result<()> {
        let whole: Values = self.frame().constructs.last().map(|construct| construct.opener).into_iter().collect();
        let is_done = self.apply(Op::LogicalNot, &[condition]);
        self.jump_if(is_done, Op::Exit, &whole)
    }

    /// Opens the part of the innermost construct, which is a loop, that `continue` leaves.
    pub fn open_loop_body(&mut self) -> Result<()> {
        let whole = self.frame().constructs.last().map_or(Value::NONE, |construct| construct.opener);
        let body = self.open(Op::Block, &[])?;
        self.frame_mut().loops.push(Loop { whole, body });
        Ok(())
    }

    pub fn close_loop_body(&mut self) {
        self.frame_mut().loops.pop();
        self.end_region(Op::Exit, &[]);
        self.close(&[]);
    }

    /// Goes round again with these parameters.
    pub fn close_loop(&mut self, next: &[Value]) -> Result<()> {
        if self.frame().constructs.last().is_some_and(|construct| !construct.is_left) {
            return self.fail("a loop has no way out", "add a `break_`, or use `while_`");
        }
        self.end_region(Op::Next, next);
        self.close(&[]);
        Ok(())
    }

    /// Whether a counter under `end` is sure to grow by `step` without wrapping.
    pub fn always_advances(&self, [end, step]: [Value; 2]) -> bool {
        let kind = self.kind_of(end);
        let highest = planish_spec::arith::mask(kind.bits() - u32::from(kind.is_signed()));
        let end = self.globals.as_int(end).unwrap_or(highest).min(highest);
        self.globals.as_int(step).is_some_and(|step| (1..=highest).contains(&step) && step - 1 <= highest - end)
    }

    /// Records `break`, or `continue`.
    pub fn leave_iteration(&mut self, goes_on: bool) -> Result<()> {
        match self.frame().loops.last() {
            Some(&Loop { whole, body }) => self.jump(Op::Exit, &[if goes_on { body } else { whole }]),
            None => self.fail(
                "`break_` or `continue_` stands outside every loop of its function",
                "use `return_` to skip the rest of `for_each`, which is not a loop",
            ),
        }
    }

    pub fn is_repeated(&self) -> bool {
        self.current != 0 || !self.frame().loops.is_empty()
    }
}
