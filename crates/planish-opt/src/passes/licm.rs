//! Hoists invariant code out of loops.
//!
//! ```text
//! Loop (i) { If c { k = IMul a b; use k i } .. }                 k = IMul a b; Loop (i) { If c { use k i } .. }
//! ```
//!
//! An instruction leaves each loop, from the innermost outwards, in which none of its operands is defined
//! and nothing may write what it reads, at any depth or in any callee. It must also be safe to speculate,
//! or certain to run on the first trip. What depends on the active invocations never moves. Hoisted values
//! stay in registers while the loop runs, so a loop that is short of those takes only what frees as many.
//!
//! The cost is linear in the input and in the levels that instructions climb.

use std::cell::{LazyCell, OnceCell};

use planish_ir::opcodes::cost;
use planish_ir::{Code, Construct, Editor, Op, Role, Structure, Value, ValueMap, Values, View};

use crate::analysis::effect_map::EffectMap;
use crate::analysis::pressure::{self, scalars};
use crate::analysis::speculation::Speculation;
use crate::analysis::{outermost_loops, use_counts};
use crate::context::{Analyses, Context};

/// Hoisting may fill this many registers in a loop, with what the loop needs itself. Beyond about this,
/// GPUs run fewer invocations at once.
const REGISTERS: u32 = 48;
/// Something dearer than this is hoisted only if every trip would have run it.
const MAX_SPECULATED_COST: u32 = 4;
/// A loop with more stores than this is taken to write anywhere in their classes.
const MAX_STORES: usize = 16;
/// A longer loop is not searched for its stores.
const MAX_SEARCHED: usize = 2048;

struct Open {
    construct: Construct,
    /// What stands at the top level of the loop before this position runs whenever the loop does.
    certain_until: Value,
    /// How many it needs, once an instruction has left it.
    registers: Option<u32>,
    /// Its plain stores, unless it writes in some other way too. Found on demand.
    stores: OnceCell<Option<Values>>,
}

pub fn run(cx: &mut Context, body: &mut Code, analyses: &Analyses) -> bool {
    let structure = &analyses.structure;
    let outermost = outermost_loops(body, structure);
    if outermost.is_empty() {
        return false;
    }
    let effect_map = analyses.effect_map(cx.view(body));
    let speculation = Speculation::new(structure, effect_map);
    // How many loops each value is now inside.
    let mut levels = ValueMap::new(body, 0_u32);
    // These take walks of the whole body, and most loops have nothing to hoist.
    let (uses, pressures) = (OnceCell::new(), OnceCell::new());
    let mut loops: Vec<Open> = Vec::new();
    let mut editor = Editor::new(body);
    for at in outermost.into_iter().flat_map(|construct| structure.extent(construct)) {
        let (view, effects) = (View::new(cx.globals, &editor), effect_map.effects(at));
        if view.body[at].op == Op::Loop {
            let construct = structure.construct(at);
            let certain_until = certain_until(view, structure, effect_map, construct);
            loops.push(Open { construct, certain_until, registers: None, stores: OnceCell::new() });
        } else if view.body[at].op == Op::End {
            loops.pop_if(|open| structure.end(open.construct) == at);
        }
        let mut level = loops.len();
        let locals = || view.body.values(at).iter().filter(|operand| operand.is_local());
        let mut lowest = 0;
        view.body.visit_padded(&view.body[at], |operand| lowest = lowest.max(levels[operand] as usize));
        if (lowest < level) & !Role::is_structural(view.body[at].op)
            && view.body.role(at) == Role::Plain
            && effects.is_movable()
        {
            // An operand that only this uses no longer crosses the loop.
            let is_freed = |operand: &&Value| uses.get_or_init(|| use_counts(view.body))[operand.index()] == 1;
            let freed = LazyCell::new(|| locals().filter(is_freed).map(|&operand| scalars(view, operand)).sum());
            let can_speculate = speculation.allows(view, at, effects);
            let mut position = at;
            for open in loops[lowest..].iter_mut().rev() {
                let is_top_level = structure.parent(position) == Some(open.construct);
                let is_certain = is_top_level && position < open.certain_until;
                let is_wise = is_top_level || cost(view.op(at)) <= MAX_SPECULATED_COST;
                if !(is_certain || (can_speculate && is_wise)) || !open.may_pass(view, structure, effect_map, at) {
                    break;
                }
                let pressures = pressures.get_or_init(|| pressure::of_loops(view, structure));
                let before = open.registers.or_else(|| pressures.get(&open.construct).copied()).unwrap_or(0);
                let after = before.saturating_sub(*freed).saturating_add(scalars(view, at));
                if after > REGISTERS.max(before) {
                    break;
                }
                (open.registers, position, level) = (Some(after), open.construct.opener(), level - 1);
            }
            if position != at {
                editor.move_run(at, at, position);
            }
        }
        levels[at] = level as u32;
    }
    editor.finish()
}

fn certain_until(view: View, structure: &Structure, effect_map: &EffectMap, construct: Construct) -> Value {
    let counted =
        effect_map.counted(structure.end(construct)).filter(|counted| counted.trips.is_some_and(|trips| trips > 0));
    let passes = |at: Value| {
        counted.is_some_and(|counted| at == counted.test) && structure.conditional_exit(view.body, at).is_some()
    };
    let first_stop =
        structure.level(view.body, construct.opener().next()).find(|&at| !effect_map.completes(at) && !passes(at));
    first_stop.map_or(structure.end(construct), Value::next)
}

impl Open {
    /// Whether `at` may be reordered with all that the loop does.
    fn may_pass(&self, view: View, structure: &Structure, effect_map: &EffectMap, at: Value) -> bool {
        let may_reorder = |other: Value| effect_map.may_reorder(view, at, other);
        let find_stores = || {
            let contents = structure.region(self.construct).contents();
            if contents.len() > MAX_SEARCHED {
                return None;
            }
            let writes =
                |&inner: &Value| view.body.role(inner) == Role::Plain && !effect_map.effects(inner).writes.is_empty();
            let writers: Values = contents.filter(writes).collect();
            let are_plain = writers.iter().all(|&writer| effect_map.plain_pointer(view, writer).is_some());
            if are_plain && writers.len() <= MAX_STORES { Some(writers) } else { None }
        };
        may_reorder(self.construct.opener())
            || self
                .stores
                .get_or_init(find_stores)
                .as_ref()
                .is_some_and(|stores| stores.iter().copied().all(may_reorder))
    }
}
