//! Copies globals and notes into a new module as they are asked for, each after what it is made of.

use planish_ir::{Decorations, Globals, Inst, Note, Op, Origin, Shape, Source, Type, Value, Values, check_global};
use planish_spec::Decoration;
use planish_spec::arith::sign_extend;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::constants::Given;
use super::{Mode, SpecError, fold};

type Result<T> = std::result::Result<T, SpecError>;

/// In the map, a global that waits for what it is made of.
const WAITING: Value = Value::local(0);

pub struct Copier<'a> {
    pub old: &'a Globals,
    pub new: Globals,
    pub given: &'a Given,
    pub mode: Mode,
    /// The new global for each old one.
    map: Vec<Value>,
    /// Old globals, and whether what they are made of has been copied.
    stack: Vec<(Value, bool)>,
    /// Old and new globals whose notes and forward references are still to be copied. Those can lead
    /// back to the global, so they come afterwards.
    unfinished: Vec<(Value, Value)>,
    /// The old index and the new global of each function, and how many have been handed out.
    functions: Vec<(usize, Value)>,
    functions_done: usize,
    notes: FxHashMap<Note, Note>,
    sets: FxHashMap<Decorations, Decorations>,
    origins: FxHashMap<Origin, Origin>,
}

impl<'a> Copier<'a> {
    pub fn new(old: &'a Globals, given: &'a Given, mode: Mode) -> Copier<'a> {
        Copier {
            old,
            new: Globals::empty(old.features),
            given,
            mode,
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
    pub fn global(&mut self, old: Value) -> Result<Value> {
        self.map[old.index()].some().map_or_else(|| self.copy_with_parts(old), Ok)
    }

    pub fn globals_of(&mut self, old: &[Value]) -> Result<Values> {
        old.iter().map(|&global| self.global(global)).collect()
    }

    /// A local instruction with its type and notes.
    #[inline]
    pub fn inst(&mut self, mut inst: Inst) -> Result<Inst> {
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

    /// The old index and the new global of a function whose body is still to be copied. Once there is
    /// none, the globals are complete.
    pub fn next_function(&mut self) -> Result<Option<(usize, Value)>> {
        while let Some((old, new)) = self.unfinished.pop() {
            self.finish(old, new)?;
        }
        self.functions_done += 1;
        Ok(self.functions.get(self.functions_done - 1).copied())
    }

    fn copy_with_parts(&mut self, wanted: Value) -> Result<Value> {
        let (old, inst) = (self.old, self.old[wanted]);
        // Nearly all that code asks for is a bare number.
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
    fn copy(&mut self, at: Value) -> Result<Value> {
        let old = self.old;
        let inst = Inst::new(old[at].op, old[at].ty.0.some().map_or(Type::NONE, |ty| Type(self.map[ty.index()])));
        let part = |&part: &Value| if part < at { self.map[part.index()] } else { Value::NONE };
        let values: Values = old.values(at).iter().map(part).collect();
        if inst.ty.0 == WAITING || values.contains(&WAITING) {
            return Err(invalid(old, at, "it depends on itself"));
        }
        let folds = matches!(self.mode, Mode::Specialize | Mode::Fold);
        let new = match inst.op {
            Op::Function => {
                let new = self.declare(at, inst, &[], &[self.functions.len() as u32]);
                self.functions.extend(old.function_index(at).map(|index| (index, new)));
                new
            }
            Op::SpecConstantTrue | Op::SpecConstantFalse | Op::SpecConstant => self.scalar(at, inst),
            Op::SpecConstantOp | Op::SpecConstantComposite | Op::SpecConstantCompositeReplicateEXT
                if folds && !values.contains(&Value::NONE) =>
            {
                match fold::global(&mut self.new, inst, &values, old.literals(at)) {
                    Some(folded) => self.stand_in(at, folded),
                    None => self.declare(at, inst, &values, old.literals(at)),
                }
            }
            _ if self.is_shared(at, &values) => self.share(at, inst, &values),
            _ => self.declare(at, inst, &values, old.literals(at)),
        };
        self.check(at, new).map_err(|cause| invalid(old, at, cause))?;
        Ok(new)
    }

    fn scalar(&mut self, at: Value, inst: Inst) -> Value {
        let fixed = match (self.given.get(at), inst.op) {
            (Some(bits), _) => self.new.constant(inst.ty, bits),
            _ if self.mode != Mode::Freeze => return self.declare(at, inst, &[], self.old.literals(at)),
            (_, Op::SpecConstant) => self.new.intern(inst.with_op(Op::Constant), &[], self.old.literals(at)),
            (_, op) => self.new.constant(inst.ty, (op == Op::SpecConstantTrue).into()),
        };
        let op = match self.new[fixed].op {
            _ if self.mode != Mode::SetDefaults => return self.stand_in(at, fixed),
            Op::ConstantTrue => Op::SpecConstantTrue,
            Op::ConstantFalse => Op::SpecConstantFalse,
            _ => Op::SpecConstant,
        };
        let literals: SmallVec<[u32; 2]> = self.new.literals(fixed).into();
        self.declare(at, inst.with_op(op), &[], &literals)
    }

    /// `value` in place of the global `at`. A built-in stays a global of its own, for its decoration.
    fn stand_in(&mut self, at: Value, value: Value) -> Value {
        if self.old.decoration(at, Decoration::BuiltIn).is_none() {
            return value;
        }
        let (inst, values) = (self.new[value], Values::from_slice(self.new.values(value)));
        let literals = self.new.literals(value).to_vec();
        self.declare(at, Inst::new(inst.op, inst.ty), &values, &literals)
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

    /// What can go wrong when the length of an array becomes known.
    fn check(&self, at: Value, new: Value) -> std::result::Result<(), &'static str> {
        let globals = &self.new;
        match (self.old[at].op, globals.values(new)) {
            (Op::TypeArray, &[_, len]) if len != Value::NONE => {
                match (globals.as_int(len), globals.shape(globals[len].ty)) {
                    (Some(0), _) => Err("its length is zero"),
                    (Some(bits), Shape::Int { width, signed: true }) if sign_extend(bits, width.into()) < 0 => {
                        Err("its length is negative")
                    }
                    _ => Ok(()),
                }
            }
            (Op::ConstantComposite | Op::SpecConstantComposite, values)
                if matches!(globals.shape(globals[new].ty), Shape::Array { .. })
                    && !globals.has_pointer(globals[new].ty)
                    && !values.contains(&Value::NONE) =>
            {
                check_global(globals, new)
            }
            _ => Ok(()),
        }
    }

    fn finish(&mut self, at: Value, new: Value) -> Result<()> {
        let old = self.old;
        for (position, &part) in old.values(at).iter().enumerate().filter(|&(_, &part)| part >= at) {
            let part = self.global(part)?;
            self.new.set_operand(new, position, part);
        }
        let mut decorations = self.decorations(old[at].decorations)?;
        if self.new.is_constant(new) {
            decorations =
                self.new.notes.filtered(decorations, |_, literals| !matches!(literals, [Decoration::SpecId, _]));
        }
        self.new.set_decorations(new, decorations);
        let origin = self.origin(old[at].origin)?;
        self.new.set_origin(new, origin);
        Ok(())
    }

    fn decorations(&mut self, set: Decorations) -> Result<Decorations> {
        if let Some(&known) = self.sets.get(&set) {
            return Ok(known);
        }
        let notes = &self.old.notes;
        let operands = notes.members(set).map(|note| self.globals_of(notes.get(note).1));
        let operands: SmallVec<[Values; 4]> = operands.collect::<Result<_>>()?;
        let new = self.new.notes.decorations(|new| {
            for ((op, _, literals), values) in notes.members(set).map(|note| notes.get(note)).zip(&operands) {
                new.add(op, values, literals);
            }
        });
        self.sets.insert(set, new);
        Ok(new)
    }

    fn origin(&mut self, origin: Origin) -> Result<Origin> {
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

    pub fn note(&mut self, note: Note) -> Result<Note> {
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

/// Names the global at fault, and the specialisation constants that it is made from.
#[cold]
fn invalid(old: &Globals, at: Value, cause: &str) -> SpecError {
    let (mut seen, mut stack, mut ids) = (vec![false; old.len()], vec![at], Vec::new());
    while let Some(global) = stack.pop() {
        if !std::mem::replace(&mut seen[global.index()], true) {
            ids.extend(old.decoration(global, Decoration::SpecId).into_iter().flatten());
            stack.extend(old.values(global).iter().copied().chain(old[global].ty.0.some()));
        }
    }
    ids.sort_unstable();
    ids.dedup();
    let ids: Vec<String> = ids.iter().map(|id: &u32| id.to_string()).collect();
    let source = if ids.is_empty() { String::new() } else { format!(" (it depends on id {})", ids.join(", ")) };
    SpecError::Invalid(format!("an Op{} is not valid: {cause}{source}", old[at].op))
}
