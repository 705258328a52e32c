//! The simplifier's rules for integers, comparisons and ranges: on every value at 8 bits, and on edge
//! values at the other widths.

use fastrand::Rng;

use crate::{COMPARISONS, check, constant, edges, function, inputs, only, pick};

const WIDTHS: [u32; 4] = [8, 16, 32, 64];
const UNARY: [&str; 3] = ["Not", "SNegate", "SAbs"];
const BINARY: [&str; 18] = [
    "IAdd",
    "ISub",
    "IMul",
    "UDiv",
    "SDiv",
    "UMod",
    "SRem",
    "SMod",
    "BitwiseAnd",
    "BitwiseOr",
    "BitwiseXor",
    "ShiftLeftLogical",
    "ShiftRightLogical",
    "ShiftRightArithmetic",
    "UMin",
    "UMax",
    "SMin",
    "SMax",
];

/// Each operation that can come last, with the type of its result.
fn last_operations(width: u32) -> impl Iterator<Item = (&'static str, String)> {
    BINARY.map(|op| (op, format!("u{width}"))).into_iter().chain(COMPARISONS.map(|op| (op, "bool".to_owned())))
}

fn singles(width: u32) -> impl Iterator<Item = [u64; 1]> {
    inputs(width).into_iter().map(|x| [x])
}

fn pairs(xs: Vec<u64>, ys: Vec<u64>) -> impl Iterator<Item = [u64; 2]> {
    xs.into_iter().flat_map(move |x| ys.clone().into_iter().map(move |y| [x, y]))
}

#[test]
fn two_operations_with_constants() {
    let (config, mut rng, mut changed) = (only(&["simplify"]), Rng::with_seed(0), 0);
    for width in WIDTHS {
        let constants = edges(width)[..6].to_vec();
        for (first, (second, ty)) in BINARY.iter().flat_map(|op| last_operations(width).map(move |last| (op, last))) {
            // Every pair of constants at 8 bits, and a sample elsewhere.
            for [a, b] in pairs(constants.clone(), constants.clone()).filter(|_| width == 8 || rng.u8(..8) == 0) {
                let (a, b) = (constant(a, width), constant(b, width));
                let code = format!("%t: u{width} = {first} %x {a}; %r: {ty} = {second} %t {b}; ReturnValue %r");
                changed += usize::from(check(&function(width, &["%x"], &ty, &code), &config, singles(width)));
            }
        }
    }
    assert!(changed > 5000, "only {changed} functions were simplified");
}

#[test]
fn two_operations_on_two_values() {
    let (config, mut changed) = (only(&["simplify"]), 0);
    let binary = BINARY.iter().flat_map(|op| [format!("{op} %x %y"), format!("{op} %x %x")]);
    let firsts: Vec<String> = binary.chain(UNARY.map(|op| format!("{op} %x"))).collect();
    for width in [8, 64] {
        for first in &firsts {
            let binary = last_operations(width).flat_map(|(op, ty)| {
                ["%t %x", "%t %y", "%x %t", "%y %t"].map(|operands| (format!("{op} {operands}"), ty.clone()))
            });
            for (second, ty) in binary.chain(UNARY.map(|op| (format!("{op} %t"), format!("u{width}")))) {
                let code = format!("%t: u{width} = {first}; %r: {ty} = {second}; ReturnValue %r");
                let all =
                    pairs(inputs(width), if first.contains("%y") { inputs(width) } else { edges(width).to_vec() });
                changed += usize::from(check(&function(width, &["%x", "%y"], &ty, &code), &config, all));
            }
        }
    }
    assert!(changed > 500, "only {changed} functions were simplified");
}

#[test]
fn what_a_condition_implies() {
    let (config, mut changed) = (only(&["simplify"]), 0);
    for width in [8, 64] {
        let constants = edges(width)[..6].to_vec();
        for (outer, inner) in COMPARISONS.iter().flat_map(|outer| COMPARISONS.map(|inner| (outer, inner))) {
            for [a, b] in pairs(constants.clone(), constants.clone()) {
                let (a, b) = (constant(a, width), constant(b, width));
                let arm = |name: &str| format!("{{ {name}: bool = {inner} %x {b}; Exit ({name}) }}");
                let (then, otherwise) = (arm("%p"), arm("%q"));
                let code =
                    format!("%c: bool = {outer} %x {a}; %r: bool = If %c {then} else {otherwise}; ReturnValue %r");
                changed += usize::from(check(&function(width, &["%x"], "bool", &code), &config, singles(width)));
            }
        }
    }
    assert!(changed > 3000, "only {changed} functions were simplified");
}

