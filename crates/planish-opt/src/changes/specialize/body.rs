//! Copies a function's body, stepping over the regions that a known condition or selector rules out.
//!
//! An `If` that is decided leaves no trace. A `Switch` becomes a `Block`, since its exits may be nested.

use planish_ir::{Code, Construct, Importer, Inst, Marks, Op, Region, Remap, Role, Shape, Structure, Value, View};

use super::constants::SpecError;
use super::fold;
use super::globals::{Mode, Specializer};

type Result<T> = std::result::Result<T, SpecError>;

struct Walk<'a, 'c> {
    importer: &'a mut Importer<'c, Specializer<'c>>,
    old: &'a Code,
    structure: &'a Structure,
    new: Code,
    /// The new value of each old one. An `If` that is decided has none. Nor has an `End`,
    /// until an exit to that is copied.
    map: Remap,
    operands: Vec<Value>,
}

pub fn copy<'c>(importer: &mut Importer<'c, Specializer<'c>>, old: &Code, structure: &Structure) -> Result<Code> {
    // Room for all of it would cost in proportion to the code that does not survive.
    let new = Code::with_capacity(old.len().min(1024));
    let mut walk = Walk { importer, old, structure, new, map: Remap::of(old), operands: Vec::new() };
    let mut at = old.start();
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
            let record = self.importer.debug_record(record.mapped(old, |value| self.map.find(value)))?;
            self.new.describe(record.subject, record.about, record.scope);
        }
        let new = match Role::of(op) {
            Role::Plain => self.plain(at)?,
            Role::Jump if op != Op::Next && self.is_decided(old.target(at)) => return self.decided_jump(at),
            Role::Jump | Role::Leave => return self.terminate(at),
            Role::End if self.map.find(at).is_none() => return self.end_without_exits(at),
            _ if matches!(op, Op::If | Op::Switch) => match self.known(old.values(at)[0])? {
                Some(bits) => return self.decided_selection(self.structure.construct(at), bits),
                None => self.append(at)?,
            },
            _ => self.append(at)?,
        };
        self.map.set(at, new);
        Ok(at.next())
    }

    #[inline]
    fn value(&mut self, old: Value) -> Result<Value> {
        if old.is_local() { Ok(self.map.get(old)) } else { self.importer.global(old) }
    }

    /// Fills `operands`, and returns the instruction as the new module has it.
    #[inline(always)]
    fn translate(&mut self, at: Value) -> Result<Inst> {
        self.operands.clear();
        for &operand in self.old.values(at) {
            let operand = self.value(operand)?;
            self.operands.push(operand);
        }
        self.importer.inst(self.old[at])
    }

    fn append(&mut self, at: Value) -> Result<Value> {
        let inst = self.translate(at)?;
        Ok(self.new.push(inst, &self.operands, self.old.literals(at)))
    }

    #[inline]
    fn plain(&mut self, at: Value) -> Result<Value> {
        let (inst, literals) = (self.translate(at)?, self.old.literals(at));
        let globals = &mut *self.importer.new;
        // Some front ends test a specialisation constant with ordinary instructions.
        if self.importer.hooks.mode == Mode::Specialize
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
        let (globals, inst) = (&mut *self.importer.new, self.new[at]);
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
        if self.importer.hooks.mode != Mode::Specialize {
            return Ok(None);
        }
        if let Some(bits) = self.importer.hooks.given.get(old).filter(|_| !old.is_local()) {
            return Ok(Some(bits));
        }
        let new = self.value(old)?;
        Ok(self.importer.new.as_bits(new))
    }

    #[inline]
    fn decided_selection(&mut self, construct: Construct, bits: u64) -> Result<Value> {
        let (old, selector) = (self.old, self.old.values(construct)[0]);

        if old[construct].op == Op::If {
            return Ok(self.structure.arms(construct)[usize::from(bits == 0)].marker.next());
        }
        let view = View::new(self.importer.old, old);
        let mut cases = self.structure.regions(construct);
        let matches = |case: &Region| view.case_values(case.marker, view.ty(selector)).any(|value| value == bits);
        let taken = cases.clone().find(matches).or_else(|| cases.find(|case| old.literals(case.marker)[0] != 0));
        let case = taken.ok_or_else(|| SpecError::Invalid("a switch has no default".into()))?.marker;
        self.map.set(construct.opener(), self.new.push(Inst::untyped(Op::Block), &[], &[]));
        self.bind(case, old.values(case))
    }

    #[inline]
    fn is_decided(&self, construct: Construct) -> bool {
        self.map.find(construct.opener()).is_none_or(|new| self.new[new].op != self.old[construct].op)
    }

    #[inline]
    fn decided_jump(&mut self, jump: Value) -> Result<Value> {
        let (construct, arguments) = (self.old.target(jump), self.old.arguments(jump));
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
            let argument = self.value(argument)?;
            self.map.set(param, argument);
            param = param.next();
        }
        Ok(param)
    }

    fn terminate(&mut self, terminator: Value) -> Result<Value> {
        let new = self.append(terminator)?;
        if let Some(construct) = self.old.exit_target(terminator) {
            self.map.set(self.structure.end(construct), new);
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
            let construct = self.structure.construct(region.marker);
            if !self.is_decided(construct) {
                return region.terminator.next();
            }
            if self.old[construct].op == Op::Switch {
                return self.structure.end(construct);
            }
            at = construct.opener();
        }
        self.old.end()
    }
}
