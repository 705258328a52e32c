//! Changing a body in the middle: moving, adding, removing and replacing instructions.

use std::ops::Deref;

use smallvec::SmallVec;

use super::debug_records::Queues;
use crate::{Code, Construct, DebugRecord, Inst, Op, Value, Values};

/// Edits a body in constant time for each edit. Values keep their numbers, and new ones are
/// appended, until [`Editor::finish`] puts the array back in order. With no edit it costs nothing.
///
/// It dereferences to the body, where operands read as they were stored: see [`Editor::resolve`].
///
/// [`DebugRecord`]s stay where they are when one instruction is moved or removed, and go along with a longer run.
pub struct Editor<'a> {
    body: &'a mut Code,
    /// The order, as a doubly linked list. Empty until the first edit.
    nodes: Vec<Node>,
    first: Value,
    queues: Queues,
}

#[derive(Clone, Copy)]
struct Node {
    previous: Value,
    next: Value,
    replacement: Value,
}

impl Node {
    const LOOSE: Node = Node { previous: Value::NONE, next: Value::NONE, replacement: Value::NONE };
}

impl<'a> Editor<'a> {
    #[inline]
    pub fn new(body: &'a mut Code) -> Editor<'a> {
        Editor { body, nodes: Vec::new(), first: Value::local(0), queues: Queues::default() }
    }

    /// The instruction that now follows `value`, or `NONE`.
    #[inline]
    pub fn next(&self, value: Value) -> Value {
        match self.nodes.get(value.index()) {
            Some(node) => node.next,
            None if value.next() == self.body.end() => Value::NONE,
            None => value.next(),
        }
    }

    /// The instruction that now comes before `value`, or `NONE`.
    #[inline]
    pub fn previous(&self, value: Value) -> Value {
        self.nodes.get(value.index()).map_or(value.previous(), |node| node.previous)
    }

    /// What now stands for `value`.
    #[inline]
    pub fn resolve(&self, value: Value) -> Value {
        resolve(&self.nodes, value)
    }

    /// An instruction's operands, resolved.
    #[inline]
    pub fn operands(&self, value: Value) -> Values {
        self.body.values(value).iter().map(|&operand| self.resolve(operand)).collect()
    }

    /// The `Param`s that now follow a marker.
    pub fn current_params(&self, marker: Value) -> Values {
        let (mut params, end) = (Values::new(), self.after_params(marker));
        let mut at = self.next(marker);
        while at != end {
            params.push(at);
            at = self.next(at);
        }
        params
    }

    /// The first instruction that now follows a marker and its `Param`s.
    pub fn after_params(&self, marker: Value) -> Value {
        let mut at = self.next(marker);
        while at != Value::NONE && self.body[at].op == Op::Param {
            at = self.next(at);
        }
        at
    }

    pub fn insert(&mut self, before: Value, inst: Inst, values: &[Value], literals: &[u32]) -> Value {
        self.begin();
        let value = self.body.push(inst, values, literals);
        self.nodes.push(Node::LOOSE);
        self.link(value, value, before);
        value
    }

    /// Inserts a copy of an instruction, with other values.
    pub fn insert_copy(&mut self, before: Value, original: Value, values: &[Value]) -> Value {
        let literals = SmallVec::<[u32; 4]>::from_slice(self.body.literals(original));
        self.insert(before, self.body[original], values, &literals)
    }

    /// Makes a jump name another construct.
    pub fn retarget(&mut self, jump: Value, construct: Construct) {
        self.set_operand(jump, 0, construct.opener());
    }

    /// Turns a terminator into this `Exit`.
    pub fn set_exit(&mut self, terminator: Value, construct: Construct, arguments: &[Value]) {
        let values: Values = std::iter::once(construct.opener()).chain(arguments.iter().copied()).collect();
        self.rewrite(terminator, Op::Exit, &values, &[]);
    }

    /// Changes an instruction's opcode and operands.
    pub fn rewrite(&mut self, value: Value, op: Op, values: &[Value], literals: &[u32]) {
        self.inst_mut(value).op = op;
        self.body.set_values(value, values);
        self.body.set_literals(value, literals);
    }

    pub fn inst_mut(&mut self, value: Value) -> &mut Inst {
        self.begin();
        &mut self.body[value]
    }

    pub fn set_values(&mut self, value: Value, values: &[Value]) {
        self.begin();
        self.body.set_values(value, values);
    }

    pub fn set_operand(&mut self, value: Value, index: usize, operand: Value) {
        self.begin();
        self.body.values_mut(value)[index] = operand;
    }

    pub fn remove_operand(&mut self, value: Value, index: usize) {
        self.begin();
        self.body.retain_values(value, |position| position != index);
    }

    pub fn append_values(&mut self, value: Value, more: &[Value]) {
        let values: Values = self.body.values(value).iter().chain(more).copied().collect();
        self.set_values(value, &values);
    }

    pub fn remove(&mut self, at: impl Into<Value>) {
        let at = at.into();
        self.remove_run(at, at);
    }

    /// Removes the instructions from `first` to `last`, both included.
    pub fn remove_run(&mut self, first: Value, last: Value) {
        self.begin();
        self.queues.pass(first, self.nodes[last.index()].next);
        self.unlink(first, last);
    }

    /// Makes every use of `value` a use of `replacement`, and removes it.
    pub fn replace(&mut self, value: Value, replacement: Value) {
        self.remove(value);

        self.nodes[value.index()].replacement = replacement;
    }

    /// Stores an instruction's operands resolved, so that analyses see them as they now are.
    #[inline]
    pub fn refresh(&mut self, value: Value) {
        if self.nodes.is_empty() {
            return;
        }
        let mut is_stale = false;
        self.body.visit_padded(&self.body[value], |operand| {
            is_stale |= operand.look_up(&self.nodes, &Node::LOOSE).replacement != Value::NONE;
        });
        if is_stale {
            self.body.values_mut(value).iter_mut().for_each(|operand| *operand = resolve(&self.nodes, *operand));
        }
    }

    /// Moves the instructions from `first` to `last`, both included.
    pub fn move_run(&mut self, first: Value, last: Value, before: impl Into<Value>) {
        let before = before.into();
        self.begin();
        if first == last && !self.body.role(first).is_terminator() {
            self.queues.pass(first, self.nodes[last.index()].next);
        } else {
            self.queues.pass(before, first);
        }
        self.unlink(first, last);
        self.link(first, last, before);
    }

    /// Moves the debug records before `from` to the front of those before `to`.
    pub fn pass_debug_records(&mut self, from: Value, to: Value) {
        self.begin();
        self.queues.pass(from, to);
    }

    /// Adds the debug records before `from` to those before `to`.
    #[inline]
    pub fn copy_debug_records(&mut self, from: Value, to: Value) {
        self.begin();
        if !self.queues.is_empty() {
            for record in self.queues.before(from).collect::<Vec<DebugRecord>>() {
                self.queues.push(DebugRecord { before: to, ..record });
            }
        }
    }

    pub(crate) fn add_debug_record(&mut self, record: DebugRecord) {
        self.begin();
        self.queues.push(record);
    }

    pub fn forget_debug_records(&mut self, before: Value) {
        self.begin();
        self.queues.take(before);
    }

    #[inline]
    pub fn has_edits(&self) -> bool {
        !self.nodes.is_empty()
    }

    /// Renumbers the body in its new order. Returns whether there was any edit.
    #[inline]
    pub fn finish(self) -> bool {
        let is_edited = self.has_edits();
        if is_edited {
            self.renumber();
        }
        is_edited
    }

    fn renumber(self) {
        let nodes = &self.nodes;
        let run_from = |first: Value| {
            let rest = nodes[first.index()..].iter().zip(first.next().until(Value::NONE));
            first..Value::local(first.index() + 1 + rest.take_while(|(node, stored)| node.next == *stored).count())
        };
        let runs = std::iter::successors(self.first.some().map(run_from), |run| {
            nodes[run.end.previous().index()].next.some().map(run_from)
        });
        if !self.queues.is_empty() {
            let order = runs.clone().flat_map(|run| run.start.until(run.end));
            self.body.debug_records = self.queues.in_order(self.body, order);
        }
        let replacement = |gone: Value| nodes[gone.index()].replacement;
        self.body.rearrange_with(runs, |gone, _| replacement(gone), replacement);
    }

    #[inline]
    fn begin(&mut self) {
        if self.nodes.is_empty() {
            self.link_all();
        }
    }

    #[inline(never)]
    fn link_all(&mut self) {
        let node = |at: Value| Node { previous: at.previous(), next: at.next(), replacement: Value::NONE };
        self.nodes.reserve(self.body.len() * 5 / 4);
        self.nodes.extend(self.body.iter().map(node));
        if let Some(last) = self.nodes.last_mut() {
            last.next = Value::NONE;
        }
        self.queues = Queues::of(&self.body.debug_records);
    }

    fn unlink(&mut self, first: Value, last: Value) {
        self.join(self.nodes[first.index()].previous, self.nodes[last.index()].next);
    }

    fn link(&mut self, first: Value, last: Value, before: Value) {
        self.join(self.nodes[before.index()].previous, first);
        self.join(last, before);
    }

    fn join(&mut self, previous: Value, next: Value) {
        match previous.some() {
            Some(previous) => self.nodes[previous.index()].next = next,
            None => self.first = next,
        }
        if let Some(next) = next.some() {
            self.nodes[next.index()].previous = previous;
        }
    }
}

#[inline]
fn resolve(nodes: &[Node], mut value: Value) -> Value {
    while let Some(replacement) = value.look_up(nodes, &Node::LOOSE).replacement.some() {
        value = replacement;
    }
    value
}

impl Deref for Editor<'_> {
    type Target = Code;

    #[inline]
    fn deref(&self) -> &Code {
        self.body
    }
}
