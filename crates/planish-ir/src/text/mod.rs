//! The IR as text, for people and for tests. `docs/ir.md` describes the syntax.
//!
//! Printing what was parsed from a print gives the same text, and the module means the same.
//!
//! ```
//! let module = planish_ir::text::parse(
//!     "fn @twice(%x: u32) -> u32 {
//!          %sum: u32 = IMul %x 2u32
//!          ReturnValue %sum
//!      }",
//! )?;
//! assert!(planish_ir::text::print(&module).contains("%1: u32 = IMul %0 2u32"));
//! # Ok::<(), planish_ir::text::ParseError>(())
//! ```

mod lexer;
mod parse;
mod print;
mod scalars;

use planish_spec::grammar::{Kind, Operand};

pub use parse::parse;
pub use print::{LastingPrinter, print, print_function};

use crate::Op;

/// Why a text is not a module. Lines and columns count from 1, and columns count characters.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("line {line}, column {column}: {cause}")]
pub struct ParseError {
    pub line: usize,
    pub column: usize,
    pub cause: String,
}

/// The most types and constants in one that is written in place. A larger one is declared by name.
const MAX_INLINE_PARTS: usize = 40;

/// The grammar of a note's operands, which leave out the id that the note is about.
fn note_signature(op: Op) -> &'static [Operand] {
    let operands = op.info().map_or(&[][..], |info| info.operands);
    match op {
        Op::Line => operands,
        _ if op.is_debug_info() => &[Operand::Many(Kind::Id)],
        _ => operands.get(1..).unwrap_or_default(),
    }
}

/// The grammar of one operand of `op`, such as its storage class.
fn operand_signature(op: Op, index: usize) -> &'static [Operand] {
    op.info().and_then(|info| info.operands.get(index..=index)).unwrap_or_default()
}

/// The debug name that an identifier can stand for: `color` for `color.2`, and none for `12`.
fn stem(identifier: &str) -> Option<&str> {
    identifier.split('.').next().filter(|stem| stem.starts_with(|first: char| !first.is_ascii_digit()))
}
