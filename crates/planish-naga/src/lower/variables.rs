//! Which variable holds each value that merges, and what each variable holds as the walk goes.
//!
//! A `Param` is stored on each edge and loaded where it is defined. That load is a snapshot, so any
//! choice of variables is correct, provided that the `Param`s of one marker have different ones. Sharing
//! only saves copies: a value shares with the `Param` that it is passed to, if it is not used afterwards.
//! An insertion into a composite shares with that composite, and so becomes an assignment to a part.

use planish_ir::{Op, Role, Structure, Value, View};
use rustc_hash::FxHashSet;
use smallvec::SmallVec;

use super::function::Lowering;
use crate::error::{Result, lacks};
use crate::operands::Expr;

/// A set of values that share a variable, represented by one of them.
type Class = Value;

#[derive(Clone, Copy)]
struct Slot {
    /// For a `Param` or an insertion, its class. For any other value, the class of the first `Param` or insertion that
    /// it is passed to.
    class: Option<Class>,
    /// For a value that is passed on, the latest position at which it would be stored.
    due: Option<Value>,
    /// For a class, its variable, what that holds, and where in the body it was stored.
    pointer: Option<Expr>,
    holds: Option<Value>,
    since: Value,
}

pub struct Variables {
    slots: Vec<Slot>,
    /// The users of each value, in order, start at its entry in `first_use`.
    first_use: Vec<u32>,
    users: Vec<Value>,
    /// The members of every class, in the order of class and then position.
    members: Vec<(Class, Value)>,
    /// The undo log: the earlier `holds` and `since` for each change on the path to here.
    undo: Vec<(Class, Option<Value>, Value)>,
    /// Each change on any path so far.
    pub changed: Vec<Class>,
}

fn is_insertion(op: Op) -> bool {
    matches!(op, Op::CompositeInsert | Op::VectorInsertDynamic)
}

/// The composite that an insertion changes.
pub fn inserted_into(view: View, at: Value) -> Value {
    view.values(at)[usize::from(view.op(at) == Op::CompositeInsert)]
}

impl Variables {
    pub fn of(view: View, structure: &Structure) -> Variables {
        let body = view.body;
        let operands = |at: Value| {
            let skipped = usize::from(body.role(at) == Role::Jump);
            body.values(at)[skipped..].iter().filter(|operand| operand.is_local()).map(|operand| operand.index())
        };
        let mut first_use = vec![0u32; body.len() + 2];
        body.iter().flat_map(operands).for_each(|operand| first_use[operand + 2] += 1);
        (1..first_use.len()).for_each(|index| first_use[index] += first_use[index - 1]);
        let mut users = vec![body.start(); first_use[body.len() + 1] as usize];
        for at in body.iter() {
            for operand in operands(at) {
                users[first_use[operand + 1] as usize] = at;
                first_use[operand + 1] += 1;
            }
        }
        let empty = Slot { class: None, due: None, pointer: None, holds: None, since: body.start() };
        let (slots, members) = (vec![empty; body.len()], Vec::new());
        let mut variables = Variables { slots, first_use, users, members, undo: Vec::new(), changed: Vec::new() };
        variables.share(view, structure);
        variables
    }

