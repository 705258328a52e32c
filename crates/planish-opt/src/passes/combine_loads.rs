//! Loads push constants, and input vectors, once and whole.
//!
//! ```text
//! a = Load (AccessChain p 0); b = Load (AccessChain p 3)         w = Load p; a = w.0; b = w.3
//! ```
//!
//! Each access then takes one instruction instead of two. Such memory never changes, and drivers read only
//! the members that are used. A pipeline need only cover the push constants that a shader uses, with one
//! range, so they are loaded whole only if the first and the last are used already. The whole load goes
//! where all its uses can see it, and no further up. The cost is linear.

use planish_ir::{Code, Editor, Globals, Inst, Marks, Op, Shape, Type, Value, View};
use planish_spec::{Decoration, StorageClass};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::context::{Context, Known};

/// Push constants rarely have more than 256 bytes.
const MOST_LEAVES: u32 = 64;

type Path = SmallVec<[u32; 4]>;

pub fn run(cx: &mut Context, body: &mut Code, known: &Known) -> bool {
    let (view, structure) = (cx.view(body), &known.structure);
    let mut groups: Vec<(Value, Vec<(Value, Path)>)> = Vec::new();
    let mut positions = FxHashMap::default();
    for load in body.find_all(Op::Load) {
        if let Some((variable, path)) = member_loaded(view, load) {
            let position = *positions.entry(variable).or_insert(groups.len());
            groups.extend((position == groups.len()).then(|| (variable, Vec::new())));
            groups[position].1.push((load, path));
        }
    }
    let mut editor = Editor::new(body);
    for (variable, loads) in groups {
        let [(first, _), .., (last, _)] = loads[..] else { continue };
        let Some(ty) = cx.globals.pointee(cx.globals[variable].ty) else { continue };
        if !spans_block(cx.globals, ty, &loads) {
            continue;
        }
        let place = [first]
            .into_iter()
            .chain(structure.ancestors(first))
            .find(|&at| structure.is_visible(at, last))
            .unwrap_or(first);
        let whole = editor.insert(place, Inst::new(Op::Load, ty), &[variable], &[]);
        for (load, path) in loads {
            match path.is_empty() {
                true => editor.replace(load, whole),
                false => editor.rewrite(load, Op::CompositeExtract, &[whole], &path),
            }
        }
    }
    editor.finish()
}

/// Whether the members with the lowest and the highest offset are loaded, or there are no offsets.
fn spans_block(globals: &Globals, ty: Type, loads: &[(Value, Path)]) -> bool {
    let offsets = || globals.notes.on_members(globals[ty.0].decorations, Decoration::Offset);
    let ends = [offsets().min_by_key(|&(_, offset)| offset), offsets().max_by_key(|&(_, offset)| offset)];
    ends.into_iter()
        .flatten()
        .all(|(member, _)| loads.iter().any(|(_, path)| path.first().is_none_or(|&first| first == member)))
}

/// The variable that a load reads and the member of it, if the whole could be read instead.
fn member_loaded(view: View, load: Value) -> Option<(Value, Path)> {
    let (globals, pointer) = (view.globals, view.values(load)[0]);
    let (variable, indices) = match view.definition(pointer) {
        (Op::AccessChain, [base, indices @ ..]) => (*base, indices),
        _ => (pointer, &[][..]),
    };
    if variable.is_local() || globals[variable].op != Op::Variable {
        return None;
    }
    let ty = globals.pointee(globals[variable].ty)?;
    let is_suitable = match globals.literals(variable)[0] {
        StorageClass::PushConstant => globals.leaves(ty) <= MOST_LEAVES && !globals.has_pointer(ty),
        StorageClass::Input => matches!(globals.shape(ty), Shape::Vector { .. }),
        _ => false,
    };
    if !is_suitable
        || !globals.is_first_class(ty)
        || !Marks::RELAXED.contains(view.marks(load))
        || !view.effects(load).is_movable()
    {
        return None;
    }
    let mut path = Path::new();
    indices.iter().try_fold(ty, |ty, &index| {
        let index = u32::try_from(globals.as_int(index)?).ok()?;
        path.push(index);
        globals.member_in_bounds(ty, index)
    })?;
    Some((variable, path))
}
