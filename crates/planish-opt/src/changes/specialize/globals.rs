//! Gives specialisation constants their values as they are copied, and folds the globals that are made of them.

use planish_ir::{Globals, ImportHooks, Inst, Op, Shape, Substitute, Value, check_global};
use planish_spec::Decoration;
use planish_spec::arith::sign_extend;

use super::constants::{Given, SpecError};
use super::fold;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Mode {
    Specialize,
    SetDefaults,
    Freeze,
    Fold,
}

pub struct Specializer<'a> {
    pub given: &'a Given,
    pub mode: Mode,
}

impl ImportHooks for Specializer<'_> {
    type Error = SpecError;

    fn substitute(&self, old: &Globals, new: &mut Globals, at: Value, inst: Inst, values: &[Value]) -> Substitute {
        let fixed = match inst.op {
            Op::SpecConstantTrue | Op::SpecConstantFalse | Op::SpecConstant => match self.given.get(at) {
                Some(bits) => Some(new.constant(inst.ty, bits)),
                None if self.mode != Mode::Freeze => None,
                None if inst.op == Op::SpecConstant => {
                    Some(new.intern(inst.with_op(Op::Constant), &[], old.literals(at)))
                }
                None => Some(new.constant(inst.ty, (inst.op == Op::SpecConstantTrue).into())),
            },
            Op::SpecConstantOp | Op::SpecConstantComposite | Op::SpecConstantCompositeReplicateEXT
                if matches!(self.mode, Mode::Specialize | Mode::Fold) && !values.contains(&Value::NONE) =>
            {
                fold::global(new, inst, values, old.literals(at))
            }
            _ => None,
        };
        let Some(fixed) = fixed else { return Substitute::Copy };
        let op = match (self.mode, new[fixed].op) {
            (Mode::SetDefaults, Op::ConstantTrue) => Op::SpecConstantTrue,
            (Mode::SetDefaults, Op::ConstantFalse) => Op::SpecConstantFalse,
            (Mode::SetDefaults, _) => Op::SpecConstant,
            // A built-in stays a global of its own, for its decoration.
            (_, op) if old.decoration(at, Decoration::BuiltIn).is_some() => op,
            _ => return Substitute::Existing(fixed),
        };
        Substitute::Declared(Inst::new(op, new[fixed].ty), new.values(fixed).into(), new.literals(fixed).into())
    }

    /// Finds what can go wrong when the length of an array becomes known.
    fn check(&self, old: &Globals, globals: &Globals, at: Value, new: Value) -> Result<(), &'static str> {
        match (old[at].op, globals.values(new)) {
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

    /// Names the global at fault, and the specialisation constants that it is made from.
    #[cold]
    fn error(&self, old: &Globals, at: Value, cause: &str) -> SpecError {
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
}
