//! Every rule in the table is right.

use planish_ir::opcodes::{commutes, mirrored, negated};
use planish_prove::rules::prove;
use planish_rules::{Opcode, Signature, Table};

use crate::ranges::op;

pub const TABLE: &str = include_str!("../../../planish-opt/src/passes/simplify/algebra.rules");

/// `PLANISH_RULE` chooses the rules whose names hold it.
#[test]
fn every_rule_is_proved() {
    let table = Table::parse(TABLE).unwrap();
    let filter = std::env::var("PLANISH_RULE").unwrap_or_default();
    let (mut claims, mut rejections) = (0, Vec::new());
    for rule in table.rules.iter().filter(|rule| rule.name.contains(&filter)) {
        match prove(&table, rule) {
            Ok(count) => claims += count,
            Err(rejection) => rejections.push(format!("{}, {rejection}", rule.name)),
        }
    }
    assert!(rejections.is_empty(), "{}", rejections.join("\n"));
    assert!(claims > 0, "no rule's name holds `{filter}`");
    println!("{claims} claims are proved");
}

/// Value numbering and `facts` ask the table of opcodes for these, and no rule.
#[test]
fn operands_may_be_exchanged_and_comparisons_negated() {
    let mut text = String::new();
    for opcode in Opcode::all().filter(|opcode| opcode.arity() == 2) {
        let op = op(opcode);
        if commutes(op) {
            text += &format!("commute-{op}: {op}(a, b) => {op}(b, a)\n");
        }
        if opcode.signature == Signature::IntTest {
            text += &format!("mirror-{op}: {op}(a, b) => {}(b, a)\n", mirrored(op));
            text += &format!("negate-{op}: {op}(a, b) => LogicalNot({}(a, b))\n", negated(op));
        }
    }
    let table = Table::parse(&text).unwrap();
    assert!(table.rules.len() > 20);
    for rule in &table.rules {
        prove(&table, rule).unwrap_or_else(|rejection| panic!("{rejection}"));
    }
}
