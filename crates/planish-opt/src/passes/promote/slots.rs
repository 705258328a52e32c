//! Decides which variables to promote, and how far to split each.

use planish_ir::{Code, Globals, Marks, Op, ParamUse, Shape, Structure, Type, Value, Values, View};
use smallvec::SmallVec;

use crate::analysis::indices_of;
use crate::analysis::range;
use crate::analysis::summary::{Roots, access, trace_pointers};

/// Members nested deeper than this stay together.
const MAX_LEVELS: usize = 16;
/// Splitting may add this many instructions for each access, and for any one variable this many more.
const COST_PER_ACCESS: usize = 16;
const COST_PER_VARIABLE: usize = 256;
/// A variable that holds handles is illegal, so it is worth this many times as much to be rid of it.
const WORTH_OF_HANDLES: usize = 64;

pub type NodeId = usize;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    /// It is held in an SSA value.
    Register,
    /// It is a variable of its own.
    Memory,
    /// Each of its members is a node.
    Split,
}

/// A variable, or a member of one.
pub struct Node {
    pub ty: Type,
    pub kind: Kind,
    pub variable: usize,
    parent: Option<NodeId>,
    children: std::ops::Range<NodeId>,
}

pub struct Variable {
    pub value: Value,
    pub root: NodeId,
    /// It is replaced by its nodes.
    pub is_split: bool,
    /// It stays in memory, and the one thing ever stored in it is this constant.
    pub table: Option<Value>,
    /// Its contents matter only after the first of these positions and before the second.
    pub live_from: Value,
    pub live_until: Value,
    escapes: bool,
    accesses: SmallVec<[Access; 4]>,
}

#[derive(Clone, Copy)]
struct Access {
    at: Value,
    pointer: Value,
    writes: bool,
}

pub struct Slots {
    pub nodes: Vec<Node>,
    pub variables: Vec<Variable>,
    /// Each write to a variable that is split, with the node that it writes in whole or in part.
    pub writes: Vec<(Value, NodeId)>,
    /// For each local pointer, its variable.
    roots: Roots,
    /// The private variables, which come first in `variables`.
    privates: Vec<Value>,
}

impl Slots {
    /// `None` if there is nothing to promote.
    pub fn plan(view: View, structure: &Structure, privates: &[Value]) -> Option<Slots> {
        let body = view.body;
        let locals: Vec<Value> = body.find_all(Op::Variable).collect();
        if locals.is_empty() && privates.is_empty() {
            return None;
        }
        let mut slots = Slots {
            nodes: Vec::with_capacity(2 * (privates.len() + locals.len())),
            variables: Vec::with_capacity(privates.len() + locals.len()),
            writes: Vec::new(),
            roots: Roots::default(),
            privates: privates.to_vec(),
        };
        privates.iter().chain(&locals).for_each(|&value| slots.add_variable(view, value));
        slots.roots = trace_pointers(body, privates, &locals, |variable, at, position| {
            let (variable, uses) = (&mut slots.variables[variable], access(view, at, position));
            variable.escapes |= uses == ParamUse::all() || !is_simple_access(view, at);
            variable.accesses.push(Access {
                at,
                pointer: body.values(at)[position],
                writes: uses == ParamUse::WRITTEN,
            });
        });
        for index in 0..slots.variables.len() {
            slots.decide(view, structure, index);
        }
        slots.writes.sort_unstable();
        slots.variables.iter().any(|variable| variable.is_split || variable.table.is_some()).then_some(slots)
    }

    /// The variable that a pointer points into, if it is being rewritten.
    #[inline]
    pub fn variable_of(&self, pointer: Value) -> Option<&Variable> {
        let index = self.roots.among(&self.privates, pointer)?;
        Some(&self.variables[index]).filter(|variable| variable.is_split || variable.table.is_some())
    }

    /// The deepest node that a pointer points into, and the indices that lead on from there.
    #[inline(always)]
    pub fn locate(&self, globals: &Globals, body: &Code, pointer: Value) -> Option<(NodeId, Values)> {
        let variable = self.variable_of(pointer)?;
        Some(if pointer == variable.value {
            (variable.root, Values::new())
        } else {
            self.descend(globals, variable.root, indices_of(body, pointer))
        })
    }

