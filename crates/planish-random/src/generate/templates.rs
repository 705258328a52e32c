//! The operations that expressions are made of. Each is defined for every value of its operands.
//!
//! A template is expanded for one *operand type*, a scalar or a vector. A letter that appears twice has one value,
//! and a number takes the type of the operand before it.
//!
//! | letter | becomes |
//! | --- | --- |
//! | `a` `b` `c` | an expression of the operand type |
//! | `e` | the same, but perhaps of the other signedness |
//! | `k` `l` | a literal |
//! | `s` `t` `w` | two shift counts, and the width less one |
//! | `m` `p` `n` | a mask of low bits, that plus one, and a positive number within one of the mask |
//! | `d` | a small positive divisor |
//! | `q` `r` | a `bool` for each lane |
//! | `x` `i` | some integer, and an `int`, for each lane |
//! | `h` `f` | some float, and one of 32 bits, for each lane |
//!
//! An operator is an opcode's name, a symbol from `expand::FAMILIES`, or one of these:
//!
//! | operator | gives |
//! | --- | --- |
//! | `?` `if` | a choice by `Select`, and one by branching |
//! | `as` `float` `bits` | the value as the operand type, as a float, and with its bits reinterpreted |
//! | `fit` | a float clamped to the range of variables |
//! | `precise` | its operand, computed with `NoContraction` |

use super::expand::Templates;

pub static INTEGER: Templates = Templates::new(&[
    "(+ a b)", "(+ a b)", "(- a b)", "(* a b)", "(^ a b)", "(^ a b)", "(& a b)", "(| a b)", "(+ a e)", "(^ e a)",
    "(+ a k)", "(- a k)", "(- k a)", "(* a k)", "(^ a k)", "(& a k)", "(| a k)", "(+ k a)", "(+ (* a d) b)",
    "(neg a)", "(not a)", "(<< a s)", "(>> a s)", "(<< a (& b w))", "(>> a (& b w))", "(& a m)", "(* a p)",
    "(/ a d)", "(/ a p)", "(/ a (+ (& b m) 1))", "(% (& a m) d)", "(* e k)", "(& e k)", "(>> e s)",
    "(min a b)", "(max a b)", "(min a k)", "(max a k)", "(clamp a 0 m)", "(clamp a (min k l) (max k l))",
    "(? q a b)", "(as q)", "(as x)", "(as x)", "(as x)",
]);

/// Shapes that an algebraic rule matches, and near misses that it must not.
pub static INTEGER_IDENTITIES: Templates = Templates::new(&[
    "(- (+ a b) b)", "(+ (- a b) b)", "(- a (- a b))", "(- (+ a b) (+ c a))", "(+ a (neg b))", "(neg (- a b))", "(- (- a b) a)",
    "(^ (^ a b) b)", "(& a (| a b))", "(| a (& a b))", "(| (| a b) a)", "(| (& a b) (& a (not b)))", "(+ (not a) 1)",
    "(not (not a))", "(neg (neg a))", "(+ (- a a) b)", "(+ (* a b) (* a c))", "(+ (* a k) a)", "(- (+ e b) b)", "(+ e 0)", "(not (not e))",
    "(+ (+ a k) l)", "(- (- a k) l)", "(+ (- a k) l)", "(- (+ e k) l)", "(- k (+ a l))", "(+ (- k a) l)", "(* (* a k) l)", "(* (+ a k) l)",
    "(& (& a k) l)", "(& (| a k) l)", "(| (& a k) l)", "(^ (^ a k) l)", "(| (| a k) l)", "(& (^ (<< a s) b) m)", "(& (| (& a k) b) l)",
    "(<< (<< a s) t)", "(>> (>> a s) t)", "(>> (<< a s) s)", "(<< (>> a s) s)", "(>> (<< a s) t)",
    "(& (<< a s) m)", "(& (>> a s) m)", "(>> (& a m) s)", "(& (+ (* a p) (& b m)) m)", "(/ (+ (* a p) (& b n)) p)",
    "(/ (* a d) d)", "(* (/ a d) d)", "(- a (* (/ a d) d))", "(/ (/ a d) p)", "(/ (* (& a m) d) d)",
    "(/ (& a m) n)", "(% (& a m) n)", "(& (& a m) n)", "(min (& a m) n)", "(max (& a m) n)", "(min (>> a s) k)",
    "(min (min a k) l)", "(max (min a k) l)", "(clamp (& a m) 0 n)", "(max a (min a b))", "(& (+ (& a m) (& b m)) n)",
    "(min (- (& a m) d) n)", "(max (* (& a m) k) l)", "(& (as x) m)", "(>> (as x) s)", "(min (as x) n)", "(& (not (& a m)) k)",
    "(? (< a b) a b)", "(? (== a k) a b)", "(? q k l)", "(+ (? q k l) d)", "(? q (? q a b) c)", "(? q a (? q b c))", "(? (not q) a b)",
]);