#[test]
fn what_an_order_of_two_values_implies() {
    // Each answer goes into its own bits of the result.
    let uses = [
        "%t: u8 = ISub %a %b; %v: u8 = UMin %t 127u8",
        "%t: u8 = ISub %b %a; %v: u8 = UMax %t 1u8",
        "%t: u8 = ISub %b 1u8; %v: u8 = UMin %a %t",
        "%t: u8 = ISub %b 2u8; %v: u8 = UMin %a %t",
        "%t: u8 = UMin %a %b; %u: u8 = SMax %a %b; %v: u8 = BitwiseXor %t %u",
    ];
    let answers = |place: &str| {
        let mut code = format!("%{place}0: u64 = CopyObject 0u64\n");
        for (index, text) in uses.iter().enumerate() {
            let named = ["t", "u", "v"].iter().fold(text.to_string(), |text, name| {
                text.replace(&format!("%{name}"), &format!("%{place}_{name}{index}"))
            });
            let (name, next) = (format!("%{place}_v{index}"), index + 1);
            code += &format!(
                "{named}; {name}_wide: u64 = UConvert {name}
                %{place}{next}: u64 = BitFieldInsert %{place}{index} {name}_wide {}u32 8u32\n",
                index * 8
            );
        }
        (code, format!("%{place}{}", uses.len()))
    };
    let ((then, p), (otherwise, q)) = (answers("p"), answers("q"));
    for comparison in COMPARISONS {
        for (a, b) in [(255, 255), (127, 255), (127, 127)] {
            let code = format!(
                "%a: u8 = BitwiseAnd %x {a}u8; %b: u8 = BitwiseAnd %y {b}u8; %early: u8 = ISub %a %b
                %c: bool = {comparison} %a %b
                %r: u64 = If %c {{ {then} Exit ({p}) }} else {{ {otherwise} Exit ({q}) }}
                %late: u8 = UMin %early 127u8; %wide: u64 = UConvert %late
                %all: u64 = BitFieldInsert %r %wide 56u32 8u32; ReturnValue %all"
            );
            let near = |x: u64| [0, 1, 2, 127, 128, 254, 255].map(|d| [[x, d], [x, (x + d) & 255]]).concat();
            let module = function(8, &["%x", "%y"], "u64", &code);
            assert!(check(&module, &only(&["simplify"]), (0..256).flat_map(near)));
        }
    }
}

#[test]
fn what_an_order_with_the_lesser_of_two_implies() {
    for (comparison, choice) in COMPARISONS.iter().flat_map(|it| ["UMin", "SMin", "UMax"].map(|choice| (it, choice))) {
        let arm = |name: &str| format!("{{ %{name}: bool = ULessThan %a %y; Exit (%{name}) }}");
        let code = format!(
            "%a: u8 = BitwiseAnd %x 127u8; %z: u8 = IMul %x 37u8; %b: u8 = {choice} %y %z
            %c: bool = {comparison} %a %b; %r: bool = If %c {} else {}; ReturnValue %r",
            arm("p"),
            arm("q")
        );
        let near = |x: u64| [0, 1, 127, 128, 255].map(|d| [[x, d], [x, (x + d) & 255]]).concat();
        let changed = check(&function(8, &["%x", "%y"], "bool", &code), &only(&["simplify"]), (0..256).flat_map(near));
        assert!(changed || (*comparison, choice) != ("ULessThan", "UMin"));
    }
}

#[test]
fn longer_expressions_under_conditions() {
    const SEEDS: u64 = 6000;
    let (config, mut changed) = (only(&["simplify"]), 0);
    for seed in 0..SEEDS {
        let width = if seed % 2 == 0 { 8 } else { WIDTHS[1 + seed as usize % 3] };
        let mut writer = Writer { rng: Rng::with_seed(seed), width, code: String::new(), names: 0 };
        let result = writer.steps(&mut vec!["%y".to_owned(), "%x".to_owned()], 2);
        let code = format!("{}ReturnValue {result}", writer.code);
        let others = std::iter::repeat_with(|| writer.bits()).take(3).collect();
        let module = function(width, &["%x", "%y"], &format!("u{width}"), &code);
        changed += u64::from(check(&module, &config, pairs(inputs(width), others)));
    }
    assert!(changed > SEEDS / 2, "only {changed} functions were simplified");
}

/// Writes a random chain of operations, each of which mostly takes the one before it.
struct Writer {
    rng: Rng,
    width: u32,
    code: String,
    names: usize,
}

impl Writer {
    fn name(&mut self) -> String {
        self.names += 1;
        format!("%{}", self.names)
    }

