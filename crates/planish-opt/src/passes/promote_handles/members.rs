//! Splits a struct variable that holds handles into one for each member.
//!
//! `promote` leaves a variable whole if any part of it must stay in memory, as a ray query or the target of
//! `Modf` must. Once apart from those, the handles can be promoted.

use planish_ir::opcodes::is_chain;
use planish_ir::{Code, Editor, Marks, Op, Role, Shape, Type, Value, Values, View};
use planish_spec::StorageClass;
use rustc_hash::FxHashMap;

use super::addresses::follow_class;
use crate::context::Context;

/// Splits by one level each variable whose members and whole accesses fit in `room`. Returns whether there was any.
pub fn split(cx: &mut Context, body: &mut Code, room: &mut usize) -> bool {
    let chosen = choose(cx.view(body), &cx.owned_privates(body), room);
    let (globals, first) = (&mut *cx.globals, body.after_function_params());
    let mut editor = Editor::new(body);
    let original = editor.iter();
    let mut parts: FxHashMap<Value, Values> = FxHashMap::default();
    for (variable, ty) in chosen {
        let origin = View::new(globals, &editor).inst(variable).origin;
        let (origin, before) = (globals.notes.name_of(origin), if variable.is_local() { variable } else { first });
        let members = Values::from_slice(globals.values(ty.0));
        let mut b = editor.before(before).at(origin);
        parts.insert(variable, members.iter().map(|&member| b.variable(globals, Type(member))).collect());
    }
    for at in original {
        let (inst, mut operands) = (editor[at], Values::from_slice(editor.values(at)));
        let Some(parts) = operands.first().and_then(|variable| parts.get(variable)) else {
            follow_class(globals, &mut editor, at);
            continue;
        };

        match inst.op {
            Op::Load => {
                let members: Values = parts.iter().map(|&part| editor.before(at).load(globals, part)).collect();
                editor.rewrite(at, Op::CompositeConstruct, &members, &[]);
            }
            Op::Store => {
                let mut b = editor.before(at).at(inst.origin);
                for (&part, index) in parts.iter().zip(0..) {
                    let member = b.extract(globals, operands[1], &[index]);
                    b.store(part, member);
                }
                editor.remove(at);
            }
            _ => {
                let member = globals.as_int(operands.remove(1)).unwrap_or(0);
                operands[0] = parts[member as usize];
                editor.set_values(at, &operands);
                follow_class(globals, &mut editor, at);
            }
        }
    }
    editor.finish()
}

/// The structs that hold handles, and are only loaded, stored and indexed.
fn choose(view: View, privates: &[Value], room: &mut usize) -> Vec<(Value, Type)> {
    let (globals, body) = (view.globals, view.body);
    let locals = body.find_all(Op::Variable);
    let candidate = |variable: Value| {
        let ty = globals
            .pointee(view.ty(variable))
            .filter(|&ty| globals.shape(ty) == Shape::Struct && globals.has_handle(ty))?;
        (view.values(variable).is_empty() && !view.marks(variable).contains(Marks::VOLATILE)).then_some((variable, ty))
    };
    let mut chosen: Vec<(Value, Type)> = privates.iter().copied().chain(locals).filter_map(candidate).collect();
    // How often each is loaded or stored whole.
    let mut copies: FxHashMap<Value, usize> = chosen.iter().map(|&(variable, _)| (variable, 0)).collect();
    let is_private = |pointer: Value| globals.storage_class(view.ty(pointer)) == Some(StorageClass::Private);
    for at in body.iter() {
        for (position, operand) in body.values(at).iter().enumerate() {
            match body[at].op {
                Op::Load | Op::Store if position == 0 && body.literals(at).is_empty() => {
                    copies.entry(*operand).and_modify(|copies| *copies += 1);
                }
                op if is_chain(op) && body.values(at).len() > 1 => {}
                // A part of a private variable moves to another storage class, so its pointer may not be passed on.
                _ if operand.is_local() && passes_on(view, at, position) && is_private(*operand) => {
                    copies.remove(&view.place(*operand).root);
                }
                _ => {
                    copies.remove(operand);
                }
            }
        }
    }
    chosen.retain(|(variable, ty)| {
        let cost = copies.get(variable).map(|copies| (1 + 2 * copies) * globals.values(ty.0).len());
        cost.and_then(|cost| room.checked_sub(cost)).map(|left| *room = left).is_some()
    });
    chosen
}

fn passes_on(view: View, at: Value, position: usize) -> bool {
    view.body.role(at) != Role::Plain
        || view.globals.has_pointer(view.ty(at))
        || (matches!(view.op(at), Op::FunctionCall | Op::Store) && position > 0)
}
