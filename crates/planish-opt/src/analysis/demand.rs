//! Liveness, found backwards from effects: which instructions, constructs and parts of composites matter.
//!
//! Each value has one bit for each of its leaves, or one bit in all if it is not tracked by parts. A
//! worklist spreads the bits, so cycles round loops stay dead unless something outside wants them.
//! A construct is live if it holds something live or yields something that is, and then so are its exits.
//! A store to one of the function's own variables is live only if a live read can follow it.

use planish_ir::{Globals, Op, ParamUse, Role, Shape, Structure, Type, Value, View};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::opcodes::is_componentwise;
use super::summary::{access, trace_pointers};
use super::survey::Survey;

/// A larger composite is live or dead as a whole.
const MOST_LEAVES: u32 = 1024;

/// A set of leaves.
pub type Leaves = SmallVec<[u64; 1]>;

pub struct Demand {
    bits: Vec<u64>,
    /// Where each value's words start in `bits`.
    starts: Vec<u32>,
}

pub struct Request<'a> {
    pub by_parts: bool,
    /// The leaves of the function's result that its callers use, if not all.
    pub returned: Option<&'a Leaves>,
    /// Private variables that nothing reads once the function has returned, or that nothing else reads.
    pub privates: &'a [Value],
}

impl Demand {
    pub fn of(view: View, structure: &Structure, survey: &Survey, request: Request) -> Demand {
        let mut starts = Vec::with_capacity(view.body.len() + 1);
        let mut words = 0;
        for inst in view.body.insts() {
            starts.push(words);
            words += if request.by_parts { tracked_leaves(view.globals, inst.ty).div_ceil(64) } else { 1 };
        }
        starts.push(words);
        let demand = Demand { bits: vec![0; words as usize], starts };
        let mut solver =
            Solver { view, structure, request, demand, pending: Vec::new(), variables: Vec::new(), roots: Vec::new() };
        solver.seed(survey);
        while let Some(value) = solver.pending.pop() {
            solver.propagate(value);
        }
        solver.demand
    }

    /// Whether the parts of a value of this type are told apart.
    #[inline]
    pub fn has_parts(globals: &Globals, ty: Type) -> bool {
        tracked_leaves(globals, ty) > 1
    }

    #[inline]
    pub fn leaves(&self, value: Value) -> &[u64] {
        &self.bits[self.starts[value.index()] as usize..self.starts[value.index() + 1] as usize]
    }

    #[inline]
    pub fn is_live(&self, value: Value) -> bool {
        self.leaves(value).iter().any(|&word| word != 0)
    }

    /// Whether anything is wanted of the part of `value` that `path` leads to. This needs `by_parts`.
    pub fn wants_part(&self, view: View, value: Value, path: &[u32]) -> bool {
        span(view.globals, view.ty(value), path)
            .is_none_or(|(first, count)| (first..first + count).any(|leaf| has(self.leaves(value), leaf)))
    }
}

#[inline]
fn tracked_leaves(globals: &Globals, ty: Type) -> u32 {
    Some(globals.leaves(ty))
        .filter(|&leaves| leaves > 1 && leaves <= MOST_LEAVES && globals.is_first_class(ty))
        .unwrap_or(1)
}

/// The first leaf of the part that `path` leads to and how many it has, if the type is tracked by parts.
fn span(globals: &Globals, mut ty: Type, path: &[u32]) -> Option<(u32, u32)> {
    if tracked_leaves(globals, ty) == 1 {
        return None;
    }
    let mut first = 0;
    for &index in path {
        globals.member_count(ty).filter(|&count| index < count)?;
        let member = globals.member_type(ty, index)?;
        first += match globals.shape(ty) {
            Shape::Struct => {
                globals.values(ty.0)[..index as usize].iter().map(|&before| globals.leaves(Type(before))).sum()
            }
            _ => index * globals.leaves(member),
        };
        ty = member;
    }
    Some((first, globals.leaves(ty)))
}

