//! Builds an aggregate that is needed whole from loads of its members, where other tools cannot read it in one.
//!
//! ```text
//! a = CopyLogical (Load p)          a = CompositeConstruct (Load (AccessChain p 0)) (Load (AccessChain p 1))
//! ```
//!
//! | the load is of | because |
//! | --- | --- |
//! | a whole block, unless it is stored to another | HLSL cannot name it, and reflection finds no member used |
//! | a small aggregate whose layout then changes | naga has no `CopyLogical` |
//! | a small array in a buffer | SPIRV-Cross writes HLSL that does not compile |
//! | a small array of built-ins | GLSL gives its elements another type |
//!
//! The new loads stand where the old one did. It runs last, since `forward-copies` traces a copy only to one load.
//! The cost is linear.

use planish_ir::{Code, Editor, FunctionId, Globals, Inst, Memory, Module, Op, Shape, Type, Value, Values, View};
use planish_spec::{Decoration, StorageClass};
use rustc_hash::FxHashMap;

use super::partial_load;
use crate::analysis::calls::CallGraph;
use crate::analysis::parts::{Path, are_alike};
use crate::context::Goal;

/// The most scalars in a small aggregate.
const MAX_LEAVES: u32 = 64;
/// The most members of a block that is split.
const MAX_MEMBERS: u32 = 256;
/// It bounds the recursion.
const MAX_DEPTH: usize = 8;

/// The users of a load.
#[derive(Default)]
struct Uses {
    conversions: Vec<Value>,
    has_others: bool,
    is_stored_to_block: bool,
}

pub fn run(module: &mut Module, calls: &CallGraph, _: Goal) -> Vec<FunctionId> {
    let Module { globals, functions, .. } = module;
    calls.order.iter().copied().filter(|&index| split_in(globals, &mut functions[index].body)).collect()
}

fn split_in(globals: &mut Globals, body: &mut Code) -> bool {
    let view = View::new(globals, body);
    let is_candidate = |&load: &Value| {
        globals.is_aggregate(view.ty(load))
            && globals.is_first_class(view.ty(load))
            && !Memory::LOCAL.contains(view.place(view.values(load)[0]).memory)
            && view.is_plain_access(load)
    };
    let loads: Vec<Value> = body.find_all(Op::Load).filter(is_candidate).collect();
    if loads.is_empty() {
        return false;
    }
    let mut chosen: Vec<(Value, Uses)> = loads.iter().copied().zip(uses_of(view, &loads)).collect();
    chosen.retain(|(load, uses)| is_wanted(view, *load, uses));
    let mut editor = Editor::new(body);
    for (load, uses) in chosen {
        Splitter { globals, editor: &mut editor, load, parts: FxHashMap::default() }.split(&uses);
    }
    editor.finish()
}

fn uses_of(view: View, loads: &[Value]) -> Vec<Uses> {
    let mut all: Vec<Uses> = loads.iter().map(|_| Uses::default()).collect();
    for user in loads[0].until(view.body.end()) {
        for index in view.values(user).iter().filter_map(|operand| loads.binary_search(operand).ok()) {
            let uses = &mut all[index];
            if view.op(user) == Op::CopyLogical && view.is_transparent(view.inst(user)) {
                uses.conversions.push(user);
            } else {
                uses.has_others = true;
                uses.is_stored_to_block |= view.op(user) == Op::Store && is_block(view, view.values(user)[0]);
            }
        }
    }
    all
}

/// A front end may give a local copy the very type of a block.
fn is_block(view: View, pointer: Value) -> bool {
    view.globals.pointee(view.ty(pointer)).is_some_and(|ty| view.globals.is_block(ty))
        && !Memory::LOCAL.contains(view.place(pointer).memory)
}

fn is_wanted(view: View, load: Value, uses: &Uses) -> bool {
    let (globals, ty, pointer) = (view.globals, view.ty(load), view.values(load)[0]);
    if is_block(view, pointer) {
        return !uses.is_stored_to_block && globals.member_count(ty).is_some_and(|count| count <= MAX_MEMBERS);
    }
    let is_built_in = !pointer.is_local() && globals.decoration(pointer, Decoration::BuiltIn).is_some();
    let class = globals.storage_class(view.ty(pointer));
    let is_in_buffer = matches!(class, Some(StorageClass::Uniform | StorageClass::StorageBuffer));
    let is_array = matches!(globals.shape(ty), Shape::Array { .. });
    is_small(globals, ty) && (!uses.conversions.is_empty() || (is_array && (is_in_buffer || is_built_in)))
}

fn is_small(globals: &Globals, ty: Type) -> bool {
    globals.leaves(ty) <= MAX_LEAVES && globals.member_count(ty).is_some_and(|count| (1..=MAX_LEAVES).contains(&count))
}

struct Splitter<'a, 'b> {
    globals: &'a mut Globals,
    editor: &'a mut Editor<'b>,
    /// The load that is being replaced, and each part of it that has been made, by its path and type.
    load: Value,
    parts: FxHashMap<(Path, Type), Value>,
}

impl Splitter<'_, '_> {
    fn split(&mut self, uses: &Uses) -> Option<()> {
        let load = self.load;
        for &conversion in &uses.conversions {
            let built = self.part(&Path::new(), self.editor[conversion].ty)?;
            self.editor.replace(conversion, built);
        }
        if uses.has_others {
            let built = self.part(&Path::new(), self.editor[load].ty)?;
            self.editor.replace(load, built);
        } else {
            self.editor.remove(load);
        }
        Some(())
    }

    /// The part of the load that `path` leads to, as a value of the type `wanted`.
    fn part(&mut self, path: &Path, wanted: Type) -> Option<Value> {
        if let Some(&made) = self.parts.get(&(path.clone(), wanted)) {
            return Some(made);
        }
        let (globals, load) = (&mut *self.globals, self.editor[self.load]);
        let (own, origin) = (globals.part_type(load.ty, path)?, globals.notes.location_of(load.origin));
        if !are_alike(globals, own, wanted) {
            return None;
        }
        let is_awkward = own != wanted || matches!(globals.shape(own), Shape::Array { .. });
        let made = if path.is_empty() || (is_awkward && is_small(globals, own) && path.len() < MAX_DEPTH) {
            let mut members = Values::new();
            for index in 0..globals.member_count(own)? {
                let inner: Path = path.iter().copied().chain([index]).collect();
                members.push(self.part(&inner, self.globals.member_type(wanted, index)?)?);
            }
            self.editor.before(self.load).at(origin).construct(wanted, &members)
        } else if own == wanted {
            let indices: Values = path.iter().map(|&index| self.globals.index_constant(index)).collect();
            let like = Inst::untyped(Op::Nop).at(origin);
            partial_load::insert(self.globals, self.editor, self.load, self.load, &indices, like)?
        } else {
            let loaded = self.part(path, own)?;
            self.editor.before(self.load).at(origin).compute(Op::CopyLogical, wanted, &[loaded], &[])
        };
        self.parts.insert((path.clone(), wanted), made);
        Some(made)
    }
}
