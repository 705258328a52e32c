//! The claim that a rule's result *refines* its pattern, for every type and every float mode.
//!
//! Any value that a pattern names may be poison, which also stands for an undefined value. Where the guard holds and
//! the pattern has no undefined behaviour, the result must have none either. Unless the pattern is poison, the result
//! must then have its bits and not be poison. After float arithmetic, any NaN will do for a NaN.

use std::collections::HashMap;

use planish_rules::{
    Case, Condition, Infix, Literal, Opcode, Output, Pattern, Relation, Rule, Signature, Table, TypeOf, Word,
};
use planish_spec::arith::{Scalar, encode_float, mask};

use crate::semantics::{Modes, all_types, compute, decode, is, operand_types, traps};
use crate::{Failure, Solver, Sort, Term, choose, explore};

#[derive(Debug, thiserror::Error)]
#[error("line {line}: {case} {instance}: {failure}")]
pub struct Rejection {
    pub line: usize,
    pub case: String,
    /// The types and float modes for which it fails.
    pub instance: String,
    pub failure: Failure,
}

/// Proves each case of a rule, and that it can apply. Returns the number of claims.
pub fn prove(table: &Table, rule: &Rule) -> Result<usize, Rejection> {
    let reject = |case: &Case, instance: &str, failure| Rejection {
        line: rule.line,
        case: case.text.clone(),
        instance: format!("({instance})"),
        failure,
    };
    // With a process of its own, the work that a rule takes does not depend on the others.
    let mut solver = Solver::new().map_err(|failure| reject(&rule.cases[0], "any type", failure))?;
    for case in &rule.cases {
        let mut can_apply = false;
        for instance in explore(|| instantiate(table, case)) {
            let mut check = || {
                can_apply = can_apply || solver.is_satisfiable(instance.applies)?;
                match instance.claim {
                    Some(claim) => solver.prove(claim),
                    None if solver.is_satisfiable(instance.applies)? => Err(Failure::IllTyped),
                    None => Ok(()),
                }
            };
            check().map_err(|failure| reject(case, &instance.description, failure))?;
        }
        if !can_apply {
            return Err(reject(case, "any type", Failure::Vacuous));
        }
    }
    Ok(solver.count())
}

/// A case, with one choice of types, booleans and float modes.
struct Instance {
    description: String,
    /// The guard holds, and the pattern has a value.
    applies: Term,
    /// There is none if the types of the guard or the result do not fit.
    claim: Option<Term>,
}

fn instantiate(table: &Table, case: &Case) -> Option<Instance> {
    let mut scope = Scope::new(table, choose(&all_types())?);
    let source = scope.instruction(case.opcode, &case.operands, scope.ty)?;
    let source_traps = Term::any(scope.traps.drain(..));
    let mut target = None;
    if case.guard.iter().all(|condition| scope.condition(condition).is_some()) {
        target = scope.output(&case.result).filter(|target| target.ty == source.ty);
    }
    let premise = Term::all(scope.premises) & !source_traps;
    let claim = target.filter(|_| !scope.is_ill_typed).map(|target| {
        let mut same = source.bits.equals(target.bits);
        if source.ty.is_float() && case.opcode.is_float_arithmetic() {
            let both = |class| is(class, decode(source.bits)) & is(class, decode(target.bits));
            same = same | both("NaN") | (both("Zero") & !signed_zeros());
        }
        premise.implies(!Term::any(scope.traps) & (source.poison | (!target.poison & same)))
    });
    let description = [format!("{:?}", source.ty)].into_iter().chain(scope.choices).collect::<Vec<_>>().join(", ");
    Some(Instance { description, applies: premise & !source.poison, claim })
}

fn signed_zeros() -> Term {
    Term::variable("the sign of zero counts", Sort::Bool)
}

fn flushes() -> Term {
    Term::variable("denormals are flushed", Sort::Bool)
}

#[derive(Clone, Copy)]
struct Datum {
    ty: Scalar,
    bits: Term,
    poison: Term,
}

impl Datum {
    fn constant(ty: Scalar, bits: Term) -> Datum {
        Datum { ty, bits: bits.resize(ty.width()), poison: Term::truth(false) }
    }
}

struct Scope<'a> {
    table: &'a Table,
    /// The type of the instruction that is replaced, and its opcode.
    ty: Scalar,
    opcode: Option<Opcode>,
    rounds_to_zero: Option<bool>,
    values: HashMap<&'a str, Datum>,
    /// What must hold for the rule to apply.
    premises: Vec<Term>,
    /// For each instruction so far, whether its behaviour is undefined.
    traps: Vec<Term>,
    /// For each value whose bits were read, whether it is poison.
    reads: Vec<Term>,
    is_ill_typed: bool,
    /// The types and constants that were chosen, in words.
    choices: Vec<String>,
}

