//! WGSL's uniformity analysis, which browsers enforce and naga does not.
//!
//! It follows the specification's. Each value and each point of control flow is a node, with an edge to what it depends
//! on. A demand is unmet if its node can reach `VARYING`, which stands for all that may differ between invocations.
//! Pointer arguments are treated more coarsely than there, on the safe side.

use naga::{
    AddressSpace, Binding, Block, BuiltIn, Expression, Function, ImageClass, Module, SampleLevel, Statement,
    StorageAccess, TypeInner,
};

use crate::operands::{self, Expr};

bitflags::bitflags! {
    /// The kinds of operation that need uniform control flow.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct Demands: u8 {
        const BARRIER = 1;
        const DERIVATIVE = 1 << 1;
        const SUBGROUP = 1 << 2;
    }

    /// The ways in which a statement can end.
    #[derive(Clone, Copy, PartialEq, Eq)]
    struct Behaviours: u8 {
        const NEXT = 1;
        const BREAK = 1 << 1;
        const CONTINUE = 1 << 2;
        const RETURN = 1 << 3;
    }
}

impl Demands {
    pub const NONE: Demands = Demands::empty();
}

pub fn of_expression(expression: &Expression) -> Demands {
    match expression {
        Expression::Derivative { .. }
        | Expression::ImageSample { level: SampleLevel::Auto | SampleLevel::Bias(_), .. } => Demands::DERIVATIVE,
        _ => Demands::NONE,
    }
}

pub fn of_statement(statement: &Statement) -> Demands {
    match statement {
        Statement::ControlBarrier(naga::Barrier::SUB_GROUP)
        | Statement::SubgroupBallot { .. }
        | Statement::SubgroupGather { .. }
        | Statement::SubgroupCollectiveOperation { .. } => Demands::SUBGROUP,
        Statement::ControlBarrier(_) | Statement::WorkGroupUniformLoad { .. } => Demands::BARRIER,
        _ => Demands::NONE,
    }
}

/// The demands that a browser could not show to be met.
pub fn unmet(module: &Module) -> Demands {
    let mut demands = Demands::NONE;
    for function in operands::functions(module) {
        operands::each_statement(&function.body, |statement| demands |= of_statement(statement));
        function.expressions.iter().for_each(|(_, expression)| demands |= of_expression(expression));
    }
    let (mut summaries, mut unmet) = (Vec::new(), Demands::NONE);
    for function in operands::functions(module).take_while(|_| demands != Demands::NONE) {
        let summary = Graph::analyse(module, &summaries, function);
        unmet |= summary.demands[VARYING as usize];
        summaries.push(summary);
    }
    unmet
}

type Node = u32;
const VARYING: Node = 0;
/// Control flow where the function is called. The nodes after it are the arguments.
const CALL: Node = 1;

/// For `VARYING`, `CALL` and each argument: what demands that it be uniform, and whether the function's
/// result, or what it stores through its pointers, depends on it.
struct Summary {
    demands: Vec<Demands>,
    feeds_result: Vec<bool>,
}

/// Control flow, and the node of each local variable and of what each argument points to.
#[derive(Clone)]
struct State {
    control: Node,
    variables: Vec<Node>,
}

struct Graph<'a> {
    module: &'a Module,
    summaries: &'a [Summary],
    function: &'a Function,
    /// Adjacency lists: each node's first edge, and for each edge its target and the next edge from the same node.
    first_edge: Vec<u32>,
    edges: Vec<(Node, u32)>,
    values: Vec<Node>,
    demanded: Vec<(Node, Demands)>,
    result: Node,
    /// The variables as `break` and `continue` have left them, for the innermost targets.
    jumps: [Option<Vec<Node>>; 2],
}

