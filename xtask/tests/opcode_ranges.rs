//! Families of opcodes belong in the opcode table. `Op` has no order, so the compiler refuses a range of opcodes.
//! This refuses the way round that: a range of their numbers, or arithmetic on them.

use std::fs;
use std::path::Path;

use walkdir::WalkDir;

/// The numbering and naming of opcodes, and the fuzzer, which draws numbers at random.
const EXEMPT: [&str; 3] = ["planish-spec/src/op.rs", "planish-spec/src/grammar.rs", "planish-fuzz/src/mutate/spirv.rs"];

/// Whether `Op::Name.0` or `op.0` stands next to a range, an ordering, a sum or a difference.
fn computes_with_opcode(line: &str) -> bool {
    const OPERATORS: [&str; 8] = ["..", "..=", " <", " <=", " >", " >=", " +", " -"];
    line.match_indices(".0").any(|(at, _)| {
        let before = line[..at].trim_end_matches(|c: char| c.is_alphanumeric() || c == '_' || c == ':');
        let (name, after) = (&line[before.len()..at], &line[at + 2..]);
        let follows = |operator: &str| before.trim_end().ends_with(operator);
        let precedes = |operator: &str| after.starts_with(operator) && !after.starts_with(" <<");
        (name == "op" || name.starts_with("Op::")) && OPERATORS.into_iter().any(|it| follows(it) || precedes(it))
    })
}

#[test]
fn the_scan_tells_ranges_from_encodings() {
    for line in ["(Op::Load.0..=Op::Store.0)", "inst.op.0 >= 4096", "61 < op.0", "Op(op.0 + 1)", "n - Op::DPdx.0"] {
        assert!(computes_with_opcode(line), "{line}");
    }
    for line in ["len << 16 | u32::from(op.0)", "[ty, Op::ISub.0.into()]", "op.0 << 16", "top.0 + 1", "x < 1.0"] {
        assert!(!computes_with_opcode(line), "{line}");
    }
}

#[test]
fn no_opcode_is_classified_by_its_number() -> anyhow::Result<()> {
    let mut found = Vec::new();
    for entry in WalkDir::new(Path::new(env!("CARGO_MANIFEST_DIR")).join("../crates")) {
        let path = entry?.into_path();
        if path.extension().is_none_or(|it| it != "rs") || EXEMPT.iter().any(|exempt| path.ends_with(exempt)) {
            continue;
        }
        for (line, number) in fs::read_to_string(&path)?.lines().zip(1..) {
            if computes_with_opcode(line) {
                found.push(format!("{}:{number}: {}", path.display(), line.trim()));
            }
        }
    }
    assert!(found.is_empty(), "use a class or a flag of planish_ir::opcodes:\n{}", found.join("\n"));
    Ok(())
}
