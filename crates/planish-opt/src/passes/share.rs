//! Computes once what several branches compute.
//!
//! ```text
//! If c { a = Load p; .. } else { b = Load p; .. }                a = Load p; If c { .. } else { .. }
//! If c { x = IMul u v; .. }  y = IMul u v                        x = IMul u v; If c { .. }
//! ```
//!
//! When an instruction equals an earlier one that is out of scope, the earlier moves up to where both can
//! see it. That is legal if both arms of an `If` were certain to run it with nothing written first, or if
//! it may be speculated. What depends on the active invocations never moves. The cost is linear.

use planish_ir::{Code, Editor, InstTable, Key, Op, Role, Type, Value, View};

use crate::analysis::opcodes::cost;
use crate::analysis::speculation::Speculation;
use crate::context::{Context, Goal, Known};

/// For speed, a speculated value may have to stay in a register across this many instructions.
const MOST_DISTANCE: usize = 64;

/// How certain an instruction is to run once its region has started.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Reach {
    Uncertain,
    Certain,
    /// And nothing has been written by then.
    Untouched,
}

pub fn run(cx: &mut Context, body: &mut Code, known: &Known) -> bool {
    let structure = &known.structure;
    if structure.depth == 0 {
        return false;
    }
    let survey = known.survey(cx.view(body));
    let speculation = Speculation::of(cx.view(body), structure, survey);
    let mut table = InstTable::with_capacity(body.len() / 2);
    // What each instruction stands just before, if it has moved, or else itself.
    let mut homes: Vec<Value> = body.iter().collect();
    let (mut reaches, mut reach) = (Vec::with_capacity(body.len()), Reach::Untouched);
    let mut editor = Editor::new(body);
    for at in editor.iter() {
        reaches.push(reach);
        let (role, effects) = (editor.role(at), survey.effects(at));
        let done = if role == Role::End { structure.construct(at) } else { at };
        reach = match role {
            Role::Opener | Role::Divider => Reach::Untouched,
            _ if !survey.completes(done) => Reach::Uncertain,
            _ if survey.effects(done).writes.is_empty() => reaches[done.index()],
            _ => reaches[done.index()].min(Reach::Certain),
        };
        if role != Role::Plain || !effects.is_movable() || editor[at].ty == Type::NONE {
            continue;
        }

        editor.refresh(at);
        let entry = table.entry(&editor, Key::of(&editor, at), at);
        let (first, home) = (*entry, homes[entry.index()]);
        let closed = structure.ancestors(home).find(|&construct| structure.is_visible(construct, at));
        let is_visible = structure.is_visible(home, at);
        let needed = if effects.reads_writable() { Reach::Untouched } else { Reach::Certain };
        let in_both_arms = |construct: Value| {
            editor[construct].op == Op::If
                && [home, at]
                    .iter()
                    .all(|&one| structure.parent(one) == Some(construct) && reaches[one.index()] >= needed)
        };
        let can_speculate = |construct: Value| {
            let is_worth_it =
                cx.goal == Goal::Size || (cost(editor[at].op) <= 1 && at.index() - construct.index() <= MOST_DISTANCE);
            is_worth_it && !effects.reads_writable() && speculation.allows(View::new(cx.globals, &editor), at, effects)
        };
        if first != at && is_visible && !effects.reads_writable() {
            editor.replace(at, first);
        } else if let Some(construct) =
            closed.filter(|&construct| !is_visible && (in_both_arms(construct) || can_speculate(construct)))
        {
            editor.move_run(first, first, construct);
            homes[first.index()] = construct;
            editor.replace(at, first);
        } else {
            *entry = at;
        }
    }
    editor.finish()
}
