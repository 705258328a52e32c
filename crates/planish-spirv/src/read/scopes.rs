//! SPIR-V lets a value be used wherever it dominates, and a nested branch leave a selection. The IR
//! allows neither, so this rewrites both.

use std::collections::VecDeque;

use planish_ir::{Code, Construct, Editor, Globals, Op, Shape, Structure, Value, ValueMap, Values, View};
use planish_spec::StorageClass;
use rustc_hash::FxHashMap;

use super::{Result, malformed, unsupported};
use crate::limits::Growth;

/// `offset` is that of the function, for errors.
pub fn repair(globals: &Globals, body: &mut Code, offset: usize) -> Result<()> {
    let mut structure = Structure::of(body);
    if wrap_selections(body, &structure) {
        structure = Structure::of(body);
    }
    export_values(globals, body, &structure, offset)
}

/// Puts a `Block` round each `If` that is left from further in than its own arms.
fn wrap_selections(body: &mut Code, structure: &Structure) -> bool {
    let mut editor = Editor::new(body);
    for construct in structure.inside_out() {
        if editor[construct].op != Op::If
            || structure.exits(construct).all(|exit| structure.parent(exit) == Some(construct))
        {
            continue;
        }
        // The results of the `If` become the block's.
        let results = editor.next(structure.end(construct));
        let mut b = editor.before(construct);
        let block = b.block();
        b.move_before(results);
        b.mark(Op::Unreachable);
        b.close();
        for exit in structure.exits(construct) {
            editor.retarget(exit, block);
        }
    }
    editor.finish()
}

/// An operand of `user` that must be made to name `value`, as it is seen from `position`.
struct Use {
    user: Value,
    /// `None` adds an operand.
    operand: Option<usize>,
    value: Value,
    position: Value,
}

/// Passes each value that outlives a construct out as one of its results. Pointers and images cannot
/// be results, so they are made again where they are used, from operands that can.
fn export_values(globals: &Globals, body: &mut Code, structure: &Structure, offset: usize) -> Result<()> {
    let error = |cause: &str| malformed(offset, format_args!("in this function, a value is used {cause}"));
    let too_much = || unsupported(offset, "the values that outlive their constructs are past the limit on growth");
    let mut growth = Growth::of(body.len());
    let mut uses = VecDeque::new();
    // Where each value that has been passed goes out of scope, for a quick test of each user.
    let mut scope_ends = ValueMap::new(body, body.start());
    *scope_ends.spare_mut() = body.end();
    for (user, inst) in body.entries() {
        let mut is_suspect = inst.op == Op::Case;
        body.visit_padded(inst, |operand| is_suspect |= scope_ends[operand] <= user);
        scope_ends[user] = structure.region_of(user).map_or(body.end(), |region| region.terminator.next());
        if !is_suspect {
            continue;
        }
        let position = structure.use_position(body, user);
        for (operand, &value) in body.values(user).iter().enumerate() {
            if !structure.is_visible(value, position) || !value.precedes(position) {
                uses.push_back(Use { user, operand: Some(operand), value, position });
            }
        }
    }
    if uses.is_empty() {
        return Ok(());
    }

    let mut editor = Editor::new(body);
    let mut exported: FxHashMap<(Construct, Value), Value> = FxHashMap::default();
    // What each new result or copy stands for.
    let mut originals: FxHashMap<Value, Value> = FxHashMap::default();
    // The last result of each construct that has gained one, and the arguments that each exit gains.
    let mut last_results: FxHashMap<Construct, Value> = FxHashMap::default();
    let mut gained: FxHashMap<Value, Values> = FxHashMap::default();
    // First in, first out: each exit gains its arguments in the order in which the results were added.
    while let Some(Use { user, operand, value, position }) = uses.pop_front() {
        let waiting = uses.len();
        let visible = if !value.precedes(position) {
            return Err(error("where its definition does not dominate"));
        } else if structure.is_visible(value, position) {
            value
        } else if can_repeat(View::new(globals, &editor), value) {
            let values = editor.operands(value);
            let copy = editor.insert_copy(if editor[user].op == Op::Case { position } else { user }, value, &values);
            // Its own operands may already have been rewritten for another position.
            let operands = values.into_iter().map(|value| *originals.get(&value).unwrap_or(&value)).enumerate();
            uses.extend(operands.map(|(operand, value)| Use { user: copy, operand: Some(operand), value, position }));
            copy
        } else if globals.shape(editor[value].ty) == Shape::Void {
            return Err(unsupported(offset, "a result that is not a value is used after its construct"));
        } else {
            let mut enclosing = structure.ancestors(value);
            let closed = enclosing
                .find(|&construct| structure.is_visible(construct, position))
                .filter(|&c| structure.end(c) < position);
            let construct = closed.ok_or_else(|| error("in another branch than its own"))?;
            *exported.entry((construct, value)).or_insert_with(|| {
                uses.extend(structure.exits(construct).map(|exit| Use {
                    user: exit,
                    operand: None,
                    value,
                    position: exit,
                }));
                let end = structure.end(construct);
                let last = last_results.entry(construct).or_insert_with(|| editor.previous(editor.after_params(end)));
                let (following, ty) = (editor.next(*last), editor[value].ty);
                *last = editor.before(following).param(ty);
                *last
            })
        };
        originals.insert(visible, value);
        growth.take(uses.len() - waiting).ok_or_else(too_much)?;
        match operand {
            Some(operand) => editor.set_operand(user, operand, visible),
            None => gained.entry(user).or_default().push(visible),
        }
    }
    for (&exit, arguments) in gained.iter() {
        editor.append_values(exit, arguments);
    }
    editor.finish();
    Ok(())
}

fn can_repeat(view: View, value: Value) -> bool {
    let effects = view.effects(value);
    // A handle never changes. Any other load stays above the stores that follow it.
    let loads_data = view.op(value) == Op::Load
        && view.globals.storage_class(view.ty(view.values(value)[0])) != Some(StorageClass::UniformConstant);
    !view.globals.is_first_class(view.ty(value)) && view.op(value) != Op::Param && effects.is_movable() && !loads_data
}
