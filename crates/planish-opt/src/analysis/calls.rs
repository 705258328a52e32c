//! The call graph of the functions that can be reached.

use std::cell::{Cell, LazyCell};

use planish_ir::analysis::{Criterion, Slicer, is_float_test};
use planish_ir::opcodes::is_float_equality;
use planish_ir::{
    Class, Function, FunctionId, Marks, Module, Op, PerFunction, Role, Shape, Structure, Type, Value, View,
};
use planish_spec::{Decoration, FunctionControl, StorageClass};

use super::buffer_types::could_hold_buffer_data;
use crate::room::Rooms;

/// Inlining stops at this nesting. SPIR-V allows 1,023, and writing can add levels.
pub const MAX_DEPTH: usize = 256;

#[derive(Clone, Default)]
pub struct Node {
    /// The function behind each mention of one in the body.
    pub callees: Vec<FunctionId>,
    /// How many calls to it there are.
    pub calls: usize,
    /// Something other than a call that we can see may run it, so it keeps its signature.
    pub pinned: bool,
    /// It is an entry point that nothing can call, so it runs once for each invocation, and it has not
    /// yet been found to use no private variables of its own.
    pub may_own_privates: Cell<bool>,
    pub recursive: bool,
    /// It has one caller, and is not optimised until it has been inlined there. That keeps a chain of
    /// calls from being copied once for each link.
    pub absorbed: bool,
    /// It takes or returns what may be a large copy of a buffer's contents. Only once it has been inlined can
    /// the copy be traced to its original.
    pub passes_buffer_data: bool,
    /// The nesting of each call, in the order of `callees`, and of the body with all that it absorbs.
    call_depths: Vec<usize>,
    depth: usize,
}

pub struct CallGraph {
    pub nodes: PerFunction<Node>,
    /// Callees before their callers, recursion aside.
    pub order: Vec<FunctionId>,
    /// Some function asks whether a float is NaN or infinite.
    tests_floats: bool,
    /// What takes the slices of the module's tests and `Invariant` outputs, if it has any.
    pub float_tests: Option<Slicer>,
    pub invariant_outputs: Option<Slicer>,
    /// They last as long as the graph does, through every update.
    pub rooms: Rooms,
}

impl CallGraph {
    pub fn of(module: &Module) -> CallGraph {
        let (external, mut nodes) =
            (module.external_functions(), PerFunction::<Node>::with_capacity(module.functions.len()));
        module.functions.keys().for_each(|id| nodes[id].pinned = external[id]);
        let has_privates = module.globals.iter().any(|global| super::privates::is_private(&module.globals, global));
        let mut graph = CallGraph {
            nodes,
            order: Vec::new(),
            tests_floats: false,
            float_tests: None,
            invariant_outputs: None,
            rooms: Rooms::of(module),
        };
        graph.explore(module);
        if graph.tests_floats {
            graph.float_tests = Some(Slicer::new(module, Criterion::FloatTests, graph.order.clone()));
        }
        if module.globals.features.has_invariant {
            graph.invariant_outputs = Some(Slicer::new(module, Criterion::InvariantOutputs, graph.order.clone()));
        }
        graph.find_buffer_data(module);
        for index in module.entry_points().filter(|_| has_privates) {
            let is_exported =
                module.globals.decoration(module.functions[index].id, Decoration::LinkageAttributes).is_some();
            graph.nodes[index].may_own_privates.set(!is_exported && graph.nodes[index].calls == 0);
        }
        for index in graph.order.clone() {
            for site in 0..graph.nodes[index].callees.len() {
                let callee = graph.nodes[index].callees[site];
                let depth = graph.nodes[index].call_depths[site] + graph.nodes[callee].depth + 1;
                let node = &mut graph.nodes[callee];
                node.absorbed = node.calls == 1
                    && !node.pinned
                    && !node.recursive
                    && depth <= MAX_DEPTH
                    && can_inline(module.view(callee), &module.functions[callee]);
                if node.absorbed {
                    // A function without early returns needs no block round it.
                    let depth = depth - usize::from(!returns_early(module.view(callee)));
                    graph.nodes[index].depth = graph.nodes[index].depth.max(depth);
                }
            }
        }
        graph
    }

    /// Catches up with changes to the module.
    pub fn update(&mut self, module: &Module) {
        *self = CallGraph { rooms: self.rooms.clone(), ..CallGraph::of(module) };
    }

    fn find_buffer_data(&mut self, module: &Module) {
        let globals = &module.globals;
        let holds = LazyCell::new(|| could_hold_buffer_data(globals));
        let is_buffer_data = |ty: Type| {
            let is_local = globals.storage_class(ty) == Some(StorageClass::Function);
            let ty = if is_local { globals.pointee(ty).unwrap_or(ty) } else { ty };
            globals.is_large_aggregate(ty) && holds[ty.0.index()]
        };
        for (node, function) in
            self.nodes.values_mut().zip(module.functions.values()).filter(|(node, _)| node.calls > 0)
        {
            let params = function.params().map(|param| function.body[param].ty);
            node.passes_buffer_data = params.chain([globals[function.id].ty]).any(is_buffer_data);
        }
    }

