//! The opcodes that a rule may name, with the types that each takes and gives.

/// An opcode, by its name in `planish_spec::Op`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Opcode {
    pub name: &'static str,
    pub signature: Signature,
}

/// The types of one component of the operands and the result. A number counts the operands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Signature {
    /// Booleans, integers or floats, all of one width.
    Logic(usize),
    Int(usize),
    Float(usize),
    /// An integer, and an amount of any width.
    Shift,
    /// An integer, and an offset and a count of any widths.
    BitField,
    /// Integers or floats of one width, which give a boolean.
    IntTest,
    FloatTest(usize),
    Select,
    /// From an integer or a float of any width.
    Convert {
        from_float: bool,
        to_float: bool,
    },
    Bitcast,
    /// Not an instruction: a float vector that is constructed from copies of one scalar.
    Splat,
}

const OPCODES: &[(Signature, &str)] = &[
    (Signature::Logic(1), "LogicalNot"),
    (Signature::Logic(2), "LogicalAnd LogicalOr LogicalEqual LogicalNotEqual"),
    (Signature::Int(1), "Not SNegate SAbs"),
    (Signature::Int(2), "IAdd ISub IMul UDiv SDiv UMod SRem SMod BitwiseAnd BitwiseOr BitwiseXor UMin UMax SMin SMax"),
    (Signature::Int(3), "UClamp SClamp"),
    (Signature::BitField, "BitFieldUExtract"),
    (Signature::Shift, "ShiftLeftLogical ShiftRightLogical ShiftRightArithmetic"),
    (Signature::IntTest, "IEqual INotEqual ULessThan ULessThanEqual UGreaterThan UGreaterThanEqual"),
    (Signature::IntTest, "SLessThan SLessThanEqual SGreaterThan SGreaterThanEqual"),
    (Signature::Float(1), "FNegate FAbs Floor Ceil Trunc Round RoundEven QuantizeToF16"),
    (Signature::Float(2), "FAdd FSub FMul FDiv VectorTimesScalar FMin FMax NMin NMax"),
    (Signature::Float(3), "FMix"),
    (Signature::FloatTest(1), "IsNan IsInf"),
    (Signature::Select, "Select"),
    (Signature::Convert { from_float: false, to_float: false }, "UConvert SConvert"),
    (Signature::Convert { from_float: false, to_float: true }, "ConvertUToF ConvertSToF"),
    (Signature::Convert { from_float: true, to_float: false }, "ConvertFToU ConvertFToS"),
    (Signature::Convert { from_float: true, to_float: true }, "FConvert"),
    (Signature::Bitcast, "Bitcast"),
    (Signature::Splat, "Splat"),
];

impl Opcode {
    pub fn all() -> impl Iterator<Item = Opcode> {
        OPCODES.iter().flat_map(|&(signature, names)| names.split(' ').map(move |name| Opcode { name, signature }))
    }

    pub fn named(name: &str) -> Option<Opcode> {
        Opcode::all().find(|opcode| opcode.name == name)
    }

    pub fn arity(self) -> usize {
        match self.signature {
            Signature::Logic(arity) | Signature::Int(arity) => arity,
            Signature::Float(arity) | Signature::FloatTest(arity) => arity,
            Signature::Convert { .. } | Signature::Bitcast | Signature::Splat => 1,
            Signature::Shift | Signature::IntTest => 2,
            Signature::Select | Signature::BitField => 3,
        }
    }

    /// Whether float modes and `NoContraction` bear on it.
    pub fn is_float_arithmetic(self) -> bool {
        match self.signature {
            Signature::Float(_) | Signature::FloatTest(_) => true,
            Signature::Convert { from_float, to_float } => from_float || to_float,
            _ => false,
        }
    }

    /// Whether the operand at this position can have the type of the result.
    pub(crate) fn passes_type_to(self, position: usize) -> bool {
        match self.signature {
            Signature::Logic(_) | Signature::Int(_) | Signature::Float(_) | Signature::Shift => true,
            Signature::BitField => true,
            Signature::Select => position > 0,
            _ => false,
        }
    }
}
