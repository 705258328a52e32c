//! What a call to a function does, from its body and the summaries of its callees.

use planish_ir::{Code, Effects, Hazards, Memory, Op, ParamUse, Role, Structure, Summary, Value, View};
use planish_spec::StorageClass;

use super::opcodes::is_chain;
use super::survey::Survey;

pub fn summarise(view: View, structure: &Structure, survey: &Survey) -> Summary {
    let body = view.body;
    let level = structure.level(body, Value::local(0)).chain([body.end().previous()]);
    let mut effects = level.fold(Effects::NONE, |effects, at| effects | survey.effects(at));
    let params = param_uses(view);

    // Its own variables are no business of the caller's: only those behind its parameters are.
    let through_params = |wanted: ParamUse| {
        let is_local =
            |index: usize| view.globals.storage_class(body[Value::local(index)].ty) == Some(StorageClass::Function);
        params.iter().enumerate().any(|(index, uses)| is_local(index) && uses.intersects(wanted | ParamUse::ESCAPED))
    };
    effects.reads.set(Memory::FUNCTION, through_params(ParamUse::READ));
    effects.writes.set(Memory::FUNCTION, through_params(ParamUse::WRITTEN));
    let is_unique = |at: Value| {
        body.role(at) == Role::Plain
            && body[at].op != Op::Variable
            && survey.effects(at).hazards.contains(Hazards::UNIQUE)
    };
    effects.hazards.set(Hazards::UNIQUE, body.iter().any(is_unique));
    if body.contains_op(Op::Unreachable) {
        effects.hazards |= Hazards::TRAPS;
    }
    Summary { effects, params }
}

/// What the body does with each of its pointer parameters.
pub fn param_uses(view: View) -> Vec<ParamUse> {
    let body = view.body;
    let count = body.function_params().len();
    let mut uses = vec![ParamUse::empty(); count];
    let is_pointer = |&index: &usize| view.globals.storage_class(body[Value::local(index)].ty).is_some();
    if (0..count).any(|index| is_pointer(&index)) {
        trace_pointers(
            body,
            |at| Some(at.index()).filter(|index| at.is_local() && *index < count).filter(is_pointer),
            |param, user, position| {
                uses[param] |= access(view, user, position);
            },
        );
    }
    uses
}

/// What an instruction does with the pointer that is its operand at `position`.
pub fn access(view: View, user: Value, position: usize) -> ParamUse {
    match (view.op(user), position) {
        (Op::Load, 0) | (Op::CopyMemory, 1) if is_plain_access(view, user) => ParamUse::READ,
        (Op::Store | Op::CopyMemory, 0) if is_plain_access(view, user) => ParamUse::WRITTEN,
        (Op::FunctionCall, 1..) => {
            view.globals.summary(view.values(user)[0]).map_or(ParamUse::all(), |summary| summary.params[position - 1])
        }
        _ => ParamUse::all(),
    }
}

fn is_plain_access(view: View, at: Value) -> bool {
    !view.effects(at).hazards.contains(Hazards::ORDERED)
}

/// Follows the pointers that `root` numbers through access chains, and calls `visit` with that number,
/// each other instruction that uses one, and the position of the operand. Returns each value's number.
pub fn trace_pointers(
    body: &Code,
    root: impl Fn(Value) -> Option<usize>,
    mut visit: impl FnMut(usize, Value, usize),
) -> Vec<Option<u32>> {
    let mut roots: Vec<Option<u32>> = Vec::with_capacity(body.len());
    for at in body.iter() {
        let mut own = root(at).map(|root| root as u32);
        for (position, &operand) in body.values(at).iter().enumerate() {
            let traced =
                if operand.is_local() { roots[operand.index()] } else { root(operand).map(|root| root as u32) };
            match traced {
                Some(_) if position == 0 && is_chain(body[at].op) && body.values(at).len() > 1 => own = traced,
                Some(root) => visit(root as usize, at, position),
                None => {}
            }
        }
        roots.push(own);
    }
    roots
}
