//! Gives a function the control flow that front ends write, which is what other tools and drivers expect.
//!
//! A `Block` is a `continue` if only a loop's step follows it, and otherwise becomes `if` and `else` if that takes
//! few flags. What is left is a switch with one case. A branch may then leave the innermost loop or switch, or
//! continue the innermost loop, and an exit that goes further stops at each on its way with a flag set.
//!
//! A flag pads the results of its construct with undefined values, which [rigid](has_rigid_results) ones cannot be.
//! A function that has those gets whichever valid form needs no flag.

use planish_ir::exits::{Budget, has_rigid_results, leave_with_flag, nest_blocks};
use planish_ir::{Code, Construct, Editor, Globals, Op, Structure, Type, Value, Values, View};

use super::WriteError;
use super::loops::continue_block;
use crate::limits::Growth;

const NESTING: Budget = Budget { steps: 32, flags: 8 };
/// Nested blocks that hold each other's exits are removed one level per round.
const ROUNDS: usize = 4;

/// Returns the new structure, and whether the function is rigid.
pub fn shape(globals: &mut Globals, body: &mut Code) -> Result<(Structure, bool), WriteError> {
    let mut structure = Structure::of(body);
    if structure.in_order().all(|construct| body[construct].op == Op::If) {
        return Ok((structure, false));
    }
    let is_rigid = has_rigid_results(View::new(globals, body));
    if is_rigid && repeat_never(globals, body, &structure) {
        structure = Structure::of(body);
    }
    for _ in 0..ROUNDS {
        let continues = continue_blocks(View::new(globals, body), &structure, is_rigid);
        if !nest_blocks(globals, body, &structure, NESTING, |block| continues.binary_search(&block).is_err()) {
            break;
        }
        structure = Structure::of(body);
    }
    if !is_rigid && close_cases(globals, body, &structure) {
        structure = Structure::of(body);
    }
    // An exit goes too far only if it leaves two constructs that are not `If`s.
    let has_two = structure.in_order().filter(|&construct| body[construct].op != Op::If).nth(1).is_some();
    if has_two && shorten_exits(globals, body, &structure, is_rigid)? {
        structure = Structure::of(body);
    }
    Ok((structure, is_rigid))
}

/// The blocks whose exits are written as `continue`, in order.
fn continue_blocks(view: View, structure: &Structure, is_rigid: bool) -> Vec<Construct> {
    let loops = structure.in_order().filter(|&construct| view.op(construct) == Op::Loop);
    let mut blocks: Vec<Construct> = loops.filter_map(|at| continue_block(view, structure, at, is_rigid)).collect();
    blocks.sort_unstable();
    blocks
}

/// Adds a `break` to each case that ends as unreachable, since naga assumes that such a case falls through.
fn close_cases(globals: &mut Globals, body: &mut Code, structure: &Structure) -> bool {
    let switches: Vec<Construct> = structure.in_order().filter(|&construct| body[construct].op == Op::Switch).collect();
    let mut editor = Editor::new(body);
    for switch in switches {
        for case in structure.regions(switch) {
            if editor[case.terminator].op == Op::Unreachable && !case.is_empty() {
                let results = editor.params(structure.end(switch)).map(|result| globals.undef(editor[result].ty));
                editor.set_exit(case.terminator, switch, &results.collect::<Values>());
            }
        }
    }
    editor.finish()
}

/// Turns each block that is left from within a switch into `do { .. } while (false)`, so the exit is a `continue`.
fn repeat_never(globals: &mut Globals, body: &mut Code, structure: &Structure) -> bool {
    let continues = continue_blocks(View::new(globals, body), structure, true);
    let mut editor = Editor::new(body);
    for block in structure.in_order() {
        let is_in_switch = |exit: Value| {
            let mut passed = structure.ancestors(exit).take_while(|&construct| construct != block);
            passed.any(|construct| matches!(editor[construct].op, Op::Switch | Op::Block))
        };
        if editor[block].op != Op::Block
            || continues.binary_search(&block).is_ok()
            || !structure.exits(block).any(is_in_switch)
        {
            continue;
        }
        // The block gets new results, and its old ones become the loop's.
        let (end, always) = (structure.end(block), globals.bool_constant(true));
        let types: Vec<Type> = editor.params(end).map(|result| editor[result].ty).collect();
        let following = editor.next(end);
        let mut b = editor.before(block);
        let (repeat, _) = b.loop_(globals, &[]);
        b.move_before(following);
        let results: Values = types.into_iter().map(|ty| b.param(ty)).collect();
        b.exit_if(always, repeat, &results);
        b.close();
    }
    editor.finish()
}

struct Frame {
    construct: Construct,
    is_switch: bool,
    /// The innermost loop and the innermost switch, this one included, as positions on the stack.
    in_loop: Option<usize>,
    in_switch: Option<usize>,
    exits: Values,
    /// The exits that must stop at this construct on their way further out.
    passing: Vec<Value>,
}

/// Returns whether anything changed.
fn shorten_exits(
    globals: &mut Globals,
    body: &mut Code,
    structure: &Structure,
    is_rigid: bool,
) -> Result<bool, WriteError> {
    let continues = continue_blocks(View::new(globals, body), structure, is_rigid);
    let Growth(mut room) = Growth::of(body.len());
    let mut editor = Editor::new(body);
    let mut stack: Vec<Frame> = Vec::with_capacity(structure.depth);
    let mut next = Some(editor.start());
    while let Some(at) = next {
        match editor[at].op {
            op @ (Op::Block | Op::Switch | Op::Loop) => {
                let (outer, here) = (stack.last(), Some(stack.len()));
                let construct = structure.construct(at);
                let is_switch = op != Op::Loop && continues.binary_search(&construct).is_err();
                stack.push(Frame {
                    construct,
                    is_switch,
                    in_loop: if op == Op::Loop { here } else { outer.and_then(|outer| outer.in_loop) },
                    in_switch: if is_switch { here } else { outer.and_then(|outer| outer.in_switch) },
                    exits: Values::new(),
                    passing: Vec::new(),
                });
            }
            Op::End => {
                if let Some(frame) = stack.pop_if(|frame| structure.end(frame.construct) == at)
                    && !frame.passing.is_empty()
                {
                    leave_with_flag(globals, &mut editor, frame.construct, at, &frame.exits, &frame.passing, &mut room)
                        .ok_or(WriteError::TooManyExits)?;
                }
            }
            Op::Exit => {
                // An `If` is not on the stack: its exits are always legal.
                if let Ok(target) = stack.binary_search_by_key(&editor.target(at), |frame| frame.construct) {
                    // SPIR-V lets a case leave the loop round its switch, but no source language does.
                    let is_break = editor[stack[target].construct].op == Op::Loop && !is_rigid;
                    let innermost = &stack[stack.len() - 1];
                    let leaves_loop = innermost.in_loop > Some(target) && !is_rigid;
                    let stops_at_switch = stack[target].is_switch || is_break || leaves_loop;
                    let in_switch = if stops_at_switch { innermost.in_switch } else { None };
                    match innermost.in_loop.max(in_switch).filter(|&stop| stop > target) {
                        Some(stop) => stack[stop].passing.push(at),
                        None => stack[target].exits.push(at),
                    }
                }
            }
            _ => {}
        }
        next = editor.next(at).some();
    }
    Ok(editor.finish())
}
