//! Whether an instruction may run where it would not have: the effects table, plus the loads and access chains
//! that are provably in bounds.

use std::cell::OnceCell;

use planish_ir::opcodes::is_chain;
use planish_ir::{Effects, Marks, Memory, Op, Shape, Structure, Value, View};
use planish_spec::StorageClass;
use rustc_hash::FxHashSet;

use super::effect_map::EffectMap;
use super::poison::may_be_poison;
use super::range;

pub struct Speculation<'a> {
    structure: &'a Structure,
    effect_map: &'a EffectMap,
    /// The buffers that the function reads whenever it runs. Any other may have no descriptor.
    bound: OnceCell<FxHashSet<Value>>,
}

impl<'a> Speculation<'a> {
    pub fn new(structure: &'a Structure, effect_map: &'a EffectMap) -> Speculation<'a> {
        Speculation { structure, effect_map, bound: OnceCell::new() }
    }

    fn is_bound(&self, view: View, buffer: Value) -> bool {
        let find = || {
            let certain =
                self.structure.level(view.body, view.body.start()).take_while(|&at| self.effect_map.completes(at));
            let loads = certain.filter(|&at| view.body[at].op == Op::Load);
            loads.map(|load| view.place(view.values(load)[0]).root).filter(|root| !root.is_local()).collect()
        };
        self.bound.get_or_init(find).contains(&buffer)
    }

    /// The caller must still see that nothing writes what it reads.
    #[inline]
    pub fn allows(&self, view: View, at: Value, effects: Effects) -> bool {
        effects.is_speculatable()
            || match view.op(at) {
                _ if !effects.is_movable() || view.marks(at).contains(Marks::OTHER) => false,
                Op::Load => self.is_safe_load(view, at, effects),
                Op::AccessChain => is_in_bounds(view, at, true),
                _ => false,
            }
    }

    fn is_safe_load(&self, view: View, load: Value, effects: Effects) -> bool {
        let pointer = view.values(load)[0];
        let root = base_and_indices(view, pointer).0;
        // An extra read of shared memory could be a data race.
        if effects.reads.intersects(Memory::SHARED) || view.op(root) != Op::Variable {
            return false;
        }
        // A buffer may be bound shorter than an array in it, and an input array may be partly written.
        match view.literals(root)[0] {
            StorageClass::Function | StorageClass::Private | StorageClass::PushConstant => {
                is_in_bounds(view, pointer, true)
            }
            StorageClass::Input => is_in_bounds(view, pointer, false),
            StorageClass::Uniform | StorageClass::StorageBuffer => {
                self.is_bound(view, root) && is_in_bounds(view, pointer, false)
            }
            _ => false,
        }
    }
}

fn base_and_indices<'a>(view: View<'a>, pointer: Value) -> (Value, &'a [Value]) {
    match view.values(pointer) {
        [base, indices @ ..] if is_chain(view.op(pointer)) => (*base, indices),
        _ => (pointer, &[]),
    }
}

/// Whether a pointer lies within its variable wherever its operands are defined.
fn is_in_bounds(view: View, pointer: Value, trusts_arrays: bool) -> bool {
    let (globals, (base, indices)) = (view.globals, base_and_indices(view, pointer));
    let step = |ty, &index: &Value| {
        let highest = u32::try_from(range::of_value(view, index).max).ok()?;
        let is_trusted = trusts_arrays || !matches!(globals.shape(ty), Shape::Array { .. });
        let is_signed_safe = globals.int_width(view.ty(index)).is_some_and(|width| width >= 32 || highest < 128);
        // A mask bounds every value but poison.
        globals.member_in_bounds(ty, highest).filter(|_| is_trusted && is_signed_safe && !may_be_poison(view, index))
    };
    view.op(base) == Op::Variable
        && globals.pointee(view.ty(base)).and_then(|ty| indices.iter().try_fold(ty, step)).is_some()
}
