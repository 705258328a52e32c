//! Leaves a fragment shader with one critical section, which covers all that it had.
//!
//! Each invocation must begin and end its section exactly once, and DXC writes one round each access to a
//! rasteriser-ordered view. The new one starts and ends at the top level of the function, and also ends at
//! each return before that. A longer section only orders more.

use planish_ir::{Code, Editor, Op, Structure, Value};

pub fn merge(body: &mut Code) {
    let is_bound = |&at: &Value| matches!(body[at].op, Op::BeginInvocationInterlockEXT | Op::EndInvocationInterlockEXT);
    let bounds: Vec<Value> = body.iter().filter(is_bound).collect();
    let (Some(&first), Some(&last)) = (bounds.first(), bounds.last()) else { return };
    let structure = Structure::of(body);
    let outermost = |at: Value| structure.ancestors(at).last().map_or(at, Value::from);
    let after = structure.after(body, outermost(last));
    let returns: Vec<Value> = body.iter().filter(|&at| at < after && body[at].op == Op::Return).collect();
    let first = outermost(returns.first().map_or(first, |&early| early.min(first)));
    let mut editor = Editor::new(body);
    editor.before(first).mark(Op::BeginInvocationInterlockEXT);
    for at in returns.into_iter().chain([after]) {
        editor.before(at).mark(Op::EndInvocationInterlockEXT);
    }
    bounds.into_iter().for_each(|at| editor.remove(at));
    editor.finish();
}
