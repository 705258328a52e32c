//! Scalar evolution, cut down: an integer as an affine expression, and a loop counter as a recurrence.
//!
//! ```text
//! Loop (i = 0) {
//!     index = (i * 64 + id.x) * 4 + 1         256 i + 4 id.x + 1
//!     Next (i + 2)                            i starts at 0, and adds 2
//! }
//! ```
//!
//! All arithmetic wraps at the integer's width, so nothing is assumed about overflow. Nothing is stored: a query
//! looks at a bounded number of definitions.

use planish_spec::arith::mask;
use planish_spec::{BuiltIn, Decoration};
use smallvec::SmallVec;

use crate::{Code, Marks, Op, Value, View};

/// How many definitions one query looks through.
const MAX_DEFINITIONS: usize = 16;

/// An unknown of an affine expression. In this order, a term's definition has only lesser terms.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Term {
    /// One component of a built-in that numbers invocations or workgroups, however it was read.
    InvocationId { built_in: u32, axis: u32 },
    /// A specialisation constant, or an undefined value.
    Global(Value),
    /// A loop counter, or any other local that is not looked through.
    Local(Value),
}

/// A constant plus a multiple of each of some terms, modulo 2 to the power of its width.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Affine {
    width: u32,
    offset: u64,
    /// In order, and with no coefficient that is zero.
    terms: SmallVec<[(Term, u64); 4]>,
}

impl Affine {
    /// The expression for a scalar integer.
    pub fn of(view: View, value: Value) -> Option<Affine> {
        let mut sum = Affine::zero(view.globals.int_width(view.ty(value))?);
        sum.add_value(view, value, 1);
        let mut opaque = SmallVec::<[(Term, u64); 4]>::new();
        for _ in 0..MAX_DEFINITIONS {
            if !sum.expand_latest(view) {
                opaque.extend(sum.terms.pop());
            }
        }
        sum.terms.extend(opaque.into_iter().rev());
        Some(sum)
    }

    /// `to - from`, if that is a constant. Both are scalar integers of one width, or there is none.
    #[inline]
    pub fn distance(view: View, from: Value, to: Value) -> Option<u64> {
        let width = view.globals.int_width(view.ty(from))?;
        if view.globals.int_width(view.ty(to)) != Some(width) {
            return None;
        }
        let mut difference = Affine::zero(width);
        if from != to {
            difference.add_value(view, to, 1);
            difference.add_value(view, from, u64::MAX);
        }
        difference.reduce_to_constant(view, MAX_DEFINITIONS)
    }

    /// The constant part, zero-extended.
    pub fn offset(&self) -> u64 {
        self.offset
    }

    /// Each term with its coefficient, which is zero-extended.
    pub fn terms(&self) -> &[(Term, u64)] {
        &self.terms
    }

    #[inline]
    fn zero(width: u32) -> Affine {
        Affine { width, offset: 0, terms: SmallVec::new() }
    }

    /// Expands terms until all have cancelled. No other term can cancel the latest, so this stops as soon as that
    /// one is opaque.
    #[inline]
    fn reduce_to_constant(&mut self, view: View, max_definitions: usize) -> Option<u64> {
        let mut definitions = 0;
        while !self.terms.is_empty() {
            if definitions == max_definitions || !self.expand_latest(view) {
                return None;
            }
            definitions += 1;
        }
        Some(self.offset)
    }

    /// Replaces the latest term with its definition, if that is affine and exact.
    fn expand_latest(&mut self, view: View) -> bool {
        let Some(&(Term::Local(value), factor)) = self.terms.last() else { return false };
        // A driver may compute a relaxed result with fewer bits.
        if view.marks(value).contains(Marks::RELAXED) || !self.add_definition(view, value, factor) {
            return false;
        }
        self.terms.pop();
        true
    }

    /// Adds `factor` times the definition of `value`, if that is affine in its operands.
    fn add_definition(&mut self, view: View, value: Value, factor: u64) -> bool {
        let globals = view.globals;
        match view.relaxed_definition(value) {
            // Each use of an undefined value may see another, so two do not cancel.
            (_, operands) if operands.iter().any(|&operand| globals.is_undef(operand)) => return false,
            (op @ (Op::IAdd | Op::ISub), &[a, b]) => {
                self.add_value(view, a, factor);
                self.add_value(view, b, if op == Op::IAdd { factor } else { factor.wrapping_neg() });
            }
            (Op::IMul, &[a, b]) => match (globals.as_int(a), globals.as_int(b)) {
                (_, Some(scale)) => self.add_value(view, a, factor.wrapping_mul(scale)),
                (Some(scale), _) => self.add_value(view, b, factor.wrapping_mul(scale)),
                _ => return false,
            },
            (Op::ShiftLeftLogical, &[a, amount]) => match globals.as_int(amount) {
                Some(amount) if amount < self.width.into() => self.add_value(view, a, factor << amount),
                _ => return false,
            },
            (Op::SNegate, &[a]) => self.add_value(view, a, factor.wrapping_neg()),
            (Op::Bitcast, &[a]) if globals.int_width(view.ty(a)).is_some() => self.add_value(view, a, factor),
            (Op::Load | Op::CompositeExtract, _) => match invocation_id(view, value) {
                Some(id) => self.add_term(id, factor),
                None => return false,
            },
            _ => return false,
        }
        true
    }

