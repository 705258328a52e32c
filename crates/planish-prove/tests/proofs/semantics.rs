//! The terms mean what the compiler computes: the constant folder's answers, and those of `u64`.

use planish_prove::semantics::{Modes, all_types, compute, operand_types};
use planish_prove::{Encoding, Solver, Sort, Symbol, Term};
use planish_rules::{Opcode, Signature};
use planish_spec::Op;
use planish_spec::arith::{Number, Scalar, Word, encode_float, evaluate, mask};

use crate::ranges::op;

fn samples(ty: Scalar) -> Vec<u64> {
    let (width, top) = (ty.width(), mask(ty.width()));
    match ty {
        Scalar::Bool => vec![0, 1],
        Scalar::Int(_) => {
            vec![0, 1, 3, u64::from(width) - 1, width.into(), top >> 1, top / 2 + 1, top, 0x9E37_79B9_7F4A_7C15 & top]
        }
        Scalar::Float(_) => {
            let numbers = [0.0, -0.0, 1.0, -0.7, 2.5, -128.4, 255.9, 3e9, f64::INFINITY, f64::NAN];
            // The last two are a denormal and the largest finite float.
            let more = [3, encode_float(f64::INFINITY, width) - 1];
            numbers.into_iter().map(|number| encode_float(number, width)).chain(more).collect()
        }
    }
}

/// Every list of samples of these types.
fn lists(types: &[Scalar]) -> Vec<Vec<Number>> {
    let Some((&ty, earlier)) = types.split_last() else { return vec![Vec::new()] };
    let extended =
        |list: Vec<Number>| samples(ty).into_iter().map(move |bits| [&list[..], &[Number { ty, bits }]].concat());
    lists(earlier).into_iter().flat_map(extended).collect()
}

/// Proves all of `facts`. A counterexample gives the position of one that is false.
fn check(solver: &mut Solver, encoding: Encoding, facts: impl Iterator<Item = Term>) -> Result<(), String> {
    let position = Term::variable("position", Sort::Bits(16));
    let claim = Term::all(facts.zip(0..).map(|(fact, index)| position.equals(Term::number(index, 16)).implies(fact)));
    solver.prove_as(encoding, claim).map_err(|failure| failure.to_string())
}

fn agreement(opcode: Opcode, ty: Scalar, operands: &[Number]) -> Term {
    let terms: Vec<Term> = operands.iter().map(|operand| Term::number(operand.bits, operand.ty.width())).collect();
    let computed = compute(opcode, ty.width(), &terms, Modes::default());
    let op = if opcode.name == "VectorTimesScalar" { Op::FMul } else { op(opcode) };
    match evaluate(op, ty, operands) {
        Some(bits) => computed.is_defined & computed.bits.equals(Term::number(bits, ty.width())),
        // The device chooses which way a half goes, but it is no poison.
        None if op == Op::Round => computed.is_defined,
        None => !computed.is_defined,
    }
}

fn check_opcode(solver: &mut Solver, encoding: Encoding, opcode: Opcode) {
    for ty in all_types() {
        for types in operand_types(opcode, ty) {
            let mut lists = lists(&types);
            // The folder mixes narrow floats at 64 bits, which matters wherever a step rounds.
            if opcode.name == "FMix" && ty.width() < 64 {
                lists.retain(|list| [0, encode_float(1.0, ty.width())].contains(&list[2].bits));
            }
            let outcome = check(solver, encoding, lists.iter().map(|list| agreement(opcode, ty, list)));
            outcome.unwrap_or_else(|failure| panic!("{} from {types:?} to {ty:?}: {failure}", opcode.name));
        }
    }
}

#[test]
fn each_opcode_agrees_with_the_constant_folder() {
    let mut solver = Solver::new().unwrap();
    for opcode in Opcode::all().filter(|opcode| opcode.signature != Signature::Splat) {
        check_opcode(&mut solver, Encoding::Circuits, opcode);
    }
}

#[test]
fn integers_agree_with_it_too() {
    let mut solver = Solver::new().unwrap();
    for name in ["IAdd", "ISub", "IMul", "UDiv", "UMod", "ShiftLeftLogical", "ShiftRightLogical", "UConvert", "UMin"] {
        check_opcode(&mut solver, Encoding::Integers, Opcode::named(name).unwrap());
    }
}

#[test]
fn symbols_agree_with_numbers() {
    /// The methods that take no branch.
    fn results<W: Word>(a: W, b: W) -> [W; 8] {
        let ordered = [a.min(b), a.max(b), a.saturating_add(b), a.saturating_sub(b)];
        [ordered, [a.unbounded_shl(b), a.trailing_zeros(), a.smeared(), !a ^ b]].concat().try_into().ok().unwrap()
    }
    let facts = lists(&[Scalar::Int(64); 2]).into_iter().flat_map(|list| {
        let (a, b) = (list[0].bits, list[1].bits);
        let pairs = results(Symbol::from(a), Symbol::from(b)).into_iter().zip(results(a, b));
        pairs.map(|(symbol, number)| symbol.0.equals(Term::number(number, 64)))
    });
    check(&mut Solver::new().unwrap(), Encoding::Circuits, facts).unwrap();
}
