//! Writes a function: its header, its variables and its instructions. `constructs` writes its
//! control flow, `signs` the casts that other tools need, and `debug` its debug information.

mod constructs;
mod debug;
mod signs;

use planish_ir::{Code, Function, Op, PackedOption, Role, Source, Structure, Value, ValueMap, Values, View};
use rustc_hash::FxHashMap;

use super::emitter::{Emitter, Id, Ids};
use super::{WriteError, aggregates, exits};
use crate::section::Section;
use constructs::{Block, Frame, Start};

pub fn write(emitter: &mut Emitter, function: &mut Function) -> Result<(), WriteError> {
    let (structure, is_rigid) = exits::shape(&mut emitter.globals, &mut function.body)?;
    let body = &function.body;
    let section = if function.is_defined() { Section::Functions } else { Section::Prototypes };
    emitter.words.section(section).reserve(body.len() * 5);
    let escaping = aggregates::escaping(View::new(&emitter.globals, body), &structure);
    let mut writer = Writer {
        emitter,
        body,
        structure: &structure,
        is_rigid,
        escaping,
        section,
        ids: vec![0; body.len()],
        frames: Vec::with_capacity(structure.depth),
        block: Block::default(),
        step: None,
        source: Source::default(),
        waiting: debug::Waiting::default(),
        remade: FxHashMap::default(),
        has_sampled_images: false,
    };
    writer.function(function);
    Ok(())
}

struct Writer<'a> {
    emitter: &'a mut Emitter,
    body: &'a Code,
    structure: &'a Structure,
    /// See [`exits::shape`].
    is_rigid: bool,
    /// See [`aggregates::escaping`].
    escaping: Vec<Value>,
    section: Section,
    /// The id of each value, the label of each divider, and the position in `frames` of each opener.
    ids: Vec<Id>,
    frames: Vec<Frame>,
    block: Block,
    /// Where the continue construct of the innermost loop starts, unless a `Block` ends there.
    step: Option<Value>,
    /// The line and scope in force.
    source: Source,
    waiting: debug::Waiting,
    /// The id of each `SampledImage` and of each cast of an integer, by the label of the block that it was written in.
    remade: FxHashMap<(Id, Value), Id>,
    /// Whether there has been a `SampledImage` so far.
    has_sampled_images: bool,
}

