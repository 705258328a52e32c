//! What each opcode computes on one component, as a term. A test compares this with `planish_spec::arith`.

use planish_rules::{Opcode, Signature};
use planish_spec::arith::{Scalar, encode_float, mask};

use crate::{Sort, Term};

pub const INT_WIDTHS: [u32; 4] = [8, 16, 32, 64];
pub const FLOAT_WIDTHS: [u32; 3] = [16, 32, 64];

/// The float modes of a module. By default floats round to nearest even, and denormals are kept.
#[derive(Clone, Copy, Debug)]
pub struct Modes {
    pub rounds_to_zero: bool,
    /// Whether a denormal result becomes zero.
    pub flushes: Term,
}

impl Default for Modes {
    fn default() -> Modes {
        Modes { rounds_to_zero: false, flushes: Term::truth(false) }
    }
}

pub struct Computed {
    pub bits: Term,
    /// Where this is false, the result is poison.
    pub is_defined: Term,
}

pub fn all_types() -> Vec<Scalar> {
    [&[Scalar::Bool][..], &INT_WIDTHS.map(Scalar::Int), &FLOAT_WIDTHS.map(Scalar::Float)].concat()
}

/// Each list of operand types with which an opcode gives this type.
pub fn operand_types(opcode: Opcode, result: Scalar) -> Vec<Vec<Scalar>> {
    let (ints, floats) = (INT_WIDTHS.map(Scalar::Int).to_vec(), FLOAT_WIDTHS.map(Scalar::Float).to_vec());
    let each = |types: Vec<Scalar>| types.into_iter().map(|ty| vec![ty; opcode.arity()]).collect();
    match (opcode.signature, result) {
        (Signature::Logic(_), Scalar::Bool)
        | (Signature::Int(_), Scalar::Int(_))
        | (Signature::Float(_) | Signature::Splat, Scalar::Float(_)) => each(vec![result]),
        (Signature::Shift, Scalar::Int(_)) => ints.into_iter().map(|amount| vec![result, amount]).collect(),
        (Signature::BitField, Scalar::Int(_)) => {
            ints.iter().flat_map(|&offset| ints.iter().map(move |&count| vec![result, offset, count])).collect()
        }
        (Signature::IntTest, Scalar::Bool) => each(ints),
        (Signature::FloatTest(_), Scalar::Bool) => each(floats),
        (Signature::Select, _) => vec![vec![Scalar::Bool, result, result]],
        (Signature::Convert { from_float, to_float }, _) if result != Scalar::Bool && result.is_float() == to_float => {
            let sources = if from_float { floats } else { ints };
            each(sources.into_iter().filter(|&ty| ty != result).collect())
        }
        (Signature::Bitcast, _) => {
            each(ints.into_iter().chain(floats).filter(|ty| ty.width() == result.width()).collect())
        }
        _ => Vec::new(),
    }
}

/// The result of `width` bits that an opcode gives on operands that are not poison.
pub fn compute(opcode: Opcode, width: u32, operands: &[Term], modes: Modes) -> Computed {
    if opcode.is_float_arithmetic() {
        float(opcode.name, width, operands, modes)
    } else {
        integer(opcode.name, width, operands)
    }
}

/// Whether running an instruction is undefined behaviour, given which operands are poison. Only a division can be.
pub fn traps(opcode: Opcode, operands: &[Term], poison: &[Term]) -> Term {
    let by_zero = || poison[1] | operands[1].is(0);
    match opcode.name {
        "UDiv" | "UMod" => by_zero(),
        "SDiv" | "SRem" | "SMod" => by_zero() | (operands[1].is(u64::MAX) & (poison[0] | is_lowest(operands[0]))),
        _ => Term::truth(false),
    }
}

fn is_lowest(x: Term) -> Term {
    x.is(1 << (x.width() - 1))
}

fn is_negative(x: Term) -> Term {
    !x.at_most(Term::number(mask(x.width() - 1), x.width()))
}

fn negated_if(condition: Term, x: Term) -> Term {
    condition.select(Term::apply("bvneg", x.sort(), &[x]), x)
}

fn bit(holds: Term) -> Term {
    holds.select(Term::number(1, 1), Term::number(0, 1))
}

