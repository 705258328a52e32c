//! Generates the matcher for the table of algebraic rules.

use std::path::PathBuf;
use std::{env, fs, io};

use planish_rules::{Table, matcher};

const TABLE: &str = "src/passes/simplify/algebra.rules";

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed={TABLE}");
    let out = PathBuf::from(env::var_os("OUT_DIR").ok_or(io::ErrorKind::NotFound)?);
    match Table::parse(&fs::read_to_string(TABLE)?) {
        Ok(table) => fs::write(out.join("rules.rs"), matcher(&table))?,
        Err(error) => println!("cargo::error={TABLE}:{}: {}", error.line, error.message),
    }
    Ok(())
}
