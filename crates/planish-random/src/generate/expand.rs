//! Turns a template into instructions.

use std::sync::OnceLock;

use planish_spec::arith::mask;
use planish_spec::{Decoration, Op};

use super::Generator;
use super::module::Value;
use super::types::{FLOAT, Scalar, Type};
use crate::Features;

/// A symbol, and its opcodes for unsigned and signed integers, floats and booleans.
type Family = (&'static str, [Op; 4]);

const NONE: Op = Op::Nop;

const FAMILIES: &[Family] = &[
    ("+", [Op::IAdd, Op::IAdd, Op::FAdd, NONE]),
    ("-", [Op::ISub, Op::ISub, Op::FSub, NONE]),
    ("*", [Op::IMul, Op::IMul, Op::FMul, NONE]),
    ("/", [Op::UDiv, Op::SDiv, NONE, NONE]),
    ("%", [Op::UMod, Op::SRem, NONE, NONE]),
    ("neg", [Op::SNegate, Op::SNegate, Op::FNegate, NONE]),
    ("not", [Op::Not, Op::Not, NONE, Op::LogicalNot]),
    ("&", [Op::BitwiseAnd, Op::BitwiseAnd, NONE, Op::LogicalAnd]),
    ("|", [Op::BitwiseOr, Op::BitwiseOr, NONE, Op::LogicalOr]),
    ("^", [Op::BitwiseXor, Op::BitwiseXor, NONE, NONE]),
    ("<<", [Op::ShiftLeftLogical, Op::ShiftLeftLogical, NONE, NONE]),
    (">>", [Op::ShiftRightLogical, Op::ShiftRightArithmetic, NONE, NONE]),
    ("min", [Op::UMin, Op::SMin, Op::FMin, NONE]),
    ("max", [Op::UMax, Op::SMax, Op::FMax, NONE]),
    ("clamp", [Op::UClamp, Op::SClamp, NONE, NONE]),
    ("msb", [Op::FindUMsb, Op::FindSMsb, NONE, NONE]),
    ("field", [Op::BitFieldUExtract, Op::BitFieldSExtract, NONE, NONE]),
];

/// The families that give a `bool` for each lane.
const TESTS: &[Family] = &[
    ("<", [Op::ULessThan, Op::SLessThan, Op::FOrdLessThan, NONE]),
    ("<=", [Op::ULessThanEqual, Op::SLessThanEqual, Op::FOrdLessThanEqual, NONE]),
    (">", [Op::UGreaterThan, Op::SGreaterThan, Op::FOrdGreaterThan, NONE]),
    (">=", [Op::UGreaterThanEqual, Op::SGreaterThanEqual, Op::FOrdGreaterThanEqual, NONE]),
    ("==", [Op::IEqual, Op::IEqual, Op::FOrdEqual, Op::LogicalEqual]),
    ("!=", [Op::INotEqual, Op::INotEqual, Op::FUnordNotEqual, Op::LogicalNotEqual]),
    ("nan", [NONE, NONE, Op::IsNan, NONE]),
    ("unordered", [NONE, NONE, Op::FUnordLessThan, NONE]),
];

pub struct Templates {
    texts: &'static [&'static str],
    parsed: OnceLock<Vec<Template>>,
}

struct Template {
    root: Node,
    /// Its letters, each once.
    letters: Vec<char>,
    /// Its tests guard a division, so they must agree with it on signedness.
    divides: bool,
}

enum Node {
    Letter(char),
    Number(f64),
    Apply(Operator, Vec<Node>),
}

enum Operator {
    Family([Op; 4]),
    Test([Op; 4]),
    Special(&'static str),
}

impl Templates {
    pub const fn new(texts: &'static [&'static str]) -> Templates {
        Templates { texts, parsed: OnceLock::new() }
    }

    fn all(&self) -> &[Template] {
        self.parsed.get_or_init(|| self.texts.iter().map(|text| Template::parse(text)).collect())
    }
}

impl Template {
    fn parse(text: &'static str) -> Template {
        let pieces = text.split_inclusive(['(', ')', ' ']).flat_map(|piece| {
            let (word, delimiter) = piece.split_at(piece.len() - 1);
            [word, delimiter]
        });
        let (mut tokens, mut letters) = (pieces.filter(|token| !token.trim().is_empty()), Vec::new());
        let root = Node::parse(&mut tokens, &mut letters).expect("a template is not empty");
        Template { root, letters, divides: text.contains(['/', '%']) }
    }
}

impl Node {
    /// Gives `None` at a closing bracket.
    fn parse(tokens: &mut impl Iterator<Item = &'static str>, letters: &mut Vec<char>) -> Option<Node> {
        Some(match tokens.next().filter(|&token| token != ")")? {
            "(" => {
                let name = tokens.next()?;
                let find = |families: &[Family]| families.iter().find(|family| family.0 == name).map(|family| family.1);
                let family = find(FAMILIES).or(Op::from_name(name).map(|op| [op; 4])).map(Operator::Family);
                let operator = family.or(find(TESTS).map(Operator::Test)).unwrap_or(Operator::Special(name));
                Node::Apply(operator, std::iter::from_fn(|| Node::parse(tokens, letters)).collect())
            }
            token => match token.parse() {
                Ok(number) => Node::Number(number),
                Err(_) => {
                    let letter = token.chars().next()?;
                    if !letters.contains(&letter) {
                        letters.push(letter);
                    }
                    Node::Letter(letter)
                }
            },
        })
    }
}

/// One use of a template.
struct Expansion {
    ty: Type,
    letters: Vec<(char, Value)>,
    swaps_signs: bool,
    is_precise: bool,
}

