//! Finds the variables that are copies of memory which outlasts their reads.

use std::cell::OnceCell;

use planish_ir::analysis::{Across, Uniformity};
use planish_ir::{Code, Memory, Op, Role, Shape, Structure, Value, View};
use planish_spec::binary::Version;
use planish_spec::{Dim, StorageClass};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::analysis::alias::{are_other_buffers, may_alias};
use crate::analysis::effect_map::EffectMap;
use crate::analysis::indices_of;
use crate::analysis::parts::{Part, Parts, Path, are_alike};
use crate::analysis::summary::trace_pointers;
use crate::context::{Analyses, Context};
use crate::passes::partial_load::source_of;

/// With more writes than this between a copy and its last read, one is taken to change the original.
const MAX_WRITES: usize = 32;
/// Without `CopyLogical`, each read of an aggregate in another layout is rebuilt member by member. Those reads may
/// come to this many times the variable.
const MAX_REBUILDS: usize = 8;
/// How many members may be converted or compared for one variable.
pub const MAX_MEMBERS: usize = 1 << 16;

/// A variable that holds the part at `path` of what `read` reads.
pub struct LocalCopy {
    pub read: Value,
    pub path: Path,
    pub stores: Vec<Value>,
    pub loads: Vec<Value>,
}

struct Variable {
    value: Value,
    stores: Vec<Value>,
    loads: Vec<Value>,
    escapes: bool,
}

struct Planner<'a> {
    view: View<'a>,
    structure: &'a Structure,
    effect_map: &'a EffectMap,
    parts: Option<Parts>,
    uniformity: OnceCell<Uniformity>,
    /// The instructions that may write each class of memory, in order.
    writers: FxHashMap<Memory, Vec<Value>>,
}

pub fn find(cx: &Context, body: &Code, analyses: &Analyses) -> Vec<LocalCopy> {
    let view = cx.view(body);
    let is_indexable = |shape: Shape| matches!(shape, Shape::Struct | Shape::Array { .. } | Shape::Matrix { .. });
    let is_candidate =
        |&at: &Value| view.globals.pointee(view.ty(at)).is_some_and(|ty| is_indexable(view.globals.shape(ty)));
    let privates: Vec<Value> = cx.owned_privates(body).into_iter().filter(is_candidate).collect();
    let locals: Vec<Value> = body.find_all(Op::Variable).filter(is_candidate).collect();
    if privates.is_empty() && locals.is_empty() {
        return Vec::new();
    }
    let parts = Parts::of(view, is_indexable, true);
    if parts.is_none() && !body.contains_op(Op::CopyMemory) {
        return Vec::new();
    }
    let mut planner = Planner {
        view,
        structure: &analyses.structure,
        effect_map: analyses.effect_map(view),
        parts,
        uniformity: OnceCell::new(),
        writers: FxHashMap::default(),
    };
    let (mut copies, mut forwarded) = (Vec::new(), FxHashSet::default());
    for variable in filled_and_then_read(view, &analyses.structure, &privates, &locals) {
        // The copy of a copy waits for the next run, when it has become a copy of the original.
        let is_current = |copy: &LocalCopy| !forwarded.contains(&view.place(source_of(view, copy.read)).root);
        let value = variable.value;
        if let Some(copy) = planner.as_copy(variable).filter(is_current) {
            forwarded.insert(value);
            copies.push(copy);
        }
    }
    copies
}

/// The variables whose stores all dominate their loads, in the order in which they are filled.
fn filled_and_then_read(view: View, structure: &Structure, privates: &[Value], locals: &[Value]) -> Vec<Variable> {
    let unused = |&value: &Value| Variable { value, stores: Vec::new(), loads: Vec::new(), escapes: false };
    let mut variables: Vec<Variable> = privates.iter().chain(locals).map(unused).collect();
    trace_pointers(view.body, privates, locals, |index, user, position| {
        let variable = &mut variables[index];
        match (view.op(user), position) {
            (Op::Load, 0) if view.is_plain_access(user) => variable.loads.push(user),
            (Op::Store | Op::CopyMemory, 0) if view.is_plain_access(user) => variable.stores.push(user),
            _ => variable.escapes = true,
        }
    });
    variables.retain(|Variable { stores, loads, escapes, .. }| {
        let (Some(&first), Some(&last)) = (loads.first(), loads.last()) else { return false };
        !escapes && !stores.is_empty() && stores.iter().all(|&store| store < first && structure.is_visible(store, last))
    });
    variables.sort_by_key(|variable| variable.stores[0]);
    variables
}

