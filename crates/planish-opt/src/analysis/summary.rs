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
fn param_uses(view: View) -> Vec<ParamUse> {
    let params = view.body.function_params();
    let mut uses = vec![ParamUse::empty(); params.len()];
    let pointers: Vec<Value> = params.filter(|&param| view.globals.storage_class(view.ty(param)).is_some()).collect();
    if !pointers.is_empty() {
        trace_pointers(view.body, &[], &pointers, |root, user, position| {
            uses[pointers[root].index()] |= access(view, user, position)
        });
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

#[inline]
fn is_plain_access(view: View, at: Value) -> bool {
    (view.body.literals(at).is_empty() && !view.globals.features.has_volatile && view.op(at) != Op::CopyMemory)
        || !view.effects(at).hazards.contains(Hazards::ORDERED)
}

/// Follows some global and some local pointers, each in order and numbered in that order, through access
/// chains. It calls `visit` with the number, each other instruction that uses one, and the position of
/// the operand. Returns the number of each local.
#[inline]
pub fn trace_pointers(
    body: &Code,
    globals: &[Value],
    locals: &[Value],
    mut visit: impl FnMut(usize, Value, usize),
) -> Vec<Option<u32>> {
    let mut roots: Vec<Option<u32>> = vec![None; body.len()];
    locals.iter().zip(globals.len() as u32..).for_each(|(local, number)| roots[local.index()] = Some(number));
    for at in body.iter() {
        let values = body.values(at);
        for (position, operand) in values.iter().enumerate() {
            let root = if operand.is_local() {
                roots[operand.index()]
            } else {
                globals.binary_search(operand).ok().map(|number| number as u32)
            };
            match root {
                Some(_) if position == 0 && is_chain(body[at].op) && values.len() > 1 => roots[at.index()] = root,
                Some(root) => visit(root as usize, at, position),
                None => {}
            }
        }
    }
    roots
}
