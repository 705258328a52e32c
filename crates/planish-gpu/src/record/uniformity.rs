//! Finds a barrier that some invocations of a workgroup might come to without the others.
//!
//! The graph has a node for each instruction, and an edge wherever one can make another differ between invocations. The
//! node of a construct's opener stands for *who is running* inside it, and that of its `End` for who is running after it,
//! if a jump has left it for somewhere further out. A variable is one node, whenever it is written. The rules are
//! those of WGSL, so that what passes here can be written in it. The cost is linear.

use std::collections::VecDeque;

use planish_ir::{Code, Op, Value};
use planish_spec::{BuiltIn, Decoration, StorageClass};
use rustc_hash::FxHashSet;

use super::{Recorder, Site};
use crate::error::{Error, Result};

/// A function, and an instruction of it. The place after its last stands for who calls it.
type Node = (usize, Value);

#[derive(Default)]
struct Graph {
    edges: Vec<(Node, Node)>,
    /// The values that differ of themselves.
    sources: Vec<Node>,
    /// Each barrier, with the node of who comes to it.
    barriers: Vec<(Node, Node)>,
    /// The functions that have a source, or call one that does.
    varying_functions: FxHashSet<usize>,
}

struct Open {
    opener: Value,
    control_before: Value,
    /// Who is running at the end of each of its regions.
    region_ends: Vec<Value>,
    /// Each `Exit` that gives it results, and who takes it.
    exits: Vec<(Value, Value)>,
    /// The first construct that a jump from inside it leaves. A return leaves them all, and is `None`.
    reach: Option<Value>,
}

pub fn check(recorder: &Recorder) -> Result<()> {
    if !recorder.frames.iter().any(|frame| frame.body.contains_op(Op::ControlBarrier)) {
        return Ok(());
    }
    let mut graph = Graph::default();
    // A function is complete before any call to it, and is named when it is complete.
    let mut functions: Vec<usize> = (0..recorder.frames.len()).collect();
    functions.sort_by_key(|&function| recorder.frames[function].id);
    let uniform_loads = recorder.uniform_loads.iter().copied().collect();
    functions.into_iter().for_each(|function| graph.add_function(recorder, function, &uniform_loads));

    let causes = graph.spread(recorder);
    let cause_of = |node: Node| causes[node.0][node.1.index()];
    let Some(&(barrier, control)) = graph.barriers.iter().find(|&&(_, control)| cause_of(control).is_some()) else {
        return Ok(());
    };
    let path: Vec<Node> =
        std::iter::successors(Some(control), |&node| cause_of(node).filter(|&it| it != node)).collect();
    let site = |&(function, at): &Node| -> Option<Site> { recorder.frames[function].sites.get(at.index()).copied() };
    let is_branch = |&&(function, at): &&Node| {
        let inst = recorder.frames[function].body.insts().get(at.index());
        inst.is_some_and(|inst| matches!(inst.op, Op::If | Op::Switch))
    };
    let [barrier, condition, source] = [Some(&barrier), path.iter().rfind(is_branch), path.last()]
        .map(|it| it.and_then(site).unwrap_or(recorder.site));
    Err(Error::mistake(
        &recorder.name,
        barrier,
        format!(
            "some invocations may not come to this barrier: the condition at {condition} depends on the value made at \
             {source}, which differs between them"
        ),
        "move the barrier out of the branch or loop, or have one invocation decide, and read that with `Shared::uniform_at`",
    ))
}

fn root_of(body: &Code, pointer: Value) -> Value {
    if pointer.is_local() && body[pointer].op == Op::AccessChain { body.values(pointer)[0] } else { pointer }
}

/// Whether two invocations can read different values at one address of a global variable.
fn varies(recorder: &Recorder, variable: Value) -> bool {
    let decoration = |decoration| recorder.globals.decoration(variable, decoration);
    match recorder.globals.literals(variable)[0] {
        StorageClass::Input => !matches!(
            decoration(Decoration::BuiltIn),
            Some([BuiltIn::WorkgroupId | BuiltIn::NumWorkgroups | BuiltIn::SubgroupSize | BuiltIn::NumSubgroups])
        ),
        StorageClass::StorageBuffer => decoration(Decoration::NonWritable).is_none(),
        class => class == StorageClass::Workgroup,
    }
}

