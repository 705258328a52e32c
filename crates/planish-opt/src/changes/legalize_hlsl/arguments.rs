//! Inlines the calls whose arguments SPIR-V does not allow, and gives the inlined code its true types.
//!
//! DXC declares every `inout` parameter as a pointer to `Function` memory, and passes for it a part of a
//! variable, or group-shared or buffer memory with a layout of its own. On request, the reader accepts an argument of
//! another type and marks it with a `CopyLogical` of the pointer. No pass is sound on such a cast.

use planish_ir::opcodes::is_chain;
use planish_ir::{Code, Editor, Globals, Inst, Module, Op, PerFunction, Value, View};
use planish_spec::StorageClass;

use crate::analysis::calls::CallGraph;
use crate::changes::ChangeError;
use crate::passes::convert::Converter;
use crate::passes::inline::{MAX_INSTRUCTIONS, inline_fully};
use crate::passes::promote_handles::{Rules, set_free_handles};

/// How many members may be converted to another layout.
const MAX_MEMBERS: usize = 1 << 20;

pub fn remove_pointer_casts(module: &mut Module) -> Result<(), ChangeError> {
    if !module.functions.keys().map(|index| module.view(index)).any(|view| view.body.iter().any(|at| is_cast(view, at)))
    {
        return Ok(());
    }
    inline_calls_that_pass(module, is_cast)?;
    let mut room = MAX_MEMBERS;
    for index in CallGraph::of(module).order {
        let is_retyped = retype(&mut module.globals, &mut module.functions[index].body, &mut room).is_some();
        if !is_retyped || planish_ir::verify_function(module, index).is_err() {
            let name = module.globals.notes.describe(module.globals[module.functions[index].id].origin, "a function");
            return Err(ChangeError(format!("{name} passes a pointer that does not fit the parameter's type")));
        }
    }
    Ok(())
}

/// Inlines the functions that are passed a part of a variable, even if they are marked `DontInline`.
pub fn inline_irregular_calls(module: &mut Module) -> Result<(), ChangeError> {
    let variable_pointers = Rules::of(module).variable_pointers;
    inline_calls_that_pass(module, |view, argument| {
        is_chain(view.op(argument))
            && match view.globals.storage_class(view.ty(argument)) {
                Some(StorageClass::UniformConstant | StorageClass::PhysicalStorageBuffer) => false,
                Some(StorageClass::StorageBuffer | StorageClass::Workgroup) => !variable_pointers,
                _ => true,
            }
    })
}

fn is_cast(view: View, at: Value) -> bool {
    view.op(at) == Op::CopyLogical && view.globals.storage_class(view.ty(at)).is_some()
}

/// Inlines each function that is passed an irregular argument, and those that it passes a parameter on to.
fn inline_calls_that_pass(module: &mut Module, is_irregular: impl Fn(View, Value) -> bool) -> Result<(), ChangeError> {
    let calls = CallGraph::of(module);
    let mut wanted = PerFunction::new();
    for &index in calls.order.iter().rev() {
        let view = module.view(index);
        for call in view.body.iter().filter(|&at| view.op(at) == Op::FunctionCall) {
            let is_passed_on = |argument: Value| {
                wanted[index]
                    && view.globals.storage_class(view.ty(argument)).is_some()
                    && view.op(view.place(argument).root) == Op::Param
            };
            if view.values(call)[1..].iter().any(|&argument| is_irregular(view, argument) || is_passed_on(argument))
                && let Some(callee) = view.globals.as_function(view.values(call)[0])
            {
                wanted[callee] = true;
            }
        }
    }
    set_free_handles(module, true);
    let inlined = inline_fully(module, &calls, &wanted, MAX_INSTRUCTIONS);
    set_free_handles(module, false);
    inlined.map_err(|excess| ChangeError(excess.to_string()))
}

/// Drops the casts, and makes the pointers and accesses after them follow their operands' types.
fn retype(globals: &mut Globals, body: &mut Code, room: &mut usize) -> Option<()> {
    let mut editor = Editor::new(body);
    let mut is_retyped = vec![false; editor.len()];
    for at in editor.iter() {
        let is_affected = editor.values(at).iter().any(|operand| operand.is_local() && is_retyped[operand.index()]);
        let (view, inst, operands) = (View::new(globals, &editor), editor[at], editor.operands(at));
        let pointee = |position: usize| globals.pointee(view.ty(operands[position]));
        match inst.op {
            _ if is_cast(view, at) => {
                is_retyped[at.index()] = true;
                editor.replace(at, operands[0]);
            }
            _ if !is_affected => {}
            op if is_chain(op) || op == Op::CopyObject => {
                let own = view.ty(operands[0]);
                editor.inst_mut(at).ty =
                    if operands.len() == 1 { own } else { globals.chain_type(own, &operands[1..])? };
                is_retyped[at.index()] = true;
            }
            Op::Load if pointee(0)? != inst.ty => {
                let literals = editor.literals(at).to_vec();
                let loaded = editor.insert(at, Inst::new(Op::Load, pointee(0)?).at(inst.origin), &operands, &literals);
                let converted =
                    Converter { globals, editor: &mut editor, before: at, room }.convert(loaded, inst.ty)?;
                editor.replace(at, converted);
            }
            Op::Store => {
                let ty = pointee(0)?;
                let converted =
                    Converter { globals, editor: &mut editor, before: at, room }.convert(operands[1], ty)?;
                editor.set_operand(at, 1, converted);
            }
            Op::CopyMemory if pointee(0) != pointee(1) => {
                let target = pointee(0)?;
                if pointee(1).is_none() || !editor.literals(at).is_empty() {
                    return None;
                }
                let loaded = editor.before(at).at(inst.origin).load(globals, operands[1]);
                let converted = Converter { globals, editor: &mut editor, before: at, room }.convert(loaded, target)?;
                editor.rewrite(at, Op::Store, &[operands[0], converted], &[]);
            }
            _ => {}
        }
    }
    editor.finish();
    Some(())
}
