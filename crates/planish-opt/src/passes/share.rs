//! Computes once what several branches compute.
//!
//! ```text
//! If c { a = Load p; .. } else { b = Load p; .. }                a = Load p; If c { .. } else { .. }
//! If c { x = IMul u v; .. }  y = IMul u v                        x = IMul u v; If c { .. }
//! ```
//!
//! When an instruction equals an earlier one that is out of scope, the earlier moves up to where both can
//! see it. That is legal if both arms of an `If` were certain to run it with nothing written first, or if
//! it may be speculated. What depends on the active invocations never moves. The cost is linear.

use planish_ir::opcodes::cost;
use planish_ir::{Code, Construct, Editor, InstTable, Op, Role, Structure, Type, Value, View};
use rustc_hash::FxHashMap;

use crate::analysis::effect_map::EffectMap;
use crate::analysis::speculation::Speculation;
use crate::context::{Analyses, Context, Goal};

/// For speed, a speculated value may have to stay in a register across this many instructions.
const MAX_DISTANCE: usize = 64;

/// How much of each arm is certain to run once it has started.
struct Reaches<'a> {
    structure: &'a Structure,
    effect_map: &'a EffectMap,
    /// By marker: the last instruction that is certain to run, and the last before which nothing is written either.
    arms: FxHashMap<Value, [Value; 2]>,
}

impl Reaches<'_> {
    fn is_certain(&mut self, body: &Code, at: Value, must_be_untouched: bool) -> bool {
        let Some(arm) = self.structure.region_of(at) else { return false };
        let find = || {
            let level = || self.structure.level(body, arm.marker.next());
            let stop = level().find(|&at| !self.effect_map.completes(at)).unwrap_or(arm.terminator);
            let write = level().find(|&at| at == stop || !self.effect_map.effects(at).writes.is_empty());
            [stop, write.unwrap_or(stop)]
        };
        at <= self.arms.entry(arm.marker).or_insert_with(find)[usize::from(must_be_untouched)]
    }
}

pub fn run(cx: &mut Context, body: &mut Code, analyses: &Analyses) -> bool {
    let structure = &analyses.structure;
    if structure.depth == 0 {
        return false;
    }
    let effect_map = analyses.effect_map(cx.view(body));
    let speculation = Speculation::new(structure, effect_map);
    // What each instruction stands just before, if it has moved, or else itself.
    let mut homes: Vec<Value> = body.iter().collect();
    let mut reaches = Reaches { structure, effect_map, arms: FxHashMap::default() };
    let movable = body.select(|at, inst| {
        effect_map.effects(at).is_movable() & (inst.ty != Type::NONE) & !Role::is_structural(inst.op)
    });
    let mut table = InstTable::with_capacity(movable.len());
    let mut editor = Editor::new(body);
    for at in movable {
        editor.refresh(at);
        let entry = table.entry_of(&editor, at);
        if *entry == at {
            continue;
        }
        let (first, home, effects) = (*entry, homes[entry.index()], effect_map.effects(at));
        let is_visible = structure.is_visible(home, at);
        let closed = || structure.ancestors(home).find(|&construct| structure.is_visible(construct, at));
        let mut in_both_arms = |construct: Construct| {
            editor[construct].op == Op::If
                && [home, at].iter().all(|&one| structure.parent(one) == Some(construct))
                && [home, at].iter().all(|&one| reaches.is_certain(&editor, one, effects.reads_writable()))
        };
        let can_speculate = |construct: Construct| {
            let is_worth_it =
                cx.goal == Goal::Size || (cost(editor[at].op) <= 1 && at.index() - construct.index() <= MAX_DISTANCE);
            is_worth_it && !effects.reads_writable() && speculation.allows(View::new(cx.globals, &editor), at, effects)
        };
        if is_visible && !effects.reads_writable() {
            editor.replace(at, first);
        } else if !is_visible
            && let Some(construct) = closed().filter(|&construct| can_speculate(construct) || in_both_arms(construct))
        {
            editor.move_run(first, first, construct);
            homes[first.index()] = construct.opener();
            editor.replace(at, first);
        } else {
            *entry = at;
        }
    }
    editor.finish()
}
