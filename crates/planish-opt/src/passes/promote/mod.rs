//! Splits variables into their members, and turns those into SSA values.
//!
//! ```text
//! v = Variable; Store v.a 1                      a = If c { Exit (2) } else { Exit (1) }
//! If c { Store v.a 2 }; x = Load v.a             x is a
//! ```
//!
//! It takes the function's variables, and the `Private` ones that an entry point has to itself, if
//! they are only loaded and stored. `slots` splits each as deep as it is accessed; a part with a run-time
//! index becomes a variable of its own. `joins` finds which slots each construct changes, and so must
//! yield or carry. One forward walk then rewrites the body, and `describe` tells a debugger what the slots hold.
//!
//! The cost is linear in the input and in the values that jumps must carry.

mod describe;
mod joins;
mod slots;
mod unread;

use planish_ir::{
    Builder, Code, Construct, Decorations, Globals, Inst, Marks, Op, PackedOption, Remap, Role, Structure, Type, Value,
    Values, View,
};
use planish_spec::StorageClass;
use rustc_hash::FxHashMap;

use crate::context::{Analyses, Context};
use joins::Joins;
use slots::{Kind, NodeId, Slots};
use unread::Unread;

pub fn run(cx: &mut Context, body: &mut Code, analyses: &Analyses) -> bool {
    let privates = cx.owned_privates(body);
    let Some(slots) = Slots::plan(cx.view(body), &analyses.structure, &privates) else { return false };
    let Some(joins) = Joins::of(body, &analyses.structure, &slots) else { return false };
    let mut rewriter = Rewriter {
        globals: cx.globals,
        body,
        structure: &analyses.structure,
        slots: &slots,
        joins: &joins,
        out: Builder::with_capacity(body.len() + body.len() / 8),
        map: Remap::of(body),
        current: vec![None.into(); slots.nodes.len()],
        saved: Vec::new(),

        names: describe::Names::default(),
        unread: (!body.debug_records.is_empty()).then(|| Unread::new(slots.nodes.len())),
    };
    rewriter.rewrite();
    if let Some(unread) = rewriter.unread {
        unread.resolve(rewriter.globals, &mut rewriter.out.body);
    }
    *body = rewriter.out.body;
    true
}

struct Rewriter<'a> {
    globals: &'a mut Globals,
    body: &'a Code,
    structure: &'a Structure,
    slots: &'a Slots,
    joins: &'a Joins,
    out: Builder,
    map: Remap,
    /// The value of each register, unless it is undefined. For a node in memory, its variable.
    current: Vec<PackedOption<Value>>,
    /// For each open construct, the values that its slots had on entry.
    saved: Vec<PackedOption<Value>>,

    names: describe::Names,
    /// `None` if there is no debugger to tell.
    unread: Option<Unread>,
}