    fn define(&mut self, ty: &str, instruction: String) -> String {
        let name = self.name();
        self.code += &format!("{name}: {ty} = {instruction}\n");
        name
    }

    fn bits(&mut self) -> u64 {
        match self.rng.u8(..4) {
            0 => self.rng.u64(..) >> (64 - self.width),
            1 => self.rng.u64(..20),
            _ => pick(&mut self.rng, &edges(self.width)),
        }
    }

    fn operand(&mut self, scope: &[String]) -> String {
        if self.rng.u8(..3) == 0 { pick(&mut self.rng, scope) } else { constant(self.bits(), self.width) }
    }

    /// The latest value and some other, in either order.
    fn operands(&mut self, scope: &[String]) -> String {
        let (latest, other) = (&scope[scope.len() - 1], self.operand(scope));
        if self.rng.u8(..4) == 0 { format!("{other} {latest}") } else { format!("{latest} {other}") }
    }

    fn condition(&mut self, scope: &[String]) -> String {
        let instruction = match self.rng.u8(..12) {
            0 => format!("LogicalNot {}", self.condition(scope)),
            1 | 2 => {
                let op = pick(&mut self.rng, &["LogicalAnd", "LogicalOr", "LogicalEqual", "LogicalNotEqual"]);
                format!("{op} {} {}", self.condition(scope), self.condition(scope))
            }
            3 => {
                let choices = [self.condition(scope), "true".to_owned(), "false".to_owned()];
                let (yes, no) = (pick(&mut self.rng, &choices), pick(&mut self.rng, &choices));
                format!("Select {} {yes} {no}", self.condition(scope))
            }
            _ => format!("{} {}", pick(&mut self.rng, &COMPARISONS), self.operands(scope)),
        };
        self.define("bool", instruction)
    }

    fn steps(&mut self, scope: &mut Vec<String>, depth: u32) -> String {
        for _ in 0..self.rng.u8(1..5) {
            let value = if depth > 0 && self.rng.u8(..5) == 0 { self.branch(scope, depth) } else { self.step(scope) };
            scope.push(value);
        }
        scope[scope.len() - 1].clone()
    }

    fn branch(&mut self, scope: &[String], depth: u32) -> String {
        let (condition, result) = (self.condition(scope), self.name());
        self.code += &format!("{result}: u{} = If {condition} ", self.width);
        for end in ["} else ", "}\n"] {
            self.code += "{\n";
            let value = self.steps(&mut scope.to_vec(), depth - 1);
            self.code += &if self.rng.u8(..6) == 0 {
                format!("ReturnValue {value} {end}")
            } else {
                format!("Exit ({value}) {end}")
            };
        }
        result
    }

    fn step(&mut self, scope: &[String]) -> String {
        let (latest, width) = (&scope[scope.len() - 1], self.width);
        let instruction = match self.rng.u8(..16) {
            0 => format!("{} {latest}", pick(&mut self.rng, &["Not", "SNegate", "SAbs", "BitCount"])),
            1 | 2 => format!("Select {} {} {}", self.condition(scope), self.operand(scope), self.operand(scope)),
            3 => {
                let op = pick(&mut self.rng, &["UClamp", "SClamp", "BitFieldUExtract"]);
                format!("{op} {latest} {} {}", self.operand(scope), self.operand(scope))
            }
            4 => {
                let other: Vec<u32> = WIDTHS.into_iter().filter(|&other| other != width).collect();
                let other = format!("u{}", pick(&mut self.rng, &other));
                let [there, back] = [(); 2].map(|()| pick(&mut self.rng, &["UConvert", "SConvert"]));
                format!("{back} {}", self.define(&other, format!("{there} {latest}")))
            }
            5 => {
                let signed = format!("i{width}");
                let cast = self.define(&signed, format!("Bitcast {latest}"));
                let op = pick(&mut self.rng, &["IAdd", "ISub", "IMul", "BitwiseAnd", "ShiftRightArithmetic"]);
                let other = self.operand(scope);
                format!("Bitcast {}", self.define(&signed, format!("{op} {cast} {other}")))
            }
            6 => {
                let divisor = self.operand(scope);
                let quotient = self.define(&format!("u{width}"), format!("UDiv {latest} {divisor}"));
                format!("ISub {latest} {}", self.define(&format!("u{width}"), format!("IMul {quotient} {divisor}")))
            }
            _ => format!("{} {}", pick(&mut self.rng, &BINARY), self.operands(scope)),
        };
        self.define(&format!("u{width}"), instruction)
    }
}
