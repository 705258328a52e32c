//! Answers the tests of counters that cannot reach their limit, because the loops that they count end first.
//!
//! ```text
//! Loop (fuel = 2^64 - 1, i = 0) {                          Loop (fuel = 2^64 - 1, i = 0) {
//!     If fuel == 0 { Exit loop }                               If false { Exit loop }
//!     If i >= n { Exit loop }  Next (fuel - 1, i + 1) }        If i >= n { Exit loop }  Next (fuel - 1, i + 1) }
//! ```
//!
//! Compilers of WGSL add such a counter to every loop, so that no driver can reason from the loop's supposed
//! end. Here the test goes only if it has the same answer in every run, by the range of its
//! [counter](crate::analysis::counter_bounds): a loop that may not end keeps it. `simplify` and `dce` then remove the branch
//! and the counter. The cost is linear, because the tracing of counters has a budget.

use planish_ir::opcodes::is_int_comparison;
use planish_ir::{Code, Editor, Op, Structure, Value, View};

use crate::analysis::counter_bounds::CounterBounds;
use crate::analysis::outermost_loops;
use crate::analysis::range::Range;
use crate::context::{Analyses, Context};

pub fn run(cx: &mut Context, body: &mut Code, analyses: &Analyses) -> bool {
    let (view, structure) = (cx.view(body), &analyses.structure);
    let mut counters = CounterBounds::new(view, structure);
    // From the start of the first loop to the end of the last.
    let loops = outermost_loops(body, structure);
    let Some((&first, &last)) = loops.first().zip(loops.last()) else { return false };
    let answer = |test: Value| {
        let (op, tested, limit) = guard(view, structure, test)?;
        let (range, layout) = counters.range(tested)?;
        Some((test, Range::compare(op, range, Range::exactly(layout.number(view, limit)?), layout.width)?))
    };
    let tests = first
        .opener()
        .until(structure.end(last))
        .filter(|&at| body[at].op == Op::All || is_int_comparison(body[at].op));
    let answers: Vec<(Value, bool)> = tests.filter_map(answer).collect();
    let mut editor = Editor::new(body);
    for (test, holds) in answers {
        editor.replace(test, cx.globals.bool_constant(holds));
    }
    editor.finish()
}

/// The comparison that `test` makes of a whole value with a constant, if that value may be a guard's counter.
#[inline]
fn guard(view: View, structure: &Structure, test: Value) -> Option<(Op, Value, Value)> {
    let (op, tested, limit) = match view.definition(test) {
        (Op::All, &[lanes]) => match view.definition(lanes) {
            (Op::IEqual, &[tested, limit]) => (Op::IEqual, tested, limit),
            _ => return None,
        },
        (op, &[tested, limit]) if view.globals.as_int(limit).is_some() && has_other_exit(view, structure, tested) => {
            (op, tested, limit)
        }
        _ => return None,
    };
    view.globals.is_constant(limit).then_some((op, tested, limit))
}

/// Whether a scalar is a parameter, or one step from a parameter, of a loop with several exits. That spares
/// the tracing of each ordinary loop's own counter.
fn has_other_exit(view: View, structure: &Structure, value: Value) -> bool {
    let param = match view.definition(value) {
        (Op::IAdd | Op::ISub, &[from, _]) => from,
        _ => value,
    };
    let marker = if view.op(param) == Op::Param { structure.param_position(param) } else { None };
    marker.is_some_and(|(marker, _)| {
        view.op(marker) == Op::Loop && structure.exits(structure.construct(marker)).nth(1).is_some()
    })
}
