//! Copies a function's body, stepping over the regions that a known condition or selector rules out.
//!
//! An `If` that is decided leaves no trace. A `Switch` becomes a `Block`, since its exits may be nested.

use planish_ir::{Code, DebugRecord, Inst, Marks, Op, Region, Role, Shape, Structure, Subject, Type, Value, View};

use super::copier::Copier;
use super::{Mode, SpecError, fold};

type Result<T> = std::result::Result<T, SpecError>;

struct Walk<'a, 'c> {
    copier: &'a mut Copier<'c>,
    old: &'a Code,
    structure: &'a Structure,
    new: Code,
    /// The new value of each old one. For an `If` that is decided, it stays `NONE`. So it does for an `End`,
    /// until an exit to that is copied.
    map: Vec<Value>,
    operands: Vec<Value>,
}

pub fn copy(copier: &mut Copier, old: &Code, structure: &Structure) -> Result<Code> {
    // Room for all of it would cost in proportion to the code that does not survive.
    let new = Code::with_capacity(old.len().min(1024));
    let mut walk = Walk { copier, old, structure, new, map: vec![Value::NONE; old.len()], operands: Vec::new() };
    let mut at = Value::local(0);
    while at != old.end() {
        at = walk.visit(at)?;
    }
    Ok(walk.new)
}

impl Walk<'_, '_> {
    /// Returns the next instruction to visit.
    #[inline]
    fn visit(&mut self, at: Value) -> Result<Value> {
        let (old, op) = (self.old, self.old[at].op);
        for &record in old.debug_records_before(at) {
            self.describe(record)?;
        }
        match Role::of(op) {
            Role::Plain => self.map[at.index()] = self.plain(at)?,
            Role::Jump if op != Op::Next && self.is_decided(old.values(at)[0]) => return self.decided_jump(at),
            Role::Jump | Role::Leave => return self.terminate(at),
            Role::End if self.map[at.index()] == Value::NONE => return self.end_without_exits(at),
            _ if matches!(op, Op::If | Op::Switch) => return self.selection(at),
            _ => self.map[at.index()] = self.append(at)?,
        }
        Ok(at.next())
    }

    fn describe(&mut self, record: DebugRecord) -> Result<()> {
        let subject = match record.subject {
            Subject::Value(old) if old.is_local() && self.map[old.index()] == Value::NONE => {
                Subject::Lost(Type(self.value(self.old[old].ty.0)?))
            }
            Subject::Value(old) => Subject::Value(self.value(old)?),
            Subject::Lost(ty) => Subject::Lost(Type(self.value(ty.0)?)),
        };
        self.new.describe(subject, self.copier.note(record.about)?, self.copier.note(record.scope)?);
        Ok(())
    }

    #[inline]
    fn value(&mut self, old: Value) -> Result<Value> {
        if old.is_local() { Ok(self.map[old.index()]) } else { self.copier.global(old) }
    }

    /// Fills `operands`, and returns the instruction as the new module has it.
    #[inline(always)]
    fn translate(&mut self, at: Value) -> Result<Inst> {
        self.operands.clear();
        for &operand in self.old.values(at) {
            let operand = self.value(operand)?;
            self.operands.push(operand);
        }
        self.copier.inst(self.old[at])
    }

    fn append(&mut self, at: Value) -> Result<Value> {
        let inst = self.translate(at)?;
        Ok(self.new.push(inst, &self.operands, self.old.literals(at)))
    }

    #[inline]
    fn plain(&mut self, at: Value) -> Result<Value> {
        let (inst, literals) = (self.translate(at)?, self.old.literals(at));
        let globals = &mut self.copier.new;
        // Some front ends test a specialisation constant with ordinary instructions.
        if self.copier.mode == Mode::Specialize
            && !self.operands.iter().any(|operand| operand.is_local())
            && !globals.notes.marks(inst.decorations).contains(Marks::NON_UNIFORM)
            && let Some(constant) = fold::arithmetic(globals, inst, &self.operands, literals)
        {
            return Ok(constant);
        }
        let new = self.new.push(inst, &self.operands, literals);
        if matches!(inst.op, Op::CompositeConstruct | Op::CompositeExtract | Op::CompositeInsert) {
            return self.fit_to_lengths(new);
        }
        Ok(new)
    }

