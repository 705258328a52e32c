//! The rules of a whole body: nesting, terminators, scope, and what jumps and calls pass.

use super::typing::value_type;
use super::{Check, as_function, check_instruction, control_signature, ensure, fits, fits_grammar, global};
use crate::{Code, Function, Module, Op, Role, Shape, Structure, Value, View};

/// The instruction at fault, and why.
type Fault = (Value, String);

pub(super) fn check_body(module: &Module, function: &Function) -> Result<(), Fault> {
    let body = &function.body;
    // `Structure` takes the nesting on trust, so that comes first.
    let mut nesting = Nesting { body, open: Vec::new(), is_open: vec![false; body.len()] };
    body.iter().try_for_each(|at| nesting.step(at).map_err(|cause| (at, cause.to_owned())))?;
    if let Some(unclosed) = nesting.open.last() {
        return Err((unclosed.construct, "it has no End".into()));
    }
    let last = body.end().previous();
    if function.params().len() != body.len() && !body.role(last).is_terminator() {
        return Err((last, "the body does not end in a terminator".into()));
    }

    let mut checker = Operands {
        module,
        function,
        view: View::new(&module.globals, body),
        structure: Structure::of(body),
        in_scope: vec![false; body.len()],
        defined: Vec::new(),
    };
    body.iter().try_for_each(|at| checker.step(at).map_err(|cause| (at, cause)))
}

struct Open {
    construct: Value,
    /// How many arms or default cases it has had after its opener.
    alternatives: usize,
}

/// Checks where markers, parameters and terminators stand.
struct Nesting<'a> {
    body: &'a Code,
    open: Vec<Open>,
    is_open: Vec<bool>,
}

impl Nesting<'_> {
    fn step(&mut self, at: Value) -> Check {
        let body = self.body;
        let (op, role) = (body[at].op, body.role(at));
        let previous = (at.index() != 0).then(|| body[at.previous()].op);
        let after_terminator = previous.is_some_and(|op| Role::of(op).is_terminator());
        if previous == Some(Op::Switch) {
            ensure(op == Op::Case, "a Switch must start with a Case")?;
        } else if matches!(role, Role::Divider | Role::End) {
            ensure(after_terminator, "the region before it does not end in a terminator")?;
        } else {
            ensure(!after_terminator, "it follows a terminator")?;
        }
        match role {
            Role::Opener => {
                self.open.push(Open { construct: at, alternatives: 0 });
                self.is_open[at.index()] = true;
            }
            Role::Divider => {
                let owner = if op == Op::Else { Op::If } else { Op::Switch };
                let open = self.open.last_mut().filter(|open| body[open.construct].op == owner);
                let open = open.ok_or("it is not directly within its kind of construct")?;
                open.alternatives += usize::from(op == Op::Else || body.literals(at).first() == Some(&1));
            }
            Role::End => {
                let Open { construct, alternatives } = self.open.pop().ok_or("there is no construct to end")?;
                self.is_open[construct.index()] = false;
                ensure(previous != Some(Op::Fallthrough), "the last case falls through")?;
                match body[construct].op {
                    Op::If => ensure(alternatives == 1, "an If needs exactly one Else")?,
                    Op::Switch => ensure(alternatives == 1, "a Switch needs exactly one default case")?,
                    _ => {}
                }
            }
            Role::Param => {
                let may_follow = |op| matches!(op, Op::Param | Op::Loop | Op::Case | Op::End);
                ensure(previous.is_none_or(may_follow), "it does not follow a Loop, Case or End")?;
            }
            Role::Jump => self.check_target(at)?,
            Role::Leave | Role::Plain => {}
        }
        Ok(())
    }

    fn check_target(&self, jump: Value) -> Check {
        let target = *self.body.values(jump).first().ok_or("it names no construct")?;
        let encloses = target.is_local() && self.is_open.get(target.index()) == Some(&true);
        ensure(encloses, "it is not within the construct that it names")?;
        let (kind, is_direct) = (self.body[target].op, self.open.last().is_some_and(|open| open.construct == target));
        match self.body[jump].op {
            Op::Next => ensure(kind == Op::Loop && is_direct, "it does not end a loop's own region"),
            Op::Fallthrough => ensure(kind == Op::Switch && is_direct, "it does not end a case's own region"),
            _ => ensure(kind != Op::If || is_direct, "an If can be left only from the end of its own arms"),
        }
    }
}

