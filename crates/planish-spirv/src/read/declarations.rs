//! Reads everything outside function bodies.

use planish_ir::{Code, Function, Functions, Globals, Inst, Module, Note, Notes, Op, Source, Type, Value};
use planish_spec::Capability;
use planish_spec::binary::Version;

use super::decode::Decoder;
use super::instruction::Signatures;
use super::scan::Outline;
use super::{Result, malformed, types, unsupported};
use crate::section::Section;

/// Returns a module whose functions have no bodies yet, and the type of each function.
pub fn read(decoder: &mut Decoder, outline: &Outline) -> Result<(Module, Signatures)> {
    let (mut directives, mut notes) = (Code::with_capacity(32), Notes::default());
    let mut code = Code::with_capacity(outline.declarations.len() + 32);
    let mut functions = Functions::with_capacity(outline.functions.len());
    let mut signatures = Signatures::with_capacity(outline.functions.len());
    let mut offsets = Vec::with_capacity(outline.declarations.len());
    let mut line = Note::NONE;
    for &offset in &outline.declarations {
        let raw = decoder.raw(offset as usize);
        match raw.op {
            Op::Line => line = decoder.note(&raw, 0, &mut notes)?,
            Op::NoLine => line = Note::NONE,
            _ if raw.result == 0 && !raw.op.is_graph_statement() => {
                if Section::of_directive(raw.op).is_none() {
                    return Err(raw.error("it cannot stand outside a function"));
                }
                decoder.decode(&raw)?;
                directives.push(Inst::untyped(raw.op), &decoder.values, &decoder.literals);
            }
            op => {
                let (decorations, name) = decoder.annotations(raw.result, &mut notes)?;
                let origin = notes.origin(Source { name, line, ..Source::default() });
                let inst = Inst::new(op, decoder.decode(&raw)?).decorated(decorations).at(origin);
                if op == Op::ExtInstImport {
                    decoder.import(&raw)?;
                }
                if op == Op::Function {
                    let id = Value::global(code.push(inst, &[], &[functions.len() as u32]).index());
                    functions.push(Function { id, control: decoder.literals[0], body: Code::default() });
                    signatures.push(Type(decoder.values[0]));
                    line = Note::NONE;
                } else {
                    code.push(inst, &decoder.values, &decoder.literals);
                }
                offsets.push(raw.offset);
            }
        }
    }

    let (globals, canonical) = Globals::new(Version(decoder.words[1]), &directives, code, notes);
    for ((global, &offset), first_equal) in globals.iter().zip(&offsets).zip(canonical) {
        if first_equal != global {
            decoder.ids.bind_global(decoder.raw(offset).result, first_equal);
        }
        planish_ir::check_global(&globals, global).map_err(|cause| decoder.raw(offset).error(cause))?;
    }
    types::check(&globals).map_err(|(global, cause)| unsupported(offsets[global.index()], cause))?;
    for (function, (signature, outline)) in functions.values().zip(signatures.values().zip(&outline.functions)) {
        let returned = globals.values(signature.0).first();
        if globals[signature.0].op != Op::TypeFunction || returned != Some(&globals[function.id].ty.0) {
            return Err(decoder.raw(outline.offset).error("its function type does not match its result type"));
        }
    }
    let module = Module { generator: decoder.words[2], directives, globals, functions };
    check_header(&module).map_err(|cause| malformed(decoder.words.len(), cause))?;
    Ok((module, signatures))
}

/// These also catch a file that was cut between two instructions.
fn check_header(module: &Module) -> std::result::Result<(), &'static str> {
    let directives = &module.directives;
    let needs_none = |at: Value| {
        directives[at].op == Op::Capability
            && matches!(directives.literals(at), [Capability::Linkage | Capability::GraphARM])
    };
    if !directives.contains_op(Op::MemoryModel) {
        Err("the module ends without an OpMemoryModel")
    } else if !directives.contains_op(Op::EntryPoint) && !directives.iter().any(needs_none) {
        Err("the module ends without an entry point")
    } else {
        directives.iter().try_for_each(|at| planish_ir::check_directive(module, at))
    }
}
