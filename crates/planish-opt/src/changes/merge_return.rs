//! Leaves each function with one return, at its end.
//!
//! ```text
//! If c { ReturnValue a } ..; ReturnValue b          r = Block { If c { Exit (a) } ..; Exit (b) }  ReturnValue r
//! ```
//!
//! Invocations now meet at the block's `End`, where all that is left to do is to return. The cost is linear.

use planish_ir::{Editor, Function, Globals, Inst, Module, Op, Value, View};

use super::ChangeError;
use crate::analysis::calls::{CallGraph, returns_can_be_exits, returns_early};

pub fn run(module: &mut Module) -> Result<(), ChangeError> {
    let reachable = CallGraph::of(module).order;
    reachable.into_iter().try_for_each(|index| merge_in(&mut module.globals, &mut module.functions[index]))
}

/// Whether the function returns an image or another handle that no phi may choose.
pub(super) fn returns_through_variable(globals: &Globals, function: &Function) -> bool {
    let ty = globals[function.id].ty;
    globals.has_handle(ty) && globals.storage_class(ty).is_none()
}

pub(super) fn merge_in(globals: &mut Globals, function: &mut Function) -> Result<(), ChangeError> {
    let view = View::new(globals, &function.body);
    let returns: Vec<Value> =
        view.body.iter().filter(|&at| matches!(view.op(at), Op::Return | Op::ReturnValue)).collect();
    if returns.is_empty() || !returns_early(view) {
        return Ok(());
    }
    if !returns_can_be_exits(view) {
        let name = globals.notes.describe(globals[function.id].origin, "a function");
        return Err(ChangeError(format!(
            "{name} returns from a loop or switch that yields a value which no phi may have"
        )));
    }
    let (ty, through_variable) = (globals[function.id].ty, returns_through_variable(globals, function));
    let (first, op) = (function.body.after_function_params(), function.body[returns[0]].op);
    let last = function.body.push(Inst::untyped(op), &[], &[]);
    let mut editor = Editor::new(&mut function.body);
    let mut b = editor.before(first);
    let variable = through_variable.then(|| b.variable(globals, ty));
    let block = b.block();
    b.move_before(last);
    b.close();
    let result = match variable {
        Some(variable) => Some(b.load(globals, variable)),
        None if op == Op::Return => None,
        None => Some(b.param(ty)),
    };
    editor.set_values(last, result.as_slice());
    for at in returns {
        let (mut passed, origin) = (editor.operands(at), editor[at].origin);
        if let Some(variable) = variable {
            editor.before(at).at(origin).store(variable, passed.remove(0));
        }
        editor.set_exit(at, block, &passed);
    }
    editor.finish();
    Ok(())
}
