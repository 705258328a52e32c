//! Makes exits stop at a construct that they pass through. They leave it with a flag set, and a test of the flag
//! takes the next step:
//!
//! ```text
//! Block { Loop { If c { Exit block (x) } .. Exit loop } .. }
//! Block { f, v = Loop { If c { Exit loop (true, x) } .. Exit loop (false, undef) }  If f { Exit block (v) } .. }
//! ```
//!
//! Invocations now meet at the inner `End` too, but nothing runs there that could tell.

use crate::{Construct, Editor, Globals, Value, Values, View};

/// The `If` that tests a flag.
pub struct FlagTest {
    pub construct: Construct,
    /// The exit that goes on outwards, and that of the other arm.
    pub leaving: Value,
    pub staying: Value,
    pub end: Value,
}

/// Turns the `passing` exits into exits from `construct`, whose `own` exits and `end` are given. Returns a test for
/// each of their targets, or `None` if more than `max_arguments` values would have to be passed.
pub fn leave_with_flag(
    globals: &mut Globals,
    editor: &mut Editor,
    construct: Construct,
    end: Value,
    own: &[Value],
    passing: &[Value],
    max_arguments: &mut usize,
) -> Option<Vec<FlagTest>> {
    let (no, yes) = (globals.bool_constant(false), globals.bool_constant(true));
    let following = editor.after_params(end);
    // What an exit passes for each result that is not meant for it.
    let mut padding: Values =
        editor.current_params(end).iter().map(|&result| globals.undef(editor[result].ty)).collect();
    let own_results = padding.len();
    // Each further target, with the position of its flag. Its arguments follow the flag.
    let mut routes: Vec<(Construct, usize, Values)> = Vec::new();
    for &exit in passing {
        let (target, flag) = (editor.target(exit), padding.len());
        if routes.iter().all(|&(known, ..)| known != target) {
            padding.push(no);
            for &argument in editor.arguments(exit) {
                padding.push(globals.undef(View::new(globals, editor).ty(argument)));
            }
            let results = padding[flag..].iter().map(|&pad| editor.before(following).param(globals[pad].ty)).collect();
            routes.push((target, flag, results));
        }
    }
    *max_arguments = max_arguments.checked_sub(padding.len().saturating_mul(own.len() + passing.len()))?;
    for &exit in own {
        editor.append_values(exit, &padding[own_results..]);
    }
    let mut tests = Vec::with_capacity(routes.len());
    for (target, flag, results) in routes {
        for &exit in passing {
            if editor.target(exit) == target {
                let mut arguments = padding.clone();
                arguments[flag] = yes;
                arguments[flag + 1..flag + results.len()].copy_from_slice(editor.arguments(exit));
                editor.set_exit(exit, construct, &arguments);
            }
        }
        let mut b = editor.before(following);
        let construct = b.if_(results[0]);
        let leaving = b.exit(target, &results[1..]);
        b.else_();
        let staying = b.exit(construct, &[]);
        tests.push(FlagTest { construct, leaving, staying, end: b.close() });
    }
    Some(tests)
}
