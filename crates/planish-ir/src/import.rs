//! Copies from one module into another. Globals and notes are copied as they are asked for, each after its parts.

use planish_spec::Decoration;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::{
    Code, DebugRecord, Decorations, Function, FunctionId, Globals, Inst, Module, Note, Op, Origin, Shape, Source,
    Subject, Type, Value, Values,
};

/// Lets the user of an [`Importer`] put something else in the place of a global.
pub trait ImportHooks {
    type Error;

    /// What is to stand for the global `at` of `old`. `inst` and `values` are it in the terms of `new`, with
    /// [`Value::NONE`] for a forward reference.
    fn substitute(&self, old: &Globals, new: &mut Globals, at: Value, inst: Inst, values: &[Value]) -> Substitute;

    /// Says what is wrong with the global that now stands for `at`, if anything.
    fn check(&self, old: &Globals, new: &Globals, at: Value, copy: Value) -> Result<(), &'static str>;

    fn error(&self, old: &Globals, at: Value, cause: &str) -> Self::Error;
}

pub enum Substitute {
    /// A plain copy.
    Copy,
    /// This global, which gets none of the old one's notes.
    Existing(Value),
    /// A new global with these operands, and the old one's notes.
    Declared(Inst, Values, SmallVec<[u32; 2]>),
}

/// Why [`Module::import`] failed.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct ImportError(pub String);

struct Verbatim;

impl ImportHooks for Verbatim {
    type Error = ImportError;

    fn substitute(&self, _: &Globals, _: &mut Globals, _: Value, _: Inst, _: &[Value]) -> Substitute {
        Substitute::Copy
    }

    fn check(&self, _: &Globals, _: &Globals, _: Value, _: Value) -> Result<(), &'static str> {
        Ok(())
    }

    fn error(&self, old: &Globals, at: Value, cause: &str) -> ImportError {
        ImportError(format!("an Op{} cannot be imported: {cause}", old[at].op))
    }
}

impl Module {
    /// Adds a function of `source`, with all that it uses and the capabilities and extensions of its module. Equal
    /// types and constants are shared. Structs and variables are new, and no entry point lists those yet.
    ///
    /// It refuses a function that is written for a newer version, another memory model or stricter floats.
    pub fn import(&mut self, source: &Module, function: FunctionId) -> Result<FunctionId, ImportError> {
        let version = source.globals.features.version;
        if version > self.globals.features.version {
            return Err(ImportError(format!("the function is from a newer version of SPIR-V, {version}")));
        }
        if memory_model(source) != memory_model(self) {
            return Err(ImportError("the function is from a module with another memory or addressing model".into()));
        }
        let mut modes = source.globals.features.float_modes.iter().zip(self.globals.features.float_modes);
        if modes.any(|(&needed, own)| !own.contains(needed)) {
            return Err(ImportError("the function is from a module with a float mode that this one lacks".into()));
        }
        let imported = self.functions.next_key();
        let mut importer = Importer::new(&source.globals, &mut self.globals, imported, Verbatim);
        importer.global(source.functions[function].id)?;
        while let Some((old, id)) = importer.next_function()? {
            let Function { id: _, control, body } = &source.functions[old];
            self.functions.push(Function { id, control: *control, body: importer.body(body)? });
        }
        for (at, inst) in source.directives.entries() {
            let (own, literals) = (&mut self.directives, source.directives.literals(at));
            if matches!(inst.op, Op::Capability | Op::Extension)
                && !own.find_all(inst.op).any(|at| own.literals(at) == literals)
            {
                own.push(*inst, &[], literals);
            }
        }
        self.refresh();
        Ok(imported)
    }
}

fn memory_model(module: &Module) -> Option<&[u32]> {
    module.directives.find_all(Op::MemoryModel).next().map(|at| module.directives.literals(at))
}

/// In the map, a global that waits for what it is made of.
const WAITING: Value = Value::local(0);

pub struct Importer<'a, H> {
    pub old: &'a Globals,
    pub new: &'a mut Globals,
    pub hooks: H,
    /// The new global for each old one.
    map: Vec<Value>,
    /// Old globals, and whether what they are made of has been copied.
    stack: Vec<(Value, bool)>,
    /// Old and new globals whose notes and forward references are still to be copied. Those can lead
    /// back to the global, so they come afterwards.
    unfinished: Vec<(Value, Value)>,
    /// The old id and the new global of each function, and how many have been handed out.
    functions: Vec<(FunctionId, Value)>,
    functions_done: usize,
    first_function: FunctionId,
    notes: FxHashMap<Note, Note>,
    sets: FxHashMap<Decorations, Decorations>,
    origins: FxHashMap<Origin, Origin>,
}