impl Writer<'_> {
    fn function(&mut self, function: &Function) {
        let (body, inst) = (self.body, self.emitter.globals[function.id]);
        let types: Values = [inst.ty.0].into_iter().chain(function.params().map(|param| body[param].ty.0)).collect();
        let signature = self.emitter.globals.intern_type(Op::TypeFunction, &types, &[]);
        let id = self.emitter.id(function.id);
        let source = self.emitter.globals.notes.source(inst.origin);
        if let Some(line) = source.line.some()
            && !self.emitter.strip_debug
        {
            self.emitter.emit_note(self.section, line, None);
        }
        let operands = [self.emitter.id(inst.ty.0), id, function.control, self.emitter.id(signature.0)];
        self.raw(Op::Function, &operands);
        self.emitter.annotate(&inst, id);
        for param in function.params() {
            self.define(param, Op::FunctionParameter, &[], &[]);
        }
        if function.is_defined() {
            let entry = self.emitter.fresh();
            self.start_block(entry, Start::Other);
            let initialised = self.variables();
            self.describe_function(inst.origin, id);
            self.plan_debug_records();
            self.code(&initialised);
        }
        self.raw(Op::FunctionEnd, &[]);
    }

    /// Declares every variable. Returns the stores that became initialisers, in order.
    fn variables(&mut self) -> Vec<Value> {
        let body = self.body;
        let variables: Vec<Value> = body.find_all(Op::Variable).collect();
        if variables.is_empty() {
            return variables;
        }
        let mut first_uses = ValueMap::new(body, PackedOption::default());
        for (user, inst) in body.entries().rev() {
            body.visit_padded(inst, |operand| first_uses[operand] = user.into());
        }
        let mut initialised = Vec::new();
        for variable in variables {
            let store = first_uses[variable]
                .expand()
                .filter(|&user| body[user].op == Op::Store && body.literals(user).is_empty());
            let is_constant = |&store: &Value| self.emitter.globals.is_constant(body.values(store)[1]);
            let store = store.filter(is_constant).filter(|&store| self.structure.parent(store).is_none());
            let initialiser: Ids = store.map(|store| self.emitter.id(body.values(store)[1])).into_iter().collect();
            self.define(variable, Op::Variable, &initialiser, body.literals(variable));
            initialised.extend(store);
        }
        initialised.sort_unstable();
        initialised
    }

    fn code(&mut self, initialised: &[Value]) {
        let body = self.body;
        let mut at = body.start();
        while at != body.end() {
            let inst = &body[at];
            if Some(at) == self.step {
                self.start_step();
            }
            self.describe(at);
            match inst.op {
                Op::Param | Op::Variable => {}
                // It must be in the block that uses it.
                Op::SampledImage => self.has_sampled_images = true,
                Op::Store if initialised.binary_search(&at).is_ok() => {}
                Op::CompositeConstruct if self.emitter.globals.is_aggregate(inst.ty) => self.aggregate(at),
                op if Role::of(op) == Role::Plain => {
                    self.locate(inst.origin);
                    if !signs::Rule::of(op).is_some_and(|rule| self.with_signs(at, rule)) {
                        self.computation(at);
                    }
                    self.block.is_empty = false;
                }
                _ => {
                    at = self.control(at);
                    continue;
                }
            }
            at = at.next();
        }
    }

    fn aggregate(&mut self, at: Value) {
        // SPIRV-Cross declares what a loop's header computes outside the loop.
        self.leave_header();
        self.locate(self.body[at].origin);
        let id = self.instruction(at);
        if self.escaping.binary_search(&at).is_ok() {
            self.define(at, Op::CopyObject, &[id], &[]);
        }
        self.block.is_empty = false;
    }

    /// As [`Writer::instruction`], by a fast path if nothing has to be written for its operands.
    #[inline]
    fn computation(&mut self, at: Value) {
        let (body, values) = (self.body, self.body.values(at));
        let is_sampled_image = |&value: &Value| value.is_local() && body[value].op == Op::SampledImage;
        let needs_more = self.has_sampled_images && values.iter().any(is_sampled_image);
        let written = if needs_more { None } else { self.emitter.emit_plain(body, at, &self.ids) };
        match written {
            Some(id) => self.ids[at.index()] = id,
            None => {
                self.instruction(at);
            }
        }
    }

    fn instruction(&mut self, at: Value) -> Id {
        let (body, inst) = (self.body, &self.body[at]);
        let mut ids = Ids::new();
        for &operand in body.values(at).iter() {
            ids.push(self.id(operand));
        }
        if inst.ty.0.some().is_none() {
            self.emitter.emit(self.section, inst.op, [0, 0], &ids, body.literals(at));
            return 0;
        }
        self.define(at, inst.op, &ids, body.literals(at))
    }

    /// Writes an instruction that gives `value` its id.
    #[inline]
    fn define(&mut self, value: Value, op: Op, ids: &[Id], literals: &[u32]) -> Id {
        let inst = &self.body[value];
        let head = [self.emitter.id(inst.ty.0), self.emitter.fresh()];
        self.emitter.emit(self.section, op, head, ids, literals);
        self.emitter.annotate(inst, head[1]);
        self.ids[value.index()] = head[1];
        head[1]
    }

    #[inline]
    fn id(&mut self, value: Value) -> Id {
        if !value.is_local() {
            self.emitter.id(value)
        } else if self.body[value].op == Op::SampledImage {
            self.sampled_image(value)
        } else {
            self.ids[value.index()]
        }
    }

    fn sampled_image(&mut self, value: Value) -> Id {
        let key = (self.block.label, value);
        let id = self.remade.get(&key).copied().unwrap_or_else(|| self.instruction(value));
        self.remade.insert(key, id);
        id
    }

    #[inline]
    fn raw(&mut self, op: Op, operands: &[u32]) {
        self.emitter.words.raw(self.section, op, operands);
    }
}
