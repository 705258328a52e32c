//! Unrolls loops whose trip count is a constant, where the result is small.
//!
//! ```text
//! Loop (i = 0) { If i >= 2 { Exit loop }  A(i); Next (i + 1) }       Block { A(0); A(1); Exit }
//! ```
//!
//! The copies keep their tests, for `simplify` to fold. The size of a copy is reckoned without what will
//! fold. `-Os` unrolls only what then shrinks; `-O` allows some growth. `DontUnroll` is obeyed, and a
//! specialisation constant is never a trip count. One run unrolls one level of a nest, and grows the code by
//! a bounded factor.

use planish_ir::opcodes::is_chain;
use planish_ir::{Code, Construct, Editor, Memory, Op, Remap, Role, Structure, Value, View};
use planish_spec::LoopControl;
use smallvec::SmallVec;

use crate::analysis::induction::Counted;
use crate::analysis::weight;

use crate::context::{Analyses, Context, Goal};

/// By how many instructions `-O` lets a loop grow.
const GROWTH: usize = 8;
/// The most instructions that are copied for one loop, before folding.
const MAX_COPIED: u64 = 2048;

pub fn run(cx: &mut Context, body: &mut Code, analyses: &Analyses) -> bool {
    let goal = cx.goal;
    unroll_chosen(cx, body, analyses, |view, structure, construct, counted| {
        is_worth_it(view, structure, goal, construct, counted)
    })
}

/// Unrolls the innermost of the counted loops that `choose` picks. It must pick none with unknown trips.
pub fn unroll_chosen(
    cx: &mut Context,
    body: &mut Code,
    analyses: &Analyses,
    mut choose: impl FnMut(View, &Structure, Construct, &Counted) -> bool,
) -> bool {
    let (view, structure) = (cx.view(body), &analyses.structure);
    let mut chosen: Vec<(Construct, Counted)> = Vec::new();
    // Inner loops end first. An outer one waits until they have been simplified.
    for construct in structure.inside_out() {
        if body[construct].op == Op::Loop && chosen.last().is_none_or(|&(inner, _)| inner < construct) {
            let counted = analyses.effect_map(view).counted(structure.end(construct));
            if let Some(counted) = counted
                && choose(view, structure, construct, &counted)
            {
                chosen.push((construct, counted));
            }
        }
    }
    if chosen.is_empty() {
        return false;
    }
    let source = body.clone();
    let mut editor = Editor::new(body);
    for (construct, counted) in chosen {
        unroll(&mut editor, &source, structure, construct, counted);
    }
    editor.finish()
}

fn is_worth_it(view: View, structure: &Structure, goal: Goal, construct: Construct, counted: &Counted) -> bool {
    let (region, control) = (structure.region(construct), view.literals(construct)[0]);
    let Some(trips) = counted.trips.filter(|&trips| trips.saturating_mul(region.contents().len() as u64) <= MAX_COPIED)
    else {
        return false;
    };
    let growth = match goal {
        _ if control & LoopControl::DontUnroll != 0 => return false,
        _ if trips == 0 => return true,
        Goal::Size => 0,
        Goal::Speed => GROWTH,
    };
    let folds = folding(view, structure, construct);
    let (mut rolled, mut unrolled) = (weight(Op::Loop) + 2, 0);
    let test = counted.test.opener()..=structure.end(counted.test);
    for at in region.contents() {
        // A conditional exit is written as two instructions.
        let is_bare =
            structure.parent(at).is_some_and(|parent| structure.conditional_exit(view.body, parent).is_some());
        let size = if is_bare { 0 } else { weight(view.op(at)) };
        rolled += size;
        if !folds[at.index() - construct.index()] && !test.contains(&at) {
            unrolled += size * (trips as usize + usize::from(at < counted.test));
        }
    }
    unrolled <= rolled + growth
}

/// For each instruction of a loop, whether it disappears once the trip is known.
fn folding(view: View, structure: &Structure, construct: Construct) -> Vec<bool> {
    let (body, region) = (view.body, structure.region(construct));
    let mut folds = vec![false; region.contents().len() + 1];
    let slot = |value: Value| value.index() - construct.index();
    let is_known = |folds: &[bool], value: Value| {
        view.globals.is_constant(value) || (value.is_local() && value > construct && folds[slot(value)])
    };
    let mut constant: SmallVec<[bool; 8]> =
        view.values(construct).iter().map(|&initial| view.globals.is_constant(initial)).collect();
    // Once to see which parameters stay constant, and once more with only those.
    for _ in 0..2 {
        body.params(construct).zip(&constant).for_each(|(param, &constant)| folds[slot(param)] = constant);
        for at in region.contents().filter(|&at| body.role(at) == Role::Plain) {
            let (op, values) = (view.op(at), view.values(at));
            let all_known = |values: &[Value]| values.iter().all(|&value| is_known(&folds, value));
            folds[slot(at)] = match op {
                _ if is_chain(op) => Memory::LOCAL.contains(view.place(at).memory) && all_known(&values[1..]),
                _ => all_known(values) && view.effects(at).is_movable() && op != Op::Load,
            };
        }
        constant
            .iter_mut()
            .zip(body.arguments(region.terminator))
            .for_each(|(constant, &next)| *constant &= is_known(&folds, next));
    }
    // A local array with a known index is promoted, and with it go the loads and stores.
    for at in region.contents().filter(|&at| matches!(view.op(at), Op::Load | Op::Store)) {
        folds[slot(at)] = is_known(&folds, view.values(at)[0]);
    }
    // No phi is left.
    body.params(construct).for_each(|param| folds[slot(param)] = true);
    folds
}

fn unroll(editor: &mut Editor, source: &Code, structure: &Structure, construct: Construct, counted: Counted) {
    let (next, end) = (structure.region(construct).terminator, structure.end(construct));
    let first = source.skip_params(construct);
    let opener = construct.opener();
    let mut map = Remap::for_duplicate(source, opener.next()..end);
    let mut b = editor.before(end);
    map.bind(source.params(construct), source.values(construct));
    for _ in 0..counted.trips.unwrap_or(0) {
        b.clone_region(source, first..next, &mut map);
        b.clone_debug_records(source, next, &map);
        map.bind(source.params(construct), &map.all(source.arguments(next)));
    }
    // The last test always fails.
    b.clone_region(source, first..structure.after(source, counted.test), &mut map);
    b.mark(Op::Unreachable);
    editor.forget_debug_records(opener.next());
    editor.remove_run(opener.next(), next);
    editor.rewrite(opener, Op::Block, &[], &[]);
}
