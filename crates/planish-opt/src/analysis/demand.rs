//! Liveness, found backwards from effects: which instructions, constructs and parts of composites matter.
//!
//! Each value has one bit for each of its leaves, or one bit in all if it is not tracked by parts. One
//! backward sweep spreads the bits, and a worklist takes those that flow forwards, round loops. So a cycle
//! stays dead unless something outside wants it. A construct is live if it holds or yields something
//! live, and then so are its exits. A store to one of the function's own variables is live only if a live
//! load can follow it.

use planish_ir::opcodes::is_componentwise;
use planish_ir::{Inst, Op, ParamUse, Role, Structure, Value, ValueMap, View};

use super::effect_map::EffectMap;
use super::leaves::{Leaves, MAX_WORDS, span, tracked};
use super::summary::{Roots, access, trace_pointers};

pub struct Demand {
    /// `stride` words for each value. The bits beyond its leaves may be set too, and then say only that it is live.
    bits: Vec<u64>,
    stride: usize,
    widths: Widths,
}

/// How many leaves of each local are told apart. It is empty if that is one for all.
struct Widths(Vec<u16>);

impl Widths {
    #[inline(always)]
    fn of(&self, local: Value) -> u32 {
        (*local.look_up(&self.0, &1)).into()
    }
}

pub struct Request<'a> {
    pub by_parts: bool,
    /// The leaves of the function's result that its callers use, if not all.
    pub returned: Option<&'a [u64]>,
    /// Private variables that nothing else reads, in order.
    pub privates: &'a [Value],
}

impl Demand {
    pub fn of(view: View, structure: &Structure, effect_map: &EffectMap, request: Request) -> Demand {
        let insts = if request.by_parts { view.body.insts() } else { &[] };
        let widths = Widths(insts.iter().map(|inst| tracked(view.globals, inst.ty) as u16).collect());
        match widths.0.iter().fold(0, |bits, width| bits | width) {
            ..64 => Solver::<1>::solve(view, structure, effect_map, request, widths),
            _ => Solver::<MAX_WORDS>::solve(view, structure, effect_map, request, widths),
        }
    }

    #[inline]
    pub fn leaves(&self, value: Value) -> &[u64] {
        &self.bits[value.index() * self.stride..][..self.stride]
    }

    #[inline]
    pub fn is_live(&self, value: Value) -> bool {
        if self.stride == 1 { self.bits[value.index()] != 0 } else { self.leaves(value).iter().any(|&word| word != 0) }
    }

    /// Whether the value is live, and its parts are told apart.
    #[inline]
    pub fn has_parts(&self, value: Value) -> bool {
        (self.widths.of(value) > 1) & self.is_live(value)
    }

    #[inline]
    pub fn wants_all(&self, value: Value) -> bool {
        (0..self.widths.of(value)).all(|leaf| self.wants(value, leaf))
    }

    /// Whether anything is wanted of the part of `value` that `path` leads to. This needs `by_parts`.
    pub fn wants_part(&self, view: View, value: Value, path: &[u32]) -> bool {
        let ty = view.body[value].ty;
        let part = if self.widths.of(value) > 1 { span(view.globals, ty, path) } else { None };
        part.is_none_or(|(first, count)| (first..first + count).any(|leaf| self.wants(value, leaf)))
    }

    #[inline]
    fn wants(&self, value: Value, leaf: u32) -> bool {
        self.leaves(value)[leaf as usize / 64] >> (leaf % 64) & 1 != 0
    }
}

struct Solver<'a, const WORDS: usize> {
    view: View<'a>,
    structure: &'a Structure,
    request: Request<'a>,
    wanted: ValueMap<Leaves<WORDS>>,
    widths: Widths,
    /// The sweep has passed this instruction and all after it. Those wait in `pending` when they grow.
    swept: Value,
    pending: Vec<Value>,
    variables: Vec<Variable>,
    roots: Roots,
}

