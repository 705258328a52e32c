//! Liveness, found backwards from effects: which instructions, constructs and parts of composites matter.
//!
//! Each value has one bit for each of its leaves, or one bit in all if it is not tracked by parts. One
//! backward sweep spreads the bits, and a worklist takes those that flow forwards, round loops. So a cycle
//! stays dead unless something outside wants it. A construct is live if it holds or yields something
//! live, and then so are its exits. A store to one of the function's own variables is live only if a live
//! load can follow it.

use planish_ir::{Hazards, Op, ParamUse, Role, Structure, Value, View};

use super::leaves::{Leaves, MOST_WORDS, span, tracked};
use super::opcodes::is_componentwise;
use super::summary::{access, trace_pointers};
use super::survey::Survey;

pub struct Demand {
    /// `stride` words for each value.
    bits: Vec<u64>,
    stride: usize,
    /// How many leaves of each value are told apart.
    widths: Vec<u16>,
}

pub struct Request<'a> {
    pub by_parts: bool,
    /// The leaves of the function's result that its callers use, if not all.
    pub returned: Option<&'a [u64]>,
    /// Private variables that nothing else reads, in order.
    pub privates: &'a [Value],
}

impl Demand {
    pub fn of(view: View, structure: &Structure, survey: &Survey, request: Request) -> Demand {
        let width = |inst: &planish_ir::Inst| if request.by_parts { tracked(view.globals, inst.ty) as u16 } else { 1 };
        let widths: Vec<u16> = view.body.insts().iter().map(width).collect();
        match widths.iter().copied().max().unwrap_or(1) {
            ..64 => Solver::<1>::solve(view, structure, survey, request, widths),
            _ => Solver::<MOST_WORDS>::solve(view, structure, survey, request, widths),
        }
    }

    #[inline]
    pub fn leaves(&self, value: Value) -> &[u64] {
        &self.bits[value.index() * self.stride..][..self.stride]
    }

    #[inline]
    pub fn is_live(&self, value: Value) -> bool {
        self.bits[value.index() * self.stride] != 0
            || (self.stride > 1 && self.leaves(value).iter().any(|&word| word != 0))
    }

    /// Whether the value is live, and its parts are told apart.
    #[inline]
    pub fn has_parts(&self, value: Value) -> bool {
        self.widths[value.index()] > 1 && self.is_live(value)
    }

    pub fn wants_all(&self, value: Value) -> bool {
        let (width, words) = (usize::from(self.widths[value.index()]), self.leaves(value));
        (0..width).all(|leaf| words[leaf / 64] >> (leaf % 64) & 1 != 0)
    }

    /// Whether anything is wanted of the part of `value` that `path` leads to. This needs `by_parts`.
    pub fn wants_part(&self, view: View, value: Value, path: &[u32]) -> bool {
        let (ty, words) = (view.ty(value), self.leaves(value));
        let part = (self.widths[value.index()] > 1).then(|| span(view.globals, ty, path)).flatten();
        part.is_none_or(|(first, count)| {
            (first..first + count).any(|leaf| words[leaf as usize / 64] >> (leaf % 64) & 1 != 0)
        })
    }
}

struct Solver<'a, const WORDS: usize> {
    view: View<'a>,
    structure: &'a Structure,
    request: Request<'a>,
    wanted: Vec<Leaves<WORDS>>,
    widths: Vec<u16>,
    /// The sweep has passed this instruction and all after it. Those wait in `pending` when they grow.
    swept: Value,
    pending: Vec<Value>,
    /// For each variable, the stores that are still dead, last first; and for each pointer, its variable.
    stores: Vec<Vec<Value>>,
    roots: Vec<Option<u32>>,
}

impl<'a, const WORDS: usize> Solver<'a, WORDS> {
    fn solve(
        view: View<'a>,
        structure: &'a Structure,
        survey: &Survey,
        request: Request<'a>,
        widths: Vec<u16>,
    ) -> Demand {
        let (body, wanted) = (view.body, vec![Leaves::NONE; widths.len()]);
        let mut solver = Self {
            view,
            structure,
            request,
            wanted,
            widths,
            swept: body.end(),
            pending: Vec::new(),
            stores: Vec::new(),
            roots: Vec::new(),
        };
        let conditional = solver.find_variables();
        for at in body.iter().rev() {
            let effects = survey.effects(at);
            let is_root = match body.role(at) {
                Role::Plain => !effects.is_removable() && conditional.get(at.index()) != Some(&true),
                Role::Leave => body[at].op != Op::Unreachable,
                _ => body[at].op == Op::Loop && effects.hazards.contains(Hazards::HANGS),
            };
            if is_root {
                // The bit after its leaves: a call with effects must run, but not all of its result is wanted.
                solver.wanted[at.index()] =
                    solver.wanted[at.index()] | Leaves::run(solver.widths[at.index()].into(), 1);
            }
            solver.swept = at;
            if solver.wanted[at.index()] != Leaves::NONE {
                solver.propagate(at);
            }
        }
        while let Some(value) = solver.pending.pop() {
            solver.propagate(value);
        }
        let words: Vec<[u64; WORDS]> = solver.wanted.into_iter().map(|leaves| leaves.0).collect();
        Demand { bits: words.into_flattened(), stride: WORDS, widths: solver.widths }
    }