impl<'a> Scope<'a> {
    fn new(table: &'a Table, ty: Scalar) -> Scope<'a> {
        Scope {
            table,
            ty,
            opcode: None,
            rounds_to_zero: None,
            values: HashMap::new(),
            premises: Vec::new(),
            traps: Vec::new(),
            reads: Vec::new(),
            is_ill_typed: false,
            choices: Vec::new(),
        }
    }

    /// The rounding is chosen when something first depends on it.
    fn modes(&mut self) -> Modes {
        let rounds_to_zero = *self.rounds_to_zero.get_or_insert_with(|| {
            let holds = choose(&[false, true]) == Some(true);
            self.choices.push(format!("rounding to {}", if holds { "zero" } else { "nearest" }));
            holds
        });
        Modes { rounds_to_zero, flushes: flushes() }
    }

    fn apply(&mut self, opcode: Opcode, ty: Scalar, operands: &[Datum]) -> Option<Datum> {
        if !operand_types(opcode, ty).contains(&operands.iter().map(|operand| operand.ty).collect()) {
            return None;
        }
        let modes = if opcode.is_float_arithmetic() { self.modes() } else { Modes::default() };
        let (bits, poison): (Vec<Term>, Vec<Term>) = operands.iter().map(|it| (it.bits, it.poison)).unzip();
        let computed = compute(opcode, ty.width(), &bits, modes);
        self.traps.push(traps(opcode, &bits, &poison));
        let inherited = match opcode.signature {
            Signature::Select => poison[0] | bits[0].is(1).select(poison[1], poison[2]),
            _ => Term::any(poison),
        };
        Some(Datum { ty, bits: computed.bits, poison: inherited | !computed.is_defined })
    }

    /// An operation that the compiler does on constants. It gives up if the result is undefined.
    fn fold(&mut self, opcode: Opcode, ty: Scalar, operands: &[Datum]) -> Option<Datum> {
        let constants: Vec<Datum> = operands.iter().map(|operand| Datum::constant(operand.ty, operand.bits)).collect();
        let result = self.apply(opcode, ty, &constants)?;
        self.traps.pop();
        self.premises.push(!result.poison);
        Some(Datum::constant(ty, result.bits))
    }

    fn instruction(&mut self, opcode: Opcode, patterns: &'a [Pattern], ty: Scalar) -> Option<Datum> {
        self.opcode.get_or_insert(opcode);
        let mut operands = Vec::new();
        for (pattern, ty) in patterns.iter().zip(choose(&operand_types(opcode, ty))?) {
            operands.push(self.pattern(pattern, ty, &format!("_{}", self.choices.len()))?);
        }
        self.apply(opcode, ty, &operands)
    }

    /// The value that a pattern matches, if it can have this type.
    fn pattern(&mut self, pattern: &'a Pattern, ty: Scalar, name: &str) -> Option<Datum> {
        let number = |bits: u64| Some(Datum::constant(ty, Term::number(bits, 64)));
        match pattern {
            Pattern::Same(name) => Some(self.values[name.as_str()]).filter(|value| value.ty == ty),
            Pattern::Bind(name, inner) => {
                let value = self.pattern(inner, ty, name)?;
                self.values.insert(name, value);
                Some(value)
            }
            Pattern::Op(opcode, operands) => self.instruction(*opcode, operands, ty),
            Pattern::Literal(Literal::Bits(bits)) => number(*bits).filter(|_| *bits <= mask(ty.width())),
            Pattern::Literal(Literal::Ones) => number(u64::MAX),
            Pattern::Literal(Literal::Float(value)) => {
                self.is_ill_typed |= !ty.is_float();
                let value = if *value == 0.0 { choose(&[0.0, -0.0])? } else { *value };
                self.choices.push(format!("the literal {value:?}"));
                number(encode_float(value, ty.width()))
            }
            Pattern::Constant => Some(Datum::constant(ty, self.any_bits(ty, name))),
            Pattern::Any => {
                let poison = Term::variable(&format!("{name} is poison"), Sort::Bool);
                Some(Datum { ty, bits: self.any_bits(ty, name), poison })
            }
        }
    }

    /// Each value of a boolean gets its own instance, so that the solver need not compare circuits across a select.
    fn any_bits(&mut self, ty: Scalar, name: &str) -> Term {
        if ty == Scalar::Bool {
            let holds = choose(&[false, true]) == Some(true);
            self.choices.push(format!("{name} = {holds}"));
            return Term::number(holds.into(), 1);
        }
        self.choices.push(format!("{name}: {ty:?}"));
        Term::variable(name, Sort::Bits(ty.width()))
    }

    fn type_of(&self, ty: &TypeOf) -> Scalar {
        match ty {
            TypeOf::Instruction => self.ty,
            TypeOf::Value(name) => self.values[name.as_str()].ty,
        }
    }

    /// Adds a condition to the premises. Like all that follows, it is `None` if types do not fit.
    fn condition(&mut self, condition: &Condition) -> Option<()> {
        let premise = match condition {
            Condition::SameType(name) => Term::truth(self.values[name.as_str()].ty == self.ty),
            Condition::Compare(left, relation, right) => {
                let (left, right) = (self.word(left)?, self.word(right)?);
                match relation {
                    Relation::Less => left.below(right),
                    Relation::AtMost => left.at_most(right),
                    Relation::Equal => left.equals(right),
                    Relation::NotEqual => !left.equals(right),
                }
            }
            Condition::Call(name, arguments) => {
                let contract = self.table.contracts.iter().find(|contract| contract.name == *name)?;
                let mut inner = Scope { rounds_to_zero: self.rounds_to_zero, ..Scope::new(self.table, self.ty) };
                for (parameter, argument) in contract.parameters.iter().zip(arguments) {
                    inner.values.insert(parameter, self.values[argument.as_str()]);
                }
                for condition in &contract.meaning {
                    inner.condition(condition)?;
                }
                Term::any(inner.reads) | Term::all(inner.premises)
            }
        };
        self.premises.push(premise);
        Some(())
    }

    fn word(&mut self, word: &Word) -> Option<Term> {
        let number = |number: u64| Term::number(number, 64);
        Some(match word {
            Word::Number(bits) => number(*bits),
            Word::Width(ty) => number(self.type_of(ty).width().into()),
            Word::Bits(_) | Word::Ones(_) => self.operand(word)?.bits.resize(64),
            Word::Poison(name) => self.values[name.as_str()].poison.select(number(1), number(0)),
            Word::SignedZeros => signed_zeros().select(number(1), number(0)),
            Word::Flushes => flushes().select(number(1), number(0)),
            Word::Infix(left, infix, right) => {
                let (left, right) = (self.word(left)?, self.word(right)?);
                let (function, fits) = match infix {
                    Infix::Add => ("bvadd", left.sum_fits(right)),
                    Infix::Subtract => ("bvsub", right.at_most(left)),
                    Infix::Multiply => ("bvmul", left.product_fits(right)),
                    Infix::And => ("bvand", Term::truth(true)),
                };
                self.premises.push(fits);
                left.with(function, right)
            }
            Word::Fold(opcode, operands) => {
                let operands: Vec<Datum> = operands.iter().map(|word| self.operand(word)).collect::<Option<_>>()?;
                let is_test = matches!(opcode.signature, Signature::IntTest | Signature::FloatTest(_));
                self.fold(*opcode, if is_test { Scalar::Bool } else { operands[0].ty }, &operands)?.bits.resize(64)
            }
        })
    }

    /// A word that has a type.
    fn operand(&mut self, word: &Word) -> Option<Datum> {
        let operand = match word {
            Word::Bits(name) => self.values[name.as_str()],
            Word::Ones(ty) => Datum::constant(self.type_of(ty), Term::number(u64::MAX, 64)),
            _ => return None,
        };
        self.reads.push(operand.poison);
        Some(operand)
    }

    fn output(&mut self, output: &Output) -> Option<Datum> {
        match output {
            Output::Value(name) => Some(self.values[name.as_str()]),
            Output::Constant(ty, word) => Some(Datum::constant(self.type_of(ty), self.word(word)?)),
            Output::Float(ty, number) => {
                let ty = Some(self.type_of(ty)).filter(|ty| ty.is_float())?;
                Some(Datum::constant(ty, Term::number(encode_float(*number, ty.width()), 64)))
            }
            Output::Evaluated(name) => self.fold(self.opcode?, self.ty, &[self.values[name.as_str()]]),
            Output::Op(ty, opcode, operands) => {
                let operands: Vec<Datum> = operands.iter().map(|output| self.output(output)).collect::<Option<_>>()?;
                self.apply(*opcode, self.type_of(ty), &operands)
            }
        }
    }
}
