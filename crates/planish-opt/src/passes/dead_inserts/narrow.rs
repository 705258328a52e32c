//! Replaces a composite result or loop parameter by its live members, and vector arithmetic with one
//! live component by scalar arithmetic, wherever that takes no more instructions. It wraps the new
//! values in extracts and a construct, which `simplify` folds into their neighbours.

use planish_ir::opcodes::is_componentwise;
use planish_ir::{Code, Editor, Globals, Marks, Op, Role, Shape, Structure, Type, Value, ValueMap, Values, View};
use smallvec::SmallVec;

use crate::analysis::demand::Demand;

const MAX_MEMBERS: u32 = 16;
/// Splitting a parameter takes a step for each of its neighbours, so a longer list is left alone.
const MAX_PARAMS: usize = 128;
/// How many inserts a member is looked for through.
const MAX_STEPS: usize = 16;

type Members = SmallVec<[u32; 4]>;

/// The live instructions that use a value.
#[derive(Clone, Copy, Default)]
struct Users {
    all: u32,
    extracts: u32,
    /// Those that would not need it as a whole: extracts at any depth, and inserts into it.
    partial: u32,
}

impl Users {
    fn whole(self) -> u32 {
        self.all - self.partial
    }
}

struct Narrower<'a> {
    globals: &'a mut Globals,
    editor: Editor<'a>,
    structure: &'a Structure,
    users: Vec<Users>,
}

pub fn narrow(globals: &mut Globals, body: &mut Code, structure: &Structure, demand: &Demand) -> bool {
    let view = View::new(globals, body);
    let is_crowded = |marker: Value| {
        let last = marker.param(MAX_PARAMS - 1);
        last < body.end()
            && body[last].op == Op::Param
            && structure.param_position(last).is_some_and(|(own, _)| own == marker)
    };
    let is_candidate = |&at: &Value| match body[at].op {
        Op::Param => structure.param_position(at).is_some_and(|(marker, _)| !is_crowded(marker)),
        _ => matches!(view.shape(at), Shape::Vector { .. }) && !demand.wants_all(at),
    };
    let live_members = |at: Value| {
        let count = globals.member_count(view.ty(at)).filter(|&count| count <= MAX_MEMBERS)?;
        let members: Members = (0..count).filter(|&member| demand.wants_part(view, at, &[member])).collect();
        let is_plain = (Marks::RELAXED | Marks::PRECISE).contains(view.marks(at));
        (is_plain && (members.len() == 1 || view.op(at) == Op::Param)).then_some((at, members))
    };
    let composites =
        body.select(|at, inst| demand.has_parts(at) & ((inst.op == Op::Param) | is_vector_arithmetic(inst.op)));
    let candidates: Vec<(Value, Members)> = composites.filter(is_candidate).filter_map(live_members).collect();
    if candidates.is_empty() {
        return false;
    }
    let users = count_users(body, demand);
    let mut narrower = Narrower { globals, editor: Editor::new(body), structure, users };
    for (at, members) in candidates {
        match structure.param_position(at).filter(|_| narrower.editor[at].op == Op::Param) {
            Some((marker, _)) => narrower.split_param(at, marker, &members),
            None => narrower.scalarise(at, members[0]),
        }
    }
    narrower.editor.finish()
}

fn is_vector_arithmetic(op: Op) -> bool {
    is_componentwise(op) | (op == Op::VectorTimesScalar)
}

fn count_users(body: &Code, demand: &Demand) -> Vec<Users> {
    let mut users = ValueMap::new(body, Users::default());
    for (at, inst) in body.entries() {
        let passes_values = Role::is_structural(inst.op) & (inst.op != Op::If) & (inst.op != Op::Switch);
        let counts = u32::from(demand.is_live(at) | passes_values);
        body.visit_padded(inst, |operand| users[operand].all = users[operand].all.wrapping_add(counts));
    }
    let parts =
        body.select(|at, inst| matches!(inst.op, Op::CompositeExtract | Op::CompositeInsert) & demand.is_live(at));
    for at in parts {
        let is_extract = body[at].op == Op::CompositeExtract;
        let counts = &mut users[body.values(at)[usize::from(!is_extract)]];
        counts.extracts += u32::from(is_extract & (body.literals(at).len() == 1));
        counts.partial += 1;
    }
    users.into_vec()
}