    fn descend(&self, globals: &Globals, mut node: NodeId, mut path: Values) -> (NodeId, Values) {
        let mut taken = 0;
        while let Some(index) =
            path.get(taken).and_then(|&index| globals.as_int(index)).filter(|_| self.nodes[node].kind == Kind::Split)
        {
            (node, taken) = (self.nodes[node].children.start + index as usize, taken + 1);
        }
        if taken == path.len() {
            path.clear();
        } else {
            path.drain(..taken);
        }
        (node, path)
    }

    pub fn children(&self, node: NodeId) -> std::ops::Range<NodeId> {
        self.nodes[node].children.clone()
    }

    #[inline]
    pub fn is_read_after(&self, node: NodeId, position: Value) -> bool {
        self.variables[self.nodes[node].variable].live_until > position
    }

    /// The indices that lead to a node from its variable.
    pub fn path(&self, mut node: NodeId) -> SmallVec<[u32; 4]> {
        let mut path = SmallVec::new();
        while let Some(parent) = self.nodes[node].parent {
            path.insert(0, (node - self.nodes[parent].children.start) as u32);
            node = parent;
        }
        path
    }

    /// The nodes at or below `node` that are not split.
    #[inline(always)]
    pub fn leaves(&self, node: NodeId) -> SmallVec<[NodeId; 4]> {
        let mut leaves = SmallVec::new();
        match self.nodes[node].kind {
            Kind::Split => self.add_leaves(node, &mut leaves),
            _ => leaves.push(node),
        }
        leaves
    }

    /// It recurses no deeper than variables are split.
    fn add_leaves(&self, split: NodeId, leaves: &mut SmallVec<[NodeId; 4]>) {
        for child in self.children(split) {
            match self.nodes[child].kind {
                Kind::Split => self.add_leaves(child, leaves),
                _ => leaves.push(child),
            }
        }
    }

    fn add_variable(&mut self, view: View, value: Value) {
        let ty = view.globals.pointee(view.ty(value)).unwrap_or(Type::NONE);
        let escapes = !view.globals.is_first_class(ty) || view.marks(value).contains(Marks::VOLATILE);
        let live_from = if value.is_local() { value } else { view.body.start() };
        let (root, variable) = (self.nodes.len(), self.variables.len());
        self.nodes.push(Node { ty, kind: Kind::Register, variable, parent: None, children: 0..0 });
        self.variables.push(Variable {
            value,
            root,
            is_split: false,
            table: None,
            live_from,
            live_until: live_from,
            escapes,
            accesses: SmallVec::new(),
        });
    }

    fn decide(&mut self, view: View, structure: &Structure, index: usize) {
        let variable = &mut self.variables[index];
        if variable.escapes {
            return;
        }
        let (root, value, accesses) = (variable.root, variable.value, std::mem::take(&mut variable.accesses));
        let mut budget = COST_PER_VARIABLE + COST_PER_ACCESS * accesses.len();
        if view.globals.has_handle(self.nodes[root].ty) {
            budget *= WORTH_OF_HANDLES;
        }
        for access in accesses.iter().filter(|access| access.pointer != value) {
            self.split_along(view, root, &indices_of(view.body, access.pointer), access.writes, &mut budget);
        }
        let first_write = self.writes.len();
        // A variable that holds physical pointers needs a decoration that says how they alias.
        let stays_whole = |leaf: &NodeId| {
            self.nodes[*leaf].kind == Kind::Memory && (*leaf == root || view.globals.has_pointer(self.nodes[*leaf].ty))
        };
        self.variables[index].is_split = !self.leaves(root).iter().any(stays_whole);
        for access in &accesses {
            let Some((node, _)) = self.locate(view.globals, view.body, access.pointer) else { break };
            if access.writes {
                self.writes.push((access.at, node));
            }
            if self.nodes[node].kind == Kind::Split {
                // Reading or writing it whole takes an instruction for each leaf.
                budget = budget.saturating_sub(self.leaves(node).len());
                self.variables[index].is_split &= budget > 0;
            }
        }
        if self.variables[index].is_split {
            self.variables[index].find_lifetime(view.body, structure, &accesses);
        } else {
            self.writes.truncate(first_write);
            self.nodes[root].kind = Kind::Memory;
            self.variables[index].table = constant_contents(view, structure, value, &accesses);
        }
    }