    /// A literal index may now be past the end of its array. That is undefined if it runs, which a test
    /// that is not yet decided may prevent, but it cannot be written.
    fn fit_to_lengths(&mut self, at: Value) -> Result<Value> {
        let (globals, inst) = (&mut self.copier.new, self.new[at]);
        let view = View::new(globals, &self.new);
        let whole = if inst.op == Op::CompositeExtract { view.ty(self.operands[0]) } else { inst.ty };
        let mut ty = Some(whole);
        let is_outside = |&index: &u32| {
            let count = ty.and_then(|ty| globals.member_count(ty));
            ty = ty.and_then(|ty| globals.member_type(ty, index));
            count.is_some_and(|count| index >= count)
        };
        let fits = match globals.shape(whole) {
            Shape::Array { len: Some(len), .. } if inst.op == Op::CompositeConstruct => {
                len as usize == self.operands.len()
            }
            _ => !self.new.literals(at).iter().any(is_outside),
        };
        let stand_in = match inst.op {
            _ if fits => return Ok(at),
            Op::CompositeInsert => self.operands[1],
            Op::CompositeExtract if globals.is_first_class(inst.ty) => globals.undef(inst.ty),
            op => return Err(SpecError::Invalid(format!("an Op{op} does not fit the length of its array"))),
        };
        self.new.truncate(at);
        Ok(stand_in)
    }

    /// The bits of a condition or selector, if they are known. Most flags are never copied.
    #[inline]
    fn known(&mut self, old: Value) -> Result<Option<u64>> {
        if self.copier.mode != Mode::Specialize {
            return Ok(None);
        }
        if let Some(bits) = self.copier.given.get(old).filter(|_| !old.is_local()) {
            return Ok(Some(bits));
        }
        let new = self.value(old)?;
        Ok(self.copier.new.as_bits(new))
    }

    #[inline]
    fn selection(&mut self, construct: Value) -> Result<Value> {
        let (old, selector) = (self.old, self.old.values(construct)[0]);
        let Some(bits) = self.known(selector)? else {
            self.map[construct.index()] = self.append(construct)?;
            return Ok(construct.next());
        };
        if old[construct].op == Op::If {
            return Ok(self.structure.arms(construct)[usize::from(bits == 0)].marker.next());
        }
        let view = View::new(self.copier.old, old);
        let mut cases = self.structure.regions(construct);
        let matches = |case: &Region| view.case_values(case.marker, view.ty(selector)).any(|value| value == bits);
        let taken = cases.clone().find(matches).or_else(|| cases.find(|case| old.literals(case.marker)[0] != 0));
        let case = taken.ok_or_else(|| SpecError::Invalid("a switch has no default".into()))?.marker;
        self.map[construct.index()] = self.new.push(Inst::untyped(Op::Block), &[], &[]);
        self.bind(case, old.values(case))
    }

    #[inline]
    fn is_decided(&self, construct: Value) -> bool {
        self.map[construct.index()].some().is_none_or(|new| self.new[new].op != self.old[construct].op)
    }

    #[inline]
    fn decided_jump(&mut self, jump: Value) -> Result<Value> {
        let (construct, arguments) = (self.old.values(jump)[0], self.old.arguments(jump));
        match (self.old[construct].op, self.old[jump].op) {
            (Op::If, _) => self.bind(self.structure.end(construct), arguments),
            (_, Op::Fallthrough) => self.bind(jump.next(), arguments),
            _ => self.terminate(jump),
        }
    }

    /// Gives values to the parameters after `marker`, and returns what follows those.
    #[inline]
    fn bind(&mut self, marker: Value, arguments: &[Value]) -> Result<Value> {
        let mut param = marker.next();
        for &argument in arguments {
            self.map[param.index()] = self.value(argument)?;
            param = param.next();
        }
        Ok(param)
    }

    fn terminate(&mut self, terminator: Value) -> Result<Value> {
        let new = self.append(terminator)?;
        if let Some(construct) = self.old.exit_target(terminator) {
            self.map[self.structure.end(construct).index()] = new;
        }
        Ok(self.skip_rest(terminator))
    }

    fn end_without_exits(&mut self, end: Value) -> Result<Value> {
        self.append(end)?;
        self.new.push(Inst::untyped(Op::Unreachable), &[], &[]);
        Ok(self.skip_rest(end))
    }

    /// Steps over the rest of the region that holds `at`, and of each that a decided `If` has joined to it.
    fn skip_rest(&self, mut at: Value) -> Value {
        while let Some(region) = self.structure.region_of(at) {
            at = self.structure.construct(region.marker);
            if !self.is_decided(at) {
                return region.terminator.next();
            }
            if self.old[at].op == Op::Switch {
                return self.structure.end(at);
            }
        }
        self.old.end()
    }
}
