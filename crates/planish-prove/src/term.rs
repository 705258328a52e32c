//! Terms of SMT-LIB. Each thread interns its own, so that a term is `Copy` and equal terms have equal handles.

use std::cell::RefCell;
use std::collections::{BTreeSet, HashMap};
use std::ops::{BitAnd, BitOr, Not};
use std::rc::Rc;

use planish_spec::arith::mask;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Term(pub(crate) usize);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Sort {
    Bool,
    Bits(u32),
    Float(u32),
}

#[derive(PartialEq, Eq, Hash)]
pub(crate) struct Node {
    pub sort: Sort,
    pub kind: Kind,
    pub operands: Vec<Term>,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) enum Kind {
    Variable(String),
    Constant(u64),
    /// A function of SMT-LIB, with its rounding mode if it takes one.
    Function(String),
    /// The low bits of the operand, or all of them with zeros above.
    Resize,
}

#[derive(Default)]
struct Terms {
    nodes: Vec<Rc<Node>>,
    handles: HashMap<Rc<Node>, Term>,
}

thread_local! {
    static TERMS: RefCell<Terms> = RefCell::default();
}

impl Term {
    fn intern(sort: Sort, kind: Kind, operands: &[Term]) -> Term {
        let node = Rc::new(Node { sort, kind, operands: operands.to_vec() });
        TERMS.with_borrow_mut(|Terms { nodes, handles }| {
            *handles.entry(node.clone()).or_insert_with(|| {
                nodes.push(node);
                Term(nodes.len() - 1)
            })
        })
    }

    pub(crate) fn node(self) -> Rc<Node> {
        TERMS.with_borrow(|terms| terms.nodes[self.0].clone())
    }

    pub fn variable(name: &str, sort: Sort) -> Term {
        Term::intern(sort, Kind::Variable(name.to_owned()), &[])
    }

    pub fn truth(holds: bool) -> Term {
        Term::intern(Sort::Bool, Kind::Constant(holds.into()), &[])
    }

    pub fn number(bits: u64, width: u32) -> Term {
        Term::intern(Sort::Bits(width), Kind::Constant(bits & mask(width)), &[])
    }

    pub(crate) fn apply(function: &str, sort: Sort, operands: &[Term]) -> Term {
        Term::intern(sort, Kind::Function(function.to_owned()), operands)
    }

    /// A function whose result has the sort of its operands.
    pub(crate) fn with(self, function: &str, other: Term) -> Term {
        Term::apply(function, self.sort(), &[self, other])
    }

    pub(crate) fn test(self, predicate: &str, other: Term) -> Term {
        Term::apply(predicate, Sort::Bool, &[self, other])
    }

    pub(crate) fn sort(self) -> Sort {
        self.node().sort
    }

    pub(crate) fn width(self) -> u32 {
        match self.sort() {
            Sort::Bool => 1,
            Sort::Bits(width) | Sort::Float(width) => width,
        }
    }

    pub(crate) fn as_constant(self) -> Option<u64> {
        if let Kind::Constant(bits) = self.node().kind { Some(bits) } else { None }
    }

    /// The operands, if this is an application of `function`.
    pub(crate) fn operands_of(self, function: &str) -> Option<Vec<Term>> {
        let node = self.node();
        matches!(&node.kind, Kind::Function(name) if name == function).then(|| node.operands.clone())
    }

    /// This term and all that it is made of, operands first.
    pub(crate) fn parts(self) -> BTreeSet<Term> {
        let (mut parts, mut pending) = (BTreeSet::new(), vec![self]);
        while let Some(term) = pending.pop() {
            if parts.insert(term) {
                pending.extend(&term.node().operands);
            }
        }
        parts
    }

    /// The same with a variable of 64 bits in place of each that is only used after it has been widened to them.
    /// What holds for all of the former holds for all of the latter.
    pub(crate) fn generalised(self) -> Term {
        let parts = self.parts();
        let is_widening = |part: &Term| part.node().kind == Kind::Resize && part.width() == 64;
        let others = parts.iter().filter(|part| !is_widening(part));
        let used_as_is: BTreeSet<Term> = others.flat_map(|part| part.node().operands.clone()).collect();
        let mut copies: HashMap<Term, Term> = HashMap::new();
        for part in parts {
            let node = part.node();
            let operands: Vec<Term> = node.operands.iter().map(|operand| copies[operand]).collect();
            let copy = match operands.first().map(|first| first.node()).as_deref() {
                Some(Node { kind: Kind::Variable(name), .. })
                    if is_widening(&part) && !used_as_is.contains(&operands[0]) =>
                {
                    Term::variable(name, node.sort)
                }
                _ => Term::intern(node.sort, node.kind.clone(), &operands),
            };
            copies.insert(part, copy);
        }
        copies[&self]
    }

