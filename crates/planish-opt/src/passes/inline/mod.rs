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

use planish_ir::{
    Builder, Code, Construct, Decorations, FunctionId, Inst, Marks, Op, Origin, Remap, Role, Shape, Value,
};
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
    /// The next instruction to copy.
    at: Value,
    map: Remap,
    /// What its returns leave, if it is a callee that needs a block.
    block: Option<Construct>,
    /// What it returns, if it needs no block.
    result: Option<Value>,
}

pub fn run(cx: &mut Context, body: &mut Code, _: &Analyses) -> bool {
    expand(cx, body, |cx, index, depth| {
        cx.calls.nodes[index].absorbed || (depth < MAX_DEPTH && (is_worth_copying(cx, index) || hides_copy(cx, index)))
    })
}

/// Inlines the calls that `is_chosen` picks, given the callee's index and the nesting of the call.
fn expand(cx: &mut Context, body: &mut Code, is_chosen: impl Fn(&Context, FunctionId, usize) -> bool) -> bool {
    let callee = |code: &Code, call: Value, depth: usize| {
        let index = cx.globals.as_function(code.values(call)[0])?;
        is_chosen(cx, index, depth).then_some(&cx.functions[index].body)
    };
    if !body.find_all(Op::FunctionCall).any(|at| callee(body, at, 0).is_some()) {
        return false;
    }
    let mut out = Builder::with_capacity(body.len() * 2);
    let mut callers: Vec<Frame> = Vec::new();
    let mut frame = Frame { code: body, at: body.start(), map: Remap::of(body), block: None, result: None };
    let (mut boundaries, mut depth) = (Vec::new(), 0);
    loop {
        // Copy up to the next call that is inlined, or the next return of a callee.
        let (code, mut inlined) = (frame.code, None);
        let mut is_special = |at: Value| match code[at].op {
            Op::FunctionCall => {
                inlined = callee(code, at, depth + out.depth());
                inlined.is_some()
            }
            Op::Return | Op::ReturnValue => !callers.is_empty(),
            op => {
                depth = depth + usize::from(Role::of(op) == Role::Opener) - usize::from(op == Op::End);
                false
            }
        };
        let at = frame.at.until(code.end()).find(|&at| is_special(at)).unwrap_or(code.end());
        out.clone_region(code, frame.at..at, &mut frame.map);
        frame.at = at.next();

        if at == code.end() {
            let Some(caller) = callers.pop() else { break };
            let Frame { block, mut result, .. } = std::mem::replace(&mut frame, caller);
            let call = frame.at.previous();
            boundaries.push(Boundary::at_end_of(&out.body, None));
            if block.is_some() {
                out.close();
                if cx.globals.shape(frame.code[call].ty) != Shape::Void {
                    result = Some(out.param(frame.code[call].ty));
                }
            }
            if let Some(result) = result {
                frame.map.set(call, keep_non_uniform(cx, &mut out.body, frame.code[call], result));
            }
            continue;
        }
        out.clone_debug_records(code, at, &frame.map);
        let operands = frame.map.all(code.values(at));
        if let Some(callee) = inlined {
            let mut map = Remap::for_duplicate(callee, callee.start()..callee.end());
            for (param, &argument) in callee.function_params().zip(&operands[1..]) {
                map.set(param, keep_non_uniform(cx, &mut out.body, callee[param], argument));
            }
            let block = returns_early(cx.view(callee)).then(|| out.block());
            boundaries.push(Boundary::at_end_of(&out.body, Some(code[at].origin)));
            let entered = Frame { code: callee, at: callee.after_function_params(), map, block, result: None };
            callers.push(std::mem::replace(&mut frame, entered));
        } else if let Some(block) = frame.block {
            out.origin = code[at].origin;
            out.jump(Op::Exit, block, operands);
            out.origin = Origin::NONE;
        } else {
            frame.result = operands.first().copied();
        }
    }
    scopes::mark_inlined(cx.globals, &mut out.body, &boundaries);
    *body = out.body;
    true
}

/// `value`, about to stand for a parameter or a call, with the `NonUniform` that that had.
fn keep_non_uniform(cx: &Context, out: &mut Code, replaced: Inst, value: Value) -> Value {
    if cx.globals.notes.marks(replaced.decorations).contains(Marks::NON_UNIFORM) {
        return out.push(Inst::new(Op::CopyObject, replaced.ty).decorated(Decorations::NON_UNIFORM), &[value], &[]);
    }
    value
}

/// Whether a function stands between a copy of a buffer's contents and its uses, and there is room to inline it.
fn hides_copy(cx: &Context, index: FunctionId) -> bool {
    let (function, node) = (&cx.functions[index], &cx.calls.nodes[index]);
    let cost = if cx.goal == Goal::Size { 4 } else { 1 };
    // The room goes first, since it also pays for the walk of the body.
    node.passes_buffer_data
        && !node.recursive
        && function.control & FunctionControl::DontInline == 0
        && cx.calls.rooms.hidden_copies.take(function.body.len() * cost)
        && can_inline(cx.view(&function.body), function)
}

fn is_worth_copying(cx: &Context, index: FunctionId) -> bool {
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