    /// Returns, for each instruction, whether it is a store that only loads can see.
    fn find_variables(&mut self) -> Vec<bool> {
        let (view, privates) = (self.view, self.request.privates);
        let locals: Vec<Value> = view.body.iter().filter(|&at| view.op(at) == Op::Variable).collect();
        if locals.is_empty() && privates.is_empty() {
            return Vec::new();
        }
        let mut variables = vec![(Vec::new(), false); privates.len() + locals.len()];
        self.roots = trace_pointers(view.body, privates, &locals, |variable, user, position| {
            match (view.op(user), access(view, user, position)) {
                (Op::Store, ParamUse::WRITTEN) => variables[variable].0.push(user),
                (Op::Load, ParamUse::READ) => {}
                _ => variables[variable].1 = true,
            }
        });
        let mut conditional = vec![false; view.body.len()];
        for (mut stores, escapes) in variables {
            stores.iter().for_each(|store| conditional[store.index()] = !escapes);
            stores.reverse();
            self.stores.push(stores);
        }
        conditional
    }

    /// Demands those of `leaves` that the value has.
    #[inline]
    fn want(&mut self, value: Value, leaves: Leaves<WORDS>) {
        if value.is_local() {
            let wanted = &mut self.wanted[value.index()];
            let grown = *wanted | (leaves & Leaves::run(0, self.widths[value.index()].into()));
            if std::mem::replace(wanted, grown) != grown && value >= self.swept {
                self.pending.push(value);
            }
        }
    }

    #[inline]
    fn width(&self, value: Value) -> u32 {
        if value.is_local() {
            self.widths[value.index()].into()
        } else {
            tracked(self.view.globals, self.view.ty(value))
        }
    }

    #[inline]
    fn propagate(&mut self, at: Value) {
        let (body, structure) = (self.view.body, self.structure);
        if let Some(parent) = structure.parent(at) {
            self.want(parent, Leaves::ALL);
        }
        let (op, wanted) = (body[at].op, self.wanted[at.index()]);
        match Role::of(op) {
            Role::Jump => return,
            Role::Param => {
                let Some((marker, index)) = structure.param_position(at) else { return };
                self.want(structure.construct(marker), Leaves::ALL);
                return structure
                    .edges(body, marker)
                    .for_each(|(edge, first)| self.want(body.values(edge)[first + index], wanted));
            }
            Role::Opener => {
                structure.exits(at).for_each(|exit| self.want(exit, Leaves::ALL));
                if op == Op::Loop {
                    return;
                }
            }
            _ if op == Op::Load => self.revive_stores(at),
            _ if self.request.by_parts && self.propagate_parts(at, wanted).is_some() => return,
            _ => {}
        }
        body.values(at).iter().for_each(|&operand| self.want(operand, Leaves::ALL));
    }

    /// Passes demand on leaf by leaf, if the instruction allows.
    #[inline]
    fn propagate_parts(&mut self, at: Value, wanted: Leaves<WORDS>) -> Option<()> {
        let (view, globals, width) = (self.view, self.view.globals, self.width(at));
        let op = view.body[at].op;
        if width == 1 && !matches!(op, Op::CompositeExtract | Op::ReturnValue) {
            return None;
        }
        let (values, literals) = (view.body.values(at), view.body.literals(at));
        match (op, values) {
            (Op::ReturnValue, &[result]) => self.want(result, Leaves::from_words(self.request.returned?)),
            (Op::CompositeExtract, &[composite]) if self.width(composite) > 1 => {
                self.want(composite, wanted << span(globals, view.ty(composite), literals)?.0);
            }
            (Op::CompositeInsert, &[part, composite]) => {
                let (first, count) = span(globals, view.ty(composite), literals)?;
                self.want(part, wanted >> first);
                self.want(composite, wanted & !Leaves::run(first, count));
            }
            (Op::CompositeConstruct, _) => {
                let mut first = 0;
                for &part in values {
                    self.want(part, wanted >> first);
                    first += self.width(part);
                }
            }
            (Op::VectorShuffle, &[a, b]) if self.width(a) > 1 && self.width(b) > 1 => {
                let sources = literals.iter().zip(0..).filter(|&(_, leaf)| wanted.has(leaf));
                let sources = sources.fold(Leaves::NONE, |all, (&source, _)| all | Leaves::run(source, 1));
                self.want(a, sources);
                self.want(b, sources >> self.width(a));
            }
            _ if width > 1 && (matches!(op, Op::CopyObject | Op::VectorTimesScalar) || is_componentwise(op)) => {
                for &operand in values {
                    self.want(operand, if self.width(operand) == width { wanted } else { Leaves::ALL });
                }
            }
            _ => return None,
        }
        Some(())
    }

    /// Makes live the stores that a live load may see: those before it, or in a loop with it.
    fn revive_stores(&mut self, load: Value) {
        let (body, structure) = (self.view.body, self.structure);
        let variable = match body.values(load)[0] {
            pointer if pointer.is_local() => {
                self.roots.get(pointer.index()).and_then(|root| root.map(|root| root as usize))
            }
            pointer => self.request.privates.binary_search(&pointer).ok(),
        };
        let Some(variable) = variable.filter(|&variable| !self.stores[variable].is_empty()) else { return };
        let loops = structure.ancestors(load).filter(|&construct| body[construct].op == Op::Loop);
        let reach = loops.last().map_or(load, |outermost| structure.end(outermost));
        while let Some(store) = self.stores[variable].pop_if(|store| *store < reach) {
            self.want(store, Leaves::ALL);
        }
    }
}
