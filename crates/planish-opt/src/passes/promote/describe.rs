//! Turns the `DebugDeclare` of a variable that is split into a `DebugValue` at each store and join.

use planish_ir::{Construct, DebugRecord, Inst, Note, Op, Subject, Value, Values};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::Rewriter;
use super::slots::{Kind, NodeId};
use super::unread::Unread;

/// An inlined callee's parameter is one more name for the variable that it points to. This many are
/// followed at once: the first, and the latest.
const MAX_NAMES: usize = 8;
/// How far out a chain of inlined calls is searched.
const MAX_CALLS: usize = 32;
/// The operands of a `DebugGlobalVariable` that a `DebugLocalVariable` starts with too, and two others.
const SHARED_OPERANDS: usize = 5;
const VARIABLE_OPERAND: usize = 7;
const FLAGS_OPERAND: usize = 8;

#[derive(Default)]
pub struct Names {
    /// For each variable that has any, the declarations in force.
    of: FxHashMap<usize, SmallVec<[Name; 2]>>,
    /// How many slots have been given a name, each counted as often as it has.
    slots: usize,
}

#[derive(Clone, Copy)]
struct Name {
    declare: Note,
    scope: Note,
}

impl Rewriter<'_> {
    /// Takes over the debug records that stand before `at`.
    #[inline]
    pub(super) fn carry_debug_records(&mut self, at: Value) {
        for &record in self.body.debug_records_before(at) {
            self.carry(record);
        }
    }

    #[cold]
    fn carry(&mut self, record: DebugRecord) {
        let DebugRecord { before, subject, about, scope } = record;
        let variable = match subject {
            Subject::Value(pointer) if self.globals.notes.is_declaration(about) => {
                self.slots.variable_of(pointer).filter(|variable| variable.value == pointer)
            }
            _ => None,
        };
        match variable {
            Some(variable) if variable.is_split => {
                // What nothing reads any more is not kept up to date.
                self.name(variable.root, Name { declare: about, scope }, variable.live_until >= before);
            }
            Some(table) => {
                let variable = self.held(table.root);
                self.out.body.describe(Subject::Value(variable), about, scope)
            }
            None => {
                let subject = record.mapped(self.body, |old| self.map.find(old)).subject;
                self.out.body.describe(subject, about, scope);
            }
        }
    }

    /// A `DebugValue` can only be of a local variable, so each private one that is split gets a local twin.
    pub(super) fn name_privates(&mut self) {
        if self.slots.variables[0].value.is_local() {
            return;
        }
        let globals = &*self.globals;
        let of_function = |inst: &Inst| {
            let scope = globals.notes.source(inst.origin).scope;
            let &[function] = globals.notes.get(scope).1 else { return None };
            (globals[function].op == Op::DebugFunction).then_some((scope, function))
        };
        let Some((scope, function)) = self.body.insts().iter().find_map(of_function) else { return };
        for global in self.globals.iter() {
            let (Inst { op, ty, .. }, operands) = (self.globals[global], self.globals.values(global));
            let Some(&flags) = operands.get(FLAGS_OPERAND).filter(|_| op == Op::DebugGlobalVariable) else { continue };
            let Some(variable) = self.slots.variable_of(operands[VARIABLE_OPERAND]) else { continue };
            let operands: Values = operands[..SHARED_OPERANDS].iter().copied().chain([function, flags]).collect();
            let local = self.globals.declare(Inst::new(Op::DebugLocalVariable, ty), &operands, &[]);
            let expression = self.globals.intern(Inst::new(Op::DebugExpression, ty), &[], &[]);
            let declare = self.globals.notes.add(Op::DebugDeclare, &[local, expression], &[]);
            self.unread.get_or_insert_with(|| Unread::new(self.slots.nodes.len()));
            self.name(variable.root, Name { declare, scope }, true);
        }
    }

    /// Starts to follow a variable under one more name, and says where its parts are by now.
    fn name(&mut self, root: NodeId, name: Name, is_current: bool) {
        if self.names.slots > self.slots.nodes.len() + DebugRecord::limit_for(self.body.len()) {
            return;
        }
        self.end_names(root, name.scope);
        let names = self.names.of.entry(self.slots.nodes[root].variable).or_default();
        if names.len() == MAX_NAMES {
            names.remove(1);
        }
        names.push(name);
        for leaf in self.slots.leaves(root) {
            self.names.slots += 1;
            let is_memory = self.slots.nodes[leaf].kind == Kind::Memory;
            if let Some(value) = self.current[leaf].expand().filter(|_| is_memory || is_current) {
                self.add(name, is_memory, leaf, &[], Subject::Value(value));
            }
        }
    }

    /// Drops the names that belong to inlined calls which code in `scope` is not part of.
    #[cold]
    fn end_names(&mut self, node: NodeId, scope: Note) {
        let globals = &*self.globals;
        if let Some(names) = self.names.of.get_mut(&self.slots.nodes[node].variable).filter(|_| scope != Note::NONE) {
            let has_returned = |call: Value| {
                let mut calls = globals.calls_from(globals.inlined_at(scope));
                calls.by_ref().take(MAX_CALLS).all(|open| open != call) && calls.next().is_none()
            };
            names.retain(|name| !globals.inlined_at(name.scope).is_some_and(has_returned));
        }
    }

    /// Says that a store has put `value` in the part of a register that `path` leads to.
    #[inline]
    pub(super) fn describe_store(&mut self, node: NodeId, path: &[u32], value: Value) {
        let Some(unread) = &mut self.unread else { return };
        unread.set(node, self.current[node].expand());
        let scope = self.globals.notes.source(self.out.origin).scope;
        self.end_names(node, scope);
        self.describe(node, path, Subject::Value(value), scope);
    }

    /// Notes what the instruction that was just added would pass to `marker` for the slots that it leaves out.
    #[inline]
    pub(super) fn describe_edge(&mut self, construct: Construct, marker: Value) {
        let Some(unread) = &mut self.unread else { return };
        for &slot in self.joins.changed(construct).iter().filter(|&&slot| !self.slots.is_read_after(slot, marker)) {
            unread.add_edge(marker, slot, self.out.body.end().previous());
        }
    }

    /// Says what the registers that a construct changes hold after `marker`.
    #[inline]
    pub(super) fn describe_join(&mut self, construct: Construct, marker: Value) {
        for &slot in self.joins.changed(construct) {
            let (first, is_read) = (self.out.body.debug_records.len(), self.slots.is_read_after(slot, marker));
            let Some(unread) = &mut self.unread else { return };
            if let Some(param) = self.current[slot].expand().filter(|_| is_read) {
                unread.set(slot, Some(param));
                self.describe(slot, &[], Subject::Value(param), Note::NONE);
            } else {
                let names = self.names.of.get(&self.slots.nodes[slot].variable).map_or(0, SmallVec::len);
                unread.join(marker, slot, self.map.get(marker), first..first + names);
                self.describe(slot, &[], Subject::Lost(self.slots.nodes[slot].ty), Note::NONE);
            }
        }
    }

    #[cold]
    fn describe(&mut self, node: NodeId, path: &[u32], subject: Subject, here: Note) {
        for name in self.names.of.get(&self.slots.nodes[node].variable).cloned().unwrap_or_default() {
            // Within one call any scope will do, and the one in force costs no instruction.
            let is_same_call =
                here != Note::NONE && self.globals.inlined_at(here) == self.globals.inlined_at(name.scope);
            self.add(Name { scope: if is_same_call { here } else { name.scope }, ..name }, false, node, path, subject);
        }
    }

    fn add(&mut self, name: Name, declares: bool, node: NodeId, path: &[u32], subject: Subject) {
        let (op, operands, _) = self.globals.notes.get(name.declare);
        let op = match op {
            // OpenCL's declarations take no indexes.
            Op::ClDebugDeclare if declares => return,
            Op::ClDebugDeclare => Op::ClDebugValue,
            _ if declares => Op::DebugDeclare,
            _ => Op::DebugValue,
        };
        let mut operands = Values::from_slice(operands);
        operands.extend(self.slots.path(node).iter().chain(path).map(|&index| self.globals.u32_constant(index)));
        let about = self.globals.notes.add(op, &operands, &[]);
        self.out.body.describe(subject, about, name.scope);
    }
}