    fn share(&mut self, view: View, structure: &Structure) {
        let body = view.body;
        let mut classes = Classes {
            leader: body.iter().collect(),
            markers: vec![SmallVec::new(); body.len()],
            has: FxHashSet::default(),
        };
        // The `Param`s of a case are all stored before any is loaded, so they share with nothing.
        let marker = |at: Value| match body[at].op {
            Op::Param => structure.param_position(at).map(|(marker, _)| marker),
            _ => None,
        };
        let can_share = |at: Value| is_insertion(body[at].op) || marker(at).is_some_and(|it| body[it].op != Op::Case);
        for at in body.iter().filter(|&at| body[at].op == Op::Param) {
            classes.markers[at.index()].extend(marker(at));
            classes.has.extend(marker(at).map(|marker| (at, marker)));
        }
        for at in body.iter() {
            if is_insertion(body[at].op) {
                let whole = inserted_into(view, at);
                if whole.is_local() && can_share(whole) && self.is_dead(view, structure, whole, at) {
                    classes.join(whole, at);
                }
            }
            let Some((marker, first)) = structure.destination(body, at).filter(|&(it, _)| body[it].op != Op::Case)
            else {
                continue;
            };
            let construct = structure.construct(marker);
            for (&argument, param) in
                body.values(at)[first..].iter().zip(body.params(marker)).filter(|(it, _)| it.is_local())
            {
                let is_inside = argument > construct;
                let after = if body[at].op == Op::Loop { at } else { structure.end(construct) };
                if !can_share(argument) {
                    let slot = &mut self.slots[argument.index()];
                    if slot.class.is_none() && (is_inside || body[at].op == Op::Loop || body[construct].op != Op::Loop)
                    {
                        (slot.class, slot.due) = (Some(param), Some(if is_inside { at } else { construct.opener() }));
                    }
                } else if is_inside || (body[at].op != Op::Next && self.is_dead(view, structure, argument, after)) {
                    classes.join(argument, param);
                }
            }
        }
        for at in body.iter() {
            if is_insertion(body[at].op) || marker(at).is_some() {
                self.slots[at.index()] = Slot { class: Some(classes.find(at)), due: None, ..self.slots[at.index()] };
                self.members.push((classes.find(at), at));
            } else if let Some(param) = self.slots[at.index()].class {
                self.slots[at.index()].class = Some(classes.find(param));
            }
        }
        self.members.sort_unstable();
    }

    /// Whether nothing uses `value` after `position`, on this trip of any loop or the next.
    fn is_dead(&self, view: View, structure: &Structure, value: Value, position: Value) -> bool {
        let mut entered = structure.ancestors(position).take_while(|&construct| value < construct);
        self.users(value).last().is_none_or(|&last| last <= position) && entered.all(|it| view.op(it) != Op::Loop)
    }

    fn users(&self, value: Value) -> &[Value] {
        &self.users[self.first_use[value.index()] as usize..self.first_use[value.index() + 1] as usize]
    }

    pub fn use_count(&self, value: Value) -> usize {
        self.users(value).len()
    }

    /// A value that shares nothing is a class of its own.
    pub fn class(&self, value: Value) -> Class {
        self.slots[value.index()].class.unwrap_or(value)
    }

    fn members(&self, class: Class, from: Value) -> impl Iterator<Item = Value> {
        let first = self.members.partition_point(|&member| member < (class, from));
        self.members[first..].iter().take_while(move |&&(it, _)| it == class).map(|&(_, member)| member)
    }

    /// Whether what a variable holds is used after `from`, up to `to`.
    pub fn is_needed(&self, class: Class, from: Value, to: Value) -> bool {
        let holds = self.slots[class.index()].holds;
        let Some(holds) = holds.filter(|&holds| holds.is_local() && self.class(holds) == class) else { return false };
        let users = self.users(holds);
        users.get(users.partition_point(|&user| user <= from)).is_some_and(|&user| user <= to)
    }

    /// `innermost_loop` is where the loop that the walk is in starts. What was stored before then may
    /// have been replaced on an earlier trip.
    pub fn holds(&self, class: Class, value: Value, innermost_loop: Option<Value>) -> bool {
        let slot = &self.slots[class.index()];
        slot.holds == Some(value) && Some(slot.since) > innermost_loop
    }

    pub fn set(&mut self, class: Class, holds: Option<Value>, since: Value) {
        let slot = &mut self.slots[class.index()];
        self.undo.push((class, slot.holds, slot.since));
        self.changed.push(class);
        (slot.holds, slot.since) = (holds, since);
    }

    pub fn checkpoint(&self) -> usize {
        self.undo.len()
    }

    /// Goes back to a checkpoint, and tells `undone` of each variable that has changed since.
    pub fn rewind(&mut self, checkpoint: usize, mut undone: impl FnMut(Class)) {
        for (class, holds, since) in self.undo.drain(checkpoint..).rev() {
            let slot = &mut self.slots[class.index()];
            (slot.holds, slot.since) = (holds, since);
            undone(class);
        }
    }
}

/// Disjoint sets of values, each with the markers that its `Param`s follow.
struct Classes {
    leader: Vec<Value>,
    markers: Vec<SmallVec<[Value; 2]>>,
    has: FxHashSet<(Class, Value)>,
}