#[inline]
fn has(leaves: &[u64], leaf: u32) -> bool {
    leaves.get(leaf as usize / 64).is_some_and(|word| word >> (leaf % 64) & 1 != 0)
}

/// The stores to one variable that are still dead, last first.
type Stores = Vec<Value>;

struct Solver<'a> {
    view: View<'a>,
    structure: &'a Structure,
    request: Request<'a>,
    demand: Demand,
    pending: Vec<Value>,
    variables: Vec<Stores>,
    /// For each pointer into one of `variables`, which.
    roots: Vec<Option<u32>>,
}

impl Solver<'_> {
    fn seed(&mut self, survey: &Survey) {
        let (view, body) = (self.view, self.view.body);
        let mut conditional = vec![false; body.len()];
        let own = body.iter().filter(|&at| body[at].op == Op::Variable).chain(self.request.privates.iter().copied());
        let numbers: FxHashMap<Value, usize> = own.zip(0..).collect();
        if !numbers.is_empty() {
            let mut variables = vec![(Stores::new(), false); numbers.len()];
            let number = |value: Value| (view.op(value) == Op::Variable).then(|| numbers.get(&value).copied())?;
            self.roots = trace_pointers(body, number, |variable, user, position| {
                match (view.op(user), access(view, user, position)) {
                    (Op::Store, ParamUse::WRITTEN) => variables[variable].0.push(user),
                    (Op::Load, ParamUse::READ) => {}
                    _ => variables[variable].1 = true,
                }
            });
            for (stores, escapes) in variables {
                stores.iter().for_each(|store| conditional[store.index()] = !escapes);
                self.variables.push(stores.into_iter().rev().collect());
            }
        }
        for at in body.iter() {
            let effects = survey.effects(at);
            let is_root = match body.role(at) {
                Role::Plain => !effects.is_removable() && !conditional[at.index()],
                Role::Leave => body[at].op != Op::Unreachable,
                Role::Opener => body[at].op == Op::Loop && effects.hazards.contains(planish_ir::Hazards::HANGS),
                _ => false,
            };
            if is_root {
                self.want(at);
            }
        }
    }

    /// Demands all of a value.
    #[inline]
    fn want(&mut self, value: Value) {
        if value.is_local() {
            let (start, end) =
                (self.demand.starts[value.index()] as usize, self.demand.starts[value.index() + 1] as usize);
            let words = &mut self.demand.bits[start..end];
            if words.iter().any(|&word| word != u64::MAX) {
                words.fill(u64::MAX);
                self.pending.push(value);
            }
        }
    }

    /// Demands these leaves of a value.
    #[inline]
    fn want_leaves(&mut self, value: Value, leaves: impl Iterator<Item = u32>) {
        if !value.is_local() {
            return;
        }
        let (start, mut grew) = (self.demand.starts[value.index()] as usize, false);
        for leaf in leaves {
            let word = &mut self.demand.bits[start + leaf as usize / 64];
            grew |= *word >> (leaf % 64) & 1 == 0;
            *word |= 1 << (leaf % 64);
        }
        if grew {
            self.pending.push(value);
        }
    }

    /// How many leaves of `value` are told apart.
    #[inline]
    fn width(&self, value: Value) -> u32 {
        if self.request.by_parts { tracked_leaves(self.view.globals, self.view.ty(value)) } else { 1 }
    }

    /// Demands of `value` the leaves that `wanted` has from `first` on.
    #[inline]
    fn want_from(&mut self, value: Value, wanted: &[u64], first: u32) {
        let leaves = 0..self.width(value);
        self.want_leaves(value, leaves.filter(|leaf| has(wanted, first + leaf)));
    }

    fn propagate(&mut self, at: Value) {
        let (body, structure) = (self.view.body, self.structure);
        if let Some(parent) = structure.parent(at) {
            self.want(parent);
        }
        match body.role(at) {
            Role::Param => self.propagate_param(at),
            Role::Jump => {}
            Role::Opener => {
                structure.exits(at).for_each(|exit| self.want(exit));
                if body[at].op != Op::Loop {
                    body.values(at).iter().for_each(|&selector| self.want(selector));
                }
            }
            _ => {
                if body[at].op == Op::Load {
                    self.revive_stores(at);
                }
                if !self.request.by_parts || self.propagate_parts(at).is_none() {
                    body.values(at).iter().for_each(|&operand| self.want(operand));
                }
            }
        }
    }

    fn propagate_param(&mut self, param: Value) {
        let (body, structure) = (self.view.body, self.structure);
        let Some((marker, index)) = structure.param_position(param) else { return };
        let wanted = Leaves::from_slice(self.demand.leaves(param));
        self.want(structure.construct(marker));
        for (edge, first) in structure.edges(body, marker) {
            self.want_from(body.values(edge)[first + index], &wanted, 0);
        }
    }

    /// Passes demand on leaf by leaf, if the instruction allows.
    #[inline]
    fn propagate_parts(&mut self, at: Value) -> Option<()> {
        let (view, globals) = (self.view, self.view.globals);
        let (op, values, literals, width) = (view.op(at), view.values(at), view.literals(at), self.width(at));
        if width == 1 && !matches!(op, Op::CompositeExtract | Op::ReturnValue) {
            return None;
        }
        let wanted = Leaves::from_slice(self.demand.leaves(at));
        let wanted_leaves = (0..width).filter(|&leaf| has(&wanted, leaf));
        match (op, values) {
            (Op::ReturnValue, &[result]) => self.want_from(result, self.request.returned?, 0),
            (Op::CompositeExtract, &[composite]) => {
                let (first, _) = span(globals, view.ty(composite), literals)?;
                self.want_leaves(composite, wanted_leaves.map(|leaf| first + leaf));
            }
            (Op::CompositeInsert, &[part, composite]) => {
                let (first, count) = span(globals, view.ty(composite), literals)?;
                self.want_from(part, &wanted, first);
                self.want_leaves(composite, wanted_leaves.filter(|leaf| !(first..first + count).contains(leaf)));
            }
            (Op::CompositeConstruct, _) => {
                let mut first = 0;
                for &part in values {
                    self.want_from(part, &wanted, first);
                    first += globals.leaves(view.ty(part));
                }
            }
            (Op::VectorShuffle, &[a, b]) => {
                let (a_len, b_len) = (self.width(a), self.width(b));
                (a_len > 1 && b_len > 1).then_some(())?;
                let sources = wanted_leaves.map(|leaf| literals[leaf as usize]);
                self.want_leaves(a, sources.clone().filter(|&source| source < a_len));
                self.want_leaves(
                    b,
                    sources.filter_map(|source| source.checked_sub(a_len)).filter(|&source| source < b_len),
                );
            }
            _ if matches!(op, Op::CopyObject | Op::VectorTimesScalar) || is_componentwise(op) => {
                for &operand in values {
                    if self.width(operand) == width { self.want_from(operand, &wanted, 0) } else { self.want(operand) }
                }
            }
            _ => return None,
        }
        Some(())
    }

    /// Makes live the stores that a live load may see: those before it, or in a loop with it.
    fn revive_stores(&mut self, load: Value) {
        let (body, structure) = (self.view.body, self.structure);
        let Some(variable) = self.root_of(body.values(load)[0]) else { return };
        if self.variables[variable].is_empty() {
            return;
        }
        let loops = structure.ancestors(load).filter(|&construct| body[construct].op == Op::Loop);
        let reach = loops.last().map_or(load, |outermost| structure.end(outermost));
        while let Some(store) = self.variables[variable].pop_if(|store| *store < reach) {
            self.want(store);
        }
    }

    fn root_of(&self, pointer: Value) -> Option<usize> {
        if pointer.is_local() {
            return self.roots.get(pointer.index())?.map(|root| root as usize);
        }
        // The private variables are numbered last.
        let position = self.request.privates.binary_search(&pointer).ok()?;
        Some(self.variables.len() - self.request.privates.len() + position)
    }
}
