//! Turns an `If` with little in its arms into selects, and two nested `If`s into one.
//!
//! ```text
//! r = If c { a = IAdd x 1; Exit (a) } else { Exit (y) }          a = IAdd x 1; r = Select c a y
//! If c { d = ULessThan i n; If d { X } }                         d = ULessThan i n; If (Select c d false) { X }
//! ```
//!
//! What leaves an arm then always runs, so it must be safe to speculate: no division that may be by zero,
//! no load that may be out of bounds, nothing that depends on which invocations are active. `X` runs for
//! the same invocations as before. `DontFlatten` is obeyed. Inner `If`s go first, so nests collapse in one
//! run. The cost is linear.

use planish_ir::opcodes::cost;
use planish_ir::{Code, Construct, Editor, Globals, Op, Region, Role, Shape, Structure, Value, Values, View};
use planish_spec::SelectionControl;

use crate::analysis::at_exit;
use crate::analysis::effect_map::EffectMap;
use crate::analysis::speculation::Speculation;
use crate::context::{Analyses, Context, Goal};

/// The most that may be speculated for one `If`, in simple operations on scalars.
const SPEED_BUDGET: u32 = 8;
const SIZE_BUDGET: u32 = 64;
const MAX_INSTRUCTIONS: usize = 64;

struct Converter<'a> {
    globals: &'a mut Globals,
    editor: Editor<'a>,
    structure: &'a Structure,
    effect_map: &'a EffectMap,
    speculation: Speculation<'a>,
    /// What comes from here on was added by this pass, and is safe to speculate.
    added: Value,
    budget: u32,
}

pub fn run(cx: &mut Context, body: &mut Code, analyses: &Analyses) -> bool {
    if analyses.structure.depth == 0 {
        return false;
    }
    let (structure, effect_map) = (&analyses.structure, analyses.effect_map(cx.view(body)));
    let (speculation, added) = (Speculation::new(structure, effect_map), body.end());
    let mut converter = Converter {
        globals: cx.globals,
        editor: Editor::new(body),
        structure,
        effect_map,
        speculation,
        added,
        budget: 0,
    };
    for construct in structure.inside_out() {
        if converter.editor[construct].op != Op::If || structure.exits(construct).count() != 2 {
            continue;
        }
        let control = converter.editor.literals(construct)[0];
        converter.budget =
            if cx.goal == Goal::Size || control & SelectionControl::Flatten != 0 { SIZE_BUDGET } else { SPEED_BUDGET };
        if control & SelectionControl::DontFlatten == 0 {
            converter.convert(construct);
        }
    }
    converter.editor.finish()
}

