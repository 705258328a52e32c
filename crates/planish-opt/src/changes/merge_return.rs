//! Leaves each function with one return, at its end.
//!
//! ```text
//! If c { ReturnValue a } ..; ReturnValue b          r = Block { If c { Exit (a) } ..; Exit (b) }  ReturnValue r
//! ```
//!
//! Invocations now meet at the block's `End`, where all that is left to do is to return. The cost is linear.

use planish_ir::{Editor, Function, Globals, Inst, Module, Op, Shape, Value, Values, View};
use planish_spec::StorageClass;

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
    let (first, last) = (Value::local(function.params().len()), function.body.end().previous());
    let mut editor = Editor::new(&mut function.body);
    let variable = through_variable.then(|| {
        let pointer = globals.pointer_type(StorageClass::Function, ty);
        editor.insert(first, Inst::new(Op::Variable, pointer), &[], &[StorageClass::Function])
    });
    let block = editor.insert_mark(first, Op::Block);
    let end = editor.insert_mark(last, Op::End);
    let result: Values = match variable {
        Some(variable) => Values::from_elem(editor.insert(last, Inst::new(Op::Load, ty), &[variable], &[]), 1),
        None if globals.shape(ty) == Shape::Void => Values::new(),
        None => Values::from_elem(editor.insert_param(last, ty), 1),
    };
    editor.insert(last, Inst::untyped(editor[returns[0]].op), &result, &[]);
    editor.move_run(last, last, end);
    for at in returns {
        let mut passed = editor.operands(at);
        if let Some(variable) = variable {
            passed.insert(0, variable);
            editor.insert(at, Inst::untyped(Op::Store).at(editor[at].origin), &std::mem::take(&mut passed), &[]);
        }
        editor.set_exit(at, block, &passed);
    }
    editor.finish();
    Ok(())
}
