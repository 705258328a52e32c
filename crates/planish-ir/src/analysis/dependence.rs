//! The dependence graph of one function: what decides each value, and whether each instruction runs.
//!
//! There is a node for each instruction. That of an opener, an `Else` or a `Case` stands for *control* in its region:
//! who comes there, and how often. Control after a construct is what it was before, unless a jump from inside goes
//! further out. Then the node of the `End` stands for it.
//!
//! Memory and calls are left to the users of the graph. The cost is linear.

use crate::{Code, Construct, Op, Role, Structure, Value};

pub(super) struct Dependences {
    /// From each node to one that depends on it.
    pub edges: Vec<(Value, Value)>,
    /// The node for control at the start of the function.
    pub entry: Value,
    /// The node for what the function returns.
    pub result: Value,
    controls: Vec<Value>,
}

/// A construct that the walk is inside.
struct Open {
    construct: Construct,
    control_before: Value,
    /// The outermost construct that a jump from inside it leaves, or `None` if one leaves the function.
    outermost_left: Option<Construct>,
}

impl Dependences {
    pub fn of(body: &Code, structure: &Structure) -> Dependences {
        let (entry, result) = (body.end(), body.end().next());
        let mut graph = Dependences { edges: Vec::new(), entry, result, controls: Vec::with_capacity(body.len()) };
        let mut open: Vec<Open> = Vec::new();
        let mut control = entry;
        for at in body.iter() {
            graph.controls.push(control);
            graph.add_operands(body, structure, at);
            match body.role(at) {
                Role::Opener => {
                    graph.add(control, at);
                    let construct = structure.construct(at);
                    open.push(Open { construct, control_before: control, outermost_left: Some(construct) });
                    control = at;
                }
                Role::Divider => {
                    graph.add(structure.construct(at).opener(), at);
                    control = at;
                }
                Role::Jump | Role::Leave => graph.add_terminator(body, structure, at, open.last_mut()),
                Role::End => {
                    let Some(ended) = open.pop() else { continue };
                    control = if ended.outermost_left < Some(ended.construct) { at } else { ended.control_before };
                    if let Some(outer) = open.last_mut() {
                        outer.outermost_left = outer.outermost_left.min(ended.outermost_left);
                    }
                }
                Role::Param | Role::Plain => {}
            }
        }
        graph
    }

    /// How many nodes there are.
    pub fn len(&self) -> usize {
        self.result.index() + 1
    }

    /// The node for control at an instruction.
    pub fn control(&self, at: Value) -> Value {
        self.controls[at.index()]
    }

    /// Makes `to` depend on `from`, unless that is a global.
    pub fn add(&mut self, from: Value, to: Value) {
        if from.is_local() {
            self.edges.push((from, to));
        }
    }

    fn add_operands(&mut self, body: &Code, structure: &Structure, at: Value) {
        let Some((marker, first)) = structure.destination(body, at) else {
            for &operand in body.values(at) {
                self.add(operand, at);
            }
            return;
        };
        for (&argument, param) in body.values(at)[first..].iter().zip(body.params(marker)) {
            self.add(argument, param);
            // Control chooses among the edges into a result or a case. On one trip of a loop, all take the same edge.
            match body[at].op {
                Op::Exit => self.add(self.control(at), param),
                Op::Case => self.add(at, param),
                _ => {}
            }
        }
    }

    fn add_terminator(&mut self, body: &Code, structure: &Structure, at: Value, innermost: Option<&mut Open>) {
        let control = self.control(at);
        match body[at].op {
            Op::Next => self.add(control, body.values(at)[0]),
            Op::Fallthrough => self.add(control, at.next()),
            Op::ReturnValue => {
                self.add(at, self.result);
                self.add(control, self.result);
            }
            _ => {}
        }
        let Some(innermost) = innermost else { return };
        // Even where nothing comes, control here stands for the jumps out of earlier constructs in the region.
        self.add(control, structure.end(innermost.construct));
        if body[at].op != Op::Unreachable {
            let target = if body.role(at) == Role::Jump { Some(body.target(at)) } else { None };
            innermost.outermost_left = innermost.outermost_left.min(target);
        }
    }
}
