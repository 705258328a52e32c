//! Constructs and jumps, and the scopes that they open.

use planish_ir::{Builder, Construct, Globals, Op, Value, Values};

use super::{MAIN, Recorder, Scope};
use crate::error::Result;

/// SPIR-V allows 1,023 levels, and bounds checks and the writer add some.
const MAX_DEPTH: usize = 500;

/// A construct that is still open.
pub struct Open {
    construct: Construct,
    outer_scope: u32,
    /// Some jump leaves it.
    is_left: bool,
}

/// Where `break` and `continue` go.
#[derive(Clone, Copy)]
pub struct Loop {
    whole: Construct,
    body: Construct,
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

    fn check_depth(&self) -> Result<()> {
        if self.frame().constructs.len() == MAX_DEPTH {
            return self.fail(
                format!("branches and loops are nested more than {MAX_DEPTH} deep"),
                "use `match_` for a long chain of conditions, or move the inner part to a `function`",
            );
        }
        Ok(())
    }

    /// Gives a scope to the construct that `start` opens.
    fn open(&mut self, start: impl FnOnce(&mut Builder, &Globals) -> Construct) -> Result<Construct> {
        self.check_depth()?;
        let construct = self.build(|b, globals| start(b, globals));
        let open = Open { construct, outer_scope: self.frame().scope, is_left: false };
        self.frame_mut().constructs.push(open);
        self.enter_scope();
        Ok(construct)
    }

    pub fn open_block(&mut self) -> Result<Construct> {
        self.open(|b, _| b.block())
    }

    pub fn open_if(&mut self, condition: Value) -> Result<Construct> {
        self.open(|b, _| b.if_(condition))
    }

    pub fn open_switch(&mut self, selector: Value) -> Result<Construct> {
        self.open(|b, _| b.switch(selector))
    }

    /// Gives the loop's parameters.
    pub fn open_loop(&mut self, initial: &[Value]) -> Result<Values> {
        let construct = self.open(|b, globals| b.loop_(globals, initial).0)?;
        Ok(self.frame().builder.body.params(construct).collect())
    }

    pub fn open_else(&mut self) {
        self.leave_scope();
        self.build(|b, _| b.else_());
        self.enter_scope();
    }

    /// Starts a case of the innermost construct. The one with no values is the default.
    pub fn open_case(&mut self, values: &[u32]) {
        let literals = [&[u32::from(values.is_empty())], values].concat();
        self.leave_scope();
        self.build(|b, _| b.case(&[], &literals));
        self.enter_scope();
    }

    /// Ends a region of the innermost construct, and gives that its results.
    pub fn yield_results(&mut self, results: &[Value]) {
        if let Some(construct) = self.frame().builder.innermost() {
            self.build(|b, _| b.exit(construct, results));
        }
    }

    /// Closes the innermost construct, and gives its results.
    pub fn close(&mut self) -> Values {
        self.leave_scope();
        if let Some(open) = self.frame_mut().constructs.pop() {
            self.frame_mut().scope = open.outer_scope;
        }
        self.build(|b, globals| b.end(globals))
    }

    /// Leaves an enclosing construct if the condition holds.
    fn exit_if(&mut self, condition: Value, construct: Construct) -> Result<()> {
        self.check_depth()?;
        for open in self.frame_mut().constructs.iter_mut().rev().take_while(|open| open.construct >= construct) {
            open.is_left = true;
        }
        self.build(|b, _| b.exit_if(condition, construct, &[]));
        Ok(())
    }

    /// Leaves an enclosing construct. The jump stands under `if (true)`, so that what the user records after it still
    /// has a place to stand.
    pub fn exit(&mut self, construct: Construct) -> Result<()> {
        let always = self.globals.bool_constant(true);
        self.exit_if(always, construct)
    }

    /// Leaves the block with this opener, whose label is in scope only while it is open.
    pub fn exit_label(&mut self, opener: Value) -> Result<()> {
        match self.frame().constructs.iter().find(|open| opener == open.construct) {
            Some(open) => self.exit(open.construct),
            None => self.fail("a label is used outside its block", "use it only within the closure that is given it"),
        }
    }

    /// Returns from the function, under `if (true)` as an [exit](Recorder::exit) is.
    pub(super) fn return_early(&mut self, result: Option<Value>) -> Result<()> {
        self.check_depth()?;
        for open in &mut self.frame_mut().constructs {
            open.is_left = true;
        }
        self.build(|b, globals| {
            b.if_(globals.bool_constant(true));
            b.return_(result);
            b.close();
        });
        Ok(())
    }

    /// Leaves the innermost construct, which is a loop, unless the condition holds.
    pub fn stay_if(&mut self, condition: Value) -> Result<()> {
        let Some(whole) = self.frame().builder.innermost() else { return Ok(()) };
        let is_done = self.apply(Op::LogicalNot, &[condition]);
        self.exit_if(is_done, whole)
    }

    /// Opens the part of the innermost construct, which is a loop, that `continue` leaves.
    pub fn open_loop_body(&mut self) -> Result<()> {
        let Some(whole) = self.frame().builder.innermost() else { return Ok(()) };
        let body = self.open_block()?;
        self.frame_mut().loops.push(Loop { whole, body });
        Ok(())
    }

    pub fn close_loop_body(&mut self) {
        self.frame_mut().loops.pop();
        self.close();
    }

    /// Goes round again with these parameters.
    pub fn close_loop(&mut self, next: &[Value]) -> Result<()> {
        let Some(&Open { construct, is_left: true, .. }) = self.frame().constructs.last() else {
            return self.fail("a loop has no way out", "add a `break_`, or use `while_`");
        };
        self.build(|b, _| b.next(construct, next));
        self.close();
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
            Some(&Loop { whole, body }) => self.exit(if goes_on { body } else { whole }),
            None => self.fail(
                "`break_` or `continue_` stands outside every loop of its function",
                "use `return_` to skip the rest of `for_each`, which is not a loop",
            ),
        }
    }

    pub fn is_repeated(&self) -> bool {
        self.current != MAIN || !self.frame().loops.is_empty()
    }
}