impl Narrower<'_> {
    /// How many instructions taking `members` from `source` adds, less those that it makes dead.
    /// Whatever comes from `itself` is free.
    fn cost_of_taking(&self, source: Value, members: &[u32], itself: Option<Value>) -> i32 {
        let (mut missing, mut source) = (Members::from_slice(members), self.editor.resolve(source));
        let (mut saved, mut dies) = (0, true);
        for _ in 0..MAX_STEPS {
            if missing.is_empty() || !source.is_local() || Some(source) == itself {
                return -saved;
            }
            dies &= self
                .users
                .get(source.index())
                .is_none_or(|users| users.whole() <= 1 && users.all - users.extracts <= 1);
            let (values, count) = (self.editor.values(source), self.globals.member_count(self.editor[source].ty));
            // Arithmetic on the value itself is narrowed next, and saves the construct that stands for it.
            let is_free = |&operand: &Value| {
                Some(operand) == itself || !operand.is_local() || self.globals.leaves(self.editor[operand].ty) == 1
            };
            let narrows = missing.len() == 1 && dies && values.iter().all(is_free);
            match (self.editor[source].op, self.editor.literals(source)) {
                (Op::CompositeConstruct, _) if count == Some(values.len() as u32) => missing.clear(),
                (Op::CompositeInsert, &[member]) => {
                    missing.retain(|wanted| *wanted != member);
                    source = self.editor.resolve(values[1]);
                }
                (op, _) if narrows && is_vector_arithmetic(op) => missing.clear(),
                _ => break,
            }
            saved += i32::from(dies);
        }
        missing.len() as i32 - saved
    }

    /// The same for what its users then need.
    fn cost_of_using(&self, value: Value) -> i32 {
        let users = self.users[value.index()];
        i32::from(users.whole() > 0) - users.extracts as i32
    }

    fn split_param(&mut self, param: Value, marker: Value, members: &[u32]) {
        let Some(index) = self.editor.current_params(marker).iter().position(|&other| other == param) else { return };
        let positions: SmallVec<[(Value, usize); 2]> =
            self.structure.edges(&self.editor, marker).map(|(edge, first)| (edge, first + index)).collect();
        let edges: SmallVec<[(Value, Value); 2]> =
            positions.iter().map(|&(edge, position)| (edge, self.editor.values(edge)[position])).collect();
        let taking: i32 = edges.iter().map(|&(_, argument)| self.cost_of_taking(argument, members, Some(param))).sum();
        // With one edge there is no phi, before or after.
        let phis = if edges.len() > 1 { members.len() as i32 - 1 } else { 0 };
        let total = taking + phis + self.cost_of_using(param);
        if total > 0
            || (total == 0 && (members.len() > 1 || taking >= 0))
            || self.globals.has_pointer(self.editor[param].ty)
        {
            return;
        }
        for (edge, position) in positions {
            self.editor.remove_operand(edge, position);
        }
        let mut parts = Values::new();
        for &member in members {
            for &(edge, argument) in &edges {
                let part = self.extract(self.structure.use_position(&self.editor, edge), argument, member);
                self.editor.append_values(edge, &[part]);
            }
            let inst = self.editor[param].with_type(self.member_type(self.editor[param].ty, member));
            parts.push(self.editor.insert(self.editor.after_params(marker), inst, &[], &[]));
        }
        self.rebuild(param, self.editor.after_params(marker), members, &parts);
    }

    fn scalarise(&mut self, at: Value, lane: u32) {
        let operands = self.editor.operands(at);
        let view = View::new(self.globals, &self.editor);
        let is_vector: SmallVec<[bool; 4]> =
            operands.iter().map(|&operand| matches!(view.shape(operand), Shape::Vector { .. })).collect();
        let vectors =
            || operands.iter().zip(&is_vector).filter(|&(_, &is_vector)| is_vector).map(|(&operand, _)| operand);
        let taking: i32 = vectors().map(|operand| self.cost_of_taking(operand, &[lane], None)).sum();
        if taking + self.cost_of_using(at) > 0
            || !vectors().all(|operand| self.globals.is_first_class(view.ty(operand)))
        {
            return;
        }
        let mut inst = self.editor[at];
        (inst.op, inst.ty) =
            (if inst.op == Op::VectorTimesScalar { Op::FMul } else { inst.op }, self.member_type(inst.ty, lane));
        let take =
            |(&operand, &is_vector): (&Value, &bool)| if is_vector { self.extract(at, operand, lane) } else { operand };
        let scalars: Values = operands.iter().zip(&is_vector).map(take).collect();
        let scalar = self.editor.insert(at, inst, &scalars, &[]);
        self.rebuild(at, at, &[lane], &[scalar]);
    }

    fn member_type(&self, ty: Type, member: u32) -> Type {
        self.globals.member_type(ty, member).unwrap_or(ty)
    }

    fn extract(&mut self, before: Value, source: Value, member: u32) -> Value {
        self.editor.before(before).extract(self.globals, source, &[member])
    }

    /// Replaces `value` by a composite that has these `parts` as its `members`.
    fn rebuild(&mut self, value: Value, before: Value, members: &[u32], parts: &[Value]) {
        let ty = self.editor[value].ty;
        let count = self.globals.member_count(ty).unwrap_or(0);
        let member = |index: u32| match members.iter().position(|&member| member == index) {
            Some(position) => parts[position],
            None => self.globals.undef(self.globals.member_type(ty, index).unwrap_or(ty)),
        };
        let all: Values = (0..count).map(member).collect();
        let whole = self.editor.before(before).construct(ty, &all);
        self.editor.replace(value, whole);
    }
}
