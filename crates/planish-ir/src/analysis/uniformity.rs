//! Uniformity, or divergence, analysis: which values are the same in all the invocations that compute them together,
//! and which instructions all the invocations come to together.
//!
//! Divergence starts at *sources*, such as a load of an input or of writable memory, an atomic or a subgroup
//! operation. It spreads along the [dependence graph](super::dependence), and through variables and calls. A variable
//! is one node, wherever it is written.
//!
//! The rules for control are WGSL's, so a barrier that is uniform here can be written in WGSL. As there, an invocation
//! that a callee ends does not make its caller diverge. The cost is that of sorting the edges.

use std::collections::VecDeque;

use planish_spec::{BuiltIn, Decoration, StorageClass};
use rustc_hash::FxHashSet;

use super::dependence::Dependences;
use crate::opcodes::is_chain;
use crate::{Code, FunctionId, Hazards, Memory, Module, Op, PrimaryMap, Role, Structure, Value, View};

/// The invocations that must agree.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Across {
    Workgroup,
    /// A whole draw or dispatch.
    Command,
}

/// An instruction of a module.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Position {
    pub function: FunctionId,
    pub at: Value,
}

/// One reason why invocations may differ.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Divergence {
    /// What differs between them in the first place.
    pub source: Position,
    /// The first `If` or `Switch` on the way from there, if there is one.
    pub branch: Option<Position>,
}

/// The answers for one function.
pub struct Uniformity {
    dependences: Dependences,
    /// For each node of the graph.
    divergences: Vec<Option<Divergence>>,
}

impl Uniformity {
    /// Looks at one function alone, whose index counts as 0. Its parameters, its calls and private variables are taken
    /// to diverge, and control is compared with that at its start.
    pub fn of_function(view: View, structure: &Structure, across: Across) -> Uniformity {
        let mut solver = Solver::new(across);
        let function = solver.add_function(view, structure);
        for at in view.body.function_params().chain(view.body.find_all(Op::FunctionCall)) {
            solver.add_source(Position { function, at });
        }
        solver.spread(Vec::new());
        Vec::from(solver.functions).swap_remove(0)
    }

    /// Gives the answers for each function. The caller vouches that the `uniform_loads` are no sources.
    pub fn of_module(
        module: &Module,
        across: Across,
        uniform_loads: &[Position],
    ) -> PrimaryMap<FunctionId, Uniformity> {
        let mut solver = Solver::new(across);
        solver.uniform_loads = uniform_loads.iter().copied().collect();
        solver.read_only_privates = read_only_privates(module);
        for function in module.functions.keys() {
            let view = module.view(function);
            solver.add_function(view, &Structure::of(view.body));
        }
        solver.add_unseen_code(module);
        // First out of callees and then into them, so that one call's arguments do not reach another's result.
        let (returns, calls) = solver.edges_of_calls(module);
        solver.spread(returns);
        solver.spread(calls);
        solver.functions
    }

    /// Whether a value is the same in all the invocations that compute it together.
    pub fn is_uniform(&self, value: Value) -> bool {
        !value.is_local() || self.divergences[value.index()].is_none()
    }

    /// Why some invocations may come to an instruction without the others, if they may.
    pub fn control_divergence(&self, at: Value) -> Option<Divergence> {
        self.divergences[self.dependences.control(at).index()]
    }
}

type Edge = (Position, Position);

struct Solver<'a> {
    across: Across,
    uniform_loads: FxHashSet<Position>,
    read_only_privates: FxHashSet<Value>,
    bodies: PrimaryMap<FunctionId, &'a Code>,
    functions: PrimaryMap<FunctionId, Uniformity>,
    /// Each node that is known to diverge, in the order in which they were found.
    divergent: Vec<Position>,
}