    /// The functions whose signatures may change, callees first.
    pub fn internal(&self) -> impl DoubleEndedIterator<Item = FunctionId> {
        self.order.iter().copied().filter(|&index| !self.nodes[index].pinned && !self.nodes[index].recursive)
    }

    fn explore(&mut self, module: &Module) {
        #[derive(Clone, Copy, Default, PartialEq)]
        enum Visit {
            #[default]
            New,
            Open,
            Done,
        }
        let mut visits = PerFunction::new();
        let mut stack: Vec<(FunctionId, bool)> =
            module.functions.keys().rev().filter(|&root| self.nodes[root].pinned).map(|root| (root, false)).collect();
        while let Some((index, finished)) = stack.pop() {
            match visits[index] {
                _ if finished => {
                    visits[index] = Visit::Done;
                    self.order.push(index);
                }
                Visit::New => {
                    visits[index] = Visit::Open;
                    self.scan(module, index);
                    stack.push((index, true));
                    stack.extend(self.nodes[index].callees.iter().rev().map(|&callee| (callee, false)));
                }
                // Every cycle has a function that is marked here, and it is never inlined.
                Visit::Open => self.nodes[index].recursive = true,
                Visit::Done => {}
            }
        }
    }

    fn scan(&mut self, module: &Module, index: FunctionId) {
        let (view, mut depth) = (module.view(index), 0);
        let may_compare = |op: Op| (Class::of(op) == Class::FloatTest) | is_float_equality(op);
        // An instruction from an extension may take a function too.
        let may_call = |op: Op| matches!(Class::of(op), Class::Call | Class::Other);
        // Depths matter only to inlining.
        let counts_depth = module.functions.len() > 1;
        let nests = |op: Op| Role::is_marker(op) & counts_depth;
        for at in view.body.select(|_, inst| nests(inst.op) | may_compare(inst.op) | may_call(inst.op)) {
            let inst = &view.body[at];
            match Role::of(inst.op) {
                Role::Opener => {
                    depth += 1;
                    self.nodes[index].depth = self.nodes[index].depth.max(depth);
                }
                Role::End => depth -= 1,
                Role::Plain if may_compare(inst.op) => self.tests_floats |= is_float_test(view, at),
                Role::Plain => {
                    for (position, &operand) in view.values(at).iter().enumerate() {
                        let Some(callee) = view.globals.as_function(operand) else { continue };
                        self.nodes[callee].calls += 1;
                        self.nodes[callee].pinned |= view.op(at) != Op::FunctionCall || position > 0;
                        self.nodes[index].callees.push(callee);
                        self.nodes[index].call_depths.push(depth);
                    }
                }
                _ => {}
            }
        }
    }
}

/// Whether a function's body can replace a call to it.
pub fn can_inline(view: View, function: &Function) -> bool {
    let returned = view.ty(function.id);
    let can_yield = || view.globals.shape(returned) == Shape::Void || view.globals.is_first_class(returned);
    function.is_defined()
        && function.params().all(|param| !view.marks(param).contains(Marks::VOLATILE))
        && function.control & FunctionControl::DontInline == 0
        && (!returns_early(view) || (can_yield() && !super::has_rigid_results(view)))
}

/// Whether every return can become an exit from a block round the whole body. The loops and switches on its way
/// get one more exit each, so their results must be ones that a phi may have, or pointers.
pub fn returns_can_be_exits(view: View) -> bool {
    let structure = Structure::of(view.body);
    let cannot_be_remade = |result: Value| {
        !view.globals.is_first_class(view.ty(result)) && view.globals.storage_class(view.ty(result)).is_none()
    };
    let returns: Vec<Value> =
        view.body.iter().filter(|&at| matches!(view.op(at), Op::Return | Op::ReturnValue)).collect();
    structure.inside_out().filter(|&construct| view.op(construct) != Op::If).all(|construct| {
        let (end, first_return) =
            (structure.end(construct), returns.get(returns.partition_point(|&at| at < construct)));
        first_return.is_none_or(|&at| at > end) || !view.body.params(end).any(cannot_be_remade)
    })
}

/// Whether a function does anything other than return once, at its very end.
pub fn returns_early(view: View) -> bool {
    let returns = |inst: &planish_ir::Inst| matches!(inst.op, Op::Return | Op::ReturnValue);
    view.body.insts().split_last().is_none_or(|(last, rest)| !returns(last) || rest.iter().any(returns))
}
