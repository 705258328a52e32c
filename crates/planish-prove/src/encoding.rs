//! Writes a formula as SMT-LIB text, in one of three ways.

use crate::term::{Kind, Node, Sort, Term};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Encoding {
    /// Bit-vectors and floats, as circuits. Those of multiplication and division are too hard beyond 8 bits.
    Circuits,
    /// Unbounded integers, reduced after each operation. It has only unsigned arithmetic and order.
    Integers,
    /// Circuits, but nothing is known of products, quotients and remainders, except that equal operands give equal
    /// results. A solution may therefore be spurious.
    Opaque,
}

/// The functions that [`Encoding::Opaque`] hides, of which the last gives a boolean.
pub(crate) const NONLINEAR: [&str; 4] = ["bvmul", "bvudiv", "bvurem", "bvumul_noovfl"];

impl Encoding {
    /// The commands that ask whether `formula` has a solution, if this encoding can express it.
    pub(crate) fn script(self, formula: Term) -> Option<String> {
        let (mut script, mut bindings) = (String::new(), Vec::new());
        if self == Encoding::Opaque {
            for function in NONLINEAR {
                let result = if function == "bvumul_noovfl" { "Bool" } else { "(_ BitVec 64)" };
                script += &format!("(declare-fun opaque_{function} ((_ BitVec 64) (_ BitVec 64)) {result})\n");
            }
        }
        for part in formula.parts() {
            let (node, name) = (part.node(), name(part));
            match (&node.kind, node.sort, self) {
                (Kind::Variable(_), Sort::Bool, _) => script += &format!("(declare-const {name} Bool)\n"),
                (Kind::Variable(_), Sort::Bits(width), Encoding::Integers) => {
                    let limit = 1_u128 << width;
                    script += &format!("(declare-const {name} Int) (assert (and (<= 0 {name}) (< {name} {limit})))\n");
                }
                (Kind::Variable(_), ..) => script += &format!("(declare-const {name} (_ BitVec {}))\n", part.width()),
                (.., Encoding::Circuits) => bindings.push(format!("(let (({name} {}))\n", circuit(&node))),
                (.., Encoding::Integers) => bindings.push(format!("(let (({name} {}))\n", integer(&node)?)),
                (.., Encoding::Opaque) => bindings.push(format!("(let (({name} {}))\n", opaque(&node))),
            }
        }
        let tactic = match self {
            Encoding::Circuits => "(then simplify propagate-values solve-eqs fpa2bv simplify bit-blast sat)",
            Encoding::Integers => "(then simplify propagate-values smt)",
            Encoding::Opaque => "(then simplify ackermannize_bv simplify bit-blast sat)",
        };
        let (body, closing) = (bindings.concat() + &name(formula), ")".repeat(bindings.len()));
        Some(format!("{script}(assert {body}{closing})\n(check-sat-using {tactic})\n"))
    }
}

pub(crate) fn name(term: Term) -> String {
    format!("t{}", term.0)
}

fn call(function: &str, operands: impl IntoIterator<Item = String>) -> String {
    format!("({function} {})", operands.into_iter().collect::<Vec<_>>().join(" "))
}

fn resized(text: String, from: u32, to: u32) -> String {
    if from < to {
        format!("((_ zero_extend {}) {text})", to - from)
    } else {
        format!("((_ extract {} 0) {text})", to - 1)
    }
}

fn circuit(node: &Node) -> String {
    match (&node.kind, node.sort) {
        (Kind::Constant(bits), Sort::Bits(width)) => format!("(_ bv{bits} {width})"),
        (Kind::Constant(bit), _) => (*bit != 0).to_string(),
        (Kind::Resize, Sort::Bits(width)) => resized(name(node.operands[0]), node.operands[0].width(), width),
        (Kind::Function(function), _) => call(function, node.operands.iter().copied().map(name)),
        (Kind::Variable(_) | Kind::Resize, _) => unreachable!("a variable is declared, and only bits are resized"),
    }
}

/// A narrower result is the low bits of the one on 64 bits, so one function serves every width.
fn opaque(node: &Node) -> String {
    match &node.kind {
        Kind::Function(function) if NONLINEAR.contains(&function.as_str()) => {
            let widened = node.operands.iter().map(|&operand| resized(name(operand), operand.width(), 64));
            let result = call(&format!("opaque_{function}"), widened);
            match node.sort {
                Sort::Bits(width) => resized(result, 64, width),
                _ if node.operands[0].width() == 64 => result,
                _ => circuit(node),
            }
        }
        _ => circuit(node),
    }
}

fn integer(node: &Node) -> Option<String> {
    let operands: Vec<String> = node.operands.iter().copied().map(name).collect();
    let limit = || 1_u128 << node.operands[0].width();
    let function = match (&node.kind, node.sort) {
        (Kind::Constant(bits), Sort::Bits(_)) => return Some(bits.to_string()),
        (Kind::Resize, Sort::Bits(width)) if width > node.operands[0].width() => return Some(operands[0].clone()),
        (Kind::Resize, Sort::Bits(width)) => return Some(wrapped(&operands[0], 1 << width)),
        (Kind::Function(function), _) => function.as_str(),
        _ => return Some(circuit(node)),
    };
    Some(match (function, &operands[..]) {
        ("and" | "or" | "not" | "ite" | "=", _) => circuit(node),
        ("bvule", [a, b]) => format!("(<= {a} {b})"),
        ("bvadd", [a, b]) => wrapped(&format!("(+ {a} {b})"), limit()),
        ("bvsub", [a, b]) => format!("(ite (<= {b} {a}) (- {a} {b}) (- (+ {a} {}) {b}))", limit()),
        ("bvmul", [a, b]) => wrapped(&format!("(* {a} {b})"), limit()),
        ("bvshl", [a, b]) => wrapped(&format!("(* {a} {})", power_of_two(b)), limit()),
        ("bvlshr", [a, b]) => format!("(div {a} {})", power_of_two(b)),
        ("bvumul_noovfl", [a, b]) => format!("(< (* {a} {b}) {})", limit()),
        ("bvudiv", [a, b]) => format!("(ite (= {b} 0) {} (div {a} {b}))", limit() - 1),
        ("bvurem", [a, b]) => format!("(ite (= {b} 0) {a} (mod {a} {b}))"),
        _ => return None,
    })
}

/// The test spares the solver the remainder wherever nothing overflows.
fn wrapped(number: &str, limit: u128) -> String {
    format!("(ite (< {number} {limit}) {number} (mod {number} {limit}))")
}

/// It stops growing at 2^64, by which a shift has lost every bit.
fn power_of_two(exponent: &str) -> String {
    (0..64).rev().fold((1_u128 << 64).to_string(), |rest, k| format!("(ite (<= {exponent} {k}) {} {rest})", 1_u64 << k))
}
