//! How each construct is left, in a language that has only `break` and `continue`.
//!
//! An exit needs no statement if control would get there anyway, by running off the ends of regions. A `Block` that has
//! only such exits needs none either. Any other `Block` becomes either the body of a loop, left by `continue`, or a
//! `switch` with one case. (A `loop` would serve too, but wgpu would add a counter to it.)

use planish_ir::{Op, Role, Structure, Value, View};
use rustc_hash::FxHashMap;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    /// It is written as itself, and a `Block` as its contents.
    Plain,
    /// A `Block` whose end is where its loop's `continuing` starts.
    LoopBody,
    /// A `Block` within a `switch`.
    Wrapped,
    /// A `Switch` that WGSL lacks, as a row of `if`s within a `switch`.
    Ladder,
}

pub struct Exits {
    forms: FxHashMap<Value, Form>,
    /// For each terminator, whether it needs no statement.
    is_free: Vec<bool>,
    pub needs_uniformity: bool,
}

impl Exits {
    pub fn of(view: View, structure: &Structure, needs_uniformity: impl Fn(Value) -> bool) -> Exits {
        let body = view.body;
        let demands: Vec<Value> = body.iter().filter(|&at| needs_uniformity(at)).collect();
        let mut exits = Exits {
            forms: FxHashMap::default(),
            is_free: vec![false; body.len()],
            needs_uniformity: !demands.is_empty(),
        };
        // For each open construct, the outermost construct whose end control reaches by running off this one's end.
        let mut reaches: Vec<Reach> = Vec::new();
        for at in body.iter() {
            let reach = reaches.last().copied().unwrap_or(Reach::Function);
            match body.role(at) {
                Role::Opener => {
                    if body[at].op == Op::Switch && is_ladder(view, structure, at) {
                        exits.forms.insert(at, Form::Ladder);
                    }
                    let next = structure.after(body, at);
                    let is_idle =
                        body[next].op == Op::Unreachable || (reach.serves(view, next) && body.values(next).len() <= 1);
                    reaches.push(match reach {
                        _ if body[at].op == Op::Loop || exits.form(at) == Form::Ladder => Reach::Nowhere,
                        Reach::Function | Reach::End(_) if is_idle => reach,
                        _ => Reach::End(at),
                    });
                }
                Role::End => _ = reaches.pop(),
                _ if reach.serves(view, at) => exits.is_free[at.index()] = true,
                Role::Jump if body.exit_target(at).is_some_and(|target| body[target].op == Op::Block) => {
                    let block = body.values(at)[0];
                    exits.forms.entry(block).or_insert_with(|| {
                        if is_loop_body(view, structure, block, &demands) { Form::LoopBody } else { Form::Wrapped }
                    });
                }
                _ => {}
            }
        }
        exits
    }

    pub fn form(&self, construct: Value) -> Form {
        self.forms.get(&construct).copied().unwrap_or(Form::Plain)
    }

    pub fn is_free(&self, terminator: Value) -> bool {
        self.is_free[terminator.index()]
    }
}

#[derive(Clone, Copy)]
enum Reach {
    Nowhere,
    End(Value),
    Function,
}

impl Reach {
    /// Whether running off the end of a region does what this instruction would.
    fn serves(self, view: View, at: Value) -> bool {
        match (self, view.op(at)) {
            (Reach::Function, Op::Return | Op::Exit) => true,
            (Reach::End(outermost), Op::Exit) => view.values(at)[0] >= outermost,
            _ => false,
        }
    }
}

/// WGSL has no fall-through, and its selectors have 32 bits.
fn is_ladder(view: View, structure: &Structure, switch: Value) -> bool {
    view.globals.int_width(view.ty(view.values(switch)[0])) != Some(32)
        || structure.regions(structure.construct(switch)).any(|case| view.op(case.terminator) == Op::Fallthrough)
}

/// Nothing may leave `continuing`. And by WGSL's rules, a `continue` that only some invocations take makes
/// the whole loop non-uniform, whereas they meet again after a `switch`.
fn is_loop_body(view: View, structure: &Structure, block: Value, demands: &[Value]) -> bool {
    let body = view.body;
    let Some(construct) = structure.parent(block).filter(|&it| body[it].op == Op::Loop) else { return false };
    let (tail, next) = (structure.after(body, block), structure.region(construct).terminator);
    let stays = |at: Value| match body.role(at) {
        Role::Jump => body.values(at)[0] >= tail,
        role => {
            role != Role::Leave
                && body[at].op != Op::Block
                && !view.effects(at).hazards.contains(planish_ir::Hazards::ENDS)
        }
    };
    body[next].op == Op::Next
        && demands.get(demands.partition_point(|&demand| demand < construct)).is_none_or(|&demand| demand > next)
        && tail.until(next).all(stays)
}
