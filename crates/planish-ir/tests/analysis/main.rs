//! The analyses, asked directly about modules in the text form.

mod scalar_evolution;
mod uniformity;

use planish_ir::analysis::Position;
use planish_ir::text::parse;
use planish_ir::{Module, Origin};

fn module(text: &str) -> Module {
    parse(text).unwrap_or_else(|error| panic!("{error}\n{text}"))
}

/// The instruction that has this name and the note `[named]`.
fn named(module: &Module, name: &str) -> Position {
    let has_name = |origin: Origin| module.globals.notes.describe(origin, "") == format!("`{name}`");
    for (function, code) in &module.functions {
        if let Some(at) = code.body.iter().find(|&at| has_name(code.body[at].origin)) {
            return Position { function, at };
        }
    }
    panic!("nothing is named {name}")
}