impl<'a, H: ImportHooks> Importer<'a, H> {
    /// The functions that it meets are numbered from `first_function` on.
    pub fn new(old: &'a Globals, new: &'a mut Globals, first_function: FunctionId, hooks: H) -> Importer<'a, H> {
        Importer {
            old,
            new,
            hooks,
            first_function,
            map: vec![Value::NONE; old.len()],
            stack: Vec::new(),
            unfinished: Vec::new(),
            functions: Vec::new(),
            functions_done: 0,
            notes: FxHashMap::default(),
            sets: FxHashMap::default(),
            origins: FxHashMap::default(),
        }
    }

    #[inline]
    pub fn global(&mut self, old: Value) -> Result<Value, H::Error> {
        self.map[old.index()].some().map_or_else(|| self.copy_with_parts(old), Ok)
    }

    pub fn globals_of(&mut self, old: &[Value]) -> Result<Values, H::Error> {
        old.iter().map(|&global| self.global(global)).collect()
    }

    /// A local instruction with its type and notes.
    #[inline]
    pub fn inst(&mut self, mut inst: Inst) -> Result<Inst, H::Error> {
        if inst.ty != Type::NONE {
            inst.ty = Type(self.global(inst.ty.0)?);
        }
        if inst.decorations != Decorations::NONE {
            inst.decorations = self.decorations(inst.decorations)?;
        }
        if inst.origin != Origin::NONE {
            inst.origin = self.origin(inst.origin)?;
        }
        Ok(inst)
    }

    /// A debug record whose subject, if local, is in the new body already.
    pub fn debug_record(&mut self, record: DebugRecord) -> Result<DebugRecord, H::Error> {
        let subject = match record.subject {
            Subject::Value(global) if !global.is_local() => Subject::Value(self.global(global)?),
            Subject::Lost(ty) => Subject::Lost(Type(self.global(ty.0)?)),
            local => local,
        };
        Ok(DebugRecord { subject, about: self.note(record.about)?, scope: self.note(record.scope)?, ..record })
    }

    /// A whole body, whose locals keep their numbers.
    pub fn body(&mut self, old: &Code) -> Result<Code, H::Error> {
        let mut new = old.clone();
        for at in old.iter() {
            for operand in new.values_mut(at).iter_mut().filter(|operand| !operand.is_local()) {
                *operand = self.global(*operand)?;
            }
            new[at] = self.inst(new[at])?;
        }
        for record in &mut new.debug_records {
            *record = self.debug_record(*record)?;
        }
        Ok(new)
    }

    /// The old id and the new global of a function whose body is still to be copied. Once there is
    /// none, the globals are complete.
    pub fn next_function(&mut self) -> Result<Option<(FunctionId, Value)>, H::Error> {
        while let Some((old, new)) = self.unfinished.pop() {
            self.finish(old, new)?;
        }
        self.functions_done += 1;
        Ok(self.functions.get(self.functions_done - 1).copied())
    }

    fn copy_with_parts(&mut self, wanted: Value) -> Result<Value, H::Error> {
        let (old, inst) = (self.old, self.old[wanted]);
        // Nearly all that code asks for is a bare number, which the hooks are not shown.
        if (inst.op, inst.decorations, inst.origin) == (Op::Constant, Decorations::NONE, Origin::NONE)
            && let Some(ty) = self.map[inst.ty.0.index()].some()
        {
            self.map[wanted.index()] = self.new.intern(Inst::new(inst.op, Type(ty)), &[], old.literals(wanted));
            return Ok(self.map[wanted.index()]);
        }
        self.stack.push((wanted, false));
        while let Some((at, has_parts)) = self.stack.pop() {
            if has_parts {
                self.map[at.index()] = self.copy(at)?;
            } else if self.map[at.index()] == Value::NONE {
                self.map[at.index()] = WAITING;
                self.stack.push((at, true));
                let in_notes = old.notes.members(old[at].decorations).flat_map(|note| old.notes.get(note).1);
                let earlier = old.values(at).iter().chain(in_notes).copied().filter(|&part| part < at);
                let (first, map) = (self.stack.len(), &self.map);
                let parts = old[at].ty.0.some().into_iter().chain(earlier);
                self.stack.extend(parts.filter(|part| map[part.index()] == Value::NONE).map(|part| (part, false)));
                self.stack[first..].reverse();
            }
        }
        Ok(self.map[wanted.index()])
    }

    /// Copies one global, whose parts have been copied. A forward reference is `NONE` until `finish`.
    fn copy(&mut self, at: Value) -> Result<Value, H::Error> {
        let old = self.old;
        let inst = Inst::new(old[at].op, old[at].ty.0.some().map_or(Type::NONE, |ty| Type(self.map[ty.index()])));
        let part = |&part: &Value| if part < at { self.map[part.index()] } else { Value::NONE };
        let values: Values = old.values(at).iter().map(part).collect();
        if inst.ty.0 == WAITING || values.contains(&WAITING) {
            return Err(self.hooks.error(old, at, "it depends on itself"));
        }
        let new = match self.hooks.substitute(old, self.new, at, inst, &values) {
            Substitute::Existing(global) => global,
            Substitute::Declared(inst, values, literals) => self.declare(at, inst, &values, &literals),
            Substitute::Copy => match old.as_function(at) {
                Some(function) => {
                    let new =
                        self.declare(at, inst, &[], &[self.first_function.as_u32() + self.functions.len() as u32]);
                    self.functions.push((function, new));
                    new
                }
                None if self.is_shared(at, &values) => self.share(at, inst, &values),
                None => self.declare(at, inst, &values, old.literals(at)),
            },
        };
        self.hooks.check(old, self.new, at, new).map_err(|cause| self.hooks.error(old, at, cause))?;
        Ok(new)
    }

    /// Whether a global is known by its contents. Two cooperative matrix types whose sizes have become
    /// equal must be one type.
    fn is_shared(&self, at: Value, values: &[Value]) -> bool {
        let old = self.old;
        let by_contents = old.is_constant(at) || old.is_undef(at) || old.shape(Type(at)) != Shape::None;
        by_contents && old[at].decorations == Decorations::NONE && !values.contains(&Value::NONE)
    }

    fn share(&mut self, at: Value, inst: Inst, values: &[Value]) -> Value {
        let (next, literals) = (Value::global(self.new.len()), self.old.literals(at));
        match self.new.intern(inst, values, literals) {
            new if new == next => self.finish_later(at, new),
            _ if self.old.is_nominal(Type(at)) => self.declare(at, inst, values, literals),
            equal => equal,
        }
    }

    fn declare(&mut self, at: Value, inst: Inst, values: &[Value], literals: &[u32]) -> Value {
        let new = self.new.declare(inst, values, literals);
        self.finish_later(at, new)
    }

    fn finish_later(&mut self, at: Value, new: Value) -> Value {
        let inst = &self.old[at];
        let has_notes = inst.decorations != Decorations::NONE || inst.origin != Origin::NONE;
        if has_notes || self.new.values(new).contains(&Value::NONE) {
            self.unfinished.push((at, new));
        }
        new
    }

    fn finish(&mut self, at: Value, new: Value) -> Result<(), H::Error> {
        let old = self.old;
        for (position, &part) in old.values(at).iter().enumerate().filter(|&(_, &part)| part >= at) {
            let part = self.global(part)?;
            self.new.set_operand(new, position, part);
        }
        let mut decorations = self.decorations(old[at].decorations)?;
        // A specialisation constant may have become an ordinary one.
        if self.new.is_constant(new) {
            decorations =
                self.new.notes.filtered(decorations, |_, literals| !matches!(literals, [Decoration::SpecId, _]));
        }
        self.new.set_decorations(new, decorations);
        let origin = self.origin(old[at].origin)?;
        self.new.set_origin(new, origin);
        Ok(())
    }

    fn decorations(&mut self, set: Decorations) -> Result<Decorations, H::Error> {
        if let Some(&known) = self.sets.get(&set) {
            return Ok(known);
        }
        let notes = &self.old.notes;
        let operands = notes.members(set).map(|note| self.globals_of(notes.get(note).1));
        let operands: SmallVec<[Values; 4]> = operands.collect::<Result<_, _>>()?;
        let new = self.new.notes.decorations(|new| {
            for ((op, _, literals), values) in notes.members(set).map(|note| notes.get(note)).zip(&operands) {
                new.add(op, values, literals);
            }
        });
        self.sets.insert(set, new);
        Ok(new)
    }

    fn origin(&mut self, origin: Origin) -> Result<Origin, H::Error> {
        if let Some(&known) = self.origins.get(&origin) {
            return Ok(known);
        }
        let Source { name, line, debug_line, scope, describes } = self.old.notes.source(origin);
        let source = Source {
            name: self.note(name)?,
            line: self.note(line)?,
            debug_line: self.note(debug_line)?,
            scope: self.note(scope)?,
            describes: self.note(describes)?,
        };
        let new = self.new.notes.origin(source);
        self.origins.insert(origin, new);
        Ok(new)
    }

    fn note(&mut self, note: Note) -> Result<Note, H::Error> {
        if note == Note::NONE {
            return Ok(note);
        }
        if let Some(&known) = self.notes.get(&note) {
            return Ok(known);
        }
        let (op, values, literals) = self.old.notes.get(note);
        let values = self.globals_of(values)?;
        let new = self.new.notes.add(op, &values, literals);
        self.notes.insert(note, new);
        Ok(new)
    }
}
