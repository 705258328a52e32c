//! Backward slices: all the instructions that can affect an `Invariant` output, or a test for NaN or infinity.
//!
//! A slice starts from its *criteria*, and follows the [dependence graph](super::dependence) backwards:
//!
//! - through control, to the conditions under which an instruction runs;
//! - through a function's own memory, where a pointer stands for all that may be written through it;
//! - through other memory by class, wherever in the module that is written;
//! - through calls, to all their arguments and to all that the callee returns.
//!
//! What crosses between functions is worked out once. Optimisation makes no value depend on more than it did, so that
//! stays true as the bodies change, and a body's own slice can be taken afresh. The cost is linear.

use std::cell::OnceCell;

use planish_spec::arith::decode_float;
use planish_spec::{Decoration, ExecutionModel, StorageClass};
use rustc_hash::FxHashSet;

use super::dependence::Dependences;
use crate::opcodes::is_float_equality;
use crate::{
    Class, Code, Effects, FunctionId, Functions, Globals, Marks, Memory, Module, Op, PerFunction, Role, Shape,
    Structure, Value, View,
};

/// The memory that outlasts a call.
const GLOBAL_MEMORY: Memory = Memory::PRIVATE.union(Memory::SHARED);

/// What a slice starts from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Criterion {
    /// Writes to an output that is `Invariant`, or that has such a member.
    InvariantOutputs,
    /// `IsNan` and its kin, and each float `==` or `!=` that may be such a test.
    FloatTests,
}

/// The instructions of one body that are in a slice.
pub struct Slice(Vec<bool>);

impl Slice {
    pub fn contains(&self, at: Value) -> bool {
        *at.look_up(&self.0, &false)
    }
}

/// Takes the slices of a module's functions, for one criterion.
pub struct Slicer {
    criterion: Criterion,
    /// The functions that can run, callees first.
    order: Vec<FunctionId>,
    /// The output variables that are not `Invariant` in any part.
    plain_outputs: FxHashSet<Value>,
    /// What code outside the module may pass on to a criterion.
    outside: Flows,
    flows: OnceCell<Flows>,
}

/// How a slice crosses from one function to another.
#[derive(Clone)]
struct Flows {
    /// Every write to these classes is in the slice.
    memory: Memory,
    /// For each function, whether what it gives its caller is in the slice: its result, and what its pointers name.
    results: PerFunction<bool>,
    /// For each function, whether it has a criterion or such a write, so that every call to it is in the slice.
    calls: PerFunction<bool>,
}

impl Slicer {
    /// `order` has the functions that can run, callees first. No body is looked at until a slice is asked for.
    pub fn new(module: &Module, criterion: Criterion, order: Vec<FunctionId>) -> Slicer {
        let plain_outputs = match criterion {
            Criterion::InvariantOutputs => plain_outputs(&module.globals),
            Criterion::FloatTests => FxHashSet::default(),
        };
        let outside = Flows::outside(module, criterion, &order);
        Slicer { criterion, order, plain_outputs, outside, flows: OnceCell::new() }
    }

    /// The slice of `view`, which stands for the body of `functions[function]`.
    pub fn slice(&self, functions: &Functions, function: FunctionId, view: View, structure: &Structure) -> Slice {
        let body_of = |id: FunctionId| if id == function { view.body } else { &functions[id].body };
        let flows = self.flows.get_or_init(|| self.solve(view.globals, body_of));
        self.slice_with(flows, function, view, structure)
    }

