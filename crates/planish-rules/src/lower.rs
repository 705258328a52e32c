//! Resolves the names in one case or contract, and checks that each expression may stand where it does.

use crate::syntax::{Tree, joined};
use crate::{Case, Condition, Contract, Infix, Literal, Opcode, Output, Pattern, Relation, Signature, TypeOf, Word};

const KEYWORDS: [&str; 7] = ["_", "true", "false", "ones", "width", "signed_zeros", "flushes"];

pub fn case(pattern: &Tree, guard: &[Tree], result: &Tree, contracts: &[Contract]) -> Result<Case, String> {
    let mut scope = Scope { contracts, ..Scope::default() };
    let (opcode, operands) = match scope.pattern(pattern)? {
        Pattern::Op(opcode, operands) if opcode.signature != Signature::Splat => (opcode, operands),
        _ => return Err("a pattern must start with an opcode".to_owned()),
    };
    scope.root = Some(opcode);
    let condition = if guard.is_empty() { String::new() } else { format!(" if {}", joined(guard, " && ")) };
    Ok(Case {
        text: format!("{pattern}{condition} => {result}"),
        opcode,
        operands,
        guard: guard.iter().map(|tree| scope.condition(tree)).collect::<Result<_, _>>()?,
        result: scope.output(result, Some(TypeOf::Instruction))?,
    })
}

pub fn contract(name: String, parameters: Vec<String>, meaning: &[Tree]) -> Result<Contract, String> {
    let scope = Scope { values: parameters.clone(), constants: parameters.clone(), ..Scope::default() };
    let meaning = meaning.iter().map(|tree| scope.condition(tree)).collect::<Result<_, _>>()?;
    Ok(Contract { name, parameters, meaning })
}

#[derive(Default)]
struct Scope<'a> {
    contracts: &'a [Contract],
    /// The opcode of the instruction that a rule replaces. A contract has none.
    root: Option<Opcode>,
    values: Vec<String>,
    /// The values whose bits may be read.
    constants: Vec<String>,
}