/// These must not be speculated. The divisor may be a literal zero.
pub static GUARDED_DIVISIONS: Templates = Templates::new(&["(if (> b 0) (/ a b) c)", "(if (<= b 0) k (% (& a m) b))", "(if (> a 0) (/ a -1) b)"]);

/// Arms that can become selects, or that the condition helps to simplify.
pub static GUARDED: Templates = Templates::new(&[
    "(if q a b)", "(if (> a b) (- a b) (- b a))", "(if (== a k) (+ a b) b)",
    "(if q (+ a b) (+ a c))", "(if q (* a k) (* b k))", "(if q k l)", "(if q (if q a b) c)", "(if q (if r a b) b)",
    "(if (< a n) (min a m) (max a m))", "(if (> a k) (as (> a l)) (as (< a l)))", "(if (& (>= a 0) (< a p)) (& a n) b)",
    "(if (| (< a k) q) b (as (>= a l)))", "(if (== (& a w) a) (<< b a) c)", "(if (!= a 0) (as (> a 0)) (+ a b))",
    "(if (< a b) (min a (- b 1)) (min a b))", "(if (<= a b) (min a (- b 1)) (max a b))", "(if (> b (& a m)) (min (& a m) b) c)",
]);

pub static UNSIGNED: Templates =
    Templates::new(&["(% a d)", "(% a p)", "(/ a (max b 1))", "(% a (| b 1))", "(% (% a n) d)", "(/ (/ a (| k 1)) (| l 1))"]);

pub static SIGNED: Templates = Templates::new(&[
    "(SAbs a)", "(SSign a)", "(SAbs (& a k))", "(max a 0)", "(/ (neg a) d)", "(/ a (neg (+ d 1)))", "(>> a w)", "(SMod (& a m) d)",
]);

pub static SCALAR_32: Templates = Templates::new(&[
    "(BitCount a)", "(FindILsb a)", "(msb a)", "(BitReverse a)", "(field a 3 7)", "(field a 0 31)", "(field a (& b 15) (& c 15))",
    "(BitFieldInsert a b 8 12)", "(min (BitCount a) n)", "(& (field a 4 5) n)",
]);

pub static FROM_FLOAT: Templates = Templates::new(&["(as h)", "(as h)", "(as (+ (* f f) f))", "(as (* h 0.5))"]);

/// These give an integer of 32 bits. They show the rounding of each step, the sign of a zero, or a NaN.
pub static FLOAT_BITS: Templates = Templates::new(&[
    "(bits (precise (+ (* f 0.1) 0.75)))", "(bits (precise (- (+ (* f 0.3) 4096.01) 4096)))", "(bits (float i))",
    "(bits (+ (neg (float (& i 1))) 0))", "(bits (* (float (- (& i 3) 1)) 0))", "(bits (- (float (& i 1)) 0))",
    "(as (nan (* (bits (| i 2139095040)) 0)))", "(as (unordered (bits (| i 2139095040)) f))",
]);

