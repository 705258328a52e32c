//! What a proof is told of arithmetic. The solver is slow to find out from a circuit that an operation is monotonic,
//! and learns nothing from one that multiplies or divides 16 bits or more.
//!
//! Each lemma is about numbers of 64 bits, and is proved once.

use crate::{Encoding, Sort, Term};

struct Lemma {
    /// It is stated of the operands of each two applications of this function.
    function: &'static str,
    /// Its parts, each of which is proved alone.
    statement: fn([Term; 2], [Term; 2]) -> Vec<Term>,
    proof: Encoding,
}

const LEMMAS: [Lemma; 9] = [
    Lemma { function: "bvadd", statement: sum_grows, proof: Encoding::Integers },
    Lemma { function: "bvsub", statement: difference_grows, proof: Encoding::Integers },
    Lemma { function: "bvshl", statement: left_shift_grows, proof: Encoding::Integers },
    Lemma { function: "bvlshr", statement: right_shift_grows, proof: Encoding::Integers },
    Lemma { function: "bvmul", statement: product_grows, proof: Encoding::Integers },
    Lemma { function: "bvmul", statement: trailing_zeros_add_up, proof: Encoding::Circuits },
    Lemma { function: "bvudiv", statement: quotient_grows, proof: Encoding::Integers },
    Lemma { function: "bvurem", statement: remainder_is_small, proof: Encoding::Integers },
    Lemma { function: "bvurem", statement: remainder_is_a_mask, proof: Encoding::Circuits },
];

fn sum_grows([a, b]: [Term; 2], [c, d]: [Term; 2]) -> Vec<Term> {
    let premise = a.at_most(c) & b.at_most(d) & c.sum_fits(d);
    vec![premise.implies(a.sum_fits(b) & a.with("bvadd", b).at_most(c.with("bvadd", d)))]
}

fn difference_grows([a, b]: [Term; 2], [c, d]: [Term; 2]) -> Vec<Term> {
    let difference = a.with("bvsub", b);
    let premise = a.at_most(c) & d.at_most(b) & b.at_most(a);
    vec![
        b.at_most(a).implies(difference.at_most(a)),
        premise.implies(d.at_most(c) & difference.at_most(c.with("bvsub", d))),
    ]
}

fn left_shift_grows([a, b]: [Term; 2], [c, d]: [Term; 2]) -> Vec<Term> {
    let premise = a.at_most(c) & b.at_most(d) & c.at_most(Term::number(u64::MAX, 64).with("bvlshr", d));
    vec![premise.implies(a.with("bvshl", b).at_most(c.with("bvshl", d)))]
}

fn right_shift_grows([a, b]: [Term; 2], [c, d]: [Term; 2]) -> Vec<Term> {
    vec![(a.at_most(c) & d.at_most(b)).implies(a.with("bvlshr", b).at_most(c.with("bvlshr", d)))]
}

fn product_grows([a, b]: [Term; 2], [c, d]: [Term; 2]) -> Vec<Term> {
    let premise = a.at_most(c) & b.at_most(d) & c.product_fits(d);
    vec![premise.implies(a.product_fits(b) & a.with("bvmul", b).at_most(c.with("bvmul", d)))]
}

fn trailing_zeros_add_up([a, b]: [Term; 2], _: [Term; 2]) -> Vec<Term> {
    let product = a.with("bvmul", b);
    let part = |zeros: u32| {
        let multiples = Term::number(u64::MAX << zeros, 64).with("bvshl", b.trailing_zeros());
        (a & Term::number(!(u64::MAX << zeros), 64)).is(0).implies((product & !multiples).is(0))
    };
    (0..64).map(part).chain([a.is(0).implies(product.is(0))]).collect()
}

fn quotient_grows([a, b]: [Term; 2], [c, d]: [Term; 2]) -> Vec<Term> {
    let quotient = a.with("bvudiv", b);
    let premise = a.at_most(c) & d.at_most(b) & !d.is(0);
    vec![(!b.is(0)).implies(quotient.at_most(a)), premise.implies(quotient.at_most(c.with("bvudiv", d)))]
}

fn remainder_is_small([a, b]: [Term; 2], _: [Term; 2]) -> Vec<Term> {
    let remainder = a.with("bvurem", b);
    vec![(!b.is(0)).implies(remainder.below(b) & remainder.at_most(a))]
}

fn remainder_is_a_mask([a, b]: [Term; 2], _: [Term; 2]) -> Vec<Term> {
    let part = |power: u64| b.is(power).implies(a.with("bvurem", b).equals(a & Term::number(power - 1, 64)));
    (0..64).map(|exponent| part(1 << exponent)).collect()
}

/// The lemmas for all numbers, each with the encoding in which to prove it.
pub fn claims() -> Vec<(Encoding, Term)> {
    let [a, b, c, d] = ["a", "b", "c", "d"].map(|name| Term::variable(name, Sort::Bits(64)));
    let mut claims = Vec::new();
    for lemma in LEMMAS {
        claims.extend((lemma.statement)([a, b], [c, d]).into_iter().map(|part| (lemma.proof, part)));
    }
    claims
}

/// The operands of each application of `function` in `claim`, on 64 bits, but for those with a constant on the right.
fn applications(claim: Term, function: &str) -> Vec<[Term; 2]> {
    let all = claim.parts().into_iter().filter_map(|part| part.operands_of(function));
    all.filter(|operands| operands[1].as_constant().is_none()).map(|it| [it[0].resize(64), it[1].resize(64)]).collect()
}

/// The lemmas, said of the operations in `claim`.
pub(crate) fn instances(claim: Term) -> Vec<Term> {
    let mut instances = Vec::new();
    for lemma in LEMMAS {
        let applications = applications(claim, lemma.function);
        for &first in &applications {
            for &second in &applications {
                instances.extend((lemma.statement)(first, second));
            }
        }
    }
    instances
}

pub(crate) fn divides_by_a_variable(claim: Term) -> bool {
    !applications(claim, "bvudiv").is_empty()
}
