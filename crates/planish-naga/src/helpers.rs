//! In WGSL, an invocation goes on as a helper after `discard`. This finds whether the shader can observe that.

use naga::{Function, Module, Statement};

use crate::operands;
use crate::uniformity::{self, Demands};

/// What some statements may do, in the order that they run.
#[derive(Clone, Copy, Default)]
struct Summary {
    discards: bool,
    /// It takes a derivative, or a value from a neighbour.
    needs_neighbours: bool,
    needs_helpers: bool,
}

impl Summary {
    fn or(self, other: Summary) -> Summary {
        Summary {
            discards: self.discards || other.discards,
            needs_neighbours: self.needs_neighbours || other.needs_neighbours,
            needs_helpers: self.needs_helpers || other.needs_helpers,
        }
    }

    fn then(self, next: Summary) -> Summary {
        self.or(next).or(Summary { needs_helpers: self.discards && next.needs_neighbours, ..Summary::default() })
    }
}

pub fn are_needed(module: &Module) -> bool {
    let mut callees: Vec<Summary> = Vec::new();
    for function in operands::functions(module) {
        callees.push(of_block(function, &function.body, &callees));
    }
    callees.iter().any(|summary| summary.needs_helpers)
}

/// It recurses no deeper than naga's validator has.
fn of_block(function: &Function, block: &[Statement], callees: &[Summary]) -> Summary {
    let mut summary = Summary::default();
    for statement in block {
        let mut own =
            Summary { needs_neighbours: uniformity::of_statement(statement) != Demands::NONE, ..Summary::default() };
        operands::blocks(statement, |inner| own = own.then(of_block(function, inner, callees)));
        match statement {
            Statement::Kill => own.discards = true,
            Statement::Emit(run) => {
                own.needs_neighbours =
                    run.clone().any(|at| uniformity::of_expression(&function.expressions[at]) != Demands::NONE);
            }
            Statement::Call { function, .. } => own = callees[function.index()],
            Statement::Loop { .. } => own = own.then(own),
            _ => {}
        }
        summary = summary.then(own);
    }
    summary
}
