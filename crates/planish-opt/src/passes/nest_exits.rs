//! Turns early exits from a `Block` into `if` and `else`, and so removes the block.
//!
//! ```text
//! r = Block { If c { A; Exit block (x) }  B; Exit block (y) }    r = If c { A; Exit (x) } else { B; Exit (y) }
//! Block { Loop { .. Exit block .. Exit loop }  Exit block }      Loop { .. Exit loop .. Exit loop }
//! ```
//!
//! That is what early returns and `continue` become. It applies only if no code need be copied and every
//! exit goes. Invocations that left early now also wait at the inner `End`s, with nothing to run between
//! those and the block's own. The cost is linear.

use planish_ir::{Code, Editor, Op, Region, Structure, Value, Values};

use crate::analysis::{at_exit, has_rigid_results};
use crate::context::{Context, Known};

/// A block with more exits than this is smaller as it is.
const MOST_STEPS: usize = 6;
/// Each step may add a level, and SPIR-V allows 1,023.
const MOST_DEPTH: usize = 512 / MOST_STEPS;

/// Code that runs to the end of the block, and whose exits are to leave `owner` instead.
#[derive(Clone, Copy)]
struct Tail {
    first: Value,
    terminator: Value,
    owner: Value,
    /// The terminator leaves the block, or will once the steps before it are taken.
    exits: bool,
}

/// `construct` becomes the last thing in `tail`, and yields the block's results.
struct Step {
    tail: Tail,
    construct: Value,
    /// The arm that the rest of the tail moves into. Without one, only the terminator follows, and it is
    /// copied to each of the construct's exits.
    staying: Option<Region>,
}

pub fn run(cx: &mut Context, body: &mut Code, known: &Known) -> bool {
    let structure = &known.structure;
    let blocks: Vec<Value> = structure.in_order().filter(|&construct| body[construct].op == Op::Block).collect();
    if blocks.is_empty() || has_rigid_results(cx.view(body)) {
        return false;
    }
    let most_steps = if structure.depth <= MOST_DEPTH { MOST_STEPS } else { 1 };
    let mut changed = vec![false; body.len()];
    let mut editor = Editor::new(body);
    for block in blocks {
        if changed[block.index()] {
            continue;
        }
        let exits: Vec<Value> = structure.exits(block).collect();
        let Some((steps, leaves)) = plan(&editor, structure, block, &exits, most_steps) else { continue };
        for step in &steps {
            changed[step.construct.index()] = true;
            take_step(&mut editor, structure, block, &exits, step);
        }
        for tail in leaves.iter().filter(|tail| tail.exits) {
            editor.set_operand(tail.terminator, 0, tail.owner);
        }
        dissolve(&mut editor, block, structure.end(block));
    }
    editor.finish()
}

/// The steps that remove every early exit, and the tails that have none.
fn plan(
    body: &Code,
    structure: &Structure,
    block: Value,
    exits: &[Value],
    most_steps: usize,
) -> Option<(Vec<Step>, Vec<Tail>)> {
    let holds_exit = |first: Value, end: Value| {
        exits.get(exits.partition_point(|&exit| exit < first)).is_some_and(|&exit| exit < end)
    };
    let tail_of = |region: Region, owner: Value, yield_exits: bool| {
        let exits = body
            .exit_target(region.terminator)
            .is_some_and(|target| target == block || (target == owner && yield_exits));
        Tail { first: region.marker.next(), terminator: region.terminator, owner, exits }
    };
    let (mut steps, mut leaves) = (Vec::new(), Vec::new());
    let mut pending = vec![tail_of(structure.region(block), block, true)];
    while let Some(tail) = pending.pop() {
        let Some(construct) = structure.level(body, tail.first).find(|&at| holds_exit(at, structure.after(body, at)))
        else {
            leaves.push(tail);
            continue;
        };
        let (rest, is_if) = (structure.after(body, construct), body[construct].op == Op::If);
        let staying = structure.only_exit(construct).filter(|_| is_if).and_then(|exit| structure.region_of(exit));
        let staying = staying.filter(|arm| !holds_exit(arm.marker, arm.terminator));
        let is_last = rest == tail.terminator && (tail.exits || body[rest].op == Op::Unreachable);
        if (staying.is_none() && !is_last) || steps.len() == most_steps {
            return None;
        }
        for arm in is_if.then(|| structure.arms(construct)).into_iter().flatten() {
            pending.push(if staying == Some(arm) {
                Tail { first: rest, owner: construct, ..tail }
            } else {
                tail_of(arm, construct, tail.exits)
            });
        }
        steps.push(Step { tail, construct, staying });
    }
    (!exits.is_empty()).then_some((steps, leaves))
}

fn take_step(editor: &mut Editor, structure: &Structure, block: Value, exits: &[Value], step: &Step) {
    let Step { tail, construct, staying } = *step;
    let end = structure.end(construct);
    let (results, following) = (editor.current_params(end), editor.next(tail.terminator));
    if let Some(arm) = staying {
        let arguments = editor.operands(arm.terminator);
        editor.move_run(editor.after_params(end), tail.terminator, arm.terminator);
        editor.remove(arm.terminator);
        results.iter().zip(&arguments[1..]).for_each(|(&result, &argument)| editor.replace(result, argument));
    } else {
        let (op, operands) = (editor[tail.terminator].op, editor.operands(tail.terminator));
        for exit in structure.exits(construct) {
            let passed = |&operand: &Value| at_exit(operand, &results, editor.arguments(exit));
            let mut values: Values = operands.iter().map(passed).collect();
            values.iter_mut().take(1).for_each(|target| *target = construct);
            editor.rewrite(exit, op, &values, &[]);
        }
        results.into_iter().chain([tail.terminator]).for_each(|dead| editor.remove(dead));
    }
    if editor[construct].op != Op::If {
        exits
            .iter()
            .filter(|exit| (construct..end).contains(exit))
            .for_each(|&exit| editor.set_operand(exit, 0, construct));
    }
    let block_results = editor.current_params(structure.end(block));
    let results: Values =
        block_results.iter().map(|&result| editor.insert(following, editor[result], &[], &[])).collect();
    editor.insert_exit(following, tail.owner, &results);
}

/// Removes a block that is left only at its end.
fn dissolve(editor: &mut Editor, block: Value, end: Value) {
    let exit = editor.previous(end);
    for (result, argument) in editor.current_params(end).into_iter().zip(editor.operands(exit).into_iter().skip(1)) {
        editor.replace(result, argument);
    }
    editor.remove_run(exit, end);
    editor.remove(block);
}
