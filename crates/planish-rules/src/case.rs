//! One rule with one choice of opcodes and one order of operands.

use crate::Opcode;

#[derive(Clone, Debug)]
pub struct Case {
    /// The case as it would be written in the table.
    pub text: String,
    pub opcode: Opcode,
    pub operands: Vec<Pattern>,
    /// All must hold.
    pub guard: Vec<Condition>,
    pub result: Output,
}

#[derive(Clone, Debug)]
pub enum Pattern {
    Any,
    /// A constant scalar, or a constant vector whose components are equal.
    Constant,
    Literal(Literal),
    Op(Opcode, Vec<Pattern>),
    /// The first occurrence of a name.
    Bind(String, Box<Pattern>),
    /// A later one.
    Same(String),
}

#[derive(Clone, Copy, Debug)]
pub enum Literal {
    Bits(u64),
    Ones,
    /// Zero matches either sign.
    Float(f64),
}

#[derive(Clone, Debug)]
pub enum Condition {
    Compare(Word, Relation, Word),
    /// The value has the type of the instruction.
    SameType(String),
    /// A method of the simplifier, for which the table has a [`Contract`].
    Call(String, Vec<String>),
}

#[derive(Clone, Copy, Debug)]
pub enum Relation {
    Less,
    AtMost,
    Equal,
    NotEqual,
}

/// An unsigned number of 64 bits. A rule does not apply if one of its words overflows or is undefined.
#[derive(Clone, Debug)]
pub enum Word {
    Number(u64),
    /// The bits of a constant, zero-extended. In a contract, those of any value.
    Bits(String),
    Width(TypeOf),
    Ones(TypeOf),
    Infix(Box<Word>, Infix, Box<Word>),
    /// An opcode applied to `Bits` and `Ones`.
    Fold(Opcode, Vec<Word>),
    /// Only in a contract: 1 if the value is poison.
    Poison(String),
    /// Only in a contract: 1 if the float modes keep the sign of zero, or flush denormals.
    SignedZeros,
    Flushes,
}

#[derive(Clone, Copy, Debug)]
pub enum Infix {
    Add,
    Subtract,
    Multiply,
    And,
}

#[derive(Clone, Debug)]
pub enum TypeOf {
    /// The instruction that is being replaced.
    Instruction,
    Value(String),
}

#[derive(Clone, Debug)]
pub enum Output {
    Value(String),
    Constant(TypeOf, Word),
    Float(TypeOf, f64),
    /// What the instruction gives on this constant, if the constant folder will say.
    Evaluated(String),
    Op(TypeOf, Opcode, Vec<Output>),
}

impl Case {
    /// Whether float arithmetic is replaced. The constant folder obeys the float modes by itself.
    pub(crate) fn rewrites_floats(&self) -> bool {
        self.opcode.is_float_arithmetic() && !self.result.evaluates()
    }
}

impl Output {
    fn evaluates(&self) -> bool {
        match self {
            Output::Evaluated(_) => true,
            Output::Op(_, _, operands) => operands.iter().any(Output::evaluates),
            _ => false,
        }
    }
}

/// What is true where one of the simplifier's guards says yes.
pub struct Contract {
    pub name: String,
    pub parameters: Vec<String>,
    /// All of these hold, unless one reads the bits of poison.
    pub meaning: Vec<Condition>,
}