fn integer(name: &str, width: u32, operands: &[Term]) -> Computed {
    let at_most = |a: Term, b: Term| if name.starts_with('S') { a.test("bvsle", b) } else { a.at_most(b) };
    let (min, max) = (|a, b| at_most(a, b).select(a, b), |a, b| at_most(a, b).select(b, a));
    let magnitude = |x: Term| negated_if(is_negative(x), x);
    let amount = |x: Term| x.resize(64).resize(width);
    let bits = match (name, operands) {
        ("Bitcast" | "Splat", &[a]) => a,
        ("Not" | "LogicalNot", &[a]) => !a,
        ("SNegate", &[a]) => negated_if(Term::truth(true), a),
        ("SAbs", &[a]) => magnitude(a),
        ("UConvert", &[a]) => a.resize(width),
        ("SConvert", &[a]) => is_negative(a).select(!(!a).resize(width), a.resize(width)),
        ("IAdd", &[a, b]) => a.with("bvadd", b),
        ("ISub", &[a, b]) => a.with("bvsub", b),
        ("IMul", &[a, b]) => a.with("bvmul", b),
        ("UDiv", &[a, b]) => a.with("bvudiv", b),
        ("SDiv", &[a, b]) => {
            negated_if(!is_negative(a).equals(is_negative(b)), magnitude(a).with("bvudiv", magnitude(b)))
        }
        ("UMod" | "SRem" | "SMod", &[a, b]) => a.with("bvurem", b),
        ("BitwiseAnd" | "LogicalAnd", &[a, b]) => a & b,
        ("BitwiseOr" | "LogicalOr", &[a, b]) => a | b,
        ("BitwiseXor", &[a, b]) => a.with("bvxor", b),
        ("ShiftLeftLogical", &[a, b]) => a.with("bvshl", amount(b)),
        ("ShiftRightLogical", &[a, b]) => a.with("bvlshr", amount(b)),
        ("ShiftRightArithmetic", &[a, b]) => {
            let flip = |x: Term| is_negative(a).select(!x, x);
            flip(flip(a).with("bvlshr", amount(b)))
        }
        ("UMin" | "SMin", &[a, b]) => min(a, b),
        ("UMax" | "SMax", &[a, b]) => max(a, b),
        ("IEqual" | "LogicalEqual", &[a, b]) => bit(a.equals(b)),
        ("INotEqual" | "LogicalNotEqual", &[a, b]) => bit(!a.equals(b)),
        ("ULessThanEqual" | "SLessThanEqual", &[a, b]) | ("UGreaterThanEqual" | "SGreaterThanEqual", &[b, a]) => {
            bit(at_most(a, b))
        }
        ("UGreaterThan" | "SGreaterThan", &[a, b]) | ("ULessThan" | "SLessThan", &[b, a]) => bit(!at_most(a, b)),
        ("UClamp" | "SClamp", &[x, low, high]) => min(max(x, low), high),
        ("Select", &[condition, yes, no]) => condition.is(1).select(yes, no),
        ("BitFieldUExtract", &[x, offset, count]) => {
            x.with("bvlshr", amount(offset)) & !Term::number(u64::MAX, width).with("bvshl", amount(count))
        }
        _ => unimplemented!("the semantics of {name}"),
    };
    let bit_count = Term::number(width.into(), 64);
    let is_defined = match (name, operands) {
        ("UDiv" | "UMod", &[_, b]) => !b.is(0),
        ("SDiv", &[a, b]) => !b.is(0) & !(is_lowest(a) & b.is(u64::MAX)),
        ("SRem" | "SMod", &[a, b]) => !b.is(0) & !is_negative(a) & !is_negative(b),
        (_, &[_, amount]) if name.starts_with("Shift") => amount.resize(64).below(bit_count),
        ("UClamp" | "SClamp", &[_, low, high]) => at_most(low, high),
        ("BitFieldUExtract", &[_, offset, count]) => {
            let (offset, count) = (offset.resize(64), count.resize(64));
            offset.sum_fits(count) & offset.with("bvadd", count).at_most(bit_count)
        }
        _ => Term::truth(true),
    };
    Computed { bits, is_defined }
}

/// SMT-LIB's function that makes a float of this width.
fn to_float(function: &str, width: u32) -> String {
    let exponent_bits = match width {
        16 => 5,
        32 => 8,
        _ => 11,
    };
    format!("(_ {function} {exponent_bits} {})", width - exponent_bits)
}

/// SMT-LIB has one NaN, which gets the bits that `arith` gives it.
fn encode(x: Term) -> Term {
    let nan = Term::number(encode_float(f64::NAN, x.width()), x.width());
    is("NaN", x).select(nan, Term::apply("fp.to_ieee_bv", nan.sort(), &[x]))
}