    pub(crate) fn resize(self, width: u32) -> Term {
        match self.as_constant() {
            _ if width == self.width() => self,
            Some(bits) => Term::number(bits, width),
            None => Term::intern(Sort::Bits(width), Kind::Resize, &[self]),
        }
    }

    pub fn equals(self, other: Term) -> Term {
        if let Some(&[condition, yes, no]) = self.operands_of("ite").as_deref()
            && [yes, no, other].iter().all(|term| term.as_constant().is_some())
        {
            return (condition & yes.equals(other)) | (!condition & no.equals(other));
        }
        let is_plain = self == other || self.as_constant().and(other.as_constant()).is_some();
        if is_plain { Term::truth(self == other) } else { self.test("=", other) }
    }

    pub(crate) fn is(self, bits: u64) -> Term {
        self.equals(Term::number(bits, self.width()))
    }

    /// Without sign.
    pub(crate) fn at_most(self, other: Term) -> Term {
        match self.as_constant().zip(other.as_constant()) {
            Some((a, b)) => Term::truth(a <= b),
            None => self.test("bvule", other),
        }
    }

    pub(crate) fn below(self, other: Term) -> Term {
        !other.at_most(self)
    }

    pub(crate) fn sum_fits(self, other: Term) -> Term {
        self.at_most(self.with("bvadd", other))
    }

    pub(crate) fn product_fits(self, other: Term) -> Term {
        self.test("bvumul_noovfl", other)
    }

    pub(crate) fn trailing_zeros(self) -> Term {
        let width = self.width();
        (0..width).rev().fold(Term::number(width.into(), width), |higher, position| {
            let is_clear = (self & Term::number(1 << position, width)).is(0);
            is_clear.select(higher, Term::number(position.into(), width))
        })
    }

    pub(crate) fn select(self, yes: Term, no: Term) -> Term {
        match self.as_constant() {
            Some(0) => no,
            Some(_) => yes,
            None => Term::apply("ite", yes.sort(), &[self, yes, no]),
        }
    }

    pub fn implies(self, other: Term) -> Term {
        !self | other
    }

    pub fn all(terms: impl IntoIterator<Item = Term>) -> Term {
        Term::connect("and", true, terms)
    }

    pub(crate) fn any(terms: impl IntoIterator<Item = Term>) -> Term {
        Term::connect("or", false, terms)
    }

    fn connect(function: &str, neutral: bool, terms: impl IntoIterator<Item = Term>) -> Term {
        let terms: Vec<Term> = terms.into_iter().filter(|&term| term != Term::truth(neutral)).collect();
        match terms[..] {
            [] => Term::truth(neutral),
            [only] => only,
            _ if terms.contains(&Term::truth(!neutral)) => Term::truth(!neutral),
            _ => Term::apply(function, Sort::Bool, &terms),
        }
    }
}

impl BitAnd for Term {
    type Output = Term;

    fn bitand(self, other: Term) -> Term {
        if self.sort() == Sort::Bool { Term::all([self, other]) } else { self.with("bvand", other) }
    }
}

impl BitOr for Term {
    type Output = Term;

    fn bitor(self, other: Term) -> Term {
        if self.sort() == Sort::Bool { Term::any([self, other]) } else { self.with("bvor", other) }
    }
}

impl Not for Term {
    type Output = Term;

    fn not(self) -> Term {
        match (self.sort(), self.as_constant(), self.operands_of("not")) {
            (Sort::Bool, Some(bit), _) => Term::truth(bit == 0),
            (Sort::Bool, _, Some(operands)) => operands[0],
            (Sort::Bool, ..) => Term::apply("not", Sort::Bool, &[self]),
            (sort, ..) => Term::apply("bvnot", sort, &[self]),
        }
    }
}
