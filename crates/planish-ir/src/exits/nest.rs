//! Turns the early exits from a `Block` into `if` and `else`, and so removes the block. No code is copied.
//!
//! Working from the outside in, each construct that holds such an exit is made the last thing in its region, so that
//! leaving it is as good as leaving the block.

use super::{at_exit, has_rigid_results, leave_with_flag};
use crate::{Code, Construct, Editor, Globals, Op, Region, Structure, Value, Values, View};

/// Each step may add a level of nesting, and SPIR-V allows 1,023.
const MAX_DEPTH: usize = 512;

/// How many values the exits of one loop or switch may come to pass.
const MAX_ARGUMENTS: usize = 1 << 12;

/// What one block may take. If it needs more, it stays as it is.
#[derive(Clone, Copy)]
pub struct Budget {
    /// Constructs that hold its exits.
    pub steps: usize,
    /// Those among them that need a flag.
    pub flags: usize,
}

/// Code that runs to the end of the block, and whose exits are to leave `owner` instead.
#[derive(Clone, Copy)]
struct Tail {
    first: Value,
    terminator: Value,
    owner: Owner,
    /// The terminator leaves the block, or will once the steps before it are taken.
    exits: bool,
    /// The `End` whose results are those that the exits pass: the block's, or that of a construct with a flag.
    signature: Value,
}

#[derive(Clone, Copy)]
enum Owner {
    Construct(Construct),
    /// The test of the flag that the step with this index adds.
    TestOf(usize),
}

/// How a construct becomes the last thing in its tail.
#[derive(Clone, Copy)]
enum Method {
    /// Only the terminator follows it, and that is copied to each of its exits.
    AlreadyLast,
    /// The rest of the tail moves into this arm, the only one that carries on.
    IntoArm(Region),
    /// It yields a flag, and the rest of the tail moves into the test of that.
    Flag,
}

struct Step {
    tail: Tail,
    construct: Construct,
    method: Method,
}

/// Removes those of the wanted blocks that fit the budget, and returns whether there was any. A block that held an
/// exit of one that went is left for another call.
pub fn nest_blocks(
    globals: &mut Globals,
    body: &mut Code,
    structure: &Structure,
    budget: Budget,
    is_wanted: impl Fn(Construct) -> bool,
) -> bool {
    let blocks: Vec<Construct> = structure.in_order().filter(|&at| body[at].op == Op::Block && is_wanted(at)).collect();
    if blocks.is_empty() || has_rigid_results(View::new(globals, body)) {
        return false;
    }
    let budget = Budget { steps: budget.steps.min(MAX_DEPTH / structure.depth).max(1), ..budget };
    let mut changed = vec![false; body.len()];
    let mut editor = Editor::new(body);
    for block in blocks {
        if changed[block.index()] {
            continue;
        }
        let exits: Vec<Value> = structure.exits(block).collect();
        let Some((steps, leaves)) = plan(&editor, structure, block, &exits, budget) else { continue };
        let mut nester = Nester { globals, editor: &mut editor, structure, exits: &exits, lasts: Vec::new() };
        for step in &steps {
            changed[step.construct.index()] = true;
            nester.take(step);
        }
        for tail in leaves.iter().filter(|tail| tail.exits) {
            let owner = nester.resolve(tail.owner);
            nester.editor.retarget(tail.terminator, owner);
        }
        dissolve(&mut editor, block, structure.end(block));
    }
    editor.finish()
}

/// The steps that remove every early exit, and the tails that have none.
fn plan(
    body: &Code,
    structure: &Structure,
    block: Construct,
    exits: &[Value],
    mut budget: Budget,
) -> Option<(Vec<Step>, Vec<Tail>)> {
    let holds_exit = |first: Value, end: Value| !within(exits, first, end).is_empty();
    let tail_of = |region: Region, owner: Construct, yield_exits: bool, signature: Value| {
        let exits = body
            .exit_target(region.terminator)
            .is_some_and(|target| target == block || (target == owner && yield_exits));
        let (first, terminator) = (region.marker.next(), region.terminator);
        Tail { first, terminator, owner: Owner::Construct(owner), exits, signature }
    };
    let (mut steps, mut leaves) = (Vec::new(), Vec::new());
    let mut pending = vec![tail_of(structure.region(block), block, true, structure.end(block))];
    while let Some(tail) = pending.pop() {
        let Some(opener) = structure.level(body, tail.first).find(|&at| holds_exit(at, structure.after(body, at)))
        else {
            leaves.push(tail);
            continue;
        };
        let construct = structure.construct(opener);
        let (rest, is_if) = (structure.after(body, construct), body[construct].op == Op::If);
        let staying = structure.only_exit(construct).filter(|_| is_if).and_then(|exit| structure.region_of(exit));
        let method = match staying.filter(|arm| !holds_exit(arm.marker, arm.terminator)) {
            Some(arm) => Method::IntoArm(arm),
            None if rest == tail.terminator && (tail.exits || body[rest].op == Op::Unreachable) => Method::AlreadyLast,
            None => {
                budget.flags = budget.flags.checked_sub(1)?;
                pending.push(Tail { first: rest, owner: Owner::TestOf(steps.len()), ..tail });
                Method::Flag
            }
        };
        budget.steps = budget.steps.checked_sub(1)?;
        // Each exit of the construct, and each that now stops there, passes the results of both.
        let end = structure.end(construct);
        let edges = structure.exits(construct).count() + within(exits, opener, end).len();
        if !is_if && edges * (body.params(end).len() + body.params(tail.signature).len()) > MAX_ARGUMENTS {
            return None;
        }
        for arm in structure.regions(construct).filter(|_| is_if) {
            pending.push(match method {
                Method::IntoArm(staying) if staying == arm => {
                    Tail { first: rest, owner: Owner::Construct(construct), ..tail }
                }
                Method::Flag => tail_of(arm, construct, true, structure.end(construct)),
                _ => tail_of(arm, construct, tail.exits, tail.signature),
            });
        }
        steps.push(Step { tail, construct, method });
    }
    if exits.is_empty() { None } else { Some((steps, leaves)) }
}

