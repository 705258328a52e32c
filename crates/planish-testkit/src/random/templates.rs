//! The operations that expressions are made of. Each is defined for every value of its operands.
//!
//! A template is expanded for one *operand type*. A placeholder that appears twice gets one text.
//!
//! | placeholder | becomes |
//! | --- | --- |
//! | `$a` `$b` `$c` | an expression of the operand type |
//! | `$k` `$l` | a literal of the operand type |
//! | `$0` `$1` `$w` | zero, one, and the width less one |
//! | `$s` `$t` | a shift count, below the width |
//! | `$m` `$p` `$n` | a mask of low bits, that plus one, and a number within one of the mask |
//! | `$d` | a small positive divisor |
//! | `$q` `$v` | a `bool`, and one `bool` for each lane |
//! | `$x` `$i` | some integer, and an `int`, for each lane |
//! | `$f` | one of [`WIDE_FLOAT`] for each lane |
//! | `$T` `$I` | the operand type's name, and that of `int` with as many lanes |

pub const INTEGER: &[&str] = &[
    "($a + $b)", "($a + $b)", "($a - $b)", "($a * $b)", "($a ^ $b)", "($a ^ $b)", "($a & $b)", "($a | $b)",
    "($a + $k)", "($a - $k)", "($k - $a)", "($a * $k)", "($a ^ $k)", "($a & $k)", "($a | $k)", "($a * $d + $b)",
    "(-$a)", "(~$a)", "($a << $s)", "($a >> $s)", "($a << ($b & $w))", "($a >> ($b & $w))", "($a & $m)", "($a * $p)",
    "($a / $d)", "($a / $p)", "($a / (($b & $m) + $1))", "(($a & $m) % $d)",
    "min($a, $b)", "max($a, $b)", "min($a, $k)", "max($a, $k)", "clamp($a, $0, $m)", "clamp($a, min($k, $l), max($k, $l))",
    "mix($a, $b, $v)", "$T($v)", "$T($x)", "$T($x)",
];

/// Shapes that an algebraic rule matches, and near misses that it must not.
pub const INTEGER_IDENTITIES: &[&str] = &[
    "(($a + $b) - $b)", "(($a - $b) + $b)", "($a - ($a - $b))", "(($a + $b) - ($c + $a))", "($a + (-$b))", "(-($a - $b))",
    "(($a ^ $b) ^ $b)", "($a & ($a | $b))", "($a | ($a & $b))", "(($a & $b) | ($a & ~$b))", "(~(~$a & $b))", "(~$a + $1)",
    "($a - $a + $b)", "($a * $b + $a * $c)", "($a * $k + $a)", "($a * $k - $a * $l)",
    "(($a + $k) + $l)", "(($a - $k) - $l)", "($k - ($a + $l))", "(($a + $k) + ($b + $l))", "(($a * $k) * $l)", "(($a + $k) * $l)",
    "(($a & $k) & $l)", "(($a | $k) & $l)", "(($a & $k) | $l)", "(($a ^ $k) ^ $l)", "(($a & $m) | ($a & ~$m))",
    "(($a << $s) << $t)", "(($a >> $s) >> $t)", "(($a << $s) >> $s)", "(($a >> $s) << $s)", "(($a << $s) >> $t)",
    "(($a << $s) & $m)", "(($a >> $s) & $m)", "(($a & $m) >> $s)", "(($a * $p + ($b & $m)) & $m)", "(($a * $p + ($b & $n)) / $p)",
    "(($a * $d) / $d)", "(($a / $d) * $d)", "($a - ($a / $d) * $d)", "(($a / $d) / $p)", "((($a & $m) * $d) / $d)",
    "(($a & $m) / $n)", "(($a & $m) % $n)", "(($a & $m) & $n)", "min($a & $m, $n)", "max($a & $m, $n)", "min($a >> $s, $k)",
    "min(min($a, $k), $l)", "max(min($a, $k), $l)", "clamp($a & $m, $0, $n)", "max($a, min($a, $b))",
];

pub const INTEGER_SCALAR: &[&str] = &[
    "($b > $0 ? $a / $b : $c)", "($b <= $0 ? $k : ($a & $m) % $b)", "($a < $b ? $a : $b)", "($a > $b ? $a - $b : $b - $a)",
    "($a == $k ? $a : $b)", "($a != $b ? $a : $b)", "($q ? $1 : $0)", "($q ? $k : $l)", "(($q ? $k : $l) + $d)",
    "($q ? $a + $b : $a + $c)", "($q ? ($q ? $a : $b) : $c)", "(!$q ? $a : $b)",
];

pub const UNSIGNED: &[&str] = &["($a % $d)", "($a % $p)", "($a / max($b, $1))", "($a % ($b | $1))", "(($a % $n) % $d)"];

pub const SIGNED: &[&str] = &["abs($a)", "sign($a)", "max($a, $0)", "(-$a / $d)", "($a / -($d + $1))", "($a >> $w)"];

