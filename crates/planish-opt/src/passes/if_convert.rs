//! Turns an `If` with little in its arms into selects.
//!
//! ```text
//! r = If c { a = IAdd x 1; Exit (a) } else { Exit (y) }          a = IAdd x 1; r = Select c a y
//! ```
//!
//! Both arms then always run, so all that is in them must be safe to speculate: no division that may be by
//! zero, no load that may be out of bounds, nothing that depends on which invocations are active.
//! `DontFlatten` is obeyed. Inner `If`s go first, so nests collapse in one run. The cost is linear.

use planish_ir::{Code, Editor, Globals, Inst, Op, Role, Shape, Structure, Value, Values, View};
use planish_spec::SelectionControl;

use crate::analysis::opcodes::cost;
use crate::analysis::speculation::Speculation;
use crate::context::{Context, Goal, Known};

/// The most that the two arms may cost together, in simple operations on scalars.
const SPEED_BUDGET: u32 = 8;
const SIZE_BUDGET: u32 = 64;
const MOST_INSTRUCTIONS: usize = 64;

pub fn run(cx: &mut Context, body: &mut Code, known: &Known) -> bool {
    let (structure, survey) = (&known.structure, known.survey(cx.view(body)));
    let speculation = Speculation::of(cx.view(body), structure, survey);
    let original = body.end();
    let mut editor = Editor::new(body);
    for end in editor.iter() {
        if editor[end].op != Op::End {
            continue;
        }
        let construct = structure.construct(end);
        if editor[construct].op != Op::If || structure.exits(construct).count() != 2 {
            continue;
        }
        let (view, control) = (View::new(cx.globals, &editor), editor.literals(construct)[0]);
        let mut budget =
            if cx.goal == Goal::Size || control & SelectionControl::Flatten != 0 { SIZE_BUDGET } else { SPEED_BUDGET };
        let arms = structure.arms(construct);
        let is_divider = |at: &Value| [arms[0].terminator, arms[1].marker].contains(at);
        let contents = std::iter::successors(Some(editor.next(construct)), |&at| Some(editor.next(at)));
        let mut contents = contents.take_while(|&at| at != arms[1].terminator).filter(|at| !is_divider(at)).zip(0..);
        let is_cheap = |(at, count): (Value, usize)| {
            // What was added here is a select.
            let is_safe =
                at >= original || (editor.role(at) == Role::Plain && speculation.allows(view, at, survey.effects(at)));
            let remaining = budget.checked_sub(cost(view.op(at)).saturating_mul(view.globals.leaves(view.ty(at))));
            is_safe && count < MOST_INSTRUCTIONS && remaining.map(|remaining| budget = remaining).is_some()
        };
        let can_select = |result: Value| cx.globals.is_selectable(cx.globals.scalar_type(editor[result].ty));
        if control & SelectionControl::DontFlatten == 0 && editor.params(end).all(can_select) && contents.all(is_cheap)
        {
            convert(cx.globals, &mut editor, structure, construct);
        }
    }
    editor.finish()
}

fn convert(globals: &mut Globals, editor: &mut Editor, structure: &Structure, construct: Value) {
    let ([then, otherwise], end) = (structure.arms(construct), structure.end(construct));
    for (index, result) in editor.params(end).enumerate() {
        let (inst, mut condition) = (editor[result], editor.values(construct)[0]);
        if let (false, Shape::Vector { len, .. }) = (globals.is_selectable(inst.ty), globals.shape(inst.ty)) {
            // Before SPIR-V 1.4, a vector needs a condition for each component.
            let bool = globals.bool_type();
            let splat = Inst::new(Op::CompositeConstruct, globals.vector_type(bool, len));
            condition = editor.insert(result, splat, &Values::from_elem(condition, len as usize), &[]);
        }
        let [a, b] = [then, otherwise].map(|arm| editor.arguments(arm.terminator)[index]);
        let select = editor.insert(result, inst.with_op(Op::Select), &[condition, a, b], &[]);
        editor.replace(result, select);
    }
    editor.remove(construct);
    editor.remove_run(then.terminator, otherwise.marker);
    editor.remove_run(otherwise.terminator, end);
}