#[derive(Clone, Default)]
struct Variable {
    /// Those that are still dead, last first.
    stores: Vec<Value>,
    /// Something other than a load can see it.
    escapes: bool,
}

impl<'a, const WORDS: usize> Solver<'a, WORDS> {
    fn solve(
        view: View<'a>,
        structure: &'a Structure,
        effect_map: &EffectMap,
        request: Request<'a>,
        widths: Widths,
    ) -> Demand {
        let mut solver = Self {
            view,
            structure,
            request,
            wanted: ValueMap::new(view.body, Leaves::NONE),
            widths,
            swept: view.body.end(),
            pending: Vec::new(),
            variables: Vec::new(),
            roots: Roots::default(),
        };
        *solver.wanted.spare_mut() = Leaves::ALL;
        solver.find_variables();
        for &root in &effect_map.roots {
            let variable = if view.body[root].op == Op::Store { solver.variable_of(&view.body[root]) } else { None };
            if variable.is_none_or(|variable| solver.variables[variable].escapes) {
                // The last bit is no leaf's: a call with effects must run, but not all of its result is wanted.
                solver.wanted[root] = Leaves::run(WORDS as u32 * 64 - 1, 1);
            }
        }
        solver.sweep();
        let words: Vec<[u64; WORDS]> = solver.wanted.into_vec().into_iter().map(|leaves| leaves.0).collect();
        Demand { bits: words.into_flattened(), stride: WORDS, widths: solver.widths }
    }

    fn sweep(&mut self) {
        let (body, structure, has_variables) = (self.view.body, self.structure, !self.variables.is_empty());
        for (at, inst) in body.entries().rev() {
            if self.wanted[at] == Leaves::NONE {
                continue;
            }
            let has_rule =
                Role::is_structural(inst.op) | (has_variables & (inst.op == Op::Load)) | self.has_parts(at, inst);
            if has_rule && inst.op != Op::If {
                self.swept = at;
                self.propagate(at);
                while let Some(grown) = self.pending.pop() {
                    self.propagate(grown);
                }
            } else {
                // All that `propagate` would do, since these have yet to be swept.
                let wanted = &mut self.wanted;
                wanted[structure.parent_or_none(at)] = Leaves::ALL;
                body.visit_padded(inst, |operand| wanted[operand] = Leaves::ALL);
            }
        }
    }

    fn find_variables(&mut self) {
        let (view, privates) = (self.view, self.request.privates);
        let locals: Vec<Value> = view.body.find_all(Op::Variable).collect();
        if locals.is_empty() && privates.is_empty() {
            return;
        }
        let mut variables = vec![Variable::default(); privates.len() + locals.len()];
        self.roots = trace_pointers(view.body, privates, &locals, |variable, user, position| {
            match (view.op(user), access(view, user, position)) {
                (Op::Store, ParamUse::WRITTEN) => variables[variable].stores.push(user),
                (Op::Load, ParamUse::READ) => {}
                _ => variables[variable].escapes = true,
            }
        });
        variables.iter_mut().for_each(|variable| variable.stores.reverse());
        self.variables = variables;
    }

    /// The variable that a load or store accesses.
    #[inline]
    fn variable_of(&self, inst: &Inst) -> Option<usize> {
        self.roots.among(self.request.privates, self.view.body.values_of(inst)[0])
    }

    /// Demands `leaves`, which are either all or some that the value has.
    #[inline(always)]
    fn want(&mut self, value: Value, leaves: Leaves<WORDS>) {
        let wanted = &mut self.wanted[value];
        let grown = *wanted | leaves;
        // What is not local shares an entry, which has all its bits from the start.
        if (value >= self.swept) & (std::mem::replace(wanted, grown) != grown) {
            self.pending.push(value);
        }
    }

    /// Demands those of `leaves` that the value has.
    #[inline]
    fn want_within(&mut self, value: Value, leaves: Leaves<WORDS>) {
        self.want(value, leaves & Leaves::run(0, self.width(value)));
    }