    fn split_along(&mut self, view: View, mut node: NodeId, path: &[Value], writes: bool, budget: &mut usize) {
        let globals = view.globals;
        for (level, &index) in path.iter().enumerate() {
            let Node { ty, kind, variable, .. } = self.nodes[node];
            let count = globals.member_count(ty).unwrap_or(0) as usize;
            let (rest, shape) = (&path[level..], globals.shape(ty));
            let member = globals.as_int(index).filter(|&index| index < count as u64);
            // A load of one of the first two elements is a select.
            let chooses = || {
                let element =
                    globals.member_type(ty, 0).filter(|_| !writes && rest.len() == 1 && (2..=16).contains(&count));
                element.is_some_and(|element| globals.is_selectable(element))
                    && (count == 2 || range::of_value(view, index).max <= 1)
            };
            let is_aggregate = matches!(shape, Shape::Struct | Shape::Array { .. });
            let is_dynamic = globals.as_int(index).is_none();
            if kind == Kind::Memory || (!is_aggregate && stays_in_register(globals, ty, rest)) {
                return;
            }
            let fits = kind == Kind::Split || (count < *budget && level < MAX_LEVELS);
            if !(is_aggregate && fits && (member.is_some() || (is_dynamic && chooses()))) {
                self.nodes[node].kind = Kind::Memory;
                return;
            }
            if kind == Kind::Register {
                *budget -= count;
                let first = self.nodes.len();
                let members = (0..count as u32).filter_map(|member| globals.member_type(ty, member));
                let parent = Some(node);
                self.nodes.extend(members.map(|ty| Node {
                    ty,
                    kind: Kind::Register,
                    variable,
                    parent,
                    children: 0..0,
                }));
                (self.nodes[node].kind, self.nodes[node].children) = (Kind::Split, first..first + count);
            }
            let Some(member) = member else { return };
            node = self.nodes[node].children.start + member as usize;
        }
    }
}

impl Variable {
    fn find_lifetime(&mut self, body: &Code, structure: &Structure, accesses: &[Access]) {
        // A first access that overwrites it all, and dominates the rest, is as good as a declaration.
        if let [first, .., last] = *accesses
            && (first.writes && first.pointer == self.value && body[first.at].op == Op::Store)
            && structure.is_visible(first.at, last.at)
        {
            self.live_from = first.at;
        }
        if let Some(last_read) = accesses.iter().rfind(|access| !access.writes) {
            let within = structure.ancestors(last_read.at).take_while(|&construct| self.live_from <= construct);
            let outermost_loop = within.filter(|&construct| body[construct].op == Op::Loop).last();
            self.live_until = outermost_loop.map_or(last_read.at, |construct| structure.end(construct));
        }
    }
}

/// A load, a store, or a copy between equal types, with nothing to keep.
fn is_simple_access(view: View, at: Value) -> bool {
    let pointee = |position: usize| view.globals.pointee(view.ty(view.values(at)[position]));
    match view.body[at].op {
        Op::CopyMemory => view.values(at).len() == 2 && pointee(0) == pointee(1),
        op => matches!(op, Op::Load | Op::Store),
    }
}

/// Whether a vector or matrix can be indexed like this as a value.
fn stays_in_register(globals: &Globals, ty: Type, path: &[Value]) -> bool {
    let step = |ty: Type, &index: &Value| globals.member_in_bounds(ty, globals.as_int(index)?.try_into().ok()?);
    let is_dynamic_component = matches!(globals.shape(ty), Shape::Vector { .. }) && globals.as_int(path[0]).is_none();
    is_dynamic_component || path.iter().try_fold(ty, step).is_some()
}

/// The constant that is all a variable ever holds, unless that is already stored once, at the top level.
fn constant_contents(view: View, structure: &Structure, variable: Value, accesses: &[Access]) -> Option<Value> {
    let mut writes = accesses.iter().filter(|access| access.writes);
    let only = writes
        .next()
        .filter(|only| only.pointer == variable && view.op(only.at) == Op::Store && writes.next().is_none())?;
    let is_settled = only.at == variable.next() && structure.parent(only.at).is_none();
    Some(view.values(only.at)[1]).filter(|&contents| {
        variable.is_local()
            && view.globals.is_constant(contents)
            && !view.globals.has_pointer(view.ty(contents))
            && !is_settled
    })
}