    fn solve<'a>(&self, globals: &Globals, body_of: impl Fn(FunctionId) -> &'a Code) -> Flows {
        let views = || self.order.iter().map(|&function| (function, View::new(globals, body_of(function))));
        if is_recursive(views()) {
            let all = PerFunction::with_default(true);
            return Flows { memory: GLOBAL_MEMORY, results: all.clone(), calls: all };
        }
        // Each round but the last adds a class of memory.
        let mut flows = self.outside.clone();
        loop {
            let memory = flows.memory;
            for (function, view) in views() {
                flows.calls[function] |= view.body.iter().any(|at| self.is_root(&flows, view, at));
            }
            for (function, view) in views().rev() {
                if flows.calls[function] || flows.results[function] {
                    let slice = self.slice_with(&flows, function, view, &Structure::of(view.body));
                    for at in view.body.iter().filter(|&at| slice.contains(at)) {
                        self.add_inputs(&mut flows, view, at);
                    }
                }
            }
            if flows.memory == memory {
                return flows;
            }
        }
    }

    fn slice_with(&self, flows: &Flows, function: FunctionId, view: View, structure: &Structure) -> Slice {
        let graph = graph_with_memory(view, structure);
        let mut pending: Vec<Value> = view.body.iter().filter(|&at| self.is_root(flows, view, at)).collect();
        if flows.results[function] {
            pending.push(graph.result);
            pending.extend(view.body.function_params().filter(|&param| has_pointer(view, param)));
        }
        // The edges into each node, as a linked list.
        let mut last_edge: Vec<Option<usize>> = vec![None; graph.len()];
        let earlier_edge: Vec<Option<usize>> =
            graph.edges.iter().enumerate().map(|(edge, &(_, to))| last_edge[to.index()].replace(edge)).collect();
        let mut is_reached = vec![false; graph.len()];
        while let Some(node) = pending.pop() {
            is_reached[node.index()] = true;
            let mut next = last_edge[node.index()].take();
            while let Some(edge) = next {
                pending.push(graph.edges[edge].0);
                next = earlier_edge[edge];
            }
        }
        Slice(is_reached)
    }

    /// Whether an instruction is in the slice whatever uses it.
    fn is_root(&self, flows: &Flows, view: View, at: Value) -> bool {
        if view.is_plainly_pure(&view.body[at]) {
            return self.criterion == Criterion::FloatTests && may_test_floats(view, at);
        }
        let writes = own_effects(view, at).writes;
        let is_criterion = match self.criterion {
            Criterion::InvariantOutputs => {
                let is_plain = accessed_variable(view, at).is_some_and(|root| self.plain_outputs.contains(&root));
                writes.contains(Memory::OUTPUT) && !is_plain
            }
            Criterion::FloatTests => may_test_floats(view, at),
        };
        is_criterion || writes.intersects(flows.memory) || callees(view, at).any(|callee| flows.calls[callee])
    }

    /// Adds what an instruction of the slice takes from other functions, or from global memory.
    fn add_inputs(&self, flows: &mut Flows, view: View, at: Value) {
        for callee in callees(view, at) {
            flows.results[callee] = true;
        }
        let mut reads = own_effects(view, at).reads & GLOBAL_MEMORY;
        // The writes to an invariant output are criteria already, as in `gl_Position.y = -gl_Position.y`.
        let is_invariant = accessed_variable(view, at).is_some_and(|root| !self.plain_outputs.contains(&root));
        if self.criterion == Criterion::InvariantOutputs && is_invariant {
            reads.remove(Memory::OUTPUT);
        }
        flows.memory |= reads;
    }
}

impl Flows {
    fn outside(module: &Module, criterion: Criterion, order: &[FunctionId]) -> Flows {
        let Module { globals, directives, functions, .. } = module;
        let mut flows = Flows { memory: Memory::empty(), results: PerFunction::new(), calls: PerFunction::new() };
        let mut exported = module.external_functions();
        let entries = directives.find_all(Op::EntryPoint);
        // One stage may test what another has written.
        let links_stages = criterion == Criterion::FloatTests && entries.len() > 1;
        for entry in entries {
            let Some(function) = globals.as_function(directives.values(entry)[0]) else { continue };
            exported[function] = globals.decoration(functions[function].id, Decoration::LinkageAttributes).is_some();
            // A vertex shader from WGSL returns its position.
            let is_vertex = directives.literals(entry).first() == Some(&ExecutionModel::Vertex);
            flows.results[function] |= links_stages || (criterion == Criterion::InvariantOutputs && is_vertex);
        }
        if links_stages {
            flows.memory = Memory::SHARED;
        }
        for &function in order {
            // An imported function may have a criterion.
            let is_imported = !functions[function].is_defined();
            flows.calls[function] = is_imported;
            if exported[function] || is_imported {
                flows.results[function] = true;
                flows.memory = GLOBAL_MEMORY;
            }
        }
        flows
    }
}