    #[inline]
    fn add_value(&mut self, view: View, value: Value, factor: u64) {
        match view.globals.as_int(value) {
            Some(bits) => self.offset = self.offset.wrapping_add(bits.wrapping_mul(factor)) & mask(self.width),
            None if value.is_local() => self.add_term(Term::Local(value), factor),
            None => self.add_term(Term::Global(value), factor),
        }
    }

    fn add_term(&mut self, term: Term, factor: u64) {
        let position = self.terms.iter().take_while(|&&(other, _)| other < term).count();
        let mut coefficient = factor;
        if self.terms.get(position).is_some_and(|&(other, _)| other == term) {
            coefficient = coefficient.wrapping_add(self.terms.remove(position).1);
        }
        coefficient &= mask(self.width);
        if coefficient != 0 {
            self.terms.insert(position, (term, coefficient));
        }
    }
}

/// The id that a scalar `Load` or `CompositeExtract` reads, if it reads one.
fn invocation_id(view: View, read: Value) -> Option<Term> {
    let source = view.values(read)[0];
    let (variable, axis) = match (view.op(read), view.definition(source)) {
        (Op::Load, (Op::AccessChain, &[variable, axis])) => (variable, u32::try_from(view.globals.as_int(axis)?).ok()?),
        (Op::Load, _) => (source, 0),
        (_, (Op::Load, &[variable])) => (variable, *view.literals(read).first()?),
        _ => return None,
    };
    if variable.is_local() || [source, variable].iter().any(|&value| view.marks(value).contains(Marks::RELAXED)) {
        return None;
    }
    match *view.globals.decoration(variable, Decoration::BuiltIn)? {
        [
            built_in @ (BuiltIn::GlobalInvocationId
            | BuiltIn::LocalInvocationId
            | BuiltIn::LocalInvocationIndex
            | BuiltIn::WorkgroupId),
        ] => Some(Term::InvocationId { built_in, axis }),
        _ => None,
    }
}

/// A parameter of a loop, with the values that it is given.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Recurrence {
    pub counter: Value,
    /// Its value on the first trip.
    pub initial: Value,
    /// Its value on the next trip.
    pub stepped: Value,
}

/// What each trip does to a counter.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Step {
    /// It adds this constant, which is zero-extended.
    Add(u64),
    /// It becomes `counter op constant`, as with a shift or a division.
    Apply(Op, u64),
}

impl Recurrence {
    /// One for each parameter of the loop that the instruction `next` repeats.
    #[inline]
    pub fn all(body: &Code, next: Value) -> impl Iterator<Item = Recurrence> {
        let construct = body.values(next)[0];
        let edges = body.values(construct).iter().zip(body.arguments(next));
        body.params(construct).zip(edges).map(|(counter, (&initial, &stepped))| Recurrence {
            counter,
            initial,
            stepped,
        })
    }

    /// The step of a scalar integer, if it is a constant one.
    ///
    /// A single relaxed operation counts as a step. It is exact only while the counter fits in 16 bits, which is
    /// for the caller to show.
    pub fn step(self, view: View) -> Option<Step> {
        let definition = view.relaxed_definition(self.stepped);
        // Nearly every step is this one, and needs no expression.
        if let (Op::IAdd, &[a, b]) = definition
            && a == self.counter
            && let Some(amount) = view.globals.as_int(b)
        {
            return Some(Step::Add(amount));
        }
        let mut difference = Affine::zero(view.globals.int_width(view.ty(self.counter))?);
        difference.add_value(view, self.counter, u64::MAX);
        let max_definitions = if view.marks(self.stepped).contains(Marks::RELAXED) { 0 } else { MAX_DEFINITIONS };
        if difference.add_definition(view, self.stepped, 1)
            && let Some(amount) = difference.reduce_to_constant(view, max_definitions)
        {
            return Some(Step::Add(amount));
        }
        match definition {
            (op, &[a, b]) if a == self.counter => Some(Step::Apply(op, view.globals.as_int(b)?)),
            _ => None,
        }
    }
}
