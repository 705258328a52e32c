//! Traces values back to the descriptor or input that they were loaded from. Neither ever changes, so a
//! copy of one can be read from the original at any later time.

use planish_ir::{Code, Decorations, Editor, Globals, Inst, Marks, Op, Structure, Value, Values, View};
use planish_spec::StorageClass;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::analysis::opcodes::is_chain;
use crate::analysis::summary::trace_pointers;
use crate::context::Context;

/// How many copies and extracts a value is traced through.
const MOST_STEPS: usize = 16;

/// Whether the first operand must point to an image's descriptor or to an input, and not to a copy.
pub fn needs_address(op: Op) -> bool {
    matches!(op, Op::ImageTexelPointer | Op::InterpolateAtCentroid | Op::InterpolateAtSample | Op::InterpolateAtOffset)
}

/// Makes such instructions load the copy, so that its variable can be promoted.
pub fn take_by_value(globals: &Globals, body: &mut Code) {
    let mut editor = Editor::new(body);
    for at in editor.iter() {
        let Some(&pointer) = editor.values(at).first().filter(|_| needs_address(editor[at].op)) else { continue };
        let ty = View::new(globals, &editor).ty(pointer);
        if let (Some(StorageClass::Function | StorageClass::Private), Some(pointee)) =
            (globals.storage_class(ty), globals.pointee(ty))
        {
            let copy = editor.insert(at, Inst::new(Op::Load, pointee), &[pointer], &[]);
            editor.set_operand(at, 0, copy);
        }
    }
    editor.finish();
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
    for _ in 0..MOST_STEPS {
        marks |= view.marks(whole);
        match view.op(whole) {
            Op::CopyObject => {}
            Op::CompositeExtract => drop(path.splice(..0, view.literals(whole).iter().copied())),
            _ => break,
        }
        whole = editor.resolve(view.values(whole)[0]);
    }
    let pointer = (view.op(whole) == Op::Load).then(|| editor.resolve(view.values(whole)[0]))?;
    (globals.storage_class(view.ty(pointer)) == Some(class)).then_some(())?;
    if path.is_empty() {
        return Some(pointer);
    }
    let is_non_uniform = (marks | view.marks(pointer)).contains(Marks::NON_UNIFORM);
    let (ty, decorations) = (view.ty(value), if is_non_uniform { Decorations::NON_UNIFORM } else { Decorations::NONE });
    let operands: Values = [pointer].into_iter().chain(path.iter().map(|&index| globals.u32_constant(index))).collect();
    let chain = Inst::new(Op::AccessChain, globals.pointer_type(class, ty)).decorated(decorations);
    Some(editor.insert(position, chain, &operands, &[]))
}

/// Reads descriptors from their array, and not from a value or a variable that is a copy of it.
pub fn forward_copies(cx: &mut Context, body: &mut Code) -> bool {
    let initialisations = initialisations(cx, body);
    let (globals, mut editor) = (&mut *cx.globals, Editor::new(body));
    let mut originals: FxHashMap<Value, Value> = FxHashMap::default();
    for at in editor.iter() {
        if let Some(&original) = editor.values(at).first().and_then(|variable| originals.get(variable)) {
            editor.set_operand(at, 0, original);
        }
        match editor[at].op {
            Op::Store if initialisations.contains(&at) => {
                let (variable, stored) = (editor.values(at)[0], editor.values(at)[1]);
                if let Some(original) = address_of(globals, &mut editor, stored, StorageClass::UniformConstant, at) {
                    originals.insert(variable, original);
                    editor.remove(at);
                }
            }
            Op::CompositeExtract => {
                if globals.has_handle(editor[at].ty)
                    && let Some(original) = address_of(globals, &mut editor, at, StorageClass::UniformConstant, at)
                {
                    editor.rewrite(at, Op::Load, &[original], &[]);
                }
            }
            _ => follow_class(globals, &mut editor, at),
        }
    }
    editor.finish()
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

/// The stores that fill a variable of handles, if all else that uses it is a load that the store dominates.
fn initialisations(cx: &Context, body: &Code) -> FxHashSet<Value> {
    let view = cx.view(body);
    let holds_handles = |&at: &Value| view.globals.pointee(view.ty(at)).is_some_and(|ty| view.globals.has_handle(ty));
    let privates: Vec<Value> = cx.owned_privates(body).into_iter().filter(holds_handles).collect();
    let locals: Vec<Value> = body.find_all(Op::Variable).filter(holds_handles).collect();
    let variables: Vec<Value> = privates.iter().chain(&locals).copied().collect();
    let mut users: Vec<Vec<Value>> = vec![Vec::new(); variables.len()];
    let roots = trace_pointers(body, &privates, &locals, |variable, user, _| users[variable].push(user));
    for chain in body.iter().filter(|&at| is_chain(body[at].op)) {
        roots.of(chain).into_iter().for_each(|variable| users[variable].push(chain));
    }
    let structure = Structure::of(body);
    let initialisation = |(&variable, users): (&Value, &Vec<Value>)| {
        let (&store, rest) = users.split_first()?;
        let only_reads = |&user: &Value| {
            (body[user].op == Op::Load || (is_chain(body[user].op) && body.values(user).len() > 1))
                && store < user
                && structure.is_visible(store, user)
        };
        (body[store].op == Op::Store && body.values(store)[0] == variable && rest.iter().all(only_reads))
            .then_some(store)
    };
    variables.iter().zip(&users).filter_map(initialisation).collect()
}
