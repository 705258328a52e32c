//! Symbolic execution of code that is generic over a [`Word`].
//!
//! Arithmetic on a [`Symbol`] builds a term. A comparison gives both answers, in different runs, and each run keeps the
//! conditions under which it is the real one.

use std::cell::RefCell;
use std::cmp::Ordering;
use std::ops::{Add, BitAnd, BitOr, BitXor, Div, Mul, Not, Shl, Shr, Sub};

use planish_spec::arith::Word;

use crate::{Term, choose, explore};

/// A term of 64 bits.
#[derive(Clone, Copy, Debug)]
pub struct Symbol(pub Term);

#[derive(Default)]
struct Path {
    conditions: Vec<Term>,
    /// What must hold for no operator to overflow or divide by zero.
    obligations: Vec<Term>,
}

thread_local! {
    static PATH: RefCell<Path> = RefCell::default();
}

/// For each path through `run`, the claim that nothing overflows and that the goal which it returns holds.
pub(crate) fn claims(run: impl Fn() -> Term) -> Vec<Term> {
    explore(|| {
        let goal = run();
        let Path { conditions, obligations } = PATH.take();
        Some(Term::all(conditions).implies(Term::all(obligations) & goal))
    })
}

pub(crate) fn assume(condition: Term) {
    PATH.with_borrow_mut(|path| path.conditions.push(condition));
}

fn branch(condition: Term) -> bool {
    let is_known = |fact: Term| fact == Term::truth(true) || PATH.with_borrow(|path| path.conditions.contains(&fact));
    if is_known(condition) || is_known(!condition) {
        return is_known(condition);
    }
    let holds = choose(&[true, false]) == Some(true);
    assume(if holds { condition } else { !condition });
    holds
}

macro_rules! operators {
    ($($name:ident $method:ident $function:literal: $obligation:expr;)*) => {$(
        impl $name for Symbol {
            type Output = Symbol;

            fn $method(self, other: Symbol) -> Symbol {
                let obligation: fn(Term, Term) -> Term = $obligation;
                PATH.with_borrow_mut(|path| path.obligations.push(obligation(self.0, other.0)));
                Symbol(self.0.with($function, other.0))
            }
        }
    )*};
}

operators! {
    Add add "bvadd": Term::sum_fits;
    Sub sub "bvsub": |a, b| b.at_most(a);
    Mul mul "bvmul": Term::product_fits;
    Div div "bvudiv": |_, b| !b.is(0);
    Shl shl "bvshl": |_, b| b.below(Term::number(64, 64));
    Shr shr "bvlshr": |_, b| b.below(Term::number(64, 64));
    BitAnd bitand "bvand": |_, _| Term::truth(true);
    BitOr bitor "bvor": |_, _| Term::truth(true);
    BitXor bitxor "bvxor": |_, _| Term::truth(true);
}

impl Not for Symbol {
    type Output = Symbol;

    fn not(self) -> Symbol {
        Symbol(!self.0)
    }
}

impl From<u64> for Symbol {
    fn from(number: u64) -> Symbol {
        Symbol(Term::number(number, 64))
    }
}

impl PartialEq for Symbol {
    fn eq(&self, other: &Symbol) -> bool {
        branch(self.0.equals(other.0))
    }
}

impl Eq for Symbol {}

/// Each operator takes one branch, where `partial_cmp` would take two.
impl PartialOrd for Symbol {
    fn partial_cmp(&self, other: &Symbol) -> Option<Ordering> {
        Some(self.cmp(other))
    }

    fn le(&self, other: &Symbol) -> bool {
        branch(self.0.at_most(other.0))
    }

    fn lt(&self, other: &Symbol) -> bool {
        branch(self.0.below(other.0))
    }

    fn ge(&self, other: &Symbol) -> bool {
        other.le(self)
    }

    fn gt(&self, other: &Symbol) -> bool {
        other.lt(self)
    }
}

impl Ord for Symbol {
    fn cmp(&self, other: &Symbol) -> Ordering {
        self.gt(other).cmp(&self.lt(other))
    }

    fn min(self, other: Symbol) -> Symbol {
        Symbol(self.0.at_most(other.0).select(self.0, other.0))
    }

    fn max(self, other: Symbol) -> Symbol {
        Symbol(self.0.at_most(other.0).select(other.0, self.0))
    }
}

impl Word for Symbol {
    fn checked_add(self, other: Symbol) -> Option<Symbol> {
        branch(self.0.sum_fits(other.0)).then(|| self + other)
    }

    fn checked_mul(self, other: Symbol) -> Option<Symbol> {
        branch(self.0.product_fits(other.0)).then(|| self * other)
    }

    fn saturating_add(self, other: Symbol) -> Symbol {
        Symbol(self.0.sum_fits(other.0).select(self.0.with("bvadd", other.0), Term::number(u64::MAX, 64)))
    }

    fn saturating_sub(self, other: Symbol) -> Symbol {
        Symbol(other.0.at_most(self.0).select(self.0.with("bvsub", other.0), Term::number(0, 64)))
    }

    fn unbounded_shl(self, amount: Symbol) -> Symbol {
        Symbol(self.0.with("bvshl", amount.0))
    }

    fn trailing_zeros(self) -> Symbol {
        Symbol(self.0.trailing_zeros())
    }

    fn smeared(self) -> Symbol {
        Symbol([1, 2, 4, 8, 16, 32].iter().fold(self.0, |bits, &by| bits | bits.with("bvlshr", Term::number(by, 64))))
    }
}
