//! Opening, dividing, leaving and ending constructs.
//!
//! A region that has no terminator when it ends gets the obvious one, with no arguments: `Next` in a loop, and
//! otherwise `Exit`. An `If` that ends with one arm gets an empty second.

use planish_spec::{LoopControl, SelectionControl};

use super::{Builder, Sink};
use crate::{Construct, Globals, Op, Value, Values};

#[derive(Clone, Copy)]
pub(super) struct Open {
    construct: Construct,
    lacks_else: bool,
    /// One of its exits, whose arguments have the types of its results.
    exit: Option<Value>,
}

impl<S: Sink> Builder<S> {
    /// Opens any construct, given its operands and its control.
    #[inline]
    pub fn open(&mut self, op: Op, values: &[Value], control: &[u32]) -> Construct {
        let construct = Construct(self.statement(op, values, control));
        self.open.push(Open { construct, lacks_else: op == Op::If, exit: None });
        construct
    }

    #[inline]
    pub fn block(&mut self) -> Construct {
        self.open(Op::Block, &[], &[])
    }

    #[inline]
    pub fn if_(&mut self, condition: Value) -> Construct {
        self.open(Op::If, &[condition], &[SelectionControl::None])
    }

    #[inline]
    pub fn switch(&mut self, selector: Value) -> Construct {
        self.open(Op::Switch, &[selector], &[SelectionControl::None])
    }

    /// Opens a loop, and gives its parameters too.
    pub fn loop_(&mut self, globals: &Globals, initial: &[Value]) -> (Construct, Values) {
        let construct = self.open(Op::Loop, initial, &[LoopControl::None]);
        (construct, self.params_like(globals, initial))
    }

    /// Starts the second arm of the innermost construct.
    #[inline]
    pub fn else_(&mut self) {
        self.terminate_region();
        self.mark(Op::Else);
        if let Some(open) = self.open.last_mut() {
            open.lacks_else = false;
        }
    }

    /// Starts the next case of the innermost construct. The literals are those of a `Case`.
    #[inline]
    pub fn case(&mut self, initial: &[Value], literals: &[u32]) {
        if self.body.last() != self.innermost().map(Construct::opener) {
            self.terminate_region();
        }
        self.statement(Op::Case, initial, literals);
    }

    /// Ends the innermost construct, and gives its results: one for each argument of its exits.
    pub fn end(&mut self, globals: &Globals) -> Values {
        let arguments = match self.open.last().and_then(|open| open.exit) {
            Some(exit) => Values::from_slice(self.body.code().arguments(exit)),
            None => Values::new(),
        };
        self.close();
        self.params_like(globals, &arguments)
    }

    /// Ends the innermost construct, and leaves its results, if it has any, to the caller.
    #[inline]
    pub fn close(&mut self) -> Value {
        if self.open.last().is_some_and(|open| open.lacks_else) {
            self.else_();
        }
        self.terminate_region();
        self.open.pop();
        self.mark(Op::End)
    }

    pub fn exit(&mut self, construct: Construct, arguments: &[Value]) -> Value {
        let exit = self.jump(Op::Exit, construct, arguments.iter().copied());
        if let Ok(level) = self.open.binary_search_by_key(&construct, |open| open.construct) {
            self.open[level].exit = Some(exit);
        }
        exit
    }

    /// `if (condition) exit`, which gives that `Exit`.
    pub fn exit_if(&mut self, condition: Value, construct: Construct, arguments: &[Value]) -> Value {
        self.if_(condition);
        let exit = self.exit(construct, arguments);
        self.close();
        exit
    }

    pub fn next(&mut self, construct: Construct, arguments: &[Value]) -> Value {
        self.jump(Op::Next, construct, arguments.iter().copied())
    }

    /// An `Exit`, `Next` or `Fallthrough`. No result is inferred from it.
    #[inline]
    pub fn jump(&mut self, op: Op, construct: Construct, arguments: impl IntoIterator<Item = Value>) -> Value {
        let mut values = Values::new();
        values.push(construct.opener());
        for argument in arguments {
            values.push(argument);
        }
        self.statement(op, &values, &[])
    }

    /// `Return`, or `ReturnValue` if there is a result.
    pub fn return_(&mut self, result: Option<Value>) -> Value {
        self.statement(if result.is_some() { Op::ReturnValue } else { Op::Return }, result.as_slice(), &[])
    }

    /// The innermost of the constructs that this builder has open.
    #[inline]
    pub fn innermost(&self) -> Option<Construct> {
        self.open.last().map(|open| open.construct)
    }

    /// How many constructs this builder has open.
    #[inline]
    pub fn depth(&self) -> usize {
        self.open.len()
    }

    /// Whether the current region has its terminator, so that nothing more may be added to it.
    #[inline]
    pub fn is_terminated(&self) -> bool {
        self.body.last().is_some_and(|last| self.body.code().role(last).is_terminator())
    }

    #[inline]
    fn terminate_region(&mut self) {
        if !self.is_terminated()
            && let Some(construct) = self.innermost()
        {
            let op = if self.body.code()[construct].op == Op::Loop { Op::Next } else { Op::Exit };
            self.statement(op, &[construct.opener()], &[]);
        }
    }

    fn params_like(&mut self, globals: &Globals, values: &[Value]) -> Values {
        values.iter().map(|&value| self.param(self.type_of(globals, value))).collect()
    }
}
