//! Rewrites the exits that SPIR-V cannot express.
//!
//! A branch may leave the innermost loop, continue it, or leave the innermost switch within it, and a
//! `Block` is written as a switch with one case. An exit that goes further first leaves that loop or
//! switch with a flag set, and a test of the flag after it takes the next step:
//!
//! ```text
//! Block { Loop { If c { Exit block (x) } .. Exit loop } .. }
//! Block { f, v = Loop { If c { Exit loop (true, x) } .. Exit loop (false, undef) }  If f { Exit block (v) } .. }
//! ```
//!
//! Invocations now meet at the inner `End` too, but nothing runs there that could tell.

use planish_ir::{Code, Editor, Globals, Inst, Op, Role, Structure, Value, Values, View};
use planish_spec::SelectionControl;

use super::WriteError;
use crate::limits::Growth;

/// The `Block` of this loop whose exits can be written as `continue`. What follows it is then the
/// continue construct, which only a last conditional exit from the loop may leave.
pub fn continue_block(body: &Code, structure: &Structure, construct: Value) -> Option<Value> {
    let next = structure.region(construct).terminator;
    let block = structure.level(body, construct.next()).filter(|&at| body[at].op == Op::Block).last()?;
    let tail = structure.after(body, block);
    let last_test = structure.level(body, tail).last().and_then(|last| structure.conditional_exit(body, last));
    let stays = |at: Value| match body.role(at) {
        Role::Jump => {
            body.values(at)[0] >= tail
                || (body.values(at)[0] == construct && last_test.is_some_and(|(exit, _)| exit == at))
        }
        role => role != Role::Leave,
    };
    (body[next].op == Op::Next && tail.until(next).all(stays)).then_some(block)
}

struct Frame {
    construct: Value,
    is_switch: bool,
    continue_block: Option<Value>,
    /// The innermost loop and the innermost switch, this one included, as positions on the stack.
    in_loop: Option<usize>,
    in_switch: Option<usize>,
    exits: Values,
    /// The exits that must stop at this construct on their way further out.
    passing: Vec<Value>,
}

/// Returns whether anything changed.
pub fn legalise(globals: &mut Globals, body: &mut Code, structure: &Structure) -> Result<bool, WriteError> {
    // An exit goes too far only if it leaves two constructs that are not `If`s.
    if structure.inside_out().filter(|&construct| body[construct].op != Op::If).nth(1).is_none() {
        return Ok(false);
    }
    let mut growth = Growth::of(body.len());
    let mut editor = Editor::new(body);
    let mut stack: Vec<Frame> = Vec::with_capacity(structure.depth);
    let mut at = Value::local(0);
    while at != Value::NONE {
        match editor[at].op {
            op @ (Op::Block | Op::Switch | Op::Loop) => {
                let (outer, here) = (stack.last(), Some(stack.len()));
                let is_switch = op != Op::Loop && outer.is_none_or(|outer| outer.continue_block != Some(at));
                stack.push(Frame {
                    construct: at,
                    is_switch,
                    continue_block: if op == Op::Loop { continue_block(&editor, structure, at) } else { None },
                    in_loop: if op == Op::Loop { here } else { outer.and_then(|outer| outer.in_loop) },
                    in_switch: if is_switch { here } else { outer.and_then(|outer| outer.in_switch) },
                    exits: Values::new(),
                    passing: Vec::new(),
                });
            }
            Op::End => {
                if let Some(frame) = stack.pop_if(|frame| structure.end(frame.construct) == at) {
                    pass_through(globals, &mut editor, at, &frame, &mut growth).ok_or(WriteError::TooManyExits)?;
                }
            }
            Op::Exit => {
                // An `If` is not on the stack: its exits are always legal.
                if let Ok(target) = stack.binary_search_by_key(&editor.values(at)[0], |frame| frame.construct) {
                    let innermost = &stack[stack.len() - 1];
                    let in_switch = innermost.in_switch.filter(|_| stack[target].is_switch);
                    match [innermost.in_loop, in_switch].into_iter().flatten().find(|&stop| stop > target) {
                        Some(stop) => stack[stop].passing.push(at),
                        None => stack[target].exits.push(at),
                    }
                }
            }
            _ => {}
        }
        at = editor.next(at);
    }
    Ok(editor.finish())
}

fn pass_through(
    globals: &mut Globals,
    editor: &mut Editor,
    end: Value,
    frame: &Frame,
    growth: &mut Growth,
) -> Option<()> {
    if frame.passing.is_empty() {
        return Some(());
    }
    let (no, yes) = (globals.bool_constant(false), globals.bool_constant(true));
    let following = editor.after_params(end);
    // What an exit passes for each result that is not meant for it.
    let mut padding: Values =
        editor.current_params(end).iter().map(|&result| globals.undef(editor[result].ty)).collect();
    let own_results = padding.len();
    // Each further target, with the position of its flag. Its arguments follow the flag.
    let mut routes: Vec<(Value, usize, Values)> = Vec::new();
    for &exit in &frame.passing {
        let (target, flag) = (editor.values(exit)[0], padding.len());
        if routes.iter().all(|&(known, ..)| known != target) {
            padding.push(no);
            for &argument in editor.arguments(exit) {
                padding.push(globals.undef(View::new(globals, editor).ty(argument)));
            }
            let results = padding[flag..].iter().map(|&pad| editor.insert_param(following, globals[pad].ty)).collect();
            routes.push((target, flag, results));
        }
    }

    growth.take(padding.len().saturating_mul(frame.exits.len() + frame.passing.len()))?;
    for &exit in &frame.exits {
        editor.append_values(exit, &padding[own_results..]);
    }
    for (target, flag, results) in routes {
        for &exit in &frame.passing {
            if editor.values(exit)[0] == target {
                let mut arguments = padding.clone();
                arguments[flag] = yes;
                arguments[flag + 1..flag + results.len()].copy_from_slice(editor.arguments(exit));
                editor.set_exit(exit, frame.construct, &arguments);
            }
        }
        let test = editor.insert(following, Inst::untyped(Op::If), &results[..1], &[SelectionControl::None]);
        editor.insert_exit(following, target, &results[1..]);
        editor.insert_mark(following, Op::Else);
        editor.insert_exit(following, test, &[]);
        editor.insert_mark(following, Op::End);
    }
    Some(())
}
