//! Every rule in the table is right.

use planish_ir::opcodes::{commutes, may_give_poison, mirrored, negated};
use planish_prove::rules::prove;
use planish_prove::semantics::{Modes, all_types, compute, operand_types, traps};
use planish_prove::{Solver, Sort, Term};
use planish_rules::{Opcode, Output, Pattern, Signature, Table};
use planish_spec::Op;
use planish_spec::arith::Scalar;

use crate::ranges::op;

pub const TABLE: &str = include_str!("../../../planish-opt/src/passes/simplify/algebra.rules");

fn table() -> Table {
    Table::parse(TABLE).unwrap_or_else(|error| panic!("algebra.rules, {error}"))
}

#[test]
fn every_rule_is_new_and_adds_no_more_than_it_matches() {
    fn matched(pattern: &Pattern) -> usize {
        match pattern {
            Pattern::Op(_, operands) => 1 + operands.iter().map(matched).sum::<usize>(),
            Pattern::Bind(_, inner) => matched(inner),
            _ => 0,
        }
    }
    fn added(output: &Output) -> usize {
        match output {
            Output::Op(_, _, operands) => 1 + operands.iter().map(added).sum::<usize>(),
            _ => 0,
        }
    }
    let (table, mut names) = (table(), std::collections::HashMap::new());
    for rule in &table.rules {
        for case in &rule.cases {
            assert!(added(&case.result) <= 1 + case.operands.iter().map(matched).sum::<usize>(), "{} grows", rule.name);
            assert_eq!(*names.entry(&case.text).or_insert(&rule.name), &rule.name, "two rules have {}", case.text);
        }
    }
}

/// `PLANISH_RULE` chooses the rules whose names hold it.
#[test]
fn every_rule_is_proved() {
    let table = table();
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

/// The guard `is_never_poison` asks the table of opcodes for this.
#[test]
fn what_is_said_to_give_no_poison_gives_none() {
    let mut solver = Solver::new().unwrap();
    let is_total = |opcode: &Opcode| Op::from_name(opcode.name).is_some_and(|op| !may_give_poison(op));
    for opcode in Opcode::all().filter(is_total) {
        for ty in all_types() {
            for types in operand_types(opcode, ty) {
                let variable = |(ty, name): (&Scalar, &str)| Term::variable(name, Sort::Bits(ty.width()));
                let operands: Vec<Term> = types.iter().zip(["a", "b", "c"]).map(variable).collect();
                let is_defined = compute(opcode, ty.width(), &operands, Modes::default()).is_defined;
                let claim = is_defined | traps(opcode, &operands, &[Term::truth(false); 3]);
                solver.prove(claim).unwrap_or_else(|failure| panic!("{} of {types:?}: {failure}", opcode.name));
            }
        }
    }
    assert!(solver.count() > 1);
}
