//! What a call to a function does, from its body and the summaries of its callees.

use planish_ir::opcodes::is_chain;
use planish_ir::{Code, Hazards, Inst, Memory, Op, ParamUse, Role, Summary, Value, View};
use planish_spec::StorageClass;

use super::effect_map::EffectMap;

pub fn summarise(view: View, effect_map: &EffectMap) -> Summary {
    let body = view.body;
    let mut effects = effect_map.of_body();
    let params = param_uses(view);

    // Its own variables are no business of the caller's: only those behind its parameters are.
    let through_params = |wanted: ParamUse| {
        let is_local =
            |index: usize| view.globals.storage_class(body[Value::local(index)].ty) == Some(StorageClass::Function);
        params.iter().enumerate().any(|(index, uses)| is_local(index) && uses.intersects(wanted | ParamUse::ESCAPED))
    };
    effects.reads.set(Memory::FUNCTION, through_params(ParamUse::READ));
    effects.writes.set(Memory::FUNCTION, through_params(ParamUse::WRITTEN));
    let is_unique = |(at, inst): (Value, &Inst)| {
        effect_map.effects(at).hazards.contains(Hazards::UNIQUE)
            && Role::of(inst.op) == Role::Plain
            && inst.op != Op::Variable
    };
    effects.hazards.set(Hazards::UNIQUE, body.entries().any(is_unique));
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
#[inline]
pub fn access(view: View, user: Value, position: usize) -> ParamUse {
    match (view.op(user), position) {
        (Op::Load, 0) | (Op::CopyMemory, 1) if is_unordered(view, user) => ParamUse::READ,
        (Op::Store | Op::CopyMemory, 0) if is_unordered(view, user) => ParamUse::WRITTEN,
        (Op::FunctionCall, 1..) => {
            view.globals.summary(view.values(user)[0]).map_or(ParamUse::all(), |summary| summary.params[position - 1])
        }
        _ => ParamUse::all(),
    }
}

/// The first test is a quick one that nearly all accesses pass.
#[inline]
fn is_unordered(view: View, at: Value) -> bool {
    (view.body.literals(at).is_empty() && !view.globals.features.has_volatile && view.op(at) != Op::CopyMemory)
        || !view.effects(at).hazards.contains(Hazards::ORDERED)
}

/// For each local pointer, the number of the variable or parameter that it points into.
#[derive(Default)]
pub struct Roots(Vec<u32>);

impl Roots {
    const NONE: u32 = u32::MAX;

    #[inline]
    pub fn of(&self, local: Value) -> Option<usize> {
        Some(self.number(local)).filter(|&root| root != Roots::NONE).map(|root| root as usize)
    }

    #[inline(always)]
    fn number(&self, value: Value) -> u32 {
        *value.look_up(&self.0, &Roots::NONE)
    }

    /// The same for any pointer, given the globals that were traced.
    #[inline]
    pub fn among(&self, globals: &[Value], pointer: Value) -> Option<usize> {
        if pointer.is_local() { self.of(pointer) } else { globals.binary_search(&pointer).ok() }
    }
}

/// Follows some global and some local pointers, each in order and numbered in that order, through access
/// chains. It calls `visit` with the number, each other instruction that uses one, and the position of
/// the operand.
#[inline]
pub fn trace_pointers(
    body: &Code,
    globals: &[Value],
    locals: &[Value],
    mut visit: impl FnMut(usize, Value, usize),
) -> Roots {
    let mut roots = Roots(vec![Roots::NONE; body.len()]);
    locals.iter().zip(globals.len() as u32..).for_each(|(local, number)| roots.0[local.index()] = number);
    let first = if globals.is_empty() { locals.first().map_or(body.len(), |local| local.index()) } else { 0 };
    for (at, inst) in Value::local(first).until(body.end()).zip(&body.insts()[first..]) {
        let is_untraced =
            inst.padded_values().iter().fold(Roots::NONE, |all, &value| all & roots.number(value)) == Roots::NONE;
        if is_untraced & !inst.is_long() & globals.is_empty() {
            continue;
        }
        let values = body.values_of(inst);
        for (position, &operand) in values.iter().enumerate() {
            match roots.among(globals, operand) {
                Some(root) if position == 0 && is_chain(inst.op) && values.len() > 1 => {
                    roots.0[at.index()] = root as u32
                }
                Some(root) => visit(root, at, position),
                None => {}
            }
        }
    }
    roots
}
