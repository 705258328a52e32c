//! Traces values back to the descriptor or input that they were loaded from. Neither ever changes, so a
//! copy of one can be read from the original at any later time.

use planish_ir::opcodes::is_chain;
use planish_ir::{Code, Decorations, Editor, Globals, Inst, Marks, Op, Value, Values, View};
use planish_spec::StorageClass;

/// How many copies and extracts a value is traced through.
const MAX_STEPS: usize = 16;

/// Whether the first operand must point to an image's descriptor or to an input, and not to a copy.
pub fn needs_address(op: Op) -> bool {
    matches!(op, Op::ImageTexelPointer | Op::InterpolateAtCentroid | Op::InterpolateAtSample | Op::InterpolateAtOffset)
}

/// Makes such instructions load the copy, so that its variable can be promoted.
pub fn take_by_value(globals: &Globals, body: &mut Code) -> bool {
    let mut editor = Editor::new(body);
    for at in editor.iter() {
        let Some(&pointer) = editor.values(at).first().filter(|_| needs_address(editor[at].op)) else { continue };
        let ty = View::new(globals, &editor).ty(pointer);
        if matches!(globals.storage_class(ty), Some(StorageClass::Function | StorageClass::Private)) {
            let copy = editor.before(at).load(globals, pointer);
            editor.set_operand(at, 0, copy);
        }
    }
    editor.finish()
}

/// Gives such instructions the address that their value came from. Returns whether there were any.
pub fn take_by_address(globals: &mut Globals, body: &mut Code) -> Result<bool, String> {
    let mut editor = Editor::new(body);
    for at in editor.iter() {
        let op = editor[at].op;
        let Some(&value) = editor.values(at).first().filter(|_| needs_address(op)) else { continue };
        if globals.storage_class(View::new(globals, &editor).ty(value)).is_none() {
            let (class, what) = match op {
                Op::ImageTexelPointer => (StorageClass::UniformConstant, "one descriptor"),
                _ => (StorageClass::Input, "one input"),
            };
            let address = address_of(globals, &mut editor, value, class, at);
            editor.set_operand(at, 0, address.ok_or_else(|| format!("the operand of {op} is not a copy of {what}"))?);
        }
    }
    Ok(editor.finish())
}

/// A pointer into `class` from which `value` could be loaded. New code goes before `position`.
fn address_of(globals: &mut Globals, editor: &mut Editor, value: Value, class: u32, position: Value) -> Option<Value> {
    let view = View::new(globals, editor);
    let (mut whole, mut path, mut marks) = (value, Vec::new(), Marks::empty());
    for _ in 0..MAX_STEPS {
        marks |= view.marks(whole);
        match view.op(whole) {
            Op::CopyObject => {}
            Op::CompositeExtract => path = [view.literals(whole), &path].concat(),
            _ => break,
        }
        whole = editor.resolve(view.values(whole)[0]);
    }
    if view.op(whole) != Op::Load {
        return None;
    }
    let pointer = editor.resolve(view.values(whole)[0]);
    if globals.storage_class(view.ty(pointer)) != Some(class) {
        return None;
    }
    if path.is_empty() {
        return Some(pointer);
    }
    let is_non_uniform = (marks | view.marks(pointer)).contains(Marks::NON_UNIFORM);
    let (ty, decorations) = (view.ty(value), if is_non_uniform { Decorations::NON_UNIFORM } else { Decorations::NONE });
    let operands: Values = [pointer].into_iter().chain(path.iter().map(|&index| globals.u32_constant(index))).collect();
    let chain = Inst::new(Op::AccessChain, globals.pointer_type(class, ty)).decorated(decorations);
    Some(editor.insert(position, chain, &operands, &[]))
}

/// Gives an access chain the storage class of its base, which may have been replaced.
pub fn follow_class(globals: &mut Globals, editor: &mut Editor, at: Value) {
    let view = View::new(globals, editor);
    if is_chain(view.op(at))
        && let Some(class) = globals.storage_class(view.ty(view.values(at)[0]))
        && globals.storage_class(view.ty(at)) != Some(class)
        && let Some(pointee) = globals.pointee(view.ty(at))
    {
        editor.inst_mut(at).ty = globals.pointer_type(class, pointee);
    }
}