impl Planner<'_> {
    fn as_copy(&mut self, variable: Variable) -> Option<LocalCopy> {
        let Part { load: read, path } = self.contents(&variable)?;
        let Variable { value, stores, loads, .. } = variable;
        let copy = LocalCopy { read, path, stores, loads };
        let is_legal = self.allows_indices(&copy) && self.is_unchanged(&copy);
        (is_legal && self.is_cheap_to_convert(value, &copy)).then_some(copy)
    }

    fn is_cheap_to_convert(&self, variable: Value, copy: &LocalCopy) -> bool {
        let (view, globals) = (self.view, self.view.globals);
        let own = globals.pointee(view.ty(variable));
        let original =
            globals.pointee(view.ty(source_of(view, copy.read))).and_then(|ty| globals.part_type(ty, &copy.path));
        if own == original || globals.features.version >= Version::new(1, 4) {
            return true;
        }
        let large = copy.loads.iter().map(|&load| view.ty(load)).filter(|&ty| globals.is_large_aggregate(ty));
        let rebuilt: usize = large.map(|ty| globals.leaves(ty) as usize).sum();
        own.is_some_and(|ty| rebuilt <= MAX_REBUILDS * globals.leaves(ty) as usize)
    }

    /// The part of memory that the stores to a variable, together, fill it with.
    fn contents(&self, variable: &Variable) -> Option<Part> {
        let (view, globals) = (self.view, self.view.globals);
        let ty = globals.pointee(view.ty(variable.value))?;
        if let [only] = variable.stores[..]
            && view.op(only) == Op::CopyMemory
        {
            let is_whole = view.values(only)[0] == variable.value;
            let has_same_type = globals.pointee(view.ty(source_of(view, only))) == Some(ty);
            return (is_whole && has_same_type).then(|| Part { load: only, path: Path::new() });
        }
        let (mut whole, mut filled) = (None, Vec::with_capacity(variable.stores.len()));
        for &store in &variable.stores {
            let part = self.parts.as_ref()?.get(view.values(store)[1]).filter(|_| view.op(store) == Op::Store)?;
            let constant = |&index: &Value| u32::try_from(globals.as_int(index)?).ok();
            let target: Path =
                indices_of(view.body, view.values(store)[0]).iter().map(constant).collect::<Option<_>>()?;
            let path = part.path.strip_suffix(&target[..])?;
            if *whole.get_or_insert((part.load, path)) != (part.load, path) {
                return None;
            }
            // An array that is filled from a struct may have a run-time index, and the struct may not.
            let (mut own, mut original) = (ty, globals.part_type(view.ty(part.load), path)?);
            for &index in &target {
                if !are_alike(globals, own, original) {
                    return None;
                }
                (own, original) = (globals.member_in_bounds(own, index)?, globals.member_type(original, index)?);
            }
            filled.push((target, globals.leaves(own)));
        }
        filled.sort_unstable();
        let overlaps = filled.windows(2).any(|pair| pair[1].0.starts_with(&pair[0].0));
        let leaves = filled.iter().fold(0, |sum: u32, (_, leaves)| sum.saturating_add(*leaves));
        let (load, path) = whole.filter(|_| !overlaps && leaves == globals.leaves(ty))?;
        Some(Part { load, path: Path::from_slice(path) })
    }

    /// Each invocation may index its own copy as it likes. Vulkan has them all agree on an index into the push
    /// constants, or on one that chooses a buffer.
    fn allows_indices(&self, copy: &LocalCopy) -> bool {
        let (view, source) = (self.view, source_of(self.view, copy.read));
        let is_descriptor_array =
            copy.path.is_empty() && !source.is_local() && view.globals.is_descriptor_array(source);
        let restricted = match view.globals.storage_class(view.ty(source)) {
            Some(StorageClass::PushConstant) => usize::MAX,
            Some(StorageClass::Uniform | StorageClass::StorageBuffer) if is_descriptor_array => 1,
            _ => return true,
        };
        let uniformity =
            || self.uniformity.get_or_init(|| Uniformity::of_function(view, self.structure, Across::Command));
        copy.loads.iter().all(|&load| {
            let indices = indices_of(view.body, view.values(load)[0]);
            indices.into_iter().take(restricted).all(|index| !index.is_local() || uniformity().is_uniform(index))
        })
    }

    /// Whether the original still holds what was copied at each of the loads.
    fn is_unchanged(&mut self, copy: &LocalCopy) -> bool {
        let (view, structure, effect_map) = (self.view, self.structure, self.effect_map);
        let source = source_of(view, copy.read);
        let own = view.place(source).memory;
        let memory = match view.globals.storage_class(view.ty(source)) {
            Some(StorageClass::Uniform | StorageClass::StorageBuffer | StorageClass::ShaderRecordBufferKHR) => {
                Memory::BUFFER
            }
            _ => own,
        };
        // A load in a loop comes after all the rest of that loop, on the second trip.
        let last = copy.loads[copy.loads.len() - 1];
        let entered = structure.ancestors(last).take_while(|&construct| copy.read < construct);
        let end =
            entered.filter(|&construct| view.op(construct) == Op::Loop).last().map_or(last, |at| structure.end(at));
        let writers = self.writers.entry(memory).or_insert_with(|| {
            let writes =
                |&at: &Value| effect_map.effects(at).writes.intersects(memory) && view.body.role(at) == Role::Plain;
            view.body.iter().filter(writes).collect()
        });
        let between = &writers[writers.partition_point(|&at| at <= copy.read)..writers.partition_point(|&at| at < end)];
        let is_elsewhere = |&writer: &Value| match view.op(writer) {
            Op::Store if !view.is_plain_access(writer) => false,
            // `may_alias` takes read-only memory to be apart from all other.
            Op::Store if own != memory => are_other_buffers(view, view.values(writer)[0], source),
            Op::Store => !may_alias(view, view.values(writer)[0], source),
            _ => memory == Memory::BUFFER && spares_buffers(view, writer),
        };
        between.len() <= MAX_WRITES + copy.stores.len() && between.iter().all(is_elsewhere)
    }
}

/// Whether an instruction that the effect model takes to write buffers leaves them as they are.
fn spares_buffers(view: View, at: Value) -> bool {
    match view.op(at) {
        Op::ImageWrite => {
            let dimension = view.globals.literals(view.ty(view.values(at)[0]).0).first();
            view.is_plain_access(at) && dimension.is_some_and(|&dimension| dimension != Dim::Buffer)
        }
        Op::SetMeshOutputsEXT | Op::EmitVertex | Op::EndPrimitive | Op::EmitStreamVertex | Op::EndStreamPrimitive => {
            true
        }
        op => op.name().is_some_and(|name| name.starts_with("RayQuery")),
    }
}
