//! Moves what both arms of an `If` end with below it.
//!
//! ```text
//! If c { a = IMul x k; Store p a } else { b = IMul y k; Store p b }
//! t = If c { Exit (x) } else { Exit (y) }  a = IMul t k; Store p a
//! ```
//!
//! Each invocation runs the same operations in the same order. Only plain stores and arithmetic move,
//! which do not care who else is active, and only if at most one operand differs, so that the code does not
//! grow. The cost is linear.

use planish_ir::opcodes::{commutes, is_componentwise};
use planish_ir::{Code, Editor, Globals, Marks, Op, Region, Value, View};

use crate::analysis::use_counts;
use crate::context::{Analyses, Context};

/// A bound on the work for one `If`.
const MAX_RESULTS: usize = 32;

struct Merger<'a> {
    globals: &'a Globals,
    editor: Editor<'a>,
    /// Empty until two instructions are alike, which is before any edit.
    uses: Vec<u32>,
}

pub fn run(cx: &mut Context, body: &mut Code, analyses: &Analyses) -> bool {
    let structure = &analyses.structure;
    let mut merger = Merger { globals: cx.globals, uses: Vec::new(), editor: Editor::new(body) };
    for construct in structure.inside_out() {
        let end = structure.end(construct);
        if merger.editor[construct].op == Op::If && structure.exits(construct).count() == 2 {
            let arms = structure.arms(construct);
            if !arms[0].is_empty() && !arms[1].is_empty() {
                while merger.editor.current_params(end).len() < MAX_RESULTS
                    && (merger.sink_result(arms, end) || merger.sink_store(arms, end))
                {}
            }
        }
    }
    merger.editor.finish()
}

impl Merger<'_> {
    fn sink_result(&mut self, arms: [Region; 2], end: Value) -> bool {
        for (index, result) in self.editor.current_params(end).into_iter().enumerate() {
            let pair = arms.map(|arm| self.editor.resolve(self.editor.arguments(arm.terminator)[index]));
            let can_sink = |value: Value| {
                value.is_local()
                    && value > arms[0].marker
                    && (is_componentwise(self.editor[value].op)
                        || matches!(self.editor[value].op, Op::CompositeConstruct | Op::VectorTimesScalar))
                    && View::new(self.globals, &self.editor).effects(value).is_movable()
            };
            if pair.into_iter().all(can_sink) && self.sink(pair, arms, end) {
                arms.iter().for_each(|arm| self.editor.remove_operand(arm.terminator, 1 + index));
                self.uses[pair[0].index()] = self.uses.get(result.index()).copied().unwrap_or(1);
                self.editor.replace(result, pair[0]);
                return true;
            }
        }
        false
    }

    fn sink_store(&mut self, arms: [Region; 2], end: Value) -> bool {
        let pair = arms.map(|arm| self.editor.previous(arm.terminator));
        let is_plain_store = |at: Value| {
            self.editor[at].op == Op::Store && View::new(self.globals, &self.editor).effects(at).is_movable_access()
        };
        pair.into_iter().all(is_plain_store) && self.sink(pair, arms, end)
    }

    /// Replaces two instructions by the first, just after the `If`, if they are alike enough and only their exits use them.
    fn sink(&mut self, [a, b]: [Value; 2], arms: [Region; 2], end: Value) -> bool {
        let view = View::new(self.globals, &self.editor);
        let head =
            |at: Value| (view.op(at), view.ty(at), view.inst(at).decorations, view.literals(at), view.values(at).len());
        if head(a) != head(b) {
            return false;
        }
        if self.uses.is_empty() {
            self.uses = use_counts(view.body);
        }
        if view.op(a) != Op::Store && [a, b].iter().any(|at| self.uses[at.index()] != 1) {
            return false;
        }
        let (mut first, mut second) = (self.editor.operands(a), self.editor.operands(b));
        if commutes(view.op(a)) && (first[0] == second[1] || first[1] == second[0]) {
            second.swap(0, 1);
        }
        let mut differences = (0..first.len()).filter(|&index| first[index] != second[index]);
        let (difference, None) = (differences.next(), differences.next()) else { return false };
        if let Some(index) = difference {
            let (pair, ty) = ([first[index], second[index]], view.ty(first[index]));
            // An operation on a constant is often cheaper than the same on a variable.
            let loses_constant = view.op(a) != Op::Store && pair.iter().any(|operand| !operand.is_local());
            // A conversion with a rounding mode may only be stored.
            let is_tied = pair.iter().any(|&operand| operand.is_local() && view.marks(operand).contains(Marks::OTHER));
            if ty != view.ty(pair[1])
                || !self.globals.is_selectable(self.globals.scalar_type(ty))
                || loses_constant
                || is_tied
            {
                return false;
            }
            arms.iter().zip(pair).for_each(|(arm, operand)| self.editor.append_values(arm.terminator, &[operand]));
            first[index] = self.editor.before(self.editor.after_params(end)).param(ty);
        }
        self.editor.remove(b);
        self.editor.set_values(a, &first);
        self.editor.move_run(a, a, self.editor.after_params(end));
        true
    }
}
