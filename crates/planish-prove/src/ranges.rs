//! Claims about functions on ranges, which are run on [`Symbol`]s.

use planish_rules::Opcode;
use planish_spec::arith::{RangeOf, Word, mask};

use crate::semantics::{Modes, compute};
use crate::symbol::{assume, claims};
use crate::{Failure, Solver, Sort, Symbol, Term};

pub type Range = RangeOf<Symbol>;

/// Any well-formed range, which may be empty, and any value of its width, which need not be in it.
#[derive(Clone, Copy)]
pub struct Operand {
    pub range: Range,
    pub value: Term,
}

impl Operand {
    pub fn new(name: &str, width: u32) -> Operand {
        let field = |field: &str| Symbol(Term::variable(&format!("{name}.{field}"), Sort::Bits(width)).resize(64));
        let range = Range { min: field("min"), max: field("max"), may: field("may"), must: field("must") };
        assume(is_well_formed(range, width));
        Operand { range, value: Term::variable(name, Sort::Bits(width)) }
    }

    pub fn word(self) -> Symbol {
        Symbol(self.value.resize(64))
    }

    pub fn is_in_range(self) -> Term {
        has(self.range, self.value)
    }
}

/// What a range means.
pub fn has(range: Range, value: Term) -> Term {
    let value = value.resize(64);
    Term::all([
        range.min.0.at_most(value),
        value.at_most(range.max.0),
        within(range.must.0, value),
        within(value, range.may.0),
    ])
}

fn within(bits: Term, mask: Term) -> Term {
    (bits & !mask).is(0)
}

/// What the functions may assume of a range, and must then keep true.
fn is_well_formed(range: Range, width: u32) -> Term {
    let (min, max, may, must) = (range.min.0, range.max.0, range.may.0, range.must.0);
    let chain = [must, min, max, may, Term::number(mask(width), 64)];
    Term::all(chain.windows(2).map(|pair| pair[0].at_most(pair[1])))
        & within(must, may)
        & within(may, range.max.smeared().0)
}

/// The goal that `range` is well-formed, and has `value` wherever `premise` holds.
pub fn bounds(range: Range, premise: Term, value: Term) -> Term {
    is_well_formed(range, value.width()) & premise.implies(has(range, value))
}

pub fn are_in_range(operands: &[Operand]) -> Term {
    Term::all(operands.iter().map(|operand| operand.is_in_range()))
}

/// What an opcode gives on these operands. Where that is undefined, it is any value.
pub fn result(opcode: Opcode, width: u32, operands: &[Operand]) -> Term {
    let values: Vec<Term> = operands.iter().map(|operand| operand.value).collect();
    let computed = compute(opcode, width, &values, Modes::default());
    computed.is_defined.select(computed.bits, Term::variable("an undefined result", Sort::Bits(width)))
}

/// Proves the goal that `run` returns on each path through it, and that nothing overflows there.
pub fn prove(solver: &mut Solver, run: impl Fn() -> Term) -> Result<(), Failure> {
    claims(run).into_iter().try_for_each(|claim| solver.prove(claim))
}
