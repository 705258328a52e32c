//! SPIR-V to IR.
//!
//! `scan` frames the instructions and finds every id, function and block. `declarations` makes the
//! globals. Then, for each function, `graph` studies its branches, `body` lays it out as nested
//! constructs, and `scopes` brings that into line with the IR's rules on exits and scope.

mod body;
mod casts;
mod declarations;
mod decode;
mod graph;
mod ids;
mod instruction;
mod scan;
mod scopes;
mod struct_stores;
mod types;

use std::fmt::Display;

use planish_ir::Module;
use planish_spec::binary::in_host_order;

/// Why a module was not read. Offsets count words from the start of the module.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum ReadError {
    /// It is not valid SPIR-V.
    #[error("word {offset}: {cause}")]
    Malformed { offset: usize, cause: String },
    /// It may be valid, but it is beyond the grammar or is not a shader.
    #[error("word {offset}: {cause}")]
    Unsupported { offset: usize, cause: String },
}

type Result<T> = std::result::Result<T, ReadError>;

#[cold]
fn malformed(offset: usize, cause: impl Display) -> ReadError {
    ReadError::Malformed { offset, cause: cause.to_string() }
}

#[cold]
fn unsupported(offset: usize, cause: impl Display) -> ReadError {
    ReadError::Unsupported { offset, cause: cause.to_string() }
}

/// Reads a module in either byte order.
pub fn read(words: &[u32]) -> Result<Module> {
    read_module(words, false)
}

/// As [`read`], but types need not match, as DXC's do not before they are made legal. A pointer that is passed for
/// another becomes a `CopyLogical`, and any other mismatch a `Cast`. Legalisation must be the first thing to follow.
pub fn read_with_casts(words: &[u32]) -> Result<Module> {
    read_module(words, true)
}

fn read_module(words: &[u32], makes_casts: bool) -> Result<Module> {
    let words = &*in_host_order(words);
    let (outline, ids) = scan::scan(words)?;
    let mut decoder = decode::Decoder::new(words, ids);
    let (mut module, signatures) = declarations::read(&mut decoder, &outline)?;
    let mut graph = graph::Graph::default();
    for (index, function) in module.functions.keys().zip(&outline.functions) {
        decoder.ids.enter_function();
        graph.study(&mut decoder, &outline.blocks[function.blocks.clone()])?;
        let id = module.functions[index].id;
        let mut reader = instruction::Reader::new(&mut decoder, &mut module.globals, &signatures, id, function.size());
        reader.makes_casts = makes_casts;
        let mut body = body::read(reader, function, &graph)?;
        if graph.has_branches() {
            scopes::repair(&module.globals, &mut body, function.offset)?;
        }
        module.functions[index].body = body;
    }
    Ok(module)
}