impl Graph<'_> {
    fn analyse(module: &Module, summaries: &[Summary], function: &Function) -> Summary {
        let inputs = 2 + function.arguments.len();
        let mut graph = Graph {
            module,
            summaries,
            function,
            first_edge: vec![u32::MAX; inputs + 1],
            edges: Vec::new(),
            values: vec![CALL; function.expressions.len()],
            demanded: Vec::new(),
            result: inputs as Node,
            jumps: [None, None],
        };
        for (at, expression) in function.expressions.iter() {
            if let &Expression::FunctionArgument(index) = expression {
                let argument = &function.arguments[index as usize];
                let varies = |binding: &Binding| {
                    use BuiltIn::*;
                    !matches!(binding, Binding::BuiltIn(WorkGroupId | NumWorkGroups | SubgroupSize | NumSubgroups))
                };
                let is_varying = crate::types::bindings(module, argument.ty, &argument.binding).any(varies);
                let is_input = module.entry_points.iter().any(|entry| std::ptr::eq(&entry.function, function));
                graph.values[at.index()] = if is_input && is_varying { VARYING } else { 2 + index };
            }
        }
        let variables = function.local_variables.iter().map(|_| CALL).chain(2..inputs as Node).collect();
        graph.block(&function.body, &mut State { control: CALL, variables });

        let reached_by =
            |kind: Demands| graph.reach(graph.demanded.iter().filter(|it| it.1.contains(kind)).map(|it| it.0));
        let mut demands = vec![Demands::NONE; inputs];
        for kind in Demands::all() {
            demands.iter_mut().zip(reached_by(kind)).for_each(|(demands, reached)| demands.set(kind, reached));
        }
        demands[CALL as usize] = graph.demanded.iter().map(|it| it.1).collect();
        Summary { demands, feeds_result: graph.reach([graph.result].into_iter())[..inputs].to_vec() }
    }

    fn reach(&self, from: impl Iterator<Item = Node>) -> Vec<bool> {
        let (mut reached, mut pending) = (vec![false; self.first_edge.len()], from.collect::<Vec<Node>>());
        while let Some(node) = pending.pop() {
            if !std::mem::replace(&mut reached[node as usize], true) {
                let edge = |index: u32| self.edges.get(index as usize);
                pending.extend(
                    std::iter::successors(edge(self.first_edge[node as usize]), |it| edge(it.1)).map(|it| it.0),
                );
            }
        }
        reached
    }

    fn link(&mut self, from: Node, to: Node) {
        self.edges.push((to, std::mem::replace(&mut self.first_edge[from as usize], self.edges.len() as u32)));
    }

    fn node(&mut self, to: Node) -> Node {
        self.first_edge.push(u32::MAX);
        let node = self.first_edge.len() as Node - 1;
        self.link(node, to);
        node
    }

    /// A node that depends on both. Everything depends on `CALL`, so that needs no edge.
    fn both(&mut self, a: Node, b: Node) -> Node {
        match (a.min(b), a.max(b)) {
            (VARYING, _) => VARYING,
            (low, high) if low == high || low == CALL => high,
            (low, high) => {
                let node = self.node(low);
                self.link(node, high);
                node
            }
        }
    }

    fn merge(&mut self, merged: &mut Option<Vec<Node>>, variables: &[Node]) {
        match merged {
            Some(merged) => merged.iter_mut().zip(variables).for_each(|(a, &b)| *a = self.both(*a, b)),
            None => *merged = Some(variables.to_vec()),
        }
    }

    /// The position among the variables of what a pointer points into.
    fn variable(&self, pointer: Expr) -> Option<usize> {
        match *operands::root(&self.function.expressions, pointer) {
            Expression::LocalVariable(variable) => Some(variable.index()),
            Expression::FunctionArgument(index) => {
                let space = self.module.types[self.function.arguments[index as usize].ty].inner.pointer_space();
                (space == Some(AddressSpace::Function)).then(|| self.function.local_variables.len() + index as usize)
            }
            _ => None,
        }
    }

    /// Whether a pointer or an image is to something that no invocation can write.
    fn is_read_only(&self, at: Expr) -> bool {
        let (ty, space) = match *operands::root(&self.function.expressions, at) {
            Expression::GlobalVariable(it) => {
                (self.module.global_variables[it].ty, self.module.global_variables[it].space)
            }
            Expression::FunctionArgument(index) => {
                let ty = self.function.arguments[index as usize].ty;
                (ty, self.module.types[ty].inner.pointer_space().unwrap_or(AddressSpace::Handle))
            }
            _ => return false,
        };
        match self.module.types[ty].inner {
            TypeInner::Image { class: ImageClass::Storage { access, .. }, .. } => access == StorageAccess::LOAD,
            _ => space == AddressSpace::Handle || space.access() == StorageAccess::LOAD,
        }
    }

    fn evaluate(&mut self, at: Expr, state: &State) {
        let (expression, mut node) = (&self.function.expressions[at], state.control);
        operands::of_expression(expression, |operand| node = self.both(node, self.values[operand.index()]));
        self.values[at.index()] = match *expression {
            Expression::Load { pointer: source } | Expression::ImageLoad { image: source, .. } => {
                match self.variable(source) {
                    Some(variable) => self.both(node, state.variables[variable]),
                    None if self.is_read_only(source) => node,
                    None => VARYING,
                }
            }
            _ if of_expression(expression) != Demands::NONE => {
                self.demanded.push((state.control, Demands::DERIVATIVE));
                VARYING
            }
            _ => node,
        };
    }

    fn assign(&mut self, pointer: Expr, value: Node, state: &mut State) {
        let Some(variable) = self.variable(pointer) else { return };
        let is_whole = self.function.expressions[pointer].needs_pre_emit();
        state.variables[variable] = if is_whole { value } else { self.both(value, state.variables[variable]) };
        if variable >= self.function.local_variables.len() {
            self.link(self.result, value);
        }
    }

    fn block(&mut self, block: &Block, state: &mut State) -> Behaviours {
        let mut behaviours = Behaviours::NEXT;
        for statement in block {
            if behaviours.contains(Behaviours::NEXT) {
                behaviours = (behaviours - Behaviours::NEXT) | self.statement(statement, state);
            }
        }
        behaviours
    }

    fn statement(&mut self, statement: &Statement, state: &mut State) -> Behaviours {
        let mut inputs = state.control;
        operands::of_statement(statement, |operand| inputs = self.both(inputs, self.values[operand.index()]));
        let mut result = VARYING;
        match *statement {
            Statement::Emit(ref run) => run.clone().for_each(|at| self.evaluate(at, state)),
            Statement::Block(ref block) => return self.block(block, state),
            Statement::If { ref accept, ref reject, .. } => {
                return self.branch(inputs, [accept, reject].into_iter(), false, state);
            }
            Statement::Switch { ref cases, .. } => {
                let bodies =
                    cases.iter().filter(|case| !(case.fall_through && case.body.is_empty())).map(|case| &case.body);
                return self.branch(inputs, bodies, true, state);
            }
            Statement::Loop { ref body, ref continuing, break_if } => {
                return self.repetition(body, continuing, break_if, state);
            }
            Statement::Break | Statement::Continue => {
                let which = usize::from(matches!(statement, Statement::Continue));
                self.jump(which, state);
                return [Behaviours::BREAK, Behaviours::CONTINUE][which];
            }
            Statement::Return { .. } => {
                self.link(self.result, inputs);
                return Behaviours::RETURN;
            }
            Statement::Store { pointer, .. } => self.assign(pointer, inputs, state),
            Statement::Call { function, ref arguments, .. } => {
                result = self.call(&self.summaries[function.index()], arguments, state)
            }
            Statement::WorkGroupUniformLoad { .. } => {
                self.demanded.push((inputs, Demands::BARRIER));
                result = state.control;
            }
            _ => self.demanded.push((state.control, of_statement(statement))),
        }
        operands::result(statement, |at| self.values[at.index()] = result);
        Behaviours::NEXT
    }

    fn jump(&mut self, which: usize, state: &State) {
        let mut merged = self.jumps[which].take();
        self.merge(&mut merged, &state.variables);
        self.jumps[which] = merged;
    }

    fn call(&mut self, summary: &Summary, arguments: &[Expr], state: &mut State) -> Node {
        let mut result = if summary.feeds_result[VARYING as usize] { VARYING } else { state.control };
        self.demanded.push((state.control, summary.demands[CALL as usize]));
        for (position, &argument) in (2..).zip(arguments) {
            let contents = self.variable(argument).map_or(CALL, |variable| state.variables[variable]);
            let node = self.both(self.values[argument.index()], contents);
            self.demanded.push((node, summary.demands[position]));
            if summary.feeds_result[position] {
                result = self.both(result, node);
            }
        }
        for variable in arguments.iter().filter_map(|&argument| self.variable(argument)).collect::<Vec<usize>>() {
            state.variables[variable] = self.both(state.variables[variable], result);
            if variable >= self.function.local_variables.len() {
                self.link(self.result, result);
            }
        }
        result
    }

    fn branch<'b>(
        &mut self,
        control: Node,
        arms: impl Iterator<Item = &'b Block>,
        is_switch: bool,
        state: &mut State,
    ) -> Behaviours {
        let outer = if is_switch { Some(self.jumps[0].take()) } else { None };
        let (mut behaviours, mut merged, mut after) = (Behaviours::empty(), None, control);
        for arm in arms {
            let mut inner = State { control, variables: state.variables.clone() };
            let own = self.block(arm, &mut inner);
            if own.contains(Behaviours::NEXT) {
                self.merge(&mut merged, &inner.variables);
            }
            behaviours |= own;
            after = self.both(after, inner.control);
        }
        if let Some(broken) = outer.and_then(|outer| std::mem::replace(&mut self.jumps[0], outer)) {
            self.merge(&mut merged, &broken);
            behaviours = (behaviours - Behaviours::BREAK) | Behaviours::NEXT;
        }
        self.rejoin(state, merged, behaviours, after)
    }

    /// Invocations meet again after a statement only if that is the one way out of it.
    fn rejoin(
        &mut self,
        state: &mut State,
        variables: Option<Vec<Node>>,
        behaviours: Behaviours,
        within: Node,
    ) -> Behaviours {
        if let Some(variables) = variables {
            state.variables = variables;
        }
        if behaviours != Behaviours::NEXT {
            state.control = within;
        }
        behaviours
    }

    fn repetition(
        &mut self,
        body: &Block,
        continuing: &Block,
        break_if: Option<Expr>,
        state: &mut State,
    ) -> Behaviours {
        let outer = std::mem::take(&mut self.jumps);
        let top = State {
            control: self.node(state.control),
            variables: state.variables.iter().map(|&it| self.node(it)).collect(),
        };
        let mut inner = top.clone();
        let mut behaviours = self.block(body, &mut inner);
        if behaviours.contains(Behaviours::NEXT) {
            self.jump(1, &inner);
        }
        if let Some(variables) = self.jumps[1].take() {
            inner.variables = variables;
            self.block(continuing, &mut inner);
            if let Some(condition) = break_if {
                inner.control = self.both(inner.control, self.values[condition.index()]);
                self.jump(0, &inner);
            }
            top.variables.iter().zip(&inner.variables).for_each(|(&from, &to)| self.link(from, to));
            self.link(top.control, inner.control);
        }
        let [broken, _] = std::mem::replace(&mut self.jumps, outer);
        behaviours &= Behaviours::RETURN;
        behaviours.set(Behaviours::NEXT, broken.is_some());
        self.rejoin(state, broken, behaviours, inner.control)
    }
}