/// The dependence graph, with each instruction dependent on its control, and each pointer on all that may write
/// through it or through one that is made from it.
fn graph_with_memory(view: View, structure: &Structure) -> Dependences {
    let mut graph = Dependences::of(view.body, structure);
    let is_instruction = |node: Value| node < view.body.end();
    for index in 0..graph.edges.len() {
        let (from, to) = graph.edges[index];
        let only_reads = is_instruction(to) && view.op(to) == Op::Load && !has_pointer(view, to);
        if is_instruction(from) && has_pointer(view, from) && !only_reads {
            graph.add(to, from);
        }
    }
    for at in view.body.iter().filter(|&at| !Role::is_structural(view.op(at))) {
        graph.add(graph.control(at), at);
    }
    graph
}

/// Whether some function calls one that does not come before it.
fn is_recursive<'a>(functions: impl Iterator<Item = (FunctionId, View<'a>)>) -> bool {
    let mut is_earlier = PerFunction::<bool>::new();
    for (function, view) in functions {
        let impure = view.body.select(|_, inst| !view.is_plainly_pure(inst));
        if impure.flat_map(|at| callees(view, at)).any(|callee| !is_earlier[callee]) {
            return true;
        }
        is_earlier[function] = true;
    }
    false
}

fn has_pointer(view: View, value: Value) -> bool {
    view.globals.has_pointer(view.ty(value))
}

/// What an instruction itself reads and writes. A callee is sliced on its own, and a barrier moves no data.
fn own_effects(view: View, at: Value) -> Effects {
    if view.op(at) == Op::FunctionCall || Class::of(view.op(at)) == Class::Barrier {
        return Effects::NONE;
    }
    view.effects(at)
}

/// The functions that an instruction may run.
fn callees(view: View<'_>, at: Value) -> impl Iterator<Item = FunctionId> {
    view.values(at).iter().filter_map(move |&operand| view.globals.as_function(operand))
}

/// The global variable that a `Load` or a `Store` accesses, if that is known and it touches nothing else.
fn accessed_variable(view: View, at: Value) -> Option<Value> {
    if !matches!(view.op(at), Op::Load | Op::Store) {
        return None;
    }
    let root = view.place(view.values(at)[0]).root;
    if root.is_local() { None } else { Some(root) }
}

/// Whether a module needs the slice of its tests at all: `IsNan` and its kin. Sources without them compare a float with itself, which before promotion is
/// two loads from one variable.
pub fn is_float_test(view: View, at: Value) -> bool {
    let whole = |value: Value| if view.op(value) == Op::CompositeExtract { view.values(value)[0] } else { value };
    let source = |value: Value| match whole(value) {
        load if view.op(load) == Op::Load => view.place(view.values(load)[0]).root,
        other => other,
    };
    match (view.op(at), view.values(at)) {
        (op, &[a, b]) if is_float_equality(op) => source(a) == source(b),
        (op, _) => Class::of(op) == Class::FloatTest,
    }
}

/// Once a module has a test, all that may become one. `x != x` is a test for NaN, and its operands may not yet be seen to be one value. So any equality counts, unless it
/// is with a finite constant.
fn may_test_floats(view: View, at: Value) -> bool {
    let is_finite =
        |&operand: &Value| match (view.globals.as_splat(operand), view.globals.scalar_shape(view.ty(operand))) {
            (Some(bits), Shape::Float { width }) => decode_float(bits, width.into()).is_finite(),
            _ => false,
        };
    let op = view.op(at);
    Class::of(op) == Class::FloatTest || (is_float_equality(op) && !view.values(at).iter().any(is_finite))
}

fn plain_outputs(globals: &Globals) -> FxHashSet<Value> {
    // A type is declared after those that it holds.
    let mut invariant = FxHashSet::default();
    for global in globals.iter() {
        let mut parts = globals.values(global).iter().chain([&globals[global].ty.0]);
        if globals.marks(global).contains(Marks::INVARIANT) || parts.any(|part| invariant.contains(part)) {
            invariant.insert(global);
        }
    }
    let is_output =
        |global: Value| globals[global].op == Op::Variable && globals.literals(global) == [StorageClass::Output];
    globals.iter().filter(|&global| is_output(global) && !invariant.contains(&global)).collect()
}