/// Those of the `exits` that stand from `first` up to `end`.
fn within(exits: &[Value], first: Value, end: Value) -> &[Value] {
    &exits[exits.partition_point(|&exit| exit < first)..exits.partition_point(|&exit| exit < end)]
}

struct Nester<'a, 'b> {
    globals: &'a mut Globals,
    editor: &'a mut Editor<'b>,
    structure: &'a Structure,
    /// The exits of the block.
    exits: &'a [Value],
    /// For each step that has been taken, the construct that is now last in its tail.
    lasts: Vec<Construct>,
}

impl Nester<'_, '_> {
    fn resolve(&self, owner: Owner) -> Construct {
        match owner {
            Owner::Construct(construct) => construct,
            Owner::TestOf(step) => self.lasts[step],
        }
    }

    fn take(&mut self, &Step { tail, construct, method }: &Step) {
        let (end, following) = (self.structure.end(construct), self.editor.next(tail.terminator));
        let (own, passing): (Values, _) =
            (self.structure.exits(construct).collect(), within(self.exits, construct.opener(), end));
        let mut last = construct;
        match method {
            Method::IntoArm(arm) => self.move_rest(tail, end, arm.terminator),
            Method::AlreadyLast => {
                self.copy_terminator(tail, construct, end, &own);
                if self.editor[construct].op != Op::If {
                    passing.iter().for_each(|&exit| self.editor.retarget(exit, construct));
                }
            }
            Method::Flag => {
                // `plan` has counted the arguments.
                let mut unlimited = usize::MAX;
                let tests = leave_with_flag(self.globals, self.editor, construct, end, &own, passing, &mut unlimited);
                // The exits all have one target.
                if let Some([test]) = tests.as_deref() {
                    self.editor.retarget(test.leaving, test.construct);
                    self.move_rest(tail, test.end, test.staying);
                    last = test.construct;
                }
            }
        }
        let editor = &mut *self.editor;
        let signature = editor.current_params(tail.signature);
        let results: Values = signature.iter().map(|&result| editor.insert_copy(following, result, &[])).collect();
        self.lasts.push(last);
        let owner = self.resolve(tail.owner);
        self.editor.before(following).exit(owner, &results);
    }

    /// Moves what follows an `If`, whose `end` is given, to the place of its only exit.
    fn move_rest(&mut self, tail: Tail, end: Value, exit: Value) {
        let editor = &mut *self.editor;
        let (results, arguments) = (editor.current_params(end), editor.operands(exit));
        editor.move_run(editor.after_params(end), tail.terminator, exit);
        editor.remove(exit);
        results.iter().zip(&arguments[1..]).for_each(|(&result, &argument)| editor.replace(result, argument));
    }

    fn copy_terminator(&mut self, tail: Tail, construct: Construct, end: Value, own: &[Value]) {
        let editor = &mut *self.editor;
        let results = editor.current_params(end);
        let (op, operands) = (editor[tail.terminator].op, editor.operands(tail.terminator));
        for &exit in own {
            let passed = |&operand: &Value| at_exit(operand, &results, editor.arguments(exit));
            let mut values: Values = operands.iter().map(passed).collect();
            if let Some(target) = values.first_mut() {
                *target = construct.opener();
            }
            editor.rewrite(exit, op, &values, &[]);
        }
        results.into_iter().chain([tail.terminator]).for_each(|dead| editor.remove(dead));
    }
}

/// Removes a block that is left only at its end.
fn dissolve(editor: &mut Editor, block: Construct, end: Value) {
    let exit = editor.previous(end);
    for (result, argument) in editor.current_params(end).into_iter().zip(editor.operands(exit).into_iter().skip(1)) {
        editor.replace(result, argument);
    }
    editor.remove_run(exit, end);
    editor.remove(block);
}