    /// How many leaves of a value are told apart.
    #[inline(always)]
    fn width(&self, value: Value) -> u32 {
        if value.is_local() { self.widths.of(value) } else { tracked(self.view.globals, self.view.ty(value)) }
    }

    /// Whether an instruction may pass demand on leaf by leaf.
    #[inline(always)]
    fn has_parts(&self, at: Value, inst: &Inst) -> bool {
        self.request.by_parts && (self.widths.of(at) > 1) | matches!(inst.op, Op::CompositeExtract | Op::ReturnValue)
    }

    fn propagate(&mut self, at: Value) {
        let (body, structure) = (self.view.body, self.structure);
        let (inst, wanted) = (&body[at], self.wanted[at]);
        self.want(structure.parent_or_none(at), Leaves::ALL);
        match inst.op {
            Op::Param => {
                let Some((marker, index)) = structure.param_position(at) else { return };
                self.want(structure.construct(marker).opener(), Leaves::ALL);
                let edges = structure.edges(body, marker);
                return edges.for_each(|(edge, first)| self.want(body.values(edge)[first + index], wanted));
            }
            // The exits of an `If` stand in no other construct.
            Op::Block | Op::Switch | Op::Loop => {
                structure
                    .exits(structure.construct(at))
                    .for_each(|exit| self.want(structure.parent_or_none(exit), Leaves::ALL));
                if inst.op == Op::Loop {
                    return;
                }
            }
            Op::Load => {
                if let Some(variable) = self.variable_of(inst) {
                    self.revive_stores(variable, at);
                }
            }
            _ if self.has_parts(at, inst) && self.propagate_parts(inst, self.widths.of(at), wanted).is_some() => {
                return;
            }
            _ => {}
        }
        body.visit_padded(inst, |operand| self.want(operand, Leaves::ALL));
    }

    /// Passes demand on leaf by leaf, if the instruction allows.
    #[inline]
    fn propagate_parts(&mut self, inst: &Inst, width: u32, wanted: Leaves<WORDS>) -> Option<()> {
        let wanted = wanted & Leaves::run(0, width);
        let (view, globals, op) = (self.view, self.view.globals, inst.op);
        let (values, literals) = (view.body.values_of(inst), view.body.literals_of(inst));
        match (op, values) {
            (Op::ReturnValue, &[result]) => self.want_within(result, Leaves::from_words(self.request.returned?)),
            (Op::CompositeExtract, &[composite]) if self.width(composite) > 1 => {
                self.want(composite, wanted << span(globals, view.ty(composite), literals)?.0);
            }
            (Op::CompositeInsert, &[part, composite]) => {
                let (first, count) = span(globals, view.ty(composite), literals)?;
                self.want_within(part, wanted >> first);
                self.want(composite, wanted & !Leaves::run(first, count));
            }
            (Op::CompositeConstruct, _) => {
                let mut first = 0;
                for &part in values {
                    self.want_within(part, wanted >> first);
                    first += self.width(part);
                }
            }
            (Op::VectorShuffle, &[a, b]) if self.width(a) > 1 && self.width(b) > 1 => {
                let sources = literals.iter().zip(0..).filter(|&(_, leaf)| wanted.has(leaf));
                let sources = sources.fold(Leaves::NONE, |all, (&source, _)| all | Leaves::run(source, 1));
                self.want_within(a, sources);
                self.want_within(b, sources >> self.width(a));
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
    fn revive_stores(&mut self, variable: usize, load: Value) {
        let (body, structure) = (self.view.body, self.structure);
        if self.variables[variable].stores.is_empty() {
            return;
        }
        let loops = structure.ancestors(load).filter(|&construct| body[construct].op == Op::Loop);
        let reach = loops.last().map_or(load, |outermost| structure.end(outermost));
        while let Some(store) = self.variables[variable].stores.pop_if(|store| *store < reach) {
            self.want(store, Leaves::ALL);
        }
    }
}
