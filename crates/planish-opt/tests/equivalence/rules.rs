//! The generated matcher does what the table says. Each case of each rule is written as random functions, some of
//! which its guard holds of, and some not.

use std::collections::HashMap;

use fastrand::Rng;
use planish_prove::semantics::{all_types, operand_types};
use planish_rules::{Case, Literal, Opcode, Pattern, Table};
use planish_spec::arith::{Scalar, encode_float, mask};

use crate::{check, edges, only, parsed, pick};

/// Each case gets this many functions, and up to 50 times more until one is simplified.
const FUNCTIONS: u64 = 40;
const INPUTS: usize = 24;

#[test]
fn each_case_applies_and_keeps_the_result() {
    let table = Table::parse(include_str!("../../src/passes/simplify/algebra.rules")).unwrap();
    let config = only(&["simplify"]);
    // These two need a vector. File tests have them.
    let is_scalar = |case: &&Case| !case.text.contains("VectorTimesScalar") && !case.text.contains("Splat");
    for case in table.rules.iter().flat_map(|rule| &rule.cases).filter(is_scalar) {
        let mut has_applied = false;
        for seed in 0..50 * FUNCTIONS {
            if has_applied && seed >= FUNCTIONS {
                break;
            }
            let mut writer = Writer::new(seed);
            let Some(text) = writer.function(case) else { continue };
            let inputs: Vec<Vec<u64>> = (0..INPUTS).map(|_| writer.input()).collect();
            has_applied |= check(&parsed(&text), &config, inputs);
        }
        assert!(has_applied, "nothing is simplified by {}", case.text);
    }
}

struct Writer<'a> {
    rng: Rng,
    params: Vec<Scalar>,
    /// The operands of the pattern that may be anything.
    leaves: Vec<(String, Scalar)>,
    names: HashMap<&'a str, (String, Scalar)>,
    lines: Vec<String>,
}

impl<'a> Writer<'a> {
    fn new(seed: u64) -> Writer<'a> {
        let rng = Rng::with_seed(seed);
        Writer { rng, params: Vec::new(), leaves: Vec::new(), names: HashMap::new(), lines: Vec::new() }
    }

    /// It is `None` if the types that were drawn do not fit.
    fn function(&mut self, case: &'a Case) -> Option<String> {
        let mut types = all_types();
        types.retain(|&ty| !operand_types(case.opcode, ty).is_empty());
        let ty = pick(&mut self.rng, &types);
        let instruction = self.instruction(case.opcode, &case.operands, ty)?;
        let mut last = format!("%r: {} = {instruction}; ReturnValue %r", name_of(ty));
        // Some guards ask what has been tested.
        if let [(a, a_type @ Scalar::Int(_)), (b, b_type)] = &self.leaves[..]
            && a_type == b_type
            && self.rng.bool()
        {
            let test = pick(&mut self.rng, &["ULessThan", "ULessThanEqual", "UGreaterThan"]);
            last = format!(
                "%c: bool = {test} {a} {b}; If %c {{ {last} }} else {{ ReturnValue {} }}; Unreachable",
                literal(ty, 0)
            );
        }
        let params: Vec<String> = (0..).zip(&self.params).map(|(n, &ty)| format!("%p{n}: {}", name_of(ty))).collect();
        Some(format!(
            "Capability Int8; Capability Int16; Capability Float16; EntryPoint GLCompute @f \"f\"
            @undefined: u8 = Undef; @specialised0: bool = SpecConstantFalse; @specialised1: bool = SpecConstantTrue
            fn @f({1}) -> {0} {{\n{2}\n{last}\n}}",
            name_of(ty),
            params.join(", "),
            self.lines.join("\n"),
        ))
    }

    fn instruction(&mut self, opcode: Opcode, operands: &'a [Pattern], ty: Scalar) -> Option<String> {
        let mut text = opcode.name.to_owned();
        for (operand, ty) in operands.iter().zip(self.rng.choice(operand_types(opcode, ty))?) {
            text = format!("{text} {}", self.value(operand, ty)?);
        }
        Some(text)
    }

    fn value(&mut self, pattern: &'a Pattern, ty: Scalar) -> Option<String> {
        Some(match pattern {
            Pattern::Any => {
                let leaf = self.leaf(ty);
                self.leaves.push((leaf.clone(), ty));
                leaf
            }
            Pattern::Constant => literal(ty, self.bits(ty)),
            Pattern::Literal(Literal::Bits(bits)) => literal(ty, *bits),
            Pattern::Literal(Literal::Ones) => literal(ty, u64::MAX),
            Pattern::Literal(Literal::Float(number)) => literal(ty, encode_float(*number, ty.width())),
            Pattern::Op(opcode, operands) => {
                let instruction = self.instruction(*opcode, operands, ty)?;
                self.define(ty, &instruction)
            }
            Pattern::Bind(name, inner) => {
                let value = self.value(inner, ty)?;
                self.names.insert(name, (value.clone(), ty));
                value
            }
            Pattern::Same(name) => self.names.get(name.as_str()).filter(|(_, first)| *first == ty)?.0.clone(),
        })
    }

    /// A parameter, or a value of which more is known.
    fn leaf(&mut self, ty: Scalar) -> String {
        let param = format!("%p{}", self.params.len());
        self.params.push(ty);
        if ty == Scalar::Int(8) && self.rng.u8(..16) == 0 {
            return "@undefined".to_owned();
        }
        if ty == Scalar::Bool && self.rng.u8(..4) == 0 {
            return format!("@specialised{}", self.rng.u8(..2));
        }
        if !matches!(ty, Scalar::Int(_)) || self.rng.u8(..4) == 0 {
            return param;
        }
        let (may, must) = pick(&mut self.rng, &[(0x03, 0x04), (0x03, 0x1C), (0x01, 0x60), (0x20, 0x4F)]);
        let masked = self.define(ty, &format!("BitwiseAnd {param} {}", literal(ty, may)));
        self.define(ty, &format!("BitwiseOr {masked} {}", literal(ty, must)))
    }

    fn define(&mut self, ty: Scalar, instruction: &str) -> String {
        let name = format!("%v{}", self.lines.len());
        self.lines.push(format!("{name}: {} = {instruction}", name_of(ty)));
        name
    }

    /// Floats are positive and finite, so that no float mode bears on the result.
    fn bits(&mut self, ty: Scalar) -> u64 {
        match ty {
            Scalar::Bool => self.rng.u64(..2),
            Scalar::Int(width) if self.rng.bool() => pick(&mut self.rng, &edges(width)),
            Scalar::Int(_) => self.rng.u64(..8),
            Scalar::Float(width) => encode_float(1.0 + 100.0 * self.rng.f64(), width),
        }
    }

    fn input(&mut self) -> Vec<u64> {
        self.params.clone().into_iter().map(|ty| self.bits(ty)).collect()
    }
}

fn name_of(ty: Scalar) -> String {
    match ty {
        Scalar::Bool => "bool".to_owned(),
        Scalar::Int(width) => format!("u{width}"),
        Scalar::Float(width) => format!("f{width}"),
    }
}

fn literal(ty: Scalar, bits: u64) -> String {
    if ty == Scalar::Bool { (bits != 0).to_string() } else { format!("{:#x}_{}", bits & mask(ty.width()), name_of(ty)) }
}