impl Generator {
    /// Expands one of the templates for the operand type `ty`, with operands of the given depth.
    pub fn expand(&mut self, templates: &Templates, ty: Type, depth: u32) -> Value {
        let all = templates.all();
        let template = &all[self.below(all.len() as u32) as usize];
        let swaps_signs = self.chance(25) && self.has(Features::MIXED_SIGNS) && !template.divides;
        let width = ty.scalar().width();
        // The mask and its successor are positive as signed numbers too.
        let low_bits = mask(if self.chance(25) { 1 + self.below(width.max(3) - 2) } else { 1 + self.below(4) });
        let bind = |&letter: &char| (letter, self.operand(letter, ty, depth, low_bits));
        let letters = template.letters.iter().map(bind).collect();
        self.evaluate(&template.root, ty, &mut Expansion { ty, letters, swaps_signs, is_precise: false })
    }

    fn operand(&mut self, letter: char, ty: Type, depth: u32, low_bits: u64) -> Value {
        let width = ty.scalar().width();
        let bits = match letter {
            'k' | 'l' => return self.literal(ty),
            's' | 't' if self.chance(50) => self.below(width).into(),
            's' | 't' => self.below(5).into(),
            'w' => u64::from(width) - 1,
            'm' => low_bits,
            'p' => low_bits + 1,
            'n' => (low_bits + u64::from(self.below(3)) - 1).max(1),
            'd' => 1 + u64::from(self.below(7)),
            _ => {
                let scalar = match letter {
                    'e' if self.has(Features::MIXED_SIGNS) => ty.scalar().with_other_sign(),
                    'a' | 'b' | 'c' | 'e' => ty.scalar(),
                    'q' | 'r' => Scalar::Bool,
                    'x' => self.integer_type().scalar(),
                    'i' => Scalar::Signed(32),
                    'h' => self.float_type().scalar(),
                    'f' => Scalar::Float(32),
                    _ => unreachable!("a template has the unknown letter {letter}"),
                };
                return self.expression(ty.of(scalar), depth);
            }
        };
        self.module.constant(ty, bits)
    }

    /// A number gets the type `numbers`.
    fn evaluate(&mut self, node: &Node, numbers: Type, expansion: &mut Expansion) -> Value {
        match node {
            Node::Number(number) => self.module.number(numbers, *number),
            Node::Letter(letter) => expansion.letters.iter().find(|bound| bound.0 == *letter).expect("it is bound").1,
            Node::Apply(Operator::Special(name), operands) => self.special(name, operands, expansion),
            Node::Apply(operator @ (Operator::Family(ops) | Operator::Test(ops)), operands) => {
                let mut values: Vec<Value> = Vec::new();
                for operand in operands {
                    values.push(self.evaluate(operand, values.last().map_or(expansion.ty, |last| last.ty), expansion));
                }
                let scalar = values[0].ty.scalar();
                let op = match scalar {
                    Scalar::Float(_) => ops[2],
                    Scalar::Bool => ops[3],
                    _ => ops[usize::from(scalar.is_signed() != expansion.swaps_signs)],
                };
                let (op, mixes_signs) = (self.respell(op, &mut values), self.has(Features::MIXED_SIGNS));
                let ty = match operator {
                    Operator::Test(_) => values[0].ty.of(Scalar::Bool),
                    _ if mixes_signs && op.is_core() && scalar.with_other_sign() == expansion.ty.scalar() => {
                        expansion.ty
                    }
                    _ => values[0].ty,
                };
                let result = self.compute(op, ty, &values.iter().map(|value| value.id).collect::<Vec<_>>());
                if expansion.is_precise {
                    self.module.decorate(result.id, &[Decoration::NoContraction]);
                }
                result
            }
        }
    }

    /// Another way to write an operation, if the program's features lack this one.
    fn respell(&mut self, op: Op, operands: &mut Vec<Value>) -> Op {
        let first = operands[0];
        match op {
            Op::SNegate if !first.ty.scalar().is_signed() && !self.has(Features::MIXED_SIGNS) => {
                operands.insert(0, self.module.constant(first.ty, 0));
                Op::ISub
            }
            Op::LogicalAnd | Op::LogicalOr if first.ty.is_vector() && !self.has(Features::RARE_INSTRUCTIONS) => {
                operands.insert(if op == Op::LogicalAnd { 2 } else { 1 }, first);
                Op::Select
            }
            _ => op,
        }
    }

    fn special(&mut self, name: &str, operands: &[Node], expansion: &mut Expansion) -> Value {
        let ty = expansion.ty;
        expansion.is_precise |= name == "precise";
        let first = self.evaluate(&operands[0], ty, expansion);
        match (name, &operands[1..]) {
            ("precise", []) => first,
            ("as", []) => self.convert(first, ty),
            ("float", []) => self.convert(first, ty.of(FLOAT.scalar())),
            ("bits", []) if first.ty.scalar().is_integer() => {
                self.compute(Op::Bitcast, ty.of(FLOAT.scalar()), &[first.id])
            }
            ("bits", []) => self.compute(Op::Bitcast, ty, &[first.id]),
            ("fit", []) => self.fit(first),
            ("?", [yes, no]) => {
                let [yes, no] = [yes, no].map(|arm| self.evaluate(arm, ty, expansion).id);
                self.compute(Op::Select, ty, &[first.id, yes, no])
            }
            ("if", arms @ [_, _]) => self.conditional(first, ty, |this, arm| this.evaluate(&arms[arm], ty, expansion)),
            _ => unreachable!("a template has the unknown operator {name}"),
        }
    }
}