impl Converter<'_> {
    fn convert(&mut self, construct: Construct) {
        let arms = self.structure.arms(construct);
        let Some(first) = self.speculate(arms[0]) else { return };
        let Some(second) = self.speculate(arms[1]) else { return };
        match (first == arms[0].terminator, second == arms[1].terminator) {
            (true, true) => self.select(construct),
            (false, true) => self.join(construct, 0, first),
            (true, false) => self.join(construct, 1, second),
            (false, false) => {}
        }
    }

    /// Charges for the code that an arm starts with, if it may be speculated, and returns what follows it.
    fn speculate(&mut self, arm: Region) -> Option<Value> {
        let view = View::new(self.globals, &self.editor);
        let mut at = self.editor.next(arm.marker);
        for _ in 0..MAX_INSTRUCTIONS {
            if self.editor.role(at) != Role::Plain {
                return Some(at);
            }
            if at < self.added && !self.speculation.allows(view, at, self.effect_map.effects(at)) {
                return None;
            }
            self.budget =
                self.budget.checked_sub(cost(view.op(at)).saturating_mul(view.globals.leaves(view.ty(at))))?;
            at = self.editor.next(at);
        }
        None
    }

    fn select(&mut self, construct: Construct) {
        let (globals, editor, end) = (&mut *self.globals, &mut self.editor, self.structure.end(construct));
        if !editor.params(end).all(|result| globals.is_selectable(globals.scalar_type(editor[result].ty))) {
            return;
        }
        for (index, result) in editor.params(end).enumerate() {
            let (inst, mut condition) = (editor[result], editor.values(construct)[0]);
            if let (false, Shape::Vector { len, .. }) = (globals.is_selectable(inst.ty), globals.shape(inst.ty)) {
                // Before SPIR-V 1.4, a vector needs a condition for each component.
                let bool = globals.bool_type();
                let conditions = Values::from_elem(condition, len as usize);
                condition = editor.before(result).construct(globals.vector_type(bool, len), &conditions);
            }
            let [a, b] = self.structure.arms(construct).map(|arm| editor.arguments(arm.terminator)[index]);
            let select = editor.insert(result, inst.with_op(Op::Select), &[condition, a, b], &[]);
            editor.replace(result, select);
        }
        self.remove_markers(construct);
    }

    /// Folds `outer`'s condition into that of the `If` at `opener`, which is the last thing in its arm number `side`.
    fn join(&mut self, outer: Construct, side: usize, opener: Value) {
        let (structure, editor) = (self.structure, &self.editor);
        if editor[opener].op != Op::If || editor.literals(opener)[0] & SelectionControl::DontFlatten != 0 {
            return;
        }
        let inner = structure.construct(opener);
        let (taken, skipped, end) =
            (structure.arms(outer)[side], structure.arms(outer)[1 - side], structure.end(inner));
        let is_bare = |arm: &Region| editor.next(arm.marker) == arm.terminator;
        if !is_bare(&skipped) || editor.after_params(end) != taken.terminator {
            return;
        }
        // Skipping the outer arm must give the same results as taking one of the inner arms, which is empty.
        let (results, passed) = (editor.current_params(end), editor.operands(taken.terminator));
        let agrees = |arm: &Region| {
            let arguments = editor.operands(arm.terminator);
            let result = |&value: &Value| at_exit(value, &results, &arguments[1..]);
            passed[1..].iter().map(result).eq(editor.operands(skipped.terminator).into_iter().skip(1))
        };
        let is_idle = |arm: &Region| is_bare(arm) && editor.exit_target(arm.terminator) == Some(inner) && agrees(arm);
        let Some(idle) = structure.arms(inner).iter().position(is_idle) else { return };

        let origin = editor[inner].origin;
        let (first, second) = (editor.values(outer)[0], editor.values(inner)[0]);
        // The second may be poison where the first kept it from running. `simplify` makes this `&&` or `||` if not.
        let skip = self.globals.bool_constant(idle == 0);
        let (a, b) = if side == 0 { (second, skip) } else { (skip, second) };
        let both = self.editor.before(inner).at(origin).select(self.globals, first, a, b);
        self.editor.set_operand(opener, 0, both);
        for (result, &value) in self.editor.params(structure.end(outer)).zip(&passed[1..]) {
            self.editor.replace(result, value);
        }
        self.remove_markers(outer);
    }

    /// Leaves the code of both arms, one after the other.
    fn remove_markers(&mut self, construct: Construct) {
        let ([then, otherwise], is_described) = (self.structure.arms(construct), !self.editor.debug_records.is_empty());
        // What an arm assigned is true no earlier than the join, which says so itself.
        for arm in [then, otherwise].into_iter().filter(|_| is_described) {
            let code = |&at: &Value| (self.editor.role(at) == Role::Plain).then(|| self.editor.next(at));
            let speculated: Values = std::iter::successors(Some(self.editor.next(arm.marker)), code).collect();
            speculated.into_iter().chain([arm.terminator]).for_each(|at| self.editor.forget_debug_records(at));
        }
        self.editor.remove(construct);
        self.editor.remove_run(then.terminator, otherwise.marker);
        self.editor.remove_run(otherwise.terminator, self.structure.end(construct));
    }
}