pub const INTEGER_32: &[&str] = &[
    "$T(bitCount($a))", "$T(findLSB($a))", "$T(findMSB($a))", "bitfieldReverse($a)",
    "bitfieldExtract($a, 3, 7)", "bitfieldExtract($a, 0, 31)", "bitfieldInsert($a, $b, 8, 12)",
];

pub const INTEGER_FROM_FLOAT: &[&str] = &["$T($I($f))"];

pub const INTEGER_SUBGROUP: &[&str] = &[
    "subgroupAdd($a)", "subgroupXor($a)", "subgroupMax($a)", "subgroupAdd($1)", "subgroupExclusiveAdd($a)",
    "subgroupBroadcastFirst($a)", "$T(subgroupBallot($q).x)", "$T(subgroupAny($q))", "$T(subgroupElect())",
];

/// These give a `bool` from integer scalars. Many are decided, or nearly so, by ranges and known bits.
pub const INTEGER_TESTS: &[&str] = &[
    "($a < $b)", "($a <= $b)", "($a > $b)", "($a >= $b)", "($a == $b)", "($a != $b)",
    "($a < $k)", "($a <= $k)", "($a > $k)", "($k >= $a)", "($a == $k)", "($a != $0)",
    "(($a & $1) == $0)", "(($a & $1) != $0)", "(($a & $p) != $0)", "(($a & $p) == $p)", "(($a & $d) == ($b & $d))", "(($a & $m) > $d)",
    "(($a & $m) < $n)", "(($a & $m) <= $n)", "(($a & $m) == $n)", "(($a & $m) + $d > $n)", "(($a & $m) - $d < $n)",
    "(($a & $m) * $d >= $n)", "(($a | $k) == $l)", "(($a >> $s) < $p)", "(($a << $s) != $k)", "(min($a, $n) >= $m)",
    "($a + $k < $a)", "($a + $k == $l)", "($a + $k > $l)", "($a - $b == $0)", "($a + $c < $b + $c)", "($a * $d == $b * $d)", "(-$a < $k)",
    "($a < $n && $a < $m)", "($a > $m || $a < $n)", "($a >= $k && $a <= $l)", "($a < $b || $a == $b)", "(($q ? $k : $l) == $k)",
    "($b > $0 && $a / $b > $d)",
];

pub const FLOAT_TESTS: &[&str] = &["($a < $b)", "($a >= $k)", "($a == $b)", "($a != $k)", "(!($a > $b))", "($f <= $a)"];

/// These give a `bool` for each lane of integer vectors.
pub const LANE_TESTS: &[&str] = &[
    "lessThan($a, $b)", "greaterThanEqual($a, $k)", "equal($a & $1, $0)", "notEqual($a, $b)", "lessThanEqual($a & $m, $n)",
    "not($v)", "mix($v, greaterThan($a, $b), $v)",
];

/// These give one `bool` from integer vectors.
pub const VECTOR_TESTS: &[&str] = &["any($v)", "all($v)", "(($a & $1) == ($b & $1))", "($a != $b)"];

pub const LOGIC: &[&str] = &[
    "($a && $b)", "($a && $b)", "($a || $b)", "($a || $b)", "(!$a)", "($a != $b)", "($a == $b)", "(!($a && !$b))",
    "($a && ($a || $b))", "(!$a || ($a && $b))", "($a ? $b : $k)", "($a ? $k : $b)", "($a == $k)",
];

/// Every float is a whole number of magnitude at most 1,024. These have up to 22 bits, so they are
/// exact however a compiler orders or fuses them, and nothing shows the sign of a zero.
pub const WIDE_FLOAT: &[&str] = &[
    "($a + $b)", "($a - $b)", "($a * $b)", "($a * $b + $c)", "fma($a, $b, $c)", "($a * $k - $b)", "(($a + $k) + $l)",
    "$T(dot($a, $b))", "($a - (-$b))", "($a * 2.0)",
];

pub const FLOAT: &[&str] = &[
    "clamp($f, -1024.0, 1024.0)", "mod($f, 1024.0)", "mod($f, 64.0)", "(-$a)", "abs($a)", "sign($a)", "min($a, $b)", "max($a, $k)",
    "floor($a * 0.25)", "ceil(($a + $b) * 0.5)", "trunc($a / 8.0)", "roundEven($a * 0.5)", "(fract($a * 0.125) * 8.0)", "step($a, $b)",
    "($a * 1.0)", "($a + 0.0)", "(0.0 - $a)", "($a * 0.0 + $b)", "($a - $a + $b)", "mix($a, $b, $v)",
    "$T($i >> 22)", "$T($i & 255)", "$T($i & 1023)", "$T($v)",
];

pub const MATRIX: &[&str] = &["transpose($a)", "(-$a)", "($a * mat2(0.0, 1.0, -1.0, 0.0))", "($a * 1.0)"];
