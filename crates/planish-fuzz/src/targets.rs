//! The targets for the compiler. Each takes any bytes, and panics only if it has found a fault.

use planish_ir::text::{parse, print};
use planish_ir::{Module, verify};
use planish_opt::{Config, Goal, infer_effects, optimize};
use planish_spirv::{ReadError, WriteOptions, read, write};

use crate::{recipe, words};

/// Whatever the reader accepts keeps the IR's rules, can be printed, and is written so that it reads back.
pub fn reader(bytes: &[u8]) {
    let Ok(mut module) = read(&words(bytes)) else { return };
    verify(&module).expect("the reader broke the IR's rules");
    infer_effects(&mut module);
    print(&module);
    write_and_read_back(module, bytes);
}

/// Both pipelines keep the IR's rules, after each pass if debug assertions are on. A module whose
/// header seeds a recipe follows that instead.
pub fn pipeline(bytes: &[u8]) {
    let words = words(bytes);
    if let Some(&seed @ 1..) = words.get(recipe::SEED_WORD) {
        return recipe::follow(&words, seed);
    }
    let Ok(module) = read(&words) else { return };
    for goal in [Goal::Speed, Goal::Size] {
        let mut module = module.clone();
        optimize(&mut module, &Config { goal, ..Config::default() }, &mut |_, _, _| {});
        verify(&module).expect("the pipeline broke the IR's rules");
        write_and_read_back(module, bytes);
    }
}

/// Whatever the parser accepts keeps the IR's rules, and prints as text that parses and prints the same.
pub fn text(bytes: &[u8]) {
    let Ok(module) = parse(&String::from_utf8_lossy(bytes)) else { return };
    verify(&module).expect("the parser broke the IR's rules");
    let printed = print(&module);
    let again = parse(&printed).unwrap_or_else(|error| panic!("a print does not parse: {error}\n{printed}"));
    let reprinted = print(&again);
    assert!(printed == reprinted, "a print changes when it is parsed\n{printed}\n{reprinted}");
}

/// The input's length chooses the options, so that every input is still a plain SPIR-V file.
fn write_and_read_back(module: Module, input: &[u8]) {
    let (preserve, strip_debug) = (input.len() & 4 == 0, input.len() & 24 == 0);
    let options = WriteOptions {
        preserve_bindings: preserve,
        preserve_interface: preserve,
        preserve_spec_constants: preserve,
        strip_debug,
    };
    if let Ok(written) = write(module, options)
        && let Err(error @ ReadError::Malformed { .. }) = read(&written)
    {
        panic!("what was written does not read back: {error}");
    }
}