impl Scope<'_> {
    fn pattern(&mut self, tree: &Tree) -> Result<Pattern, String> {
        match tree {
            Tree::Atom(atom) if atom == "_" => Ok(Pattern::Any),
            Tree::Atom(atom) => {
                if let Some(literal) = literal(atom) {
                    return Ok(Pattern::Literal(literal));
                }
                let name = atom.trim_start_matches('#');
                let is_constant = name != atom;
                if self.is_value(name) && self.is_constant(name) == is_constant {
                    return Ok(Pattern::Same(name.to_owned()));
                }
                if is_constant {
                    self.constants.push(name.to_owned());
                }
                self.bind(name, if is_constant { Pattern::Constant } else { Pattern::Any })
            }
            Tree::Named(name, inner) => {
                let inner = self.pattern(inner)?;
                self.bind(name, inner)
            }
            _ => {
                let (opcode, operands) = instruction(tree)?;
                Ok(Pattern::Op(opcode, operands.iter().map(|tree| self.pattern(tree)).collect::<Result<_, _>>()?))
            }
        }
    }

    fn bind(&mut self, name: &str, pattern: Pattern) -> Result<Pattern, String> {
        if KEYWORDS.contains(&name) || !name.starts_with(|c: char| c.is_ascii_lowercase()) {
            return Err(format!("`{name}` cannot name a value"));
        }
        if self.is_value(name) {
            return Err(format!("`{name}` names two things"));
        }
        self.values.push(name.to_owned());
        Ok(Pattern::Bind(name.to_owned(), Box::new(pattern)))
    }

    fn is_value(&self, name: &str) -> bool {
        self.values.iter().any(|value| value == name)
    }

    fn is_constant(&self, name: &str) -> bool {
        self.constants.iter().any(|constant| constant == name)
    }

    fn value(&self, tree: &Tree) -> Result<String, String> {
        match tree {
            Tree::Atom(name) if self.is_value(name) => Ok(name.clone()),
            _ => Err(format!("`{tree}` is not a value that the pattern names")),
        }
    }

    fn condition(&self, tree: &Tree) -> Result<Condition, String> {
        if let Some(("same_type", [value])) = call(tree) {
            return Ok(Condition::SameType(self.value(value)?));
        }
        if let Some((name, arguments)) = call(tree)
            && let Some(contract) = self.contracts.iter().find(|contract| contract.name == name)
        {
            check_arity(name, contract.parameters.len(), arguments)?;
            let arguments = arguments.iter().map(|tree| self.value(tree)).collect::<Result<_, _>>()?;
            return Ok(Condition::Call(name.to_owned(), arguments));
        }
        let compare =
            |left: &Tree, relation, right: &Tree| Ok(Condition::Compare(self.word(left)?, relation, self.word(right)?));
        match tree {
            Tree::Infix(left, "<", right) | Tree::Infix(right, ">", left) => compare(left, Relation::Less, right),
            Tree::Infix(left, "<=", right) | Tree::Infix(right, ">=", left) => compare(left, Relation::AtMost, right),
            Tree::Infix(left, "==", right) => compare(left, Relation::Equal, right),
            Tree::Infix(left, "!=", right) => compare(left, Relation::NotEqual, right),
            Tree::Not(inner) => Ok(Condition::Compare(self.word(inner)?, Relation::Equal, Word::Number(0))),
            _ => Ok(Condition::Compare(self.word(tree)?, Relation::NotEqual, Word::Number(0))),
        }
    }

    fn word(&self, tree: &Tree) -> Result<Word, String> {
        let is_contract = self.root.is_none();
        match (tree, call(tree)) {
            (Tree::Atom(atom), _) => match (atom.as_str(), literal(atom)) {
                (_, Some(Literal::Bits(number))) => Ok(Word::Number(number)),
                (_, Some(Literal::Ones)) => Ok(Word::Ones(TypeOf::Instruction)),
                ("width", _) => Ok(Word::Width(TypeOf::Instruction)),
                ("signed_zeros", _) if is_contract => Ok(Word::SignedZeros),
                ("flushes", _) if is_contract => Ok(Word::Flushes),
                _ if self.is_constant(atom) => Ok(Word::Bits(atom.clone())),
                _ if !self.is_value(atom) => Err(format!("the pattern names no `{atom}`")),
                _ => Err(format!("`{atom}` is not a constant that the pattern names")),
            },
            (Tree::Infix(left, operator, right), _) => {
                let infix = match *operator {
                    "+" => Infix::Add,
                    "-" => Infix::Subtract,
                    "*" => Infix::Multiply,
                    "&" => Infix::And,
                    _ => return Err(format!("`{tree}` is not a number")),
                };
                Ok(Word::Infix(Box::new(self.word(left)?), infix, Box::new(self.word(right)?)))
            }
            (_, Some(("width", [value]))) => Ok(Word::Width(TypeOf::Value(self.value(value)?))),
            (_, Some(("ones", [value]))) => Ok(Word::Ones(TypeOf::Value(self.value(value)?))),
            (_, Some(("poison", [value]))) if is_contract => Ok(Word::Poison(self.value(value)?)),
            _ => {
                let (opcode, operands) = instruction(tree)?;
                if !is_contract
                    && !matches!(opcode.signature, Signature::Int(2) | Signature::Shift | Signature::IntTest)
                {
                    return Err(format!("`{tree}` is not a binary operation on integers"));
                }
                let operand = |tree: &Tree| match self.word(tree)? {
                    word @ (Word::Bits(_) | Word::Ones(_)) => Ok(word),
                    _ => Err(format!("`{tree}` has no type, so it cannot be an operand of {}", opcode.name)),
                };
                Ok(Word::Fold(opcode, operands.iter().map(operand).collect::<Result<_, _>>()?))
            }
        }
    }

    /// `ty` is the type that the expression's place gives it, if any.
    fn output(&self, tree: &Tree, ty: Option<TypeOf>) -> Result<Output, String> {
        if let Ok(name) = self.value(tree) {
            return Ok(Output::Value(name));
        }
        let ty = ty.or_else(|| self.type_of(tree)).ok_or_else(|| format!("nothing says what type `{tree}` has"))?;
        if let Tree::Atom(atom) = tree
            && let Some(Literal::Float(number)) = literal(atom)
        {
            return Ok(Output::Float(ty, number));
        }
        if !matches!(tree, Tree::Call { .. }) {
            return Ok(Output::Constant(ty, self.word(tree)?));
        }
        if let Ok(word) = self.word(tree) {
            return Ok(Output::Constant(ty, word));
        }
        let (opcode, operands) = instruction(tree)?;
        match (operands, &ty) {
            _ if opcode.signature == Signature::Splat => return Err("a result cannot have a Splat".to_owned()),
            ([Tree::Atom(name)], TypeOf::Instruction) if self.is_constant(name) && self.root == Some(opcode) => {
                return Ok(Output::Evaluated(name.clone()));
            }
            _ => {}
        }
        let mut outputs = Vec::new();
        for (position, operand) in operands.iter().enumerate() {
            let operand_type = match opcode.signature {
                _ if opcode.passes_type_to(position) => Some(ty.clone()),
                Signature::IntTest => operands.iter().find_map(|tree| self.type_of(tree)),
                _ => None,
            };
            outputs.push(self.output(operand, operand_type)?);
        }
        Ok(Output::Op(ty, opcode, outputs))
    }

    /// A value whose type an expression has.
    fn type_of(&self, tree: &Tree) -> Option<TypeOf> {
        if let Ok(name) = self.value(tree) {
            return Some(TypeOf::Value(name));
        }
        let (opcode, operands) = instruction(tree).ok()?;
        self.type_of(&operands[(0..operands.len()).find(|&position| opcode.passes_type_to(position))?])
    }
}

fn literal(atom: &str) -> Option<Literal> {
    match atom {
        "false" => Some(Literal::Bits(0)),
        "true" => Some(Literal::Bits(1)),
        "ones" => Some(Literal::Ones),
        _ if atom.contains('.') => atom.parse().ok().map(Literal::Float),
        _ => atom.parse().ok().map(Literal::Bits),
    }
}

/// The name and operands of a call that leaves no choice.
fn call(tree: &Tree) -> Option<(&str, &[Tree])> {
    match tree {
        Tree::Call { heads, either_order: false, operands } if heads.len() == 1 => Some((&heads[0], operands)),
        _ => None,
    }
}

fn instruction(tree: &Tree) -> Result<(Opcode, &[Tree]), String> {
    let (name, operands) = call(tree).ok_or_else(|| format!("`{tree}` is not one instruction"))?;
    let opcode =
        Opcode::named(name).ok_or_else(|| format!("`{name}` is neither an opcode that rules know nor a guard"))?;
    check_arity(name, opcode.arity(), operands)?;
    Ok((opcode, operands))
}

fn check_arity(name: &str, arity: usize, operands: &[Tree]) -> Result<(), String> {
    if operands.len() == arity {
        Ok(())
    } else {
        Err(format!("{name} takes {arity}, not {}, operands", operands.len()))
    }
}
