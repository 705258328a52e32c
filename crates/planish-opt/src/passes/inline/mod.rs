//! Replaces calls with the body of the callee.
//!
//! ```text
//! fn f(a) { If c { ReturnValue a } ..; ReturnValue b }      r = Block { If c { Exit (x) } ..; Exit (b) }
//! r = FunctionCall f x
//! ```
//!
//! A return becomes an exit, so invocations meet again just where they did. The callee's variables stay
//! where they stood, and so start afresh on every call. A function with one caller is always inlined.
//! One with several is inlined if all the copies together fit a budget, which bounds the growth of
//! each function by a constant, whatever the shape of the call graph. One that takes or returns a large
//! part of a buffer has a budget for the whole module instead. `DontInline` is obeyed.
//!
//! The cost is linear in the output.

mod fully;
mod scopes;

use planish_ir::{Code, DebugRecord, Decorations, Inst, Marks, Op, Role, Shape, Value};
use planish_spec::FunctionControl;

use crate::analysis::calls::{MAX_DEPTH, can_inline, returns_early};
use crate::analysis::weight;
use crate::context::{Analyses, Context, Goal};
pub use fully::{MAX_INSTRUCTIONS, inline_fully};
use scopes::Boundary;

/// By how many instructions `-O` lets the copies of one function grow the module.
const GROWTH: usize = 96;
/// The same for a function that asks to be inlined.
const REQUESTED_GROWTH: usize = 1024;
/// What a function that stays takes besides its body: its two ends and its label.
const OVERHEAD: usize = 3;

/// A body that is being copied.
struct Frame<'a> {
    code: &'a Code,
    at: Value,
    map: Vec<Value>,
    /// What its returns leave, if it is a callee that needs a block.
    block: Option<Value>,
}

pub fn run(cx: &mut Context, body: &mut Code, _: &Analyses) -> bool {
    expand(cx, body, |cx, index, depth| {
        cx.calls.nodes[index].absorbed || (depth < MAX_DEPTH && (is_worth_copying(cx, index) || hides_copy(cx, index)))
    })
}

/// Inlines the calls that `is_chosen` picks, given the callee's index and the nesting of the call.
fn expand(cx: &mut Context, body: &mut Code, is_chosen: impl Fn(&Context, usize, usize) -> bool) -> bool {
    let callee = |code: &Code, call: Value, depth: usize| {
        let index = cx.globals.function_index(code.values(call)[0])?;
        is_chosen(cx, index, depth).then_some(&cx.functions[index].body)
    };
    if !body.find_all(Op::FunctionCall).any(|at| callee(body, at, 0).is_some()) {
        return false;
    }
    let mut out = Code::with_capacity(body.len() * 2);
    let mut callers: Vec<Frame> = Vec::new();
    let mut frame = Frame { code: body, at: Value::local(0), map: Vec::with_capacity(body.len()), block: None };
    let mut boundaries = Vec::new();
    let (mut depth, mut returned) = (0, Value::NONE);
    loop {
        let (code, at) = (frame.code, frame.at);
        if at == code.end() {
            let Some(caller) = callers.pop() else { break };
            let call = caller.code[caller.at];
            boundaries.push(Boundary::at_end_of(&out, None));
            if frame.block.is_some() {
                depth -= 1;
                out.push(Inst::untyped(Op::End), &[], &[]);
                if cx.globals.shape(call.ty) != Shape::Void {
                    returned = out.push(Inst::new(Op::Param, call.ty), &[], &[]);
                }
            }
            frame = caller;
            frame.map.push(keep_non_uniform(cx, &mut out, call, returned));
            frame.at = frame.at.next();
            continue;
        }
        if callers.is_empty() || code.debug_records.len() <= DebugRecord::most_copied_with(code.len()) {
            out.carry_debug_records(code, at, &frame.map);
        }
        let op = code[at].op;
        let mapped = |value: &Value| if value.is_local() { frame.map[value.index()] } else { *value };
        if op == Op::FunctionCall
            && let Some(callee) = callee(code, at, depth)
        {
            let mut map = Vec::with_capacity(callee.len());
            let arguments = callee.insts().iter().zip(&code.values(at)[1..]);
            map.extend(arguments.map(|(param, argument)| keep_non_uniform(cx, &mut out, *param, mapped(argument))));
            let block = returns_early(cx.view(callee)).then(|| out.push(Inst::untyped(Op::Block), &[], &[]));
            depth += usize::from(block.is_some());
            boundaries.push(Boundary::at_end_of(&out, Some(code[at].origin)));
            callers
                .push(std::mem::replace(&mut frame, Frame { code: callee, at: Value::local(map.len()), map, block }));
            continue;
        }
        let copy = if matches!(op, Op::Return | Op::ReturnValue) && !callers.is_empty() {
            let results = code.values(at).iter().map(mapped);
            returned = results.clone().next().unwrap_or(Value::NONE);
            let exit = Inst::untyped(Op::Exit).at(code[at].origin);
            frame.block.map_or(Value::NONE, |block| out.push_from(exit, [block].into_iter().chain(results), &[]))
        } else {
            depth = depth + usize::from(Role::of(op) == Role::Opener) - usize::from(op == Op::End);
            out.push_mapped(code, at, &frame.map)
        };
        frame.map.push(copy);
        frame.at = at.next();
    }
    scopes::mark_inlined(cx.globals, &mut out, &boundaries);
    *body = out;
    true
}

/// `value`, about to stand for a parameter or a call, with the `NonUniform` that that had.
fn keep_non_uniform(cx: &Context, out: &mut Code, replaced: Inst, value: Value) -> Value {
    if cx.globals.notes.marks(replaced.decorations).contains(Marks::NON_UNIFORM)
        && cx.globals.shape(replaced.ty) != Shape::Void
    {
        return out.push(Inst::new(Op::CopyObject, replaced.ty).decorated(Decorations::NON_UNIFORM), &[value], &[]);
    }
    value
}

/// Whether a function stands between a copy of a buffer's contents and its uses, and there is room to inline it.
fn hides_copy(cx: &Context, index: usize) -> bool {
    let (function, node) = (&cx.functions[index], &cx.calls.nodes[index]);
    let cost = if cx.goal == Goal::Size { 4 } else { 1 };
    // The room goes first, since it also pays for the walk of the body.
    node.passes_buffer_data
        && !node.recursive
        && function.control & FunctionControl::DontInline == 0
        && cx.calls.rooms.hidden_copies.take(function.body.len() * cost)
        && can_inline(cx.view(&function.body), function)
}

fn is_worth_copying(cx: &Context, index: usize) -> bool {
    let (function, node) = (&cx.functions[index], &cx.calls.nodes[index]);
    let allowed = match cx.goal {
        Goal::Size => 0,
        Goal::Speed if function.control & FunctionControl::Inline != 0 => REQUESTED_GROWTH,
        Goal::Speed => GROWTH,
    };
    let params = function.params().len();
    // Checked first, so that the answer for a large function takes constant time.
    if node.recursive || function.body.len() > 2 * (allowed + params + OVERHEAD + 8) {
        return false;
    }
    // The body, less its last return.
    let size = function.body.insts()[params..].iter().map(|inst| weight(inst.op)).sum::<usize>().saturating_sub(1);
    let kept = if node.pinned { 0 } else { size + 1 + params + OVERHEAD };
    node.calls * size <= node.calls + kept + allowed && can_inline(cx.view(&function.body), function)
}