impl Classes {
    fn find(&mut self, mut value: Value) -> Class {
        while self.leader[value.index()] != value {
            self.leader[value.index()] = self.leader[self.leader[value.index()].index()];
            value = self.leader[value.index()];
        }
        value
    }

    fn join(&mut self, a: Value, b: Value) {
        let mut pair = [self.find(a), self.find(b)];
        pair.sort_by_key(|class| self.markers[class.index()].len());
        let [small, large] = pair;
        if small != large && self.markers[small.index()].iter().all(|&marker| !self.has.contains(&(large, marker))) {
            for marker in std::mem::take(&mut self.markers[small.index()]) {
                self.has.insert((large, marker));
                self.markers[large.index()].push(marker);
            }
            self.leader[small.index()] = large;
        }
    }
}

impl Lowering<'_, '_> {
    /// The variable of a class. `named` gives it a name if no member has one.
    pub fn pointer_of(&mut self, class: Class, named: Value) -> Result<Expr> {
        if let Some(pointer) = self.variables.slots[class.index()].pointer {
            return Ok(pointer);
        }
        if self.view.globals.has_handle(self.view.ty(class)) {
            return Err(lacks("a pointer or a texture that is chosen at run time"));
        }
        let name = if self.cx.has_names() {
            let candidates = self.variables.members(class, self.view.body.start()).chain([named]);
            candidates.filter(|it| it.is_local()).find_map(|it| self.cx.name(&self.view.body[it]))
        } else {
            None
        };
        let ty = self.cx.ty(self.view.ty(class))?;
        let pointer = self.variable(name, ty);
        self.variables.slots[class.index()].pointer = Some(pointer);
        Ok(pointer)
    }

    /// Makes a variable hold `value`, at the instruction `at`.
    pub fn assign(&mut self, class: Class, value: Value, at: Value) -> Result<()> {
        if self.view.globals.is_undef(value) || self.variables.holds(class, value, self.innermost_loop()) {
            return Ok(());
        }
        let is_new = self.variables.slots[class.index()].pointer.is_none();
        let pointer = self.pointer_of(class, value)?;
        // A variable starts as zero.
        if !(is_new && self.innermost_loop().is_none() && self.is_zero(value)) {
            let expression = self.value(value)?;
            self.store(pointer, expression);
        }
        self.variables.set(class, Some(value), at);
        Ok(())
    }

    /// Gives a variable a value if it is first needed here, in a loop, so that it can be declared here.
    pub fn introduce(&mut self, class: Class) -> Result<()> {
        if self.variables.slots[class.index()].pointer.is_none() && self.innermost_loop().is_some() {
            let (pointer, zero) = (self.pointer_of(class, class)?, self.zero(self.view.ty(class))?);
            self.store(pointer, zero);
        }
        Ok(())
    }

    /// Defines a value as what its variable holds now.
    pub fn snapshot(&mut self, value: Value) -> Result<()> {
        let class = self.variables.class(value);
        let pointer = self.pointer_of(class, value)?;
        self.locals[value.index()] = Some(self.load(pointer));
        self.variables.set(class, Some(value), value);
        Ok(())
    }

    /// Puts a value straight into the variable that it is bound for, where it would otherwise need a `let`.
    pub fn assign_early(&mut self, at: Value, expression: Expr) -> Result<bool> {
        let Slot { class: Some(class), due: Some(due), .. } = self.variables.slots[at.index()] else {
            return Ok(false);
        };
        let is_tied_here = || {
            let effects = self.view.effects(at);
            self.variables.use_count(at) > 1 || effects.reads_writable() || !effects.is_movable()
        };
        let is_suitable = self.structure.region_of(at) == self.structure.region_of(due)
            && !self.view.globals.has_handle(self.view.ty(at))
            && is_tied_here()
            && (self.view.op(due) != Op::Loop || self.variables.users(at).last() <= Some(&due))
            && !self.variables.is_needed(class, at, due)
            && self.variables.members(class, at).next().is_none_or(|member| member > due);
        if is_suitable {
            let pointer = self.pointer_of(class, at)?;
            self.store(pointer, expression);
            self.snapshot(at)?;
        }
        Ok(is_suitable)
    }
}
