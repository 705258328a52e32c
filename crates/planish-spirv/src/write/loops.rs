//! Chooses what goes in a loop's continue construct: its step, and no more. SPIRV-Cross writes that construct as the
//! last clause of a `for`, where a statement or a struct does not compile.

use planish_ir::{Construct, Memory, Op, Role, Shape, Structure, Value, View};

/// A front end takes a few instructions for each counter, which it loads and stores.
const MAX_STEP: usize = 16;

/// The `Block` of this loop whose exits can be written as `continue`. What follows it is then the continue
/// construct, which only a last conditional exit from the loop may leave. If `takes_any`, it may be more than a step.
pub fn continue_block(view: View, structure: &Structure, construct: Construct, takes_any: bool) -> Option<Construct> {
    let (body, region) = (view.body, structure.region(construct));
    let block = structure.children(region).filter(|&at| body[at].op == Op::Block).last()?;
    let (tail, next) = (structure.after(body, block), region.terminator);
    let last = structure.level(body, tail).last();
    let last_test = last.filter(|&last| {
        structure.conditional_exit(body, last).is_some_and(|(exit, _)| body.exit_target(exit) == Some(construct))
    });
    let mut code = tail.until(last_test.unwrap_or(next));
    let fits = if takes_any {
        code.all(|at| match body.role(at) {
            Role::Jump => body.values(at)[0] >= tail,
            role => role != Role::Leave,
        })
    } else {
        code.len() <= MAX_STEP && code.all(|at| is_expression(view, at))
    };
    if body[next].op == Op::Next && fits { Some(block) } else { None }
}

/// Whether an instruction is one that a front end writes for `i += n` or `i < n`.
fn is_expression(view: View, at: Value) -> bool {
    let is_small = |value: Value| !matches!(view.shape(value), Shape::Struct | Shape::Array { .. } | Shape::Opaque);
    let effects = view.effects(at);
    view.body.role(at) == Role::Plain
        && !matches!(view.op(at), Op::FunctionCall | Op::CompositeInsert | Op::VectorInsertDynamic | Op::CopyMemory)
        && Memory::LOCAL.contains(effects.writes)
        && view.values(at).iter().copied().chain([at]).all(is_small)
}

/// Where the continue construct starts in a loop that has no `continue`: at the counters' steps that end it, if any.
/// A body that is only a few expressions after the loop's test is all step, and needs no block of its own.
pub fn first_step(view: View, structure: &Structure, construct: Construct) -> Value {
    let (body, next) = (view.body, structure.region(construct).terminator);
    let first = body.skip_params(construct);
    let last_test = structure.children(structure.region(construct)).last();
    if let Some(test) = last_test.filter(|&test| structure.conditional_exit(body, test).is_some()) {
        let mut rest = structure.after(body, test).until(next);
        if rest.len() <= MAX_STEP && rest.all(|at| is_expression(view, at)) {
            return structure.after(body, test);
        }
    }
    let is_step = |&at: &Value| {
        let counts = matches!(body[at].op, Op::IAdd | Op::ISub | Op::IMul | Op::FAdd | Op::FSub)
            || matches!(body[at].op, Op::ShiftLeftLogical | Op::ShiftRightLogical | Op::ShiftRightArithmetic);
        counts && view.shape(at) != Shape::Cooperative && body.values(at).iter().all(|operand| operand.precedes(first))
    };
    first.until(next).rev().take(MAX_STEP).take_while(is_step).last().unwrap_or(next)
}