impl<'a> Solver<'a> {
    fn new(across: Across) -> Solver<'a> {
        Solver {
            across,
            uniform_loads: FxHashSet::default(),
            read_only_privates: FxHashSet::default(),
            bodies: PrimaryMap::new(),
            functions: PrimaryMap::new(),
            divergent: Vec::new(),
        }
    }

    fn add_function(&mut self, view: View<'a>, structure: &Structure) -> FunctionId {
        let (function, roots) = (self.functions.next_key(), Roots::of(view.body));
        let mut dependences = Dependences::of(view.body, structure);
        let mut sources = Vec::new();
        roots.visit_writes(view.body, |variable, writer, position| {
            if !variable.is_local() || view.op(variable) != Op::Variable {
                return;
            }
            if view.op(writer) == Op::Store && position == 0 {
                dependences.add(writer, variable);
                dependences.add(dependences.control(writer), variable);
            } else {
                sources.push(variable);
            }
        });
        sources.extend(view.body.iter().filter(|&at| self.is_source(view, &roots, Position { function, at })));
        self.bodies.push(view.body);
        self.functions.push(Uniformity { divergences: vec![None; dependences.len()], dependences });
        for at in sources {
            self.add_source(Position { function, at });
        }
        function
    }

    /// Whether an instruction's result can differ between invocations that agree on its operands.
    fn is_source(&self, view: View, roots: &Roots, position: Position) -> bool {
        let at = position.at;
        match view.op(at) {
            op if Role::of(op) != Role::Plain => false,
            Op::Variable | Op::Store | Op::FunctionCall => false,
            Op::Load => !self.uniform_loads.contains(&position) && self.contents_vary(view, roots, view.values(at)[0]),
            // Each invocation may choose another value for poison.
            Op::FreezeKHR => true,
            _ => {
                let effects = view.effects(at);
                !effects.is_mergeable() || effects.reads_writable() || effects.hazards.contains(Hazards::CONVERGENT)
            }
        }
    }

    /// Whether two invocations can read different values at one address, for a reason that the graph does not show.
    fn contents_vary(&self, view: View, roots: &Roots, pointer: Value) -> bool {
        let (place, root) = (view.place(pointer), roots.get(pointer));
        if place.volatile {
            return true;
        }
        match view.globals.storage_class(view.ty(pointer)) {
            Some(StorageClass::Function) => view.op(root) != Op::Variable,
            Some(StorageClass::Private) => !self.read_only_privates.contains(&root),
            Some(StorageClass::Input) if !root.is_local() => match view.globals.decoration(root, Decoration::BuiltIn) {
                Some([BuiltIn::NumWorkgroups]) => false,
                Some([BuiltIn::WorkgroupId | BuiltIn::SubgroupSize | BuiltIn::NumSubgroups]) => {
                    self.across != Across::Workgroup
                }
                _ => true,
            },
            Some(
                StorageClass::Uniform
                | StorageClass::UniformConstant
                | StorageClass::StorageBuffer
                | StorageClass::PushConstant,
            ) => place.memory != Memory::CONSTANT,
            _ => true,
        }
    }

    /// Nothing is known of what an imported function returns, or of who calls an exported one.
    fn add_unseen_code(&mut self, module: &Module) {
        let entry_points: FxHashSet<FunctionId> = module.entry_points().collect();
        let is_external = module.external_functions();
        for function in module.functions.keys() {
            let Dependences { entry, result, .. } = self.functions[function].dependences;
            let mut sources = Vec::new();
            if !module.functions[function].is_defined() {
                sources.push(result);
            } else if is_external[function] {
                sources.extend(module.functions[function].params());
                if !entry_points.contains(&function) {
                    sources.push(entry);
                }
            }
            for at in sources {
                self.add_source(Position { function, at });
            }
        }
    }

    /// The edges from callees to their calls, and those from calls to their callees.
    fn edges_of_calls(&self, module: &Module) -> (Vec<Edge>, Vec<Edge>) {
        let (mut returns, mut calls) = (Vec::new(), Vec::new());
        for (caller, body) in &self.bodies {
            for call in body.find_all(Op::FunctionCall) {
                let Some(callee) = module.globals.as_function(body.values(call)[0]) else { continue };
                let outside = |at: Value| Position { function: caller, at };
                let inside = |at: Value| Position { function: callee, at };
                let Dependences { entry, result, .. } = self.functions[callee].dependences;
                returns.push((inside(result), outside(call)));
                calls.push((outside(self.functions[caller].dependences.control(call)), inside(entry)));
                for (&argument, param) in body.values(call)[1..].iter().zip(module.functions[callee].params()) {
                    calls.push((outside(argument), inside(param)));
                }
            }
        }
        (returns, calls)
    }

    fn add_source(&mut self, source: Position) {
        self.mark(source, Divergence { source, branch: None });
    }

    /// Returns whether the node was not yet known to diverge.
    fn mark(&mut self, node: Position, mut divergence: Divergence) -> bool {
        let known = &mut self.functions[node.function].divergences[node.at.index()];
        if known.is_some() {
            return false;
        }
        let inst = self.bodies[node.function].insts().get(node.at.index());
        if inst.is_some_and(|inst| matches!(inst.op, Op::If | Op::Switch)) {
            divergence.branch.get_or_insert(node);
        }
        *known = Some(divergence);
        self.divergent.push(node);
        true
    }

    /// Follows these edges and those within functions. The search is breadth first, so each reason is a near one.
    fn spread(&mut self, mut edges: Vec<Edge>) {
        for (function, Uniformity { dependences, .. }) in &self.functions {
            let position = |at: Value| Position { function, at };
            edges.extend(dependences.edges.iter().map(|&(from, to)| (position(from), position(to))));
        }
        edges.sort_unstable();
        let mut queue = VecDeque::from(self.divergent.clone());
        while let Some(node) = queue.pop_front() {
            let Some(divergence) = self.functions[node.function].divergences[node.at.index()] else { continue };
            let first = edges.partition_point(|&(from, _)| from < node);
            for &(_, user) in edges[first..].iter().take_while(|&&(from, _)| from == node) {
                if self.mark(user, divergence) {
                    queue.push_back(user);
                }
            }
        }
    }
}

/// What each value of a body is an access chain of, or else itself.
struct Roots(Vec<Value>);

impl Roots {
    fn of(body: &Code) -> Roots {
        let mut roots = Roots(Vec::with_capacity(body.len()));
        for at in body.iter() {
            let root = if is_chain(body[at].op) { roots.get(body.values(at)[0]) } else { at };
            roots.0.push(root);
        }
        roots
    }

    fn get(&self, value: Value) -> Value {
        if value.is_local() { self.0[value.index()] } else { value }
    }

    /// Gives `visit` the root, the user and the position of each operand that may be written through.
    fn visit_writes(&self, body: &Code, mut visit: impl FnMut(Value, Value, usize)) {
        for user in body.iter().filter(|&at| body[at].op != Op::Load && !is_chain(body[at].op)) {
            for (position, &operand) in body.values(user).iter().enumerate() {
                visit(self.get(operand), user, position);
            }
        }
    }
}

/// The private variables that keep their initial value.
fn read_only_privates(module: &Module) -> FxHashSet<Value> {
    let globals = &module.globals;
    let is_candidate = |&global: &Value| {
        globals[global].op == Op::Variable
            && globals.literals(global) == [StorageClass::Private]
            && globals.decoration(global, Decoration::LinkageAttributes).is_none()
    };
    let mut privates: FxHashSet<Value> = globals.iter().filter(is_candidate).collect();
    for function in module.functions.values() {
        Roots::of(&function.body).visit_writes(&function.body, |root, _, _| {
            privates.remove(&root);
        });
    }
    privates
}
