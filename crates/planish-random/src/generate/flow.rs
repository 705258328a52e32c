//! Instructions, blocks, and the phis where blocks join.

use planish_spec::Op;

use super::Generator;
use super::fuel::Fuel;
use super::module::{Id, Value, append};
use super::names::{Home, Name};
use super::types::Type;
use crate::Features;

/// A block of the current function.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Target(usize);

pub struct Join {
    label: Id,
    /// How many names were in scope when the block was planned.
    names: usize,
    /// The blocks that branch here, and what was in scope at the end of each.
    edges: Vec<(Id, Vec<Name>)>,
}

/// Where code may jump to.
#[derive(Clone, Copy, Default)]
pub struct Exits {
    pub loop_merge: Option<Target>,
    pub loop_continue: Option<Target>,
    pub switch_merge: Option<Target>,
    /// The merge of this very `if`, or the next case. No construct further in may go there.
    pub sibling: Option<Target>,
    pub may_return: bool,
}

/// What this invocation may do with the array in shared memory.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Tile {
    #[default]
    Closed,
    UseOwnElement,
    ReadAll,
}

/// What the enclosing constructs allow.
#[derive(Clone, Copy, Default)]
pub struct Context {
    pub depth: u32,
    /// The most times that the code can run in one invocation.
    pub repeats: u32,
    pub exits: Exits,
    /// Every invocation gets here together, and must stay able to, so that barriers are allowed.
    pub is_uniform: bool,
    /// Which invocations are active here is defined, so that subgroup operations are allowed.
    pub is_tangled: bool,
    /// The code must stay in one block.
    pub is_straight: bool,
    /// It is in a continue construct, where no merge block may be unreachable.
    pub is_continuing: bool,
    pub tile: Tile,
    /// The name of a variable that is set to a constant on the ways out of constructs.
    pub flag: Option<usize>,
    /// That of the innermost loop, if it has any.
    pub fuel: Option<Fuel>,
}

impl Context {
    /// The context inside a construct. Invocations that part there may not leave it for uniform code.
    pub fn nested(self, stays_uniform: bool) -> Context {
        let exits = if self.is_uniform && !stays_uniform { Exits::default() } else { self.exits };
        let is_uniform = self.is_uniform && stays_uniform;
        Context { depth: self.depth + 1, exits: Exits { sibling: None, ..exits }, is_uniform, ..self }
    }
}

impl Generator {
    pub fn within<T>(&mut self, context: Context, make: impl FnOnce(&mut Generator) -> T) -> T {
        let outer = std::mem::replace(&mut self.context, context);
        let made = make(self);
        self.context = outer;
        made
    }

    /// An instruction with no result.
    pub fn instruction(&mut self, op: Op, operands: &[u32]) {
        self.count_instruction();
        append(&mut self.function.code, op, &[operands]);
    }

    pub fn result(&mut self, op: Op, type_id: Id, operands: &[u32]) -> Id {
        self.count_instruction();
        let id = self.module.id();
        match op.extended() {
            Some((_, number)) => {
                append(&mut self.function.code, Op::ExtInst, &[&[type_id, id, self.module.glsl(), number], operands]);
            }
            None => append(&mut self.function.code, op, &[&[type_id, id], operands]),
        }
        id
    }

    pub fn compute(&mut self, op: Op, ty: Type, operands: &[u32]) -> Value {
        let type_id = self.module.ty(ty);
        Value { id: self.result(op, type_id, operands), ty }
    }

    /// `value op constant`, of the same type.
    pub fn with_constant(&mut self, op: Op, value: Value, bits: u64) -> Value {
        let constant = self.module.constant(value.ty, bits);
        self.compute(op, value.ty, &[value.id, constant.id])
    }

    fn count_instruction(&mut self) {
        self.budget -= 1;
        self.function.steps += self.context.repeats;
    }

    /// Whether control can reach the end of the code so far.
    pub fn is_live(&self) -> bool {
        self.function.block.is_some()
    }

    pub fn start_block(&mut self, label: Id) {
        self.instruction(Op::Label, &[label]);
        self.function.block = Some(label);
    }

    pub fn terminate(&mut self, op: Op, operands: &[u32]) {
        self.instruction(op, operands);
        self.function.block = None;
    }

    pub fn plan_block(&mut self) -> Target {
        let join = Join { label: self.module.id(), names: self.function.names.len(), edges: Vec::new() };
        self.function.joins.push(join);
        Target(self.function.joins.len() - 1)
    }

    pub fn label(&self, target: Target) -> Id {
        self.function.joins[target.0].label
    }

    /// Notes that the current block is about to branch to `target`, and gives its label.
    pub fn edge_to(&mut self, target: Target) -> Id {
        let (from, join) = (self.function.block.expect("dead code has no edges"), &mut self.function.joins[target.0]);
        if join.edges.last().is_none_or(|&(last, _)| last != from) {
            join.edges.push((from, self.function.names.clone()));
        }
        join.label
    }

    /// Does nothing in dead code.
    pub fn jump(&mut self, target: Target) {
        if self.is_live() {
            let label = self.edge_to(target);
            self.terminate(Op::Branch, &[label]);
        }
    }

    pub fn branch(&mut self, condition: Value, yes: Target, no: Target) {
        let operands = [condition.id, self.edge_to(yes), self.edge_to(no)];
        self.terminate(Op::BranchConditional, &operands);
    }

    /// Starts a block that all its edges have reached, or ends it at once if it has none.
    pub fn enter(&mut self, target: Target) {
        if !self.try_enter(target) {
            self.terminate(Op::Unreachable, &[]);
        }
    }

    /// Starts a block, and returns whether anything branches to it.
    pub fn try_enter(&mut self, target: Target) -> bool {
        let join = &mut self.function.joins[target.0];
        let (label, planned, edges) = (join.label, join.names, std::mem::take(&mut join.edges));
        self.start_block(label);
        let Some((_, first)) = edges.first() else { return false };
        // A name that is in scope on every edge dominates the block.
        let is_common = |&(at, name): &(usize, &Name)| {
            edges.iter().all(|(_, names)| names.get(at).is_some_and(|other| other.key == name.key))
        };
        let common = first.iter().enumerate().take_while(is_common).count();
        let kept = if self.has(Features::OUTLIVING_VALUES) { common } else { planned };
        self.function.names = (0..kept).map(|at| self.joined(&edges, at)).collect();
        true
    }

    fn joined(&mut self, edges: &[(Id, Vec<Name>)], at: usize) -> Name {
        let versions = || edges.iter().map(|(_, names)| names[at]);
        let mut name = edges[0].1[at];
        name.access = versions().fold(name.access, |least, other| least.min(other.access));
        name.below = name.below.filter(|_| versions().all(|other| other.below == name.below));
        if versions().any(|other| other.home != name.home) {
            let incoming = edges.iter().flat_map(|(from, names)| [self.register(names[at]), *from]);
            let operands: Vec<u32> = incoming.collect();
            name.home = Home::Register(Some(self.compute(Op::Phi, name.ty, &operands).id));
        }
        name
    }
}