impl Rewriter<'_> {
    fn rewrite(&mut self) {
        let body = self.body;
        for param in body.function_params() {
            self.copy(param);
        }
        self.declare_outer_variables();
        self.name_privates();
        let mut at = body.after_function_params();
        while at != body.end() {
            self.carry_debug_records(at);
            match body.role(at) {
                Role::Plain => self.instruction(at),
                Role::Jump => self.jump(at),
                Role::Opener | Role::Divider | Role::End => {
                    self.marker(at);
                    at = body.skip_params(at);
                    continue;
                }
                Role::Param | Role::Leave => self.copy(at),
            }
            at = at.next();
        }
    }

    #[inline]
    fn copy(&mut self, at: Value) {
        self.out.clone_inst(self.body, at, &mut self.map);
    }

    /// Private variables start with the function. So do constant tables, of which equal ones are one.
    fn declare_outer_variables(&mut self) {
        let mut tables: FxHashMap<(Value, Decorations), Value> = FxHashMap::default();
        for variable in &self.slots.variables {
            if let Some(contents) = variable.table {
                let table = *tables.entry((contents, self.body[variable.value].decorations)).or_insert_with(|| {
                    let table = self.memory_for(variable.root);
                    self.out.store(table, contents);
                    table
                });
                self.current[variable.root] = table.into();
            } else if variable.is_split && !variable.value.is_local() {
                self.declare(variable.root);
                if let Some(&initialiser) = self.globals.values(variable.value).first() {
                    self.write(variable.root, initialiser);
                }
            }
        }
    }

    fn declare(&mut self, root: NodeId) {
        for leaf in self.slots.leaves(root) {
            let is_memory = self.slots.nodes[leaf].kind == Kind::Memory;
            self.current[leaf] = is_memory.then(|| self.memory_for(leaf)).into();
        }
    }

    fn memory_for(&mut self, node: NodeId) -> Value {
        let ty = self.globals.pointer_type(StorageClass::Function, self.slots.nodes[node].ty);
        let inst = self.stand_in(node, Op::Variable, ty);
        self.out.body.push(inst, &[], &[StorageClass::Function])
    }

    /// An instruction that takes over the name and precision of a node's variable.
    fn stand_in(&mut self, node: NodeId, op: Op, ty: Type) -> Inst {
        let variable = self.slots.variables[self.slots.nodes[node].variable].value;
        let original = if variable.is_local() { self.body[variable] } else { self.globals[variable] };
        let inst = Inst::new(op, ty).at(self.globals.notes.name_of(original.origin));
        // On a struct or an array of them, precision is a matter for each member.
        let is_whole = self.globals.pointee(original.ty) == Some(self.slots.nodes[node].ty);
        if is_whole { inst.decorated(self.globals.notes.precision_of(original.decorations)) } else { inst }
    }

    #[inline]
    fn instruction(&mut self, at: Value) {
        let (body, slots) = (self.body, self.slots);
        let (inst, values) = (body[at], body.values(at));
        self.out.origin = inst.origin;
        match (inst.op, slots.variable_of(at)) {
            (Op::Variable, Some(variable)) if variable.is_split => self.declare(variable.root),
            (_, Some(_)) => {}
            (Op::Load, _) if slots.variable_of(values[0]).is_some() => {
                self.out.origin = self.globals.notes.location_of(inst.origin);
                let mut loaded = self.load(values[0], inst);
                if self.globals.notes.marks(inst.decorations).contains(Marks::NON_UNIFORM) {
                    loaded = self.out.body.push(inst.with_op(Op::CopyObject), &[loaded], &[]);
                }
                self.map.set(at, loaded);
            }
            (Op::Store, _) if slots.variable_of(values[0]).is_some() => self.store(values[0], self.map.get(values[1])),
            (Op::CopyMemory, _) if values.iter().any(|&pointer| slots.variable_of(pointer).is_some()) => {
                let ty = View::new(self.globals, body).ty(values[1]);
                let loaded = self.load(values[1], Inst::new(Op::Load, self.globals.pointee(ty).unwrap_or(ty)));
                self.store(values[0], loaded);
            }
            _ => self.copy(at),
        }
    }

    fn load(&mut self, pointer: Value, load: Inst) -> Value {
        let Some((node, rest)) = self.slots.locate(self.globals, self.body, pointer) else {
            return self.out.compute(Op::Load, load.ty, &[self.map.get(pointer)], &[]);
        };
        if self.slots.nodes[node].kind == Kind::Memory {
            let address = self.address(node, &rest, load.ty);
            return self.out.body.push(load, &[address], &[]);
        }
        let whole = self.read(node);
        match self.constant_path(&rest) {
            Some(path) if path.is_empty() => whole,
            Some(path) => self.out.compute(Op::CompositeExtract, load.ty, &[whole], &path),
            None if self.slots.nodes[node].kind == Kind::Register => {
                self.out.compute(Op::VectorExtractDynamic, load.ty, &[whole, self.map.get(rest[0])], &[])
            }
            None => self.choose(whole, self.map.get(rest[0])),
        }
    }

    /// `array[index]`, where the index is 0 or 1.
    fn choose(&mut self, array: Value, index: Value) -> Value {
        let zero = self.globals.constant(View::new(self.globals, &self.out.body).ty(index), 0);
        let is_first = self.out.compare(self.globals, Op::IEqual, index, zero);
        let [first, second] = [0, 1].map(|member| self.out.extract(self.globals, array, &[member]));
        self.out.select(self.globals, is_first, first, second)
    }

    fn store(&mut self, pointer: Value, value: Value) {
        let Some((node, rest)) = self.slots.locate(self.globals, self.body, pointer) else {
            self.out.store(self.map.get(pointer), value);
            return;
        };
        let (kind, ty) = (self.slots.nodes[node].kind, self.slots.nodes[node].ty);
        if self.slots.variables[self.slots.nodes[node].variable].table.is_some() {
            // It was stored at the top of the function.
        } else if rest.is_empty() {
            self.write(node, value);
        } else if kind == Kind::Memory {
            let address = self.address(node, &rest, View::new(self.globals, &self.out.body).ty(value));
            self.out.store(address, value);
        } else {
            let whole = self.read(node);
            let path = self.constant_path(&rest);
            let inserted = match &path {
                Some(path) => self.out.compute(Op::CompositeInsert, ty, &[value, whole], path),
                None => self.out.compute(Op::VectorInsertDynamic, ty, &[whole, value, self.map.get(rest[0])], &[]),
            };
            self.current[node] = inserted.into();
            // The part often outlives the insert.
            let (path, known) = path.map_or((Default::default(), inserted), |path| (path, value));
            self.describe_store(node, &path, known);
        }
    }

    fn constant_path(&self, indices: &[Value]) -> Option<smallvec::SmallVec<[u32; 4]>> {
        indices.iter().map(|&index| self.globals.as_int(index).map(|index| index as u32)).collect()
    }

    fn address(&mut self, node: NodeId, indices: &[Value], pointee: Type) -> Value {
        let variable = self.held(node);
        if indices.is_empty() {
            return variable;
        }
        let operands: Values = [variable].into_iter().chain(indices.iter().map(|&index| self.map.get(index))).collect();
        let ty = self.globals.pointer_type(StorageClass::Function, pointee);
        self.out.compute(Op::AccessChain, ty, &operands, &[])
    }

    /// The value of a register, or the variable of a node in memory.
    fn held(&mut self, node: NodeId) -> Value {
        self.current[node].expand().unwrap_or_else(|| self.globals.undef(self.slots.nodes[node].ty))
    }

    /// The whole of a node. It recurses no deeper than variables are split.
    fn read(&mut self, node: NodeId) -> Value {
        let ty = self.slots.nodes[node].ty;
        match self.slots.nodes[node].kind {
            Kind::Register => self.held(node),
            Kind::Memory => {
                let variable = self.held(node);
                self.out.compute(Op::Load, ty, &[variable], &[])
            }
            Kind::Split => {
                let members: Values = self.slots.children(node).map(|child| self.read(child)).collect();
                self.out.construct(ty, &members)
            }
        }
    }

    fn write(&mut self, node: NodeId, value: Value) {
        match self.slots.nodes[node].kind {
            Kind::Register => {
                self.current[node] = value.into();
                self.describe_store(node, &[], value);
            }
            Kind::Memory => {
                let variable = self.held(node);
                self.out.store(variable, value);
            }
            Kind::Split => {
                for (child, index) in self.slots.children(node).zip(0..) {
                    let member = self.out.extract(self.globals, value, &[index]);
                    self.write(child, member);
                }
            }
        }
    }

    /// Copies `at`, and adds to its operands the slots that the `Param`s after `marker` will have.
    fn copy_with_slots(&mut self, at: Value, construct: Construct, marker: Value) {
        let mut values = self.map.all(self.body.values(at));
        for slot in self.joins.carried(self.slots, construct, marker) {
            values.push(self.read(slot));
        }
        self.map.set(at, self.out.body.push(self.body[at], &values, self.body.literals(at)));
        self.describe_edge(construct, marker);
    }

    fn jump(&mut self, at: Value) {
        if let Some((marker, _)) = self.structure.destination(self.body, at) {
            self.copy_with_slots(at, self.body.target(at), marker);
        }
    }

    fn marker(&mut self, at: Value) {
        let (body, op, construct) = (self.body, self.body[at].op, self.structure.construct(at));
        let changed = self.joins.changed(construct);
        if body.role(at) == Role::Opener {
            self.saved.extend(changed.iter().map(|&slot| self.current[slot]));
        }
        let entry = self.saved.len() - changed.len();
        for (&slot, &value) in changed.iter().zip(&self.saved[entry..]) {
            self.current[slot] = value;
        }
        if let Some(unread) = &mut self.unread {
            unread.pass(body.role(at), changed);
        }

        let merges = op == Op::Loop || (op == Op::Case && body[at.previous()].op == Op::Fallthrough);
        if merges {
            self.copy_with_slots(at, construct, at);
        } else {
            self.copy(at);
        }
        for param in body.params(at) {
            self.copy(param);
        }
        if merges || op == Op::End {
            for slot in self.joins.carried(self.slots, construct, at) {
                let param = self.stand_in(slot, Op::Param, self.slots.nodes[slot].ty);
                self.current[slot] = self.out.body.push(param, &[], &[]).into();
            }
            self.describe_join(construct, at);
        }
        if op == Op::End {
            self.saved.truncate(entry);
        }
    }
}