impl Graph {
    fn add_function(&mut self, recorder: &Recorder, function: usize, uniform_loads: &FxHashSet<Node>) {
        let (body, first_source) = (&recorder.frames[function].body, self.sources.len());
        let (mut control, mut open) = (body.end(), Vec::<Open>::new());
        let mut calls = Vec::new();
        let mut edge =
            |from: Value, to: Value| self.edges.extend(from.is_local().then_some(((function, from), (function, to))));
        for at in body.iter() {
            let (op, values) = (body[at].op, body.values(at));
            match op {
                Op::Block | Op::If | Op::Switch | Op::Loop => {
                    edge(control, at);
                    let receivers = body.params(at).chain(std::iter::repeat(at));
                    values.iter().zip(receivers).for_each(|(&value, receiver)| edge(value, receiver));
                    open.push(Open {
                        opener: at,
                        control_before: control,
                        region_ends: vec![],
                        exits: vec![],
                        reach: Some(at),
                    });
                    control = at;
                }
                Op::Else | Op::Case => control = open.last().map_or(control, |construct| construct.opener),
                Op::Exit | Op::Next | Op::Return | Op::ReturnValue => {
                    let target = matches!(op, Op::Exit | Op::Next).then(|| values[0]);
                    let Some(innermost) = open.last_mut() else { continue };
                    innermost.region_ends.push(control);
                    innermost.reach = innermost.reach.min(target);
                    if op == Op::Next {
                        edge(control, values[0]);
                        values[1..].iter().zip(body.params(values[0])).for_each(|(&value, param)| edge(value, param));
                    } else if target == Some(innermost.opener) {
                        innermost.exits.push((at, control));
                    }
                }
                Op::End => {
                    let Some(construct) = open.pop() else { continue };
                    for (exit, taker) in construct.exits {
                        for (&value, result) in body.arguments(exit).iter().zip(body.params(at)) {
                            edge(value, result);
                            edge(taker, result);
                        }
                    }
                    control = construct.control_before;
                    if construct.reach < Some(construct.opener) {
                        construct.region_ends.into_iter().for_each(|end| edge(end, at));
                        control = at;
                        open.last_mut().into_iter().for_each(|outer| outer.reach = outer.reach.min(construct.reach));
                    }
                }
                Op::ControlBarrier => self.barriers.push(((function, at), (function, control))),
                Op::Store => {
                    let variable = root_of(body, values[0]);
                    if variable.is_local() {
                        [values[0], values[1], control].into_iter().for_each(|from| edge(from, variable));
                    }
                }
                _ => {
                    values.iter().for_each(|&value| edge(value, at));
                    let is_source = match op {
                        Op::Load => {
                            let variable = root_of(body, values[0]).some().filter(|root| !root.is_local());
                            variable.is_some_and(|it| varies(recorder, it)) && !uniform_loads.contains(&(function, at))
                        }
                        Op::FunctionCall => {
                            let callee = recorder.globals.function_index(values[0]).unwrap_or_default();
                            calls.push((at, control, callee));
                            self.varying_functions.contains(&callee)
                        }
                        _ => op.name().is_some_and(|name| name.starts_with("Atomic") || name.starts_with("Group")),
                    };
                    self.sources.extend(is_source.then_some((function, at)));
                }
            }
        }
        for (call, control, callee) in calls {
            let callee_body = &recorder.frames[callee].body;
            let passed = body.values(call)[1..].iter().copied().zip(callee_body.function_params());
            let passed = passed.chain([(control, callee_body.end())]).filter(|(from, _)| from.is_local());
            self.edges.extend(passed.map(|(from, to)| ((function, from), (callee, to))));
        }
        if self.sources.len() > first_source {
            self.varying_functions.insert(function);
        }
    }

    /// For each node that differs between invocations, one that makes it so. That of a source is itself.
    fn spread(&mut self, recorder: &Recorder) -> Vec<Vec<Option<Node>>> {
        self.edges.sort_unstable();
        let mut causes: Vec<_> = recorder.frames.iter().map(|frame| vec![None; frame.body.len() + 1]).collect();
        let mut queue: VecDeque<(Node, Node)> = self.sources.iter().map(|&source| (source, source)).collect();
        while let Some((cause, node)) = queue.pop_front() {
            let known = &mut causes[node.0][node.1.index()];
            if known.is_none() {
                *known = Some(cause);
                let first = self.edges.partition_point(|&(from, _)| from < node);
                queue.extend(self.edges[first..].iter().take_while(|&&(from, _)| from == node));
            }
        }
        causes
    }
}