pub(crate) fn decode(bits: Term) -> Term {
    // The solver sees more if a float does not pass through its bits between two operations.
    let encoded = bits.operands_of("ite").and_then(|operands| operands[2].operands_of("fp.to_ieee_bv"));
    match encoded {
        Some(x) if encode(x[0]) == bits => x[0],
        _ => Term::apply(&to_float("to_fp", bits.width()), Sort::Float(bits.width()), &[bits]),
    }
}

pub(crate) fn is(class: &str, x: Term) -> Term {
    Term::apply(&format!("fp.is{class}"), Sort::Bool, &[x])
}

fn float(name: &str, width: u32, operands: &[Term], modes: Modes) -> Computed {
    let rounding = if modes.rounds_to_zero { "RTZ" } else { "RNE" };
    let unary = |function: &str, x: Term| Term::apply(function, x.sort(), &[x]);
    let whole = |rounding: &str, x: Term| unary(&format!("fp.roundToIntegral {rounding}"), x);
    let rounded = |function: &str, a: Term, b: Term| a.with(&format!("{function} {rounding}"), b);
    // IEEE 754 makes these commutative, which is too hard to show of their circuits.
    let multiply = |a: Term, b: Term| rounded("fp.mul", a.min(b), a.max(b));
    let convert = |function: &str, x: Term, width: u32| {
        Term::apply(&format!("{} {rounding}", to_float(function, width)), Sort::Float(width), &[x])
    };
    let constant = |number: f64, width: u32| decode(Term::number(encode_float(number, width), width));
    let flushed = |x: Term| {
        let zero = is("Negative", x).select(constant(-0.0, x.width()), constant(0.0, x.width()));
        is("Subnormal", x).select(zero, x)
    };
    let total = |bits: Term| Computed { bits, is_defined: Term::truth(true) };

    let floats: Vec<Term> = match name {
        "ConvertUToF" | "ConvertSToF" => Vec::new(),
        _ => operands.iter().copied().map(decode).collect(),
    };
    let result = match (name, &floats[..]) {
        ("IsNan", &[x]) => return total(bit(is("NaN", x))),
        ("IsInf", &[x]) => return total(bit(is("Infinite", x))),
        ("ConvertFToU" | "ConvertFToS", &[x]) => {
            let half = 2_f64.powi(width as i32 - 1);
            let (function, low, high) =
                if name == "ConvertFToU" { ("ubv", 0.0, 2.0 * half) } else { ("sbv", -half, half) };
            let exact = whole("RTZ", convert("to_fp", x, 64));
            return Computed {
                bits: Term::apply(&format!("(_ fp.to_{function} {width}) RTZ"), Sort::Bits(width), &[x]),
                is_defined: constant(low, 64).test("fp.leq", exact) & exact.test("fp.lt", constant(high, 64)),
            };
        }
        ("ConvertUToF", _) => convert("to_fp_unsigned", operands[0], width),
        ("ConvertSToF", _) => convert("to_fp", operands[0], width),
        ("FConvert", &[x]) => convert("to_fp", x, width),
        ("QuantizeToF16", &[x]) => convert("to_fp", flushed(convert("to_fp", x, 16)), width),
        ("FNegate", &[x]) => unary("fp.neg", x),
        ("FAbs", &[x]) => unary("fp.abs", x),
        ("Floor", &[x]) => whole("RTN", x),
        ("Ceil", &[x]) => whole("RTP", x),
        ("Trunc", &[x]) => whole("RTZ", x),
        ("RoundEven", &[x]) => whole("RNE", x),
        ("Round", &[x]) => {
            Term::variable("a half rounds away from zero", Sort::Bool).select(whole("RNA", x), whole("RNE", x))
        }
        ("FAdd", &[x, y]) => rounded("fp.add", x, y),
        ("FSub", &[x, y]) => rounded("fp.add", x, unary("fp.neg", y)),
        ("FMul" | "VectorTimesScalar", &[x, y]) => multiply(x, y),
        ("FDiv", &[x, y]) => rounded("fp.div", x, y),
        ("FMin" | "NMin", &[x, y]) => (y.test("fp.lt", x) | is("NaN", x)).select(y, x),
        ("FMax" | "NMax", &[x, y]) => (x.test("fp.lt", y) | is("NaN", x)).select(y, x),
        ("FMix", &[x, y, t]) => {
            rounded("fp.add", multiply(x, rounded("fp.sub", constant(1.0, width), t)), multiply(y, t))
        }
        _ => unimplemented!("the semantics of {name}"),
    };
    let is_undefined = match name {
        "FMin" | "FMax" => Term::any(floats.iter().map(|&x| is("NaN", x))),
        _ => Term::truth(false),
    };
    Computed { bits: encode(modes.flushes.select(flushed(result), result)), is_defined: !is_undefined }
}