/// These give a `bool` for each lane of an integer. Many are decided, or nearly so, by ranges and known bits.
pub static INTEGER_TESTS: Templates = Templates::new(&[
    "(< a b)", "(<= a b)", "(> a b)", "(>= a b)", "(== a b)", "(!= a b)", "(< a b)", "(> a e)",
    "(< a k)", "(<= a k)", "(> a k)", "(>= k a)", "(== a k)", "(!= a 0)", "(< a d)", "(> a d)",
    "(== (& a 1) 0)", "(!= (& a 1) 0)", "(== (& a 2) 0)", "(!= (& a d) 0)", "(== (& a p) p)", "(== (& a d) (& b d))", "(> (& a m) d)",
    "(< (& a m) n)", "(<= (& a m) n)", "(== (& a m) n)", "(> (+ (& a m) d) n)", "(< (- (& a m) d) n)",
    "(>= (* (& a m) d) n)", "(== (| a k) l)", "(< (>> a s) p)", "(!= (<< a s) k)", "(>= (min a n) m)", "(< (as x) k)",
    "(< (+ a k) a)", "(== (+ a k) l)", "(> (+ a k) l)", "(== (- a b) 0)", "(!= (^ a b) 0)", "(< (+ a c) (+ b c))", "(< (neg a) k)",
    "(& (< a n) (< a m))", "(| (> a m) (< a n))", "(& (>= a k) (<= a l))", "(| (< a b) (== a b))", "(!= (< a b) (> b a))",
    "(== (? q k l) k)", "(< (? q k l) d)", "(not (< a b))",
]);

pub static FLOAT_TESTS: Templates =
    Templates::new(&["(< a b)", "(>= a k)", "(== a b)", "(!= a k)", "(not (> a b))", "(<= (+ a b) c)"]);

pub static LOGIC: Templates = Templates::new(&[
    "(& a b)", "(| a b)", "(not a)", "(!= a b)", "(== a b)", "(not (& a (not b)))", "(& a (| a b))", "(| (not a) a)",
    "(? a b k)", "(? a k b)", "(? a a b)", "(? a b a)", "(== a k)", "(!= a k)", "(& a k)",
]);

pub static SHORT_CIRCUITS: Templates = Templates::new(&["(if a b 0)", "(if a 1 b)", "(if a b a)", "(if (not a) b a)"]);

/// Every float in a variable is a whole number of magnitude at most 1,024. These keep it so, and are exact at
/// any width, however a compiler orders or fuses them. Nothing shows the sign of a zero.
pub static FLOAT: Templates = Templates::new(&[
    "(fit (+ a b))", "(fit (- a b))", "(fit (+ a k))", "(neg a)", "(FAbs a)", "(FSign a)", "(min a b)", "(max a k)", "(Step a b)",
    "(Floor (* a 0.5))", "(Ceil (* a 0.25))", "(Trunc (* a -0.5))", "(RoundEven (* a 0.5))", "(Floor (Ceil (* a 0.5)))",
    "(+ a 0)", "(- a 0)", "(* a 1)", "(* 1 a)", "(* a -1)", "(- 0 a)", "(+ (* a 0) b)", "(+ (- a a) b)", "(neg (neg a))", "(FAbs (neg a))",
    "(fit (+ a (neg b)))", "(fit (- a (neg b)))", "(FMix a b 0)", "(FMix a b 1)", "(min a a)", "(precise (+ a 0))", "(? q a b)",
    "(as (ShiftRightArithmetic i 22))", "(as (& i 255))", "(as (& x 127))", "(as q)", "(as h)", "(as h)",
]);

/// The same for at least 32 bits, where a product is exact.
pub static WIDE_FLOAT: Templates =
    Templates::new(&["(fit (* a b))", "(fit (+ (* a k) b))", "(fit (Fma a b c))", "(Trunc (* a 0.75))", "(* (Fract (* a 0.25)) 4)"]);

/// These give an integer of 32 bits. They show denormals, and the mode of rounding.
pub static CONTROLLED_BITS: Templates = Templates::new(&[
    "(bits (* (bits (& i 8388607)) 1))", "(bits (* (bits (& i 8388607)) 0.5))", "(bits (+ (bits (& i 255)) (bits (& a 255))))",
    "(as (> (bits (& i 3)) 0))", "(bits (* (bits (& k 255)) 2))", "(bits (float i))", "(bits (float k))",
]);

/// These give a float that may be a NaN or an infinity, though an identity for finite numbers says otherwise.
pub static NOT_FINITE: Templates = Templates::new(&[
    "(* (bits (| i 2139095040)) 0)", "(* 0 (bits (<< (| i 254) 23)))", "(+ (* (bits (<< (| i 254) 23)) 0) a)", "(bits (<< (| i 254) 23))",
]);

/// These give a float whose bits show whether an identity was applied, as none may be for an `Invariant` output.
pub static INVARIANT: Templates =
    Templates::new(&["(+ (neg (float (& i 1))) 0)", "(* a 0)", "(- 0 a)", "(+ (* a 0.1) b)", "(* (* a 0.1) 10)"]);