/// Checks the scope, number and types of operands, in a body whose nesting is sound.
struct Operands<'a> {
    module: &'a Module,
    function: &'a Function,
    view: View<'a>,
    structure: Structure,
    in_scope: Vec<bool>,
    /// The values that are in scope, in order.
    defined: Vec<Value>,
}

impl Operands<'_> {
    fn step(&mut self, at: Value) -> Result<(), String> {
        let body = self.view.body;
        let role = body.role(at);
        if matches!(role, Role::Divider | Role::End) {
            let construct = self.structure.construct(at);
            while let Some(value) = self.defined.pop_if(|value| *value > construct) {
                self.in_scope[value.index()] = false;
            }
        }
        let operands = if role == Role::Jump { body.arguments(at) } else { body.values(at) };
        if let Some(operand) = operands.iter().find(|&&operand| !self.is_visible(operand)) {
            return Err(format!("its operand {operand:?} is not in scope"));
        }
        match body[at].op {
            op @ (Op::If | Op::Switch | Op::Loop) => {
                fits(control_signature(op), 0, body.literals(at))
                    .map_err(|cause| format!("in its control, {cause}"))?;
            }
            _ if matches!(role, Role::Plain | Role::Leave) => fits_grammar(body, at)?,
            op => {
                ensure(op == Op::Case || body.literals(at).is_empty(), "it takes no literals")?;
                ensure(op == Op::Case || role == Role::Jump || operands.is_empty(), "it takes no values")?;
            }
        }
        check_instruction(self.view, at)?;
        self.check_in_context(at, operands)?;
        if body[at].op == Op::Param || body[at].op.info().is_some_and(|info| info.has_result) {
            self.in_scope[at.index()] = true;
            self.defined.push(at);
        }
        Ok(())
    }

    fn is_visible(&self, value: Value) -> bool {
        global::exists(self.view.globals, value)
            || (value.is_local() && self.in_scope.get(value.index()) == Some(&true))
    }

    /// The rules that tie an instruction to another place.
    fn check_in_context(&self, at: Value, operands: &[Value]) -> Check {
        let View { globals, body } = self.view;
        let pass_to = |marker: Value| self.check_arguments(operands, body, body.params(marker));
        let return_type = globals[self.function.id].ty;
        match body[at].op {
            Op::Loop => pass_to(at),
            Op::Case => self.check_selectors(at).and(pass_to(at)),
            Op::Exit => pass_to(self.structure.end(body.target(at))),
            Op::Next => pass_to(body.values(at)[0]),
            Op::Fallthrough => pass_to(at.next()),
            Op::Return => ensure(globals.shape(return_type) == Shape::Void, "the function must return a value"),
            Op::ReturnValue => {
                ensure(value_type(self.view, operands[0])? == return_type, "the function returns another type")
            }
            Op::FunctionCall => {
                let callee = as_function(self.module, operands[0]).ok_or("its callee is not a function")?;
                let callee = &self.module.functions[callee];
                ensure(body[at].ty == globals[callee.id].ty, "its callee returns another type")?;
                self.check_arguments(&operands[1..], &callee.body, callee.params())
            }
            Op::Variable => ensure(operands.is_empty(), "a local variable has no initialiser"),
            _ => Ok(()),
        }
    }

    fn check_arguments(
        &self,
        arguments: &[Value],
        owner: &Code,
        params: impl ExactSizeIterator<Item = Value>,
    ) -> Check {
        ensure(arguments.len() == params.len(), "it passes the wrong number of values")?;
        arguments.iter().zip(params).try_for_each(|(&argument, param)| {
            ensure(value_type(self.view, argument)? == owner[param].ty, "it passes a value of the wrong type")
        })
    }

    fn check_selectors(&self, case: Value) -> Check {
        let selector = self.view.values(self.structure.construct(case))[0];
        let words = self.view.globals.int_width(self.view.ty(selector)).map_or(1, |width| width.div_ceil(32));
        match self.view.literals(case) {
            [0 | 1, values @ ..] => {
                ensure(values.len() % words as usize == 0, "a value is not as wide as the selector")
            }
            _ => Err("it does not say whether it is the default"),
        }
    }
}
